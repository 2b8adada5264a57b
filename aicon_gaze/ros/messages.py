"""Arrays as standard ROS messages, and back."""

from array import array
from collections.abc import Mapping
from typing import Any

import numpy as np
from builtin_interfaces.msg import Time
from sensor_msgs.msg import CameraInfo, Image, PointCloud2, PointField
from std_msgs.msg import Header

from aicon_gaze.core.arrays import Array
from aicon_gaze.core.camera import Camera
from aicon_gaze.core.clock import NS_PER_S
from aicon_gaze.core.errors import GazeError
from aicon_gaze.core.lens import Lens

_ENCODINGS: dict[str, tuple[type, int]] = {
    "mono8": (np.uint8, 1),
    "8UC1": (np.uint8, 1),
    "rgb8": (np.uint8, 3),
    "16UC1": (np.uint16, 1),
    "32FC1": (np.float32, 1),
    "32FC2": (np.float32, 2),
}
_FIELD_TYPES = {"f": ("<f4", PointField.FLOAT32), "i": ("<i4", PointField.INT32)}


def header(stamp_ns: int, frame_id: str) -> Header:
    sec, nanosec = divmod(stamp_ns, NS_PER_S)
    return Header(stamp=Time(sec=sec, nanosec=nanosec), frame_id=frame_id)


def _as_bytes(values: Array) -> array:
    """Any other type is checked byte by byte in Python."""
    data = array("B")
    data.frombytes(np.ascontiguousarray(values).reshape(-1).view(np.uint8).data)
    return data


def image_message(head: Header, values: Array, encoding: str) -> Image:
    message = Image(header=head, height=values.shape[0], width=values.shape[1], encoding=encoding)
    message.data = _as_bytes(np.asarray(values, _ENCODINGS[encoding][0]))
    message.step = len(message.data) // message.height
    return message


def image_values(message: Image, encoding: str) -> Array:
    """A view of the message's data, which must be of `encoding`, without padding."""
    kind, channels = _ENCODINGS[encoding]
    shape = message.height, message.width, channels
    size = np.prod(shape) * np.dtype(kind).itemsize
    if message.encoding != encoding or message.is_bigendian or not 0 < size == len(message.data):
        raise GazeError(f"expected a whole, unpadded, little-endian {encoding} image")
    values: Array = np.frombuffer(message.data, kind).reshape(shape)
    return values[..., 0] if channels == 1 else values


def camera_info(head: Header, camera: Camera, rotation: Array | None = None) -> CameraInfo:
    lens = camera.lens or Lens((0.0,) * 5)
    radial_model = "plumb_bob" if len(lens.coefficients) == 5 else "rational_polynomial"
    return CameraInfo(
        header=head,
        width=camera.width,
        height=camera.height,
        distortion_model="equidistant" if lens.is_fisheye else radial_model,
        d=list(lens.coefficients),
        k=camera.matrix.ravel(),
        r=(np.eye(3) if rotation is None else rotation).ravel(),
        p=(camera.matrix @ np.eye(3, 4)).ravel(),
    )


def table_message(head: Header, columns: Mapping[str, Any]) -> PointCloud2:
    """A point cloud is ROS's standard table: a header, named columns and any number of rows."""
    arrays = {name: np.asarray(column) for name, column in columns.items()}
    types = {name: _FIELD_TYPES["f" if a.dtype.kind == "f" else "i"] for name, a in arrays.items()}
    rows = np.rec.fromarrays(arrays.values(), [(name, kind) for name, (kind, _) in types.items()])
    fields = [
        PointField(name=name, offset=4 * index, datatype=datatype, count=1)
        for index, (name, (_, datatype)) in enumerate(types.items())
    ]
    message = PointCloud2(header=head, height=1, width=len(rows), fields=fields, is_dense=True)
    message.point_step, message.row_step = rows.itemsize, rows.nbytes
    message.data = _as_bytes(rows)
    return message


def table_rows(message: PointCloud2) -> Array:
    kinds = {datatype: kind for kind, datatype in _FIELD_TYPES.values()}
    return np.frombuffer(message.data, [(f.name, kinds[f.datatype]) for f in message.fields])


def ray_columns(rays: Any, prefix: str = "") -> dict[str, Array]:
    return dict(zip((prefix + axis for axis in "xyz"), np.reshape(rays, (-1, 3)).T, strict=True))


def rays_of(rows: Array, prefix: str = "") -> Array:
    return np.stack([rows[prefix + axis] for axis in "xyz"], axis=-1).astype(float)
