"""The tables of the report on scanpaths: a row for the humans and for each model."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from aicon_gaze.viz.page import NO_VALUE, Table, as_text, at
from aicon_gaze.viz.plots import CATEGORY_NAMES

Figures = Mapping[str, Any]


class _Column(NamedTuple):
    label: str
    value: str
    decimals: int
    interval: str = ""
    floor: str = ""
    """Where the humans' figures have the same between two halves of them."""


def figure_tables(
    models: Mapping[str, Figures], humans: Figures | None, paper: bool
) -> list[Table]:
    """The summary first."""

    def table(title: str, caption: str, columns: list[_Column]) -> Table:
        return _table(title, caption, columns, models, humans)

    agreement = _column("gaze agreement, %", "like_for_like.", "agreement_pct", 0)
    centre = as_text(at(humans, "like_for_like.centre_agreement_pct"), 0)
    alike = table(
        "Like for like",
        "Durations leave out each scanpath's first and last foveation, and saccades lead from one "
        "mean position to the next. Small figures are 95% intervals over clips."
        + (
            " Both sides are cut to the stretch that they share. The noise floor is the mean "
            "distance or difference between two halves of the observers. Gaze agreement is the "
            f"NSS on the humans' present gaze as a share of a human's; the centre scores {centre}%."
            if humans
            else ""
        ),
        [agreement, *_timing("like_for_like.", paper=False)],
    )
    whole = table(
        "Whole scanpaths",
        "Every foveation and saccade as recorded, uncut. "
        + (
            "The paper's definitions: its own tables' amplitudes are nominal degrees, and a turn "
            "is paired with the foveation before the one at which it happens."
            if paper
            else "The delay is the median duration before return saccades (turns over 150°) less "
            "that before forward ones (under 30°)."
        ),
        [_Column("foveations", "n_foveations", 0), *_timing("", paper)],
    )
    cut = {name: own for name, own in models.items() if at(own, "shared_stretch.is_cut")}
    caption = "As recorded, but cut where one side covers less of a clip."
    shared = _table("Shared stretch", caption, _timing("shared_stretch.", paper), cut, humans)
    dimensions = ("shape", "direction", "length", "position", "duration")
    return [
        *((whole, alike) if paper else (alike, whole)),
        *[shared] * bool(cut),
        table(
            "Categories and objects",
            "Shares of the first 3 s. First detections count the clips in which most scanpaths of "
            "both sides go to the same object first. Dwell is the regression of the model's time "
            "on each object on the humans'. The noise floor is what two halves of the observers "
            "reach with each other.",
            _objects(paper),
        ),
        table(
            "MultiMatch",
            "Similarity from 0 to 1 of a sample of pairs of scanpaths. The humans' row pairs one "
            "observer with another.",
            [_column(name, "like_for_like.multimatch.", name, 3) for name in dimensions],
        ),
    ]


def _column(label: str, view: str, key: str, decimals: int) -> _Column:
    return _Column(label, view + key, decimals, f"{view}ci95.{key}", f"{view}halves.{key}.mean")


def _timing(view: str, paper: bool) -> list[_Column]:
    amplitude = "sa" if paper else "sa_true"
    return [
        _column("KS, duration", view, "ks_fd", 3),
        _column("KS, amplitude", view, f"ks_{amplitude}", 3),
        _column("mean duration, ms", view, "fd_mean_ms", 0),
        _column("median duration, ms", view, "fd_median_ms", 0),
        _column("mean amplitude, °", view, f"{amplitude}_mean_dva", 2),
        _column("median amplitude, °", view, f"{amplitude}_median_dva", 2),
        _column("forward, %", view, "forward_pct", 1),
        _column("return, %", view, "return_pct", 1),
        _column("delay of returns, ms", view, "ior_paper_ms" if paper else "ior_aligned_ms", 0),
    ]


def _objects(paper: bool) -> list[_Column]:
    shares, first = "share_paper_pct" if paper else "share_true_pct", "first_detection_agree"
    columns = [_column(f"{name}, %", "", f"{shares}.{k}", 1) for k, name in CATEGORY_NAMES.items()]
    columns.append(_Column("first detections", first, 0, f"{first}_ci95", f"halves.{first}_mean"))
    for frames in (90, 30):
        key, label = f"dwell_{frames}{'' if paper else '_clipped'}", f"dwell in {frames // 30} s"
        columns += [
            _Column(f"{label}, r²", f"{key}.r2", 2, f"{key}.ci95.r2", f"halves.{key}_r2_mean"),
            _Column(f"{label}, slope", f"{key}.slope", 2, f"{key}.ci95.slope"),
        ]
    return columns


def _table(
    title: str,
    caption: str,
    columns: list[_Column],
    models: Mapping[str, Figures],
    humans: Figures | None,
) -> Table:
    """Without the rows and columns that have no value."""
    rows = _human_rows(columns, humans, "")
    stretches = []
    for name, own in models.items():
        rows[f"{name} (model)" if name in rows else name] = [_cell(own, each) for each in columns]
    for name, own in models.items():
        if own.get("humans_on_its_stretch") and own["shared_stretch"]["end_ms"] not in stretches:
            stretches.append(own["shared_stretch"]["end_ms"])
            rows |= _human_rows(columns, own["humans_on_its_stretch"], f"\ncut like {name}")
    kept = [i for i in range(len(columns)) if any(row[i] != NO_VALUE for row in rows.values())]
    filled = {
        label: [row[i] for i in kept] for label, row in rows.items() if set(row) != {NO_VALUE}
    }
    return Table(title, [columns[i].label for i in kept], filled, caption)


def _human_rows(columns: list[_Column], humans: Figures | None, where: str) -> dict[str, list[str]]:
    return {
        f"humans{where}": [_cell(humans, column) for column in columns],
        f"noise floor{where}": [
            as_text(at(humans, column.floor), column.decimals) for column in columns
        ],
    }


def _cell(figures: Figures | None, column: _Column) -> str:
    text = as_text(at(figures, column.value), column.decimals)
    if text == NO_VALUE or not (interval := at(figures, column.interval)):
        return text
    return text + "\n" + " to ".join(as_text(end, column.decimals) for end in interval)
