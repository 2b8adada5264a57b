"""Visual search against free viewing: in generated worlds, and on DAVIS clips side by side.

Usage: python benchmarks/search.py DAVIS_FOLDER [--worlds 8]
"""

import argparse
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import cv2
import numpy as np
import pandas as pd

from aicon_gaze.core.camera import Camera
from aicon_gaze.core.clock import nanoseconds
from aicon_gaze.graph.lockstep import Lockstep, Options
from aicon_gaze.graph.parameters import load_parameters
from aicon_gaze.head.closed_loop import ClosedLoop
from aicon_gaze.head.profile import load_profile
from aicon_gaze.head.simulated import FRAME_RATE_HZ, SimulatedHead
from aicon_gaze.head.worlds.gallery import Gallery
from aicon_gaze.io.frames import Viewing, as_frames
from aicon_gaze.io.images import frame_files, read_image, read_labels

FOVEA_DEG, WORLD_S, DAVIS_FPS, PX_PER_DEG = 0.5, 10, 24, 40
SHOWN_FROM, SHOWN_FRAMES = 20, 48
"""The picture is cut from frame 0. A shorter clip is played forth and back."""


def picture_of(pixels, mask):
    """Its bounding box with a tenth around it, background and all."""
    x, y, width, height = cv2.boundingRect(np.uint8(mask))
    wide, high = width // 10, height // 10
    return pixels[max(y - high, 0) : y + height + high, max(x - wide, 0) : x + width + wide]


def is_on(mask, signals):
    camera = signals["flow"].camera
    pixel, reach = camera.pixel(signals["gaze"].ray), round(np.radians(FOVEA_DEG) * camera.fx)
    row, column = camera.cell(pixel)
    around = mask[
        max(row - reach, 0) : row + reach + 1, max(column - reach, 0) : column + reach + 1
    ]
    return camera.contains(pixel) and around.any()


def scores(on_target, fps):
    """A target that is never looked at counts with the whole time, which favours free viewing."""
    first = np.argmax([*on_target, True])
    after = np.mean(on_target[first:]) if first < len(on_target) else np.nan
    return {
        "first look, s": first / fps,
        "% of the time afterwards": 100 * after,
        "% found": 100 * any(on_target),
    }


def portrait(name):
    """From another world, so in another place and before another background."""
    world, camera = Gallery(0, moving=False), Camera.describe((640, 480))
    turns = (cv2.Rodrigues(np.radians([0.0, deg, 0.0]))[0] for deg in range(-80, 81, 10))
    sights = [world.render(camera, turn, 0) for turn in turns]
    masks = [sight.masks == world.names.index(name) + 1 for sight in sights]
    off_centre = [abs(np.nonzero(mask)[1].mean() - 320) if mask.any() else 999 for mask in masks]
    return picture_of(sights[np.argmin(off_centre)].pixels, masks[np.argmin(off_centre)])


def in_world(seed, searches):
    profile, world = load_profile("tiago"), Gallery(seed)
    name = sorted(world.names)[seed % len(world.names)]
    loop = ClosedLoop(SimulatedHead(profile, world, fov_deg=60))
    parameters = load_parameters("head", profile.model_settings(is_commanded=True))
    lockstep, on_target = Lockstep(parameters, Options(seed=seed)), []
    if searches:
        lockstep.find(portrait(name))
    for (signals,) in lockstep.run(loop.frames(WORLD_S)):
        loop.follow(signals["gaze"])
        on_target.append(is_on(loop.sight.masks == world.names.index(name) + 1, signals))
    return [{"set": "worlds", "case": name, "search": searches, **scores(on_target, FRAME_RATE_HZ)}]


def side_by_side(davis, target, other, searches, observers=5):
    """The gaze starts in the middle of the other clip."""

    def shown(kind, clip, read):
        files = frame_files(davis / kind / clip)[SHOWN_FROM:]
        return map(read, ((files + files[::-1]) * 2)[:SHOWN_FRAMES])

    pairs = zip(
        shown("frames", target, read_image), shown("frames", other, read_image), strict=True
    )
    stamped = ((nanoseconds(i / DAVIS_FPS), np.hstack(pair)) for i, pair in enumerate(pairs))
    lockstep = Lockstep(load_parameters(), Options(observers, start_px=(1281, 240)))
    if searches:
        first = (frame_files(davis / kind / target)[0] for kind in ("frames", "masks"))
        lockstep.find(picture_of(read_image(next(first)), read_labels(next(first))))
    steps = lockstep.run(as_frames(stamped, Viewing(px_per_deg=PX_PER_DEG), target))
    on_target = [
        [is_on(np.hstack([mask, 0 * mask]), signals) for signals in step]
        for step, mask in zip(steps, shown("masks", target, read_labels), strict=True)
    ]
    case = {"set": "DAVIS", "case": target, "search": searches}
    return [case | scores(own, DAVIS_FPS) for own in np.transpose(on_target).tolist()]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("davis", type=Path)
    parser.add_argument("--worlds", type=int, default=12)
    arguments = parser.parse_args()
    clips = sorted(path.name for path in (arguments.davis / "frames").iterdir())
    with ProcessPoolExecutor() as pool:
        jobs = []
        for searches in (True, False):
            for target, other in zip(clips, np.roll(clips, 5), strict=True):
                jobs.append(pool.submit(side_by_side, arguments.davis, target, other, searches))
            jobs += [pool.submit(in_world, 100 + i, searches) for i in range(arguments.worlds)]
        trials = pd.DataFrame(row for job in jobs for row in job.result())
    print(
        trials.groupby(["set", "case", "search"]).mean().unstack().round(2).to_string(), end="\n\n"
    )
    groups = trials.drop(columns="case").groupby(["set", "search"])
    print(groups.mean().assign(median_s=groups["first look, s"].median()).round(2).to_string())


if __name__ == "__main__":
    main()
