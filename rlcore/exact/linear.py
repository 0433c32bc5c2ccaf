"""The sparse linear system x = c + Kx, which every Bellman expectation equation is."""

import numpy as np
from scipy.sparse import csr_array, eye_array
from scipy.sparse.linalg import bicgstab, splu

from rlcore._engine.waiting import interruptibly
from rlcore.arrays import Table

LONGEST = 1e11  # expected steps; beyond this, rounding leaves fewer than five digits of a value
ROUNDING = 1e-12  # a difference this small, beside the numbers that made it, is no difference
LARGE = 1000  # states


def solve(K: csr_array, c: Table) -> tuple[Table, Table]:
    """x, and the solution for c = 1: the expected number of steps, which shows if x is sound."""
    size = len(c)
    system = eye_array(size, format="csr") - K
    sides = np.column_stack([c, np.ones(size)])
    # Factorising is quick while states lead to states with nearby numbers, as on a map. In a
    # tangled world the factors fill in, but there iteration converges in a few dozen steps.
    if size > LARGE and np.abs(np.subtract(*K.nonzero())).sum() > K.nnz * 2 * size**0.5:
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
