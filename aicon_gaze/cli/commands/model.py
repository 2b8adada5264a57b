"""`train-saliency` and `parameters`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from aicon_gaze.cli.commands.options import Assignments, Seed


def train_saliency(
    data: Annotated[Path, Argument(help="A folder with clips.csv and fixations.csv.")],
    out: Annotated[Path, Option(metavar="DIR", help="The folder for the weights and their note.")],
    held_out: Annotated[
        float, Option(min=0, max=1, help="The share of images, from the end, kept for scoring.")
    ] = 0.2,
    epochs: Annotated[int, Option(min=1, max=1000)] = 10,
    seed: Seed = 0,
    assignments: Assignments = None,
) -> None:
    """Train the saliency readout on still images with human fixations."""
    from aicon_gaze.cli.train_saliency import train_saliency
    from aicon_gaze.graph.parameters import load_parameters, parse_assignments

    parameters = load_parameters("default", parse_assignments(assignments or []))
    train_saliency(data, out, parameters, held_out, epochs, seed)


def parameters() -> None:
    """Print every parameter of the model, as a Markdown table."""
    from aicon_gaze.graph.parameters import parameter_table

    print(parameter_table())
