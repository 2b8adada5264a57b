"""The arguments of the launch files, which are also the options of their commands."""

from aicon_gaze.core.settings import setting
from aicon_gaze.head.profile import NO_HEAD, TOPIC_PATTERN
from aicon_gaze.ros.settings import (
    NAMESPACE,
    LensSettings,
    PlayerSettings,
    SearchSettings,
    ViewSettings,
)


class LiveArguments(LensSettings, ViewSettings, SearchSettings):
    preset: str = setting("", "A preset's name or path; else head, camera or default, as fits.")
    set: str = setting("", "Changes to the model's parameters: KEY=VALUE, with spaces between.")
    seed: int = setting(0, "Seed of the random numbers.", ge=0, lt=2**63)
    out: str = setting("", "The folder for the results.")
    render: bool = setting(True, "Write the drawing there too, as a video.")
    rviz: bool = setting(False, "Show the drawing and the objects in RViz.")
    save_maps: bool = setting(False, "Write objects, uncertainty and saliency there as PNG.")
    record: bool = setting(False, "Record inputs, gaze and commands there, in the folder bag.")
    record_maps: bool = setting(False, "Record that bag with the cues and all other maps.")
    overwrite: bool = setting(False, "Replace earlier results in that folder, but never a bag.")
    duration: float = setting(0.0, "Time from the first frame to the end; 0 for no end.", "s", ge=0)
    namespace: str = setting(NAMESPACE, "The namespace of all nodes.", pattern=TOPIC_PATTERN)


class SimArguments(LiveArguments):
    video: str = setting("", "Play this video, folder of frames or image instead of a head's view.")
    world: str = setting("", "An equirectangular image or video; else the built-in world.")
    head: str = setting("", "The profile of the simulated head, or none; else tiago.")


class RobotArguments(LiveArguments):
    head: str = setting(NO_HEAD, "The head's profile, by name or path; none for a fixed camera.")
    image_topic: str = setting(
        "", "The camera's images, if not the profile's.", pattern=f"^$|{TOPIC_PATTERN}"
    )
    use_sim_time: bool = setting(False, "Follow /clock, as under a simulator or ros2 bag play.")


class ReplayArguments(LiveArguments, PlayerSettings):
    pass
