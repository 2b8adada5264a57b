"""Videos from phones, cameras and broken downloads."""

import json
import os
from fractions import Fraction

import av
import numpy as np
import pytest
from helpers import QUICK, invoke
from media_helpers import cut, encode, marked, noise, set_display_matrix

from aicon_gaze.core.errors import GazeError
from aicon_gaze.io.video import read_video
from aicon_gaze.io.video_ends import is_cut_short

FORMS = [
    ("a.mp4", "libx264", {"movflags": "+faststart"}),
    ("a.mp4", "libx264", {"movflags": "empty_moov", "frag_duration": "300000"}),
    ("a.avi", "libx264", {}),
    ("a.avi", "mpeg4", {}),
    ("a.mkv", "libx264", {}),
    ("a.webm", "libvpx", {}),
    ("a.flv", "libx264", {}),
    ("a.ts", "libx264", {}),
]


def stamps_ms(path):
    return [stamp_ns / 1e6 for stamp_ns, _ in read_video(path)]


def assert_shows(path, expected):
    _, pixels = next(read_video(path))
    assert (pixels.shape, pixels.dtype) == (expected.shape, np.uint8)
    assert np.abs(pixels.astype(int) - expected).mean() < 5


@pytest.mark.parametrize(
    ("matrix", "shown"),
    [
        ((0, 1, -1, 0), lambda stored: np.rot90(stored, -1)),
        ((-1, 0, 0, -1), lambda stored: np.rot90(stored, 2)),
        ((0, -1, 1, 0), np.rot90),
        ((-1, 0, 0, 1), np.fliplr),
        ((1, 0, 0, -1), np.flipud),
        ((0, 1, 1, 0), lambda stored: stored.swapaxes(0, 1)),
    ],
)
def test_a_phone_video_is_upright_and_keeps_its_times(tmp_path, matrix, shown):
    times_ms = [0, 33, 100, 110, 300, 2000]
    path = encode(tmp_path / "phone.mp4", [marked()] * 6, times_ms=times_ms)
    set_display_matrix(path, *matrix)
    assert_shows(path, shown(marked()))
    assert stamps_ms(path) == times_ms


@pytest.mark.parametrize(
    ("codec", "pix_fmt", "size"),
    [
        ("libx264", "yuv420p10le", (64, 48)),
        ("mjpeg", "yuvj422p", (64, 48)),
        ("ffv1", "yuv420p", (65, 47)),
        ("ffv1", "yuv444p", (1, 1)),
        ("libx264", "yuv420p", (48, 128)),
        ("mpeg4", "yuv420p", (3840, 2160)),
    ],
)
def test_any_depth_and_size(tmp_path, codec, pix_fmt, size):
    assert_shows(encode(tmp_path / "a.mkv", [marked(*size)], codec, pix_fmt), marked(*size))


@pytest.mark.parametrize("pix_fmt", ["gray", "gray16le"])
def test_a_grey_video(tmp_path, pix_fmt):
    grey = marked()[..., [1, 1, 1]].copy()
    assert_shows(encode(tmp_path / "a.mkv", [grey], "ffv1", pix_fmt), grey)


@pytest.mark.parametrize(("aspect", "width"), [("4/3", 128), ("2/3", 64), ("127/128", 96)])
def test_pixels_are_made_square_before_they_are_turned(tmp_path, aspect, width):
    def stretch(_, stream):
        stream.codec_context.sample_aspect_ratio = Fraction(aspect)

    path = encode(tmp_path / "a.mp4", [marked(96, 48)], prepare=stretch)
    assert_shows(path, marked(width, 48))
    set_display_matrix(path, 0, -1, 1, 0)
    assert_shows(path, np.rot90(marked(width, 48)))


def test_frames_that_a_webcam_dropped_keep_their_time(tmp_path):
    path = encode(tmp_path / "a.avi", noise(4), "mjpeg", "yuvj420p", times_ms=[0, 40, 200, 240])
    assert stamps_ms(path) == [0, 40, 200, 240]


def test_a_title_in_another_encoding(tmp_path):
    path = encode(
        tmp_path / "a.avi", [marked()], prepare=lambda c, _: c.metadata.update(title="Zoe")
    )
    path.write_bytes(path.read_bytes().replace(b"Zoe", "Zoë".encode("latin-1")))
    assert_shows(path, marked())


