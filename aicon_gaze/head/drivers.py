"""What real drivers make of a command, and which ones they reject.

The rules are those of ros2_controllers from Jazzy on, and of ros-drivers/flir_ptu.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from scipy.interpolate import CubicHermiteSpline, make_interp_spline

from aicon_gaze.core.arrays import Array
from aicon_gaze.core.clock import seconds
from aicon_gaze.core.errors import GazeError
from aicon_gaze.head.commands import Command, JointGoal, Positions, Trajectory
from aicon_gaze.head.profile import HeadProfile

_END_VELOCITY = float(np.finfo(np.float32).eps)


class RejectedError(GazeError):
    """The driver would log this and carry on as before."""


@dataclass(frozen=True)
class Motion:
    setpoint: Callable[[float], Array]
    """(pan, tilt) at a time since the command took effect."""
    max_speed: float | Array = math.inf


def check_command(profile: HeadProfile, command: Command, now_ns: int) -> None:
    if isinstance(command, Trajectory):
        _check_trajectory(profile, command, now_ns)
        values = [value for p in command.points for value in (*p.positions, *p.velocities)]
    elif isinstance(command, Positions):
        values = list(command.data)
        _require(len(values) == 2, f"2 values are needed, not {len(values)}")
    else:
        values = [*command.position, *command.velocity]
        _require(len(command.position) == 2, "exactly 2 positions are needed")
        _require(len(command.velocity) in (0, 2), "the velocities must be 2 or none")
    # Not every real driver checks this, but there is no such place to simulate a head at.
    _require(all(map(math.isfinite, values)), "a value is not finite")


def _require(condition: bool, reason: str) -> None:
    if not condition:
        raise RejectedError(reason)


def _check_trajectory(profile: HeadProfile, command: Trajectory, now_ns: int) -> None:
    names, points = list(command.joint_names), command.points
    _require(
        sorted(names) == sorted(profile.joints), f"the joints {names} are not {profile.joints}"
    )
    _require(len(points) > 0, "the trajectory is empty")
    late_s = seconds(now_ns - command.stamp_ns) - points[-1].time_from_start_s
    _require(not command.stamp_ns or late_s <= 0, "the trajectory ends in the past")
    times = [point.time_from_start_s for point in points]
    _require(
        all(a < b for a, b in pairwise(times)), "time_from_start must rise from point to point"
    )
    for point in points:
        _require(len(point.positions) == 2, "each point needs a position for each joint")
        lengths = {len(point.velocities), len(point.accelerations)}
        _require(lengths <= {0, 2}, "velocities and accelerations must be complete or empty")
        _require(len(point.effort) == 0, "the controller has no effort interface")
    at_rest = all(abs(velocity) <= _END_VELOCITY for velocity in points[-1].velocities)
    _require(at_rest, "the last point's velocity is not zero")


def plan_motion(
    profile: HeadProfile, command: Command, now_ns: int, position: Array, velocity: Array
) -> Motion:
    """The motion that a checked command starts, from the measured state."""
    order = profile.command_order
    if isinstance(command, Positions):
        return Motion(lambda _: np.array(command.data)[order])
    if isinstance(command, JointGoal):  # the driver ignores the names
        speeds = np.abs(command.velocity)[order] if len(command.velocity) else 0.0
        return Motion(lambda _: np.array(command.position)[order], speeds)
    order = [list(command.joint_names).index(joint) for joint in profile.joints]
    start_s = seconds(command.stamp_ns - now_ns) if command.stamp_ns else 0.0
    ahead = [point for point in command.points if start_s + point.time_from_start_s > 0]
    if not ahead:
        return Motion(lambda _: np.array(command.points[-1].positions)[order])
    times = [0.0, *(start_s + point.time_from_start_s for point in ahead)]
    positions = [position, *(np.array(point.positions)[order] for point in ahead)]
    if all(len(point.velocities) for point in ahead):
        velocities = [velocity, *(np.array(point.velocities)[order] for point in ahead)]
        curve = CubicHermiteSpline(times, positions, velocities)
    else:
        curve = make_interp_spline(times, positions, k=1)
    return Motion(lambda elapsed_s: curve(min(elapsed_s, times[-1])))
