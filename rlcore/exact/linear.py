"""The sparse linear system x = c + Kx, which every Bellman expectation equation is."""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.linalg import bicgstab, splu

from rlcore._engine.graphs import sparse
from rlcore._engine.waiting import interruptibly
from rlcore.arrays import Indices, Mask, Table

LONGEST = 1e11  # expected steps; beyond this, rounding leaves fewer than five digits of a value
ROUNDING = 1e-12  # a difference this small, beside the numbers that made it, is no difference
LARGE = 1000  # states


class Edges(NamedTuple):
    """A matrix as a list: entry (s, s′) is the sum of the weights of the edges from s to s′."""

    tails: Indices
    heads: Indices
    weights: Table

    def take(self, which: Mask) -> "Edges":
        return Edges._make(column[which] for column in self)

    def among(self, states: Mask) -> "Edges":
        """The edges between these states, which are numbered afresh."""
        tails, heads, weights = self.take(states[self.tails] & states[self.heads])
        number = np.cumsum(states) - 1
        return Edges(number[tails], number[heads], weights)


def solve(K: Edges, c: Table) -> tuple[Table, Table]:
    """x, and the solution for c = 1: the expected number of steps, which shows if x is sound."""
    size = len(c)
    diagonal = np.arange(size)
    rows, columns = np.append(K.tails, diagonal), np.append(K.heads, diagonal)
    system = sparse(rows, columns, np.append(-K.weights, np.ones(size)), size)
    sides = np.column_stack([c, np.ones(size)])
    # Factorising is quick while states lead to states with nearby numbers, as on a map. In a
    # tangled world the factors fill in, but there iteration converges in a few dozen steps.
    if size > LARGE and abs(K.tails - K.heads).sum() > len(K.tails) * 2 * size**0.5:
        steps = _iterate(system, sides[:, 1])
        # Iteration is accurate only beside the largest entry, so none may dwarf the rest.
        is_even = steps is not None and abs(steps).max() < 1e6 * abs(steps).min()
        if steps is not None and is_even and (x := _iterate(system, c)) is not None:
            return x, steps

    def factorise() -> Table:
        # Without exchanges of rows, small entries keep their digits beside huge ones.
        return splu(system.tocsc(), diag_pivot_thresh=0).solve(sides) if size else sides

    try:
        both = interruptibly(factorise) if size > LARGE else factorise()
    except (RuntimeError, MemoryError, SystemError) as error:  # SuperLU runs out in all three ways
        if "singular" not in str(error):
            raise ValueError(
                f"There is not enough memory to solve for {size:,} states. Use a smaller world."
            ) from error
        both = np.full((size, 2), np.nan)
    return both[:, 0], both[:, 1]


def _iterate(system: csr_array, side: Table) -> Table | None:
    scale = np.abs(side).max() or 1.0
    x, before = np.zeros(len(side)), np.inf
    while True:  # restarting from the true residual wins back the digits lost to drift
        residual = side / scale - system @ x
        worst = np.abs(residual).max()
        if worst <= 1e-14 * max(1, np.abs(x).max()):
            return x * scale
        if not worst < before / 100:
            return None
        before = worst
        with np.errstate(all="ignore"):
            x += worst * bicgstab(system, residual / worst, rtol=1e-9, maxiter=200)[0]
