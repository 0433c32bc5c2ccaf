"""Walks through a world without chance: typed as arrows, or chosen by greedy policies."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from rlcore._engine import checks
from rlcore.arrays import Mask, Table
from rlcore.logs import Log, Step
from rlcore.mdp import MDP, as_mdp


class Walks(NamedTuple):
    """One entry for each table."""

    returns: Table  # undiscounted; −inf for a loop, so that it ranks last in a median
    loops: Mask  # the walk never ends
    visited: Mask  # with one more axis: the states that the walk acts from


def greedy_walks(mdp: MDP, tables: ArrayLike) -> Walks:
    """Walk from the start by each table of a stack (..., S, A), taking its first best action.

    That is the lowest-numbered of the available actions whose value is exactly the greatest.
    """
    _require_no_chance(mdp)
    Q = checks.array("tables", tables)
    if Q.shape[-2:] != mdp.shape:
        raise ValueError(f"Each table must have shape {mdp.shape}, but the stack is {Q.shape}.")
    stack, Q = Q.shape[:-2], Q.reshape(-1, *mdp.shape)
    returns, loops = np.zeros(len(Q)), np.ones(len(Q), bool)
    visited = np.zeros(Q.shape[:2], bool)
    walker, state = np.arange(len(Q)), np.full(len(Q), mdp.start.argmax())
    while len(walker):
        visited[walker, state] = True
        available = mdp.available[state]
        values = np.where(available, Q[walker, state], -np.inf)
        best = available & ~(values < values.max(axis=1, keepdims=True))
        i = np.searchsorted(mdp.pair, state * mdp.n_actions + best.argmax(axis=1))
        returns[walker] += mdp.reward[i]
        ended, state = mdp.terminated[i], mdp.next_state[i]
        loops[walker[ended]] = False
        onward = ~ended & ~visited[walker, state]
        walker, state = walker[onward], state[onward]
    returns[loops] = -np.inf
    return Walks(
        returns.reshape(stack), loops.reshape(stack), visited.reshape(*stack, mdp.n_states)
    )


def walk(mdp: MDP, *episodes: str, actions: str = "↑→↓←↗↘↙↖") -> Log:
    """The log of these moves from the start, in a world where nothing is left to chance."""
    _require_no_chance(mdp)
    return Log.from_steps(mdp, [_steps(mdp, moves, actions) for moves in episodes])


def _steps(mdp: MDP, moves: str, actions: str) -> list[Step]:
    state, steps = int(mdp.start.argmax()), []
    for move in moves:
        if move not in actions[: mdp.n_actions]:
            raise ValueError(f"{move!r} is not a move. Use {' '.join(actions[: mdp.n_actions])}.")
        action = actions.index(move)
        if not mdp.available[state, action]:
            raise ValueError(f"{move!r} is not available in {mdp.name(state)}.")
        i = np.searchsorted(mdp.pair, state * mdp.n_actions + action)
        reward, arrival, ended = mdp.reward[i], int(mdp.next_state[i]), bool(mdp.terminated[i])
        steps.append(Step(state, action, float(reward), arrival, ended))
        state = arrival
    return steps


def _require_no_chance(mdp: MDP) -> None:
    if len(as_mdp(mdp).pair) != mdp.available.sum() or mdp.start.max() < 1:
        raise ValueError(
            "A walk needs a world without chance: one start, and one outcome for each move. "
            "Elsewhere use rl.sample, or rl.exact.v_pi(mdp, rl.greedy(Q))."
        )
