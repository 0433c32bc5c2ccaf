"""A policy is an (S, A) array: row s holds the probability of each action in state s.

Wherever one is asked for, it may also be one action for each state, or a dict by label:
{state: action} or {state: {action: probability}}.
"""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from rlcore._engine import checks
from rlcore._engine.checks import SUM_TOLERANCE
from rlcore._engine.graphs import reached
from rlcore.arrays import Mask, Table
from rlcore.mdp import MDP, as_mdp
from rlcore.world import World, as_world, by_label, look_up, positions

TIE = 1e-13  # values this close, for their size, differ only by rounding


def uniform(mdp: World) -> Table:
    """Equal probability for each available action."""
    return _shares(as_world(mdp).available)


def everywhere(mdp: World, probabilities: ArrayLike) -> Table:
    """The same probabilities in every state, scaled up where some actions are unavailable."""
    world = as_world(mdp)
    row = checks.probabilities("probabilities", probabilities, (world.n_actions,))
    if not isinstance(world, MDP):  # only a model can rule an action out
        return np.tile(row, (world.n_states, 1))
    kept = np.where(world.available.all(axis=1, keepdims=True), row, _shares(row * world.available))
    if not kept.any(axis=1).all():
        return as_policy("probabilities", kept, world)
    return kept


def epsilon_greedy(
    Q: ArrayLike, epsilon: float, *, available: ArrayLike = True, tolerance: float = TIE
) -> Table:
    """ε/m for each of the m available actions, and 1 − ε shared equally among the best.

    Pass `available=mdp.available` if actions differ by state: −inf alone may mean untried. Values
    within a relative `tolerance` tie. The last axis of `Q` is the action, so a stack of tables
    gives a stack of policies.
    """
    epsilon = checks.number("epsilon", epsilon, 0, 1)
    tolerance = checks.number("tolerance", tolerance, 0, 1)
    Q = checks.array("Q", Q)
    if Q.ndim == 0 or Q.shape[-1] == 0:
        raise ValueError("Q must hold one value for each action.")
    mask = checks.array("available", True if available is None else available)
    if mask.shape != Q.shape[Q.ndim - mask.ndim :] or not np.isin(mask, (0, 1)).all():
        raise ValueError(f"available must be True or False for each entry of Q, {Q.shape[-2:]}.")
    allowed = np.broadcast_to(mask == 1, Q.shape)
    Q[~allowed] = -np.inf
    checks.every("Q", Q, ~np.isnan(Q), "an action without a value cannot be ranked")
    best = allowed & np.isclose(Q, Q.max(axis=-1, keepdims=True), rtol=tolerance, atol=0)
    return _shares(allowed, epsilon) + _shares(best, 1 - epsilon)


def greedy(Q: ArrayLike, *, available: ArrayLike = True, tolerance: float = TIE) -> Table:
    return epsilon_greedy(Q, 0, available=available, tolerance=tolerance)


def reachable(mdp: MDP, policy: Any = None, start: Mask | None = None) -> Mask:
    """The (state, action) pairs that an episode can contain: under `policy`, or under any."""
    mdp = as_mdp(mdp)
    taken = mdp.available if policy is None else as_policy("policy", policy, mdp) > 0
    onward = taken.flat[mdp.pair] & ~mdp.terminated
    start = checks.array("start", mdp.start if start is None else start, (mdp.n_states,)) > 0
    return reached(mdp.state[onward], mdp.next_state[onward], start)[:, None] & taken


def require_coverage(
    mdp: World, target: Table, behaviour: Table, start: Mask | None = None
) -> None:
    """Refuse a behaviour policy that, somewhere it goes, never tries an action of the target.

    Without a model, it is known to go only to `start`; with neither, it may go anywhere.
    """
    missing = (target > 0) & (behaviour == 0)
    if missing.any() and isinstance(mdp, MDP):
        missing &= reachable(mdp, behaviour, start).any(axis=1, keepdims=True)
    elif start is not None:
        missing &= start[:, None]
    if missing.any():
        raise ValueError(
            f"No coverage: the target policy can take {mdp.name(*np.argwhere(missing)[0])}, but "
            "the behaviour policy never does, so no amount of data would give the right answer. "
            "Give that action some probability, or pass check_coverage=False to watch it go wrong."
        )


