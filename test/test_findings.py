"""The objects as other nodes get them."""

import math
from dataclasses import replace

import numpy as np
import pytest
from drawing_helpers import GRID, OBJECTS, frame_signals

from aicon_gaze.core.camera import angle_deg
from aicon_gaze.core.lens import Lens
from aicon_gaze.core.signals import GazeState, Map
from aicon_gaze.ros.findings import LastLooks, crop_to, describe_objects, foveated_mask
from aicon_gaze.ros.messages import header, rays_of, table_message, table_rows


def listed(signals, looks):
    message = table_message(header(0, "lens"), describe_objects(signals, looks))
    return np.sort(table_rows(message), order="object_id")


def test_objects_have_their_direction_size_uncertainty_and_last_look():
    looks = LastLooks()
    looks.add(GazeState(10**9, 1, in_saccade=False))
    looks.add(GazeState(2 * 10**9, 2, in_saccade=True))
    rows = listed(frame_signals(90), looks)
    width_deg = angle_deg(GRID.ray((99.5, 60)), GRID.ray((140.5, 60)))
    assert rows["object_id"].tolist() == [1, 2]
    assert rays_of(rows) == pytest.approx(GRID.ray([(40, 60), (120, 60)]), abs=1e-4)
    assert rows["width_deg"][1] == pytest.approx(width_deg, rel=1e-3)
    ellipses = math.pi / 4 * rows["width_deg"] * rows["height_deg"]
    assert rows["area_deg2"] == pytest.approx(ellipses, rel=0.08)
    assert rows["uncertainty"] == pytest.approx([0.25, 0.75], abs=0.01)
    assert rows["since_foveated_s"].tolist() == [2, math.inf]
    looks.add(GazeState(0, 0, in_saccade=False))
    assert np.isinf(listed(frame_signals(0), looks)["since_foveated_s"]).all()


def test_the_area_of_an_object_follows_the_lens():
    signals = frame_signals(0)
    fisheye = replace(GRID, fx=60, fy=60, lens=Lens((0.0,) * 4, is_fisheye=True))
    rows = listed(signals | {"flow": replace(signals["flow"], camera=fisheye)}, LastLooks())
    ellipses = math.pi / 4 * rows["width_deg"] * rows["height_deg"]
    assert rows["area_deg2"] == pytest.approx(ellipses, rel=0.08)


def test_a_view_without_objects_gives_an_empty_list():
    assert len(listed(frame_signals(0) | {"objects": Map(0, 0 * OBJECTS)}, LastLooks())) == 0


def test_mask_and_crop_are_at_the_cameras_size_and_empty_between_objects():
    signals = frame_signals(0, (320, 240))
    mask = foveated_mask(signals)
    assert (mask[::2, ::2] == 255 * (OBJECTS == 1)).all()
    assert crop_to(mask, signals["frame"].pixels).shape == (62, 62, 3)
    for state in (GazeState(0, 0, in_saccade=False), GazeState(0, 1, in_saccade=True)):
        assert not foveated_mask(signals | {"gaze_state": state}).any()
