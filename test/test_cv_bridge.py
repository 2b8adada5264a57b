"""cv_bridge decodes every kind of image that is published, and its example runs."""

import pickle
import subprocess
import sys

import cv2
import numpy as np
import pytest
from cv_bridge_helpers import cv_bridge_environment
from live_helpers import example, listening
from rclpy.serialization import serialize_message
from sensor_msgs.msg import Image

from aicon_gaze.ros.messages import _ENCODINGS, header, image_message

DECODE = """
import pickle, sys
from cv_bridge import CvBridge
from rclpy.serialization import deserialize_message
from sensor_msgs.msg import Image

images = [deserialize_message(data, Image) for data in pickle.load(sys.stdin.buffer)]
arrays = [CvBridge().imgmsg_to_cv2(image) for image in images]
pickle.dump([(a.dtype.name, a.tolist()) for a in arrays], sys.stdout.buffer)
"""


@pytest.fixture(scope="module")
def environment(tmp_path_factory):
    return cv_bridge_environment(tmp_path_factory.mktemp("debian") / "packages")


def test_it_decodes_every_encoding_that_a_node_can_publish(environment):
    rng = np.random.default_rng(0)
    sent = {
        encoding: rng.uniform(0, 60_000, (5, 7, channels)).astype(kind).squeeze()
        for encoding, (kind, channels) in _ENCODINGS.items()
    }
    data = [serialize_message(image_message(header(1, "lens"), a, e)) for e, a in sent.items()]
    output = subprocess.check_output(
        [sys.executable, "-c", DECODE], input=pickle.dumps(data), env=environment, timeout=60
    )
    assert pickle.loads(output) == [(a.dtype.name, a.tolist()) for a in sent.values()]


def test_the_example_saves_the_crop_in_its_true_colours(environment, tmp_path):
    red = np.full((20, 30, 3), (200, 10, 0), np.uint8)
    with listening() as listener, example("foveated_object", tmp_path, environment) as output:
        crops = listener.node.create_publisher(Image, "/aicon_gaze/foveated/image", 1)
        listener.spin_until(crops.get_subscription_count, 60)

        def is_saved():  # the reader may learn of the writer later than the writer of it
            crops.publish(image_message(header(1, "lens"), red, "rgb8"))
            listener.spin_for(0.5)
            return "30x20" in output.read_text()

        listener.spin_until(is_saved, 30)
        listener.spin_for(0.5)
    assert (cv2.imread(str(tmp_path / "foveated.png"))[..., ::-1] == red).all()
