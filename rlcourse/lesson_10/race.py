"""The world in which DP races TD, and DP's side of the race."""

from collections.abc import Callable, Iterator

import numpy as np

from rlcore.arrays import Table
from rlcore.mdp import MDP

STATES, ACTIONS = 200, 2


def random_world(K: int, seed: int) -> MDP:
    """Each pair leads to K different states, equally likely, each with a reward of its own."""
    rng, pairs = np.random.default_rng(seed), STATES * ACTIONS
    pair, usual_reward = np.arange(pairs).repeat(K), rng.uniform(0, 2, pairs)
    shuffled_states = rng.random((pairs, STATES)).argsort(axis=1)
    return MDP(
        range(STATES),
        range(ACTIONS),
        np.ones((STATES, ACTIONS), bool),
        gamma=0.9,
        pair=pair,
        probability=np.full(len(pair), 1 / K),
        next_state=shuffled_states[:, :K].ravel(),
        reward=usual_reward[pair] + rng.normal(size=len(pair)),
        terminated=np.zeros(len(pair), bool),
        start=np.full(STATES, 1 / STATES),
    )


def outcomes(world: MDP) -> list[np.ndarray]:
    """The probabilities, next states and rewards of a `random_world`, by (state, action, k)."""
    columns = world.probability, world.next_state, world.reward
    return [column.reshape(*world.shape, -1) for column in columns]


def q_value_iteration(
    world: MDP, over_actions: Callable[[Table], float] = np.max
) -> Iterator[Table]:
    """Q after each update of one state, for ever. With `np.mean` it evaluates a coin's policy."""
    p, s2, r = outcomes(world)  # each by state, action and outcome
    Q, V = np.zeros(world.shape), np.zeros(world.n_states)
    while True:
        for s in range(world.n_states):
            Q[s] = (p[s] * (r[s] + world.gamma * V[s2[s]])).sum(axis=1)
            V[s] = over_actions(Q[s])
            yield Q.copy()
