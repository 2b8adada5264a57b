"""The real processes with a head: simulated, and on a real driver's topics."""

import json
import time
from functools import partial

import numpy as np
import pandas as pd
import pytest
from diagnostic_msgs.msg import DiagnosticArray
from geometry_msgs.msg import PointStamped
from helpers import QUICK, invoke
from live_helpers import listening, started
from mcap.reader import make_reader
from rclpy.serialization import deserialize_message
from sensor_msgs.msg import Image, JointState
from std_srvs.srv import SetBool
from trajectory_msgs.msg import JointTrajectory

from aicon_gaze.head.profile import load_profile
from aicon_gaze.head.simulated import SimulatedHead
from aicon_gaze.head.worlds.gallery import Gallery
from aicon_gaze.io.bags.camera import BagCamera
from aicon_gaze.io.frames import Viewing
from aicon_gaze.io.video import read_video
from aicon_gaze.ros.head_messages import COMMAND_TYPES, command_of
from aicon_gaze.ros.messages import header, image_message

SIM = "/aicon_gaze/sim"


def head_says(reports):
    statuses = [s for report in reports for s in report.status if s.name == "/aicon_gaze/head"]
    return statuses[-1].message if statuses else ""


@pytest.fixture(scope="module")
def simulation(tmp_path_factory):
    out = tmp_path_factory.mktemp("sim")
    with listening() as listener:
        commands = listener.collect(JointTrajectory, f"{SIM}/head_controller/joint_trajectory")
        joints = listener.collect(JointState, f"{SIM}/joint_states")
        reports = listener.collect(DiagnosticArray, "/diagnostics")
        pause = listener.node.create_client(SetBool, "/aicon_gaze/head/pause")
        with started("sim", "--record-maps", "--out", out) as process:
            listener.spin_until(lambda: len(commands) >= 5 or process.poll() is not None)
            topics = [name for name, _ in listener.node.get_topic_names_and_types()]
            pause.call_async(SetBool.Request(data=True))
            listener.spin_until(lambda: head_says(reports) == "paused", 20)
            before = len(commands)
            listener.spin_for(3)
            while_paused = len(commands) - before
            pause.call_async(SetBool.Request(data=False))
            listener.spin_until(lambda: len(commands) > before, 60)
    return {"out": out, "joints": joints, "topics": topics, "while_paused": while_paused}


def test_the_simulated_head_moves_pauses_and_can_reach_no_robot(simulation):
    assert np.ptp([report.position[0] for report in simulation["joints"]]) > 0.1
    assert simulation["while_paused"] == 0
    outside = {topic for topic in simulation["topics"] if not topic.startswith("/aicon_gaze/")}
    assert outside == {"/diagnostics", "/parameter_events", "/rosout"}
    assert len(list(read_video(simulation["out"] / "gallery.mp4"))) > 20


def test_its_recording_is_whole_after_ctrl_c_by_an_independent_reader(simulation):
    with (simulation["out"] / "bag/bag.mcap").open("rb") as file:
        reader = make_reader(file, validate_crcs=True)
        assert reader.get_header().profile == "ros2"
        channels = {channel.topic for channel in reader.get_summary().channels.values()}
        points = list(reader.iter_messages(["/aicon_gaze/gaze/point"]))
    wanted = ["image_raw", "camera_info", "objects", "cues/semantic", "sim/masks"]
    wanted += ["sim/joint_states", "sim/head_controller/joint_trajectory"]
    assert {f"/aicon_gaze/{topic}" for topic in wanted} <= channels
    schema, channel, message = points[0]
    assert (schema.encoding, channel.message_encoding) == ("ros2msg", "cdr")
    assert deserialize_message(message.data, PointStamped).point.z > 0
    assert len(points) == pytest.approx(len(pd.read_csv(simulation["out"] / "gaze.csv")), abs=15)


def test_its_recording_reads_back_and_scores_the_live_run(simulation, tmp_path):
    camera = BagCamera(simulation["out"] / "bag")
    shots = list(camera.shots(Viewing(), with_masks=True))
    assert camera.head == "tiago"
    assert np.mean([shot.masks is not None for shot in shots]) > 0.95
    invoke("evaluate", simulation["out"], "--out", tmp_path)
    (metrics,) = json.loads((tmp_path / "metrics.json").read_text())["runs"].values()
    assert metrics["segmentation"]["mean_iou"] > 0.2
    assert metrics["latency_ms"]["median"] > 0


@pytest.mark.parametrize("name", ["flir_ptu", "ros2_control"])
def test_robot_commands_a_driver_only_while_it_has_images_and_joint_states(name):
    """This process plays the driver and the camera, on the profile's own topics."""
    profile = load_profile(name)
    head = SimulatedHead(profile, Gallery(), 60, time.time_ns())
    with listening() as listener, started("robot", "--head", name, *QUICK) as process:
        images = listener.node.create_publisher(Image, profile.image_topic, 1)
        joints = listener.node.create_publisher(JointState, profile.joint_states_topic, 1)
        commands = listener.collect(COMMAND_TYPES[profile.command_type], profile.command_topic)
        reports = listener.collect(DiagnosticArray, "/diagnostics")

        def drive(until, with_images=True, with_joints=True):
            deadline, received = time.monotonic() + 180, []
            while not until():
                assert time.monotonic() < deadline
                assert process.poll() is None
                listener.spin_for(0.06)
                head.advance(time.time_ns())
                while commands:
                    received.append(command_of(commands.pop(0)))
                    head.take(received[-1], head.now_ns)
                stamp = header(head.now_ns, "lens")
                if with_joints:
                    position = head.position.tolist()
                    joints.publish(JointState(header=stamp, name=profile.joints, position=position))
                if with_images:
                    images.publish(image_message(stamp, head.look().pixels, "rgb8"))
            return received

        assert not drive(lambda: "no joint states" in head_says(reports), with_joints=False)
        assert drive(lambda: np.abs(head.position).max() > 0.2)
        count_readers = partial(listener.node.count_subscribers, "/aicon_gaze/particles")
        assert count_readers() == 0, "the maps are for the drawing, which nobody has asked for"
        drawings = []
        viewer = listener.node.create_subscription(Image, "/aicon_gaze/overlay", drawings.append, 1)
        drive(lambda: drawings and count_readers())
        listener.node.destroy_subscription(viewer)
        drive(lambda: not count_readers())
        drive(lambda: "stale images" in head_says(reports), with_images=False)
        end_s = time.monotonic() + 1
        assert not drive(lambda: time.monotonic() > end_s, with_images=False)
