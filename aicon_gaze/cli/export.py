"""`aicon-gaze export`: a run in the formats of other tools."""

from pathlib import Path

from aicon_gaze.analysis.dense_gaze import simulated_scanpaths
from aicon_gaze.cli.console import say
from aicon_gaze.core.errors import GazeError
from aicon_gaze.io.bids import write_bids
from aicon_gaze.io.exports import write_multimatch, write_samples
from aicon_gaze.io.output_files import staged
from aicon_gaze.io.stored_runs import read_run

_WRITERS = {"bids": write_bids, "multimatch": write_multimatch, "samples": write_samples}
_FEWEST_FOR_MULTIMATCH = 3


def export(folder: Path, form: str, out: Path, overwrite: bool) -> None:
    with staged(out, "export", overwrite) as stage:
        run = read_run(folder)
        scanpaths = list(simulated_scanpaths(run))
        if not scanpaths:
            raise GazeError(f"the run in {folder} has no foveations")
        _WRITERS[form](stage, scanpaths)
    if not run.description["complete"]:
        say(f"{folder} did not run to its end")
    short = sum(len(scanpath.foveations) < _FEWEST_FOR_MULTIMATCH for scanpath in scanpaths)
    if form == "multimatch" and short:
        say(f"MultiMatch needs {_FEWEST_FOR_MULTIMATCH} foveations: {short} scanpaths have fewer")
    say(f"{len(scanpaths)} scanpaths are in {out}")
