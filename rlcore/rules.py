"""The names that a learning rule may use. `import rlcore as rl` has them all.

A *rule* is a function that learns from one episode. Its parameters say what it is handed:

    env      the world: see `Env`             gamma   the discount
    Q or V   the table being learned          alpha   this episode's step size
    pi, b    the target and behaviour         E       eligibility traces: see `Traces`
    N, C     counts and summed weights        memo    scratch space, a float for each step

Any other name with a capital is one more table, shaped like Q or V, and any other name is a
setting. Tables start at 0, but Q, V, Q1 and Q2 start at `init`. In a rule that calls `weight`, C
holds weights. S2 and A2 are the textbook's S′ and A′.
"""

import math
from typing import Any

from rlcore._engine.acting import argmax, best, expected
from rlcore._engine.eligibility import Traces
from rlcore._engine.learners import Learner, learner
from rlcore._engine.schedules import Rate
from rlcore._engine.weights import Weights, weight
from rlcore.arrays import Table
from rlcore.env import Env

UNTRIED: Any = -math.inf  # an action without a value cannot beat one that has a value

__all__ = [
    "UNTRIED",
    "Env",
    "Learner",
    "Rate",
    "Table",
    "Traces",
    "Weights",
    "argmax",
    "best",
    "expected",
    "learner",
    "weight",
]
