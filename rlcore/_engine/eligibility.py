"""Eligibility traces as a list of recent pairs, so their cost does not grow with the world."""

from typing import NamedTuple

import numpy as np

from rlcore._engine.checks import Allowance
from rlcore._engine.compiling import jitable_methods
from rlcore._engine.records import Record, record, record_type
from rlcore.arrays import Indices, Table

TRACE = np.dtype([("s", "u4"), ("a", "u4"), ("e", "f8"), ("alpha", "f8")], align=True)
BOOK = record_type(length="i8", visits="i8", replacing="?")
NEGLIGIBLE = 1e-13
TIDY_EVERY = 16  # visits


@jitable_methods
class Traces(NamedTuple):
    """Each trace has its pair (`s`, `a`), its eligibility `e`, and that pair's step size."""

    pairs: Record
    position: Indices  # where a pair was last put; stale unless the entry there agrees
    book: Record

    @property
    def active(self) -> int:
        """How many of `pairs` are in use."""
        return self.book.length

    def clear(self) -> None:
        self.book.length = self.book.visits = 0

    def visit(self, s: int, a: int, alpha: float) -> None:
        """E(s, a) += 1, or E(s, a) = 1 if the traces are replacing."""
        book, position = self.book, self.position
        if not (0 <= s < position.shape[0] and 0 <= a < position.shape[1]):
            raise IndexError("E.visit was given a pair that this world does not have.")
        book.visits += 1
        if book.visits % TIDY_EVERY == 0:
            self.drop_negligible()
        trace = self.pairs[position[s, a]]
        if position[s, a] >= book.length or trace.s != s or trace.a != a:
            position[s, a] = book.length
            book.length += 1
            trace = self.pairs[position[s, a]]
            trace.s, trace.a, trace.e = s, a, 0.0
        trace.e = 1.0 if book.replacing else trace.e + 1.0
        trace.alpha = alpha

    def drop_negligible(self) -> None:
        kept = 0
        for trace in self.pairs[: self.active]:
            if abs(trace.e) >= NEGLIGIBLE:
                self.position[trace.s, trace.a] = kept
                self.pairs[kept] = trace
                kept += 1
        self.book.length = kept

    def table(self) -> Table:
        """Every pair's trace, for drawing. Not for compiled code."""
        table, marked = np.zeros(self.position.shape), np.asarray(self.pairs)[: self.active]
        table[marked["s"], marked["a"]] = marked["e"]
        return table


def empty_traces(shape: tuple[int, int], replacing: bool, memory: Allowance) -> Traces:
    book = record(BOOK)
    book.replacing = replacing
    pairs = memory.zeros((shape[0] * shape[1],), TRACE).view(np.recarray)
    return Traces(pairs, memory.zeros(shape, np.uint32), book)
