"""Killing the nodes around the model: those that write files, and the one that gives frames."""

import json
import time
from contextlib import suppress

import pandas as pd
import pytest
from diagnostic_msgs.msg import DiagnosticArray
from geometry_msgs.msg import PointStamped
from helpers import QUICK, invoke
from live_helpers import listening, node_process, started
from trajectory_msgs.msg import JointTrajectory

from aicon_gaze.core.errors import GazeError
from aicon_gaze.head.drivers import check_command
from aicon_gaze.head.profile import load_profile
from aicon_gaze.io.bags.camera import BagCamera
from aicon_gaze.io.camera_messages import stamp_of
from aicon_gaze.io.frames import Viewing
from aicon_gaze.io.video import read_video
from aicon_gaze.ros.head_messages import command_of

KILLED = {"recorder", "bag_recorder", "sim_head"}


def readable(items):
    count = 0
    with suppress(GazeError):
        for _ in items:
            count += 1
    return count


def has_rows(table, count):
    return table.exists() and len(table.read_text().splitlines()) > count


@pytest.fixture(scope="module")
def out(tmp_path_factory):
    out = tmp_path_factory.mktemp("killed")
    with listening() as listener:
        points = listener.collect(PointStamped, "/aicon_gaze/gaze/point")
        reports = listener.collect(DiagnosticArray, "/diagnostics")
        topic = "/aicon_gaze/sim/head_controller/joint_trajectory"
        commands = listener.collect(JointTrajectory, topic)

        def restarted():
            statuses = (status for report in reports for status in report.status)
            return {s.name.rpartition("/")[2] for s in statuses if "restarted" in s.message}

        with started("sim", "--record", "--out", out, *QUICK, "--set", "grid_rows=96") as process:
            listener.spin_until(lambda: has_rows(out / "foveations.csv", 5))
            listener.spin_until(lambda: readable(read_video(out / "gallery.mp4")))
            for victim in [node_process(process, node) for node in KILLED]:
                victim.kill()
            listener.spin_until(lambda: restarted() == KILLED)
            now_ns, sent = time.time_ns(), len(commands)
            listener.spin_until(lambda: stamp_of(points[-1]) > now_ns and len(commands) > sent)
            listener.spin_until(lambda: has_rows(out / "restart-1/gaze.csv", 20))
    for command in commands:
        check_command(load_profile("tiago"), command_of(command), 0)
    return out


def test_what_killed_recorders_had_written_can_be_used(out, tmp_path):
    assert not json.loads((out / "run.json").read_text())["complete"]
    assert len(pd.read_csv(out / "foveations.csv").dropna()) >= 5
    assert readable(read_video(out / "gallery.mp4"))
    assert readable(BagCamera(out / "bag").shots(Viewing())) > 10
    assert "did not run to its end" in invoke("evaluate", out, "--out", tmp_path).stderr


def test_their_successors_write_whole_files_beside_it(out, tmp_path):
    run = json.loads((out / "restart-1/run.json").read_text())
    assert run["complete"]
    assert run["frames"] == len(pd.read_csv(out / "restart-1/gaze.csv")) >= 20
    assert list(BagCamera(out / "bag-restart-1").shots(Viewing()))
    assert invoke("evaluate", out / "restart-1", "--out", tmp_path).exit_code == 0
