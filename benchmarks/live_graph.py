"""Watching a live command from outside: when each message comes, and what all its nodes hold."""

import os
import struct
import subprocess
import sys
import time
from collections import defaultdict
from contextlib import suppress
from pathlib import Path

import numpy as np
import psutil
import rclpy
from geometry_msgs.msg import PointStamped
from rclpy.executors import SingleThreadedExecutor
from sensor_msgs.msg import CameraInfo, Image, PointCloud2

from aicon_gaze.ros.transport import on_this_machine, transport_variables

PROGRAM = Path(sys.executable).with_name("aicon-gaze")
TOPICS = {
    "frames": (CameraInfo, "camera_info"),
    "gaze": (PointStamped, "gaze/point"),
    "saccades": (PointCloud2, "gaze/saccades"),
    "semantic": (Image, "cues/semantic"),
    "foveated": (Image, "cues/foveated"),
}
MEMORY_EVERY_S = 30


class Observation:
    def __init__(self):
        self.began_s = time.time()
        self.megabytes, self.own_megabytes = [], []
        self._times = defaultdict(list)

    def add(self, name, serialised):
        sec, nanosec = struct.unpack_from("<iI", serialised, 4)  # each begins with its stamp
        self._times[name].append((sec + nanosec / 1e9, time.time()))

    def times(self, name):
        """The stamps and the times of arrival, in seconds."""
        return np.transpose(self._times[name])

    @property
    def first_gaze_s(self):
        return self.times("gaze")[1][0] - self.began_s


def observe(*arguments):
    before = dict(os.environ)
    os.environ.update(on_this_machine(before))
    os.environ.update(transport_variables(os.environ))
    context = rclpy.Context()
    rclpy.init(context=context)
    node, executor = (
        rclpy.create_node("benchmark", context=context),
        SingleThreadedExecutor(context=context),
    )
    os.environ.clear()
    os.environ.update(before)
    executor.add_node(node)
    seen = Observation()
    for name, (kind, topic) in TOPICS.items():
        node.create_subscription(
            kind,
            f"/aicon_gaze/{topic}",
            lambda data, name=name: seen.add(name, data),
            200,
            raw=True,
        )
    with psutil.Popen([PROGRAM, *map(str, arguments)], stderr=subprocess.DEVNULL) as process:
        while process.poll() is None:
            executor.spin_once(timeout_sec=0.1)
            if time.time() - seen.began_s > MEMORY_EVERY_S * (len(seen.megabytes) + 1):
                with suppress(psutil.NoSuchProcess):
                    held = [p.memory_full_info() for p in (process, *process.children())]
                    # The proportional size counts a shared library once, not in every process.
                    seen.megabytes.append(sum(memory.pss for memory in held) / 1e6)
                    # Without files, whose share depends on what else the machine runs.
                    seen.own_megabytes.append(sum(m.rss - m.shared for m in held) / 1e6)
    node.destroy_node()
    rclpy.shutdown(context=context)
    return seen
