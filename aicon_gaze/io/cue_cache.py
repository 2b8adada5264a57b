"""A clip's gaze-independent cues, kept between runs. docs/experiments.md describes the format."""

import json
import shutil
import zipfile
from collections.abc import Callable, Collection
from contextlib import closing, suppress
from pathlib import Path
from uuid import uuid4

import numpy as np

from aicon_gaze.core.camera import Camera
from aicon_gaze.core.lens import Lens
from aicon_gaze.core.signals import Embedding, Flow, Map
from aicon_gaze.cues.parameters import MeasurementParameters
from aicon_gaze.graph.lockstep import Signals, Stream
from aicon_gaze.graph.parameters import Parameters
from aicon_gaze.io.clips import Clip
from aicon_gaze.io.digests import content_digest, digest_of

FORMAT_VERSION = 1
"""Raise it also when the stored boxes come to compute anything else from the same parameters."""
_INDEX = "cues.json"
_FLOW_PARTS = ("clock", "flow", "camera", "rotation")
_DAMAGE = (OSError, ValueError, KeyError, TypeError, EOFError, zipfile.BadZipFile)


class CacheEntry:
    """Its name follows from all that the cues depend on, so that it can never be stale."""

    def __init__(self, cache: Path, clip: Clip, parameters: Parameters) -> None:
        own_files = (
            parameters.sam_model,
            parameters.user_cue.rpartition(":")[0],
            clip.viewing.head,
        )
        self._description = {
            "format_version": FORMAT_VERSION,
            "clip": clip.signature(),
            "parameters": parameters.model_dump(
                include={*MeasurementParameters.model_fields, "user_cue"}
            ),
            "own_files": content_digest(Path(name).expanduser() for name in own_files if name),
        }
        self.folder = cache / digest_of(self._description)

    def stream(self, measure: Callable[[], Stream], needed: Collection[str]) -> Stream:
        """Read the `needed` signals. From where that fails, measure and store them anew."""
        done = 0
        with suppress(*_DAMAGE):
            for index in range(json.loads((self.folder / _INDEX).read_bytes())["frames"]):
                yield _read(self.folder / f"{index:06}.npz", needed)
                done += 1
            return
        shutil.rmtree(self.folder, ignore_errors=True)
        with closing(self._stored(measure())) as fresh:
            yield from (signals for index, signals in enumerate(fresh) if index >= done)

    def _stored(self, stream: Stream) -> Stream:
        partial, frames = self.folder.with_suffix(f".{uuid4().hex}.partial"), 0
        partial.mkdir(parents=True)
        try:
            with closing(stream):
                for frames, signals in enumerate(stream, start=1):
                    _write(partial / f"{frames - 1:06}.npz", signals)
                    yield signals
            (partial / _INDEX).write_text(json.dumps(self._description | {"frames": frames}))
            with suppress(OSError):  # another process was first, with the same content
                partial.rename(self.folder)
        finally:
            shutil.rmtree(partial, ignore_errors=True)


def _write(path: Path, signals: Signals) -> None:
    flow = signals["flow"]
    parts = (flow.stamp_ns, flow.count), flow.vectors, _numbers(flow.camera), flow.rotation
    arrays: Signals = dict(zip(_FLOW_PARTS, parts, strict=True))
    arrays |= {name: value.values for name, value in signals.items() if isinstance(value, Map)}
    if "embedding" in signals:
        arrays["embedding"] = signals["embedding"].features
    np.savez(path, **arrays)


def _read(path: Path, needed: Collection[str]) -> Signals:
    with np.load(path, allow_pickle=False) as stored:
        clock, vectors, camera, rotation = (stored[part] for part in _FLOW_PARTS)
        stamp_ns, count = clock.tolist()
        signals: Signals = {
            "flow": Flow(stamp_ns, vectors, _camera(*camera.tolist()), rotation, count)
        }
        for name in set(stored.files).intersection(needed).difference(_FLOW_PARTS):
            signals[name] = (Embedding if name == "embedding" else Map)(stamp_ns, stored[name])
    return signals


def _numbers(camera: Camera) -> list[float]:
    lens = [camera.lens.is_fisheye, *camera.lens.coefficients] if camera.lens else []
    return [*camera.size, camera.fx, camera.fy, camera.cx, camera.cy, camera.is_screen, *lens]


def _camera(width: float, height: float, *numbers: float) -> Camera:
    fx, fy, cx, cy, is_screen, *rest = numbers
    lens = Lens(tuple(rest[1:]), bool(rest[0])) if rest else None
    return Camera(int(width), int(height), fx, fy, cx, cy, bool(is_screen), lens)
