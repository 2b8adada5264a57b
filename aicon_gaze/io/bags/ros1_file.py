"""ROS 1 bags (format 2.0). The reader in `rosbags` refuses one whose index is missing."""

import bz2
import io
import struct
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import BinaryIO

import lz4.frame

from aicon_gaze.core.clock import NS_PER_S
from aicon_gaze.io.bags import Record, Topic

MAGIC = b"#ROSBAG V2.0\n"
_MESSAGE, _BAG_HEADER, _CHUNK, _CONNECTION = b"\x02", b"\x03", b"\x05", b"\x07"
_DECOMPRESS: dict[bytes, Callable[[bytes], bytes]] = {
    b"none": bytes,
    b"bz2": bz2.decompress,
    b"lz4": lz4.frame.decompress,
}


def topics(path: Path) -> Iterator[Topic]:
    with path.open("rb") as file:
        file.seek(len(MAGIC))
        (index,) = struct.unpack("<Q", next(_entries(file))[0]["index_pos"])
        if 0 < index < path.stat().st_size:
            file.seek(index)
        for header, data in _entries(file):
            if header["op"] == _CONNECTION:
                kind = _fields(data)["type"].decode().replace("/", "/msg/")
                yield Topic(header["topic"].decode(), kind, None)


def records(path: Path, topic: str) -> Iterator[Record]:
    connections, index = set(), 0
    with path.open("rb") as file:
        file.seek(len(MAGIC))
        for header, data in _entries(file):
            if header["op"] == _BAG_HEADER:
                (index,) = struct.unpack("<Q", header["index_pos"])
            elif header["op"] == _CONNECTION and header["topic"].decode() == topic:
                connections.add(header["conn"])
            elif header["op"] == _MESSAGE and header["conn"] in connections:
                sec, nanosec = struct.unpack("<II", header["time"])
                yield Record(sec * NS_PER_S + nanosec, data)
        if not 0 < index <= file.tell():
            raise EOFError


def _entries(stream: BinaryIO) -> Iterator[tuple[dict[str, bytes], bytes]]:
    """Each record's header and data, with chunks unpacked."""
    for block in _blocks(stream):
        header, data = _fields(block), next(_blocks(stream), None)
        if data is None:
            raise EOFError
        if header["op"] == _CHUNK:
            yield from _entries(io.BytesIO(_DECOMPRESS[header["compression"]](data)))
        else:
            yield header, data


def _blocks(stream: BinaryIO) -> Iterator[bytes]:
    while prefix := stream.read(4):
        length = int.from_bytes(prefix, "little")
        block = stream.read(length)
        if len(prefix) < 4 or len(block) < length:
            raise EOFError
        yield block


def _fields(block: bytes) -> dict[str, bytes]:
    pairs = (field.partition(b"=") for field in _blocks(io.BytesIO(block)))
    return {name.decode(): value for name, _, value in pairs}
