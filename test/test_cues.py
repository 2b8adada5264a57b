"""The cues, with the real SAM."""

import numpy as np
import pytest
import torch
from helpers import discs, iou, moving_circles, painted_frames
from transformers import Sam2Model

from aicon_gaze.core.arrays import resize_image
from aicon_gaze.cues.flow import grid_size
from aicon_gaze.cues.sam.model import load_sam
from aicon_gaze.cues.sam.weights import find_weights
from aicon_gaze.graph.lockstep import Lockstep, Options
from aicon_gaze.graph.parameters import load_parameters
from aicon_gaze.io.frames import Viewing, as_frames


def run(pictures, start=None, **settings):
    stamped = ((index * 33_333_333, picture) for index, picture in enumerate(pictures))
    lockstep = Lockstep(load_parameters(overrides=settings), Options(start_px=start))
    return [step[0] for step in lockstep.run(as_frames(stamped, Viewing(fov_deg=22), "test"))]


@pytest.fixture(scope="module")
def pursuit():
    return run(painted_frames(40), start=(70, 130), threshold=100, noise=0)


def truth(frame):
    return discs((192, 320), moving_circles(frame / 30))


def best_iou(labels, mask):
    return max(iou(labels == label, mask) for label in np.unique(labels[mask]))


def test_our_forward_passes_equal_the_librarys_at_its_own_size():
    name = load_parameters().sam_model
    pixels = resize_image(next(painted_frames(1)), (1024, 1024))
    sam = load_sam(name, "cpu", "float32")
    ours = sam.prompt(sam.encode(pixels), np.array([[250.5, 700.5], [800.5, 240.5]]) / 1024)
    normalised = (pixels / 255 - (0.485, 0.456, 0.406)) / (0.229, 0.224, 0.225)
    with torch.inference_mode():
        theirs = Sam2Model.from_pretrained(find_weights(name))(
            pixel_values=torch.tensor(normalised).float().permute(2, 0, 1)[None],
            input_points=torch.tensor([[[[250.0, 700.0]], [[800.0, 240.0]]]]),
        )
    assert np.allclose([r.logits for r in ours], theirs.pred_masks[0], atol=0.05)
    assert np.allclose([r.quality for r in ours], theirs.iou_scores[0], atol=0.002)


def test_flow_gives_the_discs_speed(pursuit):
    vectors = pursuit[10]["flow"].vectors
    assert np.median(vectors[truth(10) == 1], axis=0) == pytest.approx((2, 0), abs=0.3)
    assert np.median(np.abs(vectors[truth(10) == 0])) < 0.05


@pytest.mark.parametrize(("cue", "least"), [("semantic", 0.9), ("appearance", 0.7)])
def test_global_cues_find_each_disc(pursuit, cue, least):
    for label in (1, 2, 3):
        assert best_iou(pursuit[0][cue].values, truth(0) == label) > least


def test_the_motion_cue_finds_the_moving_disc_alone(pursuit):
    labels = pursuit[1]["motion"].values
    assert best_iou(labels, truth(1) == 1) > 0.5
    assert labels[45, 250] == labels[40, 50] != labels[130, 72]


def test_the_foveated_cue_is_the_disc_under_the_gaze(pursuit):
    prompted = [index for index, signals in enumerate(pursuit) if "foveated" in signals]
    assert len(prompted) >= 2
    for frame in prompted:
        assert iou(pursuit[frame]["foveated"].values > 0, truth(frame) == 1) > 0.9


def test_the_whole_model_pursues_the_disc_under_one_id(pursuit):
    assert len({signals["gaze_state"].object_id for signals in pursuit[1:]}) == 1
    gaze = pursuit[-1]["frame"].camera.pixel(pursuit[-1]["gaze"].ray)
    assert gaze == pytest.approx(moving_circles(39 / 30)[0][:2], abs=10)


def test_saliency_prefers_the_discs(pursuit):
    saliency = pursuit[0]["saliency"].values
    assert saliency.max() == pytest.approx(1)
    assert saliency[truth(0) > 0].mean() > 4 * saliency[truth(0) == 0].mean()


def test_a_scene_cut_brings_a_key_frame_early():
    first = next(painted_frames(1))
    steps = run([first] * 12 + [255 - first[::-1] // 2] * 3, sam_size=128, key_frame_interval_s=5)
    assert [index for index, signals in enumerate(steps) if "embedding" in signals] == [0, 12]


@pytest.mark.parametrize(
    ("size", "grid"),
    [((854, 480), (427, 240)), ((1920, 1080), (427, 240)), ((320, 200), (320, 200))],
)
def test_the_grid_has_240_rows_or_the_inputs(size, grid):
    assert grid_size(size, 240) == grid
