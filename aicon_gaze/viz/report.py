"""The page that sets runs side by side."""

from collections.abc import Mapping, Sequence
from typing import Any

from matplotlib.figure import Figure

from aicon_gaze.core.arrays import Array
from aicon_gaze.viz.page import NO_VALUE, Picture, Table, as_text, at, page
from aicon_gaze.viz.plots import CATEGORY_NAMES, as_svg, legend_names, line_look, plot_style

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
    **{f"time on {name}, %": f"categories.{key}.time_pct" for key, name in CATEGORY_NAMES.items()},
}
_CURVES = {"objects_found": "objects found", "coverage": "coverage", "uncertainty": "uncertainty"}
_SAMPLES = {
    "foveation_duration_ms": "foveation duration, ms",
    "saccade_amplitude_deg": "saccade amplitude, °",
}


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
        "figures": {label: cells for label, cells in figures.items() if set(cells) != {NO_VALUE}},
        "settings that differ": {n: cells for n, cells in settings.items() if len(set(cells)) > 1},
    }
    shown = [Table(title, list(metrics), rows) for title, rows in tables.items()]
    return page("Runs side by side", list(metrics), notes, [*shown, _figure(metrics, samples)])


def _cell(values: Any, path: str) -> str:
    return as_text(at(values, path))


def _figure(
    metrics: Mapping[str, Mapping[str, Any]], samples: Mapping[str, Mapping[str, Array]]
) -> Picture:
    with plot_style():
        figure = Figure(figsize=(11, 6.5), layout="constrained")
        *panels, key = figure.subplots(2, 3).flat
        lines = []
        for index, (name, run) in enumerate(metrics.items()):
            look = line_look(index)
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
        key.legend(lines, legend_names(metrics), loc="center", frameon=False)
        return Picture("runs", as_svg(figure))
