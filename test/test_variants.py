"""Each of the paper's variants has the effect that the paper gives it."""

from pathlib import Path

import numpy as np
import pytest
from helpers import discs, iou, moving_circles, painted_frames
from test_behaviour import foveations, still_circles, watch

from aicon_gaze.cli.study import STUDIES
from aicon_gaze.core.errors import GazeError
from aicon_gaze.core.signals import Frame
from aicon_gaze.graph.lockstep import Lockstep, Options
from aicon_gaze.graph.parameters import load_parameters
from aicon_gaze.io.frames import Viewing, as_frames

VARIANTS = sorted({name for names in STUDIES.values() for name in names})
EXAMPLE = Path(__file__).parents[1] / "examples" / "own_terms.py"
RED_DISC = (70, 130)


def changes(name):
    paper, own = load_parameters("paper").model_dump(), load_parameters(name).model_dump()
    return {key: value for key, value in own.items() if value != paper[key]}


def steps(preset, frames=3, with_truth=False, **settings):
    """The whole model with the real SAM, looking at the red disc."""
    stamped = ((i * 33_333_333, picture) for i, picture in enumerate(painted_frames(frames)))
    shown = as_frames(stamped, Viewing(fov_deg=22), "test")
    if with_truth:
        given = {"true_objects": 7 * discs((192, 320), moving_circles(0))}
        shown = (Frame(f.stamp_ns, f.pixels, f.camera, given=given) for f in shown)
    parameters = load_parameters(preset, {"sam_size": 160, "sam_prompts": 8, **settings})
    return [step[0] for step in Lockstep(parameters, Options(start_px=RED_DISC)).run(shown)]


def test_there_is_a_preset_for_each_of_the_papers_results(data):
    published = {path.parent.name for path in data.glob("paper-results/*/foveations.csv.gz")}
    assert published == {*VARIANTS, "humans"}


@pytest.mark.parametrize("name", VARIANTS)
def test_a_variant_differs_from_paper_in_a_few_lines(name):
    assert (name == "base") == (not changes(name))
    assert len(changes(name)) <= 5


def share_of_own_drift(name):
    """How strongly the foveated disc, which is certain, draws the gaze against the others."""
    settings = changes(name) | {"threshold": 100, "noise": 0}
    *_, last = watch(still_circles, 1, start=(30, 20), **settings)
    race = last["evidence"]
    return race.drift[race.ids == last["gaze_state"].object_id][0] / race.drift.sum()


def test_the_more_uncertainty_counts_the_less_the_foveated_object_draws():
    order = ("umin-0", "umin-0.1", "umin-0.2", "base", "umin-0.5", "no-uncertainty")
    assert (np.diff([share_of_own_drift(name) for name in order]) > 0).all()


@pytest.mark.parametrize(
    ("name", "cues"),
    [
        ("base", "appearance motion semantic foveated"),
        ("hl-g_hl-p", "semantic foveated"),
        ("ll-g_hl-p", "appearance motion foveated"),
        ("ll-g_ll-p", "appearance motion foveated"),
        ("all-g_ll-p", "appearance motion semantic foveated"),
        ("all-g_no-p", "appearance motion semantic"),
        ("ll-g_no-p", "appearance motion"),
    ],
)
def test_an_ablation_has_only_its_cues(name, cues):
    last = steps(name, frames=2)[-1]
    assert {"appearance", "motion", "semantic", "foveated"} & set(last) == set(cues.split())
    assert last["objects"].values[130, 72] != last["objects"].values[45, 250]


def test_without_the_foveated_cue_looking_does_not_lower_uncertainty():
    def doubt(name):
        frames = watch(still_circles, 1, start=(30, 20), **changes(name) | {"threshold": 100})
        return np.mean([signals["uncertainty"].values[4:36, 14:46] for signals in frames][10:])

    assert doubt("base") < 0.8 * doubt("all-g_no-p")


