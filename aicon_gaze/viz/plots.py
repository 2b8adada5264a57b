"""The look that all plots share."""

import io
import warnings
from collections.abc import Iterable
from contextlib import AbstractContextManager
from typing import Any

import matplotlib
from matplotlib.figure import Figure

from aicon_gaze.viz.pen import PALETTE

CATEGORY_NAMES = {"B": "background", "D": "detection", "I": "inspection", "R": "return"}
COLOURS = PALETTE[[4, 5, 2, 6, 0, 1]] / 255
_STYLE: Any = {
    "text.parse_math": False,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.titlelocation": "left",
    "axes.titlesize": "medium",
    "axes.titleweight": "bold",
    "legend.frameon": False,
    # Text stays text, in any script, and the same data give the same file.
    "svg.fonttype": "none",
    "svg.hashsalt": "aicon_gaze",
}


def plot_style() -> AbstractContextManager[None]:
    return matplotlib.rc_context(_STYLE)


def line_look(index: int) -> dict[str, Any]:
    dashes = ("-", "--", ":")[index // len(COLOURS) % 3]
    return {"color": COLOURS[index % len(COLOURS)], "linestyle": dashes}


def legend_names(names: Iterable[str]) -> list[str]:
    """With a space in front, a name that starts with an underscore is not left out."""
    return [f" {name}" for name in names]


def as_svg(figure: Figure) -> str:
    svg = io.StringIO()
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")  # the viewer's fonts draw it
        figure.savefig(svg, format="svg", metadata={"Date": None, "Creator": None})
    return svg.getvalue()[svg.getvalue().index("<svg") :]
