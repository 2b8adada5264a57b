import os
import signal
from pathlib import Path

import pytest
from hypothesis import settings

# Before any test imports rclpy: stay on this machine, and away from any other graph on it.
os.environ["ROS_AUTOMATIC_DISCOVERY_RANGE"] = "LOCALHOST"
os.environ["ROS_DOMAIN_ID"] = str(20 + os.getpid() % 80)
if os.environ.get("ROS_DISTRO") == "humble":
    os.environ["ROS_LOCALHOST_ONLY"] = "1"

# A shell starts a background job with Ctrl-C ignored, which the commands under test would inherit.
signal.signal(signal.SIGINT, signal.default_int_handler)

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")

DATA = Path(__file__).parents[2] / "shared" / "data"


@pytest.fixture(scope="session")
def data():
    """The public data sets, which are too large or too restricted to ship."""
    if not DATA.is_dir():
        if os.environ.get("AICON_GAZE_REQUIRE_DATA"):
            pytest.fail(f"{DATA} is missing")
        pytest.skip("needs the public data sets in ../shared/data")
    return DATA


@pytest.fixture(scope="session")
def video(tmp_path_factory):
    """One second of a disc that passes two still objects, as an MP4 file."""
    from helpers import painted_frames, write_video

    return write_video(tmp_path_factory.mktemp("clip") / "discs.mp4", painted_frames(30))
