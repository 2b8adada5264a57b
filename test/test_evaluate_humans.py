"""`aicon-gaze evaluate --human` on runs and on people's own tables."""

import gzip
import json
from xml.etree import ElementTree

import cv2
import numpy as np
import pandas as pd
import pytest
from helpers import QUICK, discs, invoke, moving_circles

from aicon_gaze.core.errors import GazeError
from aicon_gaze.io.evaluation_files import write_evaluation
from aicon_gaze.io.scanpath_tables import read_scanpaths
from aicon_gaze.io.tables import MAX_ROWS, as_cell, read_table
from aicon_gaze.viz.page import Table

NAMES = ["001", "-a_b", "<b>", "=x"]


def fixations(clips=NAMES, seed=0):
    rng = np.random.default_rng(seed)
    index = [list(map(as_cell, clips)), ["01", "02", "03", "04"], range(0, 3000, 300)]
    rows = pd.MultiIndex.from_product(index, names=["clip", "observer", "start_ms"])
    columns = {"duration_ms": (100, 280), "x_px": (0, 319), "y_px": (0, 191)}
    values = {name: rng.uniform(*span, len(rows)).round(1) for name, span in columns.items()}
    return pd.DataFrame(values, rows).reset_index()


@pytest.fixture
def folder(tmp_path):
    facts = {"width": 320, "height": 192, "px_per_deg": 12.5, "fps": 30, "frames": 90}
    pd.DataFrame({"clip": [*NAMES, "discs"]} | facts).to_csv(tmp_path / "clips.csv", index=False)
    fixations().to_csv(tmp_path / "humans.csv", index=False)
    return tmp_path


def evaluate(*arguments, out):
    said = invoke("evaluate", *arguments, "--out", out, "--overwrite").stderr
    return json.loads((out / "metrics.json").read_text()), said


def test_models_side_by_side_on_the_clips_that_all_have(folder):
    hostile = folder / "_<b onclick=x>$a$.csv"
    fixations([*NAMES, "unlisted"], seed=1).to_csv(hostile, index=False)
    arguments = hostile, folder / "humans.csv", "--human", folder / "humans.csv"
    metrics, said = evaluate(*arguments, out=folder / "out")
    other, same = metrics["models"].values()
    assert sorted(other["shared_stretch"]["end_ms"]) == sorted(NAMES)
    assert other["like_for_like"]["ks_fd"] > same["like_for_like"]["ks_fd"] == 0
    low, high = other["like_for_like"]["ci95"]["fd_mean_ms"]
    assert low < other["like_for_like"]["fd_mean_ms"] < high
    assert metrics["humans"]["halves"]["n_splits"] == 3
    assert "need true object masks" in said
    assert "one side lacks" in said
    page = (folder / "out/report.html").read_text()
    assert "<b onclick" not in page
    for name in ("fig5", "fig6-7", "fig8"):
        svg = (folder / f"out/{name}.svg").read_text()
        assert svg in page
        assert hostile.stem in "".join(ElementTree.fromstring(svg).itertext())


def test_a_run_against_humans_and_alone_with_masks(video, folder):
    (folder / "masks/discs").mkdir(parents=True)
    for index in range(30):
        truth = np.uint8(discs((192, 320), moving_circles(index / 30)))
        cv2.imwrite(str(folder / f"masks/discs/{index}.png"), truth)
    fixations(["discs"]).assign(duration_ms=280).to_csv(folder / "humans.csv", index=False)
    run, masks = folder / "run", ("--masks", folder / "masks")
    invoke("run", video, *QUICK, "--set", "threshold=0.3", "--duration", 0.7, "--out", run)
    metrics, said = evaluate(run, "--human", folder / "humans.csv", *masks, out=folder / "out")
    model = metrics["model"]
    assert 500 < model["shared_stretch"]["end_ms"]["discs"] < 701
    assert metrics["humans"]["shared_stretch"]["n_foveations"] == 4 * 3
    assert sum(model["share_true_pct"].values()) == pytest.approx(100)
    assert model["like_for_like"]["nss"] > -1
    assert "run it again with --px-per-deg" in said
    own = pd.read_csv(run / "foveations.csv")
    pixels = np.hypot(*(own[f"start_{a}_px"].shift(-1) - own[f"end_{a}_px"] for a in "xy"))
    assert model["sa_true_mean_dva"] == pytest.approx(pixels.mean() / 12.5, abs=1e-4)

    alone, _ = evaluate(run / "foveations.csv", *masks, out=folder / "out")
    assert alone["humans"] is None
    assert alone["model"]["categories"]["D"]["count"] > 0
    (folder / "clips.csv").write_text("clip,width,height,px_per_deg\ndiscs,640,384,25")
    with pytest.raises(GazeError, match="320x192 pixels, but the others at 640x384"):
        read_scanpaths([run], folder / "humans.csv")


