"""The nodes' own parameters. Needs no ROS."""

from typing import Literal

from aicon_gaze.core.camera import ASSUMED_FOV_DEG, MAX_FOV_DEG
from aicon_gaze.core.settings import Settings, setting
from aicon_gaze.head.profile import NO_HEAD

NAMESPACE = "aicon_gaze"
SIMULATED_HEAD = "tiago"


class NodeSettings(Settings):
    restarts: int = setting(0, "How often this node has been started again.", ge=0)


class PauseSettings(Settings):
    pause_file: str = setting("", "Exists while the head is paused, so that a restart keeps it so.")


class ModelSettings(Settings):
    preset: str = setting("default", "The preset that the model's parameters start from.")
    seed: int = setting(0, "Seed of the random numbers.", ge=0, lt=2**63)


class SearchSettings(Settings):
    find: str = setting("", "A picture of a thing to search for.")


class LensSettings(Settings):
    fov_deg: float = setting(
        ASSUMED_FOV_DEG, "Horizontal field of view, where no calibration gives one.", "deg",
        gt=0, le=MAX_FOV_DEG,
    )  # fmt: skip


class CameraSettings(LensSettings):
    reliability: Literal["auto", "reliable", "best_effort"] = setting(
        "auto", "QoS of the image subscription; auto follows the camera's."
    )
    duration: float = setting(0.0, "End this long after the first image; 0 for never.", "s", ge=0)


class HeadSettings(Settings):
    head: str = setting(NO_HEAD, "The head's profile, by name or path; none for a fixed camera.")
    simulated: bool = setting(False, "Use the simulated head's topics, under sim/.")


class SimHeadSettings(LensSettings):
    head: str = setting(SIMULATED_HEAD, "The profile of the head to simulate, by name or path.")
    world: str = setting("", "An equirectangular image or video; empty for the built-in world.")
    seed: int = setting(0, "Arranges the built-in world.", ge=0, lt=2**63)


class SourceSettings(Settings):
    duration: float = setting(0.0, "Time from the first frame to the end; 0 for no end.", "s", ge=0)
    wait_for: str = setting("", "Nodes that must be ready before the first frame, with commas.")


class VideoSettings(LensSettings):
    video: str = setting("", "A video, folder of frames or still image, played in a loop.")


class PlayerSettings(LensSettings):
    bag: str = setting("", "A bag's folder or file; the demo bag if replay is given none.")
    topic: str = setting("", "Its image topic, if it has several.")
    head: str = setting("", "The profile of the head whose joints it holds; else found by name.")
    rate: float = setting(1.0, "The speed of playback.", ge=0.01, le=100)
    loop: bool = setting(False, "Start again at the end.")


class VirtualCameraSettings(Settings):
    crop: float = setting(
        0.5, "The crop's width and height, as a share of the frame's.", gt=0, le=1
    )


class BagRecorderSettings(Settings):
    bag: str = setting("", "The new folder for the bag.")
    maps: bool = setting(False, "Also record objects, uncertainty, saliency and the cues.")


class ViewSettings(Settings):
    view: bool = setting(False, "Show the drawing, time series and the head's pose in Rerun.")
    rrd: str = setting("", "Save what Rerun would show in this file.")
    overlay_hz: float = setting(15.0, "The most drawings a second.", "Hz", gt=0, le=120)


class MonitorSettings(ViewSettings):
    has_head: bool = setting(False, "Add a strip of the surroundings to the drawing.")
    overwrite: bool = setting(False, "Replace earlier results.")


class RecorderSettings(Settings):
    out: str = setting("", "The folder for the results.")
    clip: str = setting("camera", "The clip's name in the results.")
    render: bool = setting(True, "Also write the drawing as a video.")
    save_maps: bool = setting(False, "Also write objects, uncertainty and saliency as PNG.")
    masks_bag: str = setting("", "A bag with true masks of these frames, for `evaluate`.")
    duration: float = setting(0.0, "Stop writing after this long; 0 for never.", "s", ge=0)
