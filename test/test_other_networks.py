"""Other SAMs with their real weights, and cues that other programs computed."""

import json

import cv2
import numpy as np
import pandas as pd
import pytest
import torch
from helpers import QUICK, discs, invoke, iou, moving_circles, painted_frames
from safetensors.torch import load_file
from transformers import Sam2Model, SamModel

from aicon_gaze.core.arrays import resize_image
from aicon_gaze.core.errors import GazeError
from aicon_gaze.cues.flow import at_destinations
from aicon_gaze.cues.sam import DEFAULT_MODEL
from aicon_gaze.cues.sam.model import load_sam
from aicon_gaze.cues.sam.original import as_official
from aicon_gaze.cues.sam.weights import find_weights
from aicon_gaze.io.images import read_labels, write_png

PICTURE = next(painted_frames(1))
TRUTH = discs((192, 320), moving_circles(0))
VIT_B = "facebook/sam-vit-base"


def saved(out, name, frame=0):
    return read_labels(next(out.glob(f"maps/*/{name}/{frame:06}.png")))


def run(video, out, *options, frames=3):
    result = invoke("run", video, "--out", out, "--max-frames", frames, "--save-maps", *options)
    assert result.exit_code == 0
    return out


@pytest.fixture(scope="module")
def checkpoint(tmp_path_factory):
    """ViT-B's real weights as an official checkpoint, which the package loads strictly."""
    path = tmp_path_factory.mktemp("sam") / "sam_vit_b.pth"
    torch.save(as_official(load_file(find_weights(VIT_B) / "model.safetensors")), path)
    return path


def test_a_larger_sam_2_equals_the_librarys():
    name = "facebook/sam2.1-hiera-small"
    pixels = resize_image(PICTURE, (1024, 1024))
    sam = load_sam(name, "cpu", "float32")
    (ours,) = sam.prompt(sam.encode(pixels), np.array([[250.5, 700.5]]) / 1024)
    normalised = (pixels / 255 - (0.485, 0.456, 0.406)) / (0.229, 0.224, 0.225)
    with torch.inference_mode():
        theirs = Sam2Model.from_pretrained(find_weights(name))(
            pixel_values=torch.tensor(normalised).float().permute(2, 0, 1)[None],
            input_points=torch.tensor([[[[250.0, 700.0]]]]),
        )
    assert np.allclose(ours.logits, theirs.pred_masks[0, 0], atol=0.05)


def test_the_first_sam_decodes_as_the_librarys():
    sam = load_sam(VIT_B, "cpu", "float32")
    features = np.tile(sam.encode(resize_image(PICTURE, (256, 256))), (4, 4, 1))
    (ours,) = sam.prompt(features, np.array([[60.5, 170.5]]) / 1024)
    # The official layers' epsilon, which the library's configuration does not have.
    library = SamModel.from_pretrained(find_weights(VIT_B))
    for layer in library.mask_decoder.transformer.modules():
        layer.eps = 1e-5
    with torch.inference_mode():
        theirs = library(
            image_embeddings=torch.tensor(features[None, ..., :256]).float().permute(0, 3, 1, 2),
            input_points=torch.tensor([[[[60.0, 170.0]]]]),
        )
    assert np.allclose(ours.logits, theirs.pred_masks[0, 0], atol=0.05)


def test_an_official_checkpoint_finds_the_discs_and_keeps_the_saliency(video, tmp_path, checkpoint):
    out = run(video, tmp_path / "vit", "--set", f"sam_model={checkpoint}", frames=6)
    objects, truth = saved(out, "labels", 5), discs((192, 320), moving_circles(5 / 30))
    for label in (1, 2, 3):
        assert iou(objects == np.bincount(objects[truth == label]).argmax(), truth == label) > 0.8
    assert np.array_equal(saved(out, "saliency"), saved(run(video, tmp_path / "tiny"), "saliency"))


def test_a_checkpoint_is_never_unpickled(tmp_path):
    class Trap:
        def __reduce__(self):
            return (tmp_path / "sprung").touch, ()

    torch.save({"weights": Trap()}, tmp_path / "trap.pth")
    with pytest.raises(GazeError, match="could not load"):
        load_sam(str(tmp_path / "trap.pth"))
    assert not (tmp_path / "sprung").exists()


