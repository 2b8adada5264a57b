"""Parameters of the particle filter."""

from aicon_gaze.core.cue_settings import CueWeights, ObjectSource
from aicon_gaze.core.settings import setting


class FilterParameters(ObjectSource, CueWeights):
    particles: int = setting(50, "Segmentations in the belief.", ge=2, le=2000)
    cue_max_age_s: float = setting(
        5.0, "How long flow carries a cue that nothing replaces.", "s", ge=0, le=60
    )
    boundary_threshold: float = setting(
        0.3, "Boundary likelihood above which objects are parted.", gt=0, lt=1
    )
    min_object_area: int = setting(
        100, "Regions up to this size, on a grid of 240 rows, are no objects.", "px²",
        ge=64, le=20000,
    )  # fmt: skip
    id_discount: float = setting(0.2, "β, the discount on each older map (Eq. 15).", gt=0, le=1)
    ids_follow_flow: bool = setting(True, "Carry past object maps along the flow before matching.")
    recognition: bool = setting(False, "Also match IDs by colour, to objects seen at any time.")
