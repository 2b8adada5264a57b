"""Short names that follow from content."""

import hashlib
import json
from collections.abc import Iterable
from pathlib import Path


def digest_of(values: object) -> str:
    return hashlib.sha256(json.dumps(values, sort_keys=True).encode()).hexdigest()[:32]


def content_digest(paths: Iterable[Path]) -> str:
    digest = hashlib.sha256()
    for path in paths:
        for file in sorted(path.iterdir()) if path.is_dir() else [path]:
            if file.is_file():
                digest.update(b"" if file == path else file.name.encode(errors="replace"))
                with file.open("rb") as content:
                    while block := content.read(1 << 20):
                        digest.update(block)
    return digest.hexdigest()
