"""Writing a ROS 2 bag in MCAP."""

from pathlib import Path
from typing import Any

from rosbags.rosbag2 import CompressionFormat, CompressionMode, StoragePlugin, Writer, WriterError
from rosbags.typesys import Stores, get_typestore

from aicon_gaze.core.errors import GazeError


class BagWriter:
    def __init__(self, folder: Path) -> None:
        self.types = get_typestore(Stores.ROS2_HUMBLE)
        try:
            # Version 9 has metadata that Humble cannot parse.
            self._writer = Writer(folder, version=8, storage_plugin=StoragePlugin.MCAP)
            self._writer.set_compression(CompressionMode.STORAGE, CompressionFormat.ZSTD)
            self._writer.open()
        except WriterError as error:
            raise GazeError(str(error)) from error
        self._connections: dict[tuple[str, str], Any] = {}

    def write(self, topic: str, kind: str, logged_ns: int, serialised: Any) -> None:
        if (topic, kind) not in self._connections:
            connection = self._writer.add_connection(topic, kind, typestore=self.types)
            self._connections[topic, kind] = connection
        self._writer.write(self._connections[topic, kind], logged_ns, serialised)

    def close(self) -> None:
        self._writer.close()
