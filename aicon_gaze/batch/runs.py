"""Clips into a result folder: one after the other, or side by side on workers."""

import csv
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import asdict, dataclass, field, replace
from functools import partial
from itertools import takewhile
from pathlib import Path
from shutil import rmtree
from tempfile import mkdtemp
from typing import Any

from aicon_gaze.batch.playback import Job, Playback
from aicon_gaze.batch.workers import Workers
from aicon_gaze.core.errors import GazeError
from aicon_gaze.core.interrupts import uninterrupted
from aicon_gaze.graph.lockstep import StageTimes
from aicon_gaze.io.clip_results import ClipResults
from aicon_gaze.io.clips import OpenClip, open_clip
from aicon_gaze.io.images import is_image
from aicon_gaze.io.rerun_view import RerunView
from aicon_gaze.io.results import TABLES, Results
from aicon_gaze.viz.overlay import Overlay

Tracker = Callable[[Iterable[Any], OpenClip], Iterable[Any]]
"""Stands between a clip's steps and their writing, to show progress or to stop early."""


@dataclass
class Outcome:
    times: StageTimes = field(default_factory=StageTimes)
    error: str = ""
    assumptions: Sequence[str] = ()


def write_clip(
    job: Job, results: Results, track: Tracker, outcome: Outcome, view: RerunView | None = None
) -> None:
    """A fault of the clip goes into `outcome`. One that every clip would meet is raised."""
    try:
        opened = open_clip(job.clip)
    except GazeError as error:
        outcome.error = str(error)
        return
    playback, outcome.assumptions = Playback(job, opened, outcome.times), opened.assumptions
    details = _details(job, opened)
    details.update(humans=job.humans, is_still=is_image(job.clip.path))
    if view:
        view.start_clip(Overlay(details.get("has_head", False), job.humans))
    try:
        with (
            closing(ClipResults(results, job.clip.name, job.options.observers, **details)) as own,
            closing(playback.steps(with_frames=results.render or bool(view))) as steps,
        ):
            for step in track(steps, opened):
                picture = own.add(step)
                if view:
                    view.add(step, picture)
    except GazeError as error:
        outcome.error = str(error)


def _details(job: Job, opened: OpenClip) -> dict[str, Any]:
    clip = job.clip
    details = {"file": str(clip.path), **asdict(clip.viewing), "assumed": opened.assumptions}
    if clip.given:
        details["given"] = {signal: str(folder) for signal, folder in clip.given.items()}
    if bag := opened.bag:
        details |= {"topic": bag.images.name, "head": bag.head, "has_head": bool(bag.profile)}
        details["masks_bag"] = str(clip.path.absolute()) if bag.masks else ""
    return details


@dataclass(frozen=True)
class _Part:
    """One clip's results in a folder of their own, as a worker leaves them."""

    folder: Path
    clips: dict[str, Any]
    files: set[str]
    outcome: Outcome


def write_on_workers(workers: Workers, jobs: Sequence[Job], results: Results) -> Iterator[Outcome]:
    """Yield as the clips come in, in their order. Ctrl-C keeps what each worker has."""
    results.folder.mkdir(parents=True, exist_ok=True)
    parts = Path(mkdtemp(prefix=".parts-", dir=results.folder.absolute()))
    task = partial(_write_part, parts, render=results.render, save_maps=results.save_maps)
    sized = [replace(job, options=replace(job.options, threads=workers.threads)) for job in jobs]
    pending = workers.start(task, sized)
    try:
        while pending:
            part = pending[0]()
            with uninterrupted():
                del pending[0]
                _merge(part, results)
            yield part.outcome
    except KeyboardInterrupt:
        (parts / "stop").touch()
        for result in pending:
            _merge(result(), results)
        raise
    finally:
        rmtree(parts, ignore_errors=True)


def _write_part(parts: Path, job: Job, **outputs: bool) -> _Part:
    if not parts.is_dir():
        raise GazeError(f"a worker cannot see {parts.parent}: all need the same file system")

    def goes_on(_: object = None) -> bool:
        return not (parts / "stop").exists()

    results, outcome = Results(Path(mkdtemp(dir=parts)), [job.clip.name], {}, **outputs), Outcome()
    with closing(results):
        if goes_on():
            write_clip(job, results, lambda steps, _: takewhile(goes_on, steps), outcome)
    return _Part(results.folder, results.clips, results.files, outcome)


def _merge(part: _Part, results: Results) -> None:
    for clip in part.clips:
        for table in TABLES:
            with (part.folder / table).open(newline="", encoding="utf-8") as file:
                rows = csv.reader(file)
                next(rows)
                for _, observer, *row in rows:
                    results.write_row(table, clip, int(observer), row)
        for name in part.files - set(TABLES):
            moved = Path(name, clip) if name == "maps" else Path(name)
            (results.folder / moved).parent.mkdir(exist_ok=True)
            (part.folder / moved).rename(results.folder / moved)
    results.clips.update(part.clips)
    results.files.update(part.files)
    if part.clips:
        results.checkpoint()
