"""Starting Rerun's viewer so that it keeps to this machine.

Left alone, it reports usage, asks GitHub for its latest release and fetches examples. It gets a
home folder of its own here, whose settings forbid that, and the user's own stay as they are.
"""

import json
import os
import socket
import subprocess
import sys
import time
from importlib.util import find_spec
from pathlib import Path

from aicon_gaze.core.errors import GazeError

_LOOPBACK = "127.0.0.1"
_START_S = 30.0
_NICENESS = 10
_MEMORY = "1GiB"
_REPORTING_VARIABLES = ("FORCE_RERUN_ANALYTICS", "TELEMETRY_ENABLED", "RERUN_TELEMETRY_ENDPOINT")
_APP_STATE = {"app": "(app_options:(check_for_updates_on_startup:false))"}


def require_rerun(window: bool) -> None:
    if find_spec("rerun") is None:
        raise GazeError("this option needs Rerun: run pip install '.[view]' in the checkout")
    has_screen = sys.platform != "linux" or any(map(os.getenv, ("DISPLAY", "WAYLAND_DISPLAY")))
    if window and not has_screen:
        raise GazeError("--view needs a display, and DISPLAY is not set: --rrd FILE needs none")


def private_environment(home: Path) -> dict[str, str]:
    """Write the viewer's settings under `home`, and return an environment that leads to them."""
    # Linux takes this folder from the XDG variables. macOS finds it from HOME.
    parent = home / "Library" / "Application Support" if sys.platform == "darwin" else home
    folder = parent / "rerun"
    folder.mkdir(parents=True, exist_ok=True)
    analytics = {
        "analytics_enabled": False,
        "analytics_id": "none",
        "config_file_path": str(folder / "analytics.json"),
        "data_dir_path": str(folder / "analytics"),
    }
    (folder / "analytics.json").write_text(json.dumps(analytics))
    (folder / "app.ron").write_text(json.dumps(_APP_STATE))
    names = ["HOME"] if sys.platform == "darwin" else ["XDG_CONFIG_HOME", "XDG_DATA_HOME"]
    kept = {name: value for name, value in os.environ.items() if name not in _REPORTING_VARIABLES}
    return kept | dict.fromkeys(names, str(home))


class RerunWindow:
    """It stays open after the run, for looking back."""

    def __init__(self) -> None:
        with socket.create_server((_LOOPBACK, 0)) as free:
            self._port = free.getsockname()[1]
        self.url = f"rerun+http://{_LOOPBACK}:{self._port}/relay"
        home = Path(os.getenv("XDG_CACHE_HOME") or Path.home() / ".cache") / "aicon_gaze" / "viewer"
        environment, self._log = private_environment(home), home / "log.txt"
        command = [
            *(sys.executable, "-m", "rerun_cli", "--bind", _LOOPBACK, "--port", str(self._port)),
            *("--hide-welcome-screen", "--memory-limit", _MEMORY, "--server-memory-limit", "64MiB"),
        ]
        with self._log.open("wb") as log:
            self._process = subprocess.Popen(
                command, env=environment, stdout=log, stderr=log, start_new_session=True
            )
        os.setpriority(os.PRIO_PROCESS, self._process.pid, max(_NICENESS, os.nice(0)))
        self._wait_until_it_listens()

    @property
    def is_open(self) -> bool:
        return self._process.poll() is None

    def _wait_until_it_listens(self) -> None:
        deadline = time.monotonic() + _START_S
        while self.is_open and time.monotonic() < deadline:
            time.sleep(0.3)
            with socket.socket() as probe:
                if not probe.connect_ex((_LOOPBACK, self._port)):
                    return
        raise GazeError(f"Rerun's viewer did not start: {self._log} says why")
