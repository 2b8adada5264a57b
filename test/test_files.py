"""Tables, images and videos as people really save them."""

from fractions import Fraction

import av
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from aicon_gaze.core.errors import GazeError
from aicon_gaze.io.clips import list_clips
from aicon_gaze.io.frames import Viewing
from aicon_gaze.io.images import frame_files, read_image
from aicon_gaze.io.tables import Row, as_cell
from aicon_gaze.io.video import read_video


@pytest.mark.parametrize(
    "text",
    [
        "clip,file,px_per_deg\n007,a.png,40.5\n",
        "\ufeffMy study;;\r\n\r\nClip; File; Px per deg\r\n;;\r\n007;a.png;40,5\r\n",
        'FILE\tpx_per_deg\tclip\t\n"a.png"\t 40.5 \t007\t\n\n',
    ],
)
def test_a_table_in_any_usual_form(tmp_path, text):
    (tmp_path / "clips.csv").write_text(text, encoding="utf-8")
    (clip,) = list_clips([tmp_path / "clips.csv"], Viewing())
    assert (clip.name, clip.path, clip.viewing.px_per_deg) == ("007", tmp_path / "a.png", 40.5)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("name,file\na,a.png", "columns clip, file"),
        ("clip,file,px_per_deg\na,a.png,40,5", "line 2 has 4 cells"),
        ("clip,file,px_per_deg\na,a.png,forty", "line 2: px_per_deg='forty'"),
        ("clip;file;px_per_deg\na;a.png;40,5\nb;b.png;1.200", "line 3: .* ambiguous"),
        ("clip,file\n../a,a.png", "not a path"),
        ("clip,file\n", "lists no clips"),
    ],
)
def test_a_bad_table(tmp_path, text, message):
    (tmp_path / "clips.csv").write_text(text)
    with pytest.raises(GazeError, match=message):
        list_clips([tmp_path / "clips.csv"], Viewing())


@given(st.text("'=+-@a1(", min_size=1))
def test_names_come_back_from_a_table_and_are_never_formulas(name):
    cell = as_cell(name)
    assert Row({"clip": cell}, "", decimal_comma=False).text("clip") == name
    assert not cell.startswith(("=", "+", "@"))
    assert not (cell.startswith("-") and "(" in cell)


def test_frames_are_in_the_order_of_their_numbers(tmp_path):
    for name in ("f10.png", "F2.PNG", "f1.png", "._f1.png", "Thumbs.db"):
        (tmp_path / name).touch()
    assert [path.stem for path in frame_files(tmp_path)] == ["f1", "F2", "f10"]


def test_images_appear_as_in_a_viewer(tmp_path):
    exif = Image.Exif()
    exif[0x0112] = 6
    Image.new("RGB", (20, 10)).save(tmp_path / "turned.jpg", exif=exif)
    Image.fromarray(np.full((2, 2), 0x4000, np.uint16)).save(tmp_path / "deep.png")
    Image.new("RGBA", (2, 2), (255, 0, 0, 0)).save(tmp_path / "clear.png")
    assert read_image(tmp_path / "turned.jpg").shape == (20, 10, 3)
    assert (read_image(tmp_path / "deep.png") == 0x40).all()
    assert (read_image(tmp_path / "clear.png") == 128).all()


def test_a_variable_frame_rate_keeps_its_stamps(tmp_path):
    times_ms = [100, 133, 200, 210, 400]
    with av.open(str(tmp_path / "phone.mkv"), "w") as container:
        stream = container.add_stream("ffv1", width=32, height=32, time_base=Fraction(1, 1000))
        for time_ms in times_ms:
            frame = av.VideoFrame.from_ndarray(np.zeros((32, 32, 3), np.uint8))
            frame.pts, frame.time_base = time_ms, Fraction(1, 1000)
            container.mux(stream.encode(frame))
    stamps = [stamp_ns // 10**6 for stamp_ns, _ in read_video(tmp_path / "phone.mkv")]
    assert stamps == [0, 33, 100, 110, 300]
