"""Image files, and folders of them."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import cv2
import numpy as np
from PIL import Image, ImageOps

from aicon_gaze.core.arrays import Array
from aicon_gaze.core.errors import GazeError
from aicon_gaze.io.frames import check_size

# FFmpeg would take these for a video, and show one of their tiles.
_PHONE_SUFFIXES = {".heic", ".heif"}
IMAGE_SUFFIXES = _PHONE_SUFFIXES | {
    f".{name}"
    for name in ("avif", "bmp", "jfif", "jpeg", "jpg", "pgm", "png", "ppm", "tif", "tiff", "webp")
}
_BEHIND_TRANSPARENT = (128, 128, 128, 255)


def is_image(path: Path) -> bool:
    return path.suffix.lower() in IMAGE_SUFFIXES


@contextmanager
def _opened(path: Path) -> Iterator[Image.Image]:
    try:
        with Image.open(path) as stored:
            check_size(stored.size, str(path))
            yield stored
    except (OSError, ValueError, SyntaxError, Image.DecompressionBombError) as error:
        cause = "save it as JPEG or PNG" if path.suffix.lower() in _PHONE_SUFFIXES else error
        raise GazeError(f"{path} is not a readable image: {cause}") from error


def read_image(path: Path) -> Array:
    """RGB bytes as a viewer shows them: upright, and on grey where they are transparent."""
    with _opened(path) as stored:
        image = ImageOps.exif_transpose(stored)
        if image.mode.startswith(("I", "F")):
            image = _deep_grey_as_bytes(image)
        if image.has_transparency_data:
            backdrop = Image.new("RGBA", image.size, _BEHIND_TRANSPARENT)
            image = Image.alpha_composite(backdrop, image.convert("RGBA"))
        return np.asarray(image.convert("RGB"))


def _deep_grey_as_bytes(image: Image.Image) -> Image.Image:
    """From 16 bits or real numbers, which `convert` would clip."""
    levels = np.asarray(image)
    white = 1 if image.mode == "F" else 65535
    if not 0 <= levels.min() <= levels.max() <= white:
        raise ValueError(f"it has grey levels outside 0 to {white}")
    grey = np.minimum(levels * np.float32(256 if white == 1 else 1 / 256), 255).astype(np.uint8)
    if "transparency" in image.info:
        grey[levels == image.info["transparency"]] = _BEHIND_TRANSPARENT[0]
    return Image.fromarray(grey)


def write_png(path: Path, values: Array) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(cv2.imencode(".png", values)[1].tobytes())


def read_labels(path: Path) -> Array:
    """A label image: its grey levels or palette indices, or else one label for each colour."""
    with _opened(path) as stored:
        if stored.format == "JPEG":
            raise GazeError(f"{path} is a JPEG, which blurs labels: save masks as PNG")
        image = ImageOps.exif_transpose(stored)
        if len(image.getbands()) == 1:
            return np.asarray(image).astype(np.uint16)
        return np.asarray(image.convert("RGB")) @ np.array([65536, 256, 1], np.int32)


def natural_order(path: Path) -> list[str | int]:
    """A key that sorts f2 before f10."""
    parts = re.split(r"(\d+)", path.name.lower())
    return [int(part) if index % 2 else part for index, part in enumerate(parts)]


def frame_files(folder: Path) -> list[Path]:
    files: dict[str, Path] = {}
    for path in sorted(folder.iterdir()):
        if is_image(path) and not path.name.startswith(".") and not path.is_dir():
            other = files.setdefault(path.stem, path)
            if other is not path:
                raise GazeError(f"{folder} holds a frame twice, as {other.name} and {path.name}")
    if not files:
        raise GazeError(f"the folder {folder} holds no images")
    return sorted(files.values(), key=natural_order)
