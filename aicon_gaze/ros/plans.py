"""The processes of each live job, as plain data for `ros2 launch` and `aicon-gaze` alike."""

import shlex
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from aicon_gaze.core.camera import ASSUMED_FOV_DEG, MAX_FOV_DEG
from aicon_gaze.core.errors import GazeError
from aicon_gaze.core.settings import setting
from aicon_gaze.cues.sam.weights import find_weights
from aicon_gaze.graph.declaration import GRAPH
from aicon_gaze.graph.parameters import Parameters, load_parameters, parse_assignments
from aicon_gaze.io.clips import Clip, clip_name, open_clip
from aicon_gaze.io.frames import Viewing
from aicon_gaze.io.results import check_folder
from aicon_gaze.ros.settings import NAMESPACE, ModelSettings


@dataclass(frozen=True)
class Process:
    node: str
    parameters: dict[str, Any]
    remappings: dict[str, str] = field(default_factory=dict)


class LiveArguments(ModelSettings):
    set: str = setting("", "Changes to the model's parameters: KEY=VALUE, with spaces between.")
    out: str = setting("", "The folder for the results.")
    render: bool = setting(True, "Write the video with gaze and object outlines there too.")
    overwrite: bool = setting(False, "Replace earlier results in that folder.")
    namespace: str = setting(
        NAMESPACE, "The namespace of all nodes.", pattern=r"^/?[A-Za-z]\w*(/[A-Za-z]\w*)*$"
    )

    def model_parameters(self) -> Parameters:
        try:
            assignments = shlex.split(self.set)
        except ValueError as error:
            raise GazeError(f"set={self.set}: {error}") from None
        return load_parameters(self.preset, parse_assignments(assignments))


class SimArguments(LiveArguments):
    video: str = setting("", "Play this video, folder of frames or image in a loop.")
    fov_deg: float = setting(
        ASSUMED_FOV_DEG, "The horizontal field of view.", "deg", gt=0, le=MAX_FOV_DEG
    )
    duration: float = setting(0.0, "Time from the first frame to the end; 0 for no end.", "s", ge=0)


def sim_plan(arguments: SimArguments) -> list[Process]:
    if not arguments.video:
        raise GazeError("name a video")
    video = Path(arguments.video).expanduser()
    next(open_clip(Clip("", video, Viewing())).frames)
    graph = _graph(arguments, clip_name(video))
    source = {
        "video": str(video.absolute()),
        "fov_deg": arguments.fov_deg,
        "duration": arguments.duration,
        "wait_for": ",".join(process.node for process in graph),
    }
    return [*graph, Process("video", source)]


def _graph(arguments: LiveArguments, clip: str) -> list[Process]:
    """The model's nodes and the recorder. What can fail does so here, once, before any starts."""
    parameters = arguments.model_parameters()
    values = parameters.model_dump()
    model = {"preset": arguments.preset, "seed": arguments.seed}
    processes = [
        Process(box.name, model | {name: values[name] for name in box.settings.model_fields})
        for box in GRAPH
    ]
    if arguments.out:
        out = Path(arguments.out).expanduser()
        check_folder(out, [clip] if arguments.render else [], arguments.overwrite)
        own = arguments.model_dump(include={"render", "overwrite"})
        processes.append(
            Process("recorder", model | values | own | {"out": str(out), "clip": clip})
        )
    find_weights(parameters.sam_model)
    return processes