def as_policy(name: str, policy: Any, world: World) -> Table:
    """A fresh (S, A) array of probabilities. A bad row that cannot matter becomes uniform."""
    table = _as_table(name, policy, world)
    in_range = (table >= 0) & (table <= 1 + SUM_TOLERANCE)
    forbidden = (table > 0) & ~world.available
    totals = np.where(in_range, table, np.nan).sum(axis=1)
    bad = forbidden.any(axis=1) | ~(abs(totals - 1) <= SUM_TOLERANCE)
    if bad.any() and (matters := bad & ~world.idle).any():
        s = matters.argmax()
        for wrong, why in [
            (~in_range[s], "that is not from 0 to 1"),
            (forbidden[s], "it is not available"),
        ]:
            if wrong.any():
                a = wrong.argmax()
                raise ValueError(
                    f"{name} gives probability {table[s, a]:g} to {world.name(s, a)}, but {why}."
                )
        if totals[s] == 0:
            raise ValueError(
                f"{name} takes no available action in {world.name(s)}. A dict needs each state "
                "as a key: {state: action} or {state: {action: probability}}."
            )
        raise ValueError(f"The sum of {name} in {world.name(s)} is {totals[s]:.7g}, not 1.")
    table[bad] = world.available[bad]
    return _shares(table)


def _as_table(name: str, policy: Any, world: World) -> Table:
    policy = by_label(policy)
    if isinstance(policy, Mapping):
        return _from_entries(name, [policy.get(state) for state in world.states], world)
    with suppress(ValueError):
        return checks.array(name, policy, world.shape)
    entries = policy.tolist() if isinstance(policy, np.ndarray) else policy
    if not isinstance(entries, list | tuple | range) or len(entries) != world.n_states:
        found = f"{len(entries)} entries" if isinstance(entries, list | tuple) else repr(policy)
        raise ValueError(
            f"{name} must be probabilities of shape {world.shape}, an action for each of the "
            f"{world.n_states} states, or a dict by state; not {found}."
        )
    return _from_entries(name, _labelled(name, list(entries), world), world)


def _labelled(name: str, entries: list[Any], world: World) -> list[Any]:
    """In a list, numbers may be the actions' labels or, as `argmax` gives them, their columns."""
    by_name = look_up(positions(world.actions), entries)
    by_column = look_up(positions(range(world.n_actions)), entries)
    if (by_name == by_column).all():
        return entries
    acts = np.flatnonzero(~world.idle)
    labels_fit, columns_fit = (
        ((a[acts] >= 0) & world.available[acts, a[acts]]).all() for a in (by_name, by_column)
    )
    if labels_fit and columns_fit and (by_name != by_column)[acts].any():
        raise ValueError(
            f"The numbers in {name} could be the actions' labels or their columns. "
            "Give a dict {state: action}, or an (S, A) array such as rl.greedy(Q)."
        )
    return [world.actions[a] for a in by_column] if columns_fit else entries


def _from_entries(name: str, entries: list[Any], world: World) -> Table:
    """A state's entry is an action, {action: probability}, a row, or None."""
    table, known = np.zeros(world.shape), positions(world.actions)
    chosen = look_up(known, entries)
    table[chosen >= 0, chosen[chosen >= 0]] = 1
    for s in np.flatnonzero(chosen < 0):
        try:
            table[s] = _row(entries[s], known, world.available[s])
        except ValueError as error:
            if not world.idle[s]:
                raise ValueError(f"{name}, in {world.name(s)}: {error}") from None
    return table


def _row(entry: Any, known: dict[Any, int], available: Mask) -> Table:
    row = np.zeros(len(known))
    if isinstance(entry, list | tuple | np.ndarray) and np.ndim(entry):
        if len(entry) > len(row) or available[len(entry) :].any():
            raise ValueError(f"{entry!r} is neither an action nor a row of shape {row.shape}.")
        row[: len(entry)] = checks.array("the row", entry)
    elif isinstance(entry, Mapping):
        for action, chance in entry.items():
            if action in known:
                row[known[action]] = checks.number("a probability", chance, 0, 1 + SUM_TOLERANCE)
            elif chance != 0:
                raise ValueError(f"{action!r} is not an action.")
    elif entry is not None:
        raise ValueError(f"{entry!r} is not an action.")
    return row


def _shares(weights: np.ndarray, whole: float = 1) -> Table:
    """`whole`, divided along each row in proportion to `weights`. A row of zeros stays so."""
    totals = weights.sum(axis=-1, keepdims=True)
    return whole * weights / np.where(totals > 0, totals, 1)
