"""Drift rates and landing points against Eqs. 5-7 and 10, written plainly."""

import numpy as np
import pytest
from helpers import random_segments
from hypothesis import given
from hypothesis import strategies as st
from scipy import ndimage, stats

from aicon_gaze.core.camera import Camera
from aicon_gaze.decision.candidates import visible_candidates
from aicon_gaze.decision.eye import saccade_duration_s
from aicon_gaze.decision.parameters import DecisionParameters
from aicon_gaze.decision.sensitivity import Outlook

SHAPE = (12, 20)


def scene(seed, **settings):
    rng = np.random.default_rng(seed)
    objects = random_segments(rng, SHAPE, 5) * 1000 + 1
    uncertainty, saliency = rng.random((2, *SHAPE), np.float32)
    gaze = rng.integers((20, 12)).astype(float)
    grid = Camera.describe(SHAPE[::-1], px_per_deg=0.8)
    return Outlook(
        DecisionParameters(sensitivity_sigma=7, **settings),
        grid,
        objects,
        uncertainty,
        saliency,
        gaze,
    )


def plain_attraction(outlook, deg_per_px):
    (y, x), (gx, gy) = np.indices(SHAPE), outlook.gaze_px
    sensitivity = np.exp(-(((x - gx) ** 2 + (y - gy) ** 2) * deg_per_px**2) / (2 * 7**2))
    sensitivity[outlook.objects == outlook.objects[int(gy), int(gx)]] = 1
    f_min = outlook.parameters.f_min
    return sensitivity * (f_min + (1 - f_min) * outlook.saliency)


@given(st.integers(0, 2**32), st.floats(0, 1), st.floats(0, 1), st.sampled_from([0, 21.465]))
def test_drift_rates(seed, u_min, f_min, width):
    outlook = scene(seed, u_min=u_min, f_min=f_min, frame_width_deg=width)
    deg_per_px = width / 20 if width else 1 / 0.8
    evidence = plain_attraction(outlook, deg_per_px) * (u_min + (1 - u_min) * outlook.uncertainty)
    candidates = visible_candidates(outlook)
    areas = ndimage.sum_labels(np.full(SHAPE, deg_per_px**2), outlook.objects, candidates.ids)
    means = ndimage.mean(evidence, outlook.objects, candidates.ids)
    assert sorted(candidates.ids) == np.unique(outlook.objects).tolist()
    assert candidates.drift == pytest.approx(means * np.maximum(1, np.log2(areas)), rel=1e-4)


def landings(outlook, target, count):
    candidates, rng = visible_candidates(outlook), np.random.default_rng(0)
    counts = np.zeros(SHAPE)
    for _ in range(count):
        counts[outlook.grid.cell(outlook.grid.pixel(candidates.draw_landing(target, rng)))] += 1
    return counts


def test_landing_points():
    outlook = scene(3, f_min=0.2)
    mask = outlook.objects == 2001
    counts, expected = landings(outlook, 2001, 5000), plain_attraction(outlook, 1 / 0.8)[mask]
    assert not counts[~mask].any()
    assert stats.chisquare(counts[mask], 5000 * expected / expected.sum()).pvalue > 0.01


def test_a_target_without_saliency_is_still_hit():
    outlook = scene(3)
    outlook.saliency[:] = 0
    assert not landings(outlook, 2001, 50)[outlook.objects != 2001].any()


def test_saccade_duration_is_equation_9():
    assert saccade_duration_s(5) == pytest.approx(0.0365)
