"""Video files as cameras and editors write them."""

from fractions import Fraction

import av
import numpy as np

MS = Fraction(1, 1000)
RED, GREY = (220, 30, 30), (120, 120, 120)


def marked(width=64, height=48):
    """Grey, with a red top left quarter."""
    pixels = np.full((height, width, 3), GREY, np.uint8)
    pixels[: height // 2, : width // 2] = RED
    return pixels


def noise(count):
    """Pictures that fill a file evenly, so that half of its bytes are half of its frames."""
    return list(np.random.default_rng(0).integers(0, 256, (count, 48, 64, 3), np.uint8))


def encode(
    path,
    pictures,
    codec="libx264",
    pix_fmt="yuv420p",
    times_ms=None,
    prepare=lambda container, stream: None,
    **options,
):
    """At 25 frames a second, or at `times_ms`. `options` are the container's."""
    with av.open(str(path), "w", options=options) as container:
        stream = container.add_stream(codec, 25)
        stream.height, stream.width = pictures[0].shape[:2]
        stream.pix_fmt = pix_fmt
        if times_ms and path.suffix != ".avi":
            stream.codec_context.time_base = MS
        prepare(container, stream)
        for index, picture in enumerate(pictures):
            frame = av.VideoFrame.from_ndarray(picture)
            frame.pts, frame.time_base = times_ms[index] if times_ms else 40 * index, MS
            container.mux(stream.encode(frame))
        container.mux(stream.encode())
    return path


def set_display_matrix(path, a, b, c, d):
    """Write what a phone writes into an MP4's track header."""
    content = bytearray(path.read_bytes())
    start = content.rindex(b"tkhd") + 44
    content[start : start + 20] = (np.array([a, b, 0, c, d]) << 16).astype(">i4").tobytes()
    path.write_bytes(content)


def cut(path, share):
    content = path.read_bytes()
    path.write_bytes(content[: round(share * len(content))])
    return path
