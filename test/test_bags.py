"""Reading bags of every storage, encoding and state of repair."""

import shutil
import tracemalloc

import cv2
import numpy as np
import pandas as pd
import pytest
from bag_helpers import FORMATS, ROS2, START_NS, compressed, filmed, image, message, write_bag
from helpers import QUICK, invoke, painted_frames
from hypothesis import given
from hypothesis import strategies as st

import aicon_gaze
from aicon_gaze.core.errors import GazeError
from aicon_gaze.head.profile import load_profile
from aicon_gaze.io.bags.bag import bag_files
from aicon_gaze.io.bags.camera import BagCamera
from aicon_gaze.io.camera_messages import decode_picture
from aicon_gaze.io.frames import Viewing
from aicon_gaze.ros.plans import DEMO_BAG

NOISE = np.random.default_rng(0).integers(0, 256, (40, 120, 160, 3), np.uint8)
COLOUR = np.full((8, 12, 3), (200, 100, 30), np.uint8)


def read(path, **options):
    return [shot.frame for shot in BagCamera(path, **options).shots(Viewing())]


def read_damaged(path, message):
    frames = []
    with pytest.raises(GazeError, match=message) as raised:
        frames.extend(shot.frame for shot in BagCamera(path).shots(Viewing()))
    return frames, str(raised.value)


@pytest.mark.parametrize("form", FORMATS)
def test_every_storage_gives_the_frames_as_a_folder_or_a_file(tmp_path, form):
    bag = write_bag(tmp_path / "bag", filmed(NOISE), form)
    for path in (bag, *bag_files(bag)):
        frames = read(path)
        assert np.array_equal([frame.pixels for frame in frames], NOISE)
        assert frames[30].stamp_ns == START_NS + 10**9


@pytest.mark.parametrize("form", FORMATS)
def test_a_bag_that_was_cut_gives_what_it_has_and_says_where_it_broke(tmp_path, form):
    (file,) = bag_files(write_bag(tmp_path / "bag", filmed(NOISE), form))
    file.write_bytes(file.read_bytes()[: int(0.7 * file.stat().st_size)])
    frames, said = read_damaged(file, "cut short")
    assert 15 <= len(frames) < 30
    assert f"gave {len(frames)} frames" in said
    assert np.array_equal([frame.pixels for frame in frames], NOISE[: len(frames)])


def test_a_split_bag_is_read_in_order_and_a_missing_part_is_named(tmp_path):
    (tmp_path / "split").mkdir()
    entries, names = list(filmed(NOISE[:12])), [f"split_{index}.mcap" for index in range(12)]
    for name, entry in zip(names, entries, strict=True):
        shutil.copy(*bag_files(write_bag(tmp_path / name[:-5], [entry])), tmp_path / "split" / name)
    assert np.array_equal([frame.pixels for frame in read(tmp_path / "split")], NOISE[:12])
    listing = f"rosbag2_bagfile_information:\n  relative_file_paths: {names}"
    (tmp_path / "split/metadata.yaml").write_text(listing)
    (tmp_path / "split/split_3.mcap").unlink()
    assert len(read_damaged(tmp_path / "split", "split_3.mcap is missing")[0]) == 11


def mosaic(pattern):
    tile = np.reshape([COLOUR[0, 0, "rgb".index(letter)] for letter in pattern], (2, 2))
    return np.tile(tile, (4, 6))


def packed_yuv(order):
    y, u, v = cv2.cvtColor(COLOUR, cv2.COLOR_RGB2YUV_I420).ravel()[[0, 96, 120]]
    return np.tile(np.uint8([{"y": y, "u": u, "v": v}[c] for c in order]), 48).reshape(8, 12, 2)


OPAQUE = np.full((8, 12, 1), 255, np.uint8)
ENCODED = {
    "rgb8": COLOUR,
    "bgr8": COLOUR[..., ::-1],
    "8UC3": COLOUR[..., ::-1],
    "rgba8": np.dstack([COLOUR, OPAQUE]),
    "bgra8": np.dstack([COLOUR[..., ::-1], OPAQUE]),
    "rgb16": COLOUR.astype(np.uint16) * 257,
    "mono8": COLOUR[..., 0],
    "mono16": COLOUR[..., 0].astype(np.uint16) << 8,
    **{f"bayer_{p}8": mosaic(p) for p in ("rggb", "bggr", "gbrg", "grbg")},
    "bayer_rggb16": mosaic("rggb").astype(np.uint16) << 8,
    **dict.fromkeys(("yuyv", "yuv422_yuy2"), packed_yuv("yuyv")),
    **dict.fromkeys(("uyvy", "yuv422"), packed_yuv("uyvy")),
}


