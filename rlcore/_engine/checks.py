"""Turn what a caller typed into clean values, or refuse it with a ValueError."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from numbers import Real
from typing import Any, TypeVar

import numpy as np
from numpy.typing import DTypeLike, NDArray

from rlcore.arrays import Mask, Table

T = TypeVar("T")

MEMORY_LIMIT = 2_000_000_000  # bytes for one call
LARGEST = 1e100  # for rewards and initial values: their sums and squares stay finite
SUM_TOLERANCE = 1e-6  # wide enough for probabilities that were once float32


def _plain(value: Any) -> Any:
    """A NumPy scalar as a Python one: a float32 would round the limits it is compared with."""
    return value.item() if isinstance(value, np.generic | np.ndarray) and not value.ndim else value


def number(name: str, value: Any, low: float, high: float) -> float:
    value = _plain(value)
    if isinstance(value, bool) or not isinstance(value, Real) or not low <= value <= high:  # type: ignore[operator]
        raise ValueError(f"{name} must be a number from {low:g} to {high:g}, not {value!r}.")
    return float(value)


def whole(name: str, value: Any, low: int, high: int) -> int:
    """Accepts 1e4 and 3.0, but not 2.5."""
    value = _plain(value)
    real: Any = isinstance(value, Real) and not isinstance(value, bool)
    if not (real and low <= value <= high and value == int(value)):
        raise ValueError(f"{name} must be a whole number from {low:,} to {high:,}, not {value!r}.")
    return int(value)


def flag(name: str, value: Any) -> bool:
    if not isinstance(value, Real | np.bool_) or value not in (0, 1):
        raise ValueError(f"{name} must be True or False, not {value!r}.")
    return bool(value)


def choice(name: str, value: Any, *options: str) -> str:
    cleaned = value.strip().lower() if isinstance(value, str) else None
    if cleaned is None or cleaned not in options:
        raise ValueError(f"{name} must be {' or '.join(map(repr, options))}, not {value!r}.")
    return cleaned


def instance(name: str, value: Any, kind: type[T], example: str) -> T:
    if not isinstance(value, kind):
        found = f"the class {value.__name__}" if isinstance(value, type) else type(value).__name__
        raise ValueError(f"{name} must be something like {example}, not {found}.")
    return value


def array(name: str, value: Any, shape: tuple[int, ...] | None = None) -> Table:
    """A fresh, contiguous float64 copy, so the caller's own array is never touched."""
    try:
        result = np.array(value, dtype=np.float64, order="C")
    except (TypeError, ValueError, OverflowError) as error:
        raise ValueError(f"{name} must be a rectangular array of numbers: {error}") from None
    if shape is not None and result.shape != shape:
        raise ValueError(f"{name} must have shape {shape}, not {result.shape}.")
    return result


def read_only(values: NDArray[Any]) -> NDArray[Any]:
    """A view for sharing among runs: a rule that changed it would leak into the next run."""
    view = values.view()
    view.flags.writeable = False
    return view


def every(name: str, values: Table, good: Mask, rule: str) -> None:
    """Refuse `values` by naming the first entry that is not `good`."""
    if not good.all():
        where = np.argwhere(~good)[0].tolist()
        raise ValueError(f"{name}{where or ''} is {values[tuple(where)]:g}, but {rule}.")


def probabilities(name: str, value: Any, shape: tuple[int, ...]) -> Table:
    """A distribution, or a table whose rows are distributions."""
    result = array(name, value, shape)
    in_range = (result >= 0) & (result <= 1 + SUM_TOLERANCE)
    every(name, result, in_range, "a probability lies between 0 and 1")
    totals = np.asarray(result.sum(axis=-1))
    every(f"The sum of {name}", totals, abs(totals - 1) <= SUM_TOLERANCE, "it must be 1")
    return result / totals[..., None]


@contextmanager
def memory(needed: float, reduce: str) -> Iterator[None]:
    """Refuse a request beyond the limit at once, and explain one that the machine refuses."""
    need = f"This needs at least {needed / 1e9:,.2f} GB of memory"
    if needed > MEMORY_LIMIT:
        raise ValueError(f"{need}, and the limit is {MEMORY_LIMIT / 1e9:g} GB. Reduce {reduce}.")
    try:
        yield
    except MemoryError:
        raise ValueError(f"{need}, more than this process can have. Reduce {reduce}.") from None


class Allowance:
    """Hands out arrays, and refuses the one that would take their total past the limit."""

    PADDING = 128  # bytes; keeps the arrays of two threads off one cache line

    def __init__(self, reduce: str) -> None:
        self.reduce, self.used = reduce, 0

    def zeros(self, shape: tuple[int, ...], kind: DTypeLike = float) -> NDArray[Any]:
        size, each = math.prod(shape), np.dtype(kind).itemsize
        self.used += size * each
        with memory(self.used, self.reduce):
            return np.zeros(size + self.PADDING // each, kind)[:size].reshape(shape)
