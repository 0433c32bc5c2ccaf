"""Importance weights that neither overflow nor underflow.

Six hundred ratios of 4 multiply to more than a float can hold, yet a weighted average only ever
needs one weight divided by a sum of weights. A `Weight` is a float with an exponent of its own,
so the algorithms can be written exactly as they are printed.
"""

import math
from typing import NamedTuple

import numpy as np

from rlcore._engine.compiling import jitable, jitable_methods
from rlcore.arrays import Table


@jitable_methods
class Weight(NamedTuple):
    """The number digits × 2^exponent. The exponent stays 0 while a float is enough."""

    digits: float
    exponent: float

    def __mul__(self, factor: float) -> "Weight":  # type: ignore[override]
        product = self.digits * factor
        if 1e-100 < abs(product) < 1e100 or self.digits == 0 or factor == 0:
            return Weight(product, self.exponent)
        ours, our_exponent = math.frexp(self.digits)
        theirs, their_exponent = math.frexp(factor)
        return Weight(ours * theirs, self.exponent + our_exponent + their_exponent)

    def __add__(self, other: "Weight") -> "Weight":  # type: ignore[override]
        if self.exponent == other.exponent or other.digits == 0:
            return Weight(self.digits + other.digits, self.exponent)
        if self.digits == 0:
            return other
        top = max(self.exponent, other.exponent)
        ours = shifted(self.digits, self.exponent - top)
        return Weight(ours + shifted(other.digits, other.exponent - top), top)

    def __truediv__(self, other: "Weight") -> float:
        return shifted(self.digits / other.digits, self.exponent - other.exponent)

    def value(self) -> float:
        """The nearest float, which may be 0 or infinite."""
        return shifted(self.digits, self.exponent)


@jitable
def shifted(digits: float, exponent: float) -> float:
    if exponent == 0:
        return digits
    if digits != 0 and math.frexp(digits)[1] + exponent > 1024:
        return digits * math.inf
    return math.ldexp(digits, int(min(max(exponent, -4000.0), 4000.0)))


@jitable
def weight(value: float) -> Weight:
    """`value`, in a form that no product of ratios can overflow."""
    return Weight(float(value), 0.0)


@jitable_methods
class Weights(NamedTuple):
    """A running total of weights for each state or pair, and how many terms each total has."""

    digits: Table
    exponents: Table
    terms: Table

    def __getitem__(self, key: int | tuple[int, int]) -> Weight:  # type: ignore[override]
        return Weight(self.digits[key], self.exponents[key])

    def __setitem__(self, key: int | tuple[int, int], total: Weight) -> None:
        self.digits[key] = total.digits
        self.exponents[key] = total.exponent
        self.terms[key] += 1

    def over(self, other: "Weights") -> Table:
        """Each total divided by the other's. 0/0 is the NaN that stands for "no data"."""
        with np.errstate(all="ignore"):
            quotient, shift = self.digits / other.digits, self.exponents - other.exponents
            if not shift.any():
                return quotient
            return np.ldexp(quotient, shift.clip(-4000, 4000).astype(np.int32))

    def mean(self) -> Table:
        return self.over(Weights(self.terms, np.zeros(()), self.terms))

    def totals(self) -> Table:
        return self.over(Weights(np.ones(()), np.zeros(()), self.terms))
