"""How well the best-matching object fits DAVIS's mask under free gaze, and how its ID lasts.

Usage: python benchmarks/segmentation.py DAVIS_FOLDER [--preset NAME] [--set KEY=VALUE ...]
"""

import argparse
from pathlib import Path

import numpy as np
import pandas as pd

from aicon_gaze.analysis.accuracy import best_matches
from aicon_gaze.graph.lockstep import Lockstep, Options
from aicon_gaze.graph.parameters import load_parameters, parse_assignments
from aicon_gaze.graph.threads import cores
from aicon_gaze.io.clips import list_clips, open_clip
from aicon_gaze.io.frames import Viewing
from aicon_gaze.io.images import read_labels


def score(clip, masks, parameters):
    lockstep = Lockstep(parameters, Options(observers=3, threads=cores()))
    best = []
    for step, file in zip(
        lockstep.run(open_clip(clip).frames), sorted(masks.iterdir()), strict=False
    ):
        mask = read_labels(file)
        best.append([best_matches(signals["objects"].values, mask)[255] for signals in step])
    ids, overlaps = np.transpose(best, (2, 0, 1))
    return {
        "IoU": overlaps.mean(),
        "ID changes, %": 100 * np.mean(ids[1:] != ids[:-1]),
        "ms a frame": sum(lockstep.times.summary(np.mean).values()),
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("davis", type=Path)
    parser.add_argument("--preset", default="default")
    parser.add_argument("--set", action="append", default=[])
    parser.add_argument("--max-frames", type=int, default=40)
    arguments = parser.parse_args()
    parameters = load_parameters(arguments.preset, parse_assignments(arguments.set))
    viewing = Viewing(px_per_deg=40, max_frames=arguments.max_frames)
    scores = {
        clip.name: score(clip, arguments.davis / "masks" / clip.name, parameters)
        for clip in list_clips([arguments.davis / "clips.csv"], viewing)
    }
    table = pd.DataFrame(scores).T
    table.loc["mean"] = table.mean()
    print(table.round(3).to_string())


if __name__ == "__main__":
    main()
