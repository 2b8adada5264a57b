"""Make red things relevant, and every ten seconds ask for a look straight ahead."""

import numpy as np
import rclpy
from geometry_msgs.msg import Point, PointStamped
from sensor_msgs.msg import Image


def judge(view: Image) -> None:
    pixels = np.frombuffer(view.data, np.uint8).reshape(view.height, view.width, 3).astype(int)
    red = np.uint8(255 * (pixels[..., 0] > pixels[..., 1] + pixels[..., 2]))
    size = {"height": view.height, "width": view.width, "step": view.width}
    relevance.publish(Image(header=view.header, encoding="mono8", data=red.tobytes(), **size))


if __name__ == "__main__":
    rclpy.init()
    node = rclpy.create_node("steer")
    relevance = node.create_publisher(Image, "/aicon_gaze/relevance", 1)
    look_at = node.create_publisher(PointStamped, "/aicon_gaze/look_at", 1)
    node.create_subscription(Image, "/aicon_gaze/view", judge, 1)
    node.create_timer(10, lambda: look_at.publish(PointStamped(point=Point(z=1.0))))
    rclpy.spin(node)
