"""Pictures as cameras, scanners and scripts save them."""

import numpy as np
import pytest
from media_helpers import cut, marked, noise
from PIL import Image

from aicon_gaze.core.errors import GazeError
from aicon_gaze.io.clips import Clip, open_clip
from aicon_gaze.io.frames import Viewing
from aicon_gaze.io.images import frame_files, read_image, read_labels

ORIENTATION = 0x0112


@pytest.mark.parametrize(
    ("mode", "suffix"),
    [("P", "png"), ("RGBA", "webp"), ("CMYK", "jpg"), ("CMYK", "tif"), ("RGB", "jfif")],
)
def test_any_colour_mode(tmp_path, mode, suffix):
    path = tmp_path / f"a.{suffix}"
    Image.fromarray(marked()).convert(mode, palette=Image.Palette.ADAPTIVE).save(path)
    frames = list(open_clip(Clip("a", path, Viewing(max_frames=2))).frames)
    assert len(frames) == 2
    assert np.abs(read_image(path).astype(int) - marked()).mean() < 5


@pytest.mark.parametrize(
    ("value", "kind", "suffix"),
    [(0x4000, "<u2", "pgm"), (0x4000, ">u2", "tif"), (0.25, "f4", "tif"), (64, "u1", "bmp")],
)
def test_any_depth_of_grey(tmp_path, value, kind, suffix):
    Image.fromarray(np.full((2, 3), value, kind)).save(tmp_path / f"a.{suffix}")
    assert read_image(tmp_path / f"a.{suffix}").tolist() == [[[64] * 3] * 3] * 2


@pytest.mark.parametrize(("value", "kind"), [(300.0, "f4"), (np.nan, "f4"), (70_000, "i4")])
def test_levels_of_no_known_range_are_refused(tmp_path, value, kind):
    Image.fromarray(np.full((2, 3), value, kind)).save(tmp_path / "a.tif")
    with pytest.raises(GazeError, match="grey levels outside"):
        read_image(tmp_path / "a.tif")


@pytest.mark.parametrize("mode", ["P", "L", "I;16"])
def test_a_transparent_colour(tmp_path, mode):
    Image.new(mode, (2, 2)).save(tmp_path / "a.png", transparency=0)
    assert (read_image(tmp_path / "a.png") == 128).all()


@pytest.mark.parametrize("suffix", ["jpg", "png", "tif", "webp"])
def test_a_turned_picture(tmp_path, suffix):
    exif = Image.Exif()
    exif[ORIENTATION] = 6
    Image.fromarray(marked()).save(tmp_path / f"a.{suffix}", exif=exif)
    upright = read_image(tmp_path / f"a.{suffix}")
    assert np.abs(upright.astype(int) - np.rot90(marked(), -1)).mean() < 5


def test_masks_are_turned_as_their_pictures_are(tmp_path):
    exif = Image.Exif()
    exif[ORIENTATION] = 8
    Image.fromarray(np.array([[1, 2]], np.uint8)).save(tmp_path / "a.png", exif=exif)
    assert read_labels(tmp_path / "a.png").tolist() == [[2], [1]]


@pytest.mark.parametrize("suffix", ["jpg", "png", "tif", "webp", "bmp"])
def test_a_cut_picture(tmp_path, suffix):
    Image.fromarray(noise(1)[0]).save(tmp_path / f"a.{suffix}")
    with pytest.raises(GazeError, match="not a readable image"):
        read_image(cut(tmp_path / f"a.{suffix}", 0.6))


def test_a_phone_picture_is_not_taken_for_a_video_of_one_tile(tmp_path):
    (tmp_path / "a.HEIC").write_bytes(b"\0\0\0\x10ftypheic\0\0\0\0")
    with pytest.raises(GazeError, match="save it as JPEG or PNG"):
        open_clip(Clip("a", tmp_path / "a.HEIC", Viewing()))


def test_each_frame_is_one_file(tmp_path):
    (tmp_path / "old.png").mkdir()
    for name in ("f10.png", "f9.jpg"):
        (tmp_path / name).touch()
    assert [path.name for path in frame_files(tmp_path)] == ["f9.jpg", "f10.png"]
    (tmp_path / "f9.png").touch()
    with pytest.raises(GazeError, match=r"f9\.jpg and f9\.png"):
        frame_files(tmp_path)
