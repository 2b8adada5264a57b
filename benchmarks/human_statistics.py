"""Foveation durations and saccade amplitudes of runs, beside the humans' on the same stretch.

Usage: python benchmarks/human_statistics.py HEVC_FOLDER RUN_FOLDER...

Both sides are treated alike: durations without each scanpath's first and last foveation, and
amplitudes between consecutive mean positions.
"""

import sys
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.stats import ks_2samp


def samples(table, px_per_deg):
    durations, amplitudes = [], []
    for (clip, _), rows in table.groupby(["clip", "observer"]):
        durations.extend(rows.duration_ms.iloc[1:-1])
        amplitudes.extend(np.hypot(np.diff(rows.x_px), np.diff(rows.y_px)) / px_per_deg[clip])
    return {"duration": np.array(durations), "amplitude": np.array(amplitudes)}


def summary(own, humans):
    return {
        f"{name} {statistic}": value
        for name, values in own.items()
        for statistic, value in (
            ("mean", values.mean()),
            ("median", np.median(values)),
            ("KS", ks_2samp(values, humans[name]).statistic),
        )
    }


def main(hevc, *runs):
    px_per_deg = pd.read_csv(hevc / "clips.csv", index_col="clip").px_per_deg
    ends_ms = pd.read_csv(runs[0] / "gaze.csv").groupby("clip").time_ms.max()
    fixations = pd.read_csv(hevc / "fixations.csv")
    tables = {"humans": fixations[fixations.start_ms < fixations["clip"].map(ends_ms)]}
    tables |= {run.name: pd.read_csv(run / "foveations.csv") for run in runs}
    for clips in [*([clip] for clip in ends_ms.index), list(ends_ms.index)]:
        found = {n: samples(t[t["clip"].isin(clips)], px_per_deg) for n, t in tables.items()}
        rows = {name: summary(own, found["humans"]) for name, own in found.items()}
        print(", ".join(clips), pd.DataFrame(rows).T.round(2).to_string(), sep="\n", end="\n\n")


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
