"""α and ε as numbers, as functions of the episode, or as functions of a visit count."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from rlcore._engine import checks
from rlcore._engine.compiling import jitable
from rlcore.arrays import Table


@dataclass(frozen=True)
class ByVisits:
    """scale / n^power on the n-th visit: to the state for ε, to the updated entry for α."""

    scale: float = 1.0
    power: float = 1.0

    def __post_init__(self) -> None:
        checks.number("scale", self.scale, 0, 1)
        checks.number("power", self.power, 0, 10)


Rate = float | Callable[[int], float] | ByVisits  # a function receives k = 1, 2, 3, ...


def tabulate(name: str, rate: Rate, episodes: int) -> tuple[Table, float]:
    """The rate in each episode (one entry if it never changes), and the power of the visits."""
    if isinstance(rate, ByVisits):
        return np.array([float(rate.scale)]), float(rate.power)
    if not callable(rate):
        return np.array([checks.number(name, rate, 0, 1)]), 0.0
    try:
        rates = np.fromiter(map(rate, range(1, max(episodes, 1) + 1)), float)
    except (TypeError, ValueError, ArithmeticError) as error:
        raise ValueError(f"{name}(k) must give a number for k = 1, 2, ...: {error}") from error
    k = int(((rates >= 0) & (rates <= 1)).argmin())
    checks.number(f"{name} in episode {k + 1}", float(rates[k]), 0, 1)
    return rates, 0.0


@jitable
def decayed(scale: float, visits: float, power: float) -> float:
    if power == 1:
        return scale / visits
    return scale / (math.sqrt(visits) if power == 0.5 else visits**power)


@lru_cache(maxsize=16)
def powers(power: float) -> Table:
    """n^power for the first few thousand n. Raising a number costs as much as a whole step."""
    return np.array([math.sqrt(n) if power == 0.5 else n**power for n in range(4096)], float)
