"""Options that several commands have."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

Preset = Annotated[str, Option(metavar="NAME|FILE", help="default, paper or a YAML file.")]
Assignments = Annotated[
    list[str] | None,
    Option("--set", metavar="KEY=VALUE", help="Change a parameter (see `aicon-gaze parameters`)."),
]
Seed = Annotated[int, Option(min=0, max=2**63 - 1, help="One seed gives one result in lockstep.")]
Overwrite = Annotated[bool, Option("--overwrite", help="Replace earlier results in --out.")]
FovDeg = Annotated[float | None, Option(help="The horizontal field of view.")]
SaveMaps = Annotated[
    bool, Option("--save-maps", help="Write objects, uncertainty and saliency as PNG.")
]
Topic = Annotated[
    str | None, Option(metavar="NAME", help="A bag's image topic, if it has several.")
]
BagHead = Annotated[
    str | None,
    Option(
        metavar="NAME|FILE", help="The head whose joint states a bag holds; else found by name."
    ),
]

Threads = Annotated[int | None, Option(help="Cores to use; all by default.")]
PxPerDeg = Annotated[float | None, Option(help="Input pixels in one degree.")]
Duration = Annotated[
    float | None, Option(help="Seconds of each clip to watch; 3 for a still image.")
]
Fps = Annotated[float | None, Option(help="The frame rate, in place of a video's own.")]
Observers = Annotated[int, Option(help="Scanpaths to simulate on each clip.")]
Inputs = Annotated[
    list[Path],
    Argument(
        metavar="INPUT...",
        help="Videos, folders of frames, still images, bags or a clips.csv.",
        readable=False,
    ),
]
Masks = Annotated[Path | None, Option(metavar="DIR", help="True masks: CLIP/*.png, one a frame.")]
Cues = Annotated[
    Path | None, Option(metavar="DIR", help="Precomputed cues: CLIP/{flow,saliency,labels}/.")
]
Cache = Annotated[Path | None, Option(metavar="DIR", help="Keep the clips' cues there, for reuse.")]
Scheduler = Annotated[
    str | None, Option(metavar="ADDRESS", help="A Dask scheduler, in place of this machine.")
]
Device = Annotated[
    str | None, Option(metavar="cpu|cuda", help="Where SAM runs; cuda where there is one.")
]
View = Annotated[bool, Option("--view", help="Show the drawing and time series in Rerun.")]
Find = Annotated[Path | None, Option(metavar="IMAGE", help="A picture of a thing to search for.")]
