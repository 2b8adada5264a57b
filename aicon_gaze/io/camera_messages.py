"""Decoding a camera's messages, whether rclpy or a bag reader made them."""

from types import SimpleNamespace
from typing import Any

import cv2
import numpy as np
from rosbags.image.image import ImageError, image_to_cvimage, to_cvtype

from aicon_gaze.core.arrays import Array, Size, size_of
from aicon_gaze.core.camera import Camera
from aicon_gaze.core.clock import NS_PER_S
from aicon_gaze.core.errors import GazeError
from aicon_gaze.core.lens import Lens
from aicon_gaze.io.frames import check_size

_MOST_COEFFICIENTS = {"plumb_bob": 5, "rational_polynomial": 8, "equidistant": 4, "fisheye": 4}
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


def calibrated_camera(info: Any, size: Size, topic: str = "") -> Camera | None:
    """The camera that a `sensor_msgs/CameraInfo` gives the images on `topic`, if calibrated."""
    projection = _field(info, "p")
    is_rectified = _is_rectified(topic) and projection[0] > 0
    values = projection[[0, 2, 5, 6]] if is_rectified else _field(info, "k")[[0, 2, 4, 5]]
    fx, cx, fy, cy = values.tolist()
    if not (np.isfinite(values).all() and fx > 0 and fy > 0):
        return None
    (width, height), roi = _calibrated_size(info, size), info.roi
    lens = None if _is_rectified(topic) else _lens(info)
    camera = Camera(width, height, fx, fy, cx - roi.x_offset, cy - roi.y_offset, lens=lens)
    return camera.resized(size)


def calibration_doubts(info: Any, size: Size, topic: str) -> list[str]:
    """What `calibrated_camera` assumes."""
    doubts, (width, height) = [], _calibrated_size(info, size)
    if abs(width * size[1] / (height * size[0]) - 1) > 0.02:
        doubts.append(
            f"that the {size[0]}x{size[1]} images show the whole view of the calibration, "
            f"which is for {width}x{height}"
        )
    if _field(info, "d").any() and not (_lens(info) or _is_rectified(topic)):
        doubts.append(f"no distortion, as the {info.distortion_model!r} values are not usable")
    return doubts


def _field(info: Any, name: str) -> Array:
    return np.array(getattr(info, name if hasattr(info, name) else name.upper()), float)  # ROS 1


def _is_rectified(topic: str) -> bool:
    return "_rect" in topic.removesuffix("/compressed").rpartition("/")[2]


def _calibrated_size(info: Any, size: Size) -> Size:
    return info.roi.width or info.width or size[0], info.roi.height or info.height or size[1]


def _lens(info: Any) -> Lens | None:
    values, model = _field(info, "d"), info.distortion_model
    is_fisheye = model in ("equidistant", "fisheye")
    most = _MOST_COEFFICIENTS.get(model, 0)
    if not (most and np.isfinite(values).all()) or values[most:].any():
        return None
    coefficients = tuple(np.pad(values, (0, most))[:most].tolist())
    return Lens(coefficients, is_fisheye) if is_fisheye or values.any() else None
