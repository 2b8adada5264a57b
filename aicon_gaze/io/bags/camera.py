"""A bag's camera: its images, with calibration, the head's pose and any true masks."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from aicon_gaze.core.arrays import Array, size_of
from aicon_gaze.core.camera import Camera
from aicon_gaze.core.clock import PAPER_STEP_S, nanoseconds
from aicon_gaze.core.errors import GazeError
from aicon_gaze.core.signals import Frame
from aicon_gaze.head.joints import JointHistory
from aicon_gaze.head.profile import NO_HEAD, HeadProfile, load_profile
from aicon_gaze.io.bags import Topic
from aicon_gaze.io.bags.bag import Bag
from aicon_gaze.io.camera_messages import MASKS_TOPIC, calibrated_camera, decode_picture, stamp_of
from aicon_gaze.io.frames import Viewing

_KNOWN_HEADS = ("tiago", "hsr", "flir_ptu")
"""Their joint names tell their signs. Those of a home-made head do not."""
_AHEAD_NS = nanoseconds(0.3)
"""How much later than an image the messages that belong to it may have been recorded."""
_OTHER_CLOCK_NS = nanoseconds(1)
_SHORTEST_FRAME_NS = nanoseconds(0.001)
_JOINT_REPORTS_TRIED = 50
RECORDED_MAPS = (
    *("objects", "uncertainty", "saliency"),
    *(f"cues/{cue}" for cue in ("appearance", "motion", "semantic", "foveated")),
)
OWN_IMAGES = tuple(
    f"/{topic}"
    for topic in (
        *RECORDED_MAPS,
        *("flow", "view", "embedding", "particles", "sensitivity", "cues/user", "cues/anticipated"),
        *("find/image", "find/similarity", "relevance", "saliency/given", MASKS_TOPIC),
        *("overlay", "gaze/image", "foveated/mask", "foveated/image"),
    )
)


@dataclass(frozen=True)
class Shot:
    frame: Frame
    """Its stamps rise, from the first image's own."""
    joints: Array | None
    masks: Array | None


class BagCamera:
    def __init__(self, path: Path, topic: str = "", head: str = "") -> None:
        """Without `topic` or `head`, the bag must leave no doubt about them."""
        self._bag = bag = Bag(path)
        self.images = _image_topic(bag, topic)
        base = self.images.name.removesuffix("/compressed")
        self._info = _find(bag.of_kind("CameraInfo"), f"{base.rpartition('/')[0]}/camera_info")
        masks = [t for t in bag.of_kind("Image") if t.name.endswith(f"/{MASKS_TOPIC}")]
        self.masks = masks[0] if masks else None
        self.head, self._joints = _find_head(bag, head)
        self.profile = None if self._joints is None else load_profile(self.head)
        self.has_unknown_joints = not (head or self._joints) and bool(bag.of_kind("JointState"))

    @property
    def is_calibrated(self) -> bool:
        first = next(self._bag.messages(self._info), None) if self._info else None
        return first is not None and calibrated_camera(first[1], (1, 1)) is not None

    def shots(self, viewing: Viewing, with_masks: bool = False) -> Iterator[Shot]:
        """Yield all that is readable, and then raise if anything was not."""
        bag, clock = self._bag, _RisingClock()
        is_scaled = viewing.px_per_deg or viewing.fov_deg
        infos = _Follower(bag, None if is_scaled else self._info)
        poses = _Poses(bag, self._joints, self.profile) if self.profile else None
        masks = _Follower(bag, self.masks if with_masks else None)
        recent_masks: dict[int, Any] = {}
        info, count, refused, reason = infos.next_message, 0, 0, ""
        for logged_ns, image in bag.messages(self.images):
            try:
                pixels = decode_picture(image)
            except GazeError as error:
                refused, reason = refused + 1, str(error)
                continue
            own_ns = stamp_of(image)
            info = next(reversed(infos.until(logged_ns)), (0, info))[1]
            camera = calibrated_camera(info, size_of(pixels), self.images.name) if info else None
            camera = camera or Camera.describe(size_of(pixels), viewing.px_per_deg, viewing.fov_deg)
            joints = poses.at(own_ns, logged_ns) if poses else None
            rotation = np.eye(3) if poses is None or joints is None else poses.rotation(joints)
            recent_masks = {ns: m for ns, m in recent_masks.items() if ns >= own_ns}
            recent_masks |= {stamp_of(m): m for _, m in masks.until(logged_ns + _AHEAD_NS)}
            truth = decode_picture(recent_masks[own_ns])[..., 0] if own_ns in recent_masks else None
            stamp_ns = (
                nanoseconds(count / viewing.fps) if viewing.fps else clock.tick(own_ns, logged_ns)
            )
            yield Shot(Frame(stamp_ns, pixels, camera, rotation), joints, truth)
            count += 1
        problems = [f"{name} {problem}" for name, problem in bag.damage.items()]
        problems += [f"{refused} images were left out: {reason}"] * bool(refused)
        if problems:
            extent = f"{count} frames, {clock.elapsed_ns / 1e9:.2f} s"
            raise GazeError(f"{bag.path} gave {extent}, but {'; '.join(problems)}")
        if not count:
            raise GazeError(f"{bag.path} has no messages on {self.images.name}")


