"""The paper's Figs. 5 to 8, for the data at hand."""

import math
from collections.abc import Mapping, Sequence
from string import ascii_lowercase
from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from aicon_gaze.viz import scanpath_panels as panels
from aicon_gaze.viz.page import Picture
from aicon_gaze.viz.plots import COLOURS, as_svg, legend_names, line_look, plot_style
from aicon_gaze.viz.scanpath_panels import Drawn, Series

_HUMAN_LOOK = {"color": "black", "linestyle": "-", "linewidth": 2}
_VIEWS = {
    "whole": "whole scanpaths",
    "shared_stretch": "the shared stretch",
    "like_for_like": "scanpaths like for like",
}
_KEY_COLUMNS = 7


def paper_figures(
    models: Sequence[Series],
    humans: Series | None,
    groups: Mapping[str, Sequence[str]] | None,
    view: str,
    paper: bool,
) -> list[Picture]:
    """Fig. 5 is of the first model. Figs. 6 and 7, which differ only in their models, and Fig. 8
    come once for each group."""
    by_name = {series.name: series for series in models}
    groups = groups or _groups(list(by_name))
    source = f" Of {_VIEWS[view]}, by the {'paper’s' if paper else 'corrected'} definitions."
    first = [(humans, _HUMAN_LOOK)] if humans else []
    with plot_style():
        svg = _statistics([*first, (models[0], line_look(0))], paper, is_smooth=False)
        caption = "Durations and amplitudes, dotted the fit to the first in the key. "
        if humans and "share_over_time_pct" in models[0].figures:
            caption += "Categories over time are solid for the humans and dashed for the model. "
        caption += "Durations before saccades are medians in bins of 12°, smoothed over five."
        pictures = [Picture("fig5", svg, f"Fig. 5: {models[0].name}", caption + source)]
        for number, (title, names) in enumerate(groups.items(), start=1):
            drawn = [*first, *((by_name[name], line_look(i)) for i, name in enumerate(names))]
            suffix = f"_{number}" * (len(groups) > 1)
            svg = _statistics(drawn, paper, is_smooth=True)
            caption = "As Fig. 5, with kernel densities, and any categories averaged over time."
            pictures.append(Picture(f"fig6-7{suffix}", svg, f"Figs. 6, 7: {title}", caption))
            caption = "Forward saccades are at 0° and returns at ±180°. Where objects are known, "
            caption += "each point is one, and a perfect model would lie on the grey line."
            svg = _turns_and_dwell(drawn, paper)
            pictures.append(Picture(f"fig8{suffix}", svg, f"Fig. 8: {title}", caption))
    return pictures


def _groups(names: Sequence[str]) -> dict[str, Sequence[str]]:
    """As many as have a colour each, and the first model in all of them."""
    first, *others = names
    count = max(math.ceil(len(others) / (len(COLOURS) - 1)), 1)
    size = math.ceil(len(others) / count)
    groups = [[first, *others[i * size : (i + 1) * size]] for i in range(count)]
    return {", ".join(group): group for group in groups}


def _statistics(drawn: Drawn, paper: bool, is_smooth: bool) -> str:
    labelled = [each for each in drawn if "share_over_time_pct" in each[0].figures]
    figure, axes = _sheet(3 + bool(labelled), drawn)
    panels.distributions(axes[:2], drawn, is_smooth, paper)
    if labelled:
        (panels.share_bars if is_smooth else panels.shares_over_time)(axes[2], labelled, paper)
    panels.return_delays(axes[-1], drawn, paper)
    return as_svg(figure)


def _turns_and_dwell(drawn: Drawn, paper: bool) -> str:
    regressed = [each for each in drawn if "dwell_90" in each[0].figures]
    figure, axes = _sheet(1 + len(regressed), drawn)
    panels.turn_densities(axes[0], drawn)
    for own, (series, look) in zip(axes[1:], regressed, strict=True):
        panels.dwell_regression(own, series, look["color"], paper)
        own.set_title(f"{own.get_title('left')}: {series.name}", y=1)
    return as_svg(figure)


def _sheet(count: int, drawn: Drawn) -> tuple[Figure, list[Axes]]:
    """Lettered panels below a key. Margins are fixed, as fitting them draws everything twice."""
    columns = 2 if count in (1, 2, 4) else 3 if count < 7 else 4
    rows = math.ceil(count / columns)
    width, key = 12.0, 0.35 + 0.25 * math.ceil(len(drawn) / _KEY_COLUMNS)
    height = rows * 3.3 + key
    figure = Figure(figsize=(width, height))
    margins: Any = {"left": 0.075, "right": 0.98, "bottom": 0.55 / height, "top": 1 - key / height}
    grid = figure.add_gridspec(rows, columns, wspace=0.1 * columns, hspace=0.35, **margins)
    axes = [figure.add_subplot(grid[index]) for index in range(count)]
    for own, letter in zip(axes, ascii_lowercase, strict=False):
        own.set_title(letter, y=1)
    lines = [Line2D([], [], **look) for _, look in drawn]
    names = legend_names(series.name for series, _ in drawn)
    figure.legend(lines, names, loc="upper center", ncols=_KEY_COLUMNS)
    return figure, axes
