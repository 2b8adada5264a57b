"""Make the gallery's data folder from the photographs that scikit-image ships.

Run `python tools/cut_out_objects.py` after `pip install scikit-image`.
"""

from collections.abc import Iterator
from pathlib import Path

import cv2
import numpy as np
import torch
from PIL import Image
from scipy import ndimage
from skimage import data
from transformers import Sam2Model

from aicon_gaze.core.arrays import Array, size_of
from aicon_gaze.cues.sam.weights import find_weights

FOLDER = Path(__file__).parents[1] / "aicon_gaze" / "head" / "worlds" / "data"
SAM_SIDE = 1024
GLOBE_SIDE = 320
Box = tuple[int, int, int, int]
"""Left, top, right and bottom."""

CREDITS = """\
# Credits

`tools/cut_out_objects.py` makes these files from photographs in scikit-image's `skimage.data`.
Sources, authors and licences are as scikit-image states them.

| Files | Photograph | Source and author | Licence |
| --- | --- | --- | --- |
| `astronaut`, `helmet`, `shuttle`, `patch` | `astronaut` (Eileen Collins) | \
[NASA Great Images](https://flic.kr/p/r9qvLn) | No known copyright restrictions, public domain |
| `cameraman` | `camera` | Lav Varshney | CC0 |
| `cat` | `chelsea` | Stefan van der Walt | CC0 |
| `cup` | `coffee` | Rachel Michetti, courtesy of Pikolo Espresso Bar | CC0 |
| `rocket` | `rocket` | [SpaceX](https://www.flickr.com/photos/spacexphotos/16511594820/) | \
Public domain |
| `gold_coin`, `bronze_coin` | `coins` | \
[Brooklyn Museum Collection](https://www.brooklynmuseum.org/opencollection/archives/image/51611) | \
No known copyright restrictions |
| `red_globe` | `retina` | Mikael Häggström, [Wikimedia Commons]\
(https://commons.wikimedia.org/wiki/File:Fundus_photograph_of_normal_left_eye.jpg) | CC0 1.0 |
| `star_ball` | `hubble_deep_field` | \
NASA, [HubbleSite](http://hubblesite.org/newscenter/archive/releases/2012/37/image/a/) | \
Public domain |

The masks are model-labelled, by SAM 2.1 (`facebook/sam2.1-hiera-tiny`) from box prompts. The
exceptions are `cat`, `red_globe` and `star_ball`, which are plain discs: the cat is framed, and the
other two are shaded as spheres. The coins and the cameraman are tinted, and the rocket is widened.
"""


class Cutter:
    """Cuts objects from one square part of a photograph, enlarged to SAM's own size."""

    def __init__(self, model: Sam2Model, photo: Array, part: Box) -> None:
        left, top, right, _ = part
        self._model = model
        self._origin = np.array([left, top])
        self._scale = SAM_SIDE / (right - left)
        part_pixels = np.array(Image.fromarray(photo).convert("RGB").crop(part))
        self._pixels = cv2.resize(part_pixels, (SAM_SIDE, SAM_SIDE), interpolation=cv2.INTER_CUBIC)
        normal = (self._pixels / 255 - (0.485, 0.456, 0.406)) / (0.229, 0.224, 0.225)
        batch = torch.from_numpy(normal).float().permute(2, 0, 1)[None]
        self._features = model.get_image_embeddings(batch)

    def cut(self, *boxes: Box, above: int | None = None, has_gaps: bool = False) -> Array:
        """What the boxes hold together, as RGBA, down to the photograph's row `above`."""
        corners = (np.reshape(boxes, (-1, 2, 2)) - self._origin) * self._scale
        masks = self._model(
            image_embeddings=self._features,
            input_boxes=torch.from_numpy(corners.reshape(1, -1, 4)).float(),
            multimask_output=False,
        ).pred_masks
        logits = cv2.resize(masks[0, :, 0].amax(0).numpy(), (SAM_SIDE, SAM_SIDE))
        rows = SAM_SIDE if above is None else round((above - self._origin[1]) * self._scale)
        return trim(np.dstack([self._pixels, feather(logits > 0, has_gaps)])[:rows])


def feather(mask: Array, has_gaps: bool) -> Array:
    """The largest piece, smoothed, and drawn in a little to leave the old background behind."""
    mask = cv2.GaussianBlur(mask.astype(np.float32), (0, 0), 2.5) > 0.45
    if not has_gaps:
        mask = ndimage.binary_fill_holes(mask)
    pieces, _ = ndimage.label(mask)
    largest = pieces == 1 + np.bincount(pieces.ravel())[1:].argmax()
    depth = cv2.GaussianBlur(ndimage.distance_transform_edt(largest), (0, 0), 1.5)
    return to_bytes(255 * (depth - 1.5) / 2.5)


def to_bytes(values: Array) -> Array:
    return np.clip(values, 0, 255).round().astype(np.uint8)


def trim(picture: Array) -> Array:
    left, top, width, height = cv2.boundingRect(picture[..., 3].copy())
    return picture[top : top + height, left : left + width]


def tint(picture: Array, gains: tuple[float, float, float], lift: float = 0) -> Array:
    return np.dstack([to_bytes((picture[..., :3] + float(lift)) * gains), picture[..., 3]])


