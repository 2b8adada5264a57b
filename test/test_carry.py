"""Late maps arrive where the flow has taken their content."""

import numpy as np
import pytest
from helpers import discs, make_flow
from hypothesis import given
from hypothesis import strategies as st
from scipy import ndimage

from aicon_gaze.core.carry import Carried, Trail
from aicon_gaze.core.clock import nanoseconds
from aicon_gaze.core.signals import Map

SHAPE = (120, 120)
DISC = discs(SHAPE, [(60, 60, 8)])


def steady(velocity, frames):
    return [make_flow(i / 30, np.full((*SHAPE, 2), velocity), i) for i in range(frames)]


@given(st.floats(-1.5, 1.5), st.floats(-1.5, 1.5))
def test_slow_and_fractional_speeds_add_up(right, down):
    trail = Trail()
    trail.extend(steady((right, down), 31))
    y, x = ndimage.center_of_mass(trail.carry(Map(0, DISC)))
    assert (x, y) == pytest.approx((60 + 30 * right, 60 + 30 * down), abs=2)


def test_a_late_map_equals_one_that_was_carried_all_along():
    flows, trail = steady((0.7, -0.4), 20), Trail(latency_s=1)
    prompt, late = Carried(trail), Carried(trail)
    for index, flow in enumerate(flows):
        trail.extend([flow])
        expected = prompt.update([Map(0, DISC)] if index == 0 else [])
    assert np.array_equal(late.update([Map(0, DISC)]), expected)


def test_a_map_ahead_of_the_flow_waits_and_an_old_one_expires():
    flows, trail = steady((0, 0), 10), Trail()
    carried = Carried(trail, max_age_s=0.11)
    present = []
    for index, flow in enumerate(flows):
        trail.extend([flow])
        present.append(carried.update([Map(nanoseconds(2 / 30), DISC)] if index == 0 else []))
    assert [index for index, values in enumerate(present) if values is not None] == [2, 3, 4, 5]


def test_a_map_from_before_the_trail_is_not_used():
    trail = Trail(latency_s=0.1)
    for flow in steady((1, 0), 20):
        trail.extend([flow])
    assert Carried(trail).update([Map(0, DISC)]) is None


def test_a_cell_is_carried_with_its_content():
    trail = Trail()
    trail.extend(steady((3, -2), 5))
    assert trail.carry_cell(0, (50, 40)) == (42, 52)
