"""Runs a plan's processes where `ros2 launch` is not installed."""

import json
import os
import signal
import subprocess
import sys
import time
from collections.abc import Callable, Mapping, Sequence
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory

from aicon_gaze.core.errors import GazeError
from aicon_gaze.core.interrupts import catch_stop_signals
from aicon_gaze.ros.executables import SUPERVISOR_VARIABLE
from aicon_gaze.ros.plans import Process
from aicon_gaze.ros.restarts import Restarts
from aicon_gaze.ros.shared_memory import free_dead_segments

_GRACE_S = 20.0


def require_ros() -> None:
    if find_spec("rclpy") is None:
        raise GazeError(
            "this command needs ROS 2: source an installation, or run pip install '.[ros]' "
            "in the checkout"
        )


def supervise(plan: Sequence[Process], namespace: str, environment: Mapping[str, str]) -> None:
    """Run until the job ends or a signal comes, then stop all. Raise if any failed for good."""
    stops, restarts = catch_stop_signals(), Restarts(list(plan))
    variables = {**environment, SUPERVISOR_VARIABLE: str(os.getpid())}
    children: dict[str, subprocess.Popen[bytes]] = {}
    with TemporaryDirectory() as folder:

        def start(process: Process) -> None:
            # In a group of its own, Ctrl-C reaches a node only through this process. In a session
            # of its own, Linux would ignore its niceness.
            children[process.node] = subprocess.Popen(
                _command(process, namespace, Path(folder)),
                env=variables,
                stdin=subprocess.DEVNULL,
                preexec_fn=os.setpgrp,
            )

        try:
            for process in plan:
                start(process)
            while not stops and _keep_running(children, restarts, start):
                time.sleep(0.1)
        finally:
            _stop(list(children.values()))
            free_dead_segments()
    failed = [
        f"{name} (status {child.returncode})"
        for name, child in children.items()
        if child.returncode not in (0, -signal.SIGTERM)
    ]
    if failed:
        raise GazeError(f"the graph stopped because a node failed: {', '.join(failed)}")


def _keep_running(
    children: Mapping[str, subprocess.Popen[bytes]],
    restarts: Restarts,
    start: Callable[[Process], None],
) -> bool:
    for node, child in children.items():
        if (status := child.poll()) is not None:
            if (successor := restarts.after(node, status)) is None:
                return False
            print(f"{node} ended with status {status}: restarting it", file=sys.stderr)
            start(successor)
    return True


def _command(process: Process, namespace: str, folder: Path) -> list[str]:
    file = folder / f"{process.node}.yaml"
    # JSON is YAML with every string quoted, so ROS cannot take a name such as 1e3 for a number.
    content = {"/**": {"ros__parameters": process.parameters}}
    file.write_text(json.dumps(content, ensure_ascii=False, indent=1), encoding="utf-8")
    rules = {"__ns": "/" + namespace.lstrip("/"), **process.remappings}
    return [
        *(sys.executable, "-m", "aicon_gaze.ros.executables", process.node),
        *("--ros-args", "--params-file", str(file)),
        *(part for old, new in rules.items() for part in ("-r", f"{old}:={new}")),
    ]


def _stop(children: Sequence[subprocess.Popen[bytes]]) -> None:
    for child in children:
        child.terminate()
    deadline = time.monotonic() + _GRACE_S
    for child in children:
        try:
            child.wait(max(deadline - time.monotonic(), 0))
        except subprocess.TimeoutExpired:
            child.kill()
            child.wait()
