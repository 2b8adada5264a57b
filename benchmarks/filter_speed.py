"""The filter and the decision, in yardsticks a frame on one thread, inside a whole run.

Usage: python benchmarks/filter_speed.py DAVIS_FOLDER
"""

import sys
from pathlib import Path

import numpy as np
from yardstick import yardstick_ms

from aicon_gaze.graph.lockstep import Lockstep, Options
from aicon_gaze.graph.parameters import load_parameters
from aicon_gaze.io.clips import Clip, open_clip
from aicon_gaze.io.frames import Viewing

FAST_CLIPS = ("bmx-trees", "scooter-black", "horsejump-high")


def stage_times(folder, preset, frames):
    lockstep = Lockstep(load_parameters(preset), Options(threads=1))
    for _ in lockstep.run(open_clip(Clip("", folder, Viewing(fps=24, max_frames=frames))).frames):
        pass
    return lockstep.times.summary(np.median)


def main(davis):
    stage_times(davis / "frames" / FAST_CLIPS[0], "default", frames=3)  # compiles the kernels
    for preset in ("default", "paper"):
        for clip in FAST_CLIPS:
            ms, unit = stage_times(davis / "frames" / clip, preset, frames=40), yardstick_ms()
            print(
                f"{preset:8} {clip:15} filter {ms['filter'] / unit:.3f} + decision "
                f"{ms['decision'] / unit:.3f} = {(ms['filter'] + ms['decision']) / unit:.3f} Y"
                f" (Y = {unit:.1f} ms)"
            )


if __name__ == "__main__":
    main(Path(sys.argv[1]))
