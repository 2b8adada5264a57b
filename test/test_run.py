"""`aicon-gaze run` and `aicon_gaze.run`, end to end."""

import json
import signal
import subprocess
import sys

import av
import cv2
import numpy as np
import pandas as pd
import pytest
from helpers import COMMAND, QUICK, command, invoke, painted_frames, wait_until

import aicon_gaze
from aicon_gaze.cues.sam.model import load_sam
from aicon_gaze.io.video import read_video

SMALL = {"sam_size": 192, "sam_prompts": 8}


@pytest.fixture(scope="module")
def out(video, tmp_path_factory):
    folder = tmp_path_factory.mktemp("run")
    options = "--px-per-deg", 15, "--observers", 3, "--render", "--save-maps", "--seed", 4, *QUICK
    result = command("run", video, *options, "--threads", 3, "--out", folder)
    assert result.returncode == 0, result.stderr
    assert result.stdout == ""
    return folder


def test_the_tables_have_the_promised_form(out):
    gaze, foveations = pd.read_csv(out / "gaze.csv"), pd.read_csv(out / "foveations.csv")
    assert ",".join(gaze) == "clip,observer,frame,time_ms,x_px,y_px,state,object_id"
    assert ",".join(foveations).startswith("clip,observer,start_ms,duration_ms,x_px,y_px,")
    assert set(gaze["clip"]) == {"discs"}
    assert gaze.groupby("observer").frame.apply(list).tolist() == [list(range(30))] * 3
    assert gaze.x_px.between(0, 319).all()
    assert gaze.y_px.between(0, 191).all()
    assert gaze.groupby("observer").x_px.mean().nunique() == 3


def test_amplitudes_are_true_degrees(out):
    for _, rows in pd.read_csv(out / "foveations.csv").groupby("observer"):
        ends = rows[["end_x_px", "end_y_px"]].to_numpy()[:-1]
        jumps = np.hypot(*(rows[["start_x_px", "start_y_px"]].to_numpy()[1:] - ends).T)
        assert rows.saccade_amplitude_deg.to_numpy()[:-1] == pytest.approx(jumps / 15, abs=0.01)


def test_the_description_maps_and_video_are_whole(out):
    run = json.loads((out / "run.json").read_text())
    assert (run["format_version"], run["seed"], run["frames"]) == (1, 4, 30)
    assert (run["grid"], run["complete"], run["parameters"]["sam_size"]) == ([320, 192], True, 192)
    assert run["stage_ms"]["filter"] > 0 < run["stage_ms"]["decision"]
    for name, kind in (("labels", np.uint16), ("uncertainty", np.uint8), ("saliency", np.uint8)):
        image = cv2.imread(str(out / f"maps/discs/{name}/000029.png"), cv2.IMREAD_UNCHANGED)
        assert (image.shape, image.dtype) == ((192, 320), kind)
    with av.open(str(out / "discs.mp4")) as container:
        assert container.streams.video[0].codec_context.name == "h264"
        times = [frame.time for frame in container.decode(video=0)]
    assert times == pytest.approx(np.arange(30) / 30, abs=1e-3)


def test_python_on_one_thread_gives_what_the_command_gave_on_three(out, video):
    frames = [pixels for _, pixels in read_video(video)]
    result = aicon_gaze.run(frames, 30, px_per_deg=15, observers=3, seed=4, threads=1, **SMALL)
    for name, table in (("gaze", result.gaze), ("foveations", result.foveations)):
        pd.testing.assert_frame_equal(table, pd.read_csv(out / f"{name}.csv").drop(columns="clip"))


def test_an_observer_depends_on_the_seed_but_not_on_the_others(out, video):
    frames = [pixels for _, pixels in read_video(video)]
    first = pd.read_csv(out / "gaze.csv").query("observer == 1").x_px.tolist()
    alone = [aicon_gaze.run(frames, px_per_deg=15, seed=seed, **SMALL).gaze.x_px for seed in (4, 5)]
    assert alone[0].tolist() == first != alone[1].tolist()


