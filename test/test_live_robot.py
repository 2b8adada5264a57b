"""One real graph through a bad day, and under other nodes' steering. This process is the robot."""

import math
import signal
import time

import cv2
import numpy as np
import pytest
from diagnostic_msgs.msg import DiagnosticArray, DiagnosticStatus
from geometry_msgs.msg import Point, PointStamped
from helpers import QUICK, discs, moving_circles, painted_frames
from live_helpers import example, listening, node_process, started
from rcl_interfaces.srv import SetParameters
from rclpy.parameter import Parameter
from sensor_msgs.msg import CameraInfo, CompressedImage, Image, JointState, PointCloud2
from std_srvs.srv import SetBool

from aicon_gaze.core.camera import Camera
from aicon_gaze.core.lens import Lens
from aicon_gaze.graph.declaration import BOXES
from aicon_gaze.head.drivers import check_command
from aicon_gaze.head.profile import load_profile
from aicon_gaze.io.camera_messages import stamp_of
from aicon_gaze.ros.head_messages import COMMAND_TYPES, command_of
from aicon_gaze.ros.messages import camera_info, header, image_message, table_rows

PROFILE = load_profile("flir_ptu")
PICTURE, TRUTH = next(painted_frames(1)), discs((192, 320), moving_circles(0))
CAMERA = Camera.describe((320, 192))
RED, BLUE = 1, 2
# The picture stands still whatever the head is told, so nothing should be sought beyond it.
SETTINGS = (*QUICK, "--preset", "camera", "--set", "grid_rows=96")


def raw(pixels, encoding="rgb8", padding=0):
    rows = np.pad(pixels.reshape(len(pixels), -1).view(np.uint8), [(0, 0), (0, padding)])
    size = {"height": len(pixels), "width": pixels.shape[1], "step": rows.shape[1]}
    return Image(encoding=encoding, data=rows.tobytes(), **size)


class Robot:
    def __init__(self, listener, process):
        self.listener, self.process, self.node = listener, process, listener.node
        self.camera = self.node.create_publisher(Image, PROFILE.image_topic, 1)
        self.infos = self.node.create_publisher(CameraInfo, "/camera/camera_info", 1)
        self.joints = [
            self.node.create_publisher(JointState, PROFILE.joint_states_topic, 5) for _ in "ab"
        ]
        self.commands = listener.collect(COMMAND_TYPES[PROFILE.command_type], PROFILE.command_topic)
        self.points = listener.collect(PointStamped, "/aicon_gaze/gaze/point")
        self.states = listener.collect(PointCloud2, "/aicon_gaze/gaze/state")
        self.saccades = listener.collect(PointCloud2, "/aicon_gaze/gaze/saccades")
        self.reports = listener.collect(DiagnosticArray, "/diagnostics")
        self.image, self.info = raw(PICTURE), None

    def drive(self, until):
        deadline = time.monotonic() + 120
        while not until():
            assert time.monotonic() < deadline
            assert self.process.poll() is None
            stamp = header(time.time_ns(), "lens")
            # From two drivers, among other joints, and with readings that failed.
            for publisher, own, other in zip(
                self.joints, PROFILE.joints, PROFILE.joints[::-1], strict=True
            ):
                names, positions = ["wheel", other, own], [7.0, math.nan, 0.0]
                publisher.publish(JointState(header=stamp, name=names, position=positions))
            if self.info:
                self.infos.publish(self.info)
            if self.image:
                self.image.header = stamp
                self.camera.publish(self.image)
            self.listener.spin_for(0.07)

    def drive_for(self, frames):
        now_ns = time.time_ns()
        self.drive(lambda: sum(stamp_of(p) > now_ns for p in self.points[-frames:]) >= frames)
        return np.array([(p.point.x, p.point.y, p.point.z) for p in self.points[-frames:]])

    def looked_at(self, frames):
        return [TRUTH[CAMERA.cell(CAMERA.pixel(ray))] for ray in self.drive_for(frames)]

    def until_it_saccades(self):
        self.saccades.clear()
        self.drive(lambda: len(self.saccades) >= 2)

    def status(self, node):
        found = (
            s for r in reversed(self.reports) for s in r.status if s.name == f"/aicon_gaze/{node}"
        )
        return next(found, DiagnosticStatus())

    def count(self, node, key):
        return next((float(v.value) for v in self.status(node).values if v.key == key), 0)

    def call(self, kind, service, **request):
        client = self.node.create_client(kind, f"/aicon_gaze/{service}")
        self.drive(client.service_is_ready)
        self.drive_for(3)
        answer = client.call_async(kind.Request(**request))
        self.drive(answer.done)
        self.node.destroy_client(client)
        return answer.result()

    def publisher(self, kind, topic):
        publisher = self.node.create_publisher(kind, f"/aicon_gaze/{topic}", 5)
        self.drive(publisher.get_subscription_count)
        self.drive_for(3)
        return publisher


