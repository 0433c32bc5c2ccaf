"""The exact chance that a schedule for ε has yet to find the prize at the end of the chain."""

from collections.abc import Callable

import numpy as np

import rlcore as rl
from rlcore.arrays import Table

MOST_VISITS = 300  # to state 1; a run with more has all but surely seen the prize


def chance_of_missing(schedule: Callable[[int], float] | rl.ByVisits, episodes: int) -> Table:
    """After 1, 2, 3, ... episodes, for an agent whose greedy action is stop in both states."""
    k = np.arange(1, episodes + 1)
    if not isinstance(schedule, rl.ByVisits):
        return np.cumprod(1 - (np.vectorize(schedule)(k) / 2) ** 2)
    go = schedule.scale * k ** -float(schedule.power) / 2  # on the k-th visit to a state
    stop = 1 - go[: MOST_VISITS - 1]
    missed = np.zeros(len(stop) + 1)  # missed[j]: no prize yet, after j visits to state 1
    missed[0], chances = 1, []
    for leave in go:
        missed[1:] += leave * (missed[:-1] * stop - missed[1:])
        missed[0] *= 1 - leave
        chances.append(missed.sum())
    return np.array(chances)
