"""Decoding a camera's messages, whether rclpy or a bag reader made them."""

import math
from types import SimpleNamespace
from typing import Any

import cv2
import numpy as np
from rosbags.image.image import ImageError, image_to_cvimage, to_cvtype

from aicon_gaze.core.arrays import Array, Size, size_of
from aicon_gaze.core.camera import Camera
from aicon_gaze.core.clock import NS_PER_S
from aicon_gaze.core.errors import GazeError
from aicon_gaze.io.frames import check_size

MASKS_TOPIC = "sim/masks"
_PLANAR = ("nv12", "nv21")
"""Half as many rows of colour follow the rows of brightness."""
_PLAIN_ENCODINGS = {"8UC1": "mono8", "8UC3": "bgr8", "8UC4": "bgra8", "16UC1": "mono16"}


def stamp_of(message: Any) -> int:
    stamp = message.header.stamp
    return stamp.sec * NS_PER_S + stamp.nanosec


def decode_picture(message: Any) -> Array:
    """RGB bytes from a `sensor_msgs/Image` or `CompressedImage`."""
    data = np.frombuffer(message.data, np.uint8)
    if hasattr(message, "format"):
        return _decompress(data, message.format)
    check_size((message.width, message.height), "the image")
    encoding = _PLAIN_ENCODINGS.get(message.encoding, message.encoding)
    rows = message.height * 3 // 2 if encoding in _PLANAR else message.height
    try:
        bits, _, _, channels = to_cvtype(encoding)
        row_bytes = message.width * channels * bits // 8
        step = message.step or row_bytes
        if step < row_bytes or len(data) < step * rows:
            raise GazeError(
                f"a {message.width}x{message.height} {encoding} image with step {step} "
                f"cannot have {len(data)} bytes"
            )
        # The library ignores `step`, so the rows' padding goes first.
        packed = np.ascontiguousarray(data[: step * rows].reshape(rows, step)[:, :row_bytes])
        image: Any = SimpleNamespace(
            width=message.width,
            height=rows,
            encoding=encoding,
            is_bigendian=bool(message.is_bigendian),
            data=packed,
        )
        return image_to_cvimage(image, "rgb8")
    except (ImageError, cv2.error) as error:
        raise GazeError(f"an image of encoding {encoding!r} cannot be shown in colour") from error


def _decompress(data: Array, declared: str) -> Array:
    pixels = cv2.imdecode(data, cv2.IMREAD_COLOR) if len(data) else None
    if pixels is None:
        raise GazeError(f"a compressed image of format {declared!r} cannot be decoded")
    check_size(size_of(pixels), "the image")
    # The last word names the payload's channel order, which is BGR unless it says otherwise.
    is_rgb = declared.partition("compressed")[2].strip().startswith("rgb")
    return pixels if is_rgb else cv2.cvtColor(pixels, cv2.COLOR_BGR2RGB)


def calibrated_camera(info: Any, size: Size) -> Camera | None:
    """The camera that a `sensor_msgs/CameraInfo` gives images of `size`, if it is calibrated."""
    matrix = info.k if hasattr(info, "k") else info.K  # ROS 1 has capitals
    fx, cx, fy, cy = (float(matrix[index]) for index in (0, 2, 4, 5))
    if not (all(map(math.isfinite, (fx, fy, cx, cy))) and fx > 0 and fy > 0):
        return None
    roi = info.roi
    width, height = roi.width or info.width or size[0], roi.height or info.height or size[1]
    return Camera(width, height, fx, fy, cx - roi.x_offset, cy - roi.y_offset).resized(size)
