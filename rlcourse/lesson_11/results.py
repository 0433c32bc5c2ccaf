"""What a race comes to: what each learner earns, how wrong it is, and where it goes."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from rlcore import MDP, Log, Runs, greedy, sample
from rlcore.arrays import Table
from rlcore.teaching.pictures.charts import in_blocks

BLOCKS = 20
WALKS = 20


class Entry(NamedTuple):
    """A diverged run counts as the worst there can be; leaving it out would flatter the median."""

    name: str
    runs: Runs
    reference: str  # the exact answer that `distance` is measured from
    distance: Table  # (run, snapshot)

    def earned(self) -> tuple[Table, Table]:
        """The middle of each block of episodes, and the mean return (run, block)."""
        episodes, means = in_blocks(self.runs.returns, BLOCKS)
        return episodes, np.where(np.isnan(means), -np.inf, means)

    def wrong(self) -> Table:
        return np.where(self.runs.diverged[:, None], np.inf, self.distance)


class Race(NamedTuple):
    world: MDP
    entries: Sequence[Entry]
    best_return: float
    max_steps: int

    def numbers(self) -> dict[str, Any]:
        numbers: dict[str, Any] = {}
        for entry in self.entries:
            numbers[f"{entry.name} earns"] = round(np.median(entry.earned()[1][:, -1]), 2)
            numbers[f"{entry.name} is off by"] = round(np.median(entry.wrong()[:, -1]), 2)
        numbers["episodes cut"] = sum(entry.runs.truncated.sum() for entry in self.entries)
        numbers["runs diverged"] = sum(entry.runs.diverged.sum() for entry in self.entries)
        return numbers

    def walks(self, entry: Entry, start: int) -> Log | None:
        """A few episodes of the first run's greedy policy, unless that run diverged."""
        if entry.runs.diverged[0]:
            return None
        world = self.world.changed(start=start)
        return sample(world, greedy(entry.runs.values[0]), WALKS, max_steps=self.max_steps)
