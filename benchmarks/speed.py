"""Every stage and interface, in yardsticks taken in the same run.

Usage: python benchmarks/speed.py DATA [--only stages scaling python run fit start live]

DATA holds the folders hevc and davis2016 (docs/results.md). Keep the machine otherwise idle.
"""

import argparse
import json
import os
import subprocess
import time
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory

import cv2
import numpy as np
import pandas as pd
from live_graph import PROGRAM, Observation, observe
from yardstick import yardstick_ms

import aicon_gaze
from aicon_gaze.core.clock import nanoseconds
from aicon_gaze.graph.lockstep import Lockstep, Options
from aicon_gaze.graph.parameters import load_parameters
from aicon_gaze.io.clips import Clip, open_clip
from aicon_gaze.io.frames import Viewing
from aicon_gaze.io.video import VideoWriter, read_video

FAST_CLIPS = ("bmx-trees", "scooter-black", "horsejump-high")
BY_SIZE = ("BasketballPass", "PartyScene", "RaceHorsesC", "Vidyo1", "Cactus", "Kimono")
FRAMES = 200
LIVE_FRAME_Y, LIVE_S = 2.7, 40


def video(data, name):
    return data / "hevc/videos" / f"{name}.avi"


def stage_times(path, frames, observers=1, **settings):
    lockstep = Lockstep(load_parameters(overrides=settings), Options(observers))
    for _ in lockstep.run(open_clip(Clip("", path, Viewing(max_frames=frames))).frames):
        pass
    return lockstep.times


def stages(data, unit):
    """Processor time a frame on one thread: means, and the medians of filter and decision."""
    rows = {}
    for clip in FAST_CLIPS:
        times = stage_times(data / "davis2016/frames" / clip, 40)
        median = times.summary(np.median)
        rows[clip] = times.summary(np.mean) | {
            "filter + decision": median["filter"] + median["decision"]
        }
    return pd.DataFrame(rows) / unit


def scaling(data, unit):
    """The filter's median time with ten times the particles, or the grid's pixels."""
    cases = {
        "50 particles, 427x240": {},
        "500 particles": {"particles": 500},
        "50 particles, 400x225": {"grid_rows": 225},
        "50 particles, 1266x712": {"grid_rows": 712},
    }
    clip = video(data, "BasketballDrive")
    times = {
        name: stage_times(clip, 30, **case).summary()["filter"] for name, case in cases.items()
    }
    return pd.Series(times) / unit


def python(data, unit):
    """`aicon_gaze.run` on frames in memory, and each of nine further observers."""
    rows = {}
    for name in ("BasketballPass", "RaceHorsesC", "Kimono"):
        frames = [pixels for _, pixels in islice(read_video(video(data, name)), 100)]
        spent = {}
        for observers in (1, 10):
            start = np.array([time.perf_counter(), time.process_time()])
            aicon_gaze.run(frames, px_per_deg=40, observers=observers)
            spent[observers] = 1000 * ([time.perf_counter(), time.process_time()] - start) / 100
        rows[f"{name} {frames[0].shape[0]}p"] = {
            "wall, 1 observer": spent[1][0],
            "wall, 10 observers": spent[10][0],
            "processor, each further one": (spent[10][1] - spent[1][1]) / 9,
        }
    return pd.DataFrame(rows).T / unit


def command(*arguments):
    """Wall and processor milliseconds, peak megabytes, and the run's description."""
    with TemporaryDirectory() as out:
        start = time.perf_counter()
        line = [PROGRAM, *map(str, arguments), "--out", out]
        _, status, usage = os.wait4(subprocess.Popen(line, stderr=subprocess.DEVNULL).pid, 0)
        assert status == 0, line
        spent = 1000 * (time.perf_counter() - start), 1000 * (usage.ru_utime + usage.ru_stime)
        return *spent, usage.ru_maxrss / 1024, json.loads(Path(out, "run.json").read_text())


