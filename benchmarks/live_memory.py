"""The memory of all of `aicon-gaze sim`'s processes, minute by minute.

Usage: python benchmarks/live_memory.py MINUTES
"""

import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil


def main(minutes):
    with TemporaryDirectory() as out:
        program = Path(sys.executable).with_name("aicon-gaze")
        process = subprocess.Popen([program, "sim", "--out", out])
        try:
            for minute in range(1, minutes + 1):
                time.sleep(60)
                nodes = psutil.Process(process.pid).children()
                # The proportional size counts a shared library once, not in every process.
                print(minute, f"min: {sum(n.memory_full_info().pss for n in nodes) / 1e6:.0f} MB")
        finally:
            process.terminate()
            process.wait()


if __name__ == "__main__":
    main(int(sys.argv[1]))
