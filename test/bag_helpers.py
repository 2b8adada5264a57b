"""Bags for tests, written by the `rosbags` library's own writers."""

import cv2
import numpy as np
from rosbags.typesys import Stores, get_typestore

from rosbags import rosbag1, rosbag2

ROS1, ROS2 = get_typestore(Stores.ROS1_NOETIC), get_typestore(Stores.ROS2_HUMBLE)
START_NS = 1_700_000_000 * 10**9
FORMATS = ["mcap", "mcap/storage", "mcap/file", "mcap/message"]
FORMATS += ["sqlite3", "sqlite3/file", "sqlite3/message", "ros1", "ros1/bz2", "ros1/lz4"]


def message(store, kind, stamp_ns, *fields):
    time = store.types["builtin_interfaces/msg/Time"](*divmod(stamp_ns, 10**9))
    header = store.types["std_msgs/msg/Header"](*[0] * (store is ROS1), time, "lens")
    return store.types[f"sensor_msgs/msg/{kind}"](header, *fields)


def image(pixels, encoding="rgb8", padding=0, is_bigendian=False, height=None):
    """The kind and fields of an Image."""
    rows = np.pad(pixels.reshape(len(pixels), -1).view(np.uint8), [(0, 0), (0, padding)])
    size = height or len(pixels), pixels.shape[1]
    return "Image", *size, encoding, is_bigendian, rows.shape[1], rows.ravel()


def compressed(pixels, suffix, declared):
    return "CompressedImage", declared, cv2.imencode(suffix, pixels)[1].ravel()


def filmed(frames, topic="/cam/image_raw", stamps=None, logged=None):
    """Entries for `write_bag`, at 30 fps unless the times are given."""
    for index, pixels in enumerate(frames):
        regular_ns = START_NS + round(index * 1e9 / 30)
        times = (regular_ns if given is None else given[index] for given in (logged, stamps))
        yield topic, *times, *image(pixels)


def write_bag(path, entries, form="mcap"):
    """Each entry is a topic, the time of recording, the stamp, a kind and its fields."""
    storage, _, compression = form.partition("/")
    if storage == "ros1":
        path, store, serialise = path.with_suffix(".bag"), ROS1, ROS1.serialize_ros1
        writer = rosbag1.Writer(path)
        if compression:
            writer.set_compression(writer.CompressionFormat[compression.upper()])
    else:
        store, serialise = ROS2, ROS2.serialize_cdr
        writer = rosbag2.Writer(
            path, version=9, storage_plugin=rosbag2.StoragePlugin[storage.upper()]
        )
        if compression:
            mode = rosbag2.CompressionMode[compression.upper()]
            writer.set_compression(mode, rosbag2.CompressionFormat.ZSTD)
    connections = {}
    with writer:
        for topic, logged_ns, stamp_ns, kind, *fields in entries:
            name = f"sensor_msgs/msg/{kind}"
            if topic not in connections:
                connections[topic] = writer.add_connection(topic, name, typestore=store)
            data = serialise(message(store, kind, stamp_ns, *fields), name)
            writer.write(connections[topic], logged_ns, data)
    return path
