"""Q-learning against Double Q-learning: what each does in state A, and what it believes."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes

import rlcore as rl
from rlcore.arrays import Indices
from rlcore.teaching.pictures import charts, colours
from rlcore.teaching.pictures.panels import Axis, Panel
from rlcourse.lesson_14.casino import LEFT, A

COLOURS = {"Q-learning": colours.Q_LEARNING, "Double Q": colours.DOUBLE_Q}
LATELY = 20  # episodes


def moments(episodes: int) -> Indices:
    """When to keep the tables: often at first, where they change quickly."""
    return np.unique((episodes * np.linspace(0, 1, 40) ** 2).round().astype(int))


def race_panels(episodes: int, lowest: float, highest: float) -> tuple[Panel, Panel]:
    across = Axis("episode", 0, episodes)
    return (
        Panel("What they do", across, Axis("share of runs that go left", 0, 1)),
        Panel("What they believe", across, Axis("Q(A, left)", lowest, highest)),
    )


def draw_race(
    axes: Sequence[Axes], world: rl.MDP, results: Mapping[str, Any], epsilon: float
) -> dict[str, float]:
    """Draw runs of `rl.train`, kept at their `moments`, and return their key numbers."""
    (doing, believing), q_star, numbers = axes, rl.exact.q_star(world), {}
    for name, runs in results.items():
        left, episodes = runs.lengths == 2, runs.lengths.shape[1]  # going right takes one step
        middles, shares = charts.in_blocks(left.mean(axis=0), 150)
        charts.curve(doing, middles, shares[0], COLOURS[name], name)
        charts.spread(believing, moments(episodes), runs.snapshots[:, :, A, LEFT], COLOURS[name])
        numbers[f"{name} goes left, last {LATELY}"] = left[:, -LATELY:].mean()
    ideal = rl.epsilon_greedy(q_star, epsilon, available=world.available)[A, LEFT]
    charts.exact(doing, ideal, "with exact values")
    charts.exact(believing, q_star[A, LEFT])
    return numbers | {"with exact values": ideal}
