"""Memory, latency and tables over a long run.

Usage: python benchmarks/soak.py live MINUTES [OPTIONS FOR SIM] | lockstep FRAMES
"""

import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
import psutil
from live_graph import observe

from aicon_gaze.core.camera import Camera
from aicon_gaze.core.clock import nanoseconds
from aicon_gaze.core.signals import Frame
from aicon_gaze.graph.lockstep import Lockstep, Options
from aicon_gaze.graph.parameters import load_parameters
from aicon_gaze.head.worlds.gallery import Gallery
from aicon_gaze.io.clip_results import ClipResults
from aicon_gaze.io.results import Results

PARTS = 6
SMALL = {"grid_rows": 96, "sam_size": 128, "sam_prompts": 8}
"""What could grow with time does not depend on the picture's size."""


def live(minutes, out, *options):
    seen = observe("sim", "--duration", 60 * minutes, "--out", out, *options)
    stamps_s, arrivals_s = seen.times("gaze")
    latencies = np.array_split(1000 * (arrivals_s - stamps_s), PARTS)
    return {
        "MB": [part[-1] for part in np.array_split(seen.megabytes[:-1], PARTS)],
        "MB without files": [p[-1] for p in np.array_split(seen.own_megabytes[:-1], PARTS)],
        "latency, median ms": map(np.median, latencies),
        "latency, 99% ms": [np.percentile(part, 99) for part in latencies],
    }


def lockstep(count, out):
    camera, world = Camera.describe((160, 120), fov_deg=90), Gallery()
    pictures = [world.render(camera, np.eye(3), index / 30).pixels for index in range(600)]
    frames = (Frame(nanoseconds(i / 30), pictures[i % 600], camera) for i in range(count))
    results = Results(out, ["soak"], {})
    clip, figures, last_s = ClipResults(results, "soak", 1), [], time.process_time()
    steps = Lockstep(load_parameters(overrides=SMALL), Options()).run(frames)
    for index, step in enumerate(steps, start=1):
        clip.add(step)
        if index % (count // PARTS) == 0:
            frame_ms, last_s = (
                1000 * (time.process_time() - last_s) * PARTS / count,
                time.process_time(),
            )
            figures.append((psutil.Process().memory_info().rss / 1e6, frame_ms))
    clip.close()
    results.close()
    return dict(zip(("MB", "processor ms a frame"), np.transpose(figures), strict=True))


def main(kind, length, *options):
    with TemporaryDirectory() as out:
        figures = {"live": live, "lockstep": lockstep}[kind](int(length), Path(out), *options)
        frames = pd.read_csv(Path(out, "frames.csv"))
    parts = frames.groupby(PARTS * frames.time_ms // (frames.time_ms.max() + 1))
    figures |= {
        "rows": parts.size(),
        "objects": parts.objects.mean(),
        "new IDs": parts.new_objects.sum(),
    }
    print(
        pd.DataFrame({name: list(values) for name, values in figures.items()}).round(1).to_string()
    )


if __name__ == "__main__":
    main(*sys.argv[1:])