@pytest.mark.parametrize(("name", "codec", "options"), FORMS)
@pytest.mark.parametrize("share", [0.5, 0.93])
def test_a_cut_video_gives_its_frames_and_then_says_so(tmp_path, name, codec, options, share):
    path = encode(tmp_path / name, noise(40), codec, **options)
    whole = dict(read_video(path))
    assert list(whole) == [index * 40_000_000 for index in range(40)]
    read = []
    with pytest.raises(GazeError, match=f"{name} is cut short") as error:
        read.extend(pixels for _, pixels in read_video(cut(path, share)))
    assert f"after {len(read)} frames" in str(error.value)
    assert 40 * share - 12 < len(read) < 40
    assert {pixels.tobytes() for pixels in read} <= {pixels.tobytes() for pixels in whole.values()}


def test_a_camcorders_file_that_was_cut(tmp_path):
    path = encode(tmp_path / "a.m2ts", noise(10))
    assert len(stamps_ms(path)) == 10
    with pytest.raises(GazeError, match="is cut short"):
        stamps_ms(cut(path, 0.51))


def test_a_recording_that_was_cut_before_its_index(tmp_path):
    with pytest.raises(GazeError, match="it is cut short"):
        stamps_ms(cut(encode(tmp_path / "a.mp4", noise(10)), 0.5))


@pytest.mark.parametrize("name", ["a.mp4", "a.mkv", "a.ts"])
def test_longer_sound_and_a_trailer_are_no_cut(tmp_path, name):
    def add_sound(container, _):
        sound = container.add_stream("aac", 8000, layout="mono")
        silence = av.AudioFrame.from_ndarray(np.zeros((1, 24000), np.float32), "fltp", "mono")
        silence.sample_rate, silence.pts = 8000, 0
        container.mux([*sound.encode(silence), *sound.encode()])

    path = encode(tmp_path / name, noise(5), prepare=add_sound)
    path.write_bytes(path.read_bytes() + b"a maker's own notes")
    assert len(stamps_ms(path)) == 5


def test_trimmed_and_streamed_videos_are_no_cut(tmp_path):
    trimmed = encode(tmp_path / "a.mp4", noise(10), times_ms=list(range(-120, 280, 40)))
    assert len(stamps_ms(trimmed)) == 7
    assert len(stamps_ms(encode(tmp_path / "a.mkv", noise(10), live="1"))) == 10


def test_real_videos_are_whole_until_they_are_cut(data, tmp_path):
    paths = list(data.glob("*/videos/*"))
    assert len(paths) >= 26
    for path in paths:
        assert not is_cut_short(path)
        (tmp_path / "copy").write_bytes(path.read_bytes()[:-20_000])
        assert is_cut_short(tmp_path / "copy")
    assert stamps_ms(data / "hevc/videos/BasketballPass.avi") == list(range(0, 10_000, 20))
    assert len(stamps_ms(data / "camera-videos/videos/book.mkv")) == 109


def test_a_run_on_awkward_files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    encode(tmp_path / "-tiny café 100%d.mkv", [marked(3, 5)] * 2, pix_fmt="yuv444p")
    cut(encode(tmp_path / "12:30 cut.avi", noise(4), "ffv1"), 0.8)
    names = "-tiny café 100%d.mkv", "12:30 cut.avi"
    result = invoke("run", *QUICK, "--render", "--out", "out", "--", *names)
    run = json.loads((tmp_path / "out/run.json").read_text())
    assert result.exit_code == 1
    assert "12:30 cut.avi is cut short" in result.stderr
    frames = {name: clip["frames"] for name, clip in run["clips"].items()}
    assert frames == {"-tiny café 100%d": 2, "12:30 cut": 2}
    assert len(stamps_ms(tmp_path / "out/-tiny café 100%d.mp4")) == 2


def test_awkward_names_come_through_a_run_its_evaluation_and_its_export(tmp_path):
    names = os.fsdecode("café".encode("latin-1")), "NA", "None", "007", " blanks ", "..", "<b>=1"
    clips = [encode(tmp_path / f"{name}.mp4", [marked()] * 3) for name in names]
    run, settings = tmp_path / "run", ("--set", "sam_size=128", "--threads", 1)
    assert invoke("run", *clips, *settings, "--save-maps", "--out", run).exit_code == 0
    assert len(list(run.glob("maps/*/labels"))) == len(names)
    invoke("evaluate", run, "--human", run / "foveations.csv", "--out", tmp_path / "report")
    metrics = json.loads((tmp_path / "report/metrics.json").read_text())
    assert metrics["model"]["n_clips"] == len(names)
    invoke("export", run, "--format", "multimatch", "--out", tmp_path / "export")
    assert len(list(tmp_path.glob("export/*.tsv"))) == len(names)