class _RisingClock:
    """Header stamps where they make sense, and else the recorder's own times."""

    def __init__(self) -> None:
        self.elapsed_ns = 0
        self._first_ns: int | None = None
        self._own_ns = self._logged_ns = 0
        self._stuck_ns = 0
        """The time that was counted while the header stood still."""
        self._interval_ns = nanoseconds(PAPER_STEP_S)

    def tick(self, own_ns: int, logged_ns: int) -> int:
        by_header, by_log = own_ns - self._own_ns - self._stuck_ns, logged_ns - self._logged_ns
        is_repeated, self._own_ns, self._logged_ns = own_ns == self._own_ns, own_ns, logged_ns
        if self._first_ns is None:
            self._first_ns = own_ns or logged_ns
            return self._first_ns
        is_logged = by_log >= _SHORTEST_FRAME_NS
        if by_header > 0 and not (is_logged and by_header > by_log + _OTHER_CLOCK_NS):
            self._interval_ns = by_header
        elif is_logged:
            self._interval_ns = by_log
        self._stuck_ns = self._stuck_ns + self._interval_ns if is_repeated else 0
        self.elapsed_ns += self._interval_ns
        return self._first_ns + self.elapsed_ns


class _Follower:
    """Reads a second topic alongside the images, however the file interleaves them."""

    def __init__(self, bag: Bag, topic: Topic | None) -> None:
        self._messages = bag.messages(topic) if topic else iter(())
        self._next = next(self._messages, None)

    @property
    def next_message(self) -> Any:
        return self._next and self._next[1]

    def until(self, logged_ns: int) -> list[tuple[int, Any]]:
        passed = []
        while self._next and self._next[0] <= logged_ns:
            passed.append(self._next)
            self._next = next(self._messages, None)
        return passed


class _Poses:
    def __init__(self, bag: Bag, topic: Topic | None, profile: HeadProfile) -> None:
        self.rotation = profile.rotation
        self._reports = _Follower(bag, topic)
        self._history = JointHistory(profile)
        self._offset_ns = 0
        """The joints' clock less the recorder's."""

    def at(self, own_ns: int, logged_ns: int) -> Array | None:
        for report_ns, report in self._reports.until(logged_ns + _AHEAD_NS):
            stamp_ns = stamp_of(report) or report_ns
            self._history.add(stamp_ns, report.name, report.position)
            self._offset_ns = stamp_ns - report_ns
        if not self._history:
            return None
        by_log_ns = logged_ns + self._offset_ns
        return self._history.at(own_ns if abs(own_ns - by_log_ns) < _OTHER_CLOCK_NS else by_log_ns)


def _find(topics: Any, name: str) -> Topic | None:
    return next((t for t in topics if t.name.lstrip("/") == name.lstrip("/")), None)


def _image_topic(bag: Bag, name: str) -> Topic:
    images = bag.of_kind("Image", "CompressedImage")
    listing = "".join(f"\n  {t.name}  ({t.kind})" for t in images or bag.topics.values())
    damage = "".join(f"; {file} {problem}" for file, problem in bag.damage.items())
    if not images:
        raise GazeError(
            f"{bag.path} has no sensor_msgs/Image or CompressedImage messages{damage}. Pass a bag "
            f"with a camera's topic (--topic NAME). This one has:{listing or ' no topics'}"
        )
    if name:
        if found := _find(images, name) or _find(images, f"{name}/compressed"):
            return found
        raise GazeError(f"{bag.path} has no images on {name}. Pass --topic with one of:{listing}")
    if any(name.endswith(("/gaze/point", f"/{MASKS_TOPIC}")) for name in bag.topics):
        # In a recording of this graph, all images under its namespace but the camera's are maps.
        images = [topic for topic in images if not topic.name.endswith(OWN_IMAGES)] or images
    if len(images) > 1:
        raise GazeError(f"{bag.path} has several image topics. Pass --topic with one of:{listing}")
    return images[0]


def _find_head(bag: Bag, head: str) -> tuple[str, Topic | None]:
    """The profile whose joints the bag reports, and the topic that does."""
    if head == NO_HEAD:
        return head, None
    profiles = {name: load_profile(name) for name in ([head] if head else _KNOWN_HEADS)}
    for topic in bag.of_kind("JointState"):
        reports = zip(range(_JOINT_REPORTS_TRIED), bag.messages(topic), strict=False)
        joints = {joint for _, (_, report) in reports for joint in report.name}
        for name, profile in profiles.items():
            # Some drivers take their commands as joint states too.
            if joints >= set(profile.joints) and not topic.name.endswith(profile.command_topic):
                return name, topic
    if head:
        raise GazeError(f"{bag.path} has no joint states for {' and '.join(profiles[head].joints)}")
    return NO_HEAD, None
