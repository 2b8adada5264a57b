"""The commands and their options. Each imports its work late, so that `--help` is quick."""

import sys
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from aicon_gaze.core.errors import GazeError

app = typer.Typer(
    help="Makes a camera look around as a person does.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)

Preset = Annotated[str, Option(metavar="NAME|FILE", help="default, paper or a YAML file.")]
Assignments = Annotated[
    list[str] | None,
    Option("--set", metavar="KEY=VALUE", help="Change a parameter (see `aicon-gaze parameters`)."),
]
Seed = Annotated[int, Option(min=0, max=2**63 - 1, help="One seed gives one result in lockstep.")]
Overwrite = Annotated[bool, Option("--overwrite", help="Replace earlier results in --out.")]
FovDeg = Annotated[float | None, Option(help="The horizontal field of view.")]
LiveOut = Annotated[str | None, Option("--out", metavar="DIR", help="The folder for the results.")]
LivePreset = Annotated[
    str | None, Option(metavar="NAME|FILE", help="By default head with a head, else default.")
]
LiveDuration = Annotated[float | None, Option(help="Seconds from the first frame; else to Ctrl-C.")]
Head = Annotated[
    str | None,
    Option(metavar="NAME|FILE", help="tiago, hsr, flir_ptu, ros2_control, a YAML file or none."),
]
LiveRender = Annotated[bool, Option(help="Write the video with gaze and object outlines there.")]
SaveMaps = Annotated[
    bool, Option("--save-maps", help="Write objects, uncertainty and saliency as PNG.")
]
Record = Annotated[bool, Option("--record", help="Record inputs, gaze and commands in OUT/bag.")]
RecordMaps = Annotated[bool, Option("--record-maps", help="Record that bag with all maps too.")]
Topic = Annotated[
    str | None, Option(metavar="NAME", help="A bag's image topic, if it has several.")
]
BagHead = Annotated[
    str | None,
    Option(
        metavar="NAME|FILE", help="The head whose joint states a bag holds; else found by name."
    ),
]
Namespace = Annotated[str | None, Option(help="The nodes' namespace; aicon_gaze by default.")]


@app.command()
def run(
    inputs: Annotated[
        list[Path],
        Argument(
            metavar="INPUT...",
            help="Videos, folders of frames, still images, bags or a clips.csv.",
            readable=False,
        ),
    ],
    out: Annotated[Path, Option(metavar="DIR", help="The folder for the results.")],
    preset: Preset = "default",
    assignments: Assignments = None,
    seed: Seed = 0,
    observers: Annotated[int, Option(help="Scanpaths to simulate on each clip.")] = 1,
    px_per_deg: Annotated[float | None, Option(help="Input pixels in one degree.")] = None,
    fov_deg: FovDeg = None,
    max_frames: Annotated[int | None, Option(help="Stop each clip after this many.")] = None,
    duration: Annotated[
        float | None, Option(help="Seconds of each clip to watch; 3 for a still image.")
    ] = None,
    fps: Annotated[float | None, Option(help="The frame rate, in place of a video's own.")] = None,
    start: Annotated[
        str | None, Option(metavar="X,Y", help="The first gaze in pixels; else anywhere.")
    ] = None,
    topic: Topic = None,
    head: BagHead = None,
    save_maps: SaveMaps = False,
    render: Annotated[
        bool, Option("--render", help="Write each clip with gaze and object outlines.")
    ] = False,
    threads: Annotated[int | None, Option(help="Cores to use; all by default.")] = None,
    device: Annotated[str | None, Option(metavar="cpu|cuda", help="Where SAM runs.")] = None,
    overwrite: Overwrite = False,
) -> None:
    """Simulate scanpaths on recordings, frame by frame. Needs no ROS."""
    from aicon_gaze.cli.run import run_clips
    from aicon_gaze.graph.lockstep import Options
    from aicon_gaze.graph.parameters import load_parameters, parse_assignments
    from aicon_gaze.graph.threads import available_cores
    from aicon_gaze.io.clips import list_clips
    from aicon_gaze.io.frames import Viewing

    overrides = parse_assignments(assignments or []) | ({"device": device} if device else {})
    parameters = load_parameters(preset, overrides)
    threads = available_cores() if threads is None else threads
    options = Options(observers, seed, threads, _point(start) if start else None)
    clips = list_clips(
        inputs, Viewing(fps, px_per_deg, fov_deg, duration, max_frames, topic or "", head or "")
    )
    outputs = {"render": render, "save_maps": save_maps, "overwrite": overwrite}
    if not run_clips(clips, out, preset, parameters, options, **outputs):
        raise typer.Exit(1)


def _point(text: str) -> tuple[float, float]:
    try:
        x, y = map(float, text.split(","))
    except ValueError:
        raise GazeError(f"--start {text} must be two numbers, such as 320,240") from None
    return x, y


@app.command()
def sim(
    video: Annotated[
        str | None, Option(metavar="FILE", help="Play this in a loop, instead of a head's view.")
    ] = None,
    world: Annotated[
        str | None, Option(metavar="FILE", help="An equirectangular image or video to look at.")
    ] = None,
    head: Head = None,
    duration: LiveDuration = None,
    fov_deg: FovDeg = None,
    out: LiveOut = None,
    render: LiveRender = True,
    save_maps: SaveMaps = False,
    record: Record = False,
    record_maps: RecordMaps = False,
    overwrite: Overwrite = False,
    preset: LivePreset = None,
    assignments: Assignments = None,
    seed: Seed = 0,
    namespace: Namespace = None,
) -> None:
    """Run the ROS 2 nodes with a simulated head or on a video, on this machine only.

    Without --out, the first minute is saved in a new folder under out/.
    """
    _live("sim", locals())


@app.command()
def robot(
    head: Head = None,
    image_topic: Annotated[
        str | None, Option(metavar="NAME", help="The camera's images, if not the profile's.")
    ] = None,
    use_sim_time: Annotated[bool, Option("--use-sim-time", help="Follow /clock.")] = False,
    duration: LiveDuration = None,
    fov_deg: FovDeg = None,
    out: LiveOut = None,
    render: LiveRender = True,
    save_maps: SaveMaps = False,
    record: Record = False,
    record_maps: RecordMaps = False,
    overwrite: Overwrite = False,
    preset: LivePreset = None,
    assignments: Assignments = None,
    seed: Seed = 0,
    namespace: Namespace = None,
) -> None:
    """Run the ROS 2 nodes on a real camera. With --head, they move that head."""
    _live("robot", locals())


@app.command()
def replay(
    bag: Annotated[str | None, Argument(help="A bag's folder or file; else the demo bag.")] = None,
    topic: Topic = None,
    head: BagHead = None,
    rate: Annotated[float | None, Option(help="The speed of playback; 1 by default.")] = None,
    loop: Annotated[bool, Option("--loop", help="Start again at the end.")] = False,
    duration: LiveDuration = None,
    fov_deg: FovDeg = None,
    out: LiveOut = None,
    render: LiveRender = True,
    save_maps: SaveMaps = False,
    record: Record = False,
    record_maps: RecordMaps = False,
    overwrite: Overwrite = False,
    preset: LivePreset = None,
    assignments: Assignments = None,
    seed: Seed = 0,
    namespace: Namespace = None,
) -> None:
    """Play a bag through the ROS 2 nodes, on this machine only. No head is commanded.

    Without --out, the first minute is saved in a new folder under out/.
    """
    _live("replay", locals())


def _live(job: str, options: dict[str, object]) -> None:
    from aicon_gaze.cli.live import run_live

    run_live(job, options)


@app.command()
def evaluate(
    runs: Annotated[list[Path], Argument(metavar="RUN_DIR...", help="The --out of each run.")],
    out: Annotated[Path, Option(metavar="DIR", help="The folder for the figures and the report.")],
    masks: Annotated[
        Path | None, Option(metavar="DIR", help="True masks: CLIP/*.png, one for each frame.")
    ] = None,
    overwrite: Overwrite = False,
) -> None:
    """Set runs side by side, in metrics.json and report.html."""
    from aicon_gaze.cli.evaluate import evaluate

    evaluate(runs, out, masks, overwrite)


@app.command()
def train_saliency(
    data: Annotated[Path, Argument(help="A folder with clips.csv and fixations.csv.")],
    out: Annotated[Path, Option(metavar="DIR", help="The folder for the weights and their note.")],
    held_out: Annotated[
        float, Option(min=0, max=1, help="The share of images, from the end, kept for scoring.")
    ] = 0.2,
    epochs: Annotated[int, Option(min=1, max=1000)] = 10,
    seed: Seed = 0,
    assignments: Assignments = None,
) -> None:
    """Train the saliency readout on still images with human fixations."""
    from aicon_gaze.cli.train_saliency import train_saliency
    from aicon_gaze.graph.parameters import load_parameters, parse_assignments

    parameters = load_parameters("default", parse_assignments(assignments or []))
    train_saliency(data, out, parameters, held_out, epochs, seed)


@app.command()
def parameters() -> None:
    """Print every parameter of the model, as a Markdown table."""
    from aicon_gaze.graph.parameters import parameter_table

    print(parameter_table())


def main() -> None:
    try:
        app()
    except (GazeError, OSError) as error:
        print(f"error: {error}", file=sys.stderr)
        sys.exit(1)
