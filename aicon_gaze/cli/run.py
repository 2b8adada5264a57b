"""`aicon-gaze run`: the model in lockstep over many clips."""

import signal
from collections.abc import Sequence
from contextlib import closing
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np

from aicon_gaze.cli.console import progress_bar, say, say_error
from aicon_gaze.core.errors import GazeError
from aicon_gaze.graph.lockstep import Lockstep, Options, StageTimes
from aicon_gaze.graph.parameters import Parameters
from aicon_gaze.io.clips import Clip, OpenClip, open_clip
from aicon_gaze.io.results import ClipResults, Results


def run_clips(
    clips: Sequence[Clip],
    out: Path,
    preset: str,
    parameters: Parameters,
    options: Options,
    **outputs: bool,
) -> bool:
    """Return whether every clip ran to its end. One that fails does not stop the others."""
    description = {"preset": preset, "parameters": parameters.model_dump(), **asdict(options)}
    results = Results(out, [clip.name for clip in clips], description, **outputs)
    times = StageTimes()
    errors: dict[str, str] = {}
    stated: set[str] = set()
    finished = False
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        for clip in clips:
            try:
                opened = open_clip(clip)
            except GazeError as error:
                errors[clip.name] = _report(error)
                continue
            # Outside the guards: weights that fail to load would fail for every clip.
            lockstep = Lockstep(_as_mounted(parameters, opened), options, times)
            for assumption in opened.assumptions:
                if assumption not in stated:
                    stated.add(assumption)
                    say(f"{clip.name}: assuming {assumption}")
            try:
                _run_clip(clip, opened, lockstep, results, options.observers)
            except GazeError as error:
                errors[clip.name] = _report(error)
        finished = True
    finally:
        results.close(
            complete=finished and not errors,
            errors=errors,
            stage_ms=times.summary(np.median),
            stage_mean_ms=times.summary(np.mean),
        )
    if results.clips:
        say(results.summary())
    return not errors


def _as_mounted(parameters: Parameters, opened: OpenClip) -> Parameters:
    if not (opened.bag and opened.bag.profile):
        return parameters
    return parameters.model_copy(update=opened.bag.profile.model_settings(is_commanded=False))


def _report(error: GazeError) -> str:
    say_error(error)
    return str(error)


def _run_clip(
    clip: Clip, opened: OpenClip, lockstep: Lockstep, results: Results, observers: int
) -> None:
    details: dict[str, Any] = {
        "file": str(clip.path),
        **asdict(clip.viewing),
        "assumed": opened.assumptions,
    }
    if bag := opened.bag:
        details |= {"topic": bag.images.name, "head": bag.head, "has_head": bool(bag.profile)}
        details["masks_bag"] = str(clip.path.absolute()) if bag.masks else ""
    with (
        progress_bar() as progress,
        closing(ClipResults(results, clip.name, observers, **details)) as clip_results,
        closing(lockstep.run(opened.frames)) as steps,
    ):
        for step in progress.track(steps, opened.expected_frames, description=clip.name):
            clip_results.add(step)
