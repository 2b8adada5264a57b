"""The commands that start the ROS 2 nodes."""

import os
import shlex
from pathlib import Path
from typing import Any

from aicon_gaze.ros.arguments import ReplayArguments, RobotArguments, SimArguments
from aicon_gaze.ros.plans import replay_plan, robot_plan, sim_plan
from aicon_gaze.ros.supervisor import require_ros, supervise
from aicon_gaze.ros.transport import on_this_machine

_JOBS: dict[str, Any] = {
    "sim": (SimArguments, sim_plan),
    "robot": (RobotArguments, robot_plan),
    "replay": (ReplayArguments, replay_plan),
}


def run_live(job: str, options: dict[str, Any]) -> None:
    """`options` are the launch file's arguments, with None for their defaults."""
    require_ros()
    kind, plan = _JOBS[job]
    given = {n: str(v) if isinstance(v, Path) else v for n, v in options.items() if v is not None}
    given["set"] = shlex.join(given.pop("assignments", []))
    arguments = kind.checked(given, "bad option")
    environment = os.environ if job == "robot" else on_this_machine(os.environ)
    supervise(plan(arguments), arguments.namespace, environment)
