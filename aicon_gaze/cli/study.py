"""`aicon-gaze study`: the variants of one of the paper's experiments, in one report."""

from collections.abc import Sequence
from pathlib import Path

from aicon_gaze.batch.playback import jobs_for
from aicon_gaze.batch.workers import workers
from aicon_gaze.cli.commands.recordings import Recordings
from aicon_gaze.cli.console import say
from aicon_gaze.cli.experiment import cue_cache, ensure_run
from aicon_gaze.core.errors import GazeError
from aicon_gaze.core.plugins import split_names
from aicon_gaze.graph.lockstep import Options
from aicon_gaze.graph.parameters import load_parameters
from aicon_gaze.io.evaluation_files import REPORT, check_out, write_evaluation
from aicon_gaze.io.scanpath_tables import human_foveations, read_scanpaths

STUDIES = {
    "uncertainty": ("base", "umin-0", "umin-0.1", "umin-0.2", "umin-0.5", "no-uncertainty"),
    "cues": (
        *("base", "hl-g_hl-p", "ll-g_hl-p", "ll-g_ll-p", "all-g_ll-p", "all-g_no-p", "ll-g_no-p"),
        *("gt-obj", "gt-obj_umin-0.1"),
    ),
    "extensions": ("base", "momentum", "presaccadic"),
}


def study(names: str, on: Recordings, options: Options, human: Path | None) -> None:
    clips, out, masks = on.clips(), on.out, on.masks
    chosen = _chosen(names)
    variants = {v: load_parameters(v, on.overrides()) for group in chosen.values() for v in group}
    lacking = [
        name for name, parameters in variants.items() if parameters.true_objects and not masks
    ]
    notes = [f"Left out, as they need --masks: {', '.join(lacking)}."] * bool(lacking)
    runs = [name for name in variants if name not in lacking]
    check_out(out, on.overwrite)
    if human:
        human_foveations(human, [clip.name for clip in clips])
    with (
        cue_cache(on.cache, out) as cues,
        workers(on.scheduler, options.threads, len(clips)) as pool,
    ):
        for name in runs:
            ensure_run(
                jobs_for(clips, variants[name], options, cues), out / name, name, pool, on.overwrite
            )
    loaded = read_scanpaths([out / name for name in runs], human, masks=masks)
    written = write_evaluation(
        out,
        dict(zip(runs, loaded.models, strict=True)),
        loaded.humans,
        title=f"Study: {', '.join(chosen)}",
        notes=[*notes, *loaded.notes],
        groups={title: [v for v in group if v in runs] for title, group in chosen.items()},
    )
    say("\n".join([*written["notes"], f"the report is {out / REPORT}"]))


def _chosen(names: str) -> dict[str, Sequence[str]]:
    wanted = list(STUDIES) if names == "all" else split_names(names.lower())
    if not wanted or not set(wanted) <= set(STUDIES):
        raise GazeError(f"no study {names!r}: give all, or some of {','.join(STUDIES)}")
    return {name: STUDIES[name] for name in wanted}
