"""The topics that carry each signal of the graph. docs/nodes.md lists them for users."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from geometry_msgs.msg import Point, PointStamped
from sensor_msgs.msg import CameraInfo, Image, PointCloud2
from std_msgs.msg import Header

from aicon_gaze.core.clock import nanoseconds, seconds
from aicon_gaze.core.errors import GazeError
from aicon_gaze.core.signals import (
    Embedding,
    Evidence,
    Flow,
    Gaze,
    GazeState,
    Map,
    Saccade,
    Saccades,
)
from aicon_gaze.cues.sam import FEATURE_CHANNELS
from aicon_gaze.io.camera_messages import MASKS_TOPIC, calibrated_camera, decode_picture
from aicon_gaze.ros.messages import (
    camera_info,
    image_message,
    image_values,
    ray_columns,
    rays_of,
    table_message,
    table_rows,
)

_NO_SEARCH = -1
_FLOW_DEPTH = 150
"""No consumer may lose a field, not even while SAM keeps it busy for seconds."""


@dataclass(frozen=True)
class Channel:
    topics: dict[str, type]
    """Messages with the same stamp on all of these make one value."""
    encode: Callable[[Header, Any], Sequence[Any]]
    decode: Callable[..., Any]
    """Takes the stamp, and a message for each topic."""
    depth: int = 2
    is_foreign: bool = False
    """Whether other people's nodes write it, so that its frame need not be the camera's."""


def _map_channel(topic: str, encoding: str) -> Channel:
    return Channel(
        {topic: Image},
        lambda head, value: [image_message(head, value.values, encoding)],
        lambda stamp_ns, image: Map(stamp_ns, image_values(image, encoding)),
    )


def _foreign_map(topic: str) -> Channel:
    def decode(stamp_ns: int, image: Image) -> Map:
        if image.encoding in ("mono8", "8UC1"):
            return Map(stamp_ns, image_values(image, image.encoding) / np.float32(255))
        if image.encoding != "32FC1":
            raise GazeError(f"a map must be mono8 or 32FC1, not {image.encoding}")
        values = image_values(image, "32FC1")
        if not np.isfinite(values).all():
            raise GazeError("the map holds NaN or infinity")
        return Map(stamp_ns, np.clip(values, 0, 1))

    return replace(_map_channel(topic, "32FC1"), decode=decode, is_foreign=True)


def _decode_target(stamp_ns: int, image: Image) -> Map:
    is_empty = not (image.width or image.height or len(image.data))
    return Map(stamp_ns, np.zeros((0, 0, 3), np.uint8) if is_empty else decode_picture(image))


def _encode_flow(head: Header, flow: Flow) -> list[Any]:
    return [
        camera_info(head, flow.camera, flow.rotation),
        image_message(head, flow.vectors, "32FC2"),
    ]


def _decode_flow(stamp_ns: int, info: CameraInfo, image: Image) -> Flow:
    camera = calibrated_camera(info, (info.width, info.height))
    if camera is None:
        raise GazeError("flow/camera_info is not calibrated")
    return Flow(stamp_ns, image_values(image, "32FC2"), camera, np.reshape(info.r, (3, 3)))


def _encode_embedding(head: Header, embedding: Embedding) -> list[Any]:
    # Image has no encoding for half floats, so their bits travel as integers.
    bits = embedding.features.reshape(len(embedding.features), -1).view(np.uint16)
    return [image_message(head, bits, "16UC1")]


def _decode_embedding(stamp_ns: int, image: Image) -> Embedding:
    features = image_values(image, "16UC1").view(np.float16)
    return Embedding(stamp_ns, features.reshape(len(features), -1, FEATURE_CHANNELS))


def _encode_gaze(head: Header, gaze: Gaze) -> list[Any]:
    x, y, z = gaze.ray.tolist()
    return [PointStamped(header=head, point=Point(x=x, y=y, z=z))]


def _decode_gaze(stamp_ns: int, message: PointStamped) -> Gaze:
    ray = np.array([message.point.x, message.point.y, message.point.z])
    if not (np.isfinite(ray).all() and ray.any()):
        raise GazeError("a gaze point must be finite and not the origin")
    return Gaze(stamp_ns, ray / np.linalg.norm(ray))


def _encode_state(head: Header, state: GazeState) -> list[Any]:
    on_target = _NO_SEARCH if state.on_target is None else state.on_target
    row = {"object_id": state.object_id, "in_saccade": state.in_saccade, "on_target": on_target}
    return [table_message(head, {name: [value] for name, value in row.items()})]


def _decode_state(stamp_ns: int, table: PointCloud2) -> GazeState:
    (row,) = table_rows(table)
    on_target = None if row["on_target"] == _NO_SEARCH else bool(row["on_target"])
    return GazeState(stamp_ns, int(row["object_id"]), bool(row["in_saccade"]), on_target)


def _encode_saccades(head: Header, saccades: Saccades) -> list[Any]:
    events = saccades.events
    columns = {
        **ray_columns([event.landing for event in events]),
        **ray_columns([event.origin for event in events], "from_"),
        "start_s": [seconds(event.start_ns - saccades.stamp_ns) for event in events],
        "duration_s": [seconds(event.duration_ns) for event in events],
        "amplitude_deg": [event.amplitude_deg for event in events],
        "object_id": [event.target_id for event in events],
    }
    return [table_message(head, columns)]


def _decode_saccades(stamp_ns: int, table: PointCloud2) -> Saccades:
    events = tuple(
        Saccade(
            start_ns=stamp_ns + nanoseconds(float(row["start_s"])),
            duration_ns=nanoseconds(float(row["duration_s"])),
            origin=rays_of(row, "from_"),
            landing=rays_of(row),
            amplitude_deg=float(row["amplitude_deg"]),
            target_id=int(row["object_id"]),
        )
        for row in table_rows(table)
    )
    return Saccades(stamp_ns, events)


def _encode_evidence(head: Header, race: Evidence) -> list[Any]:
    return [table_message(head, {"object_id": race.ids, "drift": race.drift, "level": race.level})]


def _decode_evidence(stamp_ns: int, table: PointCloud2) -> Evidence:
    rows = table_rows(table)
    return Evidence(stamp_ns, rows["object_id"], rows["drift"], rows["level"])


CHANNELS = {
    "flow": Channel(
        {"flow/camera_info": CameraInfo, "flow": Image}, _encode_flow, _decode_flow, _FLOW_DEPTH
    ),
    "view": _map_channel("view", "rgb8"),
    "embedding": Channel({"embedding": Image}, _encode_embedding, _decode_embedding),
    "saliency": _map_channel("saliency", "32FC1"),
    "given_saliency": _foreign_map("saliency/given"),
    "relevance": _foreign_map("relevance"),
    "look_at": Channel({"look_at": PointStamped}, _encode_gaze, _decode_gaze, is_foreign=True),
    "target": replace(_map_channel("find/image", "rgb8"), decode=_decode_target, is_foreign=True),
    "similarity": _map_channel("find/similarity", "32FC1"),
    "appearance": _map_channel("cues/appearance", "16UC1"),
    "motion": _map_channel("cues/motion", "16UC1"),
    "semantic": _map_channel("cues/semantic", "16UC1"),
    "user": _map_channel("cues/user", "16UC1"),
    "anticipated": _map_channel("cues/anticipated", "16UC1"),
    "true_objects": _map_channel(MASKS_TOPIC, "mono8"),
    "foveated": _map_channel("cues/foveated", "16UC1"),
    "objects": _map_channel("objects", "16UC1"),
    "uncertainty": _map_channel("uncertainty", "32FC1"),
    "particles": _map_channel("particles", "mono8"),
    "sensitivity": _map_channel("sensitivity", "32FC1"),
    "gaze": Channel({"gaze/point": PointStamped}, _encode_gaze, _decode_gaze, _FLOW_DEPTH),
    "next_target": Channel({"gaze/next_target": PointStamped}, _encode_gaze, _decode_gaze),
    "gaze_state": Channel({"gaze/state": PointCloud2}, _encode_state, _decode_state, _FLOW_DEPTH),
    "saccades": Channel(
        {"gaze/saccades": PointCloud2}, _encode_saccades, _decode_saccades, _FLOW_DEPTH
    ),
    "evidence": Channel({"gaze/evidence": PointCloud2}, _encode_evidence, _decode_evidence),
}
