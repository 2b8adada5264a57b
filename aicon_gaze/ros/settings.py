"""The nodes' own parameters, and the arguments of the launch files. Needs no ROS."""

from typing import Literal

from aicon_gaze.core.camera import ASSUMED_FOV_DEG, MAX_FOV_DEG
from aicon_gaze.core.settings import Settings, setting

NAMESPACE = "aicon_gaze"


class ModelSettings(Settings):
    preset: str = setting("default", "The preset that the model's parameters start from.")
    seed: int = setting(0, "Seed of the random numbers.", ge=0, lt=2**63)


class CameraSettings(Settings):
    reliability: Literal["auto", "reliable", "best_effort"] = setting(
        "auto", "QoS of the image subscription; auto follows the camera's."
    )
    fov_deg: float = setting(
        ASSUMED_FOV_DEG, "Horizontal field of view where no calibration gives one.", "deg",
        gt=0, le=MAX_FOV_DEG,
    )  # fmt: skip


class SourceSettings(Settings):
    duration: float = setting(0.0, "Time from the first frame to the end; 0 for no end.", "s", ge=0)
    wait_for: str = setting("", "Nodes that must be ready before the first frame, with commas.")


class VideoSettings(Settings):
    video: str = setting("", "A video, folder of frames or still image, played in a loop.")
    fov_deg: float = setting(
        ASSUMED_FOV_DEG, "Its horizontal field of view.", "deg", gt=0, le=MAX_FOV_DEG
    )


class RecorderSettings(Settings):
    out: str = setting("", "The folder for the results.")
    clip: str = setting("camera", "The clip's name in the results.")
    render: bool = setting(True, "Also write the video with gaze and object outlines.")
    overwrite: bool = setting(False, "Replace earlier results in that folder.")
