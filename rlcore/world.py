"""What an MDP, a Gymnasium task and a log have in common: states, actions and a discount."""

from collections.abc import Hashable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from itertools import repeat
from typing import Any

import numpy as np

from rlcore._engine import checks
from rlcore.arrays import Indices, Mask


@dataclass(frozen=True, eq=False, repr=False)
class World:
    """Tables have a row for each of `states` and a column for each of `actions`, in that order."""

    states: Sequence[Hashable]
    actions: Sequence[Hashable]
    available: Mask  # (S, A). A state with no action is only ever entered by ending
    gamma: float

    def __post_init__(self) -> None:
        object.__setattr__(self, "gamma", checks.number("gamma", self.gamma, 0, 1))
        self.available.flags.writeable = False

    def __repr__(self) -> str:
        size = f"{self.n_states} states, {self.n_actions} actions"
        return f"{type(self).__name__}({size}, gamma={self.gamma:g})"

    @property
    def n_states(self) -> int:
        return len(self.states)

    @property
    def n_actions(self) -> int:
        return len(self.actions)

    @property
    def shape(self) -> tuple[int, int]:
        """The shape of a policy or a table of action values."""
        return self.n_states, self.n_actions

    @cached_property
    def idle(self) -> Mask:
        """The states where nobody acts, so that what a policy says of them cannot matter."""
        return np.logical_not(self.available.any(axis=1))

    def name(self, state: Any, action: Any = None) -> str:
        """A state, or an action in it, by label, for a message."""
        where = f"state {self.states[state]!r}"
        return where if action is None else f"action {self.actions[action]!r} in {where}"


def as_world(value: Any) -> World:
    """A world, or the world of a log."""
    world = getattr(value, "world", value)
    return checks.instance("mdp", world, World, "rl.worlds.cliff_walking()")


def in_order(labels: Iterable[Any]) -> Sequence[Hashable]:
    """Distinct labels: sorted where they can be, and otherwise as they came."""
    distinct = [x.item() if isinstance(x, np.generic) else x for x in dict.fromkeys(labels)]
    with suppress(TypeError):
        distinct = sorted(distinct)
    numbers = range(len(distinct))
    is_numbered = set(map(type, distinct)) == {int} and distinct == list(numbers)
    return numbers if is_numbered else tuple(distinct)


def by_label(table: Any) -> Any:
    """A pandas table as a dict, since its labels count and not its order. Others as they are."""
    return table.T.to_dict() if hasattr(table, "loc") else table


def positions(labels: Sequence[Hashable]) -> dict[Hashable, int]:
    return {label: i for i, label in enumerate(labels)}


def look_up(known: dict[Hashable, int], labels: Sequence[Any]) -> Indices:
    """The position of each label, or −1 where it has none."""
    try:
        return np.fromiter(map(known.get, labels, repeat(-1)), np.int64, len(labels))
    except TypeError:  # a list, say, which cannot be a label
        return look_up(known, [x if _is_hashable(x) else object() for x in labels])


def _is_hashable(value: Any) -> bool:
    try:
        hash(value)
    except TypeError:
        return False
    return True
