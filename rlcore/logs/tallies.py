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
from rlcore.logs.widening import as_logged

STEPS_AT_A_TIME = 50_000  # stays in the processor's cache, and lets Ctrl-C in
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
        self.logged = as_log(log).world
        self.log, self.pi = log.with_policies(target, behaviour)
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
        for _, part, ratio in self.parts():
            visit = part.S.astype(np.int64)
            if of_q:
                batch = Batch(visit * shape[1] + part.A, part.R.copy(), ratio[1:], part.bounds)
            else:
                batch = Batch(visit, _rewards(part, ratio, weigh_rewards), ratio, part.bounds)
            self._add(scan, batch, first_only, sums)
        one, two = (
            Weights(*(as_logged(row.reshape(shape), self.logged, self.log.world) for row in rows))
            for rows in sums[..., :-1]
        )
        return one, two

    def of_episodes(
        self, scan: Scan, part: Log, ratio: Table, weigh_rewards: bool = False
    ) -> tuple[Weights, Weights]:
        """Sums for each episode of one of the `parts`, of its first step alone."""
        sums, visit = np.zeros((2, 3, len(part) + 1)), np.full(len(part.S), len(part))
        visit[part.bounds[:-1]] = np.arange(len(part))
        batch = Batch(visit, _rewards(part, ratio, weigh_rewards), ratio, part.bounds)
        self._add(scan, batch, False, sums)
        return Weights(*sums[0, :, :-1]), Weights(*sums[1, :, :-1])

    def parts(self) -> Iterator[tuple[slice, Log, Table]]:
        """Which episodes, a log of them, and its ratios."""
        log, steps = self.log, max(STEPS_AT_A_TIME, self.pi.size)  # each part copies the policy
        firsts = np.searchsorted(log.bounds, np.arange(0, len(log.S), steps)).tolist()
        for first, last in pairwise([*firsts, len(log)]):
            part = log[first:last]
            yield slice(first, last), part, part.ratios(self.pi)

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


def _rewards(part: Log, ratio: Table, weighed: bool) -> Table:
    R = part.R.copy()
    if weighed:
        R[1:] *= ratio[:-1]
    return R
