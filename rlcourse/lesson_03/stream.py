"""Returns that arrive one at a time, and how many numbers it takes to keep their average."""

import numpy as np
from matplotlib.axes import Axes

from rlcore.arrays import Table
from rlcore.teaching.pictures import colours
from rlcore.teaching.pictures.charts import boxes, curve
from rlcore.teaching.pictures.panels import Axis, Panel

ABREAST = 15


def memory_panel(title: str, room: int) -> Panel:
    """With `room` for so many numbers."""
    rows = -(-room // ABREAST)
    return Panel(title, Axis(None, 0, ABREAST), Axis(None, rows, 0), width=0.56, height=rows)


def draw_memory(ax: Axes, numbers: int, color: str) -> None:
    """A tile for each number."""
    row, column = np.divmod(np.arange(numbers), ABREAST)
    boxes(ax, column + 0.08, row + 0.08, 0.84, 0.84, fc=color, lw=0)


def draw_stream(ax: Axes, weights: Table, returns: Table, batch: Table, updated: Table) -> None:
    """A disc for each return, hollow once it is past, under both estimates after each one."""
    k, areas = np.arange(1, len(returns) + 1), 12 + 70 * weights
    ax.scatter(k[:-1], returns[:-1], areas[:-1], "none", edgecolors=colours.BEHAVIOUR)
    ax.scatter(k[-1:], returns[-1:], areas[-1:], colours.BEHAVIOUR, zorder=3)
    curve(ax, [], [], colours.BEHAVIOUR, "newest return", linestyle="", marker="o", markersize=11)
    curve(ax, k, batch, colours.MUTED, "recomputed", linewidth=9, alpha=0.35)
    curve(ax, k, updated, colours.WEIGHTED, "updated", marker="o", markevery=[-1], zorder=4)
