"""The head follows the gaze, within its limits, and only while it knows where it is."""

import math

import numpy as np

from aicon_gaze.core.arrays import Array
from aicon_gaze.core.camera import angle_deg
from aicon_gaze.core.clock import nanoseconds, seconds
from aicon_gaze.core.signals import Flow, Gaze
from aicon_gaze.head.commands import Command, make_command
from aicon_gaze.head.joints import STALE_S, JointHistory
from aicon_gaze.head.profile import HeadProfile
from aicon_gaze.head.sign_check import SignCheck

RAMP_PERIOD_S = 0.02
"""How often `step` should run for a controller that has no ramp of its own."""
_CUBIC_PEAK = 1.5
"""A cubic move's top speed over its mean."""
_SHORTEST_MOVE_S = 0.2
_LATENCY_S = 0.1
"""A moving head may have gone on for this long when a command takes effect."""
_SETTLING_S = 1.0
_RAMP_ACCELERATION = 8.0
_AT_REST = 0.02
_BEYOND_LIMITS = 0.5
_MOST_OF_VIEW = 0.2
"""With a long lens the dead band shrinks to this share of the view, or it would lose things."""


class HeadController:
    """Times called `now_s` are on any steady clock. Stamps are on the sensors' own."""

    def __init__(self, profile: HeadProfile) -> None:
        self._profile = profile
        self._joints = JointHistory(profile)
        self._sign_check = SignCheck(profile)
        self._dead_band_deg = profile.dead_band_deg
        self._gaze: Gaze | None = None
        self._gaze_heard_s = self._joints_heard_s = -math.inf
        self._is_paused = False
        self._goal: Array | None = None
        self._arrival_s = 0.0
        self._ramp: tuple[float, Array, Array] | None = None
        """Time, position and velocity of the last small step."""

    def take_gaze(self, gaze: Gaze, now_s: float) -> None:
        if self._gaze is None or gaze.stamp_ns != self._gaze.stamp_ns:
            self._gaze, self._gaze_heard_s = gaze, now_s

    def take_joints(
        self, stamp_ns: int, names: list[str], positions: list[float], now_s: float
    ) -> None:
        before_ns = self._joints.newest_ns if self._joints else None
        self._joints.add(stamp_ns, names, positions)
        if self._joints and self._joints.newest_ns != before_ns:
            self._joints_heard_s = now_s

    def take_flow(self, flow: Flow) -> None:
        self._sign_check.add(flow)
        narrowest_deg = math.degrees(min(flow.grid.size) / flow.grid.fx)
        self._dead_band_deg = min(self._profile.dead_band_deg, _MOST_OF_VIEW * narrowest_deg)

    def pause(self, is_paused: bool) -> None:
        """Resuming also gives a head that stopped itself another chance."""
        self._is_paused = is_paused
        if not is_paused:
            self._sign_check = SignCheck(self._profile)

    def trouble(self, now_s: float) -> str:
        """Why nothing is sent, or nothing if all is well."""
        if suspects := self._sign_check.suspects:
            return (
                "stopped: moves take the target further from the centre. Check "
                f"{' and '.join(suspects)} in the head's profile, then image_rotation_deg"
            )
        if self._is_paused:
            return "paused"
        if now_s - self._joints_heard_s > STALE_S:
            joints = " and ".join(self._profile.joints)
            return f"{'stale' if self._joints else 'no'} joint states for {joints}"
        if self._gaze is None or now_s - self._gaze_heard_s > STALE_S:
            return f"{'stale' if self._gaze else 'no'} images: no gaze arrives"
        if abs(seconds(self._joints.newest_ns - self._gaze.stamp_ns)) > STALE_S:
            return "stale images or joint states: their stamps lie too far apart"
        position = self._joints.newest
        if np.abs(position - self._clip(position)).max() > _BEYOND_LIMITS:
            return "the joint states lie far outside the profile's limits: are both in radians?"
        return ""

    def step(self, now_s: float) -> Command | None:
        """The command to send now, if any."""
        if self.trouble(now_s) or self._gaze is None:
            self._goal = self._ramp = None
            return None
        position = self._joints.newest
        if now_s > self._arrival_s + _SETTLING_S and self._ramp is None:
            self._goal = None  # trust the joints again: the command may have been lost
        direction = self._joints.rotation_at(self._gaze.stamp_ns) @ self._gaze.ray
        wanted = self._profile.aim(direction, position)
        pointing = position if self._goal is None else self._goal
        # NaN compares false, so a goal is always finite.
        is_new = float(angle_deg(self._axis(wanted), self._axis(pointing))) > self._dead_band_deg
        if is_new:
            self._goal = wanted
        if self._profile.command_type == "Float64MultiArray":
            return self._ramp_step(now_s, position, is_new)
        return self._move(now_s, position, wanted) if is_new else None

    def _move(self, now_s: float, position: Array, goal: Array) -> Command:
        """One command for the whole way."""
        max_speed, newest_ns = self._profile.max_speed, self._joints.newest_ns
        earlier = self._joints.at(newest_ns - nanoseconds(_LATENCY_S))
        is_moving = now_s < self._arrival_s or np.abs(position - earlier).max() > _AT_REST
        distance = np.abs(goal - position)
        if is_moving:
            duration_s = distance.max() / max_speed + _LATENCY_S
        else:
            duration_s = _CUBIC_PEAK * (distance.max() + _AT_REST) / max_speed
        duration_s = max(float(duration_s), _SHORTEST_MOVE_S)
        self._arrival_s = now_s + duration_s
        # Both joints arrive together. A speed of zero would mean "stay", or "your default".
        speeds = np.clip(distance / max(distance.max(), _AT_REST), 0.1, 1) * max_speed
        return make_command(self._profile, goal, duration_s, speeds, eases=not is_moving)

    def _ramp_step(self, now_s: float, position: Array, is_new: bool) -> Command | None:
        """A forward controller jumps to whatever it is sent, so the ramp is made here."""
        if self._ramp is None and is_new:
            self._ramp = now_s, self._clip(position), np.zeros(2)
        if self._ramp is None or self._goal is None or now_s - self._ramp[0] < RAMP_PERIOD_S / 2:
            return None
        last_s, setpoint, velocity = self._ramp
        interval_s = min(now_s - last_s, 2 * RAMP_PERIOD_S)
        # A little under the limit, as the steps do not arrive as evenly as they leave.
        speed = 0.9 * self._profile.max_speed
        velocity = approach(self._goal - setpoint, velocity, speed, _RAMP_ACCELERATION, interval_s)
        setpoint = self._clip(setpoint + velocity * interval_s)
        has_arrived = np.abs(self._goal - setpoint).max() < 1e-3
        self._ramp = None if has_arrived else (now_s, setpoint, velocity)
        self._arrival_s = now_s
        return make_command(self._profile, setpoint, interval_s, velocity, eases=False)

    def _clip(self, positions: Array) -> Array:
        return np.clip(positions, self._profile.lower, self._profile.upper)

    def _axis(self, positions: Array) -> Array:
        return self._profile.rotation(positions)[:, 2]


def approach(
    gap: Array, velocity: Array, max_speed: float | Array, acceleration: float, interval_s: float
) -> Array:
    """The next velocity of joints that close `gap` as fast as they can without overshooting."""
    change = acceleration * interval_s
    braking = np.sqrt(change**2 / 4 + 2 * acceleration * np.abs(gap)) - change / 2
    wanted = np.sign(gap) * np.minimum(np.minimum(braking, np.abs(gap) / interval_s), max_speed)
    return np.clip(wanted, velocity - change, velocity + change)
