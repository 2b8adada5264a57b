"""A simulated head and its controller in lockstep, with no ROS between them."""

from collections.abc import Iterator

from aicon_gaze.core.clock import nanoseconds, seconds
from aicon_gaze.core.signals import Flow, Frame, Gaze
from aicon_gaze.head.commands import Command
from aicon_gaze.head.controller import HeadController
from aicon_gaze.head.joints import JointHistory
from aicon_gaze.head.profile import HeadProfile
from aicon_gaze.head.simulated import FRAME_RATE_HZ, SimulatedHead
from aicon_gaze.head.worlds import Sight


class ClosedLoop:
    """Give `frames` to a lockstep run with one thread, and each frame's gaze to `follow`."""

    def __init__(self, head: SimulatedHead, believed: HeadProfile | None = None) -> None:
        """`believed` is the profile that the software has, where that is not the true one."""
        self.head = head
        self.controller = HeadController(believed or head.profile)
        self.commands: list[tuple[float, Command]] = []
        """Those sent since the last frame, with their times."""
        self.sight: Sight
        self._joints = JointHistory(believed or head.profile)
        self._reports = 0

    def frames(self, duration_s: float) -> Iterator[Frame]:
        for index in range(round(duration_s * FRAME_RATE_HZ)):
            stamp_ns = nanoseconds(index / FRAME_RATE_HZ)
            self._run_until(stamp_ns)
            self.sight = self.head.look()
            rotation = self._joints.rotation_at(stamp_ns)
            yield Frame(stamp_ns, self.sight.pixels, self.head.camera, rotation)
            self.commands = []

    def follow(self, gaze: Gaze, flow: Flow | None = None) -> None:
        if flow is not None:
            self.controller.take_flow(flow)
        self.controller.take_gaze(gaze, seconds(self.head.now_ns))
        self._command()

    def _run_until(self, stamp_ns: int) -> None:
        head = self.head
        while (due_ns := nanoseconds(self._reports / head.profile.joint_states_hz)) <= stamp_ns:
            head.advance(due_ns)
            report = due_ns, list(head.profile.joints), head.position.tolist()
            self._joints.add(*report)
            self.controller.take_joints(*report, seconds(due_ns))
            self._reports += 1
            self._command()
        head.advance(stamp_ns)

    def _command(self) -> None:
        now_s = seconds(self.head.now_ns)
        if command := self.controller.step(now_s):
            self.commands.append((now_s, command))
            self.head.take(command, self.head.now_ns)
