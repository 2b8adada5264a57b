"""One executable for each node: `ddm_node`, or `python -m aicon_gaze.ros.executables ddm`."""

import gc
import os
import signal
import sys
from collections.abc import Callable
from contextlib import ExitStack
from functools import partial
from importlib import import_module
from typing import Any

from aicon_gaze.core.errors import GazeError
from aicon_gaze.core.interrupts import STOP_SIGNALS, catch_stop_signals, ignore_stop_signals
from aicon_gaze.ros.exit_deadline import exit_within
from aicon_gaze.ros.rviz import become_rviz
from aicon_gaze.ros.shared_memory import free_dead_segments
from aicon_gaze.ros.transport import own_data_port, transport_variables

SUPERVISOR_VARIABLE = "AICON_GAZE_SUPERVISOR"
"""The process that started this node, if the node is to end with it."""
REFUSED = 2
"""The exit status after an error that a restart would not mend."""

_OWN_CLASSES = {
    "bag_recorder": "bag_recorder_node.BagRecorderNode",
    "head": "head_node.HeadNode",
    "monitor": "monitor_node.MonitorNode",
    "player": "player_node.PlayerNode",
    "recorder": "recorder_node.RecorderNode",
    "sim_head": "sim_head_node.SimHeadNode",
    "video": "video_node.VideoNode",
    "virtual_camera": "virtual_camera_node.VirtualCameraNode",
}
_NICENESS = dict.fromkeys(("encoder", "global_segmentation", "monitor", "recorder", "rviz"), 5)
"""Slow work yields to the gaze loop. With more, it would starve on a busy machine."""
_CLOSING_S = 4
"""Fast DDS 3.2 spins for ever if it is closed while it handles a peer's coming or going, as in one
stop of the graph in 50. After 5 s, `ros2 launch` would complain."""


def main(name: str) -> None:
    starting = ExitStack()
    for number in STOP_SIGNALS:
        signal.signal(number, partial(_leave_at_once, starting))
    for variable in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"):
        os.environ.setdefault(variable, "1")
    os.environ.update(transport := transport_variables(os.environ))
    if name == "rviz":
        os.nice(_NICENESS[name])
        become_rviz(sys.argv[1:])
    free_dead_segments()
    gc.disable()  # while imports make millions of objects that all stay
    import rclpy
    from rclpy.signals import SignalHandlerOptions

    from aicon_gaze.ros.spin import spin

    module, kind = _OWN_CLASSES.get(name, "box_node.BoxNode").split(".")
    node_class = getattr(import_module(f"aicon_gaze.ros.{module}"), kind)
    node, status = None, 1
    try:
        with starting:
            starting.enter_context(own_data_port(transport))
            # rclpy's own handlers would interrupt a node in the middle of writing a file.
            rclpy.init(signal_handler_options=SignalHandlerOptions.NO)
            node = node_class(name)
        gc.freeze()  # or each full collection would go through them, and hold up a frame
        gc.enable()
        os.nice(_NICENESS.get(name, 0))
        try:
            spin(node, _stop_condition())
        finally:
            node.finish()
        status = 0
    except (GazeError, OSError) as error:
        print(f"error in {name}: {error}", file=sys.stderr)
        sys.exit(status := REFUSED)
    finally:
        ignore_stop_signals()
        exit_within(_CLOSING_S, status)
        if node is not None:
            node.destroy_node()
        rclpy.try_shutdown()


def _leave_at_once(starting: ExitStack, *_: object) -> None:
    """Until the node is up there is nothing to save, and compiling may take a minute."""
    starting.close()
    os._exit(0)


def _stop_condition() -> Callable[[], bool]:
    stops = catch_stop_signals()
    supervisor = int(os.environ.get(SUPERVISOR_VARIABLE, 0))
    return lambda: bool(stops or (supervisor and os.getppid() != supervisor))


def __getattr__(name: str) -> Any:
    """The entry points in setup.py."""
    if name.startswith("_"):
        raise AttributeError(name)
    return partial(main, name)


if __name__ == "__main__":
    main(sys.argv.pop(1))