def test_a_report_with_tables_of_its_own_on_a_single_foveation(folder):
    fixations()[:1].to_csv(folder / "one.csv", index=False)
    loaded = read_scanpaths([folder / "one.csv"], folder / "one.csv")
    extras = [Table("Trials", ["loss"], {"best": ["0.125"]})]
    models = {"one": loaded.models[0]}
    metrics = write_evaluation(folder, models, loaded.humans, extras=extras, paper_definitions=True)
    assert (metrics["model"]["ks_fd"], metrics["model"]["ks_sa"]) == (0, None)
    page = (folder / "report.html").read_text()
    assert page.index("0.125") < page.index("Whole scanpaths") < page.index("Fig. 5")


def test_a_table_from_a_spreadsheet_gives_the_same(folder):
    rows = fixations().rename(columns={"start_ms": "Start (ms)"}).sample(frac=1, random_state=0)
    text = "\ufeffStudy 2;;\r\n\r\n" + rows.to_csv(sep=";", decimal=",", index=False) + ";;;\r\n"
    (folder / "saved.csv.gz").write_bytes(gzip.compress(text.encode()))
    loaded = read_scanpaths([folder / "saved.csv.gz"], folder / "humans.csv")
    pd.testing.assert_frame_equal(loaded.models[0].foveations, loaded.humans.foveations)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda t: t.drop(columns="y_px"), "it lacks y_px"),
        (lambda t: t[:0], "no foveations"),
        (lambda t: t.assign(clip=t["clip"] + ".avi"), r"no clip is in all .*'001\.avi'"),
        (lambda t: t.assign(duration_ms=t.duration_ms / 1000), "looks like seconds"),
        (lambda t: t.assign(start_ms=t.start_ms / 1000), "start_ms advances by 0.3"),
        (lambda t: t.assign(start_ms=t.start_ms + 5000), "start after its end"),
        (lambda t: t.assign(start_ms=t.start_ms + 1.7e12), "line 2: .* beyond 24 hours"),
        (lambda t: t.assign(x_px=t.x_px / 320, y_px=t.y_px / 192), "shares of the picture"),
        (lambda t: t.assign(x_px=t.x_px + 300), "outside its 320x192 pixels"),
        (lambda t: t.assign(duration_ms=t.duration_ms.mask(t.index == 3)), "line 5: .* is empty"),
        (lambda t: t.assign(clip=t["clip"].mask(t.index == 41, "-A_B")), "line 43: .* nearly"),
        (lambda t: pd.concat([t, t[:1]]), "line 162: .* the same start_ms"),
    ],
)
def test_a_table_that_does_not_fit(folder, change, message):
    change(fixations()).to_csv(folder / "bad.csv", index=False)
    with pytest.raises(GazeError, match=message):
        read_scanpaths([folder / "humans.csv"], folder / "bad.csv")


def test_thousands_and_accents(tmp_path):
    path = tmp_path / "table.tsv"
    path.write_text("clip\tx\nÉ\t1\xa0200,5\nE\u0301\t\u22123\n", encoding="utf-8")
    table = read_table(path, ["clip", "x"])
    assert (table.texts("clip"), table.numbers("x").tolist()) == (["É", "É"], [1200.5, -3])
    path.write_text("clip\tx\na\t1,200\n")
    with pytest.raises(GazeError, match="line 2: x='1,200'"):
        read_table(path, ["x"]).numbers("x")


def test_a_missing_scale_and_too_many_rows(folder):
    (folder / "clips.csv").write_text("clip,width,height\n-a_b,320,192")
    with pytest.raises(GazeError, match="px_per_deg of the clip '-a_b'"):
        read_scanpaths([folder / "humans.csv"])
    (folder / "clips.csv").write_text("clip;width;height;px_per_deg\n-a_b;1.920;1.080;40")
    with pytest.raises(GazeError, match=r"line 2: width=1\.920 must be whole"):
        read_scanpaths([folder / "humans.csv"])
    (folder / "long.csv").write_text("a\n" * (MAX_ROWS + 2))
    with pytest.raises(GazeError, match="1,000,000 rows"):
        read_scanpaths([folder / "long.csv"])
