"""The page that sets runs side by side."""

import io
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import jinja2
import matplotlib
from matplotlib.figure import Figure

from aicon_gaze.core.arrays import Array
from aicon_gaze.viz.overlay import PALETTE

_ROWS = {
    "preset": "preset",
    "frames": "frames",
    "scanpaths": "scanpaths",
    "objects found": "objects_found",
    "coverage, share of the view": "coverage",
    "mean uncertainty": "uncertainty",
    "objects in view": "objects_in_view",
    "median foveation duration, ms": "foveation_duration_ms.median",
    "median saccade amplitude, °": "saccade_amplitude_deg.median",
    "new IDs a second": "id_changes.new_ids_a_second",
    "ID changes under the gaze, a second": "id_changes.under_gaze_a_second",
    "median latency, ms": "latency_ms.median",
    "99th percentile of latency, ms": "latency_ms.p99",
    "dropped frames": "dropped_frames",
    "processor time a frame, ms": "processor_ms_a_frame",
    "IoU with the true masks": "segmentation.mean_iou",
    "share of objects with IoU over 0.5": "segmentation.share_with_iou_over_half",
    "share of frames with a change of ID": "segmentation.id_change_share",
}
_CURVES = {"objects_found": "objects found", "coverage": "coverage", "uncertainty": "uncertainty"}
_SAMPLES = {
    "foveation_duration_ms": "foveation duration, ms",
    "saccade_amplitude_deg": "saccade amplitude, °",
}
_COLOURS = PALETTE[[4, 5, 2, 6, 0, 1]] / 255


def comparison_page(
    metrics: Mapping[str, Mapping[str, Any]],
    samples: Mapping[str, Mapping[str, Array]],
    parameters: Mapping[str, Mapping[str, Any]],
    notes: Sequence[str],
) -> str:
    figures = {
        label: [_cell(run, path) for run in metrics.values()] for label, path in _ROWS.items()
    }
    names = dict.fromkeys(name for run in parameters.values() for name in run)
    settings = {name: [_cell(run, name) for run in parameters.values()] for name in names}
    tables = {
        "figures": {label: cells for label, cells in figures.items() if set(cells) != {"–"}},
        "settings that differ": {n: cells for n, cells in settings.items() if len(set(cells)) > 1},
    }
    source = (Path(__file__).parent / "data" / "report.html").read_text(encoding="utf-8")
    template = jinja2.Environment(autoescape=True).from_string(source)
    return template.render(
        runs=metrics, tables=tables, notes=notes, figure=_figure(metrics, samples)
    )


def _cell(values: Any, path: str) -> str:
    for key in path.split("."):
        values = (values or {}).get(key)
    if isinstance(values, float):
        return f"{values:.0f}" if abs(values) >= 100 else f"{values:.3g}"
    return "–" if values is None else str(values)


def _figure(
    metrics: Mapping[str, Mapping[str, Any]], samples: Mapping[str, Mapping[str, Array]]
) -> str:
    style: Any = {"text.parse_math": False, "axes.spines.top": False, "axes.spines.right": False}
    with matplotlib.rc_context(style):
        figure = Figure(figsize=(11, 6.5), layout="constrained")
        *panels, key = figure.subplots(2, 3).flat
        lines = []
        for index, (name, run) in enumerate(metrics.items()):
            dashes = ("-", "--", ":")[index // len(_COLOURS) % 3]
            look = {"color": _COLOURS[index % len(_COLOURS)], "linestyle": dashes}
            for axes, (curve, label) in zip(panels, _CURVES.items(), strict=False):
                (line,) = axes.plot(run["over_time"]["time_s"], run["over_time"][curve], **look)
                axes.set(xlabel="time, s", ylabel=label)
            lines.append(line)
            for axes, (sample, label) in zip(panels[len(_CURVES) :], _SAMPLES.items(), strict=True):
                if len(samples[name][sample]):
                    axes.ecdf(samples[name][sample], **look)
                axes.set(xlabel=label, ylabel="cumulative share")
        for axes in panels:
            axes.set_ylim(bottom=0)
        key.axis("off")
        # With a space in front, a name that starts with an underscore is not left out.
        key.legend(lines, [f" {name}" for name in metrics], loc="center", frameon=False)
        svg = io.StringIO()
        figure.savefig(svg, format="svg", metadata={"Date": None, "Creator": None})
    return svg.getvalue()[svg.getvalue().index("<svg") :]
