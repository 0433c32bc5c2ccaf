"""What people pass to `rlcore.plot`, as the one table to draw."""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np

from rlcore import MDP, Runs, exact
from rlcore._engine import checks
from rlcore.arrays import Table
from rlcore.policies import as_policy
from rlcore.teaching.pictures.grids import preferences
from rlcore.world import World, by_label


def policy_in(table: Any, world: World) -> tuple[Table, str]:
    """A policy as it is, or the greedy policy of values; the mean for a stack. And a note."""
    table = by_label(table)
    if _names_actions(table, world):
        return as_policy("table", table, world), ""
    stack, note = _stack(table, world)
    if stack.ndim == 2:
        if not isinstance(world, MDP):
            raise ValueError("With no model, V cannot rank actions. Pass Q or a policy.")
        stack = np.array([exact.backup(world, V) for V in stack])
    elif not isinstance(table, Runs) and _are_probabilities(stack[:, ~world.idle]):
        return np.nan_to_num(stack).mean(axis=0), note
    return preferences(world, stack).mean(axis=0), ", ".join(filter(None, ["greedy", note]))


def values_in(table: Any, world: World, best: bool) -> tuple[Table, str]:
    """V or Q, with NaN where there is no value; the mean for a stack. `best` makes V of Q."""
    stack, note = _stack(by_label(table), world)
    if stack.ndim == 3:
        stack[:, ~world.available] = np.nan
        stack = np.fmax.reduce(stack, axis=2) if best else stack
    known = (stack > -np.inf).sum(axis=0)  # a run that never tried an entry has no say in it
    with np.errstate(invalid="ignore"):
        mean = stack.sum(axis=0, where=stack > -np.inf) / known
    return np.where(known > 0, mean, np.fmax.reduce(stack, axis=0)), note


def _stack(table: Any, world: World) -> tuple[Table, str]:
    """(run, S) or (run, S, A), without the runs that diverged."""
    if isinstance(table, Runs):
        stack, lost = table.values[~table.diverged], int(table.diverged.sum())
        if not len(stack):
            raise ValueError("Every run diverged, so there is nothing to draw. Lower alpha.")
    else:
        stack, lost = checks.array("table", _in_order(table, world)), 0
        stack = stack[None] if stack.shape in (world.shape, world.shape[:1]) else stack
    if stack.shape[1:] not in (world.shape, world.shape[:1]) or not len(stack):
        raise ValueError(
            f"table must have shape {world.shape[:1]} or {world.shape}, or be a stack of such "
            f"tables, one for each run; not {stack.shape}."
        )
    note = f"mean of {len(stack)} runs" if len(stack) + lost > 1 else ""
    return stack, note + (f"; {lost} more diverged" if lost else "")


def _in_order(table: Any, world: World) -> Any:
    """A dict by label as an array. What is missing is NaN."""
    if not isinstance(table, Mapping):
        return table
    rows = _picked(table, world.states, "a state")
    if not _are_rows(table.values()):
        return rows
    rows = [{} if row is np.nan else row for row in rows]
    return [_picked(r, world.actions, "an action") if isinstance(r, Mapping) else r for r in rows]


def _picked(entries: Mapping[Any, Any], labels: Any, kind: str) -> list[Any]:
    if strangers := entries.keys() - set(labels):
        raise ValueError(f"table has {min(strangers, key=str)!r}, which is not {kind} here.")
    return [entries.get(label, np.nan) for label in labels]


def _are_rows(entries: Iterable[Any]) -> bool:
    """A tuple is no row, since it may be an action's label."""
    return all(isinstance(entry, Mapping | list | np.ndarray) for entry in entries)


def _names_actions(table: Any, world: World) -> bool:
    """Whether it gives some state an action, and so can only be a policy."""
    if isinstance(table, Runs):
        return False
    if isinstance(table, Mapping):
        return not _are_rows(table.values())
    if isinstance(table, list | tuple) and not all(isinstance(x, float) for x in table):
        return not _are_rows(table) or any(isinstance(x, Mapping) for x in table)
    entries = np.asarray(table)
    if entries.dtype.kind != "f":
        return entries.ndim < 2
    if entries.shape == (world.n_states,) and np.isin(entries, range(world.n_actions)).all():
        raise ValueError(
            "table could be V, or an action for each state. For actions pass table.astype(int); "
            "for V pass rl.exact.backup(mdp, table)."
        )
    return False


def _are_probabilities(stack: Table) -> bool:
    return bool(
        not (stack < 0).any() and (abs(np.nansum(stack, axis=-1) - 1) <= checks.SUM_TOLERANCE).all()
    )
