"""The exact variance of ordinary importance sampling."""

from typing import Any

import numpy as np

from rlcore._engine.graphs import components, reached
from rlcore.arrays import Mask, Table
from rlcore.exact.linear import ROUNDING, solve
from rlcore.exact.values import by_state, later, leading_to, onward_edges
from rlcore.mdp import MDP, as_mdp
from rlcore.policies import as_policy, require_coverage


def ordinary_is_variance(mdp: MDP, target: Any, behaviour: Any) -> Table:
    """Var_b[ρG] for one episode from each state; `inf` where it diverges.

    First-visit ordinary IS averages n such terms, so its variance is this over n. Because
    ρG = ρ₀ρ′(R + γG′), with ρ′ and G′ taken from the next state, each variance obeys a Bellman
    equation: what the first step adds, and then the rest. No large moments are subtracted.
    """
    pi, b = as_policy("target", target, as_mdp(mdp)), as_policy("behaviour", behaviour, mdp)
    require_coverage(mdp, pi, b)
    counts = (b > 0) & ~_never_followed(mdp, pi, b)[:, None]
    ratios = np.divide(pi, b, out=np.zeros(mdp.shape), where=counts)
    rho = np.where(abs(ratios - 1) < ROUNDING, 1, ratios).flat[mdp.pair]
    chance, R, gamma = b.flat[mdp.pair] * mdp.probability, mdp.reward, mdp.gamma

    def total(weight: Table, term: Table) -> Table:
        return by_state(mdp, np.where(weight > 0, weight * term, 0))

    with np.errstate(invalid="ignore", over="ignore"):
        once, twice = chance * rho, chance * rho**2
        lost = _series(mdp, once, (pi * ~counts).sum(axis=1))  # 1 − E[ρ], which is usually 0
        kept = 1 - later(mdp, lost)
        mean = _series(mdp, gamma * once, total(once, R * kept))
        ahead = later(mdp, mean, gamma)
        rho_surprise = rho * kept - (1 - lost[mdp.state])
        surprise = np.where(rho > 0, rho * (R * kept + ahead), 0) - mean[mdp.state]
        var_rho = _series(mdp, twice, total(chance, rho_surprise**2))

        twice = np.where(_returns_nothing(mdp, once > 0, mean, ahead), 0, twice)
        first = total(chance, rho_surprise * surprise) + total(twice, later(mdp, var_rho, R))
        covariance = _series(mdp, gamma * twice, first)
        rest = later(mdp, var_rho, R**2) + later(mdp, covariance, 2 * gamma * R)
        variance = _series(mdp, gamma**2 * twice, total(chance, surprise**2) + total(twice, rest))
        return np.where(np.isfinite(variance), np.maximum(variance, 0), np.inf)


def _never_followed(mdp: MDP, pi: Table, b: Table) -> Mask:
    """The states from which b is sure to end and π never does, so that ρ is always 0."""
    by_pi, by_b = pi.flat[mdp.pair] > 0, b.flat[mdp.pair] > 0
    pi_ends, b_ends = (
        leading_to(mdp, taken, by_state(mdp, taken & mdp.terminated) > 0) for taken in (by_pi, by_b)
    )
    return ~pi_ends & ~leading_to(mdp, by_b, ~b_ends)


def _returns_nothing(mdp: MDP, possible: Mask, mean: Table, ahead: Table) -> Mask:
    """The outcomes after which the rewards always cancel, so that no ratio can matter."""
    G, rounding = mdp.reward + ahead, ROUNDING * (abs(mdp.reward) + abs(ahead))
    surprises = possible & (abs(G - mean[mdp.state]) > rounding)
    varies = leading_to(mdp, possible, by_state(mdp, surprises) > 0)
    return np.isfinite(G) & (abs(G) <= rounding) & (mdp.terminated | ~varies[mdp.next_state])


def _series(mdp: MDP, weight: Table, c: Table) -> Table:
    """Solve x(s) = c(s) + Σ weight × x(S′); `inf` where the series diverges."""
    if not c.any():
        return c
    K = onward_edges(mdp, weight)
    tails, heads, _ = K
    matters = reached(heads, tails, c != 0)
    loop = components(tails, heads, mdp.n_states)
    inner = (loop[tails] == loop[heads]) & matters[tails]
    # A loop converges just when its series for c = 1 solves to positive numbers, however large.
    # The nudge settles a loop on the brink, which would make the system singular.
    nudged = K._replace(weights=(1 + ROUNDING) * K.weights)
    steps = solve(nudged.take(inner), np.zeros(mdp.n_states))[1]
    explodes = reached(heads, tails, ~np.isfinite(c) | ~(steps > 0.5))

    x, unknown = np.where(explodes, np.inf, 0), matters & ~explodes
    x[unknown] = solve(K.among(unknown), c[unknown])[0]
    return x
