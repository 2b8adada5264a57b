"""The graph on a real camera, and with head:=NAME on a real head."""

from aicon_gaze.ros.arguments import RobotArguments
from aicon_gaze.ros.launching import launch_description
from aicon_gaze.ros.plans import robot_plan


def generate_launch_description():
    return launch_description(RobotArguments, robot_plan)
