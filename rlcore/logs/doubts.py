"""When a bootstrap interval would mislead. It can only resample the episodes that were seen.

The thresholds come from the coverage that tests/benchmarks/own_logs.py measures.
"""

from typing import Any

import numpy as np

from rlcore._engine.compiling import compiled
from rlcore.arrays import Indices, Table
from rlcore.logs.resampling import Resamples

FEWEST, ALWAYS_ENOUGH = 30, 200  # effective episodes; between these, half of the log is needed
FEWEST_REWARDED = 10
OFTEN = 50  # visits to a state, after which an action not yet seen there is a gap in the log


def effective_size(weights: Table) -> float:
    return float(weights.sum() ** 2 / (weights**2).sum()) if weights.any() else 0.0


class Doubts:
    """Each method gives a reason to withhold an interval, or an empty string."""

    def __init__(self, boot: Resamples, pi: Table, rewards: Table) -> None:
        self.boot, self.pi, self.rewards, log = boot, pi, rewards, boot.log
        pairs = np.delete(log.S.astype(np.int64) * pi.shape[1] + log.A, boot.last)
        taken = np.bincount(pairs, minlength=pi.size).reshape(pi.shape)
        visits = taken.sum(axis=1, keepdims=True)
        missed = pi * (taken == 0) * visits / len(pairs)
        self.unlogged, self.gap = float(missed.sum()), ""
        if (gaps := missed * (visits >= OFTEN)).sum() > 0.001:
            pair = log.world.name(*np.unravel_index(gaps.argmax(), gaps.shape))
            self.gap = f"the target can take {pair}, which was never logged."
        arrived = np.cumsum(np.bincount(log.times, abs(rewards)))
        self.horizon = int(np.searchsorted(arrived, 0.99 * arrived[-1]))

    def of_episodes(self, G: Table) -> str:
        t = int(self.boot.log.lengths.max())
        return self._at(t) or _few_rewards(self.boot.weights_at(t)[0] * abs(G))

    def of_decisions(self) -> str:
        """Ratios that come after nearly all the reward hardly matter."""
        return self._at(self.horizon) or _few_rewards(self.boot.weighed(abs(self.rewards))[0])

    def _at(self, t: int) -> str:
        rho, unit = self.boot.weights_at(t)
        size = min(effective_size(rho), self._foreseen_size(t))
        needed = min(max(len(rho) // 2, FEWEST), ALWAYS_ENOUGH)
        if self.gap:
            return self.gap
        if len(rho) < FEWEST:
            return f"an interval needs at least {FEWEST} episodes."
        if round(size) < needed:
            return (
                f"a few episodes carry the weight. With these ratios the log is worth {size:.3g} "
                f"episodes, and an interval needs {needed}."
            )
        mean, error = np.ldexp([rho.mean(), rho.std() / len(rho) ** 0.5], unit)
        if not abs(mean - 1) < 4 * error + 0.01:
            return (
                f"the ratios average {mean:.3g}, too far from 1 for chance. The probabilities are "
                "wrong, or the log lacks episodes that the target would have."
            )
        return ""

    def _foreseen_size(self, t: int) -> float:
        """A log that happens to lack its heaviest episodes looks even. Its single steps do not."""
        log, sums = self.boot.log, []
        ratios = log.ratios(self.pi)
        for power in (1, 2):
            ratios **= power
            weights = np.ones(len(log))
            scratch = np.arange(len(log)), *np.zeros((2, len(self.pi)))
            arguments = log.S, log.bounds, ratios, weights, t, scratch
            compiled(_splice, *arguments)(*arguments)
            sums.append(weights.sum())
        return sums[0] ** 2 / sums[1] if sums[1] else 0.0


def _splice(S: Indices, bounds: Indices, ratios: Table, W: Table, last: int, scratch: Any) -> None:
    """Multiply each W by its ratios up to step `last`, averaging those that meet in a state.

    That counts every episode that could be spliced from the start of one and the rest of another.
    """
    (running, total, count), n = scratch, len(W)
    for t in range(last + 1):
        now, n = running[:n], 0
        for i in now:
            total[S[bounds[i] + t]] = count[S[bounds[i] + t]] = 0
        for i in now:
            total[S[bounds[i] + t]] += W[i]
            count[S[bounds[i] + t]] += 1
        for i in now:
            at = bounds[i] + t
            W[i] = total[S[at]] / count[S[at]] * ratios[at]
            if at + 2 < bounds[i + 1]:
                running[n] = i
                n += 1


def _few_rewards(weighed: Table) -> str:
    if round(effective_size(weighed)) >= FEWEST_REWARDED:
        return ""
    return f"fewer than {FEWEST_REWARDED} episodes carry nearly all of the weighted reward."
