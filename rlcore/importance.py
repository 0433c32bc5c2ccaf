"""Importance sampling: the values of a target policy π, from episodes of a behaviour policy b.

First for a whole log at once, then one episode at a time.
"""

from typing import Any, NamedTuple

import numpy as np

from rlcore import rules as rl
from rlcore._engine import checks
from rlcore._engine.compiling import jitable
from rlcore.arrays import Indices
from rlcore.logs import Log
from rlcore.logs.tallies import Tally


@jitable
def add_episode(
    visit: Indices,
    R: rl.Table,
    ratio: rl.Table,
    gamma: float,
    sum_rho_G: rl.Weights,
    sum_rho: rl.Weights,
) -> None:
    """`visit[t]` is the state or pair that step t counts for.

    For V, `ratio[t]` is that of A[t]. Q takes A[t] as given, so there it is that of A[t + 1].
    """
    G, rho = 0.0, rl.weight(1)
    for t in range(len(visit) - 1, -1, -1):
        G = R[t + 1] + gamma * G
        rho *= ratio[t]
        sum_rho_G[visit[t]] += rho * G
        sum_rho[visit[t]] += rho


@jitable
def add_episode_per_decision(
    visit: Indices, R: rl.Table, ratio: rl.Table, gamma: float, sum_G: rl.Weights, _: rl.Weights
) -> None:
    """No reward is weighed by a later action. For V, R comes weighed by its own action."""
    G = rl.weight(0)
    for t in range(len(visit) - 1, -1, -1):
        G = rl.weight(R[t + 1]) + G * (gamma * ratio[t])
        sum_G[visit[t]] += G


def ordinary_is(
    log: Log,
    target: Any,
    behaviour: Any = None,
    of: str = "q",
    visits: str = "every",
    *,
    check_coverage: bool = True,
) -> rl.Table:
    """Σ ρG over the number of visits. NaN where there was no visit."""
    sum_rho_G, _ = Tally(log, target, behaviour, check_coverage).sums(add_episode, of, visits)
    return sum_rho_G.mean()


def weighted_is(
    log: Log,
    target: Any,
    behaviour: Any = None,
    of: str = "q",
    visits: str = "every",
    *,
    check_coverage: bool = True,
) -> rl.Table:
    """Σ ρG over Σ ρ. NaN where every weight was 0."""
    sum_rho_G, sum_rho = Tally(log, target, behaviour, check_coverage).sums(add_episode, of, visits)
    return sum_rho_G.over(sum_rho)


def per_decision_is(
    log: Log,
    target: Any,
    behaviour: Any = None,
    of: str = "q",
    visits: str = "every",
    *,
    check_coverage: bool = True,
) -> rl.Table:
    """Ordinary IS in which each reward is weighed only by the actions that came before it."""
    tally = Tally(log, target, behaviour, check_coverage)
    sum_G, _ = tally.sums(add_episode_per_decision, of, visits, weigh_rewards=True)
    return sum_G.mean()


class Samples(NamedTuple):
    """One entry for each episode, seen from its first state."""

    rho: rl.Table
    G: rl.Table
    per_decision: rl.Table


def episode_samples(
    log: Log, target: Any, behaviour: Any = None, *, check_coverage: bool = True
) -> Samples:
    """The ratio, discounted return and per-decision return of each whole episode.

    These are plain floats, to draw and to average: a ratio beyond 1e308 is `inf`.
    """
    tally = Tally(log, target, behaviour, check_coverage)
    rho, per_decision = np.empty((2, len(log)))
    for episodes, part, ratio in tally.parts():
        _, sum_rho = tally.of_episodes(add_episode, part, ratio)
        sum_G, _ = tally.of_episodes(add_episode_per_decision, part, ratio, weigh_rewards=True)
        rho[episodes], per_decision[episodes] = sum_rho.totals(), sum_G.totals()
    return Samples(rho, log.discounted_returns, per_decision)


@rl.learner(counts="C")
def weighted_is_q(env: rl.Env, Q: rl.Table, C: rl.Weights, pi: rl.Table, gamma: float) -> None:
    """Every-visit weighted IS for Q, as a running mean."""
    S, A, R, T = env.episode(Q)
    G = rl.expected(Q, S[T], pi)  # 0, unless the episode was cut
    W = rl.weight(1)
    for t in range(T - 1, -1, -1):
        s, a = S[t], A[t]
        G = R[t + 1] + gamma * G
        C[s, a] += W
        Q[s, a] += W / C[s, a] * (G - Q[s, a])
        if pi[s, a] == 0:  # every earlier weight would be 0
            break
        W *= pi[s, a] / env.b[t]


@rl.learner(counts="C")
def weighted_is_v(
    env: rl.Env, V: rl.Table, C: rl.Weights, pi: rl.Table, b: rl.Table, gamma: float
) -> None:
    """Every-visit weighted IS for V, where the step's own action is weighed too."""
    S, A, R, T = env.episode(b)
    G = V[S[T]]  # 0, unless the episode was cut
    W = rl.weight(1)
    for t in range(T - 1, -1, -1):
        s, a = S[t], A[t]
        if pi[s, a] == 0:  # this weight and all earlier ones are 0
            break
        W *= pi[s, a] / env.b[t]
        G = R[t + 1] + gamma * G
        C[s] += W
        V[s] += W / C[s] * (G - V[s])


def IncrementalIS(target: Any, of: str = "q") -> rl.Learner:
    """Every-visit weighted importance sampling, one episode at a time, for `"q"` or `"v"`."""
    for_q = checks.choice("of", of, "q", "v") == "q"
    return (weighted_is_q if for_q else weighted_is_v)(target=target)


@rl.learner
def constant_alpha_mc(
    env: rl.Env, V: rl.Table, memo: rl.Table, pi: rl.Table, b: rl.Table, gamma: float, alpha: float
) -> None:
    """V moves a fraction α towards ρG."""
    S, A, R, T = env.episode(b)
    G = V[S[T]]  # 0, unless the episode was cut
    rho = rl.weight(1)
    for t in range(T - 1, -1, -1):
        G = R[t + 1] + gamma * G
        rho *= pi[S[t], A[t]] / env.b[t]
        memo[t] = (rho * G).value()
    for t in range(T):
        alpha = env.step_size(S[t])
        V[S[t]] += alpha * (memo[t] - V[S[t]])


def ConstantAlphaMC(target: Any, alpha: rl.Rate) -> rl.Learner:
    """Ordinary importance sampling that forgets, for the V of `target`."""
    return constant_alpha_mc(alpha, target=target)
