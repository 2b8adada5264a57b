"""Signals survive ROS's own serialisation."""

from dataclasses import fields, is_dataclass

import numpy as np
import pytest
from rclpy.serialization import deserialize_message, serialize_message
from sensor_msgs.msg import Image

from aicon_gaze.core.signals import Evidence, Saccade, Saccades
from aicon_gaze.graph.declaration import GRAPH
from aicon_gaze.graph.warm_up import made_up_signals
from aicon_gaze.io.bags.camera import OWN_IMAGES
from aicon_gaze.ros.messages import header
from aicon_gaze.ros.topics import CHANNELS

STAMP = 1_800_000_000_123_456_789
AHEAD, ASIDE = np.array([0, 0, 1.0]), np.array([0.6, 0, 0.8])
SIGNALS = made_up_signals(STAMP) | {
    "saccades": Saccades(
        STAMP, (Saccade(STAMP - 7_812_500, 31_250_000, AHEAD, ASIDE, 36.9, 65535),)
    ),
    "evidence": Evidence(STAMP, np.array([3, 65535]), np.array([0.1, 0.2]), np.array([-0.3, 0.9])),
}


def assert_same(value, expected):
    if is_dataclass(expected):
        for field in fields(expected):
            assert_same(getattr(value, field.name), getattr(expected, field.name))
    elif isinstance(expected, tuple):
        for pair in zip(value, expected, strict=True):
            assert_same(*pair)
    elif isinstance(expected, int | None):
        assert value == expected
    else:
        np.testing.assert_allclose(value, expected, atol=1e-5)


@pytest.mark.parametrize("signal", [signal for box in GRAPH for signal in box.writes])
def test_every_signal_of_the_graph_crosses_unchanged(signal):
    channel = CHANNELS[signal]
    sent = channel.encode(header(STAMP, "lens"), SIGNALS[signal])
    received = map(deserialize_message, map(serialize_message, sent), channel.topics.values())
    assert_same(channel.decode(STAMP, *received), SIGNALS[signal])


def test_no_image_of_the_graph_is_taken_for_a_bags_camera():
    topics = {topic: kind for own in CHANNELS.values() for topic, kind in own.topics.items()}
    assert {f"/{topic}" for topic, kind in topics.items() if kind is Image} <= set(OWN_IMAGES)
