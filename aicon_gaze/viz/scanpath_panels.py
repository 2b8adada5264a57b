"""The panels that the paper's Figs. 5 to 8 are made of."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from scipy import ndimage, stats

from aicon_gaze.core.arrays import Array
from aicon_gaze.core.clock import PAPER_STEP_S
from aicon_gaze.viz.plots import CATEGORY_NAMES

_CATEGORY_COLOURS = {"B": "#7b1e1e", "D": "#e8710a", "I": "#e0b400", "R": "#8d9a5b"}
_FINE_BINS, _BINS = 400, 40
_TURN_KAPPA = 50
_TURN_AXIS: Any = {
    "xlabel": "change of saccade direction, °",
    "xticks": range(-180, 181, 90),
    "xlim": (-180, 180),
}


@dataclass(frozen=True)
class Series:
    name: str
    figures: Mapping[str, Any]
    view: Mapping[str, Any]
    """The figures of the following samples."""
    durations_ms: Array
    amplitudes_deg: Array
    turns_deg: Array


Drawn = Sequence[tuple[Series, dict[str, Any]]]
"""Each with the look of its line."""


def distributions(panels: Sequence[Axes], drawn: Drawn, is_smooth: bool, paper: bool) -> None:
    """Durations and amplitudes, with the fits to the first series."""
    fit, gamma = drawn[0][0].view, "gamma" if paper else "gamma_true"
    mu, sigma = fit["lognormal_mu"], fit["lognormal_sigma"]
    shape, rate = fit[f"{gamma}_shape"], fit[f"{gamma}_rate"]
    kinds = {
        "durations_ms": (
            "foveation duration, ms",
            f"log-normal\nμ = {mu:.3f}, σ = {sigma:.3f}",
            lambda x: stats.lognorm.pdf(x, sigma, scale=np.exp(mu)),
        ),
        "amplitudes_deg": (
            "saccade amplitude, °" + " as stored" * paper,
            f"gamma\nα = {shape:.2f}, β = {rate:.2f}",
            lambda x: stats.gamma.pdf(x, shape, scale=1 / rate),
        ),
    }
    for axes, (field, (label, fitted, density)) in zip(panels, kinds.items(), strict=True):
        samples = [(own, look) for series, look in drawn if len(own := getattr(series, field))]
        top = max([1.0, *(1.1 * np.percentile(own, 98) for own, _ in samples)])
        edges = np.linspace(0, top, 1 + (_FINE_BINS if is_smooth else _BINS))
        for values, look in samples:
            heights = np.histogram(values, edges)[0] / len(values) / edges[1]
            if is_smooth:  # a kernel density of Silverman's width, from the binned values
                spread = min(values.std(), stats.iqr(values) / 1.34)
                width = np.clip(0.9 * spread * len(values) ** -0.2 / edges[1], 1, _FINE_BINS)
                axes.plot(_centres(edges), ndimage.gaussian_filter1d(heights, width), **look)
            else:
                axes.stairs(heights, edges, fill=True, alpha=0.2, color=look["color"])
                axes.stairs(heights, edges, **look)
        x = np.linspace(top / 100, top, 200)
        if np.isfinite(y := density(x)).all():
            axes.plot(x, y, ":", color=drawn[0][1]["color"], label=fitted)
            axes.legend(loc="upper right", fontsize="small")
        axes.set(xlabel=label, ylabel="density", xlim=(0, top), ylim=(0, None))


def shares_over_time(axes: Axes, drawn: Drawn, paper: bool) -> None:
    for (series, _), dashes in zip(drawn, ("-", "--"), strict=False):
        curves = series.figures["share_over_time_pct"]["paper" if paper else "true"]
        for key, curve in curves.items():
            label = CATEGORY_NAMES[key] if dashes == "-" else None
            times_s = np.arange(len(curve)) * PAPER_STEP_S
            axes.plot(times_s, curve, dashes, color=_CATEGORY_COLOURS[key], label=label)
    axes.set(xlabel="time, s", ylabel="share of foveations, %", ylim=(0, 100))
    axes.legend(ncols=2, loc="upper right", fontsize="small")


def share_bars(axes: Axes, drawn: Drawn, paper: bool) -> None:
    width, places = 0.8 / len(drawn), np.arange(len(CATEGORY_NAMES))
    for index, (series, look) in enumerate(drawn):
        shares = series.figures["share_paper_pct" if paper else "share_true_pct"].values()
        hatch = None if look["linestyle"] == "-" else "///"
        left = places - 0.4 + (index + 0.5) * width
        axes.bar(left, list(shares), width, color=look["color"], hatch=hatch, edgecolor="white")
    axes.set_xticks(places, list(CATEGORY_NAMES.values()))
    axes.set(ylabel="share of the time, %")


def return_delays(axes: Axes, drawn: Drawn, paper: bool) -> None:
    for series, look in drawn:
        curve = series.view["ior_curves_ms"]["paper" if paper else "aligned"]
        axes.plot(_centres(np.linspace(-180, 180, len(curve) + 1)), curve, **look)
    axes.set(ylabel="median duration before, ms", **_TURN_AXIS)


def turn_densities(axes: Axes, drawn: Drawn) -> None:
    edges = np.arange(-180, 181)
    angles = np.radians(_centres(edges))
    kernel = stats.vonmises.pdf(angles - angles[:, None], _TURN_KAPPA) * np.radians(1)
    for series, look in drawn:
        shares = np.histogram(series.turns_deg, edges)[0] / max(len(series.turns_deg), 1)
        axes.plot(_centres(edges), kernel @ shares, **look)
    axes.set(ylabel="density", ylim=(0, None), **_TURN_AXIS)


def dwell_regression(axes: Axes, series: Series, colour: Any, paper: bool) -> None:
    top = 1.0
    for frames, marker, dashes in ((90, "o", "-"), (30, "x", ":")):
        dwell = series.figures[f"dwell_{frames}{'' if paper else '_clipped'}"]
        x, y = dwell["points_ms"].values()
        top, ends = max([top, *x, *y]), np.array([0, max(x, default=0)])
        label = f"first {frames // 30} s: r² = {dwell['r2']:.2f}"
        axes.plot(x, y, marker, markersize=3.5, alpha=0.5, color=colour, label=label)
        axes.plot(ends, dwell["intercept_ms"] + dwell["slope"] * ends, dashes, color=colour)
    axes.plot([0, top], [0, top], color="0.7", linewidth=0.8)
    axes.set(xlabel="humans' dwell time, ms", ylabel="model's dwell time, ms")
    axes.legend(loc="upper left", fontsize="small")


def _centres(edges: Array) -> Array:
    return (edges[:-1] + edges[1:]) / 2
