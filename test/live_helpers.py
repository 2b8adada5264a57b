"""Starting the real processes, and listening to them with the real rclpy."""

import os
import signal
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import psutil
import rclpy
from helpers import COMMAND
from rclpy.executors import SingleThreadedExecutor

from aicon_gaze.ros.transport import transport_variables


class Listener:
    def __init__(self, node):
        self.node = node
        self._executor = SingleThreadedExecutor(context=node.context)
        self._executor.add_node(node)

    def collect(self, kind, topic):
        messages = []
        self.node.create_subscription(kind, topic, messages.append, 200)
        return messages

    def spin_until(self, condition, timeout_s=180):
        deadline = time.monotonic() + timeout_s
        while not condition():
            assert time.monotonic() < deadline, "timed out"
            self._executor.spin_once(timeout_sec=0.02)

    def spin_for(self, seconds):
        end = time.monotonic() + seconds
        self.spin_until(lambda: time.monotonic() > end)


@contextmanager
def listening():
    context, before = rclpy.Context(), dict(os.environ)
    os.environ.update(transport_variables(before))
    try:
        rclpy.init(context=context)
        node = rclpy.create_node("test", context=context)
    finally:
        os.environ.clear()
        os.environ.update(before)
    try:
        yield Listener(node)
    finally:
        node.destroy_node()
        rclpy.shutdown(context=context)


@contextmanager
def example(name, folder, environment=os.environ):
    """Run a file of examples/ in `folder`, and yield the path of its output."""
    script, output = Path(__file__).parents[1] / "examples" / f"{name}.py", folder / f"{name}.txt"
    variables = {**environment, **transport_variables(environment)}
    with output.open("w") as file:
        process = subprocess.Popen([sys.executable, script], cwd=folder, env=variables, stdout=file)
    try:
        yield output
    finally:
        process.terminate()
        process.wait(60)


@contextmanager
def started(*arguments, program=COMMAND):
    """Run until the block ends, then press Ctrl-C and expect a clean end."""
    process = subprocess.Popen(
        [program, *map(str, arguments)], stderr=subprocess.PIPE, text=True, start_new_session=True
    )
    try:
        yield process
    finally:
        children = []
        if process.poll() is None:
            children = psutil.Process(process.pid).children(recursive=True)
            os.killpg(process.pid, signal.SIGINT)
        process.log = process.communicate(timeout=60)[1]
        print(process.log)
    assert process.returncode == 0
    assert "Traceback" not in process.log
    assert not [child for child in children if child.is_running()]


def node_process(process, node):
    children = psutil.Process(process.pid).children()
    return next(child for child in children if node in child.cmdline())
