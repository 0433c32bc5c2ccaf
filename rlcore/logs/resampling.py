"""Weighted averages over a log, and over bootstrap resamples of its episodes.

Weights are held as logarithms to base 2, so no product of ratios can overflow. Each average is an
array: first that of the log itself, then that of each resample.
"""

import numpy as np

from rlcore._engine.compiling import compiled
from rlcore.arrays import Indices, Table
from rlcore.logs import Log

RESAMPLES = 1000
GROUPS = 1000  # a longer log is dealt at random into this many, which are resampled whole
CELLS = 250_000  # worked on at a time


class Resamples:
    def __init__(self, log: Log, ratios: Table, seed: int) -> None:
        self.log, self.last = log, log.bounds[1:] - 1
        self.powers = np.log2(ratios)  # becomes log₂ of the product of the ratios so far
        compiled(_accumulate, self.powers, log.bounds)(self.powers, log.bounds)
        rng, groups = np.random.default_rng(seed), min(len(log), GROUPS)
        self.group = rng.permutation(len(log)) % groups
        drawn = rng.integers(groups, size=(1 + RESAMPLES, groups))
        drawn[0] = np.arange(groups)  # the log itself
        drawn += groups * np.arange(len(drawn))[:, None]
        self.counts = np.bincount(drawn.ravel(), minlength=drawn.size).reshape(drawn.shape) * 1.0

    def total(self, values: Table) -> Table:
        """The sum of one value for each episode."""
        return self.counts @ np.bincount(self.group, values)

    def mean(self, values: Table) -> Table:
        return self.total(values) / self.total(np.ones(len(values)))

    def weights_at(self, t: int | Indices) -> tuple[Table, int]:
        """Each episode's weight at t, or its last one, in units of 2 ** the integer."""
        return _scaled(self.powers[np.minimum(self.log.bounds[:-1] + t, self.last)])

    def weighed(self, values: Table) -> tuple[Table, int]:
        """Each episode's sum of weight × value over its entries, in units of 2 ** the integer."""
        digits, exponents = np.frexp(values)
        sizes, unit = _scaled(np.where(digits == 0, -np.inf, self.powers + exponents))
        sizes *= digits
        return np.add.reduceat(sizes, self.log.bounds[:-1]), unit

    def mean_by_step(self, values: Table) -> Table:
        sums, unit = self.weighed(values)
        return np.ldexp(self.mean(sums), unit)

    def normalised_by_step(self, values: Table) -> Table:
        """Σₜ of the weighted mean of the values at t. An ended episode keeps its last weight."""
        total, ended = np.zeros(len(self.counts)), np.full(self.counts.shape[1], -np.inf)
        running, lengths, t = np.argsort(self.group), self.log.lengths, 0
        while len(running):
            stop = min(t + 1 + CELLS // max(len(running), RESAMPLES), lengths.max())
            at = self.log.bounds[running, None] + np.arange(t, stop)
            at = np.minimum(at, self.last[running, None])
            unit = np.maximum(self.powers[at].max(axis=0), ended.max())
            weights = np.exp2(self.powers[at] - unit)
            groups, firsts = np.unique(self.group[running], return_index=True)
            counts = self.counts[:, groups]
            above = counts @ np.add.reduceat(weights * values[at], firsts)
            below = counts @ np.add.reduceat(weights, firsts)
            if (top := ended.max()) > -np.inf:
                below += np.outer(self.counts @ np.exp2(ended - top), np.exp2(top - unit))
            total += (above / below).sum(axis=1)
            over = lengths[running] <= stop
            np.logaddexp2.at(
                ended, self.group[running[over]], self.powers[self.last[running[over]]]
            )
            running, t = running[~over], stop
        return total


def _scaled(powers: Table) -> tuple[Table, int]:
    """2 ** powers, in place, and in units of 2 ** the integer."""
    unit = int(powers.max()) if powers.max() > -np.inf else 0
    powers -= unit
    return np.exp2(powers, out=powers), unit


def _accumulate(values: Table, bounds: Indices) -> None:
    for i in range(len(bounds) - 1):
        for t in range(bounds[i] + 1, bounds[i + 1]):
            values[t] += values[t - 1]
