"""RViz with this package's configuration, started like one of its nodes."""

import os
import shutil
from collections.abc import Sequence
from pathlib import Path
from typing import NoReturn

from aicon_gaze.core.errors import GazeError

CONFIGURATION = Path(__file__).parent / "data" / "aicon_gaze.rviz"


def find_rviz() -> str:
    if program := shutil.which("rviz2"):
        return program
    raise GazeError(
        "rviz2 is not on the PATH: source a ROS 2 installation that has it, or use --view"
    )


def become_rviz(ros_arguments: Sequence[str]) -> NoReturn:
    """It keeps this process's environment, and so the nodes' transport."""
    program = find_rviz()
    os.execv(program, [program, "-d", str(CONFIGURATION), *ros_arguments])
