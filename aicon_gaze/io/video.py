"""Reading and writing video files, with their true time stamps."""

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from pathlib import Path
from typing import Any

import av
import cv2

from aicon_gaze.core.arrays import Array, Size
from aicon_gaze.core.clock import NS_PER_S
from aicon_gaze.core.errors import GazeError
from aicon_gaze.io.frames import check_size
from aicon_gaze.io.video_display import Display
from aicon_gaze.io.video_ends import is_cut_short

_FALLBACK_FPS = 30
_WRITTEN_TICKS_PER_S = 90_000
_TICK_NS = NS_PER_S // _WRITTEN_TICKS_PER_S + 1
_LONGEST_GAP_NS = 10 * NS_PER_S
_MP4_LAYOUT = {"movflags": "+hybrid_fragmented", "frag_duration": "1000000", "flush_packets": "1"}
"""In fragments of a second until it is closed, so that it plays even if the process is killed.

Moving the index to the front would copy the whole file, for longer than a node gets to stop.
"""


def _open(path: Path) -> Any:
    try:
        # An absolute path is never taken for a URL, and a playlist may name only files.
        container = av.open(
            str(path.absolute()), options={"protocol_whitelist": "file"}, metadata_errors="ignore"
        )
    except av.FFmpegError as error:
        cause = "it is cut short" if is_cut_short(path) else error.strerror
        raise GazeError(f"{path} is not a readable video: {cause}") from error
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
    """Yield rising stamps from 0 with upright RGB pictures. `fps` replaces the file's stamps.

    A file that is cut short or damaged raises only after its readable frames.
    """
    with _open(path) as container:
        stream = container.streams.video[0]
        check_size((stream.width or 1, stream.height or 1), str(path))
        interval_s = 1 / Fraction(fps or stream.guessed_rate or _FALLBACK_FPS)
        display = origin_s = None
        time_s = -interval_s
        for frame in _decoded(container, stream, path):
            if display is None:
                display = Display(frame, stream.sample_aspect_ratio)
                check_size(display.size, str(path))
            # AVI has no stamps for showing, but those for decoding skip a dropped frame too.
            ticks = frame.dts if container.format.name == "avi" else frame.pts
            if fps or ticks is None:
                time_s += interval_s
            else:
                own_s = ticks * stream.time_base
                if origin_s is None or own_s - origin_s <= time_s:  # joined files start again
                    origin_s = own_s - time_s - interval_s
                time_s = own_s - origin_s
            yield round(time_s * NS_PER_S), display.pixels(frame)


def _decoded(container: Any, stream: Any, path: Path) -> Iterator[av.VideoFrame]:
    count, is_cut = 0, is_cut_short(path)
    try:
        for packet in _whole_packets(container, stream, is_cut):
            for frame in stream.decode(packet):
                count += 1
                yield frame
        fault = None
    except (av.FFmpegError, EOFError) as error:
        fault = error
    with suppress(av.FFmpegError):
        for frame in stream.decode(None):  # those that the decoder still holds
            count += 1
            yield frame
    if isinstance(fault, EOFError) or is_cut:
        raise GazeError(f"{path} is cut short: it ends after {count} frames")
    if fault:
        raise GazeError(f"{path} is damaged after {count} frames: {fault.strerror}") from fault


def _whole_packets(container: Any, stream: Any, is_cut: bool) -> Iterator[av.Packet]:
    """Raise EOFError in place of a last packet that lacks bytes, and would give half a picture."""
    doubtful = None
    hides_cuts = is_cut and container.format.name == "mpegts"
    for packet in container.demux(stream):
        if not packet.size:
            continue
        if doubtful is not None:  # not the last: a broadcast's glitch, which the decoder hides
            yield doubtful
        doubtful = packet if packet.is_corrupt or hides_cuts else None
        if doubtful is None:
            yield packet
    if doubtful is not None:
        raise EOFError


class VideoWriter:
    """H.264 in MP4, as browsers play it. Both sides of `size` must be even."""

    def __init__(self, path: Path, size: Size) -> None:
        self._container = av.open(str(path.absolute()), "w", options=_MP4_LAYOUT)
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
