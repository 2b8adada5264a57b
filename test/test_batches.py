"""The cue cache, Dask workers, `study` and `fit`."""

import json
import os
import signal
import subprocess
import time
from contextlib import contextmanager

import pandas as pd
import psutil
import pytest
from distributed import LocalCluster
from helpers import COMMAND, QUICK, command, invoke, painted_frames, wait_until, write_video

from aicon_gaze.batch import search
from aicon_gaze.core.errors import GazeError
from aicon_gaze.graph.parameters import load_parameters

SMALL = (*QUICK, "--set", "grid_rows=64")
TABLES = ("gaze.csv", "foveations.csv", "frames.csv")


def succeed(*arguments):
    result = invoke(*arguments)
    assert result.exit_code == 0, result.output
    return result.output


def tables(folder):
    return [(folder / name).read_text() for name in TABLES]


@contextmanager
def started(*arguments):
    line = [COMMAND, *map(str, arguments)]
    with subprocess.Popen(
        line, stderr=subprocess.PIPE, text=True, start_new_session=True
    ) as process:
        try:
            yield process
        finally:
            process.kill()


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("batches")


@pytest.fixture(scope="module")
def clips(folder):
    frames = list(painted_frames(45))
    views = (
        frames,
        frames[::-1],
        [f[::-1].copy() for f in frames],
        [f[:, ::-1].copy() for f in frames],
    )
    paths = [
        write_video(folder / f"{name}.mp4", own) for name, own in zip("abcd", views, strict=True)
    ]
    return (*paths, "--px-per-deg", 15, *SMALL)


@pytest.fixture(scope="module")
def humans(folder, clips):
    """The model itself, with a threshold that the fit is to find."""
    settings = "--set", "threshold=0.6", "--seed", 9, "--observers", 6, "--cache", folder / "cache"
    succeed("run", *clips, *settings, "--threads", 1, "--out", folder / "humans")
    return folder / "humans/foveations.csv"


@pytest.fixture(scope="module")
def cluster():
    """A real scheduler with two worker processes, which come back when they are killed."""
    settings = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "threads_per_worker": 1}
    with LocalCluster(n_workers=2, **settings) as running:
        yield running


@pytest.fixture(scope="module")
def alone(folder, clips):
    succeed("run", *clips, "--observers", 2, "--threads", 1, "--out", folder / "alone")
    return folder / "alone"


def test_a_cache_changes_no_result_whatever_state_it_is_in(video, tmp_path):
    def run(*options):
        succeed("run", video, *SMALL, "--out", tmp_path / "out", "--overwrite", *options)
        stages = json.loads((tmp_path / "out/run.json").read_text())["stage_ms"]
        return tables(tmp_path / "out"), "encoder" in stages

    cached = "--cache", tmp_path / "cache"
    plain, _ = run()
    run(*cached, "--set", "semantic_importance=0", "--set", "semantic_insertion=0")
    assert run(*cached) == (plain, False)
    (entry,) = (tmp_path / "cache").iterdir()
    content = bytearray((entry / "000020.npz").read_bytes())
    content[5000] ^= 1
    for damage in (
        lambda: (entry / "000020.npz").write_bytes(content),
        lambda: (entry / "000007.npz").write_bytes(b"PK"),
        (entry / "cues.json").unlink,
    ):
        damage()
        assert run(*cached) == (plain, True)
    assert run(*cached, "--render") == (plain, False)
    assert run(*cached, "--set", "sam_prompts=4")[1]


def test_a_cache_notices_another_clip_under_the_same_name(tmp_path):
    for count in (3, 4):
        clip = write_video(tmp_path / "clip.mp4", painted_frames(count))
        succeed("run", clip, *SMALL, "--cache", tmp_path, "--out", tmp_path / "out", "--overwrite")
        assert len(pd.read_csv(tmp_path / "out/gaze.csv")) == count


def test_the_local_cluster_gives_the_same_and_listens_on_loopback_only(clips, alone, tmp_path):
    (tmp_path / "bad.mp4").write_text("no video")
    options = "--observers", 2, "--threads", 2, "--save-maps", "--out", tmp_path / "out"
    with started("run", tmp_path / "bad.mp4", *clips, *options) as process:
        wait_until(lambda: any(tmp_path.glob("out/.parts*/*/gaze.csv")), process)
        family = [
            psutil.Process(process.pid),
            *psutil.Process(process.pid).children(recursive=True),
        ]
        sockets = [c for p in family for c in p.net_connections() if c.status == "LISTEN"]
        assert {socket.laddr.ip for socket in sockets} == {"127.0.0.1"}
        assert "bad.mp4 is not a readable video" in process.communicate(timeout=120)[1]
    assert process.returncode == 1
    assert tables(tmp_path / "out") == tables(alone)
    assert len(list(tmp_path.glob("out/maps/*/labels/*.png"))) == 4 * 45
    assert not list(tmp_path.glob("out/.*"))


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_stopping_all_processes_even_twice_keeps_what_the_workers_have(number, clips, tmp_path):
    options = "--observers", 60, "--threads", 2, "--out", tmp_path
    with started("run", *clips, *options) as process:
        wait_until(lambda: any(tmp_path.glob(".parts*/*/gaze.csv")), process)
        os.killpg(process.pid, number)
        time.sleep(0.05)
        os.killpg(process.pid, number)
        assert "Traceback" not in process.communicate(timeout=60)[1]
    run = json.loads((tmp_path / "run.json").read_text())
    assert not run["complete"]
    assert 0 < 60 * run["frames"] == len(pd.read_csv(tmp_path / "gaze.csv")) < 60 * 4 * 45


