"""Scanpaths from runs, from tables of fixations and from the paper's tables."""

import math
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from pathlib import Path

import pandas as pd

from aicon_gaze.analysis.evaluation.labelling import with_objects
from aicon_gaze.analysis.evaluation.reference import common_clips
from aicon_gaze.analysis.evaluation.scanpaths import (
    END_POINTS,
    REQUIRED_COLUMNS,
    SACCADE_COLUMNS,
    Display,
    Scanpaths,
)
from aicon_gaze.core.errors import GazeError
from aicon_gaze.io import paper_tables
from aicon_gaze.io.displays import Facts, display_of, listed_facts, run_facts
from aicon_gaze.io.masks import read_masks
from aicon_gaze.io.scanpath_checks import check_fit, check_times
from aicon_gaze.io.stored_runs import check_no_frames_dropped, read_description, read_own_table
from aicon_gaze.io.tables import Table, composed, read_table

_SAME_SCALE = 0.02


@dataclass
class _Source:
    path: Path
    rows: pd.DataFrame
    gaze: pd.DataFrame | None = None
    description: Mapping = field(default_factory=dict)
    facts: Facts = field(default_factory=dict)
    is_paper: bool = False
    is_paper_model: bool = False

    @property
    def clips(self) -> list[str]:
        return self.rows["clip"].unique().tolist()


@dataclass(frozen=True)
class Loaded:
    models: list[Scanpaths]
    humans: Scanpaths | None
    notes: list[str]


def read_scanpaths(
    models: Sequence[Path],
    humans: Path | None = None,
    clips: Path | None = None,
    masks: Path | None = None,
    paper_definitions: bool = False,
) -> Loaded:
    """Read run folders or tables, on one scale. Either side may be left out."""
    sources = [_read(path) for path in (*filter(None, [humans]), *models)]
    common = common_clips(*(source.clips for source in sources))
    beside = dict.fromkeys(source.path.with_name("clips.csv") for source in sources)
    lists = [clips] if clips else [path for path in beside if path.is_file()]
    facts = [*map(listed_facts, lists), *(source.facts for source in sources)]
    usual = asdict(paper_tables.paper_display(None))
    facts += [dict.fromkeys(source.clips, usual) for source in sources if source.is_paper]
    displays = {clip: display_of(clip, facts) for clip in common}
    for clip in {clip for source in sources for clip in source.clips} - set(common):
        with suppress(GazeError):  # a clip that is not compared needs no scale
            displays[clip] = display_of(clip, facts)
    notes: list[str] = []
    if any(source.is_paper for source in sources) and not lists:
        notes.append("True degrees for the paper's tables rest on estimated clip widths.")
    sides = [_scanpaths(source, displays, common, notes) for source in sources]
    if left_out := len({clip for source in sources for clip in source.clips} - set(displays)):
        notes.append(f"Clips left out, as one side lacks them and they have no scale: {left_out}.")
    if masks:
        for source in sources:
            check_no_frames_dropped(source.description)
        images, is_model = read_masks(masks, common), [False] * bool(humans) + [True] * len(models)
        tolerances = list(map(paper_tables.paper_tolerance_px, is_model))
        sides = with_objects(sides, images, tolerances if paper_definitions else None)
        if len(images) < len(common):
            notes.append(f"Objects are known in {len(images)} of {len(common)} clips.")
    return Loaded(sides[bool(humans) :], sides[0] if humans else None, notes)


def human_foveations(path: Path, clips: Sequence[str]) -> dict[str, pd.DataFrame]:
    """The rows of each of `clips` that the table has, in that order. It must have one."""
    rows = _read(path).rows
    by_clip = dict(list(rows.groupby("clip")))
    common_clips(map(composed, clips), by_clip)
    return {clip: by_clip[composed(clip)] for clip in clips if composed(clip) in by_clip}


