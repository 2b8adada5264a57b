"""`evaluate --human` on public data, against figures that were computed independently."""

import json

import numpy as np
import pytest
from helpers import invoke

from aicon_gaze.analysis.evaluation.reference import HumanReference
from aicon_gaze.analysis.evaluation.resampling import timing_halves
from aicon_gaze.analysis.evaluation.scanpaths import REQUIRED_COLUMNS, Scanpaths
from aicon_gaze.analysis.evaluation.summary import describe
from aicon_gaze.analysis.evaluation.timing import distances, measures
from aicon_gaze.io.scanpath_tables import read_scanpaths


@pytest.fixture(scope="module")
def reference(data):
    return json.loads((data.parent / "reference-numbers.json").read_text())


@pytest.fixture(scope="module")
def metrics(data, reference, tmp_path_factory):
    out = tmp_path_factory.mktemp("paper")
    tables = [table(data, name) for name in reference["models"]]
    invoke("evaluate", *tables, "--human", table(data, "humans"), "--out", out)
    return json.loads((out / "metrics.json").read_text())


def table(data, name):
    return data / "paper-results" / name / "foveations.csv.gz"


def differences(found, expected, path=""):
    if isinstance(expected, dict):
        return [d for k, own in expected.items() for d in differences(found[k], own, f"{path}/{k}")]
    # Intervals are random, and the curves are given to 0.1 ms.
    tolerance = 8 if "ci95" in path else 0.1 if isinstance(expected, list) else 1e-3
    return [] if np.allclose(found, expected, 0, tolerance) else [(path, found, expected)]


def test_the_numbers_of_all_variants(metrics, reference):
    assert len(reference["models"]) == 16
    assert not differences(metrics["models"], reference["models"])
    assert metrics["model"] == metrics["models"]["base"]
    assert not differences(metrics["model"]["halves"], reference["halves"]["base_seeds"])
    sides = metrics["models"] | {"humans_test": metrics["humans"]}
    curves = {name: side["ior_curves_ms"] for name, side in sides.items()}
    assert not differences(curves, reference["ior_curves_ms"])
    cut = {name for name, own in metrics["models"].items() if own["shared_stretch"]["is_cut"]}
    assert cut == {"gt-obj", "gt-obj_umin-0.1"}


def test_the_numbers_of_the_humans(data, metrics, reference):
    loaded = read_scanpaths([table(data, "base")], table(data, "humans"))
    widths = {clip: shown.size[0] for clip, shown in loaded.models[0].clips.items()}
    assert widths == reference["videos"]["test_width_px"]
    train, test = loaded.humans.only(reference["videos"]["train"]), loaded.humans.only(widths)
    found = {
        "test": metrics["humans"],
        "train": describe(train) | distances(measures(train.foveations), measures(test.foveations)),
        "all": describe(loaded.humans),
    }
    assert not differences(found, reference["humans"])
    for name, figures in found.items():
        assert not differences(figures["halves"], reference["halves"][f"humans_{name}"])


def test_the_noise_floor_and_the_baselines_of_agreement_on_hevc(data):
    humans = read_scanpaths([], data / "hevc/fixations.csv").humans
    observers = HumanReference(humans)
    halves = timing_halves(observers.events)
    assert halves["ks_fd"]["mean"] == pytest.approx(0.037, abs=0.003)
    assert halves["ks_sa"]["mean"] == pytest.approx(0.029, abs=0.003)
    assert observers.figures()["centre_agreement_pct"] == pytest.approx(43, abs=1)

    rng, rows = np.random.default_rng(0), humans.foveations[list(REQUIRED_COLUMNS)]
    points = rows[["x_px", "y_px"]].to_numpy()
    sizes = np.array([humans.clips[clip].size for clip in rows["clip"]])

    def agreement(drawn):
        model = Scanpaths.from_tables(rows.assign(x_px=drawn[:, 0], y_px=drawn[:, 1]), humans.clips)
        return observers.score(model)["agreement_pct"]

    assert agreement(rng.permutation(points / sizes) * sizes) == pytest.approx(16, abs=2)
    within_clips = np.lexsort([rng.random(len(rows)), rows.groupby("clip").ngroup()])
    assert agreement(points[within_clips]) == pytest.approx(60, abs=2)
