"""Options that several commands have."""

from pathlib import Path
from typing import Annotated

from typer import Option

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

View = Annotated[bool, Option("--view", help="Show the drawing and time series in Rerun.")]
Find = Annotated[Path | None, Option(metavar="IMAGE", help="A picture of a thing to search for.")]
