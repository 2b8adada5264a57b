"""A whole clip's scanpaths as data frames."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import pandas as pd

from aicon_gaze.analysis.scanpath import FoveationRow, GazeRow, Scanpath


@dataclass(frozen=True)
class Result:
    """The tables of `foveations.csv` and `gaze.csv`, without the column `clip`."""

    foveations: pd.DataFrame
    gaze: pd.DataFrame


def tabulate(steps: Iterable[Sequence[Mapping[str, Any]]], observers: int) -> Result:
    scanpaths = {number: Scanpath() for number in range(1, observers + 1)}
    gaze = []
    for step in steps:
        camera = step[0]["flow"].camera
        for (number, scanpath), signals in zip(scanpaths.items(), step, strict=True):
            gaze.append((number, *scanpath.add(camera, signals)))
    rows = [(number, *row) for number, path in scanpaths.items() for row in path.finish()]
    foveations = pd.DataFrame(rows, columns=["observer", *FoveationRow._fields])
    # A column of None alone is not yet one of numbers.
    foveations = foveations.astype(dict.fromkeys(FoveationRow._field_defaults, float))
    return Result(foveations, pd.DataFrame(gaze, columns=["observer", *GazeRow._fields]))
