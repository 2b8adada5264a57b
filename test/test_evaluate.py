"""`aicon-gaze evaluate` on runs alone."""

import json

import cv2
import numpy as np
import pandas as pd
import pytest
from helpers import QUICK, discs, invoke, moving_circles

from aicon_gaze.analysis.accuracy import segmentation_accuracy
from aicon_gaze.analysis.frame_summary import FrameSummary
from aicon_gaze.analysis.run_metrics import RunTables, run_metrics
from aicon_gaze.core.errors import GazeError
from aicon_gaze.core.signals import Map
from aicon_gaze.graph.warm_up import made_up_signals
from aicon_gaze.ros.plans import DEMO_BAG

HOSTILE = "_<b onclick=x>$a$"


def test_figures_of_a_run_that_is_worked_out_by_hand():
    key = {"clip": "c", "observer": 1}
    times = {"time_ms": [0.0, 500, 1000, 1500, 2000]}
    gaze = pd.DataFrame(key | times | {"object_id": [1, 2, 3, 3, 1]})
    frames = pd.DataFrame(
        key
        | times
        | dict.fromkeys(("gaze_up_deg", "view_left_deg", "view_up_deg"), 0.5)
        | {"gaze_left_deg": [0.5, 1.5, 5, 5, 0.5], "objects": 4, "new_objects": [4, 1, 0, 2, 0]}
        | {"uncertainty": [0.5, 0.4, 0.3, 0.2, 0.1]}
    )
    foveations = pd.DataFrame(
        key
        | {"start_ms": [0.0, 900, 1900], "duration_ms": [870, 970, 600], "object_id": [1, 3, 1]}
        | {"saccade_amplitude_deg": [4, 6, np.nan]}
    )
    clips = {"c": {"size": [200, 80], "fov_deg": 20}}
    description = {"preset": "default", "frames": 5, "clips": clips}
    metrics = run_metrics(RunTables(description, gaze, foveations, frames))
    assert (metrics["objects_found"], metrics["coverage"]) == (2, 2 / (10 * 4))
    assert metrics["uncertainty"] == pytest.approx(0.3)
    assert metrics["foveation_duration_ms"]["mean"] == 920
    assert metrics["saccade_amplitude_deg"]["median"] == 5
    assert metrics["id_changes"] == {"new_ids_a_second": 1.5, "under_gaze_a_second": 0.5}


def test_new_ids_are_still_counted_after_the_numbers_have_gone_round():
    summary, signals = FrameSummary(), made_up_signals(0)
    for frame in range(140):
        ids = np.uint16(1 + np.arange(1000 * frame, 1000 * frame + 1000) % 65535)[None]
        maps = {"objects": Map(0, ids), "uncertainty": Map(0, np.zeros(ids.shape, np.float32))}
        assert summary.add(frame, 0, signals | maps).new_objects == 1000


def test_accuracy_of_maps_that_are_worked_out_by_hand():
    truth = np.uint8([[7, 7, 7, 7, 0, 0, 0, 0]])
    maps = np.uint16([[[1, 1, 1, 1, 2, 2, 2, 2]], [[1, 1, 1, 2, 2, 2, 2, 2]], [[3] * 8]])
    assert segmentation_accuracy((objects, truth) for objects in maps) == {
        "true_objects": 1,
        "mean_iou": (1 + 0.75 + 0.5) / 3,
        "share_with_iou_over_half": 2 / 3,
        "id_change_share": 0.5,
    }


def test_two_runs_on_the_demo_bag_stand_side_by_side_with_their_accuracy(tmp_path):
    for name, setting in (("plain", "threshold=3"), (HOSTILE, "threshold=1")):
        options = "--duration", 3, "--observers", 2, "--set", setting, *QUICK
        assert invoke("run", DEMO_BAG, *options, "--out", tmp_path / name).exit_code == 0
    arguments = "evaluate", tmp_path / "plain", tmp_path / HOSTILE, "--out", tmp_path / "both"
    assert invoke(*arguments).exit_code == 0
    plain, hasty = json.loads((tmp_path / "both/metrics.json").read_text())["runs"].values()
    assert hasty["foveation_duration_ms"]["median"] < plain["foveation_duration_ms"]["median"]
    assert hasty["coverage"] > plain["coverage"] > 0
    assert plain["segmentation"]["mean_iou"] > 0.4
    page = (tmp_path / "both/report.html").read_text()
    assert "<svg" in page
    assert "<th>threshold</th>" in page
    assert "<b onclick" not in page
    with pytest.raises(GazeError, match="exists"):
        invoke(*arguments)


def test_masks_from_a_folder(video, tmp_path):
    (tmp_path / "masks/discs").mkdir(parents=True)
    for index in range(10):
        truth = np.uint8(80 * discs((192, 320), moving_circles(index / 30)))
        cv2.imwrite(str(tmp_path / f"masks/discs/{index}.png"), truth)
    run = "run", video, "--max-frames", 10, "--out", tmp_path / "run", "--overwrite"
    evaluate = "evaluate", tmp_path / "run", "--masks", tmp_path / "masks", "--out", tmp_path
    invoke(*run, *QUICK)
    with pytest.raises(GazeError, match="--save-maps"):
        invoke(*evaluate)
    invoke(*run, "--save-maps")
    invoke(*evaluate)
    accuracy = json.loads((tmp_path / "metrics.json").read_text())["runs"]["run"]["segmentation"]
    assert accuracy["true_objects"] == 3
    assert accuracy["mean_iou"] > 0.7


def test_a_run_of_one_frame_and_a_folder_that_is_no_run(video, tmp_path):
    invoke("run", video, "--max-frames", 1, *QUICK, "--out", tmp_path / "run")
    assert "needs true masks" in invoke("evaluate", tmp_path / "run", "--out", tmp_path).stderr
    assert "NaN" not in (tmp_path / "metrics.json").read_text()
    with pytest.raises(GazeError, match="not the --out of a run"):
        invoke("evaluate", tmp_path, "--out", tmp_path / "other")
