"""What reading a bag costs, and how far a live replay lies from lockstep on the same bag.

Usage: python benchmarks/bags.py VIDEO, which takes about 20 minutes
"""

import json
import subprocess
import sys
import time
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from scipy.stats import ks_2samp
from yardstick import yardstick_ms

from aicon_gaze.analysis.run_metrics import samples
from aicon_gaze.core.clock import NS_PER_S
from aicon_gaze.io.bags.camera import BagCamera
from aicon_gaze.io.bags.writer import BagWriter
from aicon_gaze.io.frames import Viewing
from aicon_gaze.io.stored_runs import read_run
from aicon_gaze.io.video import read_video

LIVE_S, OBSERVERS, FOV_DEG = 800, 80, 21


def make_bag(folder, video, rounds):
    with closing(BagWriter(folder)) as writer:
        types, kind, stamp_ns = writer.types.types, "sensor_msgs/msg/Image", 0
        for _ in range(rounds):
            start_ns = stamp_ns + NS_PER_S // 30
            for offset_ns, pixels in read_video(video):
                stamp_ns, (height, width, _) = start_ns + offset_ns, pixels.shape
                stamp = types["builtin_interfaces/msg/Time"](*divmod(stamp_ns, NS_PER_S))
                header = types["std_msgs/msg/Header"](stamp, "camera")
                image = types[kind](header, height, width, "rgb8", 0, 3 * width, pixels.ravel())
                writer.write("/image_raw", kind, stamp_ns, writer.types.serialize_cdr(image, kind))
    return folder


def gaze(*arguments):
    program = Path(sys.executable).with_name("aicon-gaze")
    line = [program, *map(str, arguments), "--fov-deg", str(FOV_DEG)]
    subprocess.run(line, check=True, capture_output=True)


def main(video, scratch):
    for rounds in (10, 1):
        bag = make_bag(scratch / f"bag{rounds}", video, rounds)
        start = time.process_time()
        frames = sum(1 for _ in BagCamera(bag).shots(Viewing()))
        read_ms = 1000 * (time.process_time() - start) / frames
        print(f"reading {frames} frames: {read_ms / yardstick_ms():.3f} Y a frame")
    gaze("run", bag, "--observers", OBSERVERS, "--out", scratch / "lockstep")
    gaze("replay", bag, "--loop", "--duration", LIVE_S, "--no-render", "--out", scratch / "live")
    lockstep, live = read_run(scratch / "lockstep"), read_run(scratch / "live")
    run_ms = sum(lockstep.description["stage_mean_ms"].values())
    print(f"reading is {read_ms / (read_ms + run_ms):.1%} of the processor time for one observer")
    for name, expected in samples(lockstep).items():
        found = samples(live)[name]
        print(
            f"{name}: median {np.median(found):.1f} live ({len(found)}), {np.median(expected):.1f} "
            f"in lockstep ({len(expected)}), KS {ks_2samp(found, expected).statistic:.3f}"
        )
    del live.description["live"]["nodes"]
    print(live.description["frames"], "frames live:", json.dumps(live.description["live"]))


if __name__ == "__main__":
    with TemporaryDirectory() as folder:
        main(Path(sys.argv[1]), Path(folder))
