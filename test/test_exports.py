"""`export`: each format is read by the tool that it is meant for."""

import json
import os
import subprocess
import sys
from pathlib import Path

import multimatch_gaze
import numpy as np
import pandas as pd
import pytest
from helpers import invoke
from remodnav.clf import EyegazeClassifier

from aicon_gaze.core.errors import GazeError
from aicon_gaze.decision.eye import saccade_duration_s
from aicon_gaze.io.results import FORMAT_VERSION, TABLES
from aicon_gaze.io.tables import as_cell

CLIPS = ["007", "a_b", "A b", "ab", "../../é", "=1+1", "猫"]
SCALE = 20


def scanpath(rng):
    """Six foveations that drift at a few degrees a second, seen at 30 frames a second."""
    foveations, gaze, start_ms, point = [], [], 0.0, np.array([320.0, 240.0])
    for number in range(6):
        duration_ms, amplitude = rng.uniform(200, 400), rng.uniform(1, 10)
        start = point
        for frame in range(int(start_ms * 0.03) + 1, int((start_ms + duration_ms) * 0.03) + 1):
            point = point + rng.normal(1, 1, 2)
            gaze.append((frame, frame / 0.03, *point, "foveation", 0))
        saccade_ms, sign = 1000 * saccade_duration_s(amplitude), (-1) ** number
        saccade = (amplitude, saccade_ms, 90 - 90 * sign) if number < 5 else (None,) * 3
        mean = (start + point) / 2
        foveations.append((start_ms, duration_ms, *mean, *start, *point, 0, *saccade))
        start_ms += duration_ms + saccade_ms
        point = point + np.array([sign * amplitude * SCALE, 0])
    return {"foveations.csv": foveations, "gaze.csv": gaze, "frames.csv": []}


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    folder, rng = tmp_path_factory.mktemp("run"), np.random.default_rng(0)
    scanpaths = {(as_cell(clip), observer): scanpath(rng) for clip in CLIPS for observer in (1, 2)}
    for name, columns in TABLES.items():
        rows = [(*key, *row) for key, tables in scanpaths.items() for row in tables[name]]
        table = pd.DataFrame(rows, columns=["clip", "observer", *columns])
        table.round(3).to_csv(folder / name, index=False)
    clips = {clip: {"size": [640, 480], "px_per_deg": SCALE} for clip in CLIPS}
    description = {"format_version": FORMAT_VERSION, "complete": True, "clips": clips}
    (folder / "run.json").write_text(json.dumps(description))
    return folder


def exported(run, form, out, *options):
    invoke("export", run, "--format", form, "--out", out, *options)
    return out


def table(path):
    return pd.read_csv(path, dtype={"clip": str})


def first_scanpath(path):
    return table(path).query("clip == '007' and observer == 1")


def validate(folder):
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    environment = os.environ | {"PATH": path, "DENO_NO_UPDATE_CHECK": "1"}
    line = ["bids-validator-deno", "--json", str(folder)]
    result = subprocess.run(line, capture_output=True, timeout=120, env=environment)
    issues = json.loads(result.stdout)["issues"]["issues"]
    return [issue for issue in issues if issue["severity"] == "error"]


def test_the_bids_validator_accepts_it(run, tmp_path):
    out = exported(run, "bids", tmp_path)
    assert validate(out) == []
    sidecars = list(out.glob("sub-002/beh/*_physio.json"))
    assert {json.loads(path.read_text())["TaskName"] for path in sidecars} == set(CLIPS)
    stem = out / "sub-001/beh/sub-001_task-007_recording-eye1"
    samples = np.loadtxt(f"{stem}_physio.tsv.gz")
    events = pd.read_csv(f"{stem}_physioevents.tsv.gz", sep="\t", header=None)
    assert np.diff(samples[:, 0]) == pytest.approx(0.001)
    assert list(events[2]) == (["foveation", "saccade"] * 6)[:-1]
    assert events[1].sum() == pytest.approx(samples[-1, 0], abs=0.001)
    sidecars[0].write_text(sidecars[0].read_text().replace("RecordedEye", "Eye"))
    assert "RecordedEye" in str(validate(out))


def test_multimatch_compares_it(run, tmp_path):
    out = exported(run, "multimatch", tmp_path / "deep/out")
    index = table(out / "scanpaths.csv")
    assert list(index["clip"][::2]) == list(map(as_cell, CLIPS))
    assert len({name.lower() for name in index.file}) == len(index)
    assert set(tmp_path.rglob("*.tsv")) == {out / name for name in index.file}
    one, two = (np.genfromtxt(out / name, delimiter="\t", names=True) for name in index.file[:2])
    truth = first_scanpath(run / "foveations.csv")
    assert one["duration"] == pytest.approx(truth.duration_ms / 1000)
    assert multimatch_gaze.docomparison(one, one, [640, 480]) == pytest.approx([1] * 5)
    assert all(0.5 < score < 1 for score in multimatch_gaze.docomparison(one, two, [640, 480]))


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_remodnav_finds_the_saccades_again(run, tmp_path):
    out = exported(run, "samples", tmp_path)
    classifier = EyegazeClassifier(1 / SCALE, 1000)
    samples = np.genfromtxt(out / "remodnav/007_1.tsv", delimiter="\t", names="x,y")
    found = pd.DataFrame(classifier(classifier.preproc(samples))).query("label in ('SACC', 'ISAC')")
    truth = first_scanpath(run / "foveations.csv").dropna()
    assert list(found.amp) == pytest.approx(list(truth.saccade_amplitude_deg), abs=0.2)
    onsets_ms = list(truth.start_ms + truth.duration_ms)
    assert list(1000 * found.start_time) == pytest.approx(onsets_ms, abs=10)
    assert found.peak_vel.between(50, 450).all()


def test_samples_follow_the_run_and_come_back_as_its_events(run, tmp_path):
    path = exported(run, "samples", tmp_path) / "samples.csv"
    samples, gaze = first_scanpath(path), first_scanpath(run / "gaze.csv")
    both = gaze.merge(samples.astype({"time_ms": float}), on="time_ms")
    assert len(both) > 10
    assert list(both.x_px_x) == pytest.approx(list(both.x_px_y), abs=0.001)
    stated_ms = first_scanpath(run / "foveations.csv").saccade_duration_ms.sum()
    assert (samples.state == "saccade").sum() == pytest.approx(stated_ms, abs=5)
    invoke("events", path, "--out", tmp_path)
    found, truth = table(tmp_path / "foveations.csv"), table(run / "foveations.csv")
    assert list(found["clip"]) == list(truth["clip"])
    assert list(found.start_ms) == pytest.approx(list(truth.start_ms), abs=10)


def test_earlier_output_is_replaced_only_on_request(run, tmp_path):
    exported(run, "bids", tmp_path)
    (tmp_path / "sub-001/notes.txt").write_text("mine")
    with pytest.raises(GazeError, match="already holds results"):
        exported(run, "multimatch", tmp_path)
    exported(run, "multimatch", tmp_path, "--overwrite")
    assert [path.name for path in tmp_path.glob("sub-*/*")] == ["notes.txt"]
    assert not (tmp_path / "sub-002").exists()


def test_other_files_are_never_replaced(run, tmp_path):
    (tmp_path / "README").write_text("mine")
    with pytest.raises(GazeError, match="README exists and is not from"):
        exported(run, "bids", tmp_path, "--overwrite")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]