def decoded(kind, *fields):
    return decode_picture(message(ROS2, kind, 0, *fields)).astype(int)


@pytest.mark.parametrize("encoding", ENCODED)
@given(padding=st.integers(0, 9), is_bigendian=st.booleans())
def test_every_encoding_with_padded_rows(encoding, padding, is_bigendian):
    pixels = np.ascontiguousarray(ENCODED[encoding])
    stored = pixels.byteswap() if is_bigendian else pixels
    expected = np.full_like(COLOUR, 200) if "mono" in encoding else COLOUR
    assert np.abs(decoded(*image(stored, encoding, padding, is_bigendian)) - expected).max() <= 2


def test_planar_yuv():
    luma, (u, v) = packed_yuv("yuyv")[..., 0], packed_yuv("yuyv")[0, :2, 1]
    pixels = np.vstack([luma, np.tile([u, v], (4, 6))])
    assert np.abs(decoded(*image(pixels, "nv12", padding=4, height=8)) - COLOUR).max() <= 2


@pytest.mark.parametrize(
    ("stored", "suffix", "declared"),
    [
        (COLOUR[..., ::-1], ".jpg", "rgb8; jpeg compressed bgr8"),
        (COLOUR[..., ::-1], ".jpg", ""),
        (COLOUR[..., ::-1], ".png", "png"),
        (COLOUR, ".png", "bgr8; png compressed rgb8"),
    ],
)
def test_the_last_word_of_a_compressed_format_is_the_payloads(stored, suffix, declared):
    assert np.abs(decoded(*compressed(stored, suffix, declared)) - COLOUR).max() <= 2


def test_a_malformed_image_costs_only_itself(tmp_path):
    entries = list(filmed(NOISE[:3]))
    entries[1] = (*entries[1][:-1], entries[1][-1][:99])
    frames, _ = read_damaged(write_bag(tmp_path / "bag", entries), "1 images were left out")
    assert len(frames) == 2


MS, MONTHS = 10**6, 10**16
STEADY = START_NS + 40 * MS * np.arange(5)


