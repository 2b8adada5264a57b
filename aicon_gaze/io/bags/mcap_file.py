"""MCAP files: ROS 2's storage from Iron on."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from mcap.reader import SeekingReader
from mcap.records import Channel, Message, Schema
from mcap.stream_reader import StreamReader

from aicon_gaze.io.bags import Record, Topic

MAGIC = b"\x89MCAP"


def topics(path: Path) -> Iterator[Topic]:
    summary = None
    with path.open("rb") as file:
        with suppress(Exception):  # a file that was cut has no summary, and fails in many ways
            summary = SeekingReader(file).get_summary()
        if summary and summary.statistics and summary.channels:
            for channel in summary.channels.values():
                count = summary.statistics.channel_message_counts.get(channel.id, 0)
                yield _topic(channel, summary.schemas, count)
            return
        file.seek(0)
        schemas = {}
        for record in StreamReader(file).records:
            if isinstance(record, Schema):
                schemas[record.id] = record
            elif isinstance(record, Channel):
                yield _topic(record, schemas, None)


def _topic(channel: Channel, schemas: dict[int, Schema], count: int | None) -> Topic:
    kind = schemas[channel.schema_id].name if channel.schema_id in schemas else "no type"
    if channel.message_encoding != "cdr":
        kind += f" as {channel.message_encoding}, which is not ROS 2's encoding"
    return Topic(channel.topic, kind, count)


def records(path: Path, topic: str) -> Iterator[Record]:
    channels = set()
    with path.open("rb") as file:
        for record in StreamReader(file).records:
            if isinstance(record, Channel) and record.topic == topic:
                channels.add(record.id)
            elif isinstance(record, Message) and record.channel_id in channels:
                yield Record(record.log_time, record.data)
