"""Turn a table with a row for each step into the arrays of a log, or name the row at fault."""

from collections.abc import Hashable, Sequence
from typing import Any

import numpy as np

from rlcore._engine.checks import LARGEST, SUM_TOLERANCE
from rlcore.arrays import Indices, Mask, Table
from rlcore.logs.cells import FLAGS, Cells, not_a_number
from rlcore.logs.steps import NO_ACTION
from rlcore.world import World, in_order, look_up, positions

REQUIRED = "episode", "state", "action", "reward"
OPTIONAL = "step", "probability", "next_state", "terminated"
MAX_PAIRS = 10_000_000
SMALL_STATE, SMALL_ACTION = 100_000, 100  # beyond these, sparse numbers are taken for ids


def read_columns(table: Any, gamma: float, headers: dict[str, Hashable]) -> dict[str, Any]:
    """The fields of a `Log`."""
    roles: dict[str, Hashable] = {role: role for role in REQUIRED + OPTIONAL}
    if unknown := headers.keys() - roles.keys():
        raise ValueError(f"{unknown.pop()}= names no column of a log. Those are {list(roles)}.")
    cells = Cells(table, roles | headers, optional=set(OPTIONAL) - headers.keys())
    last = _sort_into_episodes(cells)
    ended = _endings(cells, last)
    (state, arrival), states = _states(cells, last, ended)
    action, actions = _indexed(*cells.labels("action"), SMALL_ACTION)
    after = np.flatnonzero(last) + 1  # where each episode gains its entry T
    world = open_world(states, actions, gamma, known=np.bincount(action) > 0)
    return {
        "world": world,
        "S": np.insert(state, after, np.where(ended, world.n_states, arrival)[last]),
        "A": np.insert(action, after, np.where(ended[last], 0, NO_ACTION)),
        "R": np.insert(_numbers(cells, "reward"), np.append(0, after[:-1]), 0),
        "bounds": np.append(0, after + np.arange(1, len(after) + 1)),
        "last_states": arrival[last],
        "b": np.insert(_chances(cells), after, 1) if "probability" in cells.columns else None,
    }


def open_world(
    states: Sequence[Hashable], actions: Sequence[Hashable], gamma: float, known: Mask | bool = True
) -> World:
    """A world with no model, where the `known` actions may be available anywhere.

    The others only fill gaps among numbered actions.
    """
    if len(states) * len(actions) > MAX_PAIRS:
        raise ValueError(
            f"{len(states):,} states × {len(actions):,} actions is past the limit of "
            f"{MAX_PAIRS:,} pairs. If they are measurements, put them into bins."
        )
    return World(states, actions, np.full((len(states), len(actions)), known), gamma)


def _sort_into_episodes(cells: Cells) -> Mask:
    """Put the rows in order, and mark the last of each episode."""
    episode, names = cells.labels("episode")
    if all(isinstance(name, int | float) for name in names):
        episode = np.argsort(np.argsort(names))[episode]
    step = _numbers(cells, "step") if "step" in cells.columns else None
    order = np.lexsort([episode] if step is None else [step, episode])
    cells.rows = cells.rows[order]
    goes_on = np.diff(episode[order], prepend=-1) == 0
    if step is not None:
        rise = np.diff(step[order], prepend=0)
        cells.refuse(goes_on & (rise == 0), "step", "which this episode has twice")
        if 2 * (rise[goes_on] == 1).sum() >= goes_on.sum():  # a count, not a time of day
            cells.refuse(goes_on & (rise > 1), "step", "but the step before it has no row")
    return np.append(~goes_on[1:], True)


def _endings(cells: Cells, last: Mask) -> Mask:
    if "terminated" not in cells.columns:
        return last
    flags = cells.numbers("terminated", FLAGS)
    cells.refuse((flags != 0) & (flags != 1), "terminated", "which is neither true nor false")
    ended = flags == 1
    cells.refuse(ended & ~last, "terminated", "but the episode has later rows")
    if "next_state" not in cells.columns:
        cut = "and no row follows, so the episode was cut. A next_state column must say where"
        cells.refuse(last & ~ended, "terminated", cut)
    return ended


def _states(cells: Cells, last: Mask, ended: Mask) -> tuple[list[Indices], Sequence[Hashable]]:
    """Each row's state and next state. What follows an ending is no state, and has −1."""
    told = cells["next_state"][~ended] if "next_state" in cells.columns else ()
    codes, states = _indexed(*cells.labels("state", more=told), SMALL_STATE)
    state, arrival = codes[: len(last)], np.full(len(last), -1, np.int32)
    if len(told):
        arrival[~ended] = codes[len(last) :]
        astray = np.where(last, ~ended & (arrival < 0), arrival != np.roll(state, -1))
        cells.refuse(astray, "next_state", "but the episode's next row is in another state")
    return [state, arrival], states


def _indexed(codes: Indices, labels: list[Any], small: int) -> tuple[Indices, Sequence[Hashable]]:
    ordered = own_numbers(labels, small) or in_order(labels)
    return np.append(look_up(positions(ordered), labels), -1).astype(np.int32)[codes], ordered


def own_numbers(labels: Sequence[Any], small: int) -> range | None:
    """Room for each label at its own number, if they are all small whole numbers."""
    if all(type(x) is int and 0 <= x < max(small, 2 * len(labels)) for x in labels):
        return range(max(labels) + 1)
    return None


def _numbers(cells: Cells, role: str) -> Table:
    values = cells.numbers(role, FLAGS if role == "reward" else None)
    cells.refuse(~(abs(values) <= LARGEST), role, not_a_number)
    return values


def _chances(cells: Cells) -> Table:
    b = _numbers(cells, "probability")
    cells.refuse(b < 1 / LARGEST, "probability", "but an action that was taken has one above 0")
    cells.refuse(
        b > 1 + SUM_TOLERANCE,
        "probability",
        "which is above 1. If it is a percentage, divide by 100",
    )
    return np.minimum(b, 1)
