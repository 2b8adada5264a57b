"""The package as pip and colcon see it, and the docs that come from the code."""

import importlib.util
import re
import subprocess
import sys
from importlib.metadata import distribution, version
from pathlib import Path
from xml.etree import ElementTree

import pytest
from helpers import command

from aicon_gaze.graph.declaration import GRAPH
from aicon_gaze.graph.parameters import parameter_table
from aicon_gaze.ros.arguments import ReplayArguments, RobotArguments, SimArguments
from aicon_gaze.ros.plans import replay_plan, robot_plan, sim_plan
from aicon_gaze.ros.topics import CHANNELS

ROOT = Path(__file__).parents[1]
JOBS = {
    "sim": (SimArguments, sim_plan),
    "robot": (RobotArguments, robot_plan),
    "replay": (ReplayArguments, replay_plan),
}


def test_package_xml_and_setup_py_have_one_version():
    assert ElementTree.parse(ROOT / "package.xml").findtext("version") == version("aicon_gaze")


@pytest.mark.parametrize("job", JOBS)
def test_a_launch_files_arguments_are_its_commands_options_and_its_nodes_exist(job, tmp_path):
    kind, plan = JOBS[job]
    assert f"({kind.__name__}, {plan.__name__})" in (ROOT / f"launch/{job}.launch.py").read_text()
    options = set(re.findall(r"--([a-z-]+)", command(job, "--help").stdout)) | {"bag"}
    assert {name.replace("_", "-") for name in kind.model_fields} <= options
    executables = distribution("aicon_gaze").entry_points.names
    for process in plan(kind(record=True, out=str(tmp_path))):
        assert f"{process.node}_node" in executables


def test_folders_named_like_libraries_do_not_shadow_them():
    assert not any((ROOT / name / "__init__.py").exists() for name in ("launch", "rosbags"))
    subprocess.run([sys.executable, "-c", "import rosbags.rosbag2"], cwd=ROOT, check=True)
    assert importlib.util.find_spec("rosbags.image")


def test_the_docs_list_every_parameter_and_topic():
    assert parameter_table() in (ROOT / "docs/parameters.md").read_text()
    nodes = (ROOT / "docs/nodes.md").read_text()
    topics = [topic for box in GRAPH for signal in box.writes for topic in CHANNELS[signal].topics]
    assert [topic for topic in topics if f"`{topic}`" not in nodes] == []
