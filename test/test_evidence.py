"""Drift rates and landing points against Eqs. 5-7 and 10, written plainly."""

from dataclasses import replace

import numpy as np
import pytest
from helpers import random_segments
from hypothesis import given
from hypothesis import strategies as st
from scipy import ndimage, stats

from aicon_gaze.core.camera import Camera
from aicon_gaze.decision.candidates import Candidates, visible_candidates
from aicon_gaze.decision.eye import saccade_duration_s
from aicon_gaze.decision.gain import GainControl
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
        DecisionParameters(**{"sensitivity_sigma": 7, "blind_deg": 0, **settings}),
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


@given(st.integers(0, 2**32), st.floats(-np.pi, np.pi), st.floats(0.2, 3))
def test_momentum_and_the_dip_at_the_gaze(seed, heading, blind_deg):
    shape = {"momentum_ahead": 2.5, "momentum_elsewhere": 0.85, "momentum_width_deg": 35}
    outlook = replace(scene(seed, blind_deg=blind_deg, **shape), heading=heading)
    down, right = np.indices(SHAPE) - outlook.gaze_px[::-1, None, None]
    off_deg = np.abs(np.angle((right + 1j * down) * np.exp(-1j * heading), deg=True))
    dip = 1 - np.exp(-(down**2 + right**2) / (2 * (0.8 * blind_deg) ** 2))
    factor = (0.85 + 1.65 * np.maximum(0, 1 - off_deg / 35)) * dip
    assert outlook.sensitivity == pytest.approx(scene(seed).sensitivity * factor, abs=0.04)


def test_gain_control_evens_out_a_scenes_strength_but_lets_a_rise_through():
    def strongest(gain, drift):
        return gain.apply(Candidates(np.arange(2), np.array(drift), None), 1 / 30).drift.max()

    gain = GainControl(strength=1, adaptation_s=0.1)
    assert strongest(gain, [0.01, 0.002]) == pytest.approx(1)
    assert strongest(gain, [0.01, 0.1]) == pytest.approx(10 ** np.exp(-1 / 3))
    assert [strongest(gain, [0.01, 0.1]) for _ in range(30)][-1] == pytest.approx(1, abs=0.01)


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
