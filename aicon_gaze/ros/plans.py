"""The processes of each live job, as plain data for `ros2 launch` and `aicon-gaze` alike.

What can fail does so here, once, before any node starts.
"""

import atexit
import shlex
import time
from dataclasses import dataclass, field, replace
from pathlib import Path
from tempfile import gettempdir
from typing import Any
from uuid import uuid4

from aicon_gaze.core.errors import GazeError
from aicon_gaze.core.yaml_files import CONFIG
from aicon_gaze.cues.sam.weights import find_weights
from aicon_gaze.graph.declaration import GRAPH
from aicon_gaze.graph.parameters import Parameters, load_parameters, parse_assignments
from aicon_gaze.head.profile import NO_HEAD, load_profile
from aicon_gaze.io.bags.camera import BagCamera
from aicon_gaze.io.clips import Clip, clip_name, open_clip
from aicon_gaze.io.frames import Viewing
from aicon_gaze.io.images import read_image
from aicon_gaze.io.rerun_view import check_view
from aicon_gaze.io.results import check_folder
from aicon_gaze.io.worlds import open_world
from aicon_gaze.ros.arguments import LiveArguments, ReplayArguments, RobotArguments, SimArguments
from aicon_gaze.ros.rviz import find_rviz
from aicon_gaze.ros.settings import (
    NAMESPACE,
    SIMULATED_HEAD,
    HeadSettings,
    MonitorSettings,
    PlayerSettings,
)

DEMO_BAG = CONFIG.parent / "rosbags" / "demo"
_UNASKED_RECORDING_S = 60.0


@dataclass(frozen=True)
class Process:
    node: str
    parameters: dict[str, Any]
    remappings: dict[str, str] = field(default_factory=dict)
    ends_job: bool = False
    """Whether the graph ends when this process does, unless it failed."""


@dataclass(frozen=True)
class _Camera:
    clip: str
    mount: HeadSettings
    is_commanded: bool
    source: Process | None = None
    """The node that stands in for it, unless it is real."""
    has_masks: bool = False
    bag: str = ""
    preset: str = "default"
    """For when no head is moved."""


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
    has_masks = not (arguments.video or arguments.world)
    mount = HeadSettings(head=head, simulated=True)
    preset = "default" if arguments.video else "camera"
    camera = _Camera(clip, mount, head != NO_HEAD, source, has_masks, preset=preset)
    return _plan(arguments, camera, "sim")


def robot_plan(arguments: RobotArguments) -> list[Process]:
    has_head = arguments.head != NO_HEAD
    camera = _Camera("camera", HeadSettings(head=arguments.head), has_head, preset="camera")
    plan = _plan(arguments, camera, "robot")
    images = arguments.image_topic or (load_profile(arguments.head).image_topic if has_head else "")
    images = images.removesuffix("/compressed")
    parent, slash, _ = images.rpartition("/")
    for process in plan:
        process.parameters["use_sim_time"] = arguments.use_sim_time
        if images:
            process.remappings.update(image_raw=images, camera_info=f"{parent}{slash}camera_info")
    return plan


def replay_plan(arguments: ReplayArguments) -> list[Process]:
    path = Path(arguments.bag).expanduser() if arguments.bag else DEMO_BAG
    bag = BagCamera(path, arguments.topic, arguments.head)
    next(bag.shots(Viewing()))
    own = arguments.model_dump(include=set(PlayerSettings.model_fields))
    source = Process("player", own | {"bag": str(path), "head": bag.head})
    mount = HeadSettings(head=bag.head, simulated=True)
    camera = _Camera(clip_name(path), mount, False, source, bool(bag.masks), str(path.absolute()))
    plan = _plan(arguments, camera, "replay")
    for process in plan:
        process.parameters["use_sim_time"] = process.node != source.node
        if own_name := _own_name(arguments):  # or two replays would share one clock
            process.remappings["/clock"] = f"/{own_name}/clock"
    return plan


def _own_name(arguments: LiveArguments) -> str:
    """The namespace, unless it is the usual one."""
    name = arguments.namespace.strip("/")
    return "" if name == NAMESPACE else name


def _records(arguments: LiveArguments) -> bool:
    return arguments.record or arguments.record_maps