def test_the_low_level_prompt_takes_a_colour_and_sam_the_object():
    picture = np.full((192, 320, 3), 150, np.uint8)
    disc = discs((192, 320), [(70, 120, 45)]) > 0
    upper = disc & (np.arange(192) < 110)[:, None]
    picture[disc], picture[upper] = (200, 40, 30), (150, 30, 25)

    def mask(preset):
        lockstep = Lockstep(load_parameters(preset, {"sam_size": 256}), Options(start_px=RED_DISC))
        (step,) = lockstep.run(as_frames([(0, picture)], Viewing(), "test"))
        return step[0]["foveated"].values > 0

    assert iou(mask("all-g_ll-p"), disc & ~upper) > 0.85
    assert iou(mask("base"), disc) > 0.85


@pytest.mark.parametrize("name", ["gt-obj", "gt-obj_umin-0.1"])
def test_true_objects_race_with_their_background(name):
    last = steps(name, with_truth=True, threshold=100)[-1]
    assert np.array_equal(last["objects"].values, 7 * discs((192, 320), moving_circles(0)))
    assert sorted(last["evidence"].ids) == [0, 7, 14, 21]
    own = steps("base", threshold=100)[-1]
    assert np.array_equal(last["uncertainty"].values, own["uncertainty"].values)
    assert own["uncertainty"].values.any()


def test_momentum_brings_more_forward_saccades():
    def forward_share(name):
        settings = changes(name) | {"threshold": 0.5, "noise": 0.05, "f_min": 1}
        rows = foveations(watch(still_circles, 40, fps=15, **settings))[:-1]
        turns = (np.diff([row.saccade_direction_deg for row in rows]) + 180) % 360 - 180
        return np.mean(np.abs(turns) < 30)

    assert forward_share("momentum") > 1.3 * forward_share("base")


def test_presaccadic_attention_raises_the_leading_object_to_full_sensitivity():
    settings = {"frames": 14, "noise": 0, "threshold": 2.5, "sensitivity_sigma": 4}
    blind = {"sensitivity_terms": f"{EXAMPLE}:left_neglect"}  # so that the blue disc leads
    base, attending = (
        steps(name, **settings, **blind, f_min=1) for name in ("base", "presaccadic")
    )
    assert not any("anticipated" in signals for signals in base)
    index = next(i for i, signals in enumerate(attending) if "anticipated" in signals)
    assert (
        attending[index]["evidence"].level.max()
        > 0.3
        >= attending[index - 1]["evidence"].level.max()
    )
    mask = attending[index]["anticipated"].values[:, 160:] > 0
    assert np.median(attending[index + 1]["sensitivity"].values[:, 160:][mask]) == 1
    assert np.median(base[index + 1]["sensitivity"].values[:, 160:][mask]) < 0.5


def test_a_users_cue_makes_objects():
    off = {
        f"{cue}_{weight}": 0
        for cue in ("appearance", "motion")
        for weight in ("importance", "insertion")
    }
    last = steps(
        "ll-g_no-p", frames=8, user_cue=f"{EXAMPLE}:red_things", user_insertion=0.9, **off
    )[-1]
    objects, truth = last["objects"].values, discs((192, 320), moving_circles(7 / 30))
    assert iou(objects == objects[130, 84], truth == 1) > 0.8
    assert objects[45, 250] == objects[100, 250]


@pytest.mark.parametrize(
    ("setting", "message"),
    [
        ({"user_cue": "missing.py:cue"}, "could not load 'missing.py:cue'"),
        ({"user_cue": "numpy:copy"}, "must return an image of whole numbers"),
        ({"sensitivity_terms": "numpy:full_like_nothing"}, "could not load"),
        ({"feature_terms": "operator:is_"}, "must return a finite map"),
    ],
)
def test_a_users_faulty_function_is_named(setting, message):
    with pytest.raises(GazeError, match=message):
        steps("default", **setting)
