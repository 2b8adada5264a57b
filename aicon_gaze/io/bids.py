"""A run's scanpaths as a BIDS eye-tracking data set: an observer is a subject, a clip a task."""

from collections.abc import Sequence
from importlib.metadata import version
from pathlib import Path
from typing import Any

import pandas as pd

from aicon_gaze.analysis.dense_gaze import RATE_HZ, SimulatedScanpath
from aicon_gaze.io.exports import clip_labels, write_tsv
from aicon_gaze.io.output_files import write_json

_README = """\
Gaze simulated by aicon_gaze. No person was recorded: each subject is one observer of the model,
and each task one clip. Samples are interpolated between the clip's frames. The screen is a
virtual one at 1 m, on which the clip has the scale that the model saw.
"""
_SAMPLES = {
    "Columns": ["timestamp", "x_coordinate", "y_coordinate"],
    "PhysioType": "eyetrack",
    "RecordedEye": "cyclopean",
    "SampleCoordinateSystem": "gaze-on-screen",
    "SamplingFrequency": RATE_HZ,
    "StartTime": 0,
    "timestamp": {"Description": "Time since the clip's first frame.", "Units": "s"},
    "x_coordinate": {"Description": "From the centre of the leftmost pixel.", "Units": "pixel"},
    "y_coordinate": {"Description": "Down from the centre of the top pixel.", "Units": "pixel"},
}
_EVENTS = {
    "Columns": ["onset", "duration", "trial_type"],
    "Description": "The model's own events, not those of a detector.",
    "OnsetSource": "timestamp",
    "onset": {"Units": "s"},
    "duration": {"Units": "s"},
    "trial_type": {
        "Description": "What the eye does.",
        "Levels": {"foveation": "Fixation or smooth pursuit.", "saccade": "A jump of the gaze."},
    },
}


def write_bids(folder: Path, scanpaths: Sequence[SimulatedScanpath]) -> None:
    tasks = clip_labels((scanpath.clip for scanpath in scanpaths), r"[^A-Za-z0-9]")
    subjects = {scanpath.observer: f"sub-{scanpath.observer:03}" for scanpath in scanpaths}
    description = {
        "Name": "Gaze simulated by aicon_gaze",
        "BIDSVersion": "1.11.1",
        "DatasetType": "raw",
        "GeneratedBy": [{"Name": "aicon_gaze", "Version": version("aicon_gaze")}],
    }
    write_json(folder / "dataset_description.json", description)
    (folder / "README").write_text(_README)
    write_tsv(folder / "participants.tsv", pd.DataFrame({"participant_id": subjects}))
    for scanpath in scanpaths:
        subject = subjects[scanpath.observer]
        own = folder / subject / "beh"
        own.mkdir(parents=True, exist_ok=True)
        _write_task(own, f"{subject}_task-{tasks[scanpath.clip]}", scanpath)


def _write_task(folder: Path, stem: str, scanpath: SimulatedScanpath) -> None:
    samples, task = scanpath.samples(), {"TaskName": scanpath.clip}
    positions = samples[["time_ms", "x_px", "y_px"]].assign(time_ms=samples.time_ms / 1000)
    for name, table, sidecar in (
        ("physio", positions, _SAMPLES),
        ("physioevents", _events(scanpath.foveations), _EVENTS),
    ):
        write_tsv(folder / f"{stem}_recording-eye1_{name}.tsv.gz", table, header=False)
        write_json(folder / f"{stem}_recording-eye1_{name}.json", task | sidecar)
    viewing = pd.DataFrame({"onset": [0], "duration": len(samples) / RATE_HZ})
    write_tsv(folder / f"{stem}_events.tsv", viewing)
    write_json(folder / f"{stem}_events.json", task | {"StimulusPresentation": _screen(scanpath)})


def _events(foveations: pd.DataFrame) -> pd.DataFrame:
    """Up to the last foveation's end, as the samples."""
    rows = []
    for number, row in enumerate(foveations.itertuples(), start=1):
        rows.append((row.start_ms / 1000, row.duration_ms / 1000, "foveation"))
        if row.saccade_duration_ms > 0 and number < len(foveations):
            end_ms = row.start_ms + row.duration_ms
            rows.append((end_ms / 1000, row.saccade_duration_ms / 1000, "saccade"))
    return pd.DataFrame(rows).round(6)


def _screen(scanpath: SimulatedScanpath) -> dict[str, Any]:
    camera = scanpath.camera
    return {
        "ScreenDistance": 1.0,
        "ScreenOrigin": ["top", "left"],
        "ScreenResolution": camera.size,
        "ScreenSize": [round(side / camera.fx, 6) for side in camera.size],
    }
