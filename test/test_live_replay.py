"""Bags through the real processes."""

import json
from itertools import pairwise

import numpy as np
import pandas as pd
import pytest
from bag_helpers import filmed, write_bag
from geometry_msgs.msg import PointStamped
from helpers import QUICK, command, painted_frames
from live_helpers import listening, started
from rosgraph_msgs.msg import Clock
from sensor_msgs.msg import Image, PointCloud2

from aicon_gaze.head.virtual_camera import VirtualCamera
from aicon_gaze.io.bags.bag import bag_files
from aicon_gaze.io.camera_messages import stamp_of


def restarts(messages):
    return sum(after < before for before, after in pairwise(map(stamp_of, messages)))


def test_the_demo_bag_loops_with_a_clock_and_gaze_goes_on(tmp_path):
    with listening() as listener:
        points = listener.collect(PointStamped, "/aicon_gaze/gaze/point")
        saccades = listener.collect(PointCloud2, "/aicon_gaze/gaze/saccades")
        crops = listener.collect(Image, "/aicon_gaze/gaze/image")
        ticks = listener.collect(Clock, "/clock")
        with started("replay", "--loop", "--rate", 2, "--out", tmp_path, *QUICK) as process:
            listener.spin_until(lambda: restarts(saccades) >= 2 or process.poll() is not None)
            topics = [name for name, _ in listener.node.get_topic_names_and_types()]
    assert restarts(points) >= 2
    assert (crops[0].width, crops[0].height) == (160, 120)
    assert ticks[0].clock.sec * 10**9 == pytest.approx(stamp_of(points[0]), abs=10**9)
    assert not [topic for topic in topics if "trajectory" in topic]
    assert pd.read_csv(tmp_path / "gaze.csv").time_ms.is_monotonic_increasing
    assert (pd.read_csv(tmp_path / "foveations.csv").duration_ms > 0).all()
    assert np.ptp(pd.read_csv(tmp_path / "frames.csv").view_left_deg) > 60


def test_a_cut_bag_is_played_to_the_break_and_then_fails(tmp_path):
    (file,) = bag_files(write_bag(tmp_path / "bag", filmed(painted_frames(30))))
    file.write_bytes(file.read_bytes()[:4_000_000])
    result = command("replay", file, "--out", tmp_path / "out", *QUICK)
    assert result.returncode == 1
    assert "gave 18 frames" in result.stderr
    assert "Traceback" not in result.stderr
    run = json.loads((tmp_path / "out/run.json").read_text())
    assert run["frames"] + run["live"]["dropped_frames"] == 18


def test_the_virtual_camera_ignores_jitter_and_glides_to_a_new_target():
    camera, rng = VirtualCamera(0.5), np.random.default_rng(0)
    columns = np.tile(np.arange(400), (200, 1))
    targets = [150] * 20 + [399] * 40
    lefts = [camera.crop(columns, rng.normal((x, 100), 2), 1 / 30)[0, 0] for x in targets]
    assert len(set(lefts[:20])) == 1
    assert 0 <= np.diff(lefts).min() <= np.diff(lefts).max() < 20
    assert lefts[-1] == 200
