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

IMAGE_SUFFIXES = {".bmp", ".jpeg", ".jpg", ".pgm", ".png", ".ppm", ".tif", ".tiff", ".webp"}
_BEHIND_TRANSPARENT = (128, 128, 128, 255)


def is_image(path: Path) -> bool:
    return path.suffix.lower() in IMAGE_SUFFIXES


@contextmanager
def _opened(path: Path) -> Iterator[Image.Image]:
    try:
        with Image.open(path) as stored:
            check_size(stored.size, str(path))
            yield stored
    except (OSError, ValueError, Image.DecompressionBombError) as error:
        raise GazeError(f"{path} is not a readable image: {error}") from error


def read_image(path: Path) -> Array:
    """RGB bytes as a viewer shows them: upright, and on grey where they are transparent."""
    with _opened(path) as stored:
        image = ImageOps.exif_transpose(stored)
        if image.mode.startswith("I"):  # 16-bit grey, which `convert` would clip
            image = Image.fromarray((np.asarray(image) >> 8).astype(np.uint8))
        if image.has_transparency_data:
            backdrop = Image.new("RGBA", image.size, _BEHIND_TRANSPARENT)
            image = Image.alpha_composite(backdrop, image.convert("RGBA"))
        return np.asarray(image.convert("RGB"))


def write_png(path: Path, values: Array) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(cv2.imencode(".png", values)[1].tobytes())


def read_labels(path: Path) -> Array:
    """A label image: its grey levels or palette indices, or else one label for each colour."""
    with _opened(path) as stored:
        if stored.format == "JPEG":
            raise GazeError(f"{path} is a JPEG, which blurs labels: save masks as PNG")
        if len(stored.getbands()) == 1:
            return np.asarray(stored).astype(np.uint16)
        return np.asarray(stored.convert("RGB")) @ np.array([65536, 256, 1], np.int32)


def natural_order(path: Path) -> list[str | int]:
    """A key that sorts f2 before f10."""
    parts = re.split(r"(\d+)", path.name.lower())
    return [int(part) if index % 2 else part for index, part in enumerate(parts)]


def frame_files(folder: Path) -> list[Path]:
    files = [path for path in folder.iterdir() if is_image(path) and not path.name.startswith(".")]
    if not files:
        raise GazeError(f"the folder {folder} holds no images")
    return sorted(files, key=natural_order)
