"""A head's joint states, for the nodes that need its pose."""

from collections.abc import Callable

from sensor_msgs.msg import JointState

from aicon_gaze.head.profile import HeadProfile
from aicon_gaze.io.camera_messages import stamp_of
from aicon_gaze.ros.head_messages import driver_topic
from aicon_gaze.ros.node import ANY_DRIVER_QOS, GazeNode


def listen_to_joints(
    node: GazeNode,
    profile: HeadProfile,
    is_simulated: bool,
    take: Callable[[int, list[str], list[float]], None],
) -> str:
    """Hand `take` each report's stamp, names and positions. Return the resolved topic."""

    def on_report(report: JointState) -> None:
        take(stamp_of(report) or node.now_ns(), list(report.name), list(report.position))

    topic = driver_topic(profile.joint_states_topic, is_simulated)
    node.listen(JointState, topic, on_report, ANY_DRIVER_QOS, wakes=False)
    return node.resolve_topic_name(topic)
