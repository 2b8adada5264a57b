"""First-passage times against the analytic distribution."""

import numpy as np
import pytest
from scipy import stats

from aicon_gaze.decision.diffusion import Race

THRESHOLD, NOISE = 4.0, 0.4


def passages(drift, steps, count=3000, noise=NOISE):
    race = Race(THRESHOLD, noise, np.random.default_rng(1))
    ids, results = np.arange(len(drift)), []
    for _ in range(count):
        elapsed = 0.0
        while (crossing := race.advance(ids, np.array(drift), steps)) is None:
            elapsed += steps
        results.append((elapsed + crossing.steps, crossing.winner))
    return np.array(results).T


def wald(drift):
    shape = (THRESHOLD / NOISE) ** 2
    return stats.invgauss(THRESHOLD / drift / shape, scale=shape)


@pytest.mark.parametrize("steps", [0.5, 1, 2, 20])
def test_one_accumulator_passes_at_inverse_gaussian_times_whatever_the_step(steps):
    times, _ = passages([0.4], steps)
    assert stats.kstest(times, wald(0.4).cdf).pvalue > 0.01


def test_the_earliest_crossing_wins():
    times, winners = passages([0.4, 0.25], steps=3)
    fast, slow = wald(0.4), wald(0.25)
    assert stats.kstest(times, lambda t: 1 - fast.sf(t) * slow.sf(t)).pvalue > 0.01
    assert winners.mean() == pytest.approx(slow.expect(fast.sf), abs=0.02)


def test_without_noise_the_time_is_the_threshold_over_the_drift():
    times, winners = passages([0.1, 0.3], steps=1, count=3, noise=0)
    assert times == pytest.approx(THRESHOLD / 0.3)
    assert (winners == 1).all()


def test_an_absent_object_cannot_win_and_a_crossing_resets_all():
    race = Race(THRESHOLD, 0, np.random.default_rng(0))
    assert race.advance(np.array([7]), np.array([3.9]), 1) is None
    assert race.advance(np.array([8]), np.array([1.0]), 10).steps == pytest.approx(4)
    assert not race.evidence(np.array([7, 8])).any()


def test_a_varying_pace_makes_a_steady_race_log_normal():
    race, times = Race(4, 0, np.random.default_rng(0), pace_spread=0.5), []
    while len(times) < 500:
        steps = 0
        while not (crossing := race.advance(np.array([1]), np.array([0.5]), 1)):
            steps += 1
        times.append(steps + crossing.steps)
    assert stats.kstest(np.log(times), stats.norm(np.log(8), 0.5).cdf).pvalue > 0.01
