"""`events`: from an eye tracker's samples to foveations and saccades."""

import numpy as np
import pandas as pd
import pytest
from helpers import invoke

from aicon_gaze.analysis.coder_agreement import DETECTOR, agreement, kappa
from aicon_gaze.core.errors import GazeError
from aicon_gaze.io.tables import read_table

HUMAN_COLUMNS = ["clip", "observer", "start_ms", "duration_ms", "x_px", "y_px"]
HEADER = "time_ms,x_px,y_px\n"


def tracked(rate_hz=500, rounds=1):
    """At 30 px/deg: 8 deg right at 500 ms, pursuit, 6 deg up at 1500 ms, a blink at 2000 ms."""
    time_ms = np.arange(0, 2600 * rounds, 1000 / rate_hz)
    phase = time_ms % 2600
    x = np.interp(phase, [500, 540, 1500, 2000, 2150], [200, 440, 590, 590, 200])
    y = np.interp(phase, [1500, 1535, 2000, 2150], [400, 220, 220, 400])
    points = np.c_[x, y] + np.random.default_rng(0).normal(0, 0.4, (len(x), 2))
    points[(phase >= 2000) & (phase < 2150)] = np.nan
    return pd.DataFrame({"time_ms": time_ms.round(), "x_px": points[:, 0], "y_px": points[:, 1]})


def detect(path, *options):
    out = path.parent / "out"
    invoke("events", path, "--px-per-deg", 30, "--out", out, "--overwrite", *options)
    names = {"clip": str, "observer": str}
    return [pd.read_csv(out / name, dtype=names) for name in ("foveations.csv", "saccades.csv")]


def saved(table, path, **options):
    table.to_csv(path, index=False, **options)
    return path


@pytest.mark.parametrize("rate_hz", [50, 60, 90, 120, 150, 200, 250, 300, 500, 600, 1000, 1200])
def test_any_usual_rate(tmp_path, rate_hz):
    foveations, saccades = detect(saved(tracked(rate_hz), tmp_path / "my_clip_07.csv"))
    within_ms = 20 + 1000 / rate_hz  # REMoDNaV goes on to the speed's next minimum
    assert list(foveations.columns[:6]) == HUMAN_COLUMNS
    assert set(zip(foveations["clip"], foveations.observer, strict=True)) == {("my_clip", "07")}
    ends = foveations.start_ms + foveations.duration_ms
    assert list(foveations.start_ms) == pytest.approx([0, 540, 1535, 2160], abs=within_ms)
    assert list(ends) == pytest.approx([500, 1500, 1990, 2600], abs=within_ms)
    assert list(foveations.x_px) == pytest.approx([200, 515, 590, 200], abs=2)
    assert list(saccades.amplitude_deg) == pytest.approx([8, 6], abs=0.3)
    assert list(saccades.direction_deg) == pytest.approx([0, 90], abs=3)
    assert list(foveations.saccade_amplitude_deg[:2]) == list(saccades.amplitude_deg)
    assert foveations.saccade_amplitude_deg[2:].isna().all()


@pytest.mark.parametrize(
    "write",
    [
        lambda table, path: saved(table.fillna(0), path),
        lambda table, path: saved(table.fillna(-1), path),
        lambda table, path: saved(table.dropna(), path),
        lambda table, path: saved(table, path, sep=";", decimal=",", na_rep="NaN"),
        lambda table, path: saved(table.assign(time_ms=table.time_ms + 1.7e12), path),
    ],
)
def test_any_way_to_write_the_same_samples(tmp_path, write):
    expected, _ = detect(saved(tracked(), tmp_path / "a.csv"))
    pd.testing.assert_frame_equal(detect(write(tracked(), tmp_path / "a.csv"))[0], expected)


def test_own_columns_units_and_origin(tmp_path):
    table = tracked().set_axis(["Time", "Gaze X", "Gaze Y"], axis=1)
    path = saved(table.assign(Time=table.Time / 1000 + 2), tmp_path / "a.tsv", sep="\t")
    options = "--columns", "Time,Gaze X,Gaze Y", "--time-unit", "s", "--origin", "150,100"
    first = detect(path, *options, "--keep-times")[0].iloc[0]
    assert [first.start_ms, first.x_px, first.y_px] == pytest.approx([2000, 50, 300], abs=1)


