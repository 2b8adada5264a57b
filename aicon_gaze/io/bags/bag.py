"""A bag of any storage, whole or split, as topics and decoded messages."""

import shutil
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from types import ModuleType
from typing import Any

import yaml
import zstandard
from rosbags.typesys import Stores, get_typestore

from aicon_gaze.core.errors import GazeError
from aicon_gaze.io.bags import Topic, mcap_file, ros1_file, sqlite_file
from aicon_gaze.io.images import natural_order

_SUFFIXES = (".mcap", ".db3", ".bag", ".bag.active", ".mcap.zstd", ".db3.zstd")
_ZSTD_MAGIC = b"\x28\xb5\x2f\xfd"


def bag_files(path: Path) -> list[Path]:
    """The bag files that `path` is or holds, in order. There are none if it is no bag."""
    files = sorted(path.iterdir(), key=natural_order) if path.is_dir() else [path]
    return [f for f in files if f.name.lower().endswith(_SUFFIXES) and not f.name.startswith("._")]


class Bag:
    def __init__(self, path: Path) -> None:
        if not path.exists():
            raise GazeError(f"{path} does not exist")
        if not bag_files(path):
            raise GazeError(f"{path} is no bag: give an .mcap, .db3 or .bag file, or its folder")
        self.path = path
        self.damage: dict[str, str] = {}
        """What is wrong with each file, as far as it has been read."""
        self._scratch: TemporaryDirectory[str] | None = None
        self._parts = [(file.name, *self._open(file)) for file in self._listed_files()]
        self.topics: dict[str, Topic] = {}
        for name, file, storage in self._parts:
            try:
                for topic in storage.topics(file):
                    self._add(topic)
            except Exception as error:
                self._note(name, error)

    def _listed_files(self) -> list[Path]:
        files, metadata = bag_files(self.path), self.path / "metadata.yaml"
        # Its only use is to tell of a part that has gone missing: a killed recorder writes none.
        with suppress(OSError, yaml.YAMLError, KeyError, TypeError):
            content = yaml.safe_load(metadata.read_bytes())["rosbag2_bagfile_information"]
            names = [Path(name).name for name in content["relative_file_paths"]]
            missing = [name for name in names if not (self.path / name).exists()]
            if len(missing) < len(names):  # or they were all renamed
                self.damage |= dict.fromkeys(missing, "is missing")
                files = [file for file in files if file.name in names]
        return files

    def _open(self, file: Path) -> tuple[Path, ModuleType]:
        with file.open("rb") as stream:
            start = stream.read(16)
        if start.startswith(_ZSTD_MAGIC) and file.suffix == ".zstd":
            return self._open(self._decompressed(file))
        for storage in (mcap_file, sqlite_file, ros1_file):
            if start.startswith(storage.MAGIC):
                return file, storage
        if not self.path.is_dir():
            raise GazeError(f"{file} is not an MCAP, SQLite or ROS 1 bag")
        return file, mcap_file  # which reports the damage, and the other parts are still read

    def _decompressed(self, file: Path) -> Path:
        self._scratch = self._scratch or TemporaryDirectory()
        plain = Path(self._scratch.name) / file.stem
        with zstandard.open(file) as source, plain.open("wb") as target:
            try:
                shutil.copyfileobj(source, target)
            except zstandard.ZstdError as error:
                self._note(file.name, error)
        return plain

    def _add(self, topic: Topic) -> None:
        earlier = self.topics.get(topic.name, topic._replace(messages=0)).messages
        count = None if earlier is None or topic.messages is None else earlier + topic.messages
        self.topics[topic.name] = topic._replace(messages=count)

    def _note(self, name: str, error: Exception) -> None:
        self.damage.setdefault(name, f"is cut short or damaged ({type(error).__name__})")

    def of_kind(self, *kinds: str) -> list[Topic]:
        """The topics with messages of these `sensor_msgs` types."""
        wanted = [f"sensor_msgs/msg/{kind}" for kind in kinds]
        return [t for t in self.topics.values() if t.kind in wanted and t.messages != 0]

    def messages(self, topic: Topic) -> Iterator[tuple[int, Any]]:
        """Each message with the time of its recording. What cannot be read goes to `damage`."""
        for name, file, storage in self._parts:
            decode = _decoder(is_ros1=storage is ros1_file)
            try:
                for logged_ns, data in storage.records(file, topic.name):
                    if storage is not ros1_file and data.startswith(_ZSTD_MAGIC):
                        data = zstandard.ZstdDecompressor().decompressobj().decompress(data)
                    yield logged_ns, decode(data, topic.kind)
            except Exception as error:  # each layer of each format has errors of its own
                self._note(name, error)


@cache
def _decoder(is_ros1: bool) -> Any:
    if is_ros1:
        return get_typestore(Stores.ROS1_NOETIC).deserialize_ros1
    return get_typestore(Stores.ROS2_HUMBLE).deserialize_cdr
