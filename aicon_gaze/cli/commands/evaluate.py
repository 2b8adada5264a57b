"""`evaluate`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from aicon_gaze.cli.commands.options import (
    Overwrite,
)


def evaluate(
    runs: Annotated[list[Path], Argument(metavar="RUN_DIR...", help="The --out of each run.")],
    out: Annotated[Path, Option(metavar="DIR", help="The folder for the figures and the report.")],
    masks: Annotated[
        Path | None, Option(metavar="DIR", help="True masks: CLIP/*.png, one for each frame.")
    ] = None,
    overwrite: Overwrite = False,
) -> None:
    """Set runs side by side, in metrics.json and report.html."""
    from aicon_gaze.cli.evaluate import evaluate

    evaluate(runs, out, masks, overwrite)
