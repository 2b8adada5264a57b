"""When the model took itself to be looking at the search target."""

from dataclasses import dataclass


@dataclass
class SearchSummary:
    first_ms: float | None = None
    frames_since: int = 0
    frames_on_target: int = 0

    def add(self, time_ms: float, is_on_target: bool) -> None:
        if is_on_target and self.first_ms is None:
            self.first_ms = time_ms
        self.frames_since += self.first_ms is not None
        self.frames_on_target += is_on_target
