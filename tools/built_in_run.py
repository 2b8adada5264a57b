"""The model drives a simulated TIAGo head through the built-in world, in lockstep."""

from aicon_gaze.graph.lockstep import Lockstep, Options
from aicon_gaze.graph.parameters import load_parameters
from aicon_gaze.head.closed_loop import ClosedLoop
from aicon_gaze.head.profile import load_profile
from aicon_gaze.head.simulated import SimulatedHead
from aicon_gaze.head.worlds.gallery import Gallery


def explore(duration_s, settings):
    """Yield the loop and the signals of each frame."""
    profile = load_profile("tiago")
    loop = ClosedLoop(SimulatedHead(profile, Gallery(), fov_deg=60))
    parameters = load_parameters("head", profile.model_settings(is_commanded=True) | settings)
    for (signals,) in Lockstep(parameters, Options()).run(loop.frames(duration_s)):
        yield loop, signals
        loop.follow(signals["gaze"], signals["flow"])
