"""Every profile in closed loop on the simulated head, and what keeps a real one safe."""

import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from aicon_gaze.core.camera import Camera, direction_at
from aicon_gaze.core.clock import nanoseconds, seconds
from aicon_gaze.core.errors import GazeError
from aicon_gaze.core.signals import Flow, Gaze
from aicon_gaze.core.yaml_files import CONFIG
from aicon_gaze.cues.flow import FlowEstimator
from aicon_gaze.decision.beyond_view import BeyondView
from aicon_gaze.graph.parameters import load_parameters
from aicon_gaze.head.closed_loop import ClosedLoop
from aicon_gaze.head.commands import JointGoal, Point, Positions, Trajectory
from aicon_gaze.head.controller import HeadController
from aicon_gaze.head.drivers import RejectedError
from aicon_gaze.head.joints import JointHistory
from aicon_gaze.head.profile import load_profile
from aicon_gaze.head.simulated import ACCELERATION, DELAY_S, SimulatedHead
from aicon_gaze.head.worlds import Sight
from aicon_gaze.head.worlds.gallery import Gallery

NAMES = ["tiago", "hsr", "flir_ptu", "ros2_control"]
TIAGO = load_profile("tiago")
JOINTS = list(TIAGO.joints)
ASIDE = np.array([0.5, 0, math.sqrt(0.75)])


class Void:
    def render(self, camera, rotation, time_s):
        return Sight(np.zeros((1, 1, 3), np.uint8))


def follow(profile, target_at, duration_s):
    """Gaze at a true world direction. Return the commands, and each frame's true rays to it."""
    loop = ClosedLoop(SimulatedHead(profile, Void(), fov_deg=60))
    commands, rays = [], []
    for frame in loop.frames(duration_s):
        rays.append(profile.rotation(loop.head.position).T @ target_at(seconds(frame.stamp_ns)))
        loop.follow(Gaze(frame.stamp_ns, rays[-1]))
        commands += [(*sent, loop.head.position) for sent in loop.commands]
    return commands, np.array(rays), loop.head


def toward(left_deg, up_deg):
    return direction_at(*np.radians([left_deg, up_deg]))


def off_centre_deg(rays):
    return np.degrees(np.arccos(np.minimum(rays[..., 2], 1)))


@pytest.mark.parametrize("rotation_deg", [0, 90])
@pytest.mark.parametrize("name", NAMES)
def test_a_target_at_the_upper_right_ends_in_the_centre(name, rotation_deg):
    profile = load_profile(name).model_copy(update={"image_rotation_deg": rotation_deg})
    _, rays, head = follow(profile, lambda _: toward(-22, 15), 2)
    assert off_centre_deg(rays[-1]) < 1
    pan, tilt = head.position
    assert pan < 0  # all four turn left as the pan rises
    assert (tilt > 0) == (name != "ros2_control")


@pytest.mark.parametrize(("left_deg", "pan_deg"), [(130, -217), (80, 80)])
def test_a_head_at_its_limit_goes_round_only_for_what_it_cannot_see(left_deg, pan_deg):
    def target_at(time_s):
        return toward(-150 if time_s < 4 else -215 if time_s < 7 else left_deg, 0)

    head = follow(load_profile("hsr"), target_at, 17)[2]
    assert math.degrees(head.position[0]) == pytest.approx(pan_deg, abs=3)


@pytest.mark.parametrize("name", ["tiago", "hsr", "flir_ptu"])
def test_a_saccade_gets_one_command_and_a_small_one_none(name):
    targets = [toward(20, 5), toward(22, 7), toward(-10, -8)]
    commands, _, _ = follow(load_profile(name), lambda time_s: targets[int(time_s / 2)], 6)
    assert [round(time_s) for time_s, _, _ in commands] == [0, 4]


@pytest.mark.parametrize("name", NAMES)
def test_a_pursued_object_stays_near_the_centre(name):
    _, rays, _ = follow(load_profile(name), lambda time_s: toward(15 * time_s, -3 * time_s), 4)
    assert off_centre_deg(rays).max() < 12


