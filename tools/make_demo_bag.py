"""Record the demo bag: the model drives a simulated TIAGo head through the built-in world.

Usage: python tools/make_demo_bag.py NEW_FOLDER

It is small, slow and JPEG, to fit the repository. `aicon-gaze sim --record` makes a full one.
"""

import sys
from contextlib import closing
from pathlib import Path

import cv2
import numpy as np
from built_in_run import explore

from aicon_gaze.core.arrays import resize_image, resize_labels
from aicon_gaze.core.clock import NS_PER_S
from aicon_gaze.io.bags.camera import MASKS_TOPIC
from aicon_gaze.io.bags.writer import BagWriter

SIZE, DURATION_S, FRAME_STEP, JPEG_QUALITY = (320, 240), 10, 2, 70
START_NS = 1_800_000_000 * NS_PER_S
CALM = {"threshold": 12}
"""Longer looks, since a replay's gaze cannot ask the head to wait."""


def record(writer, loop, frame):
    types, stamp_ns = writer.types.types, START_NS + frame.stamp_ns
    time = types["builtin_interfaces/msg/Time"](*divmod(stamp_ns, NS_PER_S))
    header = types["std_msgs/msg/Header"](time, "camera_optical_frame")

    def write(topic, name, *fields):
        kind = f"sensor_msgs/msg/{name}"
        data = writer.types.serialize_cdr(types[kind](header, *fields), kind)
        writer.write(f"/aicon_gaze/{topic}", kind, stamp_ns, data)

    head, (width, height), matrix = loop.head, SIZE, frame.camera.resized(SIZE).matrix
    write(
        "sim/joint_states",
        "JointState",
        list(head.profile.joints),
        head.position,
        head.velocity,
        np.zeros(0),
    )
    lens = np.zeros(5), matrix.ravel(), np.eye(3).ravel(), (matrix @ np.eye(3, 4)).ravel()
    whole = types["sensor_msgs/msg/RegionOfInterest"](0, 0, 0, 0, False)
    write("camera_info", "CameraInfo", height, width, "plumb_bob", *lens, 0, 0, whole)
    bgr = cv2.cvtColor(resize_image(frame.pixels, SIZE), cv2.COLOR_RGB2BGR)
    jpeg = cv2.imencode(".jpg", bgr, [cv2.IMWRITE_JPEG_QUALITY, JPEG_QUALITY])[1].ravel()
    write("image_raw/compressed", "CompressedImage", "rgb8; jpeg compressed bgr8", jpeg)
    masks = resize_labels(loop.sight.masks, SIZE).ravel()
    write(MASKS_TOPIC, "Image", height, width, "mono8", 0, width, masks)


def main(folder):
    with closing(BagWriter(folder)) as writer:
        for index, (loop, signals) in enumerate(explore(DURATION_S, CALM)):
            if index % FRAME_STEP == 0:
                record(writer, loop, signals["frame"])


if __name__ == "__main__":
    main(Path(sys.argv[1]))
