"""The backup diagrams of n-step returns, one to a row, and the weights that blend them."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes

from rlcore.arrays import Table
from rlcore.teaching.pictures import colours
from rlcore.teaching.pictures.charts import boxes
from rlcore.teaching.pictures.panels import Axis, Panel
from rlcore.teaching.pictures.text import write
from rlcourse.pictures.backups import links, nodes


def draw_backup(ax: Axes, y: float, n: int, ends: bool, color: str) -> None:
    """From a pair at x = 0, through n rewards, to the pair at x = n or the end of the episode."""
    links(ax, 0, y, n - 0.4 * ends, y, color)
    nodes(ax, np.arange(n + 1 - ends), y, "action", color)
    nodes(ax, np.arange(1, n + 1 - ends) - 0.4, y, "state", color)
    if ends:
        nodes(ax, [n - 0.4], y, "end", color)


def draw_targets(ax: Axes, rows: Sequence[tuple[str, int, bool, str, str]]) -> None:
    """Each row is a name, n, whether the episode ends there, a colour and the target in symbols."""
    for y, (name, n, ends, color, target) in enumerate(rows):
        write(ax, -0.25, y, name, size=22, color=color, align="right", bold=True)
        draw_backup(ax, y, n, ends, color)
        write(ax, np.arange(n) + 0.3, y - 0.2, [f"R{'₁₂₃₄₅₆₇₈₉'[k]}" for k in range(n)])
        write(ax, n + 0.25 - 0.4 * ends, y, target, size=22, align="left")


def weight_panels(longest: int, heaviest: float) -> tuple[Panel, Panel]:
    steps = tuple(range(1, longest + 1))
    rows = Axis("n", longest + 0.6, 0.4, ticks=steps, names=tuple(map(str, steps)))
    ahead = Axis("steps ahead", -0.3, longest, ticks=(0, *steps))
    most = 0.25 if heaviest <= 0.25 else 1  # two scales only, so that a drag can be followed
    weight = Axis("weight", 0, 1.15 * most, ticks=tuple(np.linspace(0, most, 6).tolist()))
    return (
        Panel("The n-step returns", ahead, rows),
        Panel("Their weights in the λ-return", weight, Axis(None, rows.low, rows.high)),
    )


def draw_weights(left: Axes, right: Axes, weights: Table, tail: float) -> None:
    """The last return reaches the end of the episode, and takes `tail` on top of its weight."""
    n = np.arange(1, len(weights) + 1)
    for row in n.tolist():
        ends = bool(row == n[-1])
        draw_backup(left, row, row, ends, colours.MONTE_CARLO if ends else colours.N_STEP)
    boxes(right, 0, n - 0.35, weights, 0.7, fc=colours.N_STEP, label="its own weight, (1 − λ) λⁿ⁻¹")
    label = "the weight of all larger n"
    boxes(right, weights[-1], n[-1] - 0.35, tail, 0.7, fc=colours.MONTE_CARLO, label=label)
    totals = weights + tail * (n == n[-1])
    gap = 0.013 * right.get_xlim()[1]
    write(right, totals + gap, n, [f"{total:.3f}" for total in totals], align="left")
