"""Which actions a state offers, and the two ways to choose among them."""

from typing import NamedTuple

import numpy as np

from rlcore._engine.compiling import jitable, jitable_methods
from rlcore._engine.random import fraction
from rlcore._engine.records import Record
from rlcore.arrays import Indices, Mask, Table


@jitable_methods
class AllActions(NamedTuple):
    """The menu of a world that offers every action everywhere. It compiles to nothing."""

    n_actions: int

    def how_many(self, s: int) -> int:
        return self.n_actions

    def nth(self, s: int, i: int) -> int:
        return i

    def offers(self, s: int, a: int) -> bool:
        return True


@jitable_methods
class SomeActions(NamedTuple):
    mask: Mask
    listed: Indices  # each row begins with the available actions, in order
    counts: Indices

    def how_many(self, s: int) -> int:
        return self.counts[s]

    def nth(self, s: int, i: int) -> int:
        return self.listed[s, i]

    def offers(self, s: int, a: int) -> bool:
        return self.mask[s, a]


Menu = AllActions | SomeActions


def menu_of(available: Mask) -> Menu:
    if available.all():
        return AllActions(available.shape[1])
    padded = np.vstack([available, np.ones(available.shape[1], bool)])  # the terminal row
    return SomeActions(padded, np.argsort(~padded, kind="stable"), padded.sum(axis=1))


@jitable
def require_row(table: Table, s: int) -> None:
    """Students call these helpers too, and compiled code does not check its indices."""
    if not 0 <= s < len(table) or table.shape[1] == 0:
        raise IndexError("The table has no row for that state.")


@jitable
def best(Q: Table, s: int) -> float:
    """max over a of Q[s, a]."""
    require_row(Q, s)
    top = Q[s, 0]
    for a in range(1, Q.shape[1]):
        top = Q[s, a] if Q[s, a] > top else top
    return top


@jitable
def argmax(Q: Table, s: int) -> int:
    """The lowest-numbered best action in s."""
    require_row(Q, s)
    return maximisers(Q, s, AllActions(Q.shape[1]))[0]


@jitable
def expected(Q: Table, s: int, pi: Table) -> float:
    """The sum over a of π(a|s) Q[s, a]."""
    require_row(Q, s)
    if pi.shape != Q.shape:
        raise IndexError("The policy must have the shape of Q.")
    total = 0.0
    for a in range(Q.shape[1]):
        total += pi[s, a] * Q[s, a] if pi[s, a] else 0.0  # an unavailable action's Q is −inf
    return total


@jitable
def maximisers(Q: Table, s: int, menu: Menu) -> tuple[int, int]:
    """The lowest-numbered best action in s, and how many actions are as good."""
    first, ties = menu.nth(s, 0), 1
    top = Q[s, first]
    for i in range(1, menu.how_many(s)):
        a = menu.nth(s, i)
        q = Q[s, a]
        ties = 1 if q > top else ties + (q == top)
        first = a if q > top else first
        top = q if q > top else top
    return first, ties


@jitable
def epsilon_greedy_value(Q: Table, s: int, epsilon: float, menu: Menu) -> float:
    """Tied actions have one value, so ties do not matter."""
    total = 0.0
    for i in range(menu.how_many(s)):
        total += Q[s, menu.nth(s, i)]
    return (1 - epsilon) * best(Q, s) + epsilon / menu.how_many(s) * total


@jitable_methods
class EpsilonGreedy(NamedTuple):
    menu: Menu

    def act(self, now: Record, rng: Record, Q: Table, s: int) -> int:
        menu = self.menu
        if fraction(rng) < now.epsilon:
            return menu.nth(s, int(fraction(rng) * menu.how_many(s)))
        first, ties = maximisers(Q, s, menu)
        if ties == 1:
            return first
        if ties == menu.how_many(s):  # as in a world that has not paid anything yet
            return menu.nth(s, int(fraction(rng) * ties))
        wanted, passed, i = int(fraction(rng) * ties), 0, 0
        for j in range(menu.how_many(s)):  # no branch here for the processor to guess wrong
            passed += int(Q[s, menu.nth(s, j)] == Q[s, first])
            i += int(passed <= wanted)
        return menu.nth(s, i)

    def chance(self, now: Record, Q: Table, s: int, a: int) -> float:
        first, ties = maximisers(Q, s, self.menu)
        greedy = (1 - now.epsilon) / ties if Q[s, a] == Q[s, first] else 0.0
        return now.epsilon / self.menu.how_many(s) + greedy


@jitable_methods
class FixedPolicy(NamedTuple):
    policy: Table

    def act(self, now: Record, rng: Record, Q: Table, s: int) -> int:
        u, a, below = fraction(rng), 0, 0.0
        for earlier in range(self.policy.shape[1] - 1):
            below += self.policy[s, earlier]
            a += int(u >= below)
        while self.policy[s, a] == 0 and a > 0:  # rounding leaves a sliver above the last action
            a -= 1
        return a

    def chance(self, now: Record, Q: Table, s: int, a: int) -> float:
        return self.policy[s, a]
