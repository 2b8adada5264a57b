"""What differs from head to head, and the geometry that follows from it."""

import math
from pathlib import Path
from typing import Any, Literal

import numpy as np
from pydantic import field_validator, model_validator

from aicon_gaze.core.arrays import Array
from aicon_gaze.core.camera import azimuth_elevation
from aicon_gaze.core.settings import Settings, setting
from aicon_gaze.core.yaml_files import CONFIG, read_settings

NO_HEAD = "none"
_WORTH_GOING_ROUND = math.radians(20)
"""What lies less far beyond a limit is still in view from there."""
TOPIC_PATTERN = r"^/?[A-Za-z_]\w*(/[A-Za-z_]\w*)*$"


def _limit(description: str) -> Any:
    # A limit in degrees would be refused here, rather than sent to a motor.
    return setting(..., description, "rad", ge=-2 * math.pi, le=2 * math.pi)


class HeadProfile(Settings):
    """Joint positions are always (pan, tilt) here, in the driver's own radians."""

    command_type: Literal["JointTrajectory", "Float64MultiArray", "JointState"] = setting(
        ..., "The message that the driver takes."
    )
    command_topic: str = setting(..., "Where it listens.", pattern=TOPIC_PATTERN)
    tilt_first: bool = setting(False, "Whether commands list the tilt before the pan.")
    joint_states_topic: str = setting("/joint_states", "Where it reports.", pattern=TOPIC_PATTERN)
    joint_states_hz: float = setting(
        50.0, "How often the simulated head reports.", "Hz", ge=5, le=200
    )
    failed_reading: float | None = setting(None, "The position that stands for a failed read.")
    image_topic: str = setting(
        ..., "The camera's images, with camera_info beside.", pattern=TOPIC_PATTERN
    )
    image_rotation_deg: Literal[0, 90, 180, 270] = setting(
        0, "The clockwise turn that makes the picture upright.", "deg"
    )
    pan_joint: str = setting(..., "The pan joint's name.", min_length=1)
    pan_sign: Literal[1, -1] = setting(..., "1 if a rising value turns the camera left.")
    pan_min: float = _limit("The lowest pan that is commanded.")
    pan_max: float = _limit("The highest.")
    tilt_joint: str = setting(..., "The tilt joint's name.", min_length=1)
    tilt_sign: Literal[1, -1] = setting(..., "1 if a rising value turns the camera up.")
    tilt_min: float = _limit("The lowest tilt that is commanded.")
    tilt_max: float = _limit("The highest.")
    max_speed: float = setting(..., "The most that a joint is asked for.", "rad/s", ge=0.05, le=10)
    dead_band_deg: float = setting(
        6.0, "The head rests while the gaze is this close to where it points.", "deg", ge=0.5, le=45
    )

    @field_validator("command_type", mode="before")
    @classmethod
    def _without_package(cls, name: object) -> object:
        return name.rpartition("/")[2] if isinstance(name, str) else name

    @field_validator("pan_sign", "tilt_sign", "image_rotation_deg", mode="before")
    @classmethod
    def _unquoted(cls, number: object) -> object:
        return int(number) if isinstance(number, str) else number

    @model_validator(mode="after")
    def _is_consistent(self) -> "HeadProfile":
        if (self.lower > self.upper).any():
            raise ValueError("pan_min and tilt_min must not exceed pan_max and tilt_max")
        if self.pan_joint == self.tilt_joint:
            raise ValueError("pan_joint and tilt_joint must differ")
        return self

    @property
    def joints(self) -> tuple[str, str]:
        return self.pan_joint, self.tilt_joint

    @property
    def command_order(self) -> list[int]:
        return [1, 0] if self.tilt_first else [0, 1]

    @property
    def lower(self) -> Array:
        return np.array([self.pan_min, self.tilt_min])

    @property
    def upper(self) -> Array:
        return np.array([self.pan_max, self.tilt_max])

    @property
    def signs(self) -> Array:
        return np.array([self.pan_sign, self.tilt_sign])

    def rotation(self, positions: Array) -> Array:
        """Turns the camera's rays into world directions: x right, y down, z ahead at (0, 0)."""
        left, up = self.signs * positions
        roll = math.radians(self.image_rotation_deg)
        return _about(1, -left) @ _about(0, up) @ _about(2, roll)

    def aim(self, direction: Array, near: Array) -> Array:
        """The positions within the limits that look most nearly along a world direction."""
        wanted = self.signs * azimuth_elevation(direction)
        wanted[0] = near[0] + math.remainder(wanted[0] - near[0], math.tau)
        pans = wanted[0] + math.tau * np.array([0, -1, 1])
        beyond = np.abs(pans - np.clip(pans, self.pan_min, self.pan_max))
        if beyond[0] > _WORTH_GOING_ROUND:
            wanted[0] = pans[beyond.argmin()]
        return np.clip(wanted, self.lower, self.upper)

    def model_settings(self, is_commanded: bool) -> dict[str, float]:
        """The model's parameters that follow from this head."""
        settings: dict[str, float] = {"image_rotation_deg": self.image_rotation_deg}
        if is_commanded:
            ends = np.degrees(self.signs * [self.lower, self.upper])
            (left, up), (right, down) = ends.max(axis=0), -ends.min(axis=0)
            reach = {"left": left, "right": right, "up": up, "down": down}
            settings |= {f"reach_{side}_deg": round(float(deg), 1) for side, deg in reach.items()}
        return settings


def _about(axis: int, angle: float) -> Array:
    rotation = np.eye(3)
    first, second = (axis + 1) % 3, (axis + 2) % 3
    rotation[first, first] = rotation[second, second] = math.cos(angle)
    rotation[second, first], rotation[first, second] = math.sin(angle), -math.sin(angle)
    return rotation


def load_profile(name: str | Path) -> HeadProfile:
    path, values = read_settings(name, CONFIG / "heads", "head profile")
    return HeadProfile.checked(values, str(path))
