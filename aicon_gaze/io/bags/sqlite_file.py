"""SQLite files: ROS 2's storage up to Humble."""

import sqlite3
import struct
from collections.abc import Iterator
from contextlib import closing, suppress
from pathlib import Path

from aicon_gaze.io.bags import Record, Topic

MAGIC = b"SQLite format 3"


def _connect(path: Path) -> "closing[sqlite3.Connection]":
    # Opening the log of a recorder that was killed needs locks. Without one, nothing is touched.
    mode = "mode=ro" if path.with_name(f"{path.name}-wal").exists() else "immutable=1"
    # A lockstep run reads ahead on another thread than the one that opened the bag.
    uri = f"{path.absolute().as_uri()}?{mode}"
    database = sqlite3.connect(uri, uri=True, check_same_thread=False)
    database.execute("PRAGMA writable_schema = ON")  # or a file that was cut is refused outright
    return closing(database)


def topics(path: Path) -> Iterator[Topic]:
    with _connect(path) as database:
        counts = None
        with suppress(sqlite3.DatabaseError):
            counts = dict(database.execute("SELECT topic_id, COUNT(*) FROM messages GROUP BY 1"))
        for number, name, kind in database.execute("SELECT id, name, type FROM topics").fetchall():
            yield Topic(name, kind, None if counts is None else counts.get(number, 0))


def records(path: Path, topic: str) -> Iterator[Record]:
    query = (
        "SELECT timestamp, data FROM messages "
        "WHERE topic_id IN (SELECT id FROM topics WHERE name = ?) ORDER BY id"
    )
    with _connect(path) as database:
        yield from map(Record._make, database.execute(query, (topic,)))
    with path.open("rb") as file:
        page_bytes, pages = struct.unpack(">16xH10xI", file.read(32))
    # SQLite reads what is missing from the last page as zeros, and says nothing.
    if path.stat().st_size < pages * (65536 if page_bytes == 1 else page_bytes):
        raise EOFError