def test_a_killed_worker_loses_nothing(clips, alone, cluster, tmp_path):
    options = "--observers", 2, "--scheduler", cluster.scheduler_address, "--out", tmp_path
    with started("run", *clips, *options) as process:
        wait_until(lambda: any(tmp_path.glob(".parts*/*/gaze.csv")), process)
        os.kill(cluster.workers[0].pid, signal.SIGKILL)
        assert process.wait(120) == 0
    assert tables(tmp_path) == tables(alone)


def test_a_fit_finds_the_threshold_and_resumes_alike_on_a_cluster(
    folder, clips, humans, cluster, tmp_path
):
    fit = "fit", *clips, "--human", humans, "--cache", folder / "cache", "--observers", 2
    fit += "--fit", "threshold=0.2:4", "--trials", 14, "--held-out", "c,d"
    succeed(*fit, "--threads", 1, "--out", tmp_path / "local")
    assert load_parameters(tmp_path / "local/fitted.yaml").threshold == pytest.approx(0.6, rel=0.5)
    metrics = json.loads((tmp_path / "local/metrics.json").read_text())
    assert list(metrics["model"]["shared_stretch"]["end_ms"]) == ["c", "d"]
    assert (tmp_path / "local/fig9.svg").read_text() in (tmp_path / "local/report.html").read_text()

    log, remote = tmp_path / "remote/fit.json", ("--scheduler", cluster.scheduler_address)
    with started(*fit, *remote, "--out", log.parent) as process:
        wait_until(log.exists, process)
    done = len(json.loads(log.read_text())["trials"])
    assert f"resuming after {done} trials" in command(*fit, *remote, "--out", log.parent).stderr
    for name in ("trials.csv", "fitted.yaml", "fitted/gaze.csv"):
        assert (log.parent / name).read_text() == (tmp_path / "local" / name).read_text()
    with pytest.raises(GazeError, match="holds a fit with other seed"):
        invoke(*fit, "--seed", 1, "--out", log.parent)


def test_a_grid_tries_every_combination(folder, clips, humans, tmp_path):
    grid = "--grid", "--fit", "threshold=0.6,3", "--fit", "uses_uncertainty=true,false"
    options = "--human", humans, "--cache", folder / "cache", "--observers", 1, "--threads", 1
    succeed("fit", *clips, *grid, *options, "--agreement", 0.1, "--out", tmp_path)
    assert (
        len(pd.read_csv(tmp_path / "trials.csv").value_counts(["threshold", "uses_uncertainty"]))
        == 4
    )
    assert len(search.grid_points(search.parse_space(search.PAPER_GRID, load_parameters()))) == 400


@pytest.mark.parametrize(
    ("entry", "message"),
    [
        ("treshold", "did you mean threshold"),
        ("threshold=3:1", "must be the lower"),
        ("u_min=0:2", "less than or equal to 1"),
        ("prompt", "needs values"),
    ],
)
def test_a_bad_range_is_named(entry, message):
    with pytest.raises(GazeError, match=message):
        search.parse_space([entry], load_parameters())


def test_a_study_equals_its_single_runs_and_repeats_none(clips, humans, tmp_path):
    options = clips[0], *clips[4:], "--duration", 0.7, "--observers", 2, "--set", "threshold=0.7"
    study = "study", "extensions", *options, "--out", tmp_path / "study"
    succeed(*study, "--human", humans)
    metrics = json.loads((tmp_path / "study/metrics.json").read_text())
    assert list(metrics["models"]) == ["base", "momentum", "presaccadic"]
    stages = json.loads((tmp_path / "study/momentum/run.json").read_text())["stage_ms"]
    assert "encoder" not in stages
    succeed("run", *options, "--preset", "momentum", "--out", tmp_path / "run")
    assert tables(tmp_path / "run") == tables(tmp_path / "study/momentum")
    (tmp_path / "study/metrics.json").unlink()
    with pytest.raises(GazeError, match="exists"):
        invoke(*study)
