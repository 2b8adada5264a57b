import json

import cv2
import numpy as np
import pandas as pd
import pytest
from helpers import discs, invoke

from aicon_gaze.analysis.saliency_training import encode_examples, mean_nss
from aicon_gaze.core.errors import GazeError
from aicon_gaze.cues.readout import PACKAGED_WEIGHTS, load_readout
from aicon_gaze.cues.sam.model import load_sam
from aicon_gaze.graph.parameters import load_parameters
from aicon_gaze.io.images import read_image


def test_the_packaged_readout_is_small_and_predicts_images_it_never_saw(data):
    assert PACKAGED_WEIGHTS.stat().st_size < 2e6
    first, _ = json.loads(PACKAGED_WEIGHTS.with_suffix(".json").read_text())["held_out_images"]
    table = pd.read_csv(data / "osie/fixations.csv").query("start_ms > 0")
    sam = load_sam(load_parameters().sam_model, "cpu")
    examples = [
        encode_examples(
            sam,
            read_image(data / f"osie/images/{clip}.jpg"),
            table.loc[table["clip"] == clip, ["x_px", "y_px"]].to_numpy(),
        )[0]
        for clip in range(int(first), int(first) + 100, 7)
    ]
    assert mean_nss(load_readout(""), examples) > 3


def test_training_learns_where_people_look(tmp_path):
    rng = np.random.default_rng(0)
    clips, fixations = ["clip,file"], ["clip,observer,start_ms,x_px,y_px"]
    for name in range(6):
        x, y = rng.uniform(30, 130, 2)
        cv2.imwrite(str(tmp_path / f"{name}.png"), np.uint8(200 * discs((160, 160), [(x, y, 12)])))
        clips.append(f"{name},{name}.png")
        fixations += [
            f"{name},1,{t},{x + rng.normal(0, 3)},{y + rng.normal(0, 3)}" for t in range(9)
        ]
    (tmp_path / "clips.csv").write_text("\n".join(clips))
    (tmp_path / "fixations.csv").write_text("\n".join(fixations))
    arguments = "train-saliency", tmp_path, "--out", tmp_path / "out", "--epochs", 40
    assert invoke(*arguments).exit_code == 0
    note = json.loads((tmp_path / "out/saliency.json").read_text())
    assert min(note["held_out_nss_by_sam_size"].values()) > 3
    load_readout(str(tmp_path / "out/saliency.safetensors"))
    with pytest.raises(GazeError, match="exists"):
        invoke(*arguments)
