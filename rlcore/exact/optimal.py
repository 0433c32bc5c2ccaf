"""Optimal values, by policy iteration."""

from contextlib import suppress
from dataclasses import replace

import numpy as np

from rlcore._engine import checks
from rlcore._engine.graphs import components
from rlcore._engine.outcomes import Outcomes
from rlcore.arrays import Indices, Mask, Table
from rlcore.exact.linear import ROUNDING
from rlcore.exact.routes import can_stay, towards, way_out
from rlcore.exact.values import backup, by_pair, later, v_pi
from rlcore.mdp import MDP, as_mdp, assemble
from rlcore.policies import TIE, epsilon_greedy, uniform

SWEEPS = 40  # cheap backups between exact evaluations; they save most of the evaluations


def v_star(mdp: MDP) -> Table:
    """With γ = 1, a state that cannot avoid losing for ever is worth −inf."""
    if as_mdp(mdp).gamma < 1:
        return _policy_iteration(mdp, mdp.available.argmax(axis=1))
    # Undiscounted, it must start from a policy that ends. Collecting 0 for ever is as good as that.
    free = mdp.available & (by_pair(mdp, (mdp.reward != 0) | mdp.terminated) == 0)
    mdp = _with_exit(mdp, can_stay(mdp, free))
    actions, escapes = way_out(mdp)
    _require_losing_loops(mdp, ~escapes)
    return _policy_iteration(mdp, actions)


def q_star(mdp: MDP) -> Table:
    """The best actions of a state tie exactly, and the others are lower by more than rounding."""
    v = v_star(mdp)
    q, best = backup(mdp, v), _best(mdp, v)
    if 0 < mdp.gamma < 1 and not mdp.terminated.all():
        # Far from anything of note, every value rounds to that of the usual reward for ever.
        # Measured from there, the values keep their digits, and the actions can still be ranked.
        usual = float(np.median(mdp.reward[~mdp.terminated]))
        for_ever = usual / (1 - mdp.gamma)
        if (far := (abs(v - for_ever) < 1e-6 * abs(for_ever)) & (best.sum(axis=1) > 1)).any():
            shifted = replace(mdp, reward=mdp.reward - np.where(mdp.terminated, for_ever, usual))
            best[far] = _best(shifted, v_star(shifted))[far]
    top = q.max(axis=1, keepdims=True)
    return np.where(best, top, np.minimum(q, top - 2 * TIE * abs(top)))


def best_epsilon_soft(mdp: MDP, epsilon: float) -> Table:
    """The best of the policies that give each of the m available actions ε/m or more.

    It is ε-greedy for the optimal values of a world that itself swaps the chosen action for a
    random one with probability ε.
    """
    epsilon, m = checks.number("epsilon", epsilon, 0, 1), as_mdp(mdp).n_actions
    with checks.memory(100 * mdp.available.sum(axis=1)[mdp.state].sum(), "the number of actions"):
        outcome, chosen = np.nonzero(mdp.available[mdp.state])
        copies, pair = mdp.outcomes.take(outcome), mdp.state[outcome] * m + chosen
        share = epsilon * uniform(mdp).flat[copies.pair] + (1 - epsilon) * (pair == copies.pair)
        swapped = copies._replace(pair=pair, probability=share * copies.probability)
        shaky = assemble(mdp.states, mdp.actions, swapped, mdp.start, mdp.gamma)
        return epsilon_greedy(q_star(shaky), epsilon, available=mdp.available)


def _policy_iteration(mdp: MDP, actions: Indices) -> Table:
    states, may_leap = np.arange(mdp.n_states), True
    while True:
        v = ahead = _values(mdp, actions)
        if np.isposinf(v).any():
            raise ValueError(
                f"From {mdp.name(v.argmax())} an agent can go round a loop that pays a reward, so "
                "with gamma = 1 the optimal value may have no limit. Use gamma < 1."
            )
        rounding, before = _rounding(mdp, v), actions
        for sweep in range(SWEEPS):
            q = backup(mdp, ahead)
            best = q.argmax(axis=1)
            # A gain within rounding is a tie, and a tie must not change the action.
            margin = np.maximum(rounding[states, best], rounding[states, actions])
            better = q[states, best] > q[states, actions] + margin
            if sweep == 0 and not better.any():
                return v
            actions = np.where(better, best, actions)
            ahead = q[states, actions]
        if may_leap and better.any():
            swept, actions = actions, _leap(mdp, actions, actions != before)
            may_leap = (actions != swept).sum() > SWEEPS


def _leap(mdp: MDP, actions: Indices, improved: Mask) -> Indices:
    """Good news travels one step in a sweep. Try sending poorer states straight towards it."""
    with suppress(ValueError):  # a trial that has no value is no better
        v = _values(mdp, actions)
        margin = _rounding(mdp, v).max(axis=1)
        heading, arrives = towards(mdp, mdp.available, improved)
        poorer = arrives & ~improved & (v + margin < v[improved].max())
        trial = np.where(poorer, heading, actions)
        return np.where(_values(mdp, trial) > v + margin, trial, actions)
    return actions


def _values(mdp: MDP, actions: Indices) -> Table:
    return v_pi(mdp, mdp.available & (np.arange(mdp.n_actions) == actions[:, None]))


def _rounding(mdp: MDP, v: Table) -> Table:
    """How much of each entry of `backup(mdp, v)` may be rounding."""
    size = abs(mdp.reward) + later(mdp, np.where(np.isinf(v), 0, abs(v)), mdp.gamma)
    return ROUNDING * by_pair(mdp, mdp.probability * size)


def _best(mdp: MDP, v: Table) -> Mask:
    q, rounding = backup(mdp, v), _rounding(mdp, v)
    return q + rounding >= (q - rounding).max(axis=1, keepdims=True)


def _with_exit(mdp: MDP, where: Mask) -> MDP:
    """The world with a last action that ends with 0, in these states."""
    m, state = mdp.n_actions, np.flatnonzero(where)
    ones = np.ones(len(state))
    exits = Outcomes(state * (m + 1) + m, ones, state, 0 * ones, ones > 0)
    outcomes = Outcomes.join([mdp.outcomes._replace(pair=mdp.pair + mdp.state), exits])
    return assemble(mdp.states, range(m + 1), outcomes, mdp.start, mdp.gamma)


def _require_losing_loops(mdp: MDP, trapped: Mask) -> None:
    """Refuse to call trapped states −inf if some loop among them gains, or breaks even.

    Make their rewards a shade better and let them leave at will: such a loop is then worth inf.
    """
    inside = trapped[mdp.state] & ~mdp.terminated
    loop = components(mdp.state[inside], mdp.next_state[inside], mdp.n_states)
    inside &= loop[mdp.state] == loop[mdp.next_state]
    if (inside & (mdp.reward > 0)).any():
        reward = np.where(inside, mdp.reward + 1e-9 * abs(mdp.reward), 0)
        loops = replace(mdp, reward=reward, terminated=~inside)
        everywhere = np.ones(mdp.n_states, bool)
        _policy_iteration(_with_exit(loops, everywhere), np.full(mdp.n_states, mdp.n_actions))
