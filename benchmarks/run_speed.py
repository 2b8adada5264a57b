"""`aicon-gaze run` as a user calls it: wall time a frame, and memory, on short and long stretches.

Usage: python benchmarks/run_speed.py VIDEO... [-- OPTIONS FOR RUN]

The time a frame is the difference between the two stretches, so start-up does not count.
"""

import json
import os
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from yardstick import yardstick_ms

SHORT, LONG = 100, 500


def run(clip, frames, options):
    with TemporaryDirectory() as out:
        program = Path(sys.executable).with_name("aicon-gaze")
        line = [program, "run", clip, "--max-frames", str(frames), "--out", out, *options]
        start = time.perf_counter()
        process = subprocess.Popen(line, stderr=subprocess.DEVNULL)
        peak_mb = os.wait4(process.pid, 0)[2].ru_maxrss / 1024
        elapsed_ms = 1000 * (time.perf_counter() - start)
        return elapsed_ms, peak_mb, json.loads(Path(out, "run.json").read_text())


def main(arguments):
    split = arguments.index("--") if "--" in arguments else len(arguments)
    for clip in arguments[:split]:
        (short_ms, short_mb, short), (long_ms, long_mb, long) = (
            run(clip, frames, arguments[split + 1 :]) for frames in (SHORT, LONG)
        )
        unit, frame_ms = yardstick_ms(), (long_ms - short_ms) / (long["frames"] - short["frames"])
        stages = ", ".join(f"{name} {ms / unit:.2f}" for name, ms in long["stage_mean_ms"].items())
        print(f"{Path(clip).name}: {frame_ms / unit:.2f} Y a frame (Y = {unit:.1f} ms)")
        print(f"  {short_mb:.0f} MB at {short['frames']} frames, {long_mb:.0f} at {long['frames']}")
        print(f"  mean processor time in Y: {stages}")


if __name__ == "__main__":
    main(sys.argv[1:])
