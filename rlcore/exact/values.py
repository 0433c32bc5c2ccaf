"""The exact values of a given policy."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from rlcore._engine import checks
from rlcore._engine.graphs import components, reached
from rlcore.arrays import Indices, Mask, Table
from rlcore.exact.linear import LONGEST, ROUNDING, Edges, solve
from rlcore.mdp import MDP, as_mdp
from rlcore.policies import as_policy


def backup(mdp: MDP, v: ArrayLike) -> Table:
    """One step of look-ahead: E[R + γ v(S′) | s, a] for every pair, or −inf if unavailable."""
    v = checks.array("v", v, (as_mdp(mdp).n_states,))
    q = by_pair(mdp, mdp.probability * (mdp.reward + later(mdp, v, mdp.gamma)))
    return np.where(mdp.available, q, -np.inf)


def v_pi(mdp: MDP, policy: Any) -> Table:
    """Solve v = r + γPv. With γ = 1, a state that can fall into a paying loop is worth ±inf."""
    chance = as_policy("policy", policy, as_mdp(mdp)).flat[mdp.pair] * mdp.probability
    r, P = by_state(mdp, chance * mdp.reward), onward_edges(mdp, chance)
    v: Table = np.zeros(mdp.n_states)
    unknown: Mask = np.ones(mdp.n_states, bool)
    if mdp.gamma == 1:
        v, unknown = _endless(mdp, P, chance)
    K = P._replace(weights=mdp.gamma * P.weights)
    v[unknown], steps = solve(K.among(unknown), r[unknown])
    if not (sound := (steps > 0.5) & (steps < LONGEST)).all():
        raise ValueError(
            f"From {mdp.name(np.flatnonzero(unknown)[sound.argmin()])} this policy takes over "
            f"{LONGEST:g} steps to end, so its value cannot be computed accurately. "
            "Use a smaller gamma."
        )
    return v


def q_pi(mdp: MDP, policy: Any) -> Table:
    q = backup(mdp, v_pi(mdp, policy))
    if np.isnan(q).any():
        raise _no_sum(mdp.name(*np.argwhere(np.isnan(q))[0]))
    return q


def later(mdp: MDP, x: Table, times: Any = 1.0) -> Table:
    """times × x(S′) for each outcome, taking x as 0 at the end and 0 × inf as 0."""
    return times * np.where(mdp.terminated | (times == 0), 0, x[mdp.next_state])


def by_state(mdp: MDP, terms: np.ndarray) -> Table:
    """A term for each outcome, summed over the outcomes of each state."""
    return np.bincount(mdp.state, terms, mdp.n_states).astype(float)


def by_pair(mdp: MDP, terms: np.ndarray) -> Table:
    return np.bincount(mdp.pair, terms, mdp.available.size).astype(float).reshape(mdp.shape)


def leading_to(mdp: MDP, possible: Mask, goals: Mask) -> Mask:
    """The states from which the `possible` outcomes can lead to one of the states `goals`."""
    used = possible & ~mdp.terminated
    return reached(mdp.next_state[used], mdp.state[used], goals)


def onward_edges(mdp: MDP, weight: Table) -> Edges:
    """An edge for each outcome that has some weight and does not end the episode."""
    return Edges(mdp.state, mdp.next_state, weight).take((weight != 0) & ~mdp.terminated)


def _endless(mdp: MDP, P: Edges, chance: Table) -> tuple[Table, Mask]:
    """Values that follow from loops with no way out, and the states that are left to solve."""
    possible, (tails, heads, _) = chance > 0, P
    loop = components(tails, heads, mdp.n_states)
    leaves = by_state(mdp, possible & mdp.terminated) > 0
    leaves[tails[loop[tails] != loop[heads]]] = True
    trapped = ~np.isin(loop, loop[leaves])
    if not trapped.any():
        return np.zeros(mdp.n_states), ~trapped
    gains, loses = (
        trapped & np.isin(loop, loop[mdp.state[possible & paid]])
        for paid in (mdp.reward > 0, mdp.reward < 0)
    )
    if (both := gains & loses).any():
        r, size = (by_state(mdp, chance * R)[both] for R in (mdp.reward, abs(mdp.reward)))
        drift = _drift(P.among(both), loop[both], r, size)
        gains[both], loses[both] = ~(drift < 0), ~(drift > 0)
    gains, loses = reached(heads, tails, gains), reached(heads, tails, loses)
    if (gains & loses).any():
        raise _no_sum(mdp.name((gains & loses).argmax()))
    return np.select([gains, loses], [np.inf, -np.inf], 0.0), ~(trapped | gains | loses)


def _drift(P: Edges, loop: Indices, r: Table, size: Table) -> Table:
    """The long-run reward per step in each state's closed loop; 0 if it is lost in rounding.

    It is the g of h + g = r + Ph. One h in each loop may be set to 0, so g takes its place.
    """
    _, first, loop = np.unique(loop, return_index=True, return_inverse=True)
    states = np.arange(len(r))
    is_first = states == first[loop]
    to_h = P.take(~is_first[P.heads])
    to_g = Edges(states, first[loop], -np.ones(len(r))).take(~is_first)
    x = solve(Edges._make(map(np.append, to_h, to_g)), r)[0]
    scale = np.zeros(len(first))
    np.maximum.at(scale, loop, abs(x) + size)
    return np.where(abs(x[first]) > ROUNDING * scale, x[first], 0)[loop]


def _no_sum(where: str) -> ValueError:
    return ValueError(
        f"From {where} this policy can go on for ever, with rewards of both signs and neither "
        "sure to prevail, so the undiscounted return has no sum. Use gamma < 1."
    )
