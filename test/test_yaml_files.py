"""Presets and head profiles as people type and save them."""

import pytest

from aicon_gaze.core.errors import GazeError
from aicon_gaze.core.yaml_files import CONFIG
from aicon_gaze.graph.parameters import load_parameters
from aicon_gaze.head.profile import load_profile


@pytest.mark.parametrize(
    "text",
    [
        "grid_rows: 0120\nnoise: .5\nrecognition: yes",
        "---\nGrid rows:\t120\t# small\nnoise:\xa00.5\xa0\nrecognition: TRUE\n...\n",
        "  grid-rows: '120'\r\n  noise: 5e-1\r\n  recognition: on\r\n",
        '{"grid_rows": 120.0, "noise": 0.5, "recognition": true}',
    ],
)
def test_a_preset_in_any_usual_form(tmp_path, text):
    (tmp_path / "mine.yml").write_text(text, encoding="utf-8")
    expected = load_parameters("default", {"grid_rows": 120, "noise": 0.5, "recognition": True})
    assert load_parameters(tmp_path / "mine.yml") == expected


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "is empty"),
        (b"0", "name: value"),
        (b"habituation: off", "habituation=off.*number"),
        (b"memory_s: 1:30", "memory_s=1:30.*number"),
        (b"noise: 0,5", "noise=0,5.*number"),
        (b"noise: 2024-13-45", "noise=2024-13-45"),
        (b"u_min: 0.1\nU-min: 0.2", "u_min is given twice in line 2"),
        (b"noise: 1\n  u_min: 0.2", "line 2"),
        ("noise: 1 # 5°".encode("latin-1"), "save it as UTF-8"),
    ],
)
def test_a_mistake_is_named(tmp_path, content, message):
    (tmp_path / "mine.yaml").write_bytes(content)
    with pytest.raises(GazeError, match=message):
        load_parameters(tmp_path / "mine.yaml")


def test_a_profile_saved_on_windows(tmp_path):
    text = (CONFIG / "heads/ros2_control.yaml").read_text().replace(": ", ":\t")
    (tmp_path / "my head.yaml").write_text(text, encoding="utf-16", newline="\r\n")
    assert load_profile(tmp_path / "my head.yaml") == load_profile("ros2_control")
