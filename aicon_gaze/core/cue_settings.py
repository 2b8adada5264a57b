"""Which cues the model has: shared by the boxes that make them and those that read them."""

from typing import Any

from aicon_gaze.core.settings import Settings, setting

CUES = ("appearance", "motion", "semantic", "user", "foveated")
"""In the order of insertion: a later cue paints over an earlier one."""


def _importance(default: float, cue: str) -> Any:
    return setting(default, f"α of the {cue} cue (Eq. 13).", ge=0, le=10)


def _insertion(default: float, cue: str) -> Any:
    description = f"Chance that a particle takes a segment of the {cue} cue."
    return setting(default, description, "per 1/30 s", ge=0, le=1)


class CueWeights(Settings):
    appearance_importance: float = _importance(0.4, "appearance")
    appearance_insertion: float = _insertion(0.01, "appearance")
    motion_importance: float = _importance(0.05, "motion")
    motion_insertion: float = _insertion(0.01, "motion")
    semantic_importance: float = _importance(1.0, "semantic")
    semantic_insertion: float = _insertion(0.3, "semantic")
    foveated_importance: float = _importance(0.6, "foveated")
    foveated_insertion: float = _insertion(0.8, "foveated")
    user_cue: str = setting("", "A function from a picture to labels, as file.py:function.")
    user_importance: float = _importance(1.0, "user's")
    user_insertion: float = _insertion(0.1, "user's")

    def importance(self, cue: str) -> float:
        return getattr(self, f"{cue}_importance")

    def insertion(self, cue: str) -> float:
        return getattr(self, f"{cue}_insertion")

    def uses(self, cue: str) -> bool:
        is_missing = cue == "user" and not self.user_cue
        return bool(self.importance(cue) or self.insertion(cue)) and not is_missing


def switched_off(cue: str) -> dict[str, float]:
    return {f"{cue}_importance": 0.0, f"{cue}_insertion": 0.0}


class ObjectSource(Settings):
    true_objects: bool = setting(
        False, "True masks replace the filter's objects, and their background is one candidate."
    )
