"""The graph with a simulated head, or on a video file."""

from aicon_gaze.ros.arguments import SimArguments
from aicon_gaze.ros.launching import launch_description
from aicon_gaze.ros.plans import sim_plan


def generate_launch_description():
    return launch_description(SimArguments, sim_plan)
