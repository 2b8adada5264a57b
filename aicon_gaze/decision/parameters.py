"""Parameters of the saccadic decision."""

from aicon_gaze.core.settings import Settings, setting


class DecisionParameters(Settings):
    threshold: float = setting(
        4.0, "θ, the evidence that sets off a saccade (Eq. 8).", ge=0.1, le=100
    )
    noise: float = setting(0.4, "s, the diffusion's spread (Eq. 8).", "per √(1/30 s)", ge=0, le=10)
    u_min: float = setting(1 / 3, "The floor of the uncertainty map U′.", ge=0, le=1)
    f_min: float = setting(0.0, "The floor of the feature map F′.", ge=0, le=1)
    sensitivity_sigma: float = setting(
        7.0, "σ of the sensitivity around the gaze.", "deg", ge=0.1, le=360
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
