"""Each mistake gets one message that names its cause, and costs nothing."""

import json
import os
import resource
import select
import socket
import sys

import numpy as np
import pandas as pd
import pytest
from helpers import QUICK, command, invoke

import aicon_gaze
from aicon_gaze.core.errors import GazeError
from aicon_gaze.cues.sam import DEFAULT_MODEL
from aicon_gaze.cues.sam.weights import find_weights
from aicon_gaze.graph.parameters import load_parameters


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("gone.mp4", None, "does not exist"),
        ("empty.mp4", b"", "is empty"),
        ("junk.mp4", b"not a video" * 99, "not a readable video"),
        ("junk.png", b"not an image", "not a readable image"),
        ("notes.txt", b"some words\n" * 999, "video"),
    ],
)
def test_an_unusable_file(tmp_path, name, content, message):
    if content is not None:
        (tmp_path / name).write_bytes(content)
    result = invoke("run", tmp_path / name, "--out", tmp_path / "out")
    assert result.exit_code == 1
    (line,) = result.stderr.splitlines()
    assert name in line
    assert message in line
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--set", "treshold=3"], "did you mean threshold"),
        (["--set", "u_min=1.5"], "u_min=1.5.*less than or equal to 1"),
        (["--set", "noise=nan"], "noise=nan"),
        (["--set", "particles"], "KEY=VALUE"),
        (["--set", "sam_model=/no/such/folder"], "neither a checkpoint, a folder"),
        (["--set", "saliency_weights=nothing"], "no readout"),
        (["--preset", "papr"], "one of .*default.*paper"),
        (["--observers", "0"], "observers=0"),
        (["--fov-deg", "200"], "fov_deg=200"),
        (["--px-per-deg", "-1"], "px_per_deg=-1"),
        (["--px-per-deg", "40", "--fov-deg", "50"], "not both"),
        (["--start", "middle"], "two numbers"),
    ],
)
def test_a_bad_option(video, tmp_path, options, message):
    with pytest.raises(GazeError, match=message):
        invoke("run", video, *options, "--out", tmp_path)


def test_without_ros_the_live_commands_say_what_to_install(monkeypatch):
    monkeypatch.setitem(sys.modules, "rclpy", None)
    for job in ("sim", "robot", "replay"):
        with pytest.raises(GazeError, match=r"pip install '.\[ros\]'"):
            invoke(job)


def test_cached_weights_need_no_hub(video, tmp_path):
    find_weights(DEFAULT_MODEL)
    with socket.create_server(("127.0.0.1", 0)) as hub:
        environment = os.environ | {"HF_ENDPOINT": f"http://127.0.0.1:{hub.getsockname()[1]}"}
        result = command("run", video, "--max-frames", 1, "--out", tmp_path, env=environment)
        assert not select.select([hub], [], [], 0)[0]
    assert result.returncode == 0


def test_a_failed_download(video, tmp_path):
    with socket.socket() as refusing:
        refusing.bind(("127.0.0.1", 0))
        hub = {"HF_ENDPOINT": f"http://127.0.0.1:{refusing.getsockname()[1]}"}
        environment = os.environ | hub | {"HF_HUB_CACHE": str(tmp_path / "cache")}
        result = command("run", video, "--out", tmp_path / "out", env=environment)
    assert result.returncode == 1
    (line,) = result.stderr.splitlines()
    assert line.startswith("error: could not download")
    assert "sam_model=FOLDER" in line


def test_earlier_results_are_replaced_only_on_request(video, tmp_path):
    (tmp_path / "notes.txt").write_text("mine")
    arguments = "run", video, *QUICK, "--out", tmp_path, "--max-frames"
    invoke(*arguments, 2, "--render", "--save-maps")
    with pytest.raises(GazeError, match="already holds results"):
        invoke(*arguments, 3)
    assert len(pd.read_csv(tmp_path / "gaze.csv")) == 2
    invoke(*arguments, 3, "--overwrite")
    assert len(pd.read_csv(tmp_path / "gaze.csv")) == 3
    left = {path.name for path in tmp_path.iterdir()}
    assert left == {"notes.txt", "gaze.csv", "foveations.csv", "frames.csv", "run.json"}


def test_the_rendered_video_never_replaces_the_input(video):
    with pytest.raises(GazeError, match="not from an earlier run"):
        invoke("run", video, "--render", "--overwrite", "--out", video.parent)


def test_one_bad_clip_does_not_cost_the_others(video, tmp_path):
    result = invoke("run", "gone.avi", video, *QUICK, "--max-frames", 2, "--out", tmp_path)
    run = json.loads((tmp_path / "run.json").read_text())
    assert result.exit_code == 1
    assert (list(run["errors"]), list(run["clips"]), run["complete"]) == (
        ["gone"],
        ["discs"],
        False,
    )


def test_two_inputs_with_one_name(video, tmp_path):
    with pytest.raises(GazeError, match="both be the clip"):
        invoke("run", video, "other/Discs.avi", "--out", tmp_path)


@pytest.mark.parametrize(
    ("frames", "message"),
    [
        ([], "no frames"),
        ([np.zeros((8, 8, 3))], "must be uint8"),
        ([np.zeros((8, 8), np.uint8), np.zeros((9, 8), np.uint8)], "frame 1 .* 8x9"),
        (np.zeros((8, 8, 3), np.uint8), "is one picture"),
        ("clip.mp4", "aicon-gaze run clip.mp4"),
    ],
)
def test_bad_arrays(frames, message):
    with pytest.raises(GazeError, match=message):
        aicon_gaze.run(frames, sam_size=128)


@pytest.mark.parametrize(
    ("name", "value"), [("fps", None), ("fps", np.int64(0)), ("seed", None), ("start", (1, 2, 3))]
)
def test_a_bad_argument(name, value):
    with pytest.raises(GazeError, match=f"{name}="):
        aicon_gaze.run([], **{name: value})


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("noise: 1\nnoise: 2", "twice"),
        ("noise = 1", "name: value"),
        ("noise: [", "not readable YAML"),
        ("base: mine.yaml", "its own base"),
        ("particles: 2.5", "particles=2.5"),
    ],
)
def test_a_bad_preset(tmp_path, text, message):
    (tmp_path / "mine.yaml").write_text(text)
    with pytest.raises(GazeError, match=message):
        load_parameters(tmp_path / "mine.yaml")


def test_a_preset_builds_on_its_base(tmp_path):
    (tmp_path / "mine.yaml").write_text("\ufeffBase: paper\r\nNoise: 1e-1\r\n", encoding="utf-8")
    assert load_parameters(tmp_path / "mine.yaml") == load_parameters("paper", {"noise": 0.1})


def test_a_disk_that_fills_is_named_and_the_run_is_marked_incomplete(video, tmp_path):
    def limit_files():
        resource.setrlimit(resource.RLIMIT_FSIZE, (200_000, 200_000))

    result = command("run", video, "--render", "--out", tmp_path, *QUICK, preexec_fn=limit_files)
    assert result.returncode == 1
    assert "File too large" in result.stderr.splitlines()[-1]
    assert "Traceback" not in result.stderr
    assert not json.loads((tmp_path / "run.json").read_text())["complete"]
