"""The options of every command that runs the model on recordings."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from aicon_gaze.cli.commands.options import Assignments, BagHead, FovDeg, Overwrite, Seed, Topic
from aicon_gaze.core.errors import GazeError

if TYPE_CHECKING:
    from aicon_gaze.graph.lockstep import Options
    from aicon_gaze.io.clips import Clip

Observers = Annotated[int, Option(help="Scanpaths to simulate on each clip.")]


@dataclass(frozen=True)
class Recordings:
    inputs: Annotated[
        list[Path],
        Argument(
            metavar="INPUT...",
            help="Videos, folders of frames, still images, bags or a clips.csv.",
            readable=False,
        ),
    ]
    out: Annotated[Path, Option(metavar="DIR", help="The folder for the results.")]
    overwrite: Overwrite = False
    assignments: Assignments = None
    seed: Seed = 0
    px_per_deg: Annotated[float | None, Option(help="Input pixels in one degree.")] = None
    fov_deg: FovDeg = None
    max_frames: Annotated[int | None, Option(help="Stop each clip after this many.")] = None
    duration: Annotated[
        float | None, Option(help="Seconds of each clip to watch; 3 for a still image.")
    ] = None
    fps: Annotated[float | None, Option(help="The frame rate, in place of a video's own.")] = None
    start: Annotated[
        str | None, Option(metavar="X,Y", help="The first gaze in pixels; else the preset's.")
    ] = None
    topic: Topic = None
    head: BagHead = None
    masks: Annotated[
        Path | None, Option(metavar="DIR", help="True masks: CLIP/*.png, one a frame.")
    ] = None
    cues: Annotated[
        Path | None, Option(metavar="DIR", help="Precomputed cues: CLIP/{flow,saliency,labels}/.")
    ] = None
    cache: Annotated[
        Path | None, Option(metavar="DIR", help="Keep the clips' cues there, for reuse.")
    ] = None
    threads: Annotated[int | None, Option(help="Cores to use; all by default.")] = None
    scheduler: Annotated[
        str | None, Option(metavar="ADDRESS", help="A Dask scheduler, in place of this machine.")
    ] = None
    device: Annotated[
        str | None, Option(metavar="cpu|cuda", help="Where SAM runs; cuda where there is one.")
    ] = None

    def clips(self) -> "list[Clip]":
        from aicon_gaze.io.clips import list_clips, with_folders
        from aicon_gaze.io.frames import Viewing

        shown = self.fps, self.px_per_deg, self.fov_deg, self.duration, self.max_frames
        viewing = Viewing(*shown, self.topic or "", self.head or "")
        return with_folders(list_clips(self.inputs, viewing), self.cues, self.masks)

    def overrides(self) -> dict[str, str]:
        from aicon_gaze.graph.parameters import parse_assignments

        return parse_assignments(self.assignments or []) | (
            {"device": self.device} if self.device else {}
        )

    def options(self, observers: int) -> "Options":
        from aicon_gaze.graph.lockstep import Options
        from aicon_gaze.graph.threads import cores

        return Options(
            observers, self.seed, cores(self.threads), _point(self.start) if self.start else None
        )


def _point(text: str) -> tuple[float, float]:
    try:
        x, y = map(float, text.split(","))
    except ValueError:
        raise GazeError(f"--start {text} must be two numbers, such as 320,240") from None
    return x, y
