"""What the decision sees from the present gaze: the maps F′, U′ and S, each built from terms."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache

import cv2
import numpy as np

from aicon_gaze.core.arrays import Array
from aicon_gaze.core.camera import Camera
from aicon_gaze.core.errors import GazeError
from aicon_gaze.core.plugins import load_function, split_names
from aicon_gaze.decision.parameters import DecisionParameters


@dataclass(frozen=True)
class Outlook:
    """The maps of one frame, and the gaze on them."""

    parameters: DecisionParameters
    grid: Camera
    objects: Array
    uncertainty: Array
    saliency: Array
    gaze_px: Array
    time_s: float = 0.0
    rotation: Array = field(default_factory=lambda: np.eye(3))
    heading: float | None = None
    """The last saccade's direction in radians, clockwise from the right."""
    anticipated: Array | None = None
    """The mask of the likely next target."""
    guidance: Array | None = None
    """What a task wants looked at, in [0, 1]."""

    @cached_property
    def freedom(self) -> float:
        """The share of its drift that all else keeps beside that."""
        strength = 0 if self.guidance is None else float(self.guidance.max())
        return (1 - self.parameters.guidance_weight) ** strength

    def sees(self, directions: Array) -> Array:
        """Which world directions lie in the view, clear of its edges, where the cues have been."""
        pixels = self.grid.pixel(directions @ self.rotation)
        columns, rows = self.grid.clip(pixels).astype(int).T
        is_inside = np.abs(pixels / self.grid.size - 0.5).max(axis=-1) < 0.45
        return is_inside & (self.uncertainty[rows, columns] < 1)

    @property
    def perceived_share(self) -> float:
        """How much of the view the cues have reached. After a turn they lag behind."""
        return float(np.mean(self.uncertainty[::8, ::8] < 1))

    @property
    def deg_per_px(self) -> float:
        return decision_deg_per_px(self.parameters, self.grid)

    @cached_property
    def sensitivity(self) -> Array:
        return sensitivity_map(self)

    @cached_property
    def foveated_id(self) -> int:
        in_view = self.grid.contains(self.gaze_px)
        return int(self.objects[self.grid.cell(self.gaze_px)]) if in_view else 0


def decision_deg_per_px(parameters: DecisionParameters, grid: Camera) -> float:
    """The scale that decisions use, which is not the true one if `frame_width_deg` is set."""
    return (parameters.frame_width_deg or grid.fov_deg) / grid.width


Term = Callable[[Array, Outlook], Array]
"""Takes the map built so far and returns the next. It may change S in place, but not F."""


def _compose(start: Array, terms: Sequence[Term], users: str, outlook: Outlook) -> Array:
    for term in terms:
        start = term(start, outlook)
    for name in split_names(users):
        start = np.array(load_function(name)(start.copy(), outlook), np.float32)
        if start.shape != outlook.objects.shape or not 0 <= start.min() <= start.max() < np.inf:
            raise GazeError(f"{name} must return a finite map of the grid's size, nowhere negative")
    return start


def lift(values: Array, floor: float) -> Array:
    """Scale [0, 1] to [floor, 1]."""
    if not floor:
        return values
    lifted = values * np.float32(1 - floor)
    return np.add(lifted, np.float32(floor), out=lifted)


def gaussian(sigmas: Array) -> Array:
    """With a peak of 1, and a floor that keeps products clear of slow denormal numbers."""
    return np.exp(-np.minimum(0.5 * sigmas**2, 25), dtype=np.float32)


def feature_floor(features: Array, outlook: Outlook) -> Array:
    return lift(features, outlook.parameters.f_min)


def guided_features(features: Array, outlook: Outlook) -> Array:
    if outlook.guidance is None:
        return features
    return outlook.freedom * features + (1 - outlook.freedom) * outlook.guidance


