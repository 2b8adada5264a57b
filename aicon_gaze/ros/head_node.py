"""The node that commands the head."""

import time
from pathlib import Path
from typing import Any

from std_srvs.srv import SetBool

from aicon_gaze.core.errors import GazeError
from aicon_gaze.head.controller import RAMP_PERIOD_S, HeadController
from aicon_gaze.head.profile import NO_HEAD, load_profile
from aicon_gaze.ros.head_messages import COMMAND_TYPES, command_message, driver_topic
from aicon_gaze.ros.joint_input import listen_to_joints
from aicon_gaze.ros.node import GazeNode
from aicon_gaze.ros.settings import HeadSettings, PauseSettings


class HeadNode(GazeNode):
    def __init__(self, name: str) -> None:
        super().__init__(name)
        settings = self.declare(HeadSettings)
        if settings.head == NO_HEAD:
            raise GazeError("the parameter head must name a profile")
        profile = load_profile(settings.head)
        self._is_ramped = profile.command_type == "Float64MultiArray"
        self._controller = controller = HeadController(profile)
        topic = driver_topic(profile.command_topic, settings.simulated)
        self._commands = self.create_publisher(COMMAND_TYPES[profile.command_type], topic, 1)
        self._joints_topic = listen_to_joints(
            self,
            profile,
            settings.simulated,
            lambda *report: controller.take_joints(*report, now_s=time.monotonic()),  # type: ignore[misc]
        )
        self.read("gaze", lambda _, gaze: controller.take_gaze(gaze, time.monotonic()))
        self.read("flow", lambda _, flow: controller.take_flow(flow), wakes=False)
        name = self.declare(PauseSettings).pause_file
        self._pause_file = Path(name) if name else None
        controller.pause(bool(self._pause_file and self._pause_file.exists()))
        self.create_service(SetBool, "~/pause", self._pause)

    def _pause(self, request: Any, response: Any) -> Any:
        self._controller.pause(request.data)
        if self._pause_file:
            self._pause_file.touch() if request.data else self._pause_file.unlink(missing_ok=True)
        response.success, response.message = True, "paused" if request.data else "resumed"
        return response

    def work(self) -> None:
        if command := self._controller.step(time.monotonic()):
            self._commands.publish(command_message(command))
            self.counts["commands"] += 1

    def idle_s(self) -> float:
        return RAMP_PERIOD_S if self._is_ramped else super().idle_s()

    def trouble(self) -> str:
        trouble = self._controller.trouble(time.monotonic())
        if "joint states for" in trouble:
            return f"{trouble} on {self._joints_topic}"
        if not (trouble or self._commands.get_subscription_count()):
            return f"no driver listens on {self._commands.topic_name}"
        return trouble