@pytest.mark.parametrize("precision", ["float16", "bfloat16"])
def test_half_precision_gives_the_same_masks(precision):
    def masks(sam):
        features = sam.encode(resize_image(PICTURE, (160, 96)))
        return sam.prompt(features, np.array([[70 / 320, 130 / 192]]))[0].logits > 0

    exact = masks(load_sam(DEFAULT_MODEL, "cpu", "float32"))
    assert iou(masks(load_sam(DEFAULT_MODEL, "auto", precision)), exact) > 0.95


def test_forward_flow_is_moved_to_where_it_ends():
    forward = np.zeros((60, 80, 2), np.float32)
    forward[20:40, 10:30] = 12, -4
    moved = at_destinations(forward, (40, 30))
    assert (moved[8:18, 11:21] == (6, -2)).all()
    assert not moved[:, 21:].any()


@pytest.mark.parametrize("suffix", [".flo", ".npy"])
def test_given_cues_stand_in(video, tmp_path, suffix):
    own, stripes = tmp_path / "cues/discs", 1 + np.indices((96, 160))[1].astype(np.uint16) // 40
    (own / "flow").mkdir(parents=True)
    for frame in range(8):
        write_png(own / f"labels/{frame}.png", stripes)
        write_png(own / f"saliency/{frame}.png", np.uint8(100 * (stripes == 2)))
        field, path = np.full((96, 160, 2), (0, 1.5), np.float32), own / f"flow/{frame}{suffix}"
        np.save(path, field) if suffix == ".npy" else cv2.writeOpticalFlow(str(path), field)
    settings = "--set", "threshold=100", "--start", "120,90", "--preset", "hl-g_hl-p"
    out = run(video, tmp_path / "out", "--cues", own.parent, *settings, *QUICK, frames=8)
    assert np.diff(pd.read_csv(out / "gaze.csv").y_px) == pytest.approx(3, abs=0.5)
    assert (saved(out, "saliency", 7)[:, [40, 120, 200]] == (0, 255, 0)).all()
    assert len(set(saved(out, "labels", 7)[185, [10, 150, 200, 300]])) == 4


def test_a_runs_maps_are_accepted_as_cues(video, tmp_path):
    first = run(video, tmp_path / "first", "--preset", "paper", *QUICK)
    second = run(video, tmp_path / "second", "--preset", "paper", "--cues", first, *QUICK)
    assert np.abs(saved(first, "saliency", 2).astype(int) - saved(second, "saliency", 2)).max() <= 2
    assert set(json.loads((second / "run.json").read_text())["clips"]["discs"]["given"]) == {
        "semantic",
        "given_saliency",
    }


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("flow/0.npy", np.zeros((96, 160, 2)), "has only 1 files"),
        ("flow/0.npy", np.zeros((96, 160)), "is not flow"),
        ("flow/0.npy", np.zeros((160, 96, 2)), "not the shape"),
        ("saliency/0.npy", np.full((9, 9), np.nan), "finite"),
        ("labels/0.npy", np.array([{}]), "not a readable array"),
    ],
)
def test_bad_cues_are_named(video, tmp_path, name, content, message):
    (tmp_path / name).parent.mkdir()
    np.save(tmp_path / name, content)
    result = invoke("run", video, "--out", tmp_path / "out", "--cues", tmp_path, *QUICK)
    assert result.exit_code == 1
    assert message in result.output


def test_true_objects_need_masks(video, tmp_path):
    with pytest.raises(GazeError, match="--masks"):
        invoke("run", video, "--out", tmp_path / "out", "--preset", "gt-obj")
    for frame in range(3):
        write_png(tmp_path / f"masks/{frame}.png", np.uint8(TRUTH * 80))
    options = "--preset", "gt-obj", "--masks", tmp_path / "masks", *QUICK
    assert np.array_equal(saved(run(video, tmp_path / "out", *options), "labels", 2), TRUTH * 80)
