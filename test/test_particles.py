"""The bit kernels against the equations, written plainly on label images."""

import numpy as np
import pytest
from helpers import random_segments
from hypothesis import given
from hypothesis import strategies as st
from scipy import ndimage

from aicon_gaze.belief.distances import MAX_DISTANCE, boundary_distances
from aicon_gaze.belief.edges import BANK
from aicon_gaze.belief.particles import Measurement, ParticleSet
from aicon_gaze.core.warp import round_to_sources, warp

seeds = st.integers(0, 2**32)
shapes = st.tuples(st.integers(4, 40), st.integers(4, 40))
counts = st.sampled_from([2, 50, BANK, BANK + 1, 130])


def plain_boundary(labels):
    return ndimage.maximum_filter(labels, 3, mode="nearest") != ndimage.minimum_filter(
        labels, 3, mode="nearest"
    )


def plain_distance(boundary, other):
    return np.minimum(ndimage.distance_transform_edt(~other), MAX_DISTANCE)[boundary].sum()


def filled(rng, shape, count, cues=3):
    """The same insertions, made in a particle set and in label images."""
    particles, plain = ParticleSet(count, shape), np.zeros((count, *shape), int)
    measurements = []
    for index in range(cues):
        labels = random_segments(rng, shape, 6)
        taken = rng.random((6, count)) < 0.4
        taken[0] = False
        measurements.append(
            Measurement(labels + 1, np.vstack([taken[:1], taken]), rng.uniform(0.05, 1))
        )
        plain = np.where(taken[labels].transpose(2, 0, 1), 10 * (index + 1) + labels, plain)
    particles.measure(measurements)
    return particles, plain, measurements


def boundaries(particles):
    return np.array([particles.boundary(index) for index in range(particles.count)])


@given(seeds, shapes, counts)
def test_insertion_paints_segments_over_what_was_there(seed, shape, count):
    particles, plain, _ = filled(np.random.default_rng(seed), shape, count)
    assert np.array_equal(boundaries(particles), list(map(plain_boundary, plain)))


@given(seeds, shapes, counts)
def test_boundary_likelihood_is_equation_3(seed, shape, count):
    particles, plain, _ = filled(np.random.default_rng(seed), shape, count)
    expected = np.tensordot(particles.weights, list(map(plain_boundary, plain)), 1)
    assert np.allclose(particles.boundary_likelihood(), expected, atol=1e-5)


@given(seeds, shapes, counts, st.floats(0, 0.999))
def test_resampling_is_systematic(seed, shape, count, offset):
    rng = np.random.default_rng(seed)
    particles, plain, _ = filled(rng, shape, count)
    particles.weights = rng.dirichlet(np.full(count, 0.3))
    totals = np.cumsum(particles.weights)
    parents = [np.argmax(totals > (offset + pointer) / count) for pointer in range(count)]
    particles.resample(offset)
    particles.measure([])
    assert np.array_equal(boundaries(particles), list(map(plain_boundary, plain[parents])))


@given(seeds, shapes, st.integers(-6, 6), st.integers(-6, 6))
def test_prediction_shifts_particles_by_the_whole_vector(seed, shape, right, down):
    particles, plain, _ = filled(np.random.default_rng(seed), shape, 8)
    particles.predict(round_to_sources(np.full((*shape, 2), (right, down), np.float32), 0))
    particles.measure([])
    # Two cells continue the edge; what enters beyond them is a segment of its own.
    padded = np.pad(
        np.pad(plain, [(0,), (2,), (2,)], "edge"), [(0,), (6,), (6,)], constant_values=-1
    )
    moved = padded[:, 8 - down :, 8 - right :][:, : shape[0], : shape[1]]
    assert np.array_equal(boundaries(particles), list(map(plain_boundary, moved)))


@pytest.mark.parametrize("seed", range(4))
def test_prediction_by_uneven_flow_keeps_every_boundary_and_adds_next_to_none(seed):
    rng = np.random.default_rng(seed)
    particles, plain, _ = filled(rng, (120, 160), 20)
    for count in range(5):
        vectors = ndimage.gaussian_filter(rng.normal(0, 120, (120, 160, 2)), (10, 10, 0))
        sources = round_to_sources(vectors.astype(np.float32), count)
        particles.predict(sources)
        plain = np.array([warp(labels, sources, -1 - count) for labels in plain])
    particles.measure([])
    ours, exact = boundaries(particles), np.array(list(map(plain_boundary, plain)))
    assert not (exact & ~ours).any()
    assert (ours & ~exact).sum() < 0.03 * exact.sum()


@given(seeds, st.tuples(st.integers(8, 150), st.integers(8, 150)))
def test_chamfer_sums_are_within_six_percent_of_equation_12(seed, shape):
    rng = np.random.default_rng(seed)
    lanes = [0, 13, BANK - 1, BANK, 63]
    images = {lane: plain_boundary(random_segments(rng, shape, 3)) for lane in lanes}
    words = sum(image.astype(np.uint64) << np.uint64(lane) for lane, image in images.items())
    to_cues, to_particles = boundary_distances(words)
    for particle in lanes[:3]:
        for cue in lanes[3:]:
            pair = images[particle], images[cue]
            assert to_cues[particle, cue - BANK] == pytest.approx(plain_distance(*pair), rel=0.06)
            backward = plain_distance(*pair[::-1])
            assert to_particles[particle, cue - BANK] == pytest.approx(backward, rel=0.06)


@pytest.mark.parametrize("seed", range(4))
def test_weights_are_equation_13(seed):
    particles, plain, measurements = filled(np.random.default_rng(seed), (90, 120), 60, cues=4)
    log_weights = np.zeros(60)
    for measurement in measurements:
        cue = plain_boundary(measurement.labels)
        for index, own in enumerate(map(plain_boundary, plain)):
            both_ways = (1 + plain_distance(own, cue)) * (1 + plain_distance(cue, own))
            log_weights[index] -= measurement.importance * np.log(both_ways)
    expected = np.exp(log_weights - log_weights.max())
    assert np.abs(particles.weights - expected / expected.sum()).sum() < 0.05


def test_a_particle_without_any_boundary_keeps_a_finite_weight():
    particles = ParticleSet(4, (30, 30))
    taken = np.array([[False] * 4, [False] * 4, [True, True, False, False]])
    particles.measure([Measurement(np.tri(30, dtype=np.uint16) + 1, taken, 1.0)])
    assert particles.weights.sum() == pytest.approx(1)
    assert particles.weights[0] > particles.weights[2] > 0
