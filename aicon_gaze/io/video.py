"""Reading and writing video files, with their true time stamps."""

from collections.abc import Iterator
from fractions import Fraction
from pathlib import Path
from typing import Any

import av
import cv2
import numpy as np

from aicon_gaze.core.arrays import Array, Size
from aicon_gaze.core.clock import NS_PER_S, nanoseconds
from aicon_gaze.core.errors import GazeError
from aicon_gaze.io.frames import check_size

_FALLBACK_FPS = 30
_WRITTEN_TICKS_PER_S = 90_000
_TICK_NS = NS_PER_S // _WRITTEN_TICKS_PER_S + 1
_LONGEST_GAP_NS = 10 * NS_PER_S


def _open(path: Path) -> Any:
    try:
        # An absolute path is never taken for a URL, and a playlist may name only files.
        container = av.open(str(path.absolute()), options={"protocol_whitelist": "file"})
    except av.FFmpegError as error:
        raise GazeError(f"{path} is not a readable video: {error.strerror}") from error
    streams = container.streams.video
    # FFmpeg would draw a text file as a video of a terminal.
    if not streams or not streams[0].codec_context or container.format.name == "tty":
        container.close()
        raise GazeError(f"{path} holds no video")
    return container


def video_length(path: Path) -> tuple[int | None, float]:
    """The number of frames, where the file tells, and the nominal frame rate."""
    with _open(path) as container:
        stream = container.streams.video[0]
        fps = float(stream.guessed_rate or _FALLBACK_FPS)
        estimate = round((container.duration or 0) / av.time_base * fps)
        return stream.frames or estimate or None, fps


def read_video(path: Path, fps: float | None = None) -> Iterator[tuple[int, Array]]:
    """Yield rising stamps from 0 with upright RGB pictures. `fps` replaces the file's stamps."""
    with _open(path) as container:
        stream = container.streams.video[0]
        check_size((stream.width or 1, stream.height or 1), str(path))
        nominal_fps = float(stream.guessed_rate or _FALLBACK_FPS)
        if container.format.name == "avi":
            fps = fps or nominal_fps  # AVI has a fixed rate, and its stamps are in decoding order
        size: dict[str, int] = {}
        origin_ns = stamp_ns = None
        index = 0
        try:
            for frame in container.decode(stream):
                size = size or {"width": frame.width, "height": frame.height}
                if fps or frame.pts is None:
                    own_ns = nanoseconds(index / (fps or nominal_fps))
                else:
                    own_ns = round(frame.pts * frame.time_base * NS_PER_S)
                if origin_ns is None or stamp_ns is None:
                    origin_ns = own_ns
                elif own_ns - origin_ns <= stamp_ns:  # joined files start their clock again
                    origin_ns = own_ns - stamp_ns - nanoseconds(1 / nominal_fps)
                stamp_ns = own_ns - origin_ns
                pixels = frame.to_ndarray(format="rgb24", **size)
                yield stamp_ns, np.rot90(pixels, round(frame.rotation / 90))
                index += 1
        except av.FFmpegError as error:
            raise GazeError(f"{path} is damaged after {index} frames: {error.strerror}") from error


class VideoWriter:
    """H.264 in MP4, as browsers play it. Both sides of `size` must be even."""

    def __init__(self, path: Path, size: Size) -> None:
        self._container = av.open(str(path.absolute()), "w", options={"movflags": "+faststart"})
        options = {"preset": "ultrafast", "crf": "23", "bf": "0"}
        self._stream: Any = self._container.add_stream("libx264", _FALLBACK_FPS, options)
        self._stream.width, self._stream.height = size
        self._stream.pix_fmt = "yuv420p"
        self._stream.codec_context.time_base = Fraction(1, _WRITTEN_TICKS_PER_S)
        self._stream.codec_context.thread_count = 1
        self._last_ns: int | None = None
        self._time_ns = 0

    def write(self, stamp_ns: int, pixels: Array) -> None:
        if self._last_ns is not None:
            interval_ns = stamp_ns - self._last_ns
            is_jump = not 0 < interval_ns <= _LONGEST_GAP_NS
            self._time_ns += NS_PER_S // _FALLBACK_FPS if is_jump else max(interval_ns, _TICK_NS)
        self._last_ns = stamp_ns
        planes: Array = cv2.cvtColor(pixels, cv2.COLOR_RGB2YUV_I420)
        frame = av.VideoFrame.from_ndarray(planes, "yuv420p")
        frame.pts, frame.time_base = (
            round(self._time_ns * _WRITTEN_TICKS_PER_S / NS_PER_S),
            Fraction(1, _WRITTEN_TICKS_PER_S),
        )
        self._container.mux(self._stream.encode(frame))

    def close(self) -> None:
        with self._container:
            self._container.mux(self._stream.encode())
