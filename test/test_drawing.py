"""The drawing, on signals whose picture is known."""

from contextlib import closing

import cv2
import numpy as np
import pandas as pd
import pytest
from drawing_helpers import frame_signals, with_saccade

from aicon_gaze.core.camera import Camera
from aicon_gaze.core.errors import GazeError
from aicon_gaze.core.signals import Evidence, Frame, Map
from aicon_gaze.head.profile import load_profile
from aicon_gaze.io.clip_results import ClipResults
from aicon_gaze.io.results import Results
from aicon_gaze.viz.layout import TILES, lay_out
from aicon_gaze.viz.mosaic import Mosaic
from aicon_gaze.viz.overlay import Overlay
from aicon_gaze.viz.pen import WHITE, colour_of
from aicon_gaze.viz.present import Present

BOXES = lay_out((160, 120), with_mosaic=False)[1]
HUMANS = pd.DataFrame(
    {"observer": 1, "start_ms": [0, 60], "duration_ms": 50, "x_px": [20, 140], "y_px": 100}
)


def places_of(colour, picture):
    """Columns and rows, as shares of the picture's sides."""
    return np.argwhere((picture == colour).all(axis=-1))[:, ::-1] / picture.shape[1::-1]


@pytest.mark.parametrize("name", [*TILES, "objects", "evidence"])
def test_a_signal_shows_in_its_own_panel_and_may_be_absent(name):
    signals = frame_signals(0)
    whole = Overlay().draw([signals])
    del signals[name]
    changed = (Overlay().draw([signals]) != whole).any(axis=-1)
    expected = {"objects": {"frame"}, "evidence": {"evidence", "frame"}}.get(name, {name})
    assert {panel for panel, box in BOXES.items() if box.of(changed).any()} == expected


@pytest.mark.parametrize("size", [(1, 1), (3, 900), (900, 3), (1080, 1920), (3841, 2161)])
@pytest.mark.parametrize("with_mosaic", [False, True])
def test_any_input_gives_a_modest_page_with_even_sides(size, with_mosaic):
    page = Overlay(with_mosaic).draw([frame_signals(0, size)])
    assert page.shape[0] % 2 == page.shape[1] % 2 == 0
    assert 400_000 < page[..., 0].size < 1_000_000


def test_an_object_and_its_evidence_share_a_colour_and_the_winner_reaches_the_threshold():
    overlay = Overlay()
    for index in range(10):
        signals = frame_signals(index)
        levels = np.array([0.0, 0.07 * index])
        signals["evidence"] = Evidence(signals["flow"].stamp_ns, np.array([1, 2]), levels, levels)
        page = overlay.draw([signals])
    outline = places_of(colour_of(2), BOXES["frame"].of(page))
    assert np.median(outline, axis=0) == pytest.approx((0.75, 0.5), abs=0.1)
    racing = places_of(colour_of(2), BOXES["evidence"].of(page))
    page = overlay.draw([with_saccade(frame_signals(10), target=2)])
    won = places_of(colour_of(2), BOXES["evidence"].of(page))
    assert won[:, 1].min() < 0.1 < racing[:, 1].min()


def test_a_late_cue_moves_with_the_flow_and_the_foveated_one_ends_at_a_saccade():
    present, cue = Present(may_be_late=True), frame_signals(0)["semantic"]
    flows = [{"flow": frame_signals(index, speed=3)["flow"]} for index in range(5)]
    for signals in flows[:3]:
        assert "semantic" not in present.update(signals)
    shown = present.update(flows[3] | {"semantic": cue, "foveated": cue})
    assert (shown["foveated"].values == np.roll(cue.values, 9, axis=1)).all()
    assert present.update(with_saccade(flows[4])).keys() == {"flow", "saccades", "semantic"}


def test_sensitivity_above_one_is_scaled_rather_than_cut():
    signals = frame_signals(0)
    tripled = signals | {"sensitivity": Map(0, 3 * signals["sensitivity"].values)}
    pages = [Overlay().draw([each]).astype(int) for each in (signals, tripled)]
    assert np.abs(pages[0] - pages[1]).mean() < 0.05


def test_people_are_drawn_where_and_while_they_look():
    overlay = Overlay(humans=HUMANS)
    lefts = []
    for index in range(5):
        marks = places_of(WHITE, BOXES["frame"].of(overlay.draw([frame_signals(index)])))
        low = marks[marks[:, 1] > 0.8]
        lefts.append(round(160 * low[:, 0].mean()) if len(low) else None)
    assert lefts == [20, 20, 140, 140, None]


def test_a_still_gets_a_scanpath_picture_that_never_replaces_a_users_file(tmp_path):
    widths = []
    for humans in (None, HUMANS):
        with (
            closing(Results(tmp_path, ["a"], {}, render=True, overwrite=True)) as results,
            closing(ClipResults(results, "a", 1, humans=humans, is_still=True)) as clip,
        ):
            clip.add([frame_signals(0)])
        picture = cv2.imread(str(tmp_path / "a_scanpath.png"))
        widths.append(picture.shape[1])
        rings = places_of(WHITE, picture[30:, : widths[0]])
        assert np.median(rings, axis=0) == pytest.approx((0.25, 0.5), abs=0.03)
    assert widths[1] == 2 * widths[0]
    (tmp_path / "b_scanpath.png").write_text("mine")
    with pytest.raises(GazeError, match="not from an earlier run"):
        Results(tmp_path, ["b"], {}, render=True, overwrite=True)


@pytest.mark.parametrize("side", [1, -1])
def test_the_strip_follows_a_head_that_turns_right_round(side):
    mosaic, camera = Mosaic((440, 160)), Camera.describe((64, 48), fov_deg=40)
    for pan_deg in range(0, 201, 10):
        pixels = np.full((48, 64, 3), (200, 0, 0) if pan_deg <= 120 else (0, 0, 200), np.uint8)
        rotation = load_profile("tiago").rotation(np.radians([side * pan_deg, 0]))
        strip = mosaic.draw(Frame(0, pixels, camera, rotation))[80, ::side]
    # The view is 85 degrees to the side, at 2 pixels a degree, and red begins 90 degrees behind it.
    assert strip[[50, 220, 240]].argmax(axis=1).tolist() == [2, 2, 0]