def _plan(arguments: LiveArguments, camera: _Camera, job: str) -> list[Process]:
    preset, parameters = _model_parameters(arguments, camera)
    values, model = parameters.model_dump(), {"preset": preset, "seed": arguments.seed}
    plan = [
        Process(box.name, model | {name: values[name] for name in box.settings.model_fields})
        for box in GRAPH
    ]
    flow, saliency = (next(p for p in plan if p.node == name) for name in ("flow", "saliency"))
    if arguments.find:
        read_image(picture := Path(arguments.find).expanduser())
        saliency.parameters["find"] = str(picture)
    if parameters.true_objects and (job != "sim" or not camera.has_masks):
        raise GazeError("live, true_objects needs the masks of sim's built-in world")
    flow.parameters.update(camera.mount.model_dump(), fov_deg=arguments.fov_deg)
    if camera.is_commanded:
        plan.append(
            Process("head", camera.mount.model_dump() | {"pause_file": _new_temporary_name()})
        )
    elif job != "sim":
        plan.append(Process("virtual_camera", {}))
    monitor = _monitor_settings(arguments, camera)
    # The recorder is a monitor too, so that no frame is gathered or drawn twice.
    recorders = _recorders(arguments, camera, job, model | values | monitor)
    plan += recorders or [Process("monitor", monitor)]
    if camera.source:
        waits = {"wait_for": ",".join(process.node for process in plan)}
        camera.source.parameters.update(
            arguments.model_dump(include={"fov_deg", "duration"}), **waits
        )
        plan.append(replace(camera.source, ends_job=True))
    elif arguments.duration:
        flow.parameters["duration"] = arguments.duration
        plan[plan.index(flow)] = replace(flow, ends_job=True)
    if arguments.rviz:
        find_rviz()
        plan.append(Process("rviz", {"use_sim_time": False}, ends_job=True))
    find_weights(parameters.sam_model)
    return plan


def _new_temporary_name() -> str:
    """For a file that outlasts a node, but not the process that runs the plan."""
    path = Path(gettempdir()) / f"aicon_gaze-{uuid4().hex}"
    atexit.register(path.unlink, missing_ok=True)
    return str(path)


def _monitor_settings(arguments: LiveArguments, camera: _Camera) -> dict[str, Any]:
    rrd = Path(arguments.rrd).expanduser() if arguments.rrd else None
    if arguments.view or rrd:
        check_view(arguments.view, rrd, arguments.overwrite)
    own = {"has_head": camera.mount.head != NO_HEAD, "rrd": str(rrd or "")}
    return arguments.model_dump(include=set(MonitorSettings.model_fields)) | own


def _model_parameters(arguments: LiveArguments, camera: _Camera) -> tuple[str, Parameters]:
    try:
        overrides: dict[str, Any] = parse_assignments(shlex.split(arguments.set))
    except ValueError as error:
        raise GazeError(f"set={arguments.set}: {error}") from None
    preset = arguments.preset or ("head" if camera.is_commanded else camera.preset)
    if camera.mount.head != NO_HEAD:
        overrides = load_profile(camera.mount.head).model_settings(camera.is_commanded) | overrides
    return preset, load_parameters(preset, overrides)


def _recorders(
    arguments: LiveArguments, camera: _Camera, job: str, model: dict[str, Any]
) -> list[Process]:
    is_asked = bool(arguments.out) or _records(arguments) or arguments.save_maps
    # A simulation always leaves something to look at. A real camera is recorded only on request.
    if not (is_asked or camera.source):
        return []
    name = "-".join(filter(None, [job, *_own_name(arguments).split("/")]))
    out = Path(arguments.out or time.strftime(f"out/{name}-%Y%m%d-%H%M%S")).expanduser()
    check_folder(out, [camera.clip] if arguments.render else [], arguments.overwrite)
    bag = str(out.absolute() / "bag") if _records(arguments) else ""
    if bag and Path(bag).exists():
        raise GazeError(f"{bag} exists, and a bag is never replaced: choose another --out")
    own = {
        **arguments.model_dump(include={"render", "save_maps"}),
        "out": str(out),
        "clip": camera.clip,
        "masks_bag": (camera.bag or bag) if camera.has_masks else "",
        "duration": 0.0 if is_asked else _UNASKED_RECORDING_S,
    }
    bag_settings = {"bag": bag, "maps": arguments.record_maps, **camera.mount.model_dump()}
    return [Process("recorder", model | own), *[Process("bag_recorder", bag_settings)] * bool(bag)]