def run(data, unit):
    """`aicon-gaze run`: the difference between a long and a short stretch, so without the start."""
    rows = {}
    for name, *options in [*zip(BY_SIZE), ("RaceHorsesC", "--render")]:
        short, long = (
            command("run", video(data, name), "--px-per-deg", 40, "--max-frames", frames, *options)
            for frames in (30, 30 + FRAMES)
        )
        rows[" ".join([name, "x".join(map(str, long[3]["clips"][name]["size"])), *options])] = {
            "wall": (long[0] - short[0]) / FRAMES / unit,
            "processor": (long[1] - short[1]) / FRAMES / unit,
            "MB": long[2],
        }
    return pd.DataFrame(rows).T


def fit(data, unit):
    """Processor time a frame and observer on cached cues, which is what a trial of `fit` costs."""
    rows = {}
    with TemporaryDirectory() as cache:
        for name in ("PartyScene", "RaceHorsesC"):
            line = "run", video(data, name), "--px-per-deg", 40, "--duration", 3, "--cache", cache
            runs = [command(*line, "--threads", 1, "--observers", count) for count in (1, 4)]
            spent = runs[1][3]["stage_mean_ms"]
            rows[name] = sum(spent.values()) - 0.75 * spent["saliency"]
    return pd.Series(rows) / unit


def start(data, unit):
    """Seconds."""
    began = time.perf_counter()
    subprocess.run([PROGRAM, "--help"], check=True, capture_output=True)
    rows = {"--help": time.perf_counter() - began}
    rows["run, one frame"] = command("run", video(data, "PartyScene"), "--max-frames", 1)[0] / 1000
    with TemporaryDirectory() as out:
        rows["sim, to the first gaze"] = observe("sim", "--duration", 1, "--out", out).first_gaze_s
    return pd.Series(rows)


def live(data, unit):
    """`aicon-gaze sim --video` at 640x480 while it records, at the target's rate and beyond."""
    rows = {}
    for name, frame_y in (
        ("PartyScene", LIVE_FRAME_Y),
        ("RaceHorsesC", LIVE_FRAME_Y),
        ("RaceHorsesC", 1.0),
    ):
        with TemporaryDirectory() as folder:
            path, frame_s = Path(folder, "live.mp4"), frame_y * unit / 1000
            writer = VideoWriter(path, (640, 480))
            for index, (_, pixels) in enumerate(read_video(video(data, name))):
                writer.write(nanoseconds(index * frame_s), cv2.resize(pixels, (640, 480)))
            writer.close()
            seen = observe(
                "sim", "--video", path, "--duration", LIVE_S, "--out", Path(folder, "out")
            )
        rows[f"{name}, {1 / frame_s:.0f} fps"] = live_figures(seen, frame_s)
    return pd.DataFrame(rows)


def live_figures(seen: Observation, frame_s):
    stamps_s, arrivals_s = seen.times("gaze")
    latency = (arrivals_s - stamps_s) / frame_s
    saccades_s, (mask_stamps_s, masks_s) = seen.times("saccades")[0], seen.times("foveated")
    following = np.searchsorted(mask_stamps_s, saccades_s[:-2])
    delays = (masks_s[np.minimum(following, len(masks_s) - 1)] - saccades_s[:-2]) / frame_s
    gaps = np.diff(seen.times("semantic")[1]) / frame_s
    return {
        "% of frames with gaze": 100 * len(stamps_s) / len(seen.times("frames")[0]),
        "frames between two gazes, 99%": np.percentile(np.diff(stamps_s), 99) / frame_s,
        "image to gaze in frames, median": np.median(latency),
        "image to gaze in frames, 99%": np.percentile(latency, 99),
        "frames between global cues, median": np.median(gaps),
        "frames between global cues, most": gaps.max(),
        "saccade to mask in frames, median": np.median(delays),
        "saccade to mask in frames, 95%": np.percentile(delays, 95),
        "MB": seen.megabytes[-1],
    }


SECTIONS = {
    section.__name__: section for section in (stages, scaling, python, run, fit, start, live)
}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--only", nargs="+", choices=SECTIONS, default=list(SECTIONS))
    arguments = parser.parse_args()
    stage_times(video(arguments.data, BY_SIZE[0]), 3)  # compiles the kernels
    for name in arguments.only:
        unit = yardstick_ms()
        table = SECTIONS[name](arguments.data, unit)
        print(
            f"\n{name} (Y = {unit:.1f} ms): {SECTIONS[name].__doc__}\n{table.round(2).to_string()}",
            flush=True,
        )


if __name__ == "__main__":
    main()
