"""A log without a model knows only the states and actions that it met. A policy may know more."""

import unicodedata
from collections.abc import Hashable, Mapping, Sequence
from contextlib import suppress
from typing import Any

import numpy as np

from rlcore._engine import checks
from rlcore.arrays import Indices, Mask, Table
from rlcore.logs.columns import SMALL_ACTION, open_world, own_numbers
from rlcore.policies import as_policy
from rlcore.world import World, by_label, look_up, positions


def policy_and_world(name: str, policy: Any, logged: World, visited: Mask) -> tuple[Table, World]:
    """The policy as a table, and the world of that table. Rows that were not visited are 0."""
    policy = by_label(policy)
    states, actions = logged.states, logged.actions
    if isinstance(policy, Mapping):
        actions = _with_named(name, actions, [policy.get(state) for state in states])
    elif shape := np.array(policy, None if isinstance(policy, np.ndarray) else object).shape:
        states = _numbered(states, shape[0])
        if len(shape) > 1:
            actions = _numbered(actions, shape[1])
        elif _are_numbers(actions) or not _are_numbers(policy):  # or else they are columns
            actions = _with_named(name, actions, list(policy))
    world = open_world(states, actions, logged.gamma)
    matters = np.zeros(world.shape, bool)
    matters[places(logged, world)[0][visited]] = True
    table = as_policy(name, policy, World(states, actions, matters, logged.gamma))
    known = table.sum(axis=0) > 0
    known[places(logged, world)[1][logged.available[0]]] = True
    return table, open_world(states, actions, logged.gamma, known)


def as_logged(values: Table, logged: World, wider: World) -> Table:
    """A table of the wider world, less the columns of named actions that `log.actions` lacks."""
    if values.ndim == 1 or isinstance(wider.actions, range):
        return values
    return values[:, : logged.n_actions]


def values_for(q: Any, logged: World, world: World, needed: Mask) -> Table:
    """Action values for the wider world, and 0 where they are not needed."""
    q = by_label(q)
    if isinstance(q, Mapping):
        rows = [q.get(state, {}) for state in world.states]
        q = [
            [row.get(a) for a in world.actions] if isinstance(row, Mapping) else row for row in rows
        ]
    q = np.where(needed, checks.array("q", with_zeros(q, logged, world), world.shape), 0)
    if (wrong := ~(abs(q) <= checks.LARGEST)).any():
        raise ValueError(
            f"q is {q[wrong][0]:g} for {world.name(*np.argwhere(wrong)[0])}, which the target can "
            "take. Any finite guess will do there, such as 0."
        )
    return q


def with_zeros(table: Any, logged: World, wider: World) -> Any:
    """An array made for the log alone gets 0 for what was never logged. Others are kept."""
    if logged.shape == wider.shape or not isinstance(table, np.ndarray | list | tuple):
        return table
    with suppress(ValueError):
        given, table = checks.array("", table, logged.shape), np.zeros(wider.shape)
        table[np.ix_(*places(logged, wider))] = given
    return table


def places(logged: World, wider: World) -> list[Indices]:
    """The row of each logged state in the wider world, and the column of each action."""
    return [
        np.arange(len(ours)) if ours is theirs else look_up(positions(theirs), ours)
        for ours, theirs in [(logged.states, wider.states), (logged.actions, wider.actions)]
    ]


def _are_numbers(labels: Sequence[Any]) -> bool:
    return all(isinstance(x, int | np.integer) and x >= 0 for x in labels)


def _numbered(labels: Sequence[Any], size: int) -> Sequence[Hashable]:
    """The rows or columns of an array that is large enough to hold the labels by number."""
    fits = size > len(labels) and _are_numbers(labels) and size > max(labels)
    return range(size) if fits else labels


def _with_named(name: str, actions: Sequence[Hashable], entries: list[Any]) -> Sequence[Hashable]:
    """The logged actions, then any others that the entries of a policy name."""
    named: dict[Hashable, Any] = {}
    for entry in entries:
        if isinstance(entry, Mapping):
            named |= entry
        elif isinstance(entry, str | int | np.integer):
            named[entry] = 1
    every = tuple(positions(actions) | named)
    spellings: dict[str, Hashable] = {}
    for action in every:
        plain = unicodedata.normalize("NFKC", str(action)).strip().rstrip(".").casefold()
        twin = spellings.setdefault(plain, action)
        if twin != action and not (twin in named and action in named):
            raise ValueError(
                f"Are {twin!r} and {action!r} one action? Spell it one way in the log and in the "
                f"{name}. If they are two, give each a probability in the {name}, even of 0."
            )
    if len(every) == len(actions):
        return actions
    return (isinstance(actions, range) and own_numbers(every, SMALL_ACTION)) or every
