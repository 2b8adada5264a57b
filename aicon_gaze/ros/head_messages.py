"""Head commands as the drivers' ROS messages, and back."""

from typing import Any

from builtin_interfaces.msg import Duration
from sensor_msgs.msg import JointState
from std_msgs.msg import Float64MultiArray
from trajectory_msgs.msg import JointTrajectory, JointTrajectoryPoint

from aicon_gaze.core.clock import NS_PER_S, nanoseconds
from aicon_gaze.head.commands import Command, JointGoal, Point, Positions, Trajectory
from aicon_gaze.io.camera_messages import stamp_of
from aicon_gaze.ros.messages import header

COMMAND_TYPES = {kind.__name__: kind for kind in (JointTrajectory, Float64MultiArray, JointState)}


def driver_topic(topic: str, is_simulated: bool) -> str:
    """A simulated driver lives under `sim` in the graph's namespace, where no real one listens."""
    return f"sim/{topic.lstrip('/')}" if is_simulated else topic


def command_message(command: Command) -> Any:
    if isinstance(command, Positions):
        return Float64MultiArray(data=command.data)
    if isinstance(command, JointGoal):
        return JointState(name=command.name, position=command.position, velocity=command.velocity)
    points = []
    for point in command.points:
        sec, nanosec = divmod(nanoseconds(point.time_from_start_s), NS_PER_S)
        points.append(
            JointTrajectoryPoint(
                positions=point.positions,
                velocities=point.velocities,
                time_from_start=Duration(sec=sec, nanosec=nanosec),
            )
        )
    head = header(command.stamp_ns, "")
    return JointTrajectory(header=head, joint_names=command.joint_names, points=points)


def command_of(message: Any) -> Command:
    if isinstance(message, Float64MultiArray):
        return Positions(message.data)
    if isinstance(message, JointState):
        return JointGoal(message.name, message.position, message.velocity)
    points = [
        Point(
            point.time_from_start.sec + point.time_from_start.nanosec / NS_PER_S,
            point.positions,
            point.velocities,
            point.accelerations,
            point.effort,
        )
        for point in message.points
    ]
    return Trajectory(message.joint_names, points, stamp_of(message))
