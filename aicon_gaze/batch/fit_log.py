"""A fit's trials so far, from which it resumes."""

import json
from collections.abc import Mapping
from dataclasses import asdict
from pathlib import Path
from typing import Any

import pandas as pd

from aicon_gaze.batch.search import Trial
from aicon_gaze.core.errors import GazeError
from aicon_gaze.io.output_files import write_json

FORMAT_VERSION = 1


class FitLog:
    def __init__(self, path: Path, setup: Mapping[str, Any], overwrite: bool) -> None:
        """`setup` is all that a trial's loss depends on, besides its values."""
        self._path, self._setup = path, json.loads(json.dumps(setup))
        self.trials: list[Trial] = []
        if path.exists() and not overwrite:
            self._resume()

    def _resume(self) -> None:
        try:
            stored = json.loads(self._path.read_bytes())
            differing = [key for key, own in self._setup.items() if stored["setup"][key] != own]
            self.trials = [Trial(**trial) for trial in stored["trials"]]
        except (ValueError, KeyError, TypeError) as error:
            raise GazeError(
                f"{self._path} is not the log of a fit: choose another --out"
            ) from error
        if differing:
            raise GazeError(
                f"{self._path.parent} holds a fit with other {' and '.join(differing)}: "
                "choose another --out, or pass --overwrite"
            )

    def add(self, trial: Trial) -> None:
        self.trials.append(trial)
        trials = list(map(asdict, self.trials))
        content = {"format_version": FORMAT_VERSION, "setup": self._setup, "trials": trials}
        write_json(self._path, content)

    def table(self) -> pd.DataFrame:
        return pd.DataFrame([{**t.values, "loss": t.loss, **t.scores} for t in self.trials])
