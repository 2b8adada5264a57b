"""The real processes, joined by real topics."""

import json
import os
import subprocess
import sys
import time
from contextlib import ExitStack
from pathlib import Path

import cv2
import numpy as np
import pandas as pd
import psutil
import pytest
import rclpy
from geometry_msgs.msg import PointStamped
from helpers import COMMAND, QUICK, command, painted_frames, recorded_rows, wait_until, write_video
from live_helpers import example, listening, started
from rcl_interfaces.srv import DescribeParameters
from rclpy.qos import QoSProfile, ReliabilityPolicy
from sensor_msgs.msg import Image, PointCloud2

from aicon_gaze.graph.declaration import BOXES
from aicon_gaze.io.camera_messages import stamp_of
from aicon_gaze.io.video import read_video
from aicon_gaze.ros.executables import REFUSED
from aicon_gaze.ros.findings import crop_to
from aicon_gaze.ros.messages import header, image_message, image_values
from aicon_gaze.ros.node import GazeNode
from aicon_gaze.ros.spin import spin


def test_the_graph_gives_gaze_and_ends_cleanly_on_ctrl_c(video, tmp_path):
    with listening() as listener, example("list_objects", tmp_path) as listed:
        shown = ["overlay", "foveated/mask", "foveated/image"]
        drawings, masks, crops = (listener.collect(Image, f"/aicon_gaze/{t}") for t in shown)
        images = listener.collect(Image, "/aicon_gaze/image_raw")
        points = listener.collect(PointStamped, "/aicon_gaze/gaze/point")
        saccades = listener.collect(PointCloud2, "/aicon_gaze/gaze/saccades")
        maps = ["objects", *(f"cues/{c}" for c in ("appearance", "motion", "semantic", "foveated"))]
        received = [listener.collect(Image, f"/aicon_gaze/{topic}") for topic in maps]
        outputs = "--out", tmp_path, "--rrd", tmp_path / "live.rrd"
        with started("sim", "--video", video, *outputs, *QUICK) as process:
            listener.spin_until(
                lambda: process.poll() is not None or (len(saccades) >= 5 and all(received))
            )
            assert process.poll() is None
            listener.spin_until(lambda: len(drawings) > 10 and crops and listed.read_text(), 60)
            nodes = psutil.Process(process.pid).children()
            addresses = {c.laddr.ip for node in nodes for c in node.net_connections("inet")}
            assert set(BOXES) <= set(listener.node.get_node_names())
            client = listener.node.create_client(
                DescribeParameters, "/aicon_gaze/ddm/describe_parameters"
            )
            listener.spin_until(client.service_is_ready)
            answer = client.call_async(DescribeParameters.Request(names=["threshold"]))
            listener.spin_until(answer.done)
    assert len(nodes) > len(BOXES)
    assert addresses == {"127.0.0.1"}
    assert "saccade" in answer.result().descriptors[0].description
    assert {messages[0].encoding for messages in received} == {"16UC1"}
    rays = np.array([(p.point.x, p.point.y, p.point.z) for p in points])
    assert np.linalg.norm(rays, axis=1) == pytest.approx(1)
    assert stamp_of(points[0]) == stamp_of(images[0]), "the first frame came before the nodes"
    assert set(map(stamp_of, points[:-5])) <= set(map(stamp_of, images))
    assert points[0].header.frame_id == images[0].header.frame_id
    gaze = pd.read_csv(tmp_path / "gaze.csv")
    assert len(gaze.dropna()) == json.loads((tmp_path / "run.json").read_text())["frames"] > 10
    assert len(pd.read_csv(tmp_path / "foveations.csv")) >= 5
    frames = [pixels for _, pixels in read_video(tmp_path / "discs.mp4")]
    assert len(frames) == recorded_rows(tmp_path / "live.rrd")["/overlay"] >= len(drawings)
    assert frames[0].shape == image_values(drawings[0], "rgb8").shape
    assert "degrees to the right" in listed.read_text()
    seen, masked = ({stamp_of(m): m for m in messages} for messages in (images, masks))
    crop = next(crop for crop in crops if stamp_of(crop) in seen.keys() & masked.keys())
    pixels = image_values(seen[stamp_of(crop)], "rgb8")
    mask = image_values(masked[stamp_of(crop)], "mono8")
    assert (image_values(crop, "rgb8") == crop_to(mask, pixels)).all()