def test_many_recordings_in_one_table(tmp_path):
    keys = [("007", "1"), ("=a", "1"), ("007", "b")]
    table = pd.concat(tracked(120).assign(clip=clip, observer=who) for clip, who in keys)
    detect(saved(table.sort_values("time_ms", kind="stable"), tmp_path / "all.csv"))
    rows = read_table(tmp_path / "out/foveations.csv", HUMAN_COLUMNS)
    assert [(row.text("clip"), row.text("observer")) for row in rows][::4] == keys
    assert "'=a" in (tmp_path / "out/saccades.csv").read_text()


def test_dropouts_and_losses_at_the_ends(tmp_path):
    table = tracked()
    table.loc[[0, 1, 100, 101, 102, 1297, 1299], ["x_px", "y_px"]] = np.nan
    table.loc[5:30, ["x_px", "y_px"]] = np.nan
    foveations, saccades = detect(saved(table, tmp_path / "a.csv"))
    assert (len(foveations), len(saccades)) == (4, 2)


def test_a_long_recording_has_no_seams(tmp_path):
    foveations, saccades = detect(saved(tracked(200, rounds=50), tmp_path / "a.csv"))
    assert (len(foveations), len(saccades)) == (151, 100)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("t,x,y\n0,1,1", "columns time_ms, x_px, y_px.*--columns"),
        ("t_ms,screen_x_px,screen_y_px\n0,1,1,1", "line 2 has 4 cells"),
        (HEADER, "no samples"),
        (HEADER + "0,1,1", "only one sample"),
        (HEADER + "0,1,1\n2,left,1", "line 3: x_px='left'"),
        (HEADER + "0,1,1\n2,1,1\n0,1,1", "line 4: time_ms goes back"),
        (HEADER + "0,1,1\n0.002,1,1", "500000 samples a second.*--time-unit"),
        (HEADER + "0,1,1\n40,1,1", "25 samples a second"),
        (HEADER + "0,0,0\n2,,", "no foveations"),
        ("time_ms,x_px,y_px,label_a\n0,1,1,9", "line 2: label_a='9'"),
    ],
)
def test_a_bad_table(tmp_path, text, message):
    (tmp_path / "a.csv").write_text(text)
    with pytest.raises(GazeError, match=message):
        detect(tmp_path / "a.csv")
    assert [path.name for path in tmp_path.iterdir()] == ["a.csv"]


def test_bad_arguments(tmp_path):
    path = saved(tracked(), tmp_path / "a.csv")
    with pytest.raises(GazeError, match="set --px-per-deg"):
        invoke("events", path, "--out", tmp_path / "out")
    with pytest.raises(GazeError, match="both hold observer 1"):
        detect(path, path)
    with pytest.raises(GazeError, match="two numbers"):
        detect(path, "--origin", "centre")
    with pytest.raises(GazeError, match="three names"):
        detect(path, "--columns", "x,y")


def test_kappa_of_a_textbook_table():
    first, second = np.repeat([[0, 0, 1, 1], [0, 1, 0, 1]], [20, 5, 10, 15], axis=1)
    assert kappa(first, second) == 0.4
    assert kappa(first[:5], first[:5]) is None


def test_only_labelled_samples_are_compared():
    states = {DETECTOR: np.array([0, 1, 0, 1, 1]), "A": np.array([0, 1, 0, -1, -1])}
    (row,) = agreement([states, {DETECTOR: np.array([0]), "A": np.array([-1])}])
    assert row[3:] == (1, 3, 1.0, 1.0, 2, 2, 1, 1)


def test_agreement_with_the_human_coders_of_lund2013(data, tmp_path):
    samples = data / "lund2013/samples"
    tables = [*samples.glob("Bergo*"), *samples.glob("dolphin*"), *samples.glob("triple*")]
    invoke("events", *tables, "--px-per-deg", 31.5, "--origin", "152,96", "--out", tmp_path)
    rows = pd.read_csv(tmp_path / "agreement.csv").query("labelled_by == 'MN+RA'")
    *ours, theirs = rows.itertuples()
    assert (theirs.recordings, theirs.saccades_first) == (9, 117)
    for row in ours:
        assert row.kappa > theirs.kappa - 0.07
        assert row.saccades_first == pytest.approx(row.saccades_second, rel=0.15)
    human = pd.read_csv(data / "lund2013/fixations.csv")
    found = pd.read_csv(tmp_path / "foveations.csv").query("clip != 'dolphin_fov'")
    assert set(found.observer) == set(human.observer)
    assert found.x_px.median() == pytest.approx(human.x_px.median(), abs=15)
