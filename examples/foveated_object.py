"""Keep a picture of the foveated object in foveated.png, with cv_bridge."""

import cv2
import rclpy
from cv_bridge import CvBridge
from sensor_msgs.msg import Image

bridge = CvBridge()


def save(message: Image) -> None:
    crop = bridge.imgmsg_to_cv2(message, "bgr8")
    cv2.imwrite("foveated.png", crop)
    print(f"looking at something of {crop.shape[1]}x{crop.shape[0]} pixels", flush=True)


if __name__ == "__main__":
    rclpy.init()
    node = rclpy.create_node("foveated_object")
    node.create_subscription(Image, "/aicon_gaze/foveated/image", save, 1)
    rclpy.spin(node)
