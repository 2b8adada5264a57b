"""Output that arrives whole or not at all, and replaces nothing but its own earlier files."""

import csv
import json
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from aicon_gaze.core.errors import GazeError
from aicon_gaze.core.interrupts import uninterrupted
from aicon_gaze.io.tables import as_cell


@contextmanager
def staged(out: Path, command: str, overwrite: bool) -> Iterator[Path]:
    """A folder to write in. When the block has ended well, its files move to `out`."""
    if out.exists() and not out.is_dir():
        raise GazeError(f"--out {out} is a file, not a folder")
    listing = out / f".{command}-files.json"
    earlier = _listed(listing)
    if earlier and not overwrite:
        raise GazeError(
            f"{out} already holds results ({min(earlier)}): "
            "choose another --out, or pass --overwrite"
        )
    # On the same disk as `out`, without making it for nothing.
    nearest = next(folder for folder in (out, *out.absolute().parents) if folder.exists())
    with TemporaryDirectory(prefix=".aicon-gaze-", dir=nearest) as name:
        yield Path(name)
        files = _files(Path(name))
        for file in files:
            if (out / file).exists() and file not in earlier:
                raise GazeError(
                    f"{out / file} exists and is not from `{command}`: choose another --out"
                )
        with uninterrupted():
            _remove(out, earlier)
            out.mkdir(parents=True, exist_ok=True)
            write_json(listing, files)
            for file in files:
                (out / file).parent.mkdir(parents=True, exist_ok=True)
                Path(name, file).replace(out / file)


def _files(folder: Path) -> list[str]:
    return sorted(
        path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file()
    )


def _listed(listing: Path) -> set[str]:
    try:
        return set(json.loads(listing.read_bytes())) & set(_files(listing.parent))
    except (OSError, ValueError, TypeError):
        return set()


def _remove(out: Path, files: Iterable[str]) -> None:
    for file in files:
        (out / file).unlink()
        with suppress(OSError):  # a folder that still holds something stays
            for folder in Path(file).parents[:-1]:
                (out / folder).rmdir()


def write_json(path: Path, content: Any) -> None:
    """If this fails, as on a full disk, what the file held before is still there."""
    partial = path.with_name(f".{path.name}.partial")
    try:
        partial.write_text(json.dumps(content, indent=2) + "\n")
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def write_csv(path: Path, header: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    with path.open("w", newline="", encoding="utf-8") as file:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow(header)
        writer.writerows([as_cell(c) if isinstance(c, str) else c for c in row] for row in rows)