def test_a_table_a_folder_and_a_still_image_run_together(video, tmp_path):
    (tmp_path / "frames").mkdir()
    for index, frame in enumerate(painted_frames(11)):
        cv2.imwrite(str(tmp_path / f"frames/f{index}.png"), frame)
    (tmp_path / "clips.csv").write_text(f"clip,file,px_per_deg\n007,{video},20\n")
    inputs = tmp_path / "clips.csv", tmp_path / "frames", tmp_path / "frames/f3.png"
    result = invoke("run", *inputs, *QUICK, "--start", "10,20", "--out", tmp_path / "out")
    assert result.exit_code == 0
    assert "30 frames a second" in result.stderr
    assert "60 degrees" in result.stderr
    gaze = pd.read_csv(tmp_path / "out/gaze.csv", dtype={"clip": str})
    assert gaze.groupby("clip").size().to_dict() == {"007": 30, "frames": 11, "f3": 90}
    assert gaze.query("frame == 0")[["x_px", "y_px"]].to_numpy().tolist() == [[10, 20]] * 3
    assert json.loads((tmp_path / "out/run.json").read_text())["clips"]["007"]["fov_deg"] == 16


@pytest.mark.parametrize("preset", ["default", "paper"])
@pytest.mark.parametrize("shape", [(1, 1), (3, 500), (97, 61, 3)])
@pytest.mark.parametrize("value", [0, 255])
def test_blank_frames_of_any_size_give_finite_gaze(preset, shape, value):
    result = aicon_gaze.run([np.full(shape, value, np.uint8)] * 20, 5, preset=preset, **SMALL)
    assert len(result.gaze) == 20
    assert result.gaze.x_px.between(0, shape[1] - 1).all()
    assert result.gaze.y_px.between(0, shape[0] - 1).all()


def test_one_frame_is_a_clip():
    result = aicon_gaze.run(painted_frames(1), **SMALL)
    assert (len(result.gaze), len(result.foveations)) == (1, 1)


def test_ctrl_c_keeps_what_was_done(tmp_path):
    cv2.imwrite(str(tmp_path / "still.png"), next(painted_frames(1)))
    options = "--duration", "9999", "--render", "--out", "out", *QUICK
    process = subprocess.Popen(
        [COMMAND, "run", "still.png", *options], cwd=tmp_path, stderr=subprocess.PIPE, text=True
    )
    table = tmp_path / "out/gaze.csv"
    wait_until(lambda: table.exists() and table.stat().st_size, process)
    process.send_signal(signal.SIGINT)
    assert "Traceback" not in process.communicate(timeout=60)[1]
    assert process.returncode != 0
    run = json.loads((tmp_path / "out/run.json").read_text())
    assert not run["complete"]
    assert len(pd.read_csv(table).dropna()) == run["frames"] > 0
    assert len(list(read_video(tmp_path / "out/still.mp4"))) == run["frames"]
    assert len(pd.read_csv(tmp_path / "out/foveations.csv")) > 0


def test_python_leaves_its_hosts_signal_handlers_alone(monkeypatch):
    load_sam.cache_clear()
    replaced = []
    monkeypatch.setattr(signal, "signal", lambda number, _: replaced.append(number))
    aicon_gaze.run(painted_frames(1), **SMALL)
    assert not replaced


def test_ctrl_c_while_sam_loads_is_not_taken_for_bad_weights(video, tmp_path):
    code = """
import signal
from aicon_gaze.cli.main import main
from aicon_gaze.cues.sam import model
def load(*_):
    try:
        signal.raise_signal(signal.SIGINT)
    except KeyboardInterrupt:
        raise ValueError("as torch does") from None
model._load = load
main()
"""
    line = [sys.executable, "-c", code, "run", video, "--out", tmp_path]
    result = subprocess.run(line, capture_output=True, text=True)
    assert result.returncode == 130
    assert "weights" not in result.stderr


def test_offline_work_never_imports_ros():
    code = "import sys, aicon_gaze.api, aicon_gaze.cli.run; sys.exit('rclpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
