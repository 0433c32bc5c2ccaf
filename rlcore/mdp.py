"""A finite Markov decision process, stored as the list of its outcomes."""

from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from rlcore._engine import checks
from rlcore._engine.graphs import reached
from rlcore._engine.outcomes import Outcomes, explore, read_table
from rlcore.arrays import Indices, Mask, Table
from rlcore.world import World, look_up, positions


class Grid(NamedTuple):
    """The map behind a gridworld, kept for drawing. State = row × width + column."""

    rows: tuple[str, ...]
    wind: tuple[int, ...]  # cells upwards, for each column
    moves: tuple[tuple[int, int], ...]  # (down, right), for each action
    exits: dict[str, float]  # what each letter pays, in place of its usual meaning

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.rows), len(self.rows[0])


@dataclass(frozen=True, eq=False, repr=False)
class MDP(World):
    """Build one with `from_table`, `from_function`, `from_gymnasium` or `gridworld`.

    Outcome i follows the pair numbered `pair[i]` = state × n_actions + action. Outcomes are sorted
    by pair, and all have positive probability. An unavailable pair has none.
    """

    pair: Indices
    probability: Table
    next_state: Indices
    reward: Table
    terminated: Mask
    start: Table
    grid: Grid | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        object.__setattr__(self, "start", _distribution(self.start, self.states))
        for field in vars(self).values():
            if isinstance(field, np.ndarray):
                field.flags.writeable = False  # tables derived from these are cached
        stuck = self.available.sum(axis=1) == 0
        if (strands := ~self.terminated & stuck[self.next_state]).any():
            i = strands.argmax()
            raise ValueError(
                f"In P, {self.name(*divmod(self.pair[i], self.n_actions))} can lead to "
                f"{self.name(self.next_state[i])}, which has no action, without ending. "
                "Mark that outcome as terminated, or give the state an action."
            )
        if (strands := stuck & (self.start > 0)).any():
            raise ValueError(f"The start, {self.name(strands.argmax())}, has no action.")

    @cached_property
    def state(self) -> Indices:
        """The state that each outcome comes from."""
        return self.pair // self.n_actions

    @property
    def outcomes(self) -> Outcomes:
        return Outcomes(self.pair, self.probability, self.next_state, self.reward, self.terminated)

    @cached_property
    def idle(self) -> Mask:
        """The states that no episode acts from, and that lie past an ending or have no way in."""
        tails, heads = self.state[~self.terminated], self.next_state[~self.terminated]
        ends = self.next_state[self.terminated & (self.next_state != self.state)]
        beyond = reached(tails, heads, np.isin(np.arange(self.n_states), ends))
        entered = np.isin(np.arange(self.n_states), heads[heads != tails])
        return (beyond | ~entered) & ~reached(tails, heads, self.start > 0)

    def changed(self, *, start: Any = None, gamma: float | None = None) -> "MDP":
        """The same world with another start or discount."""
        start = self.start if start is None else start
        return replace(self, start=start, gamma=self.gamma if gamma is None else gamma)

    @classmethod
    def from_table(cls, P: Any, start: Any = None, gamma: float = 1.0) -> "MDP":
        """Read `P[s][a] = [(probability, next_state, reward, terminated), ...]`.

        `P` and each `P[s]` are lists, or dicts keyed by label. An action that is left out, or has
        no outcomes, is unavailable. An outcome that terminates needs no next state. `start` is a
        state or a distribution over states; by default, state 0 or else the first in `P`.
        """
        states, actions, outcomes = read_table(P)
        if start is None:
            start = 0 if 0 in states else next(iter(P))
        return assemble(states, actions, outcomes, start, gamma)

    @classmethod
    def from_function(
        cls,
        start: Any,
        actions: Callable[[Any], Iterable[Hashable]],
        outcomes: Callable[[Any, Any], Iterable[Any]],
        gamma: float = 1.0,
    ) -> "MDP":
        """Every state that `start`, a state or {state: probability}, can lead to.

        `actions(s)` lists what is available in s, and `outcomes(s, a)` lists
        (probability, next_state, reward, terminated). States and actions are any hashable labels.
        """
        start = _by_label(start)
        return cls.from_table(explore(start, actions, outcomes), start, gamma)

    @classmethod
    def from_gymnasium(cls, env: Any, gamma: float | None = None) -> "MDP":
        """Load a tabular Gymnasium task **without its time limit**, which is not in its table.

        `gamma` is 1 unless given, and must be given if the limit changes the best return.
        """
        from rlcore.worlds.gym_tables import (
            load_task,  # it needs the solvers, which need this module
        )

        return load_task(env, gamma)


def assemble(
    states: Sequence[Hashable],
    actions: Sequence[Hashable],
    outcomes: Outcomes,
    start: Any,
    gamma: float,
    grid: Grid | None = None,
) -> MDP:
    """The MDP with these outcomes, in any order. A pair is available if it has a possible one."""
    possible = np.flatnonzero(outcomes.probability > 0)
    kept = outcomes.take(possible[np.argsort(outcomes.pair[possible], kind="stable")])
    available = np.zeros((len(states), len(actions)), bool)
    available.flat[kept.pair] = True
    return MDP(states, actions, available, gamma, *kept, start, grid)


def as_mdp(value: Any) -> MDP:
    return checks.instance("mdp", value, MDP, "rl.worlds.cliff_walking()")


def _by_label(start: Any) -> dict[Hashable, float]:
    """{state: probability} for the states that can start."""
    if not isinstance(start, Mapping):
        return {checks.instance("start", start, Hashable, "(0, 0) or {state: probability}"): 1.0}  # type: ignore[type-abstract]
    chances = checks.probabilities("start", list(start.values()), (len(start),))
    return {state: chance for state, chance in zip(start, chances, strict=True) if chance > 0}


def _distribution(start: Any, states: Sequence[Hashable]) -> Table:
    if isinstance(start, np.ndarray) and start.ndim:
        return checks.probabilities("start", start, (len(states),))
    known, start = positions(states), start.item() if isinstance(start, np.ndarray) else start
    if isinstance(start, list | tuple) and look_up(known, [start])[0] < 0:
        return checks.probabilities("start", start, (len(states),))
    result = np.zeros(len(states))
    for state, chance in _by_label(start).items():
        if state not in known or (isinstance(state, bool) and isinstance(states, range)):
            raise ValueError(
                f"start must be a state, from {states[0]!r} to {states[-1]!r}, not {state!r}."
            )
        result[known[state]] = chance
    return result