@given(st.sampled_from(NAMES), st.integers(0, 2**32), st.sampled_from([0.05, 0.3, 1]))
def test_every_command_is_finite_inside_the_limits_and_within_the_speed(name, seed, hold_s):
    profile = load_profile(name)
    targets = np.random.default_rng(seed).normal(size=(99, 3))
    targets[3::7] = math.nan
    commands, _, _ = follow(profile, lambda time_s: targets[int(time_s / hold_s)], 2)
    assert commands
    last_s, last = -0.02, np.zeros(2)
    for time_s, command, position in commands:
        if isinstance(command, Trajectory):
            (point,) = command.points
            goal = np.array(point.positions)[profile.command_order]
            speed = np.abs(goal - position) / point.time_from_start_s
            speed *= 1.5 if point.velocities else 1
        elif isinstance(command, JointGoal):
            goal, speed = np.array(command.position), np.array(command.velocity)
            assert speed.min() > 0
        else:
            goal = np.array(command.data)
            speed, last_s, last = np.abs(goal - last) / (time_s - last_s), time_s, goal
        assert (profile.lower <= goal).all()
        assert (goal <= profile.upper).all()
        assert speed.max() <= profile.max_speed


@pytest.mark.parametrize(
    ("gaze_s", "joints_s", "joint_stamp_s", "positions", "reason"),
    [
        (None, 10, 10, [0, 0], "no images"),
        (9, 10, 10, [0, 0], "stale images"),
        (10, None, 10, [0, 0], "no joint states for head_1_joint"),
        (10, 10, 10, [0, math.nan], "no joint states"),
        (10, 9, 10, [0, 0], "stale joint states"),
        (10, 10, 12, [0, 0], "stamps lie too far apart"),
        (10, 10, 10, [45, 0], "radians"),
    ],
)
def test_nothing_is_sent_without_fresh_input(gaze_s, joints_s, joint_stamp_s, positions, reason):
    controller = HeadController(TIAGO)
    if gaze_s:
        controller.take_gaze(Gaze(nanoseconds(10), ASIDE), gaze_s)
    if joints_s:
        controller.take_joints(nanoseconds(joint_stamp_s), JOINTS, positions, joints_s)
    assert controller.step(10) is None
    assert reason in controller.trouble(10)


def test_a_head_called_back_before_it_has_moved_gets_finite_speeds():
    profile = load_profile("flir_ptu")
    controller = HeadController(profile)
    for step, ray in enumerate([ASIDE, np.array([0, 0, 1.0])]):
        controller.take_gaze(Gaze(step, ray), 0)
        controller.take_joints(step, list(profile.joints), [0, 0], 0)
        assert min(controller.step(0).velocity) > 0


def test_a_paused_head_gets_nothing_until_it_resumes():
    controller = HeadController(TIAGO)
    controller.take_gaze(Gaze(0, ASIDE), 0)
    controller.take_joints(0, JOINTS, [0, 0], 0)
    controller.pause(True)
    assert (controller.step(0), controller.trouble(0)) == (None, "paused")
    controller.pause(False)
    assert controller.step(0).points[0].positions == pytest.approx([-math.radians(30), 0])


