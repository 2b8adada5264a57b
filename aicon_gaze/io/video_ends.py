"""Whether a video file has all the bytes that it announces.

FFmpeg takes an early end for the end. Its frame counts and durations cannot tell either: in whole
files they differ from what it decodes, after trimming or where the sound lasts longer.
"""

from pathlib import Path
from typing import BinaryIO

_FURTHEST_SEEK = 2**40
_MATROSKA = b"\x1a\x45\xdf\xa3"
_TS_SYNC = b"G"
_TS_LAYOUTS = (188, 0), (192, 4)
"""A packet's size and the place of its sync byte, in broadcasts and from camcorders."""
_UNKNOWN_RIFF_SIZE = 0xFFFFFFFF
_MP4_BOXES = b"ftyp free mdat meta moof moov sidx skip styp uuid wide".split()


def is_cut_short(path: Path) -> bool:
    """Only MP4, MOV, AVI, Matroska, WebM and MPEG-TS tell: their outer parts have known sizes."""
    if not path.is_file():
        return False
    size = path.stat().st_size
    with path.open("rb") as file:
        start = file.read(1024)
        for packet, sync in _TS_LAYOUTS:
            if start[sync::packet].startswith(4 * _TS_SYNC):
                file.seek(size - size % packet + sync)
                return file.read(1) == _TS_SYNC
        file.seek(0)
        return (_matroska_end if start.startswith(_MATROSKA) else _parts_end)(file) > size


def _parts_end(file: BinaryIO) -> int:
    """Follow AVI's chunks or MP4's boxes up to anything else, such as a maker's trailer."""
    end = 0
    while header := file.read(16):
        size = 0
        if header[:4] == b"RIFF":
            size = int.from_bytes(header[4:8], "little")
            size = 0 if size == _UNKNOWN_RIFF_SIZE else size + 8
        elif header[4:8] in _MP4_BOXES:
            size = int.from_bytes(header[:4], "big")
            size = int.from_bytes(header[8:], "big") if size == 1 else size
        if size < 8:  # also a part that was streamed, and lasts as long as the file
            break
        end += size
        file.seek(min(end, _FURTHEST_SEEK))
    return end


def _matroska_end(file: BinaryIO) -> int:
    """The end of the second element, the segment that follows the header."""
    end = 0
    for _ in range(2):
        file.seek(min(end + 4, _FURTHEST_SEEK))
        field = file.read(8) or b"\0"
        length = 9 - field[0].bit_length()
        unknown = (1 << 7 * length) - 1
        size = int.from_bytes(field[:length], "big") & unknown
        if size == unknown:
            break
        end += 4 + length + size
    return end
