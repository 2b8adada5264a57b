"""From the boundary likelihood to objects with lasting IDs."""

import numpy as np
import pytest
from helpers import discs, iou, random_segments
from hypothesis import given
from hypothesis import strategies as st
from scipy import ndimage, stats
from scipy.optimize import linear_sum_assignment

from aicon_gaze.belief.identity import Identities
from aicon_gaze.belief.marginal import entropy, regions, uncertainty


def outlines(labels):
    return (ndimage.morphological_gradient(labels, 3) > 0).astype(np.float32)


def test_entropy_is_equation_4():
    likelihood = np.linspace(0, 1, 1000, dtype=np.float32).reshape(20, 50)
    expected = stats.bernoulli(likelihood).entropy() / np.log(2)
    assert np.allclose(entropy(likelihood), expected, atol=2e-3)


def test_uncertainty_spreads_to_both_sides_of_a_doubtful_boundary():
    likelihood = np.zeros((240, 100), np.float32)
    likelihood[:, 50], likelihood[:, 20] = 0.5, 1
    row = uncertainty(likelihood)[100]
    assert np.flatnonzero(row).tolist() == list(range(47, 54))
    assert row.sum() == pytest.approx(1, abs=1e-3)


def test_an_enclosed_object_is_one_region_with_no_ring_and_a_speck_is_none():
    truth = discs((240, 320), [(100, 120, 40), (250, 60, 4)])
    found = regions(outlines(truth), threshold=0.125, min_area=100)
    assert np.unique(found).tolist() == [1, 2]
    assert iou(found == found[120, 100], truth == 1) > 0.95


def test_an_unlikely_or_open_boundary_parts_nothing():
    ring = outlines(discs((240, 320), [(100, 120, 40)]))
    assert regions(0.1 * ring, 0.125, 100).max() == 1
    ring[110:130, :100] = 0
    assert regions(ring, 0.125, 100).max() == 1


def test_a_map_that_is_all_boundary_is_one_region():
    assert (regions(np.ones((20, 30), np.float32), 0.125, 100) == 1).all()


@given(st.integers(0, 2**32))
def test_ids_reach_the_best_total_of_equation_15(seed):
    rng = np.random.default_rng(seed)
    identities, past = Identities((20, 30), discount=0.2), []
    for _ in range(8):
        parts = random_segments(rng, (20, 30), rng.integers(1, 7)).astype(np.int32) + 1
        objects = identities.assign(parts)
        masks = [parts == part for part in np.unique(parts)]
        old = np.unique(past).astype(int).tolist()
        scores = np.array(
            [
                [sum(0.2**age * iou(mask, m == i) for age, m in enumerate(past)) for i in old]
                for mask in masks
            ]
        )
        given_ids = [objects[mask][0] for mask in masks]
        total = sum(scores[row, old.index(i)] for row, i in enumerate(given_ids) if i in old)
        assert total == pytest.approx(scores[linear_sum_assignment(scores, maximize=True)].sum())
        assert len(set(given_ids)) == len(masks)
        past = [objects, *past[:4]]


def test_the_id_of_a_vanished_object_is_not_given_to_another():
    identities = Identities((40, 80), discount=0.2)
    scenes = [[(20, 20, 8)]] + [[]] * 6 + [[(60, 20, 8)]]
    maps = [identities.assign(discs((40, 80), scene).astype(np.int32) + 1) for scene in scenes]
    assert maps[-1][20, 60] not in maps[0]


def test_ids_stay_distinct_when_the_numbers_run_out():
    identities = Identities((1, 2001), discount=0.2)
    crowd = np.arange(1, 2002, dtype=np.int32)[None]
    for _ in range(35):
        objects = identities.assign(crowd)
        assert len(np.unique(objects)) == 2001
        assert objects.min() > 0
        assert objects[0, 0] == 1
        for _ in range(5):
            identities.assign(np.minimum(crowd, 2))
