"""Slow machines, failing nodes, bad frames and long runs, without ROS."""

import cv2
import numpy as np
import pytest
from helpers import discs, iou, moving_circles, painted_frames

from aicon_gaze.belief.identity import Identities
from aicon_gaze.graph.lockstep import Lockstep, Options
from aicon_gaze.graph.parameters import load_parameters
from aicon_gaze.graph.throttle import Throttle
from aicon_gaze.io.frames import Viewing, as_frames
from aicon_gaze.ros.arguments import ReplayArguments
from aicon_gaze.ros.executables import REFUSED
from aicon_gaze.ros.plans import Process, replay_plan
from aicon_gaze.ros.restarts import Restarts

PICTURE = next(painted_frames(1))


def taken(throttle, start_s, seconds, bearable_hz, fps=60):
    """The frames taken on a machine where SAM is late above `bearable_hz`."""
    frames = []
    for frame in range(start_s * fps, (start_s + seconds) * fps):
        stamp_ns = round(frame * 1e9 / fps) + 10**12
        if throttle.admits(stamp_ns, 1):
            frames.append(frame)
            throttle.take_gaze()
        if not frame % fps:
            late_s = 2 if fps / throttle.stride > bearable_hz else 0.3
            throttle.take_embedding(stamp_ns - round(late_s * 1e9))
    return frames


def test_a_slow_machine_drops_frames_evenly_and_takes_them_again_when_it_can():
    throttle = Throttle(1)
    assert len(taken(throttle, 0, 20, bearable_hz=100)) == 20 * 60
    assert set(np.diff(taken(throttle, 20, 10, bearable_hz=25)[-50:])) == {3}
    assert set(np.diff(taken(throttle, 30, 30, bearable_hz=100)[-50:])) == {1}
    assert set(np.diff(taken(throttle, 60, 60, bearable_hz=1)[-50:])) == {5}


def test_frames_are_dropped_for_a_sam_that_gets_no_time_at_all():
    throttle = Throttle(1)
    admitted = [throttle.admits(frame * 10**9 // 30, 1) for frame in range(1, 300)]
    assert all(admitted[:30])
    assert set(np.diff(np.flatnonzero(admitted)[-20:])) == {2}


def test_restarts_stop_where_they_cannot_help_and_never_replace_files():
    recorder = Process("recorder", {"out": "out", "overwrite": True})
    restarts = Restarts([recorder, Process("video", {}, ends_job=True)])
    assert restarts.after("video", 0) is None
    assert restarts.after("video", REFUSED) is None
    assert restarts.after("video", -9).ends_job
    folders = [restarts.after("recorder", -9).parameters["out"] for _ in range(3)]
    assert folders == [f"out/restart-{count}" for count in (1, 2, 3)]
    assert restarts.after("recorder", -9) is None


def test_a_replay_in_another_namespace_has_a_clock_and_a_folder_of_its_own():
    usual, other = (replay_plan(ReplayArguments(namespace=name)) for name in ("aicon_gaze", "left"))
    assert {process.remappings.get("/clock") for process in usual} == {None}
    assert {process.remappings.get("/clock") for process in other} == {"/left/clock"}
    assert any("replay-left-" in process.parameters.get("out", "") for process in other)


@pytest.mark.parametrize("kind", ["black", "white", "noise", "cut"])
def test_objects_are_back_within_a_second_of_bad_frames(kind):
    rng = np.random.default_rng(0)
    bad = {
        "black": lambda: 0 * PICTURE,
        "white": lambda: 0 * PICTURE + 255,
        "noise": lambda: rng.integers(0, 256, PICTURE.shape, np.uint8),
        "cut": lambda: cv2.flip(PICTURE, -1),
    }[kind]
    pictures = [PICTURE] * 3 + [bad() for _ in range(10)] + [PICTURE] * 15
    frames = as_frames(((i * 66_666_667, p) for i, p in enumerate(pictures)), Viewing(), "test")
    steps = list(Lockstep(load_parameters(), Options()).run(frames))
    assert np.isfinite([signals["gaze"].ray for (signals,) in steps]).all()
    objects, truth = steps[-1][0]["objects"].values, discs((192, 320), moving_circles(0))
    for label in (1, 2, 3):
        assert iou(objects == np.bincount(objects[truth == label]).argmax(), truth == label) > 0.8


def test_ids_are_recycled_safely_beyond_16_bits():
    """One region lasts, while a thousand others keep appearing where none of that size was."""
    identities = Identities((1, 1001), discount=0.2)
    one, many = np.full((1, 1001), 2, np.int32), np.arange(1, 1002, dtype=np.int32)[None]
    one[0, 0] = 1
    lasting, highest = set(), []
    for regions in [*[one] * 5, many] * 70:
        objects = identities.assign(regions)
        assert len(np.unique(objects)) == regions.max()
        assert objects.min() > 0
        lasting.add(objects[0, 0])
        highest.append(np.median(objects))
    assert len(lasting) == 1
    assert highest[-1] < max(highest), "the numbers have gone round"
