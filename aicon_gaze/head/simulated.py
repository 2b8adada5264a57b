"""A pan-tilt head that behaves like hardware: late, limited in speed, and slow to change it."""

from collections import deque

import numpy as np

from aicon_gaze.core.camera import Camera
from aicon_gaze.core.clock import nanoseconds, seconds
from aicon_gaze.head.commands import Command
from aicon_gaze.head.controller import approach
from aicon_gaze.head.drivers import Motion, check_command, plan_motion
from aicon_gaze.head.profile import HeadProfile
from aicon_gaze.head.worlds import Sight, World

DELAY_S = 0.05
ACCELERATION = 12.0
"""In rad/s²."""
FRAME_RATE_HZ = 30
IMAGE_SIZE = (640, 480)
_TICK_NS = nanoseconds(0.005)


class SimulatedHead:
    def __init__(
        self, profile: HeadProfile, world: World, fov_deg: float, start_ns: int = 0
    ) -> None:
        self.profile = profile
        self.camera = Camera.describe(IMAGE_SIZE, fov_deg=fov_deg)
        self.now_ns = start_ns
        self.position = np.clip(np.zeros(2), profile.lower, profile.upper)
        self.velocity = np.zeros(2)
        self._world = world
        self._start_ns = self._motion_ns = start_ns
        self._motion: Motion | None = None
        self._on_the_way: deque[tuple[int, Command]] = deque()

    def take(self, command: Command, now_ns: int) -> None:
        """Raise `RejectedError` where the real driver would reject it."""
        check_command(self.profile, command, now_ns)
        self._on_the_way.append((now_ns + nanoseconds(DELAY_S), command))

    def advance(self, until_ns: int) -> None:
        while self.now_ns < until_ns:
            while self._on_the_way and self._on_the_way[0][0] <= self.now_ns:
                command = self._on_the_way.popleft()[1]
                state = self.now_ns, self.position, self.velocity
                self._motion, self._motion_ns = (
                    plan_motion(self.profile, command, *state),
                    self.now_ns,
                )
            tick_ns = min(_TICK_NS, until_ns - self.now_ns)
            self.now_ns += tick_ns
            if self._motion is not None:
                self._servo(self._motion, seconds(tick_ns))

    def _servo(self, motion: Motion, interval_s: float) -> None:
        profile = self.profile
        setpoint = motion.setpoint(seconds(self.now_ns - self._motion_ns))
        gap = np.clip(setpoint, profile.lower, profile.upper) - self.position
        speed = np.minimum(motion.max_speed, profile.max_speed)
        self.velocity = approach(gap, self.velocity, speed, ACCELERATION, interval_s)
        moved = self.position + self.velocity * interval_s
        self.position = np.clip(moved, profile.lower, profile.upper)

    def look(self) -> Sight:
        """The view from the true pose."""
        rotation = self.profile.rotation(self.position)
        return self._world.render(self.camera, rotation, seconds(self.now_ns - self._start_ns))
