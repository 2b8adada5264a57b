"""How well detected states agree with coders' labels, and the coders with each other."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations
from typing import NamedTuple

import numpy as np

from aicon_gaze.analysis.recordings import UNLABELLED, State, stretches
from aicon_gaze.core.arrays import Array

DETECTOR = "REMoDNaV"


class AgreementRow(NamedTuple):
    labelled_by: str
    first: str
    second: str
    recordings: int
    samples: int
    kappa: float | None
    saccade_kappa: float | None
    foveations_first: int
    foveations_second: int
    saccades_first: int
    saccades_second: int


def kappa(first: Array, second: Array) -> float | None:
    """Cohen's, or None where both give one and the same label throughout."""
    shares = [np.bincount(labels, minlength=len(State)) / len(labels) for labels in (first, second)]
    chance = shares[0] @ shares[1]
    return (
        round(float(((first == second).mean() - chance) / (1 - chance)), 3) if chance < 1 else None
    )


def agreement(recordings: Sequence[Mapping[str, Array]]) -> Iterator[AgreementRow]:
    """Compare on what each coder labelled, then on what each two did, where all face one task.

    A recording gives the states of DETECTOR and of its coders.
    """
    coders = sorted({name for states in recordings for name in states} - {DETECTOR})
    for group in (*combinations(coders, 1), *combinations(coders, 2)):
        shared = []
        for states in recordings:
            if set(group) <= set(states):
                is_labelled = np.all([states[name] != UNLABELLED for name in group], axis=0)
                if is_labelled.any():
                    shared.append({name: states[name][is_labelled] for name in (DETECTOR, *group)})
        for pair in combinations((DETECTOR, *group), 2) if shared else ():
            sides = [[states[name] for states in shared] for name in pair]
            first, second = map(np.concatenate, sides)
            kappas = kappa(first, second), kappa(first == State.SACCADE, second == State.SACCADE)
            counts = [_count(s, state) for state in (State.FOVEATION, State.SACCADE) for s in sides]
            yield AgreementRow._make(
                ["+".join(group), *pair, len(shared), len(first), *kappas, *counts]
            )


def _count(recordings: Sequence[Array], state: State) -> int:
    return sum(found == state for states in recordings for found, _, _ in stretches(states))