def _read(path: Path) -> _Source:
    if path.is_dir():
        found = [table for table in path.glob("foveations.csv*") if table.suffix in (".csv", ".gz")]
        if not found:
            raise GazeError(f"{path} is neither a table nor the --out of a run")
        path = min(found)
    table = read_table(path, REQUIRED_COLUMNS, paper_tables.COLUMNS)
    if not table.lines:
        raise GazeError(f"{path} has no foveations")
    if set(REQUIRED_COLUMNS) <= set(table.columns):
        source = _with_its_run(_Source(path, _foveations(table)))
    else:
        source = _Source(path, paper_tables.paper_foveations(table), is_paper=True)
        source.is_paper_model = paper_tables.is_from_model(table)
        widths = paper_tables.estimated_widths(source.rows) if source.is_paper_model else {}
        source.facts = {n: asdict(paper_tables.paper_display(w)) for n, w in widths.items()}
    if not source.description:  # a run has the right units, however odd its parameters
        check_times(source.rows, table)
    return source


def _foveations(table: Table) -> pd.DataFrame:
    names, times, position = REQUIRED_COLUMNS[:2], REQUIRED_COLUMNS[2:4], REQUIRED_COLUMNS[4:]
    optional = [
        name for name in (*position, *END_POINTS, *SACCADE_COLUMNS) if name in table.columns
    ]
    return pd.DataFrame(
        {name: table.texts(name) for name in names}
        | {name: table.numbers(name) for name in times}
        | {name: table.numbers(name, optional=True) for name in optional}
    )


def _with_its_run(source: _Source) -> _Source:
    gaze = source.path.with_name("gaze.csv")
    if source.path.name == "foveations.csv" and source.path.with_name("run.json").exists():
        source.description = read_description(source.path.parent)
        if gaze.exists():
            source.gaze = read_own_table(gaze)
            source.gaze["clip"] = source.gaze["clip"].map(composed)
        source.facts = run_facts(source.description, source.gaze)
    return source


def _scanpaths(
    source: _Source, displays: Mapping[str, Display], common: Sequence[str], notes: list[str]
) -> Scanpaths:
    rows = source.rows[source.rows["clip"].isin(list(displays))]
    check_fit(rows[rows["clip"].isin(common)], displays, str(source.path))
    if not source.is_paper and (lost := rows[["x_px", "y_px"]].isna().any(axis=1).sum()):
        notes.append(f"Foveations without a position in {source.path}: {lost}. They count as time.")
    if source.is_paper:
        amplitudes = paper_tables.true_amplitudes(rows, displays, source.is_paper_model)
        rows = rows.assign(saccade_amplitude_deg=amplitudes)
    elif source.description:
        if not source.description.get("complete", True):
            notes.append(f"{source.path.parent} did not run to its end.")
        if other := _other_scale(source, {clip: displays[clip] for clip in common}):
            notes.append(other)
            rows = rows.drop(columns="saccade_amplitude_deg", errors="ignore")
    return Scanpaths.from_tables(rows, displays, source.gaze)


def _other_scale(run: _Source, displays: Mapping[str, Display]) -> str | None:
    note = None
    for clip in sorted(displays.keys() & run.facts.keys()):
        own, shown = run.facts[clip], displays[clip]
        if own["size"] != shown.size:
            sizes = ["x".join(map(str, size)) for size in (own["size"], shown.size)]
            raise GazeError(
                f"{run.path.parent} saw {clip!r} at {sizes[0]} pixels, but the others at {sizes[1]}"
            )
        if not math.isclose(own["px_per_deg"], shown.px_per_deg, rel_tol=_SAME_SCALE):
            note = note or (
                f"{run.path.parent} saw {clip!r} at {own['px_per_deg']:.3g} pixels a degree. "
                f"Its amplitudes are measured anew at {shown.px_per_deg:.3g}, but its decisions "
                "had the wrong scale: run it again with --px-per-deg."
            )
    return note
