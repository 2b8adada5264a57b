"""The race to the threshold: each object's evidence over time, and bars for those in the lead."""

from collections import deque
from collections.abc import Mapping
from typing import Any

import cv2
import numpy as np

from aicon_gaze.core.arrays import Array, Size
from aicon_gaze.core.clock import seconds
from aicon_gaze.core.labels import ID_COUNT
from aicon_gaze.viz.pen import (
    GREY,
    LINE_PX,
    PANEL,
    WHITE,
    blank,
    colour_of,
    name_of,
    stroke,
    tag,
    write,
)

_PX_PER_S = 180
_LEADERS = 5
_TRACED = 24
"""More lines than this would hide one another."""
_NAMES_PX, _BAR_PX, _MARGIN_PX = 56, 72, 8
_LOWEST = -0.15
_REMEMBERED_FRAMES = 240


class RaceChart:
    """The chart scrolls, so that a frame adds only its own piece of each line."""

    def __init__(self, size: Size) -> None:
        self._chart = blank((size[0] - _NAMES_PX - _BAR_PX - _MARGIN_PX, size[1]), PANEL)
        self._race: deque[tuple[int, dict[int, float]]] = deque(maxlen=_REMEMBERED_FRAMES)
        """The stamps and levels since the last saccade, the highest level first."""
        self._now_ns = 0
        self._threshold_y = LINE_PX + 4

    @property
    def leaders(self) -> list[int]:
        levels = self._race[-1][1] if self._race else {}
        return [number for number in list(levels)[:_LEADERS] if levels[number] > 0]

    def add(self, signals: Mapping[str, Any]) -> None:
        self._scroll(signals["flow"].stamp_ns)
        for saccade in signals["saccades"].events if "saccades" in signals else ():
            self._finish(saccade.target_id, saccade.start_ns)
        if "evidence" not in signals:
            return
        evidence = signals["evidence"]
        order = np.argsort(-evidence.level)[:_TRACED]
        levels = dict(
            zip(*(a[order].tolist() for a in (evidence.ids, evidence.level)), strict=True)
        )
        before_ns, before = self._race[-1] if self._race else (0, {})
        for number in reversed([number for number in levels if number in before]):
            start = self._place(before_ns, before[number])
            faint = [(a + b) // 2 for a, b in zip(colour_of(number), PANEL, strict=True)]
            end = self._place(self._now_ns, levels[number])
            cv2.line(self._chart, start, end, faint, 1, cv2.LINE_AA)
        self._race.append((self._now_ns, levels))

    def draw(self, panel: Array) -> None:
        width = self._chart.shape[1]
        panel[:, :width] = self._chart
        panel[self._threshold_y, :width:2] = WHITE
        for number in self.leaders[:1]:
            stroke(panel, np.array(self._path(number)), colour_of(number), 2)
        start, end = width + _NAMES_PX, width + _NAMES_PX + _BAR_PX
        step = (len(panel) - self._threshold_y) // _LEADERS
        for rank, number in enumerate(self.leaders):
            top, level = self._threshold_y + rank * step, self._race[-1][1][number]
            write(panel, name_of(number), (width + 4, top), WHITE, PANEL)
            length = round(_BAR_PX * min(level, 1))
            panel[top + 3 : top + LINE_PX - 3, start : start + length] = colour_of(number)
        panel[self._threshold_y : -4 : 2, end] = WHITE
        write(panel, "threshold", (end - 58, 2), GREY, PANEL)

    def _scroll(self, now_ns: int) -> None:
        shift, self._now_ns = _column(now_ns) - _column(self._now_ns), now_ns
        if not 0 <= shift < self._chart.shape[1]:
            self._chart[:] = PANEL
            self._race.clear()
        elif shift:
            self._chart = np.hstack(
                [self._chart[:, shift:], blank((shift, len(self._chart)), PANEL)]
            )

    def _finish(self, winner: int, crossed_ns: int) -> None:
        """The crossing lies between two frames, and has reset every level by the second."""
        last = self._race[-1][1] if self._race else {}
        winner = winner or next((number for number in last if number >= ID_COUNT), ID_COUNT)
        x, y = self._place(crossed_ns, 1)
        stroke(self._chart, np.array([*self._path(winner), (x, y)]), colour_of(winner), 2)
        tag(self._chart, winner, (x - 12, 2))
        self._race.clear()

    def _path(self, number: int) -> list[tuple[int, int]]:
        return [self._place(ns, levels[number]) for ns, levels in self._race if number in levels]

    def _place(self, stamp_ns: int, level: float) -> tuple[int, int]:
        height, width = self._chart.shape[:2]
        below = (1 - max(level, _LOWEST)) / (1 - _LOWEST) * (height - 2 - self._threshold_y)
        x = width - 2 + _column(stamp_ns) - _column(self._now_ns)
        return x, self._threshold_y + round(below)


def _column(stamp_ns: int) -> int:
    return round(seconds(stamp_ns) * _PX_PER_S)
