"""Name the largest object in view that has not been looked at for five seconds."""

import numpy as np
import rclpy
from sensor_msgs.msg import PointCloud2, PointField

TYPES = {PointField.FLOAT32: "<f4", PointField.INT32: "<i4"}


def report(message: PointCloud2) -> None:
    objects = np.frombuffer(message.data, [(f.name, TYPES[f.datatype]) for f in message.fields])
    neglected = objects[objects["since_foveated_s"] > 5]
    for row in np.sort(neglected, order="area_deg2")[-1:]:
        right_deg = np.degrees(np.arctan2(row["x"], row["z"]))
        print(f"object {row['object_id']} is {right_deg:.0f} degrees to the right", flush=True)


if __name__ == "__main__":
    rclpy.init()
    node = rclpy.create_node("list_objects")
    node.create_subscription(PointCloud2, "/aicon_gaze/objects/list", report, 1)
    rclpy.spin(node)
