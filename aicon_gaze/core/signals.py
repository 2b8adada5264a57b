"""The values that travel between the model's components.

Maps lie on the grid, a small image of the whole view. Each value carries the stamp of the frame
that it describes.
"""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from aicon_gaze.core.arrays import Array, size_of
from aicon_gaze.core.camera import Camera
from aicon_gaze.core.warp import round_to_sources, warp


@dataclass(frozen=True, eq=False)
class Frame:
    stamp_ns: int
    pixels: Array
    """RGB bytes, (height, width, 3)."""
    camera: Camera
    rotation: Array = field(default_factory=lambda: np.eye(3))
    """Turns rays of the camera into directions of the world."""
    given: Mapping[str, Array] = field(default_factory=dict)
    """Signals computed elsewhere, at any size. `flow` leads forward from the frame before."""


@dataclass(frozen=True, eq=False)
class Map:
    """A picture, label image or scalar field."""

    stamp_ns: int
    values: Array


@dataclass(frozen=True, eq=False)
class Flow:
    """The motion since the last processed frame: now(x) = before(x - vectors(x))."""

    stamp_ns: int
    vectors: Array
    """Grid pixels, (rows, columns, 2), the camera's own turn included."""
    camera: Camera
    """The camera at the input's size."""
    rotation: Array
    count: int = 0
    """How many fields came before, which decides how this one is rounded."""

    @cached_property
    def grid(self) -> Camera:
        return self.camera.resized(size_of(self.vectors))

    @cached_property
    def sources(self) -> Array:
        """For each cell, the flat index of the cell that it came from, or `UNSEEN`."""
        return round_to_sources(self.vectors, self.count)

    @cached_property
    def continued_sources(self) -> Array:
        """The same, but all that enters the view continues what lies at the edge."""
        return round_to_sources(self.vectors, self.count, reach=np.inf)

    @cached_property
    def _moved(self) -> dict[tuple[int, float], tuple[Array, Array]]:
        return {}

    def move(self, values: Array, fill: float) -> Array:
        """Warp a map to this frame, once for all observers who carry that very array."""
        key = id(values), fill
        # The entry holds on to `values`, so that no other array can get its id.
        known = self._moved.get(key)
        return (known or self._moved.setdefault(key, (values, warp(values, self.sources, fill))))[1]

    def follows(self, earlier: Flow) -> bool:
        """Whether state built up to `earlier` still applies: time went on, in the same view."""
        return self.stamp_ns > earlier.stamp_ns and self.camera.size == earlier.camera.size


@dataclass(frozen=True, eq=False)
class Embedding:
    """SAM's features of a key frame."""

    stamp_ns: int
    features: Array
    """Half floats, (rows, columns, channels), one cell for 16 x 16 pixels of the upright view."""


@dataclass(frozen=True, eq=False)
class Gaze:
    stamp_ns: int
    ray: Array


@dataclass(frozen=True, eq=False)
class GazeState:
    stamp_ns: int
    object_id: int
    """The object under the gaze, or 0 if there is none."""
    in_saccade: bool
    on_target: bool | None = None
    """Whether the gaze is on what looks like the search target, if there is one."""


@dataclass(frozen=True, eq=False)
class Saccade:
    start_ns: int
    duration_ns: int
    origin: Array
    landing: Array
    """Rays at the frame that reports the saccade."""
    amplitude_deg: float
    target_id: int


@dataclass(frozen=True, eq=False)
class Saccades:
    """The saccades that began since the frame before: at video rates, just one."""

    stamp_ns: int
    events: tuple[Saccade, ...]


@dataclass(frozen=True, eq=False)
class Evidence:
    """The state of the race, one entry for each candidate."""

    stamp_ns: int
    ids: Array
    drift: Array
    level: Array
    """The decision variable as a share of the threshold."""