@pytest.mark.parametrize("wrong", [None, "pan_sign", "tilt_sign"])
def test_a_wrong_sign_stops_the_head_and_is_named(wrong):
    believed = TIAGO.model_copy(update={wrong: -1} if wrong else {})
    loop = ClosedLoop(SimulatedHead(TIAGO, Gallery(), fov_deg=60), believed)
    estimator, sent_s = FlowEstimator(load_parameters()), 0
    for index, frame in enumerate(loop.frames(6)):
        if index % 24 == 0:
            direction = frame.rotation @ toward(*(-1) ** (index // 24) * np.array([20, 14]))
        flow = estimator.step([frame])["flow"]
        loop.follow(Gaze(frame.stamp_ns, frame.rotation.T @ direction), flow)
        sent_s = loop.commands[-1][0] if loop.commands else sent_s
    trouble = loop.controller.trouble(seconds(loop.head.now_ns))
    assert f"Check {wrong} in" in trouble if wrong else trouble == ""
    assert (sent_s < 3) == bool(wrong)


def test_joint_states_are_read_by_name_and_interpolated():
    history = JointHistory(load_profile("flir_ptu"))
    history.add(0, ["arm", "ptu_tilt", "ptu_pan"], [9, 0.0, 0.2])
    history.add(nanoseconds(0.05), ["ptu_pan", "ptu_tilt"], [-1.0, math.nan])
    history.add(nanoseconds(0.1), ["ptu_pan"], [0.3])
    history.add(nanoseconds(0.1), ["ptu_tilt"], [-0.1])
    history.add(nanoseconds(0.12), ["ptu_tilt"], [])
    assert history.at(nanoseconds(0.05)) == pytest.approx([0.25, -0.05])
    assert history.at(nanoseconds(0.15)) == pytest.approx([0.35, -0.15])
    assert history.at(nanoseconds(5)) == pytest.approx([0.3, -0.1])


def test_the_simulated_head_is_late_and_keeps_to_its_speed_acceleration_and_limits():
    head, track = SimulatedHead(TIAGO, Void(), 60), []
    head.take(Trajectory(JOINTS[::-1], [Point(0, [-0.3, 5.0])]), 0)
    for tick in range(200):
        head.advance(nanoseconds(tick / 100))
        track.append(head.position)
    assert not track[round(100 * DELAY_S)].any()
    assert track[-1] == pytest.approx([TIAGO.pan_max, -0.3], abs=1e-3)
    assert np.abs(np.diff(track, axis=0)).max() * 100 == pytest.approx(TIAGO.max_speed)
    assert np.abs(np.diff(track, 2, axis=0)).max() * 100**2 <= ACCELERATION * 1.01


@pytest.mark.parametrize(
    ("command", "reason"),
    [
        (Trajectory(JOINTS[:1], [Point(1, [0])]), "joints"),
        (Trajectory(["a", "b"], [Point(1, [0, 0])]), "joints"),
        (Trajectory(JOINTS, []), "empty"),
        (Trajectory(JOINTS, [Point(1, [0, 0])], stamp_ns=1), "in the past"),
        (Trajectory(JOINTS, [Point(1, [0, 0]), Point(1, [0, 0])]), "must rise"),
        (Trajectory(JOINTS, [Point(1, [0])]), "a position for each"),
        (Trajectory(JOINTS, [Point(1, [0, 0], [0])]), "complete or empty"),
        (Trajectory(JOINTS, [Point(1, [0, 0], [0, 1e-6])]), "not zero"),
        (Trajectory(JOINTS, [Point(1, [0, 0], effort=[0, 0])]), "effort"),
        (Positions([0, 0, 0]), "2 values"),
        (Positions([0, math.inf]), "not finite"),
        (JointGoal([], [0]), "exactly 2"),
    ],
)
def test_the_simulated_head_rejects_what_real_controllers_do(command, reason):
    with pytest.raises(RejectedError, match=reason):
        SimulatedHead(TIAGO, Void(), 60).take(command, nanoseconds(5))


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("pan_max: 1.2", "pan_max: 70", "pan_max=70"),
        ("pan_min: -1.2", "pan_min: 1.3", "must not exceed"),
        ("pan_sign: 1", "pan_sign: 2", "pan_sign=2"),
        ("max_speed: 1.0", "", "max_speed is missing"),
        ("tilt_first", "tiltfirst", "did you mean tilt_first"),
    ],
)
def test_a_bad_profile(tmp_path, old, new, message):
    text = (CONFIG / "heads/ros2_control.yaml").read_text()
    (tmp_path / "mine.yaml").write_text(text.replace(old, new))
    with pytest.raises(GazeError, match=message):
        load_profile(tmp_path / "mine.yaml")


@pytest.mark.parametrize(("speed_deg_s", "waited_s"), [(0, 2.5), (10, 6)])
def test_the_eye_waits_for_a_slow_head_but_not_for_one_that_rests(speed_deg_s, waited_s):
    beyond, camera = BeyondView(load_parameters("head")), Camera.describe((64, 48), fov_deg=60)
    for time_s in np.arange(0, 10, 0.1):
        rotation = TIAGO.rotation(np.radians([speed_deg_s * time_s, 0]))
        flow = Flow(nanoseconds(time_s), np.zeros((48, 64, 2), np.float32), camera, rotation)
        beyond.settle(rotation.T @ toward(90, 0), flow)
        if beyond.awaited is None:
            break
    assert time_s == pytest.approx(waited_s, abs=0.15)
