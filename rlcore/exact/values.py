"""The exact values of a given policy."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy.sparse import csr_array

from rlcore._engine import checks
from rlcore._engine.graphs import components, reached
from rlcore.arrays import Indices, Mask, Table
from rlcore.exact.linear import LONGEST, ROUNDING, solve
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
    r, P = by_state(mdp, chance * mdp.reward), onward_matrix(mdp, chance)
    v: Table = np.zeros(mdp.n_states)
    unknown: Mask = np.ones(mdp.n_states, bool)
    if mdp.gamma == 1:
        v, unknown = _endless(mdp, P, chance)
    v[unknown], steps = solve(mdp.gamma * P[unknown][:, unknown], r[unknown])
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


def onward_matrix(mdp: MDP, weight: Table) -> csr_array:
    """Entry (s, s′) sums `weight` over the outcomes that lead from s to s′ without ending."""
    used = (weight != 0) & ~mdp.terminated
    edges = mdp.state[used], mdp.next_state[used]
    return csr_array((weight[used], edges), shape=(mdp.n_states, mdp.n_states))


def _endless(mdp: MDP, P: csr_array, chance: Table) -> tuple[Table, Mask]:
    """Values that follow from loops with no way out, and the states that are left to solve."""
    possible, (tails, heads) = chance > 0, P.nonzero()
    loop = components(tails, heads, mdp.n_states)
    leaves = by_state(mdp, possible & mdp.terminated) > 0
    leaves[tails[loop[tails] != loop[heads]]] = True
    trapped = ~np.isin(loop, loop[leaves])
    gains, loses = (
        trapped & np.isin(loop, loop[mdp.state[possible & paid]])
        for paid in (mdp.reward > 0, mdp.reward < 0)
    )
    if (both := gains & loses).any():
        r, size = (by_state(mdp, chance * R)[both] for R in (mdp.reward, abs(mdp.reward)))
        drift = _drift(P[both][:, both], loop[both], r, size)
        gains[both], loses[both] = ~(drift < 0), ~(drift > 0)
    gains, loses = reached(heads, tails, gains), reached(heads, tails, loses)
    if (gains & loses).any():
        raise _no_sum(mdp.name((gains & loses).argmax()))
    return np.select([gains, loses], [np.inf, -np.inf], 0.0), ~(trapped | gains | loses)


def _drift(P: csr_array, loop: Indices, r: Table, size: Table) -> Table:
    """The long-run reward per step in each state's closed loop; 0 if it is lost in rounding.

    It is the g of h + g = r + Ph. One h in each loop may be set to 0, so g takes its place.
    """
    _, first, loop = np.unique(loop, return_index=True, return_inverse=True)
    states = np.arange(len(r))
    is_first = states == first[loop]
    x = solve(
        P.multiply(~is_first) - csr_array((1.0 * ~is_first, (states, first[loop])), P.shape), r
    )[0]
    scale = np.zeros(len(first))
    np.maximum.at(scale, loop, abs(x) + size)
    return np.where(abs(x[first]) > ROUNDING * scale, x[first], 0)[loop]


def _no_sum(where: str) -> ValueError:
    return ValueError(
        f"From {where} this policy can go on for ever, with rewards of both signs and neither "
        "sure to prevail, so the undiscounted return has no sum. Use gamma < 1."
    )
