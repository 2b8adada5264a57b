"""Short names that follow from content."""

import hashlib
import json
from collections.abc import Iterable
from functools import lru_cache
from pathlib import Path


def digest_of(values: object) -> str:
    return hashlib.sha256(json.dumps(values, sort_keys=True).encode()).hexdigest()[:32]


def content_digest(paths: Iterable[Path]) -> str:
    """Of files, and of the files in folders with their names."""
    files = []
    for path in paths:
        for file in sorted(path.iterdir()) if path.is_dir() else [path]:
            if file.is_file():
                state = file.stat()
                name = "" if file == path else file.name
                files.append((file.absolute(), name, (state.st_size, state.st_ctime_ns)))
    return _read_digest(tuple(files))


@lru_cache(maxsize=1024)
def _read_digest(files: tuple[tuple[Path, str, object], ...]) -> str:
    """Each trial of a fit asks again. A file's state is in the key, so a change is noticed."""
    digest = hashlib.sha256()
    for file, name, _ in files:
        digest.update(name.encode(errors="replace"))
        with file.open("rb") as content:
            while block := content.read(1 << 20):
                digest.update(block)
    return digest.hexdigest()