def disc() -> tuple[Array, Array, Array]:
    """x and y from -1 to 1, and the alpha of the disc that they hold."""
    x, y = np.meshgrid(*[np.linspace(-1, 1, GLOBE_SIDE, dtype=np.float32)] * 2)
    return x, y, to_bytes(255 * (1 - np.hypot(x, y)) * GLOBE_SIDE / 4)


def globe(square: Array, gloss: float) -> Array:
    """Wrap a picture round a sphere. Without gloss it has no lit side, and so can roll."""
    x, y, alpha = disc()
    radius = np.clip(np.hypot(x, y), 1e-6, 1)
    reach = (np.arcsin(radius) / (np.pi / 2) / radius + 1) / 2 * (GLOBE_SIDE - 1) / 2
    square = cv2.resize(square, (GLOBE_SIDE, GLOBE_SIDE), interpolation=cv2.INTER_AREA)
    middle = (GLOBE_SIDE - 1) / 2
    wrapped = cv2.remap(square, middle + x * reach, middle + y * reach, cv2.INTER_CUBIC)
    z = np.sqrt(1 - radius**2)
    facing = np.clip(-0.3 * x - 0.5 * y + 0.81 * z if gloss else z, 0, 1)[..., None]
    return np.dstack([to_bytes(wrapped * (0.4 + 0.65 * facing) + gloss * facing**60), alpha])


def framed(square: Array) -> Array:
    """A round portrait in a wooden moulding, for a subject that the photograph crops."""
    x, y, alpha = disc()
    radius = np.hypot(x, y)
    across = np.clip((radius - 0.93) / 0.07, -1, 1)
    light = 0.5 + 0.5 * np.sqrt(1 - across**2) - 0.3 * across * y
    moulding = light[..., None] * (104, 62, 34)
    portrait = cv2.resize(square, (GLOBE_SIDE, GLOBE_SIDE), interpolation=cv2.INTER_CUBIC) * 1.15
    inside = np.clip((0.86 - radius) * GLOBE_SIDE / 3, 0, 1)[..., None]
    return np.dstack([to_bytes(inside * portrait + (1 - inside) * moulding), alpha])


def objects(model: Sam2Model) -> Iterator[tuple[str, Array]]:
    photo = data.astronaut()
    cutter = Cutter(model, photo, (0, 0, 512, 512))
    head, collar, suit = (152, 14, 303, 192), (112, 147, 307, 296), (18, 150, 366, 512)
    yield "astronaut", cutter.cut(head, collar, suit, (18, 14, 366, 512), above=342)
    yield "helmet", cutter.cut((275, 342, 511, 511), (362, 342, 500, 460), above=508)
    stack, orbiter, wing = (352, 0, 462, 274), (354, 76, 458, 256), (354, 180, 392, 234)
    yield "shuttle", Cutter(model, photo, (212, 0, 512, 300)).cut(stack, orbiter, wing, above=238)
    yield "patch", Cutter(model, photo, (90, 305, 250, 465)).cut((132, 347, 209, 424))

    cutter = Cutter(model, data.camera(), (0, 0, 512, 512))
    camcorder, hand = (258, 136, 328, 188), (272, 165, 334, 250)
    mount, pole = (274, 176, 310, 214), (284, 200, 302, 330)
    body, shirt = (0, 62, 332, 511), (160, 150, 192, 212)
    man = cutter.cut(body, shirt, camcorder, hand, mount, pole, above=308, has_gaps=True)
    yield "cameraman", tint(man, (1.1, 0.98, 0.86), lift=12)

    cutter = Cutter(model, data.coffee(), (60, -20, 500, 420))
    cup, saucer, spoon = (170, 16, 412, 305), (75, 70, 482, 390), (324, 64, 426, 328)
    yield "cup", cutter.cut((75, 16, 482, 390), cup, saucer, spoon)

    rocket = Cutter(model, data.rocket(), (170, 115, 470, 415)).cut((309, 126, 332, 408), above=404)
    width, height = size_of(rocket)
    yield "rocket", tint(cv2.resize(rocket, (2 * width, height)), (1.05, 1.08, 1.12), lift=12)

    cutter = Cutter(model, data.coins(), (170, 5, 390, 225))
    yield "gold_coin", tint(cutter.cut((304, 15, 366, 73)), (1.35, 1.05, 0.4))
    yield "bronze_coin", tint(cutter.cut((188, 169, 237, 217)), (1.1, 0.72, 0.42))

    yield "cat", framed(data.chelsea()[:, 88:388])
    yield "red_globe", globe(data.retina()[190:1220, 90:1120], gloss=110)
    stars = data.hubble_deep_field()[230:560, 560:890]
    yield "star_ball", globe(to_bytes(stars * 1.6 + (0, 35, 110)), gloss=0)


@torch.inference_mode()
def main() -> None:
    model = Sam2Model.from_pretrained(find_weights("facebook/sam2.1-hiera-tiny")).eval()
    FOLDER.mkdir(exist_ok=True)
    for name, picture in objects(model):
        image = Image.fromarray(picture)
        image.thumbnail((480, 480), Image.Resampling.LANCZOS)
        image.save(FOLDER / f"{name}.webp", quality=92)
    (FOLDER / "CREDITS.md").write_text(CREDITS, encoding="utf-8")


if __name__ == "__main__":
    main()
