"""Parameters of the saccadic decision. docs/model.md says how the defaults were chosen."""

from typing import Any

from aicon_gaze.core.cue_settings import ObjectSource
from aicon_gaze.core.settings import setting


def _reach(side: str) -> Any:
    description = f"How far the head turns {side}. Its profile sets this."
    return setting(0.0, description, "deg", ge=-360, le=360)


class DecisionParameters(ObjectSource):
    threshold: float = setting(
        6.8, "θ, the evidence that sets off a saccade (Eq. 8).", ge=0.1, le=100
    )
    noise: float = setting(0.45, "s, the diffusion's spread (Eq. 8).", "per √(1/30 s)", ge=0, le=10)
    u_min: float = setting(0.5, "The floor of the uncertainty map U′.", ge=0, le=1)
    f_min: float = setting(0.0, "The floor of the feature map F′.", ge=0, le=1)
    sensitivity_sigma: float = setting(
        13.0, "σ of the sensitivity around the gaze.", "deg", ge=0.1, le=360
    )
    blind_deg: float = setting(
        0.37, "σ of a dip in S at the gaze, as what is seen sharply needs no saccade.", "deg",
        ge=0, le=30,
    )  # fmt: skip
    normalisation: float = setting(
        0.93, "Every drift is divided by this power of the largest one of late.", ge=0, le=1
    )
    adaptation_s: float = setting(0.097, "Time constant of that divisor.", "s", gt=0, le=60)
    pace_spread: float = setting(
        0.52, "σ of the logarithm of the race's speed, drawn for each foveation.", ge=0, le=2
    )
    starts_in_centre: bool = setting(True, "The first gaze, unless given; else it is anywhere.")
    uses_uncertainty: bool = setting(True, "If not, U′ is `u_min` everywhere.")
    momentum_ahead: float = setting(
        2.9, "Factor on S in the direction of the last saccade.", ge=0, le=100
    )
    momentum_elsewhere: float = setting(1.0, "Factor on S in other directions.", ge=0, le=100)
    momentum_width_deg: float = setting(
        64.0, "The angle over which the one gives way to the other.", "deg", ge=1, le=180
    )
    presaccadic_share: float = setting(
        0.0, "Share of θ from which S is 1 on the leading object too; 0 for never.", ge=0, le=1
    )
    sensitivity_terms: str = setting("", "Your own terms of S, as file.py:function, with commas.")
    feature_terms: str = setting("", "Your own terms of F, likewise.")
    guidance_weight: float = setting(
        0.98, "Share of F that goes to a sure search target or a relevance of 1.", ge=0, le=1
    )
    steering_s: float = setting(
        1.0, "How long a relevance map or a point from another node lasts.", "s", gt=0, le=60
    )
    pursuit_speed: float = setting(30.0, "The fastest smooth pursuit.", "deg/s", ge=0, le=1000)
    gaze_jitter: float = setting(
        0.008, "Random drift of the gaze along each axis.", "deg per √(1/30 s)", ge=0, le=1
    )
    frame_width_deg: float = setting(
        0.0,
        "Decide as if every frame were this wide; 0 for its true width. Outputs stay true.",
        "deg",
        ge=0,
        le=360,
    )
    habituation: float = setting(
        1.0, "Share of its drift that a foveated object loses.", ge=0, le=1
    )
    habituation_onset_s: float = setting(5.0, "Time constant of that loss.", "s", gt=0, le=3600)
    habituation_s: float = setting(30.0, "Time constant of its recovery.", "s", gt=0, le=3600)
    memory_s: float = setting(
        0.0,
        "How long an object out of view can win a saccade; 0 without a head.",
        "s",
        ge=0,
        le=3600,
    )
    curiosity: float = setting(
        0.0,
        "Drift of a direction that was not in view within `memory_s`.",
        "per 1/30 s",
        ge=0,
        le=10,
    )
    reach_left_deg: float = _reach("left")
    reach_right_deg: float = _reach("right")
    reach_up_deg: float = _reach("up")
    reach_down_deg: float = _reach("down")


TUNABLE = ("threshold", "noise", "u_min", "f_min")
"""Those that may change while the model runs."""
