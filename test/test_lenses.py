"""Lenses against OpenCV's projections, and calibrations as cameras really send them."""

import cv2
import numpy as np
import pytest

from aicon_gaze.core.camera import Camera, angle_deg
from aicon_gaze.core.lens import Lens
from aicon_gaze.core.signals import Frame
from aicon_gaze.cues.flow import FlowEstimator
from aicon_gaze.cues.low_level import world_motion
from aicon_gaze.graph.parameters import load_parameters
from aicon_gaze.io.camera_messages import calibrated_camera, calibration_doubts
from aicon_gaze.ros.messages import camera_info, header

LENSES = [
    Lens((-0.28, 0.07, 0.002, -0.001, 0.0)),
    Lens((0.4, -0.1, 0.001, 0.001, 0.01, 0.7, -0.05, 0.02)),
    Lens((-0.02, 0.01, -0.003, 0.0005), is_fisheye=True),
]


def camera_with(lens):
    return Camera(320, 240, 210, 205, 163, 118, lens=lens)


@pytest.mark.parametrize("lens", LENSES)
def test_pixels_are_opencvs_and_rays_lead_back(lens):
    camera, rng = camera_with(lens), np.random.default_rng(0)
    rays = np.c_[rng.uniform(-0.7, 0.7, (200, 2)), np.ones(200)]
    rays /= np.linalg.norm(rays, axis=1, keepdims=True)
    project = cv2.fisheye.projectPoints if lens.is_fisheye else cv2.projectPoints
    still, d = np.zeros(3), np.array(lens.coefficients)
    expected = project(rays[None], still, still, camera.matrix, d)[0].reshape(-1, 2)
    assert camera.pixel(rays) == pytest.approx(expected, abs=0.01)
    assert angle_deg(camera.ray(expected), rays).max() < 0.01
    assert calibrated_camera(camera_info(header(0, ""), camera), camera.size) == camera


@pytest.mark.parametrize("lens", LENSES)
def test_what_lies_beside_or_behind_the_camera_never_folds_into_view(lens):
    camera = camera_with(lens)
    for angle in np.radians(range(70, 181, 5)):
        assert not camera.contains(camera.pixel(np.array([np.sin(angle), 0, np.cos(angle)])))
    assert np.isfinite(camera.ray(camera.lattice() * 3 - 300)).all()


def test_a_turn_behind_a_fisheye_is_no_motion_of_the_world():
    camera = camera_with(LENSES[2])
    wall = cv2.GaussianBlur(np.random.default_rng(0).uniform(0, 255, (900, 900, 3)), (0, 0), 3)
    wall = cv2.normalize(wall, None, 0, 255, cv2.NORM_MINMAX).astype(np.uint8)
    estimator = FlowEstimator(load_parameters())
    for index in range(2):
        rotation = cv2.Rodrigues(np.array([0, 0.06 * index, 0]))[0]
        seen = camera.ray(camera.lattice()) @ rotation.T
        pixels = cv2.remap(wall, np.float32(450 + 200 * seen[..., :2] / seen[..., 2:]), None, 1)
        flow = estimator.step([Frame(index * 10**8, pixels, camera, rotation)])["flow"]
    residual = flow.vectors - flow.grid.turn_flow(rotation)
    assert np.percentile(np.abs(residual), 95) < 0.5
    assert world_motion(flow.vectors, flow.grid.turn_flow(rotation)).any(axis=-1).mean() < 0.01


def test_a_rectified_image_takes_the_projection_and_no_lens():
    info = camera_info(header(0, ""), camera_with(LENSES[0]))
    info.p[0] = 150
    camera = calibrated_camera(info, (320, 240), "/rgb/image_rect_color/compressed")
    assert (camera.fx, camera.lens) == (150, None)


def test_what_must_be_assumed_is_stated():
    info = camera_info(header(0, ""), camera_with(LENSES[0]))
    assert calibration_doubts(info, (640, 480), "image_raw") == []
    info.distortion_model = "double_sphere"
    shape, model = calibration_doubts(info, (1280, 720), "image_raw")
    assert ("320x240" in shape, "double_sphere" in model) == (True, True)
    assert calibrated_camera(info, (1280, 720)).lens is None
