"""Where an agent can get to, and by which actions, whatever the rewards."""

from collections import defaultdict

import numpy as np

from rlcore._engine.graphs import distances
from rlcore.arrays import Indices, Mask
from rlcore.exact.values import by_pair, by_state
from rlcore.mdp import MDP


def can_stay(mdp: MDP, allowed: Mask) -> Mask:
    """The states from which `allowed` pairs are enough, for as long as the episode lasts."""
    used = allowed.flat[mdp.pair] & ~mdp.terminated
    pairs_into = defaultdict(list)
    for pair, to in zip(mdp.pair[used].tolist(), mdp.next_state[used].tolist(), strict=True):
        pairs_into[to].append(pair)
    is_open, ways = allowed.ravel().tolist(), allowed.sum(axis=1).tolist()
    stuck = [state for state in pairs_into if ways[state] == 0]
    while stuck:
        for pair in pairs_into[stuck.pop()]:
            if is_open[pair]:
                is_open[pair], state = False, pair // mdp.n_actions
                ways[state] -= 1
                if ways[state] == 0:
                    stuck.append(state)
    return np.array(ways) > 0


def towards(mdp: MDP, allowed: Mask, goals: Mask | None = None) -> tuple[Indices, Mask]:
    """An allowed action that heads for `goals`, or else for an ending; and where there is one."""
    used = allowed.flat[mdp.pair]
    at_end = -1 if goals is None else mdp.n_states
    goals = by_state(mdp, used & mdp.terminated) > 0 if goals is None else goals
    onward = used & ~mdp.terminated
    steps = distances(mdp.next_state[onward], mdp.state[onward], goals)
    after = np.where(mdp.terminated, at_end, np.minimum(steps[mdp.next_state], mdp.n_states))
    nearer = allowed & (by_pair(mdp, after < steps[mdp.state]) > 0)
    heading = np.where(nearer, by_pair(mdp, mdp.probability * after), np.inf).argmin(axis=1)
    return np.where(nearer.any(axis=1), heading, mdp.available.argmax(axis=1)), np.isfinite(steps)


def way_out(mdp: MDP) -> tuple[Indices, Mask]:
    """An action for each state that ends the episode with probability 1, and where any can."""
    hopeful = mdp.available.sum(axis=1) > 0
    while True:
        risky = by_pair(mdp, ~mdp.terminated & ~hopeful[mdp.next_state]) > 0
        actions, escapes = towards(mdp, mdp.available & ~risky & hopeful[:, None])
        if (escapes == hopeful).all():
            return actions, escapes
        hopeful = can_stay(mdp, mdp.available & escapes[:, None])
