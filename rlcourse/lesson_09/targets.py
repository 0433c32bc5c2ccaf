"""Every value that a target can take in a corridor of three decisions, given a perfect table."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

import rlcore as rl
from rlcore.arrays import Table

CORRIDOR = rl.worlds.corridor(decisions=3)
# All eight cases: two actions from b, and one imagined from π.
A, A2, IMAGINED = np.indices((2, 2, 2)).reshape(3, -1)
R, R2 = A, A2  # right is action 1, and pays 1


class Target(NamedTuple):
    roles: tuple[str, ...]  # where each action comes from
    words: str  # what is added to R
    ahead: Callable[[Table, Table], Table]  # the same in each case, from Q and π


TARGETS = {
    "TD(0) for V": Target(("b", "mean"), "V(S′)", lambda Q, pi: pi @ Q[1]),
    "Sarsa": Target(("given", "b"), "Q(S′, A′)", lambda Q, pi: Q[1, A2]),
    "imagined action": Target(("given", "π"), "Q(S′, Ã)", lambda Q, pi: Q[1, IMAGINED]),
    "Expected Sarsa": Target(("given", "mean"), "Σ π(a|S′) Q(S′, a)", lambda Q, pi: pi @ Q[1]),
    "Q-learning": Target(("given", "max"), "max Q(S′, ·)", lambda Q, pi: Q[1].max()),
    "two-step Q-learning": Target(
        ("given", "b", "max"), "(R′ + max Q(S″, ·))", lambda Q, pi: R2 + Q[2].max()
    ),
}
CUT = Target(
    ("given", "cut", "max"),
    "R′ + max Q(S″, ·), or if cut, R + max Q(S′, ·)",
    lambda Q, pi: np.where(Q[1, A2] == Q[1].max(), R2 + Q[2].max(), Q[1].max()),
)


class Trial:
    """A target, with or without a ratio on each of its first two actions."""

    def __init__(
        self, title: str, target: Target, first: bool = False, second: bool = False
    ) -> None:
        self.title, self.target, self.first, self.second = title, target, first, second
        self.pi = np.array([0, 1] if "max" in target.roles else [0.2, 0.8])
        self.Q = rl.exact.q_pi(CORRIDOR, rl.everywhere(CORRIDOR, self.pi))
        self.given = target.roles[0] == "given"
        self.truth = self.Q[0, 1] if self.given else self.pi @ self.Q[0]

    def cases(self, b_right: float) -> tuple[Table, Table]:
        """The target in each case, and its chance. A ratio weighs all that follows its action."""
        pi, b = self.pi, np.array([1 - b_right, b_right])
        drawn = IMAGINED if self.target.roles[1] == "π" else A2
        rho, rho2 = (pi / b)[A] if self.first else 1, (pi / b)[drawn] if self.second else 1
        chance = (A == 1 if self.given else b[A]) * b[A2] * pi[IMAGINED]
        return rho * (R + rho2 * self.target.ahead(self.Q, pi)), chance


ONE_AT_A_TIME = (
    Trial("Sarsa, as on paper", TARGETS["Sarsa"]),
    Trial("Weigh the sampled action", TARGETS["Sarsa"], second=True),
    Trial("Or compute it: Expected Sarsa", TARGETS["Expected Sarsa"]),
    Trial("Make π greedy: Q-learning", TARGETS["Q-learning"]),
    Trial("Weigh the given action, to be safe?", TARGETS["Q-learning"], first=True),
    Trial("Take a second real step", TARGETS["two-step Q-learning"]),
    Trial("Repair it with a ratio", TARGETS["two-step Q-learning"], second=True),
    Trial("Or cut the backup when b strays", CUT),
)
