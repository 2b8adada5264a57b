"""The filter and the decision in a loop, on scenes whose cues are known exactly."""

import numpy as np
import pytest
from helpers import discs, iou, make_flow
from scipy import ndimage, stats

from aicon_gaze.analysis.scanpath import Scanpath
from aicon_gaze.core.signals import Map, Saccades
from aicon_gaze.graph.declaration import BOXES
from aicon_gaze.graph.parameters import load_parameters
from aicon_gaze.graph.runner import Runner

SHAPE = (72, 128)
NEVER = {"threshold": 100, "noise": 0, "u_min": 0}


def still_circles(_):
    return [(30, 20, 12), (95, 25, 12), (60, 55, 10)]


def watch(circles, seconds, fps=30, start=None, seed=0, velocity=(0, 0), **settings):
    """Yield each frame's signals. The global cues jitter; the foveated one is exact."""
    parameters = load_parameters("paper", settings)
    rng = np.random.default_rng(seed)
    ddm = Runner(BOXES["ddm"], parameters, seed, start_px=start)
    belief = Runner(BOXES["particle_filter"], parameters, seed)
    for index in range(round(seconds * fps)):
        now = circles(index / fps)
        truth = discs(SHAPE, now)
        flow = make_flow(index / fps, (truth == 1)[..., None] * np.divide(velocity, fps), index)
        maps = {
            "semantic": discs(SHAPE, now + rng.normal(0, 1, np.shape(now))),
            "appearance": discs(SHAPE, now + rng.normal(0, 1, np.shape(now))) + 1,
            "saliency": np.where(truth > 0, 0.3, 0.02).astype(np.float32),
        }
        signals = {name: Map(flow.stamp_ns, values) for name, values in maps.items()}
        signals |= {"flow": flow, "truth": truth}
        signals |= step(ddm, signals)
        under_gaze = truth[flow.grid.cell(flow.grid.pixel(signals["gaze"].ray))]
        signals["foveated"] = Map(flow.stamp_ns, ((truth == under_gaze) & (truth > 0)).astype("u2"))
        outputs = step(belief, signals)
        for name in ("objects", "uncertainty"):
            ddm.receive(name, outputs[name])
        yield signals | outputs


def step(runner, signals):
    for name in runner.box.reads:
        if name in signals:
            runner.receive(name, signals[name])
    return runner.step()


def foveations(frames):
    scanpath = Scanpath()
    for signals in frames:
        scanpath.add(signals["flow"].camera, signals)
    return scanpath.finish()


def doubt_around(frames, label):
    rim = ndimage.binary_dilation(frames[0]["truth"] == label, iterations=1)
    return np.mean([signals["uncertainty"].values[rim].mean() for signals in frames[10:]])


def test_looking_at_an_object_lowers_its_uncertainty():
    at_first, at_second = (
        list(watch(still_circles, 3, start=start, **NEVER)) for start in ((30, 20), (95, 25))
    )
    assert doubt_around(at_first, 1) < 0.7 * doubt_around(at_second, 1)
    assert doubt_around(at_second, 2) < 0.7 * doubt_around(at_first, 2)


@pytest.mark.parametrize("fps", [15, 30, 60])
def test_a_moving_object_keeps_its_id_and_is_pursued(fps):
    def circles(time_s):
        return [(20 + 40 * time_s, 45 + 5 * time_s, 11), (60, 14, 9)]

    frames = list(watch(circles, 2, fps, start=(20, 45), velocity=(40, 5), **NEVER))
    ids = {signals["gaze_state"].object_id for signals in frames[1:]}
    last = frames[-1]
    assert len(ids) == 1
    assert iou(last["objects"].values == ids.pop(), last["truth"] == 1) > 0.8
    assert last["flow"].grid.pixel(last["gaze"].ray) == pytest.approx(
        circles(2 - 1 / fps)[0][:2], abs=1
    )


def test_15_30_and_60_fps_give_the_same_statistics():
    rows = {fps: foveations(watch(still_circles, 150, fps, seed=fps))[:-1] for fps in (15, 30, 60)}
    for field in ("duration_ms", "saccade_amplitude_deg"):
        samples = {fps: [getattr(row, field) for row in rows[fps]] for fps in rows}
        for fps in (15, 60):
            assert stats.ks_2samp(samples[fps], samples[30]).pvalue > 0.01
            assert np.mean(samples[fps]) == pytest.approx(np.mean(samples[30]), rel=0.12)


@pytest.mark.parametrize("fps", [2, 30])
def test_foveations_and_saccades_add_up_to_the_clip(fps):
    rows = foveations(watch(still_circles, 10, fps))
    ends = [row.start_ms + row.duration_ms + (row.saccade_duration_ms or 0) for row in rows]
    assert len(rows) > 5
    assert [row.start_ms for row in rows] == pytest.approx([0, *ends[:-1]], abs=0.01)
    assert ends[-1] == pytest.approx(10_000, abs=0.01)


def test_a_saccade_from_another_round_of_a_bag_makes_no_negative_foveation():
    frames = list(watch(still_circles, 4))
    stray = [signals["saccades"] for signals in frames if "saccades" in signals]
    quiet = [index for index, signals in enumerate(frames) if "saccades" not in signals]
    expected = foveations(frames)
    frames[quiet[1]]["saccades"], frames[quiet[-1]]["saccades"] = stray[-1], stray[0]
    assert foveations(frames) == expected


def test_the_foveated_cue_ends_at_the_next_saccade():
    parameters = load_parameters(overrides={"foveated_insertion": 1})
    flows = [make_flow(index / 30, np.zeros((*SHAPE, 2))) for index in range(60)]
    halves = np.ones(SHAPE, np.uint16)
    halves[:, 100:] = 2
    counts = []
    for saccade_at in (None, 5):
        belief = Runner(BOXES["particle_filter"], parameters, seed=0)
        belief.receive("flow", flows[0])
        belief.receive("foveated", Map(0, discs(SHAPE, [(40, 36, 15)])))
        for index, flow in enumerate(flows[1:]):
            signals = {"flow": flow, "semantic": Map(flow.stamp_ns, halves)}
            if index == saccade_at:
                signals["saccades"] = Saccades(flow.stamp_ns, ())
            objects = step(belief, signals)["objects"].values
        counts.append(len(np.unique(objects)))
    assert counts == [3, 2]


def test_state_starts_again_when_time_goes_back():
    ddm = Runner(BOXES["ddm"], load_parameters(), seed=0, start_px=(5, 5))
    drift = np.ones((*SHAPE, 2))
    pixels = [
        flow.grid.pixel(step(ddm, {"flow": flow})["gaze"].ray)[0]
        for flow in (make_flow(time_s, drift) for time_s in (0, 0.1, 0.2, 0, 0.1))
    ]
    assert pixels == pytest.approx([5, 6, 7, 5, 6], abs=0.4)
