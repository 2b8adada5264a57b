"""The model against people, on HEVC clips that its parameters were not fitted on.

Usage: python benchmarks/people.py HEVC_FOLDER OUT [--observers 8] [--set KEY=VALUE ...]

Each file in folds/ has the parameters that were fitted without the clips that it names.
"""

import argparse
import subprocess
import sys
from pathlib import Path

import pandas as pd

from aicon_gaze.analysis.evaluation.scanpaths import Scanpaths
from aicon_gaze.io.evaluation_files import write_evaluation
from aicon_gaze.io.scanpath_tables import read_scanpaths

FIGURES = ("ks_fd", "ks_sa", "agreement_pct", "forward_pct", "return_pct", "ior_aligned_ms")


def run_fold(fold, arguments):
    left_out = fold.read_text().splitlines()[0].partition(":")[2].split()
    out = arguments.out / fold.stem
    line = [
        *(Path(sys.executable).with_name("aicon-gaze"), "run"),
        *(arguments.hevc / "videos" / f"{clip}.avi" for clip in left_out),
        *("--px-per-deg", 40, "--duration", 5, "--observers", arguments.observers),
        *("--preset", fold, "--cache", arguments.out / "cache", "--out", out, "--overwrite"),
        *(f"--set={assignment}" for assignment in arguments.set),
    ]
    subprocess.run(list(map(str, line)), check=True, stderr=subprocess.DEVNULL)
    return read_scanpaths([out], arguments.hevc / "fixations.csv")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("hevc", type=Path)
    parser.add_argument("out", type=Path)
    parser.add_argument("--observers", type=int, default=8)
    parser.add_argument("--set", action="append", default=[])
    arguments = parser.parse_args()
    folds = [run_fold(f, arguments) for f in sorted(Path(__file__).with_name("folds").iterdir())]
    models = [fold.models[0] for fold in folds]
    pooled = Scanpaths.from_tables(
        pd.concat(model.foveations for model in models),
        {clip: display for model in models for clip, display in model.clips.items()},
        pd.concat(model.gaze for model in models),
    )
    metrics = write_evaluation(arguments.out, {"left out": pooled}, folds[0].humans)
    model, humans = (metrics[side]["like_for_like"] for side in ("model", "humans"))
    rows = {"model": model, "its 95%": model["ci95"], "humans": humans, "their 95%": humans["ci95"]}
    print(pd.DataFrame(rows).loc[list(FIGURES)].to_string())


if __name__ == "__main__":
    main()
