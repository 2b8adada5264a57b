"""`evaluate`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from aicon_gaze.cli.commands.options import Overwrite


def evaluate(
    inputs: Annotated[
        list[Path],
        Argument(metavar="RUN_DIR|TABLE...", help="The --out of a run, or a table of foveations."),
    ],
    out: Annotated[Path, Option(metavar="DIR", help="The folder for the figures and the report.")],
    human: Annotated[
        Path | None,
        Option(
            metavar="TABLE", help="Fixations: clip, observer, start_ms, duration_ms, x_px, y_px."
        ),
    ] = None,
    clips: Annotated[
        Path | None,
        Option(
            metavar="FILE",
            help="clip, width, height, px_per_deg, and if known fps and frames. "
            "Else a clips.csv beside a table, else the run's own scale.",
        ),
    ] = None,
    masks: Annotated[
        Path | None, Option(metavar="DIR", help="True masks: CLIP/*.png, one for each frame.")
    ] = None,
    paper_definitions: Annotated[
        bool,
        Option("--paper-definitions", help="Report by the paper's definitions, defects included."),
    ] = False,
    overwrite: Overwrite = False,
) -> None:
    """Compare runs with each other or with human observers, in metrics.json and report.html."""
    from aicon_gaze.cli.evaluate import evaluate

    evaluate(inputs, out, human, clips, masks, paper_definitions, overwrite)