@pytest.fixture(scope="module")
def robot():
    with listening() as listener, started("robot", "--head", "flir_ptu", *SETTINGS) as process:
        robot = Robot(listener, process)
        robot.until_it_saccades()
        yield robot
    for command in robot.commands:
        check_command(PROFILE, command_of(command), stamp_of(command))
        assert (np.clip(command.position, PROFILE.lower, PROFILE.upper) == command.position).all()
    assert np.isfinite([(p.point.x, p.point.y, p.point.z) for p in robot.points]).all()
    for cause in ("NaN", "does not cover", "not the camera's", "cannot be shown in colour"):
        assert cause in process.log


def test_another_node_steers_by_a_map_and_free_viewing_resumes(robot, tmp_path):
    with example("steer", tmp_path):
        robot.drive(lambda: robot.node.count_publishers("/aicon_gaze/relevance"))
        robot.drive(lambda: robot.looked_at(20).count(RED) >= 17)
    robot.drive(lambda: BLUE in robot.looked_at(5))


def test_a_point_is_looked_at_at_once_and_then_let_go(robot):
    publisher, ray = robot.publisher(PointStamped, "look_at"), CAMERA.ray((300, 170))
    publisher.publish(PointStamped(point=Point(x=3 * ray[0], y=3 * ray[1], z=3 * ray[2])))
    robot.drive(lambda: np.abs(robot.drive_for(2) - ray).max() < 0.02)
    robot.drive(lambda: np.abs(robot.drive_for(2) - ray).max() > 0.1)


def test_a_picture_on_a_topic_starts_a_search_and_an_empty_one_ends_it(robot):
    def on_target():
        return [table_rows(state)["on_target"][0] for state in robot.states[-20:]]

    publisher = robot.publisher(Image, "find/image")
    publisher.publish(raw(PICTURE[15:75, 220:280, ::-1], "bgr8"))
    robot.drive(lambda: robot.looked_at(20).count(BLUE) >= 16 and on_target().count(1) >= 12)
    publisher.publish(Image())
    robot.drive(lambda: set(on_target()) == {-1})


def test_bad_steering_is_refused_and_the_gaze_goes_on(robot):
    maps, head = robot.publisher(Image, "relevance"), header(0, "")
    points, targets = robot.publisher(PointStamped, "look_at"), robot.publisher(Image, "find/image")
    robot.drive_for(20)
    before = robot.count("ddm", "malformed_messages")
    maps.publish(image_message(head, np.full((192, 320), np.nan), "32FC1"))
    maps.publish(image_message(head, np.ones((50, 50)), "32FC1"))
    points.publish(PointStamped(header=header(0, "map"), point=Point(z=1.0)))
    targets.publish(raw(PICTURE, "no encoding"))
    robot.drive(lambda: robot.count("ddm", "malformed_messages") == before + 3)
    robot.drive(lambda: robot.count("saliency", "malformed_messages") == 1)
    robot.until_it_saccades()