@pytest.mark.parametrize(
    ("stamps", "logged", "times_ms"),
    [
        (0 * STEADY, STEADY, [0, 40, 80, 120, 160]),
        (STEADY - MONTHS, STEADY + 7 * MS * (np.arange(5) % 2), [0, 40, 80, 120, 160]),
        (STEADY[[0, 1, 1, 1, 4]], STEADY, [0, 40, 80, 120, 160]),
        (STEADY[[0, 1, 1, 3, 4]], STEADY, [0, 40, 80, 120, 160]),
        (STEADY + MONTHS * (np.arange(5) > 2), STEADY, [0, 40, 80, 120, 160]),
        (STEADY[[3, 4, 0, 1, 2]], STEADY, [0, 40, 80, 120, 160]),
        (0 * STEADY, STEADY[[0] * 5], [0, 33, 66, 99, 133]),
        (*[STEADY + 9000 * MS * (np.arange(5) > 2)] * 2, [0, 40, 80, 9120, 9160]),
    ],
)
def test_odd_stamps_become_a_rising_clock(tmp_path, stamps, logged, times_ms):
    entries = filmed(NOISE[:5], stamps=stamps.tolist(), logged=logged.tolist())
    frames = read(write_bag(tmp_path / "bag", entries))
    assert [(frame.stamp_ns - frames[0].stamp_ns) // MS for frame in frames] == times_ms


def test_calibration_and_joints_are_taken_wherever_they_lie_in_the_file(tmp_path):
    region = ROS2.types["sensor_msgs/msg/RegionOfInterest"](0, 0, 0, 0, False)
    matrix = np.array([400.0, 0, 159.5, 0, 400, 119.5, 0, 0, 1])
    info = "CameraInfo", 240, 320, "", np.zeros(0), matrix, np.zeros(9), np.zeros(12), 0, 0, region
    names, none = ["head_tilt_joint", "wheel", "head_pan_joint"], np.zeros(0)
    joints = [
        ("/joint_states", ns, ns, "JointState", names, np.array([0.1, 9, step / 10]), none, none)
        for step, ns in enumerate(range(START_NS, START_NS + 10**9, 10**8))
    ]
    entries = [*filmed(NOISE[:20]), *joints, ("/cam/camera_info", START_NS + 10**9, 0, *info)]
    bag = write_bag(tmp_path / "bag", entries)
    frame = read(bag)[16]
    assert (frame.camera.fx, frame.camera.cx) == (200, 79.5)
    assert frame.rotation == pytest.approx(load_profile("hsr").rotation(np.array([16 / 30, 0.1])))
    assert read(bag, head="none")[16].rotation == pytest.approx(np.eye(3))
    with pytest.raises(GazeError, match="no joint states for head_1_joint"):
        read(bag, head="tiago")


@pytest.mark.parametrize("form", ["mcap/storage", "sqlite3", "ros1"])
def test_reading_streams(tmp_path, form):
    peaks = []
    for length in (40, 400):
        bag = write_bag(tmp_path / f"bag{length}", filmed(NOISE[np.arange(length) % 40]), form)
        read(bag)
        tracemalloc.start()
        assert sum(1 for _ in BagCamera(bag).shots(Viewing())) == length
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert peaks[1] < 1.5 * peaks[0]


def test_a_bag_gives_the_gaze_of_the_same_frames_and_a_cut_one_fails_with_results(tmp_path):
    frames = list(painted_frames(30))
    (file,) = bag_files(write_bag(tmp_path / "bag", filmed(frames)))
    expected = aicon_gaze.run(frames, sam_size=192, sam_prompts=8).gaze
    assert invoke("run", file.parent, *QUICK, "--out", tmp_path / "whole").exit_code == 0
    pd.testing.assert_frame_equal(pd.read_csv(tmp_path / "whole/gaze.csv").iloc[:, 1:], expected)
    file.write_bytes(file.read_bytes()[:3_000_000])
    result = invoke("run", file, *QUICK, "--out", tmp_path / "cut")
    cut = pd.read_csv(tmp_path / "cut/gaze.csv").iloc[:, 1:]
    assert result.exit_code == 1
    assert f"gave {len(cut)} frames" in result.stderr
    pd.testing.assert_frame_equal(cut, expected[: len(cut)])


def test_a_gap_of_months_gives_sensible_gaze(tmp_path):
    stamps = (START_NS + 33 * MS * np.arange(20) + MONTHS * (np.arange(20) > 9)).tolist()
    bag = write_bag(tmp_path / "bag", filmed(painted_frames(20), stamps=stamps, logged=stamps))
    assert invoke("run", bag, *QUICK, "--render", "--out", tmp_path / "out").exit_code == 0
    assert pd.read_csv(tmp_path / "out/gaze.csv").x_px.between(0, 319).sum() == 20
    assert len(pd.read_csv(tmp_path / "out/foveations.csv")) < 30


def test_the_demo_bag_is_small_and_complete():
    assert sum(file.stat().st_size for file in DEMO_BAG.iterdir()) < 2e6
    camera = BagCamera(DEMO_BAG)
    shots = list(camera.shots(Viewing(), with_masks=True))
    assert (camera.head, camera.is_calibrated, len(shots)) == ("tiago", True, 150)
    assert all(shot.masks.any() for shot in shots)
    assert np.ptp([shot.joints[0] for shot in shots]) > 1


def test_a_real_robots_raw_and_compressed_images_agree(data):
    raw, packed = (
        read(data / f"bags/ros1-spot/{name}.bag", topic="spot/camera/hand_color/image")[0].pixels
        for name in ("raw", "compressed")
    )
    blurred = [cv2.blur(pixels, (8, 8)).astype(int) for pixels in (raw, packed)]  # it is a JPEG
    assert np.abs(blurred[0] - blurred[1]).mean() < 3
    assert (raw[..., 0] > raw[..., 2] + 60.0).sum() > 2 * (raw[..., 2] > raw[..., 0] + 60.0).sum()


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("ros1-spot/raw.bag", r"several image topics. Pass --topic(.|\n)*hand_mono/image"),
        ("ros2-rosbag2/talker_mcap", r"no sensor_msgs/Image(.|\n)*/topic +\(std_msgs/msg/String"),
        ("ros2-rosbag2/talker_sqlite3", r"no sensor_msgs/Image(.|\n)*/topic"),
        ("ros2-rosbag2/wbag_mcap", r"no sensor_msgs/Image(.|\n)*AAA"),
        ("ros2-rosbag2/empty_sqlite3", "no sensor_msgs/Image"),
        ("mcap-foxglove-json/custom-camera-model.mcap", "foxglove.CompressedImage as json"),
    ],
)
def test_other_peoples_bags_without_one_camera_list_their_topics(data, name, message):
    with pytest.raises(GazeError, match=message):
        BagCamera(data / "bags" / name)
