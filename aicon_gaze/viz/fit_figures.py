"""A fit's trials, as in the paper's Figs. 9 and 10."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from aicon_gaze.viz.page import Picture, Table, as_text
from aicon_gaze.viz.plots import as_svg, plot_style

_COLUMNS = 4
_BEST_SHOWN = 5
_CRITERIA = {
    "fig9": ("foveation duration", "ms", "fd_median_ms", "fd_mean_ms", "ks_fd"),
    "fig10": ("saccade amplitude", "°", "sa_true_median_dva", "sa_true_mean_dva", "ks_sa_true"),
}
_SCORES = {
    "loss": "loss",
    "ks_fd": "KS, duration",
    "ks_sa_true": "KS, amplitude",
    "agreement_pct": "agreement, %",
}


def fit_parts(
    trials: pd.DataFrame, free: Sequence[str], humans: Mapping[str, float]
) -> list[Table | Picture]:
    best = trials.nsmallest(_BEST_SHOWN, "loss")[[*free, *_SCORES]]
    rows = {f"trial {number}": list(map(as_text, row)) for number, *row in best.itertuples()}
    table = Table("the best trials, on the fitted clips", [*free, *_SCORES.values()], rows)
    return [table, *(_deviations(name, trials, free, humans) for name in _CRITERIA)]


def _deviations(
    name: str, trials: pd.DataFrame, free: Sequence[str], humans: Mapping[str, float]
) -> Picture:
    subject, unit, median, mean, distance = _CRITERIA[name]
    trials = trials.sort_values("loss", ascending=False)
    rows, columns = -(-len(free) // _COLUMNS), min(len(free), _COLUMNS)
    colours = {"c": trials[distance], "cmap": "viridis_r", "vmin": 0, "vmax": 0.3}
    with plot_style():
        figure = Figure(figsize=(1.5 + 2.5 * columns, 2.9 * rows), layout="constrained")
        panels = figure.subplots(rows, columns, sharey=True, squeeze=False)
        for axes, parameter in zip(panels.flat, free, strict=False):
            values = trials[parameter]
            values = values if values.dtype.kind in "if" else values.astype(str)
            axes.axhline(0, color="0.6", linewidth=1)
            for key, marker in ((median, "o"), (mean, "v")):
                off = trials[key] - humans[key]
                dots = axes.scatter(values, off, s=18, marker=marker, **colours)
                axes.scatter(values[-1:], off[-1:], s=130, facecolors="none", edgecolors="#d55e00")
            axes.set_xlabel(parameter)
        for axes in panels.flat[len(free) :]:
            axes.axis("off")
        for axes in panels[:, 0]:
            axes.set_ylabel(f"model − humans, {unit}")
        figure.colorbar(dots, ax=np.ravel(panels), label="KS distance", extend="max")
        caption = "Each trial's median (dot) and mean (triangle). Circles mark the chosen trial."
        return Picture(name, as_svg(figure), title=f"{subject} in each trial", caption=caption)
