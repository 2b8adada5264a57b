"""The processes of each live job, as plain data for `ros2 launch` and `aicon-gaze` alike."""

import shlex
import time
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from aicon_gaze.core.errors import GazeError
from aicon_gaze.core.settings import setting
from aicon_gaze.cues.sam.weights import find_weights
from aicon_gaze.graph.declaration import GRAPH
from aicon_gaze.graph.parameters import Parameters, load_parameters, parse_assignments
from aicon_gaze.head.profile import NO_HEAD, TOPIC_PATTERN, load_profile
from aicon_gaze.io.clips import Clip, clip_name, open_clip
from aicon_gaze.io.frames import Viewing
from aicon_gaze.io.results import check_folder
from aicon_gaze.io.worlds import open_world
from aicon_gaze.ros.settings import NAMESPACE, SIMULATED_HEAD, HeadSettings, LensSettings

_UNASKED_RECORDING_S = 60.0


@dataclass(frozen=True)
class Process:
    node: str
    parameters: dict[str, Any]
    remappings: dict[str, str] = field(default_factory=dict)


class LiveArguments(LensSettings):
    preset: str = setting("", "A preset's name or path; else head with a head, default without.")
    set: str = setting("", "Changes to the model's parameters: KEY=VALUE, with spaces between.")
    seed: int = setting(0, "Seed of the random numbers.", ge=0, lt=2**63)
    out: str = setting("", "The folder for the results.")
    render: bool = setting(True, "Write the video with gaze and object outlines there too.")
    overwrite: bool = setting(False, "Replace earlier results in that folder.")
    duration: float = setting(0.0, "Time from the first frame to the end; 0 for no end.", "s", ge=0)
    namespace: str = setting(
        NAMESPACE, "The namespace of all nodes.", pattern=r"^/?[A-Za-z]\w*(/[A-Za-z]\w*)*$"
    )


class SimArguments(LiveArguments):
    video: str = setting("", "Play this video, folder of frames or image instead of a head's view.")
    world: str = setting("", "An equirectangular image or video; else the built-in world.")
    head: str = setting("", "The profile of the simulated head, or none; else tiago.")


class RobotArguments(LiveArguments):
    head: str = setting(NO_HEAD, "The head's profile, by name or path; none for a fixed camera.")
    image_topic: str = setting(
        "", "The camera's images, if not the profile's.", pattern=f"^$|{TOPIC_PATTERN}"
    )


def sim_plan(arguments: SimArguments) -> list[Process]:
    if arguments.video and (arguments.world or arguments.head not in ("", NO_HEAD)):
        raise GazeError("a video has no head to turn: give a video, or a world and a head")
    if arguments.video:
        video = Path(arguments.video).expanduser()
        next(open_clip(Clip("", video, Viewing())).frames)
        head, clip, source = NO_HEAD, clip_name(video), Process("video", {"video": str(video)})
    else:
        world = Path(arguments.world).expanduser() if arguments.world else None
        if world:
            open_world(world, arguments.seed)
        head, clip = arguments.head or SIMULATED_HEAD, clip_name(world) if world else "gallery"
        simulated = SIMULATED_HEAD if head == NO_HEAD else head
        own = {"head": simulated, "world": str(world or ""), "seed": arguments.seed}
        source = Process("sim_head", own)
    recording = {}
    if not arguments.out:  # there is always something to look at afterwards
        arguments = arguments.model_copy(update={"out": time.strftime("out/sim-%Y%m%d-%H%M%S")})
        recording = {"duration": _UNASKED_RECORDING_S}
    graph = _graph(arguments, clip, HeadSettings(head=head, simulated=True), recording)
    source.parameters.update(arguments.model_dump(include={"fov_deg", "duration"}))
    source.parameters["wait_for"] = ",".join(process.node for process in graph)
    return [*graph, source]


def robot_plan(arguments: RobotArguments) -> list[Process]:
    graph = _graph(arguments, "camera", HeadSettings(head=arguments.head), {})
    images = arguments.image_topic
    if not images and arguments.head != NO_HEAD:
        images = load_profile(arguments.head).image_topic
    for process in graph:
        if images and process.node in ("flow", "recorder"):
            parent, slash, _ = images.rpartition("/")
            process.remappings.update(image_raw=images, camera_info=f"{parent}{slash}camera_info")
        if process.node == "flow":
            process.parameters["duration"] = arguments.duration
    return graph


def _model_parameters(arguments: LiveArguments, mount: HeadSettings) -> tuple[str, Parameters]:
    try:
        overrides: dict[str, Any] = parse_assignments(shlex.split(arguments.set))
    except ValueError as error:
        raise GazeError(f"set={arguments.set}: {error}") from None
    preset = arguments.preset or ("default" if mount.head == NO_HEAD else "head")
    if mount.head != NO_HEAD:
        overrides = load_profile(mount.head).model_settings(is_commanded=True) | overrides
    return preset, load_parameters(preset, overrides)


def _graph(
    arguments: LiveArguments, clip: str, mount: HeadSettings, recording: dict[str, Any]
) -> list[Process]:
    """All but the source of frames. What can fail does so here, once, before any node starts."""
    preset, parameters = _model_parameters(arguments, mount)
    values = parameters.model_dump()
    model = {"preset": preset, "seed": arguments.seed}
    processes = [
        Process(box.name, model | {name: values[name] for name in box.settings.model_fields})
        for box in GRAPH
    ]
    processes[0].parameters.update(mount.model_dump(), fov_deg=arguments.fov_deg)
    if mount.head != NO_HEAD:
        processes.append(Process("head", mount.model_dump()))
    if arguments.out:
        out = Path(arguments.out).expanduser()
        check_folder(out, [clip] if arguments.render else [], arguments.overwrite)
        own = arguments.model_dump(include={"render", "overwrite"}) | recording
        own["has_head"] = mount.head != NO_HEAD
        processes.append(
            Process("recorder", model | values | own | {"out": str(out), "clip": clip})
        )
    find_weights(parameters.sam_model)
    return processes
