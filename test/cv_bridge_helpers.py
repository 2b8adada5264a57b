"""Debian's cv_bridge, beside this environment's ROS 2 messages."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

_DEBIAN = Path("/usr/lib/python3/dist-packages")


def cv_bridge_environment(folder):
    """It needs Debian's NumPy 1 and OpenCV, but Debian's messages are those of ROS 1."""
    folder.mkdir()
    for pattern in ("cv_bridge", "numpy", "cv2*"):
        for path in _DEBIAN.glob(pattern):
            (folder / path.name).symlink_to(path)
    paths = filter(None, [str(folder), os.getenv("PYTHONPATH")])
    environment = {**os.environ, "PYTHONPATH": os.pathsep.join(paths)}
    probe = [sys.executable, "-c", "import cv_bridge; cv_bridge.CvBridge()"]
    if subprocess.run(probe, env=environment, capture_output=True).returncode:
        pytest.skip("needs Debian's python3-cv-bridge, and the Python that it was built for")
    return environment
