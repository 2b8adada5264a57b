"""Make the README's animation: the drawing of a simulated head in the built-in world.

Usage: python tools/make_demo_animation.py docs/media/demo.webp
"""

import sys
from pathlib import Path

from built_in_run import explore
from PIL import Image

from aicon_gaze.head.simulated import FRAME_RATE_HZ
from aicon_gaze.viz.overlay import Overlay

START_S, END_S, FRAME_STEP, WIDTH, QUALITY = 2, 8, 3, 840, 40
MAX_BYTES = 2_000_000
CALM = {"threshold": 6}
"""Longer looks than the preset's, so that a reader can follow each race."""


def main(path):
    overlay, pictures = Overlay(with_mosaic=True), []
    for index, (_, signals) in enumerate(explore(END_S, CALM)):
        picture = Image.fromarray(overlay.draw([signals]))
        if index >= START_S * FRAME_RATE_HZ and index % FRAME_STEP == 0:
            picture.thumbnail((WIDTH, WIDTH), Image.Resampling.LANCZOS)
            pictures.append(picture)
    first, *rest = pictures
    frame_ms = round(1000 * FRAME_STEP / FRAME_RATE_HZ)
    first.save(path, save_all=True, append_images=rest, duration=frame_ms, loop=0, quality=QUALITY)
    if path.stat().st_size > MAX_BYTES:
        sys.exit(f"{path} has {path.stat().st_size} bytes, more than {MAX_BYTES}: lower QUALITY")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
