"""The graph on a bag, which commands no head."""

from aicon_gaze.ros.arguments import ReplayArguments
from aicon_gaze.ros.launching import launch_description
from aicon_gaze.ros.plans import replay_plan


def generate_launch_description():
    return launch_description(ReplayArguments, replay_plan)
