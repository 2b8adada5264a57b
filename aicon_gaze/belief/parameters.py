"""Parameters of the particle filter. The defaults are the paper's (Table 1)."""

from typing import Any

from aicon_gaze.core.settings import Settings, setting


def _importance(default: float, cue: str) -> Any:
    return setting(default, f"α of the {cue} cue (Eq. 13).", ge=0, le=10)


def _insertion(default: float, cue: str) -> Any:
    description = f"Chance that a particle takes a segment of the {cue} cue."
    return setting(default, description, "per 1/30 s", ge=0, le=1)


class FilterParameters(Settings):
    particles: int = setting(50, "Segmentations in the belief.", ge=2, le=2000)
    appearance_importance: float = _importance(0.4, "appearance")
    appearance_insertion: float = _insertion(0.025, "appearance")
    motion_importance: float = _importance(0.05, "motion")
    motion_insertion: float = _insertion(0.025, "motion")
    semantic_importance: float = _importance(1.0, "semantic")
    semantic_insertion: float = _insertion(0.1, "semantic")
    foveated_importance: float = _importance(0.6, "foveated")
    foveated_insertion: float = _insertion(0.8, "foveated")
    cue_max_age_s: float = setting(
        5.0, "How long flow carries a cue that nothing replaces.", "s", ge=0, le=60
    )
    boundary_threshold: float = setting(
        0.125, "Boundary likelihood above which objects are parted.", gt=0, lt=1
    )
    min_object_area: int = setting(
        100, "Regions up to this size, on a grid of 240 rows, are no objects.", "px²",
        ge=64, le=20000,
    )  # fmt: skip
    id_discount: float = setting(0.2, "β, the discount on each older map (Eq. 15).", gt=0, le=1)
    ids_follow_flow: bool = setting(True, "Carry past object maps along the flow before matching.")
    recognition: bool = setting(False, "Also match IDs by colour, to objects seen at any time.")
