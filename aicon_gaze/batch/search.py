"""Which parameter values a fit tries next."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import product
from math import prod
from typing import Any

import optuna
from optuna.distributions import (
    BaseDistribution,
    CategoricalDistribution,
    FloatDistribution,
    IntDistribution,
)

from aicon_gaze.core.errors import GazeError
from aicon_gaze.graph.parameters import Parameters

Values = dict[str, Any]
Space = dict[str, BaseDistribution]

USUAL = ("threshold", "noise", "u_min=0:1", "f_min=0:0.1")
PAPER_GRID = (
    "threshold=2,3,4,5,6",
    "noise=0.1,0.2,0.3,0.4",
    f"u_min=0,0.1,0.2,{1 / 3},0.5",
    f"f_min=0,0.1,0.2,{1 / 3}",
)
BATCH = 4
"""Trials drawn together. It does not follow the cluster's size, or the result would."""
MAX_TRIALS = 10_000
_RANDOM_TRIALS = 12


@dataclass(frozen=True)
class Trial:
    values: Values
    scores: dict[str, float]
    loss: float


def parse_space(entries: Sequence[str], start: Parameters) -> Space:
    """Each entry is NAME=LOW:HIGH, NAME=A,B,C, or a NAME to try from half to twice its value."""
    space: Space = {}
    for entry in entries:
        name, _, text = (part.strip() for part in entry.partition("="))
        space[name.lower()] = _distribution(name.lower(), text, start)
    return space


def _distribution(name: str, text: str, start: Parameters) -> BaseDistribution:
    def checked(value: object) -> Any:
        return getattr(Parameters.checked(start.model_dump() | {name: value}, "--fit"), name)

    now = checked(getattr(start, name, None))
    is_number = type(now) in (int, float)
    if text and not (":" in text and is_number):
        return CategoricalDistribution([checked(value.strip()) for value in text.split(",")])
    if text:
        low, high = map(checked, text.split(":", 1))
    elif is_number and now > 0:
        limits = Parameters.model_json_schema()["properties"][name]
        low = max(type(now)(now / 2), limits.get("minimum", 0))
        high = min(2 * now, limits.get("maximum", (now + limits.get("exclusiveMaximum", 0)) / 2))
    else:
        raise GazeError(f"--fit {name} needs values to try: {name}=LOW:HIGH or {name}=A,B")
    if low >= high:
        raise GazeError(f"--fit {name}={text}: the first end must be the lower one")
    kind: Any = IntDistribution if isinstance(now, int) else FloatDistribution
    return kind(low, high, log=low > 0)


def grid_points(space: Space) -> list[Values]:
    lists = {n: d.choices for n, d in space.items() if isinstance(d, CategoricalDistribution)}
    for name in space.keys() - lists.keys():
        raise GazeError(f"--grid needs lists of values, such as --fit {name}=1,2,3")
    if (count := prod(map(len, lists.values()))) > MAX_TRIALS:
        raise GazeError(f"the grid has {count:,} points: the limit is {MAX_TRIALS:,}")
    return [dict(zip(lists, point, strict=True)) for point in product(*lists.values())]


def next_batch(space: Space, done: Sequence[Trial], start: Values, seed: int) -> list[Values]:
    """It depends on `done` and the seed alone, so an interrupted fit goes on as it would have."""
    optuna.logging.set_verbosity(optuna.logging.ERROR)
    sampler = optuna.samplers.TPESampler(
        seed=(seed * MAX_TRIALS + len(done)) % 2**32, n_startup_trials=_RANDOM_TRIALS
    )
    study = optuna.create_study(sampler=sampler)
    study.add_trials(
        optuna.trial.create_trial(params=trial.values, distributions=space, value=trial.loss)
        for trial in done
    )
    if not done and all(_contains(space[name], start[name]) for name in space):
        study.enqueue_trial({name: start[name] for name in space})
    return [study.ask(space).params for _ in range(BATCH)]


def _contains(distribution: Any, value: Any) -> bool:
    if isinstance(distribution, CategoricalDistribution):
        return value in distribution.choices
    return distribution.low <= value <= distribution.high


def described(space: Space) -> Mapping[str, str]:
    return {name: optuna.distributions.distribution_to_json(d) for name, d in space.items()}
