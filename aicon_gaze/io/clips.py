"""The inputs of a run: videos, folders of frames, still images, bags and tables that list them."""

import math
import os
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from itertools import count
from pathlib import Path

from aicon_gaze.core.arrays import Array
from aicon_gaze.core.camera import ASSUMED_FOV_DEG
from aicon_gaze.core.clock import nanoseconds
from aicon_gaze.core.errors import GazeError
from aicon_gaze.core.signals import Frame
from aicon_gaze.io.bags.bag import bag_files
from aicon_gaze.io.bags.camera import BagCamera
from aicon_gaze.io.digests import content_digest, digest_of
from aicon_gaze.io.frames import Viewing, as_frames, shown
from aicon_gaze.io.given_cues import cue_folders, with_given
from aicon_gaze.io.images import frame_files, is_image, read_image
from aicon_gaze.io.masks import mask_folder
from aicon_gaze.io.tables import read_table
from aicon_gaze.io.video import read_video, video_length

ASSUMED_FPS = 30.0
STILL_DURATION_S = 3.0
_ASSUMED_FOV = f"a field of view of {ASSUMED_FOV_DEG:g} degrees (set --px-per-deg or --fov-deg)"
_TABLE_SUFFIXES = {".csv", ".tsv"}


@dataclass(frozen=True)
class Clip:
    name: str
    path: Path
    viewing: Viewing
    given: Mapping[str, Path] = field(default_factory=dict)
    """The folder of each signal that was computed elsewhere."""

    def signature(self) -> str:
        """A digest that changes with its files' content and with how it is shown."""
        folders = {signal: content_digest([folder]) for signal, folder in self.given.items()}
        return digest_of([content_digest([self.path]), asdict(self.viewing), folders])


@dataclass(frozen=True)
class OpenClip:
    frames: Iterator[Frame]
    expected_frames: int | None
    assumptions: list[str]
    bag: BagCamera | None = None


def list_clips(inputs: Sequence[Path], viewing: Viewing) -> list[Clip]:
    """Name the clips that `inputs` stand for. What `viewing` sets wins over a table's columns."""
    clips: dict[str, Clip] = {}
    for path in inputs:
        is_table = path.suffix.lower() in _TABLE_SUFFIXES
        for clip in _listed(path, viewing) if is_table else [Clip(clip_name(path), path, viewing)]:
            # Names become file names, which some systems compare without case.
            other = clips.setdefault(clip.name.casefold(), clip)
            if other is not clip:
                raise GazeError(
                    f"{other.path} and {clip.path} would both be the clip {clip.name!r}: "
                    "rename one, or name them in a clips.csv"
                )
    return list(clips.values())


def with_folders(clips: Sequence[Clip], cues: Path | None, masks: Path | None) -> list[Clip]:
    """Give each clip its precomputed cues and its true masks."""
    found = []
    for clip in clips:
        given = cue_folders(cues, clip.name, len(clips) == 1) if cues else {}
        if masks:
            given["true_objects"] = mask_folder(masks, clip.name, len(clips) == 1)
        absolute = {signal: folder.absolute() for signal, folder in given.items()}
        found.append(replace(clip, given=absolute))
    return found


def clip_name(path: Path) -> str:
    name = path.resolve().name if path.is_dir() else path.stem
    # It goes into UTF-8 tables, and names a folder of maps.
    return os.fsencode(name if name.strip(".") else path.name).decode(errors="replace")


def _listed(table: Path, viewing: Viewing) -> list[Clip]:
    clips = []
    for row in read_table(table, ("clip", "file")):
        name = row.text("clip")
        if name in {".", ".."} or set(name) & set("/\\\0"):
            raise GazeError(f"{row.place}: the clip {name!r} must be a name, not a path")
        path = table.parent / row.text("file").replace("\\", "/")
        # A video has its own stamps, and the table's rate is only nominal.
        fps = viewing.fps or (row.optional_number("fps") if _is_frames(path) else None)
        is_scaled = viewing.px_per_deg or viewing.fov_deg
        scale = viewing.px_per_deg if is_scaled else row.optional_number("px_per_deg")
        try:
            clips.append(Clip(name, path, replace(viewing, fps=fps, px_per_deg=scale)))
        except GazeError as error:
            raise GazeError(f"{row.place}: {error}") from None
    if not clips:
        raise GazeError(f"{table} lists no clips")
    return clips


def _is_frames(path: Path) -> bool:
    return path.is_dir() and not bag_files(path)


def open_clip(clip: Clip) -> OpenClip:
    opened = _open(clip)
    if not clip.given:
        return opened
    return replace(opened, frames=with_given(opened.frames, clip.given, is_image(clip.path)))


def _open(clip: Clip) -> OpenClip:
    path, viewing = clip.path, clip.viewing
    if not path.exists():
        raise GazeError(f"{path} does not exist")
    if path.is_file() and not path.stat().st_size:
        raise GazeError(f"{path} is empty")
    if bag_files(path):
        return _open_bag(clip)
    assumptions = []
    fps = viewing.fps or ASSUMED_FPS
    length: int | None = None
    if path.is_dir():
        files = frame_files(path)
        pictures, length = (
            _at_rate(fps, range(len(files)), lambda i: read_image(files[i])),
            len(files),
        )
        if not viewing.fps:
            assumptions.append(f"{fps:g} frames a second (set --fps)")
    elif is_image(path):
        still = read_image(path)
        pictures = _at_rate(fps, count(), lambda _: still)
        if not (viewing.duration_s or viewing.max_frames):
            viewing = replace(viewing, duration_s=STILL_DURATION_S)
            assumptions.append(f"a viewing time of {STILL_DURATION_S:g} s (set --duration)")
    else:
        length, own_fps = video_length(path)
        pictures, fps = read_video(path, viewing.fps), viewing.fps or own_fps
    if not (viewing.px_per_deg or viewing.fov_deg):
        assumptions.append(_ASSUMED_FOV)
    limits = length, viewing.max_frames, math.ceil((viewing.duration_s or 0) * fps)
    expected = min(filter(None, limits), default=None)
    return OpenClip(as_frames(pictures, viewing, str(path)), expected, assumptions)


def _open_bag(clip: Clip) -> OpenClip:
    viewing = clip.viewing
    bag = BagCamera(clip.path, viewing.topic, viewing.head)
    assumptions = []
    if not (viewing.px_per_deg or viewing.fov_deg or bag.is_calibrated):
        assumptions.append(_ASSUMED_FOV)
    if bag.has_unknown_joints:
        assumptions.append("a fixed camera, as no known head has these joints (set --head)")
    expected = min(filter(None, (bag.images.messages, viewing.max_frames)), default=None)
    frames = shown((shot.frame for shot in bag.shots(viewing)), viewing)
    return OpenClip(frames, None if viewing.duration_s else expected, assumptions, bag)


def looped(clip: Clip) -> Iterator[tuple[int, Frame]]:
    """Each frame with the time since the one before, for ever."""
    interval_ns = nanoseconds(1 / ASSUMED_FPS)
    if is_image(clip.path):  # read once, rather than on every round
        clip = replace(clip, viewing=replace(clip.viewing, max_frames=sys.maxsize))
    while True:
        last_ns = None
        for frame in open_clip(clip).frames:
            interval_ns = interval_ns if last_ns is None else frame.stamp_ns - last_ns
            last_ns = frame.stamp_ns
            yield interval_ns, frame


def _at_rate(
    fps: float, indices: Iterable[int], picture: Callable[[int], Array]
) -> Iterator[tuple[int, Array]]:
    return ((nanoseconds(index / fps), picture(index)) for index in indices)
