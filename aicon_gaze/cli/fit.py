"""`aicon-gaze fit`: parameters from some clips, and a report on the others."""

from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path

import yaml

from aicon_gaze.analysis.evaluation.reference import HumanReference
from aicon_gaze.batch import search
from aicon_gaze.batch.fit_log import FitLog
from aicon_gaze.batch.fitting import Fit, Objective, with_values
from aicon_gaze.batch.playback import Job, jobs_for
from aicon_gaze.batch.workers import Workers, workers
from aicon_gaze.cli.commands.recordings import Recordings
from aicon_gaze.cli.console import progress_bar, say
from aicon_gaze.cli.experiment import cue_cache, ensure_run, identity
from aicon_gaze.core.errors import GazeError
from aicon_gaze.core.plugins import split_names
from aicon_gaze.graph.lockstep import Options
from aicon_gaze.graph.parameters import Parameters
from aicon_gaze.io.digests import content_digest
from aicon_gaze.io.evaluation_files import REPORT, check_out, write_evaluation
from aicon_gaze.io.scanpath_tables import human_foveations, read_scanpaths
from aicon_gaze.viz.fit_figures import fit_parts

_PRESET, _TABLE, _LOG = "fitted.yaml", "trials.csv", "fit.json"


@dataclass(frozen=True)
class Plan:
    preset: str
    parameters: Parameters
    free: Sequence[str]
    is_grid: bool
    trials: int
    objective: Objective
    held_out: str | None


def fit(plan: Plan, on: Recordings, options: Options, human: Path) -> None:
    clips, out, overwrite = on.clips(), on.out, on.overwrite
    usual = search.PAPER_GRID if plan.is_grid else search.USUAL
    space = search.parse_space(plan.free or usual, plan.parameters)
    grid = search.grid_points(space) if plan.is_grid else []
    names = list(human_foveations(human, [clip.name for clip in clips]))
    left_out = _held_out(names, plan.held_out)
    start = plan.parameters.model_dump()

    def next_points(done: Sequence[search.Trial]) -> list[search.Values]:
        if grid:
            return grid[len(done) :]
        begun = len(done) % search.BATCH
        batch = search.next_batch(space, done[: len(done) - begun], start, options.seed)
        return batch[begun:][: max(plan.trials - len(done), 0)]

    with cue_cache(on.cache, out) as cues:
        jobs = jobs_for([c for c in clips if c.name in names], plan.parameters, options, cues)
        setup = identity(jobs, plan.preset) | {
            "space": search.described(space),
            "grid": plan.is_grid,
            "objective": asdict(plan.objective),
            "held_out": left_out,
            "humans": content_digest([human]),
        }
        log = FitLog(out / _LOG, setup, overwrite)
        _check_folder(out, may_replace=overwrite or bool(log.trials))
        with workers(on.scheduler, options.threads, search.BATCH * len(jobs)) as pool:
            ensure_run(jobs, out / "start", plan.preset, pool, overwrite)
            task = _fit_on([job for job in jobs if job.clip.name not in left_out], plan, human, out)
            _search(task, pool, log, next_points, len(grid) or plan.trials)
            best = min(log.trials, key=lambda trial: trial.loss)
            _write_preset(out / _PRESET, jobs[0].parameters.model_dump() | best.values, best)
            fitted = [with_values(job, best.values) for job in jobs]
            ensure_run(fitted, out / "fitted", _PRESET, pool, overwrite=True)
    _report(out, human, task, log, best, left_out)


def _held_out(names: Sequence[str], wish: str | None) -> list[str]:
    if wish is None:
        return list(names[2::3] or names[1:])
    chosen = [] if wish.lower() == "none" else split_names(wish)
    if unknown := [name for name in chosen if name not in names]:
        raise GazeError(f"--held-out {unknown[0]} is none of the watched clips: {', '.join(names)}")
    if set(chosen) == set(names):
        raise GazeError("--held-out leaves no clip to fit on")
    return chosen


def _check_folder(out: Path, may_replace: bool) -> None:
    check_out(out, may_replace)
    for path in (out / _PRESET, out / _TABLE, out / "fitted"):
        if path.exists() and not may_replace:
            raise GazeError(f"{path} exists: choose another --out, or pass --overwrite")


def _fit_on(jobs: Sequence[Job], plan: Plan, human: Path, out: Path) -> Fit:
    loaded = read_scanpaths([out / "start"], human)
    model = loaded.models[0].only([job.clip.name for job in jobs])
    assert loaded.humans is not None
    return Fit(jobs, model.clips, HumanReference(loaded.humans, model.ends_ms()), plan.objective)


def _search(
    task: Fit,
    pool: Workers,
    log: FitLog,
    next_points: Callable[[Sequence[search.Trial]], list[search.Values]],
    total: int,
) -> None:
    if log.trials:
        say(f"resuming after {len(log.trials)} trials")
    with progress_bar() as progress:
        bar = progress.add_task("trials", total=total, completed=len(log.trials))
        while points := next_points(log.trials):
            for trial in task.trials(pool, points):
                log.add(trial)
                progress.advance(bar)


def _write_preset(path: Path, values: search.Values, best: search.Trial) -> None:
    """With every value, so that it stays this model whatever later defaults are."""
    ordered = best.values | {name: value for name, value in values.items() if name != "device"}
    heading = f"# Fitted: {', '.join(best.values)}. The loss was {best.loss:.4f}.\n"
    path.write_text(heading + yaml.safe_dump(ordered, sort_keys=False), encoding="utf-8")


def _report(
    out: Path, human: Path, task: Fit, log: FitLog, best: search.Trial, left_out: Sequence[str]
) -> None:
    fitted_on = [job.clip.name for job in task.jobs]
    note = (
        f"Fitted on {', '.join(fitted_on)}. Scanpaths are compared on {', '.join(left_out)}."
        if left_out
        else "No clip was left out, so all figures are on the clips that were fitted."
    )
    runs = ("fitted", "start")
    loaded = read_scanpaths([out / name for name in runs], human)
    shown = [model.only(left_out or fitted_on) for model in loaded.models]
    log.table().to_csv(out / _TABLE, index_label="trial")
    figures = write_evaluation(
        out,
        dict(zip(runs, shown, strict=True)),
        loaded.humans and loaded.humans.only(left_out or fitted_on),
        title="Fit",
        notes=[note, *loaded.notes],
        extras=fit_parts(log.table(), list(best.values), task.humans.figures()),
        extra_metrics={"fit": {**asdict(best), "fitted_on": fitted_on, "held_out": left_out}},
    )["model"]["like_for_like"]
    say(f"{note}\nKS distances: duration {figures['ks_fd']}, amplitude {figures['ks_sa_true']}")
    say(f"use it with --preset {out / _PRESET}; the report is {out / REPORT}")
