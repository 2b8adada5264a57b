"""Flow, saliency and masks that other programs have computed: a folder each, a file a frame."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from itertools import repeat
from pathlib import Path

import cv2
import numpy as np

from aicon_gaze.core.arrays import Array
from aicon_gaze.core.errors import GazeError
from aicon_gaze.core.labels import MAX_LABEL
from aicon_gaze.core.signals import Frame
from aicon_gaze.io.images import IMAGE_SUFFIXES, natural_order, read_image, read_labels
from aicon_gaze.io.masks import clip_folder

_SIGNAL_OF_FOLDER = {
    "flow": "flow",
    "saliency": "given_saliency",
    "labels": "semantic",
    "appearance": "appearance",
    "motion": "motion",
}
_SUFFIXES = {".flo", ".npy", *IMAGE_SUFFIXES}
_UNKNOWN_FLOW = 1e9
"""The .flo format's mark for a pixel without a vector."""


def cue_folders(root: Path, clip: str, is_alone: bool) -> dict[str, Path]:
    """By signal. `root` may be a run's folder, and for a single clip that clip's own."""
    for place in (clip_folder(root / "maps", clip), clip_folder(root, clip), *[root] * is_alone):
        found = {
            s: place / name for name, s in _SIGNAL_OF_FOLDER.items() if (place / name).is_dir()
        }
        if found:
            return found
    raise GazeError(f"{root / clip} should hold one of the folders {', '.join(_SIGNAL_OF_FOLDER)}")


def _files(folder: Path) -> list[Path]:
    if not folder.is_dir():
        raise GazeError(f"the folder {folder} does not exist")
    files = [p for p in folder.iterdir() if p.suffix.lower() in _SUFFIXES and p.name[0] != "."]
    kinds = sorted({path.suffix.lower() for path in files})
    if len(kinds) != 1:
        found = " and ".join(kinds) or "none"
        raise GazeError(f"{folder} must hold one kind of file, one for each frame, but has {found}")
    return sorted(files, key=natural_order)


def with_given(
    frames: Iterable[Frame], folders: Mapping[str, Path], is_still: bool
) -> Iterator[Frame]:
    streams = {signal: _maps(signal, folder, is_still) for signal, folder in folders.items()}
    for index, frame in enumerate(frames):
        # The first field leads into the second frame.
        given = {s: next(maps) for s, maps in streams.items() if index or s != "flow"}
        for signal, values in given.items():
            (rows, columns), (width, height) = values.shape[:2], frame.camera.size
            if signal == "flow" and abs(columns * height / (rows * width) - 1) > 0.1:
                raise GazeError(
                    f"the flow in {folders[signal]} is {columns}x{rows}, "
                    f"which is not the shape of the {width}x{height} frames"
                )
        yield replace(frame, given=given)


def _maps(signal: str, folder: Path, is_still: bool) -> Iterator[Array]:
    files, numbers = _files(folder), {0: 0}
    readers = {"flow": _flow, "given_saliency": _saliency}
    read = readers.get(signal, lambda path: _labels(path, numbers))
    yield from repeat(read(files[0])) if is_still and len(files) == 1 else map(read, files)
    raise GazeError(f"{folder} has only {len(files)} files, and the clip goes on")


def _array(path: Path) -> Array:
    try:
        values = np.squeeze(np.load(path, allow_pickle=False))
    except (OSError, ValueError, EOFError) as error:
        raise GazeError(f"{path} is not a readable array of numbers: {error}") from error
    if values.dtype.kind not in "biuf" or not values.size or not np.isfinite(values).all():
        raise GazeError(f"{path} must hold finite numbers")
    return values


def _flow(path: Path) -> Array:
    vectors = _array(path) if path.suffix.lower() == ".npy" else cv2.readOpticalFlow(str(path))
    if vectors is None or vectors.ndim != 3 or 2 not in vectors.shape[::2]:
        raise GazeError(f"{path} is not flow: a .flo file, or an array (height, width, 2)")
    if vectors.shape[2] != 2:  # as torch has it
        vectors = np.moveaxis(vectors, 0, -1)
    return np.ascontiguousarray(np.where(np.abs(vectors) < _UNKNOWN_FLOW, vectors, 0), np.float32)


def _saliency(path: Path) -> Array:
    if path.suffix.lower() != ".npy":
        return cv2.cvtColor(read_image(path), cv2.COLOR_RGB2GRAY)
    values = _array(path)
    if values.ndim != 2 or values.min() < 0:
        raise GazeError(f"{path} must be (height, width) and nowhere negative: no log density")
    return values


def _labels(path: Path, numbers: dict[int, int]) -> Array:
    """Colours and other large labels get small numbers, which they keep from frame to frame."""
    labels = _array(path) if path.suffix.lower() == ".npy" else read_labels(path)
    if labels.ndim != 2 or (labels.dtype.kind == "f" and (labels % 1).any()):
        raise GazeError(f"{path} must be whole numbers of shape (height, width), 0 for no object")
    if len(numbers) == 1 and 0 <= labels.min() <= labels.max() <= MAX_LABEL:
        return labels.astype(np.uint16)
    found, places = np.unique(labels, return_inverse=True)
    small = [numbers.setdefault(label, len(numbers)) for label in found.tolist()]
    if len(numbers) > MAX_LABEL:
        raise GazeError(f"{path} and the files before it have over {MAX_LABEL} different labels")
    return np.array(small, np.uint16)[places].reshape(labels.shape)
