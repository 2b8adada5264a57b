"""Rerun, RViz and Foxglove."""

import json
import os
import re
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest
import yaml
from drawing_helpers import frame_signals
from helpers import recorded_rows

from aicon_gaze.core.errors import GazeError
from aicon_gaze.io.rerun_view import RerunView
from aicon_gaze.io.rerun_window import private_environment
from aicon_gaze.ros.arguments import RobotArguments
from aicon_gaze.ros.monitor_node import NEEDS
from aicon_gaze.ros.plans import robot_plan
from aicon_gaze.ros.rviz import CONFIGURATION
from aicon_gaze.ros.supervisor import _command

ROOT = Path(__file__).parents[1]


def test_rerun_gets_drawing_series_and_pose_of_every_frame_of_two_clips(tmp_path):
    file = tmp_path / "new" / "run.rrd"
    with closing(RerunView(window=False, file=file)) as view:
        for _ in range(2):
            view.start_clip()
            for index in range(3):
                view.add([frame_signals(index)])
    rows = recorded_rows(file)
    wanted = "/overlay", "/world/head", "/series/gaze_left_deg", "/series/highest_evidence"
    assert [rows[entity] for entity in wanted] == [6, 6, 7, 7]  # a series also has its style
    with pytest.raises(GazeError, match="exists"):
        RerunView(window=False, file=file)


def test_reruns_viewer_reads_that_it_must_not_report(tmp_path):
    command = [sys.executable, "-m", "rerun_cli", "analytics", "config"]
    output = subprocess.check_output(command, env=private_environment(tmp_path), timeout=60)
    assert json.loads(output)["analytics_enabled"] is False


def test_a_missing_viewer_is_reported_before_any_node_starts(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(GazeError, match="rviz2 is not on the PATH"):
        robot_plan(RobotArguments(rviz=True))
    for name in ("DISPLAY", "WAYLAND_DISPLAY"):
        monkeypatch.delenv(name, raising=False)
    with pytest.raises(GazeError, match="needs a display"):
        robot_plan(RobotArguments(view=True))
    monkeypatch.setitem(sys.modules, "rerun", None)
    with pytest.raises(GazeError, match=r"\[view\]"):
        robot_plan(RobotArguments(view=True))


def test_rviz_is_started_with_the_configuration_in_the_nodes_namespace(monkeypatch, tmp_path):
    (tmp_path / "rviz2").write_text('#!/bin/sh\necho "$@"\n')
    (tmp_path / "rviz2").chmod(0o755)
    monkeypatch.setenv("PATH", f"{tmp_path}:{os.environ['PATH']}")
    process = robot_plan(RobotArguments(rviz=True))[-1]
    arguments = subprocess.check_output(_command(process, "eye", tmp_path), text=True, timeout=60)
    assert arguments.startswith(f"-d {CONFIGURATION} --ros-args")
    assert "__ns:=/eye" in arguments


def test_both_layouts_show_topics_that_exist():
    displays = yaml.safe_load(CONFIGURATION.read_text())["Visualization Manager"]["Displays"]
    foxglove = json.loads(CONFIGURATION.with_name("foxglove.json").read_text())
    assert set(re.findall(r"\w+!\w+", str(foxglove["layout"]))) == set(foxglove["configById"])
    for topics in (
        {display["Topic"]["Value"] for display in displays},
        set(re.findall(r"/aicon_gaze/([\w/]+)", str(foxglove))),
    ):
        assert {"overlay"} < topics <= {*NEEDS, "gaze/point"}


def test_the_manual_shows_the_tested_examples_and_the_animation_is_small():
    manual = (ROOT / "docs/viewing.md").read_text()
    for name in ("foveated_object", "list_objects"):
        assert (ROOT / f"examples/{name}.py").read_text() in manual
    assert all(f"`{topic}`" in manual for topic in NEEDS)
    assert (ROOT / "docs/media/demo.webp").stat().st_size < 2_000_000
