"""Folders of true object masks."""

import unicodedata
from collections.abc import Collection, Sequence
from pathlib import Path
from typing import Any

from aicon_gaze.core.arrays import Array
from aicon_gaze.core.errors import GazeError
from aicon_gaze.io.images import frame_files, is_image, read_labels


def clip_folder(root: Path, clip: str) -> Path:
    """Under either spelling of the name's accents, as macOS stores them in two pieces."""
    spellings = (root / unicodedata.normalize(form, clip) for form in ("NFC", "NFD"))
    return next(filter(Path.is_dir, spellings), root / clip)


def mask_folder(masks: Path, clip: str, is_alone: bool) -> Path:
    """The masks of a clip that is alone may lie in `masks` itself."""
    own = clip_folder(masks, clip)
    return masks if is_alone and not own.is_dir() else own


def read_masks(masks: Path, clips: Collection[str]) -> dict[str, Sequence[Array]]:
    """The label images of those clips that have any, each read when it is asked for."""
    folders = {clip: mask_folder(masks, clip, len(clips) == 1) for clip in clips}
    found: dict[str, Sequence[Array]] = {
        clip: _LabelFiles(frame_files(folder))
        for clip, folder in folders.items()
        if folder.is_dir() and any(map(is_image, folder.iterdir()))
    }
    if not found:
        clip = min(clips)
        raise GazeError(
            f"no clip has masks: those of {clip} should be in the folder {masks / clip}"
        )
    return found


class _LabelFiles(Sequence[Array]):
    def __init__(self, files: Sequence[Path]) -> None:
        self._files = files

    def __len__(self) -> int:
        return len(self._files)

    def __getitem__(self, index: Any) -> Any:
        return read_labels(self._files[index])
