"""Scenes with known objects, and ways to run the product on them."""

import re
import subprocess
import sys
import time
from collections import Counter
from pathlib import Path

import cv2
import numpy as np
from scipy import ndimage
from typer.testing import CliRunner

from aicon_gaze.cli.main import app
from aicon_gaze.core.camera import Camera
from aicon_gaze.core.clock import nanoseconds
from aicon_gaze.core.signals import Flow
from aicon_gaze.io.rerun_window import private_environment
from aicon_gaze.io.video import VideoWriter

COMMAND = str(Path(sys.executable).with_name("aicon-gaze"))
QUICK = ("--set", "sam_size=192", "--set", "sam_prompts=8")


def command(*arguments, timeout=300, **options):
    """Run the installed command in a process of its own."""
    line = [COMMAND, *map(str, arguments)]
    return subprocess.run(line, capture_output=True, text=True, timeout=timeout, **options)


def invoke(*arguments):
    """Run a command in this process, which has loaded torch already."""
    return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)


def recorded_rows(rrd):
    """How many rows each entity has in a Rerun file, by Rerun's own reader."""
    line = [sys.executable, "-m", "rerun_cli", "rrd", "print", str(rrd)]
    environment = private_environment(rrd.parent / "viewer")
    listing = subprocess.check_output(line, env=environment, text=True, timeout=60)
    rows = Counter()
    for count, entity in re.findall(r"with (\d+) rows .*? - (/\S*) - ", listing):
        rows[entity] += int(count)
    return rows


def make_flow(time_s, vectors, count=0, fov_deg=22):
    camera = Camera.describe(vectors.shape[1::-1], fov_deg=fov_deg)
    return Flow(nanoseconds(time_s), vectors.astype(np.float32), camera, np.eye(3), count)


def discs(shape, circles):
    """Label each (x, y, radius) from 1, on 0."""
    y, x = np.indices(shape)
    labels = np.zeros(shape, np.uint16)
    for label, (cx, cy, radius) in enumerate(circles, start=1):
        labels[np.hypot(x - cx, y - cy) <= radius] = label
    return labels


def random_segments(rng, shape, count):
    """Voronoi cells, one of them labelled 0."""
    seeds = np.zeros(shape, np.uint16)
    seeds.flat[rng.choice(seeds.size, count, replace=False)] = np.arange(1, count + 1)
    nearest = ndimage.distance_transform_edt(seeds == 0, return_indices=True)[1]
    return seeds[tuple(nearest)] - 1


def iou(mask, other):
    return (mask & other).sum() / (mask | other).sum()


def moving_circles(time_s):
    return [(70 + 60 * time_s, 130, 32), (250, 45, 24), (50, 40, 22)]


def painted_frames(count, fps=30):
    """320 x 192 pictures of `moving_circles`, with texture for the flow to hold on to."""
    rng = np.random.default_rng(0)
    texture = cv2.GaussianBlur(rng.normal(0, 60, (192, 320, 1)), (0, 0), 2)[..., None]
    colours = np.array([(150, 155, 160), (210, 40, 30), (30, 60, 200), (30, 150, 50)])
    for index in range(count):
        labels = discs((192, 320), moving_circles(index / fps))
        moved = np.roll(texture, round(60 * index / fps), axis=1)
        grain = np.where(labels[..., None] == 1, 2 * moved, texture)
        yield np.clip(colours[labels] + grain, 0, 255).astype(np.uint8)


def write_video(path, frames, fps=30):
    writer = None
    for index, frame in enumerate(frames):
        writer = writer or VideoWriter(path, frame.shape[1::-1])
        writer.write(nanoseconds(index / fps), frame)
    writer.close()
    return path


def wait_until(condition, process):
    deadline = time.monotonic() + 120
    while not condition():
        assert process.poll() is None, process.communicate()[1]
        assert time.monotonic() < deadline
        time.sleep(0.05)
