"""The whole model behind a turning head, with the real SAM."""

import numpy as np
import pytest
from helpers import iou

from aicon_gaze.analysis.accuracy import best_matches
from aicon_gaze.core.arrays import resize_labels
from aicon_gaze.core.camera import angle_deg, direction_at
from aicon_gaze.core.clock import seconds
from aicon_gaze.core.labels import labels_at_edge
from aicon_gaze.core.signals import Gaze
from aicon_gaze.graph.lockstep import Lockstep, Options
from aicon_gaze.graph.parameters import load_parameters
from aicon_gaze.head.closed_loop import ClosedLoop
from aicon_gaze.head.profile import load_profile
from aicon_gaze.head.simulated import SimulatedHead
from aicon_gaze.head.worlds.gallery import Gallery

TIAGO = load_profile("tiago")
STEADY_EYE = {
    "threshold": 100,
    "noise": 0,
    "habituation": 1,
    "curiosity": 0,
    "sensitivity_sigma": 1,
}


def watch(world, duration_s, pan_deg=None, profile=TIAGO, start_px=None, **settings):
    """The head follows the gaze, or else the script `pan_deg`."""
    loop = ClosedLoop(SimulatedHead(profile, world, fov_deg=60))
    parameters = load_parameters("head", profile.model_settings(is_commanded=True) | settings)
    steps = []
    for (signals,) in Lockstep(parameters, Options(start_px=start_px)).run(loop.frames(duration_s)):
        gaze, rotation = signals["gaze"], signals["frame"].rotation
        if pan_deg:
            aim = direction_at(np.radians(pan_deg(seconds(gaze.stamp_ns))), 0)
            gaze = Gaze(gaze.stamp_ns, rotation.T @ aim)
        loop.follow(gaze)
        steps.append(signals | {"masks": loop.sight.masks})
    return steps


def whole_objects(signals):
    """The ID of each true object that lies wholly in view."""
    masks = signals["masks"]
    cut = labels_at_edge(masks)
    matches = best_matches(signals["objects"].values, masks)
    return {label: match for label, match in matches.items() if label not in cut}


@pytest.fixture(scope="module")
def there_and_back():
    """In a still world: a look ahead, a turn that takes all of it out of view, and back."""
    return watch(Gallery(moving=False), 6, lambda time_s: 65 * (1 < time_s < 3.5), **STEADY_EYE)


def test_a_turn_in_a_still_world_yields_no_motion_segments(there_and_back):
    cues = [signals["motion"].values for signals in there_and_back if "motion" in signals]
    assert len(cues) > 25
    assert {len(np.unique(labels)) for labels in cues} == {1}


def test_a_turn_in_a_still_world_changes_no_ids_even_out_of_view(there_and_back):
    before = {label: number for label, (number, _) in whole_objects(there_and_back[28]).items()}
    assert len(before) >= 4
    assert not any("saccades" in signals for signals in there_and_back)
    assert not before.keys() & whole_objects(there_and_back[100]).keys()
    for signals in [*there_and_back[28:60], *there_and_back[165:]]:
        now = {label: n for label, (n, _) in whole_objects(signals).items() if label in before}
        assert now.items() <= before.items()
    assert now == before


def test_newly_seen_area_enters_as_uncertain(there_and_back):
    turning = [s["uncertainty"].values for s in there_and_back[45:65] if "embedding" not in s]
    assert min(doubt[:, :3].mean() for doubt in turning) > 0.9
    assert max(doubt[:, -60:].mean() for doubt in turning) < 0.3


def test_the_gaze_keeps_its_place_in_the_world_across_a_turn():
    steps = watch(Gallery(moving=False), 1.5, lambda _: 20, start_px=(250, 300), **STEADY_EYE)
    first, last = (s["frame"].rotation @ s["gaze"].ray for s in (steps[0], steps[-1]))
    assert angle_deg(steps[-1]["frame"].rotation[:, 2], steps[0]["frame"].rotation[:, 2]) > 19
    assert angle_deg(first, last) < 1


def test_a_camera_on_its_side_sees_the_same_objects():
    sideways = TIAGO.model_copy(update={"image_rotation_deg": 90})
    upright = watch(Gallery(moving=False), 0.5, lambda _: 0, **STEADY_EYE)[-1]
    cup = np.argwhere(np.rot90(upright["masks"][:, 80:560]) == 1 + Gallery().names.index("cup"))
    start = cup[:, 1].mean() + 80, cup[:, 0].mean()
    steps = watch(Gallery(moving=False), 0.5, lambda _: 0, sideways, start, **STEADY_EYE)
    truth = resize_labels(steps[0]["masks"], steps[0]["flow"].grid.size)
    assert steps[0]["saliency"].values[truth > 0].mean() > 0.2
    assert iou(steps[0]["foveated"].values > 0, truth == 1 + Gallery().names.index("cup")) > 0.4
    assert np.median([fit for _, fit in whole_objects(steps[-1]).values()]) > 0.6


def explored(world):
    """The share of the objects looked at within 14 s, and the turns to remembered ones."""
    steps = watch(world, 14)
    looked_at, turns_to_memory = set(), 0
    for signals in steps:
        camera = signals["frame"].camera
        pixel = camera.pixel(signals["gaze"].ray)
        if camera.contains(pixel):
            looked_at.add(signals["masks"][camera.cell(pixel)])
        elif "saccades" in signals:
            turns_to_memory += signals["saccades"].events[-1].target_id > 0
    return len(looked_at - {0}) / len(world.names), turns_to_memory


def test_the_head_finds_the_objects_and_turns_back_to_remembered_ones():
    # Any one run is chaotic: a last bit can change its course.
    found, turns_to_memory = np.median([explored(Gallery(seed)) for seed in (7, 8, 9)], axis=0)
    assert found >= 0.9
    assert turns_to_memory >= 2


def test_a_gaze_that_no_head_follows_comes_back_into_view():
    steps = watch(Gallery(moving=False), 6, lambda _: 0, sam_size=128, curiosity=5)
    inside = [s["frame"].camera.contains(s["frame"].camera.pixel(s["gaze"].ray)) for s in steps]
    assert any(inside[inside.index(False) :])
