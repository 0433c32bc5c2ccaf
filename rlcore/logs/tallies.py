"""Feed every episode of a log to a backward scan, and keep its sums."""

from collections.abc import Callable, Iterator
from functools import cache
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from rlcore._engine import checks
from rlcore._engine.compiling import Kernel, compiled
from rlcore._engine.weights import Weights
from rlcore.arrays import Indices, Table
from rlcore.logs import Log, as_log

STEPS_AT_A_TIME = 500_000  # keeps memory small, and lets Ctrl-C in
Scan = Callable[..., None]


class Batch(NamedTuple):
    """Some episodes, laid end to end as in a log."""

    entry: Indices  # of the sums, for each step
    R: Table
    ratio: Table
    bounds: Indices


class Tally:
    """The sums have one spare entry at the end, for the visits that do not count."""

    def __init__(self, log: Log, target: Any, behaviour: Any, check_coverage: bool) -> None:
        log, self.pi = as_log(log).with_target(target)
        self.log = log.with_behaviour(behaviour)
        self.log.require_ratios(self.pi, check_coverage)
        self.reliable = self.log.reliable_steps()

    def sums(
        self, scan: Scan, of: str, visits: str, weigh_rewards: bool = False
    ) -> tuple[Weights, Weights]:
        """Sums for each pair or each state, over every visit or first visits."""
        of_q = checks.choice("of", of, "q", "v") == "q"
        first_only = checks.choice("visits", visits, "every", "first") == "first"
        shape = self.pi.shape if of_q else self.pi.shape[:1]
        sums = np.zeros((2, 3, np.prod(shape) + 1))
        for _, part in self._parts():
            visit = part.S.astype(np.int64)
            visit = visit * shape[1] + part.A if of_q else visit
            self._add(scan, self._batch(part, visit, of_q, weigh_rewards), first_only, sums)
        return _shaped(sums, shape)

    def of_episodes(self, scan: Scan, weigh_rewards: bool = False) -> tuple[Weights, Weights]:
        """Sums for each episode, of its first step alone."""
        sums = np.zeros((2, 3, len(self.log) + 1))
        for first, part in self._parts():
            visit = np.full(len(part.S), len(self.log))
            visit[part.bounds[:-1]] = first + np.arange(len(part))
            self._add(scan, self._batch(part, visit, False, weigh_rewards), False, sums)
        return _shaped(sums, (len(self.log),))

    def _parts(self) -> Iterator[tuple[int, Log]]:
        log = self.log
        firsts = np.searchsorted(log.bounds, np.arange(0, len(log.S), STEPS_AT_A_TIME)).tolist()
        return ((first, log[first:last]) for first, last in pairwise([*firsts, len(log)]))

    def _batch(self, part: Log, visit: Indices, of_q: bool, weigh_rewards: bool) -> Batch:
        ratio, R = part.ratios(self.pi), part.R.copy()
        if weigh_rewards and not of_q:
            R[1:] *= ratio[:-1]
        return Batch(visit, R, ratio[1:] if of_q else ratio, part.bounds)

    def _add(self, scan: Scan, batch: Batch, first_only: bool, sums: Table) -> None:
        last_seen = np.full(sums.shape[2] if first_only else 0, -1)
        tables = Weights(*sums[0]), Weights(*sums[1])
        arguments = batch, self.log.gamma, self.reliable, last_seen, *tables
        with np.errstate(all="ignore"):
            compiled(_over_episodes(scan), *arguments)(*arguments)


@cache
def _over_episodes(scan: Scan) -> Kernel:
    def over_episodes(
        batch: Batch, gamma: float, reliable: int, last_seen: Indices, one: Weights, two: Weights
    ) -> None:
        spare = len(one.digits) - 1
        for i in range(len(batch.bounds) - 1):
            begin, end = batch.bounds[i], batch.bounds[i + 1]
            visit = batch.entry[begin : end - 1]
            for t in range(len(visit) if len(last_seen) else 0):
                again = last_seen[visit[t]] == i
                last_seen[visit[t]] = i
                visit[t] = spare if again else visit[t]
            for t in range(reliable, len(visit)):
                visit[t] = spare
            scan(visit, batch.R[begin:end], batch.ratio[begin:end], gamma, one, two)

    return over_episodes


def _shaped(sums: Table, shape: tuple[int, ...]) -> tuple[Weights, Weights]:
    one, two = sums[..., :-1].reshape(2, 3, *shape)
    return Weights(*one), Weights(*two)
