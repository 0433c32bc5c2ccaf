"""Exact answers: the only code that computes values from the transition probabilities."""

from rlcore.exact.optimal import best_epsilon_soft, q_star, v_star
from rlcore.exact.values import backup, q_pi, v_pi
from rlcore.exact.variance import ordinary_is_variance

__all__ = [
    "backup",
    "best_epsilon_soft",
    "ordinary_is_variance",
    "q_pi",
    "q_star",
    "v_pi",
    "v_star",
]
