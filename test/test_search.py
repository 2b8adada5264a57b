"""Visual search, with the real SAM."""

import json

import cv2
import numpy as np
import pytest
from helpers import QUICK, discs, invoke, moving_circles, painted_frames

import aicon_gaze

PICTURE, TRUTH = next(painted_frames(1)), discs((192, 320), moving_circles(0))
CROPS = {2: PICTURE[15:75, 220:280], 3: PICTURE[12:68, 22:78]}


def shares(find):
    frames = [PICTURE] * 60
    gaze = aicon_gaze.run(frames, px_per_deg=15, observers=4, find=find, sam_size=192).gaze
    labels = TRUTH[np.rint(gaze.y_px).astype(int), np.rint(gaze.x_px).astype(int)]
    return np.bincount(labels, minlength=4) / len(labels)


@pytest.mark.parametrize("label", CROPS)
def test_the_gaze_keeps_to_the_pictured_thing(label):
    assert shares(CROPS[label])[label] > max(0.7, 2 * shares(None)[label])


def test_a_thing_that_is_not_there_leaves_the_gaze_free():
    absent = np.zeros((60, 60, 3), np.uint8)
    absent[::8] = absent[:, ::8] = 255, 255, 0
    assert shares(absent) == pytest.approx(shares(None), abs=0.05)


def test_a_run_says_when_the_target_was_foveated(video, tmp_path):
    cv2.imwrite(str(tmp_path / "blue.png"), CROPS[2][..., ::-1])
    result = invoke(
        "run", video, "--find", tmp_path / "blue.png", "--out", tmp_path / "out", *QUICK
    )
    (search,) = json.loads((tmp_path / "out/run.json").read_text())["clips"]["discs"]["search"]
    assert f"target foveated at {search['first_ms']:.0f} ms" in result.output
    with pytest.raises(aicon_gaze.GazeError, match="not a readable image"):
        invoke("run", video, "--find", video, "--out", tmp_path / "other")
