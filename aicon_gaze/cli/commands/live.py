"""`sim`, `robot` and `replay`."""

from dataclasses import dataclass
from typing import Annotated

from typer import Argument, Option

from aicon_gaze.cli.commands.groups import with_groups
from aicon_gaze.cli.commands.options import (
    Assignments,
    BagHead,
    Find,
    FovDeg,
    Overwrite,
    SaveMaps,
    Seed,
    Topic,
    View,
)

LiveOut = Annotated[str | None, Option("--out", metavar="DIR", help="The folder for the results.")]
LivePreset = Annotated[
    str | None, Option(metavar="NAME|FILE", help="Else head, camera or default, as fits.")
]
LiveDuration = Annotated[float | None, Option(help="Seconds from the first frame; else to Ctrl-C.")]
Head = Annotated[
    str | None,
    Option(metavar="NAME|FILE", help="tiago, hsr, flir_ptu, ros2_control, a YAML file or none."),
]
LiveRender = Annotated[bool, Option(help="Write the drawing there, as a video.")]
Rrd = Annotated[str | None, Option(metavar="FILE", help="Save what Rerun would show.")]
Rviz = Annotated[bool, Option("--rviz", help="Show the drawing and the objects in RViz.")]
OverlayHz = Annotated[float | None, Option(help="The most drawings a second; 15 by default.")]
Record = Annotated[bool, Option("--record", help="Record inputs, gaze and commands in OUT/bag.")]
RecordMaps = Annotated[bool, Option("--record-maps", help="Record that bag with all maps too.")]
Namespace = Annotated[str | None, Option(help="The nodes' namespace; aicon_gaze by default.")]


@dataclass(frozen=True)
class Live:
    duration: LiveDuration = None
    fov_deg: FovDeg = None
    out: LiveOut = None
    render: LiveRender = True
    view: View = False
    rrd: Rrd = None
    rviz: Rviz = False
    overlay_hz: OverlayHz = None
    save_maps: SaveMaps = False
    record: Record = False
    record_maps: RecordMaps = False
    overwrite: Overwrite = False
    preset: LivePreset = None
    assignments: Assignments = None
    find: Find = None
    seed: Seed = 0
    namespace: Namespace = None


@with_groups
def sim(
    live: Live,
    video: Annotated[
        str | None, Option(metavar="FILE", help="Play this in a loop, instead of a head's view.")
    ] = None,
    world: Annotated[
        str | None, Option(metavar="FILE", help="An equirectangular image or video to look at.")
    ] = None,
    head: Head = None,
) -> None:
    """Run the ROS 2 nodes with a simulated head or on a video, on this machine only.

    Without --out, the first minute is saved in a new folder under out/.
    """
    _live("sim", **locals())


@with_groups
def robot(
    live: Live,
    head: Head = None,
    image_topic: Annotated[
        str | None, Option(metavar="NAME", help="The camera's images, if not the profile's.")
    ] = None,
    use_sim_time: Annotated[bool, Option("--use-sim-time", help="Follow /clock.")] = False,
) -> None:
    """Run the ROS 2 nodes on a real camera. With --head, they move that head."""
    _live("robot", **locals())


@with_groups
def replay(
    live: Live,
    bag: Annotated[str | None, Argument(help="A bag's folder or file; else the demo bag.")] = None,
    topic: Topic = None,
    head: BagHead = None,
    rate: Annotated[float | None, Option(help="The speed of playback; 1 by default.")] = None,
    loop: Annotated[bool, Option("--loop", help="Start again at the end.")] = False,
) -> None:
    """Play a bag through the ROS 2 nodes, on this machine only. No head is commanded.

    Without --out, the first minute is saved in a new folder under out/.
    """
    _live("replay", **locals())


def _live(job: str, live: Live, **own: object) -> None:
    from aicon_gaze.cli.live import run_live

    run_live(job, own | vars(live))
