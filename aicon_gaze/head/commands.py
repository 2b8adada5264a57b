"""The commands that drivers take: the fields of their ROS messages, as plain data."""

from collections.abc import Sequence
from dataclasses import dataclass

from aicon_gaze.core.arrays import Array
from aicon_gaze.head.profile import HeadProfile


@dataclass(frozen=True)
class Point:
    time_from_start_s: float
    positions: Sequence[float]
    velocities: Sequence[float] = ()
    accelerations: Sequence[float] = ()
    effort: Sequence[float] = ()


@dataclass(frozen=True)
class Trajectory:
    """`trajectory_msgs/JointTrajectory`."""

    joint_names: Sequence[str]
    points: Sequence[Point]
    stamp_ns: int = 0
    """Zero starts it now. With a stamp in the past, a controller would reject it."""


@dataclass(frozen=True)
class Positions:
    """`std_msgs/Float64MultiArray`."""

    data: Sequence[float]


@dataclass(frozen=True)
class JointGoal:
    """`sensor_msgs/JointState`, whose velocities are the speeds to travel at."""

    name: Sequence[str]
    position: Sequence[float]
    velocity: Sequence[float] = ()


Command = Trajectory | Positions | JointGoal


def make_command(
    profile: HeadProfile, goal: Array, duration_s: float, speeds: Array, eases: bool
) -> Command:
    """`eases` asks for a cubic move, which from rest cannot overshoot a limit."""
    order = profile.command_order
    names, positions = [profile.joints[index] for index in order], goal[order].tolist()
    if profile.command_type == "JointTrajectory":
        return Trajectory(names, [Point(duration_s, positions, [0.0, 0.0] if eases else [])])
    if profile.command_type == "JointState":
        return JointGoal(names, positions, speeds[order].tolist())
    return Positions(positions)