@pytest.mark.parametrize("policy", [ReliabilityPolicy.RELIABLE, ReliabilityPolicy.BEST_EFFORT])
def test_a_node_alone_takes_a_camera_of_either_reliability(policy):
    executable = Path(COMMAND).with_name("flow_node")
    arguments = "--ros-args", "-r", "__ns:=/other", "-r", "image_raw:=/cam", "-p", "fov_deg:=50"
    picture = next(painted_frames(1))
    with listening() as listener, started(*arguments, program=executable) as process:
        camera = listener.node.create_publisher(
            Image, "/cam", QoSProfile(depth=1, reliability=policy)
        )
        flows = listener.collect(Image, "/other/flow")
        for index in range(1, 1200):
            message = image_message(header(index * 10**8, "lens"), picture, "rgb8")
            message.height += index % 2  # every other one is malformed
            camera.publish(message)
            listener.spin_for(0.05)
            if len(flows) >= 3:
                break
        ports = [own.laddr.port for own in psutil.Process(process.pid).net_connections("udp")]
    own_port = 7400 + 250 * int(os.environ["ROS_DOMAIN_ID"]) + 75 + 2 * (process.pid % 80)
    assert {own_port, own_port + 2} & set(ports), "a successor would get a killed node's port"
    assert (flows[2].encoding, flows[2].header.frame_id) == ("32FC2", "lens")
    assert "dropped an image on /cam" in process.log
    assert "assuming a field of view of 50 degrees" in process.log


def test_two_graphs_keep_to_their_namespaces_and_end_whole_on_sigterm(tmp_path):
    sizes, settings = {"left": (160, 96), "right": (96, 128)}, ("--set", "sam_size=128")
    with listening() as listener, ExitStack() as stack:
        processes, points = [], []
        for name, size in sizes.items():
            frames = (cv2.resize(frame, size) for frame in painted_frames(10, fps=5))
            clip = write_video(tmp_path / f"{name}.mp4", frames, fps=5)
            own = "--video", clip, "--namespace", name, "--out", tmp_path / name, "--no-render"
            processes.append(stack.enter_context(started("sim", *own, *settings)))
            points.append(listener.collect(PointStamped, f"/{name}/gaze/point"))
        listener.spin_until(lambda: min(map(len, points)) >= 15)
        for process in processes:
            process.terminate()
            process.wait(60)
    for (name, size), own in zip(sizes.items(), points, strict=True):
        run = json.loads((tmp_path / name / "run.json").read_text())
        assert run["complete"]
        assert tuple(run["clips"][name]["size"]) == size
        assert np.diff(list(map(stamp_of, own))).min() > 0.19e9


def test_ctrl_c_while_the_nodes_start_leaves_nothing_behind(video, tmp_path, monkeypatch):
    def segments():
        return set(Path("/dev/shm").glob("fast*_" + "[0-9a-f]" * 16))

    (temporary := tmp_path / "temporary").mkdir()
    monkeypatch.setenv("TMPDIR", str(temporary))
    before = segments()
    with started("sim", "--video", video, "--out", tmp_path / "out") as process:
        wait_until(lambda: len(segments() - before) >= 4, process)
    assert segments() <= before
    assert not list(temporary.glob("*.xml"))


@pytest.mark.parametrize(("fault", "status"), [("pass", 0), ("raise OSError('disk')", REFUSED)])
def test_a_node_that_hangs_in_closing_ros_still_ends_with_its_status(fault, status):
    script = f"""
import ctypes
from aicon_gaze.ros import executables, node
class Hanging(node.GazeNode):
    def work(self):
        self.is_done = True
        {fault}
    def destroy_node(self):
        ctypes.PyDLL(None).sleep(600)  # with the GIL, as Fast DDS hangs
node.Hanging, executables._OWN_CLASSES["own"] = Hanging, "node.Hanging"
executables._CLOSING_S = 1
executables.main("own")
"""
    assert subprocess.run([sys.executable, "-c", script], timeout=60).returncode == status


def test_missing_input_is_logged_only_once_every_node_is_up(monkeypatch):
    class Starved(GazeNode):
        def trouble(self):
            return "no images"

    def spin_for(seconds):
        end = time.monotonic() + seconds
        spin(flow, lambda: time.monotonic() > end)

    monkeypatch.setattr("aicon_gaze.ros.node._FIRST_FRAME_S", 0.1)
    rclpy.init()
    flow, source, warnings = Starved("flow"), GazeNode("video"), []
    flow.warn = warnings.append
    try:
        spin_for(2.5)
        assert not warnings
        source.run_periodic()
        spin_for(2.5)
        assert "no images" in warnings
    finally:
        flow.destroy_node()
        source.destroy_node()
        rclpy.shutdown()


def test_a_mistake_is_reported_once_before_any_node_starts(tmp_path):
    result = command("sim", "--video", tmp_path / "gone.avi", "--out", tmp_path)
    assert (result.returncode, result.stderr) == (1, f"error: {tmp_path}/gone.avi does not exist\n")
