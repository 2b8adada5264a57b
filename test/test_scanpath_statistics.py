"""The statistics in memory, on scanpaths that are worked out by hand."""

import math
import pickle

import numpy as np
import pandas as pd
import pytest
from helpers import discs

from aicon_gaze.analysis.evaluation.labelling import with_objects
from aicon_gaze.analysis.evaluation.reference import HumanReference
from aicon_gaze.analysis.evaluation.resampling import splits
from aicon_gaze.analysis.evaluation.scanpaths import Display, Scanpaths
from aicon_gaze.analysis.evaluation.summary import compare, describe

CLIPS = {"c": Display((200, 100), px_per_deg=10, fps=10)}


def scanpaths(*observers, gaze=None):
    """Each observer is a list of (duration, x, y), without gaps."""
    tables = [pd.DataFrame(rows, columns=["duration_ms", "x_px", "y_px"]) for rows in observers]
    rows = pd.concat(
        table.assign(clip="c", observer=n, start_ms=table.duration_ms.cumsum() - table.duration_ms)
        for n, table in enumerate(tables)
    )
    return Scanpaths.from_tables(rows[::-1], CLIPS, gaze)


def test_like_for_like_on_the_shared_stretch():
    there_and_back = [(900, 10, 50), (100, 30, 50), (300, 60, 50), (700, 20, 50)]
    model, humans = scanpaths(there_and_back), scanpaths([*there_and_back, (5000, 190, 90)])
    score = pickle.loads(pickle.dumps(HumanReference(humans, model.ends_ms()))).score(model)
    assert (score["fd_mean_ms"], score["sa_true_mean_dva"]) == (200, 3)
    assert (score["forward_pct"], score["return_pct"], score["ior_aligned_ms"]) == (50, 50, 200)
    assert score["ks_fd"] == score["ks_sa"] == 0
    figures = compare({"m": model}, humans).models["m"].figures
    assert figures["ks_fd"] == pytest.approx(0.2)
    assert figures["shared_stretch"]["is_cut"]
    assert figures["shared_stretch"]["ks_fd"] == 0
    assert figures["like_for_like"]["multimatch"]["position"] == 1


def test_agreement_is_the_nss_on_drawn_maps_and_follows_the_gaze_table():
    points = [(40, 30), (50, 36), (195, 80)]

    def nss(others, x, y):
        rows, columns = np.indices((100, 200)) + 0.5
        heights = [
            sum(np.exp(-((a - px) ** 2 + (b - py) ** 2) / 200) for px, py in others)
            for a, b in ((columns, rows), (x, y))
        ]
        return (heights[1] - heights[0].mean()) / heights[0].std()

    human = np.mean([nss(points[:i] + points[i + 1 :], *point) for i, point in enumerate(points)])
    reference = HumanReference(scanpaths(*([(800, *point)] for point in points)))
    score = reference.score(scanpaths([(800, 45, 30)]))
    assert score["agreement_pct"] == pytest.approx(100 * nss(points, 45, 30) / human, rel=2e-3)
    assert math.isnan(score["ks_fd"])
    pursuit = {"time_ms": [0, 400, 600], "x_px": [0, 45, 120], "y_px": 30}
    gaze = pd.DataFrame({"clip": "c", "observer": 0} | pursuit)
    expected = (nss(points, 45, 30) + nss(points, 120, 30)) / 2
    found = reference.score(scanpaths([(800, 45, 30)], gaze=gaze))["nss"]
    assert found == pytest.approx(expected, rel=2e-3)


def test_categories_from_masks_need_no_humans():
    on, near, away, other, outside = (50, 50), (73, 50), (78, 50), (150, 50), (300, 50)
    path = [(500, *on), (520, *near), (30, *away), (450, *on), (1000, *other), (500, *outside)]
    masks = [discs((100, 200), [(50, 50, 20), (150, 50, 20)])] * 30
    (model,) = with_objects([scanpaths([*path, (500, *on)])], {"c": masks})
    assert "".join(model.foveations.category) == "DIBRD--"
    figures = describe(model)
    assert figures["categories"]["D"] == {"count": 2, "time_pct": 60, "fd_median_ms": 750}
    assert figures["return_time_median_ms"] == 30
    assert figures["first_detections"] == {"c": "Object 1"}


@pytest.mark.parametrize(("observers", "count"), [(1, 0), (2, 1), (5, 10), (10, 126), (32, 200)])
def test_halves_of_the_observers(observers, count):
    halves = splits(observers)
    assert len({tuple(half) for half in halves}) == count
    assert (halves.sum(axis=1) == observers // 2).all()
