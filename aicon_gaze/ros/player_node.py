"""A bag as a camera. It plays images, calibration and joint states, and never a command."""

from collections.abc import Iterator
from pathlib import Path

from rosgraph_msgs.msg import Clock
from sensor_msgs.msg import JointState

from aicon_gaze.core.clock import PAPER_STEP_S, nanoseconds, seconds
from aicon_gaze.core.errors import GazeError
from aicon_gaze.graph.threads import keep_libraries_single_threaded
from aicon_gaze.io.bags.camera import BagCamera, Shot
from aicon_gaze.io.frames import Viewing
from aicon_gaze.ros.head_messages import driver_topic
from aicon_gaze.ros.messages import header
from aicon_gaze.ros.settings import PlayerSettings
from aicon_gaze.ros.source_node import LATE_S, SourceNode

_CLOCK_PERIOD_S = 0.01
_LONGEST_PAUSE_S = 2.0
"""A longer gap keeps its stamps, but is not sat out."""


class PlayerNode(SourceNode):
    def __init__(self, name: str) -> None:
        super().__init__(name)
        self._settings = settings = self.declare(PlayerSettings)
        keep_libraries_single_threaded()
        self._camera = BagCamera(Path(settings.bag), settings.topic, settings.head)
        self._failure: GazeError | None = None
        self._shots = self._read()
        self._shot: Shot | None = next(self._shots, None)
        self._due_s = 0.0
        self._played: tuple[float, int] | None = None
        """When the last frame was due, and its stamp."""
        self._ticks = self.create_publisher(Clock, "/clock", 10)
        if profile := self._camera.profile:
            topic = driver_topic(profile.joint_states_topic, is_simulated=True)
            self._reports = self.create_publisher(JointState, topic, 10)

    def _read(self) -> Iterator[Shot]:
        viewing = Viewing(fov_deg=None if self._camera.is_calibrated else self._settings.fov_deg)
        try:
            yield from self._camera.shots(viewing)
            while self._settings.loop:
                yield from self._camera.shots(viewing)
        except GazeError as error:
            self._failure = error

    def play(self, elapsed_s: float) -> float:
        shot, rate = self._shot, self._settings.rate
        if shot is None:
            self.end_at(elapsed_s)
            return elapsed_s
        if self._played and elapsed_s < self._due_s:
            self._tick(self._played[1] + nanoseconds((elapsed_s - self._played[0]) * rate))
        else:
            self._due_s = max(self._due_s, elapsed_s - LATE_S)
            self._played = self._due_s, shot.frame.stamp_ns
            self._publish(shot)
            self._shot = after = next(self._shots, None)
            interval_s = seconds(after.frame.stamp_ns - shot.frame.stamp_ns) if after else 0
            self._due_s += min(
                interval_s / rate if interval_s > 0 else PAPER_STEP_S,
                _LONGEST_PAUSE_S / min(rate, 1),
            )
        return min(self._due_s, elapsed_s + _CLOCK_PERIOD_S)

    def _tick(self, time_ns: int) -> None:
        self._ticks.publish(Clock(clock=header(time_ns, "").stamp))

    def _publish(self, shot: Shot) -> None:
        frame, profile = shot.frame, self._camera.profile
        self._tick(frame.stamp_ns)
        if profile and shot.joints is not None:
            head, positions = header(frame.stamp_ns, ""), shot.joints.tolist()
            self._reports.publish(JointState(header=head, name=profile.joints, position=positions))
        self.publish_frame(frame.stamp_ns, frame.pixels, frame.camera)

    def finish(self) -> None:
        if self._failure:
            raise self._failure
