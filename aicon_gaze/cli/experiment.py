"""What `study` and `fit` share: runs in subfolders, which are not made twice, on one cache."""

import json
import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from aicon_gaze.batch.playback import Job
from aicon_gaze.batch.workers import Workers
from aicon_gaze.cli.console import say
from aicon_gaze.cli.run import Run, description
from aicon_gaze.core.errors import GazeError


@contextmanager
def cue_cache(given: Path | None, out: Path) -> Iterator[Path]:
    """Unless the user keeps one, it lasts until the work is complete."""
    own = out / ".cues"
    yield given or own
    shutil.rmtree(own, ignore_errors=True)


def identity(jobs: Sequence[Job], preset: str) -> dict[str, Any]:
    """All that a run's result depends on, as JSON gives it back."""
    inputs = {job.clip.name: job.clip.signature() for job in jobs}
    described = description(jobs[0], preset) | {"inputs": inputs}
    return json.loads(json.dumps({k: v for k, v in described.items() if k != "threads"}))


def ensure_run(
    jobs: Sequence[Job], folder: Path, preset: str, workers: Workers, overwrite: bool
) -> None:
    """Make the run, unless `folder` holds it. One that was interrupted starts again."""
    wanted = identity(jobs, preset)
    with suppress(OSError, ValueError, KeyError):
        stored = json.loads((folder / "run.json").read_bytes())
        if not overwrite and all(stored[key] == wanted[key] for key in wanted):
            if stored["complete"]:
                say(f"{folder} is complete already")
                return
            overwrite = True
    if not Run(jobs, folder, wanted, overwrite=overwrite).execute(workers):
        raise GazeError("a clip failed: mend it or leave it out, and start again")
