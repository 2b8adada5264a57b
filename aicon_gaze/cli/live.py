"""The commands that start the ROS 2 nodes."""

import os
import shlex
from typing import Any, TypeVar

from aicon_gaze.ros.plans import LiveArguments, RobotArguments, SimArguments, robot_plan, sim_plan
from aicon_gaze.ros.supervisor import require_ros, supervise
from aicon_gaze.ros.transport import on_this_machine

A = TypeVar("A", bound=LiveArguments)


def run_sim(options: dict[str, Any]) -> None:
    arguments = _arguments(SimArguments, options)
    supervise(sim_plan(arguments), arguments.namespace, on_this_machine(os.environ))


def run_robot(options: dict[str, Any]) -> None:
    arguments = _arguments(RobotArguments, options)
    supervise(robot_plan(arguments), arguments.namespace, os.environ)


def _arguments(kind: type[A], options: dict[str, Any]) -> A:
    """The launch arguments that a command's options stand for."""
    require_ros()
    given = {name: value for name, value in options.items() if value is not None}
    given["set"] = shlex.join(given.pop("assignments", []))
    return kind.checked(given, "bad option")