def test_parameters_change_while_it_runs(robot):
    def set_to(**values):
        changes = [
            Parameter(name, value=value).to_parameter_msg() for name, value in values.items()
        ]
        return robot.call(SetParameters, "ddm/set_parameters", parameters=changes).results

    bad, fixed = set_to(u_min=1.5, pursuit_speed=3.0)
    assert (bad.successful, fixed.successful) == (False, False)
    assert "less than or equal to 1" in bad.reason
    assert all(result.successful for result in set_to(threshold=100, noise=0, f_min=0.1))
    robot.drive_for(3)
    robot.saccades.clear()
    robot.drive_for(15)
    assert len(robot.saccades) <= 1
    set_to(threshold=1, f_min=0)
    robot.saccades.clear()
    robot.drive_for(15)
    assert len(robot.saccades) >= 4


def test_the_camera_may_change_stall_and_send_rubbish(robot):
    grey = cv2.cvtColor(PICTURE, cv2.COLOR_RGB2GRAY)
    noise = np.random.default_rng(0).integers(0, 256, PICTURE.shape, np.uint8)
    for robot.image in (
        raw(np.dstack([grey, np.full_like(grey, 128)]), "yuv422_yuy2", padding=64),
        raw(grey, "bayer_rggb8"),
        raw(grey.astype("<u2") * 257, "mono16", padding=2),
        raw(cv2.resize(PICTURE, (201, 333))),
        *map(raw, (0 * PICTURE, 0 * PICTURE + 255, noise)),
    ):
        robot.drive_for(6)
    robot.image = raw(PICTURE)
    robot.image.height += 1
    robot.drive(lambda: robot.count("flow", "malformed_messages"))
    robot.image = None
    robot.drive(lambda: robot.status("flow").message == f"no images on {PROFILE.image_topic}")
    robot.node.destroy_publisher(robot.camera)
    robot.camera = robot.node.create_publisher(
        CompressedImage, f"{PROFILE.image_topic}/compressed", 1
    )
    robot.image = CompressedImage(format="jpeg", data=cv2.imencode(".jpg", PICTURE)[1].tobytes())
    robot.until_it_saccades()


def test_any_calibration_gives_finite_gaze_and_a_fisheye_reaches_the_other_nodes(robot):
    passed_on = robot.listener.collect(CameraInfo, "/aicon_gaze/flow/camera_info")
    fisheye = Camera(640, 384, 200, 200, 320, 192, lens=Lens((0.01, 0.0, 0.0, 0.0), True))
    broken = camera_info(header(0, "lens"), CAMERA)
    broken.d = [math.nan] * 5
    for robot.info in (CameraInfo(), broken, camera_info(header(0, "lens"), fisheye)):
        robot.drive_for(6)
    assert (passed_on[-1].distortion_model, passed_on[-1].k[0]) == ("equidistant", 100)
    robot.until_it_saccades()


@pytest.mark.parametrize("node", [*BOXES, "monitor"])
def test_a_killed_node_is_named_and_restarted_and_gaze_resumes(robot, node):
    number = signal.SIGTERM if node == "saliency" else signal.SIGKILL
    node_process(robot.process, node).send_signal(number)
    robot.drive(lambda: "restarted" in robot.status(node).message)
    if node != "monitor":
        robot.drive(lambda: robot.count(node, "steps"))
    robot.until_it_saccades()


def test_a_stuck_node_is_named_even_by_a_monitor_that_never_heard_it(robot):
    stuck = node_process(robot.process, "encoder")
    stuck.suspend()
    try:
        robot.drive(lambda: robot.status("encoder").level == DiagnosticStatus.STALE)
        monitor = node_process(robot.process, "monitor")
        monitor.kill()
        robot.drive(lambda: not monitor.is_running())
        robot.listener.spin_for(0.5)
        robot.reports.clear()
        robot.drive(lambda: robot.status("encoder").level == DiagnosticStatus.STALE)
    finally:
        stuck.resume()


def test_a_paused_head_stays_paused_through_a_restart(robot):
    assert robot.commands
    robot.call(SetBool, "head/pause", data=True)
    node_process(robot.process, "head").kill()
    robot.drive_for(5)
    sent = len(robot.commands)
    robot.drive(lambda: robot.status("head").message == "it died, and was restarted; paused")
    robot.until_it_saccades()
    assert len(robot.commands) == sent
    robot.call(SetBool, "head/pause", data=False)
    robot.drive(lambda: len(robot.commands) > sent)
