"""The cues that do not depend on the gaze."""

from collections.abc import Sequence

import numpy as np

from aicon_gaze.core.arrays import Array, Size, resize_labels
from aicon_gaze.core.carry import Carried, Trail
from aicon_gaze.core.clock import Schedule
from aicon_gaze.core.errors import GazeError
from aicon_gaze.core.labels import MAX_LABEL
from aicon_gaze.core.plugins import load_function
from aicon_gaze.core.signals import Embedding, Map
from aicon_gaze.core.warp import UNSEEN
from aicon_gaze.cues.low_level import appearance_segments, motion_segments, world_motion
from aicon_gaze.cues.parameters import CueParameters
from aicon_gaze.cues.sam.model import sam_for
from aicon_gaze.cues.semantic import semantic_segments
from aicon_gaze.cues.upright import Upright


class GlobalSegmentation:
    def __init__(self, parameters: CueParameters, trail: Trail) -> None:
        self._parameters = parameters
        self._trail = trail
        self._upright = Upright(parameters.image_rotation_deg)
        self._sam = sam_for(parameters)
        self._picture_schedule = Schedule(parameters.low_level_interval_s)
        self._motion_schedule = Schedule(parameters.low_level_interval_s)
        self._earlier = Carried(trail, fill=UNSEEN)
        self._user_cue = load_function(parameters.user_cue) if parameters.uses("user") else None
        self._segmented: tuple[Array, Array] | None = None

    def step(self, view: Sequence[Map], embedding: Sequence[Embedding]) -> dict[str, object]:
        flow, scale = self._trail.flow, self._parameters.low_level_scale
        uses = self._parameters.uses
        cues: dict[str, object] = {}
        if view and self._picture_schedule.is_due(view[-1].stamp_ns):
            stamp_ns, pixels = view[-1].stamp_ns, view[-1].values
            self._picture_schedule.mark(stamp_ns)
            if uses("appearance"):
                cues["appearance"] = Map(
                    stamp_ns, appearance_segments(pixels, flow.grid.size, scale)
                )
            if self._user_cue:
                cues["user"] = Map(
                    stamp_ns, _checked(self._user_cue(pixels.copy()), flow.grid.size)
                )
        if (
            uses("motion")
            and self._trail.interval_s
            and self._motion_schedule.is_due(flow.stamp_ns)
        ):
            self._motion_schedule.mark(flow.stamp_ns)
            motion = world_motion(flow.vectors, self._trail.turn_motion())
            segments = motion_segments(motion, self._trail.interval_s, scale)
            cues["motion"] = Map(flow.stamp_ns, segments)
        earlier = self._earlier.update(()) if self._parameters.steady_masks else None
        if embedding and uses("semantic"):
            cues["semantic"] = semantic = self._semantic(embedding[-1], earlier)
            if self._parameters.steady_masks:
                self._earlier.update([Map(semantic.stamp_ns, semantic.values.astype(np.int32))])
        return cues

    def _semantic(self, key: Embedding, earlier: Array | None) -> Map:
        if self._segmented is None or key.features is not self._segmented[0]:
            grid = self._upright.size(self._trail.flow.grid.size)
            if earlier is not None:
                earlier = self._upright.picture(
                    self._trail.carry_back(earlier, key.stamp_ns, UNSEEN)
                )
            labels = semantic_segments(self._sam, key.features, grid, self._parameters, earlier)
            self._segmented = key.features, self._upright.undo(labels)
        return Map(key.stamp_ns, self._segmented[1])


def _checked(labels: object, grid: Size) -> Array:
    values = np.asarray(labels)
    is_labels = values.ndim == 2 and values.size and values.dtype.kind in "biu"
    if not (is_labels and values.min() >= 0 and values.max() <= MAX_LABEL):
        raise GazeError(
            f"user_cue must return an image of whole numbers from 0 to {MAX_LABEL}, "
            f"not {values.dtype} of shape {values.shape}"
        )
    return resize_labels(values.astype(np.uint16), grid)