def guided_attention(sensitivity: Array, outlook: Outlook) -> Array:
    """Attention to a feature reaches across the whole view."""
    return sensitivity if outlook.guidance is None else np.maximum(sensitivity, outlook.guidance)


def eccentricity(sensitivity: Array, outlook: Outlook) -> Array:
    """G_S."""
    along_x, along_y = _profiles(outlook, outlook.parameters.sensitivity_sigma / outlook.deg_per_px)
    return sensitivity * along_y[:, None] * along_x


def blind_spot(sensitivity: Array, outlook: Outlook) -> Array:
    """Small saccades are rare. Only the cells within three σ are touched."""
    if not outlook.parameters.blind_deg:
        return sensitivity
    sigma_px = outlook.parameters.blind_deg / outlook.deg_per_px
    (row, column), reach = outlook.grid.cell(outlook.gaze_px), math.ceil(3 * sigma_px)
    rows, columns = (slice(max(at - reach, 0), at + reach + 1) for at in (row, column))
    along_x, along_y = _profiles(outlook, sigma_px)
    sensitivity[rows, columns] *= 1 - along_y[rows, None] * along_x[columns]
    return sensitivity


def _profiles(outlook: Outlook, sigma_px: float) -> list[Array]:
    """A Gaussian around the gaze, along x and along y."""
    sides = zip(outlook.grid.size, outlook.gaze_px, strict=True)
    return [gaussian((np.arange(side) - at) / sigma_px) for side, at in sides]


def object_spread(sensitivity: Array, outlook: Outlook) -> Array:
    """Attention spreads evenly over the foveated object."""
    if not outlook.foveated_id:
        return sensitivity
    return np.maximum(sensitivity, outlook.objects == outlook.foveated_id, out=sensitivity)


def presaccadic_attention(sensitivity: Array, outlook: Outlook) -> Array:
    if outlook.anticipated is None:
        return sensitivity
    return np.maximum(sensitivity, outlook.anticipated > 0, out=sensitivity)


def momentum(sensitivity: Array, outlook: Outlook) -> Array:
    """What lies ahead of the last saccade is favoured (section 3.5)."""
    p, (width, height) = outlook.parameters, outlook.grid.size
    if outlook.heading is None or p.momentum_ahead == p.momentum_elsewhere == 1:
        return sensitivity
    off_deg = np.abs((_BEARINGS_DEG - np.degrees(outlook.heading) + 180) % 360 - 180)
    factors = np.interp(
        off_deg, (0, p.momentum_width_deg), (p.momentum_ahead, p.momentum_elsewhere)
    )
    row, column = outlook.grid.cell(outlook.gaze_px)
    bearings = _bearings(width, height)[height - row :, width - column :][:height, :width]
    return np.multiply(sensitivity, cv2.LUT(bearings, factors.astype(np.float32)), out=sensitivity)


@lru_cache(maxsize=4)
def _bearings(width: int, height: int) -> Array:
    """Each cell's direction from the middle of a double grid, as an index of `_BEARINGS_DEG`."""
    down, right = np.mgrid[-height:height, -width:width]
    return (np.rint(np.arctan2(down, right) * 128 / np.pi) % 256).astype(np.uint8)


_BEARINGS_DEG = np.arange(256) * 360 / 256

FEATURE_TERMS: tuple[Term, ...] = (feature_floor, guided_features)
SENSITIVITY_TERMS: tuple[Term, ...] = (
    eccentricity,
    object_spread,
    presaccadic_attention,
    guided_attention,
    blind_spot,
    momentum,
)


def feature_map(outlook: Outlook) -> Array:
    """F′."""
    return _compose(outlook.saliency, FEATURE_TERMS, outlook.parameters.feature_terms, outlook)


def sensitivity_map(outlook: Outlook) -> Array:
    """S."""
    users = outlook.parameters.sensitivity_terms
    return _compose(np.ones((1, 1), np.float32), SENSITIVITY_TERMS, users, outlook)
