"""ROS bags, without ROS.

Files are read from front to back, so that one whose index was never written still gives all that
it holds, and memory does not grow with its length. `rosbags` decodes the messages.
"""

from typing import NamedTuple


class Topic(NamedTuple):
    name: str
    kind: str
    """Such as `sensor_msgs/msg/Image`."""
    messages: int | None
    """How many it has, where the file tells."""


class Record(NamedTuple):
    logged_ns: int
    data: bytes
