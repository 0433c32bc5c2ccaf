"""Where off-policy Monte Carlo control learns, and what its greedy policies come to."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from rlcore.arrays import Mask, Table
from rlcore.mdp import MDP
from rlcore.teaching.pictures import colours, grids
from rlcore.teaching.pictures.charts import boxes, curve, shade
from rlcore.teaching.pictures.panels import Axis, Panel
from rlcore.teaching.pictures.text import readable, write


def draw_walks(ax: Axes, mdp: MDP, walks: Sequence[Sequence[int]], colour: str) -> None:
    """Many walks on one map, each in its own lane. A step back over old ground drifts sideways."""
    grids.draw_grid(ax, mdp)
    for states, lane in zip(walks, np.linspace(-0.25, 0.25, len(walks)), strict=True):
        x, y = grids.centres(mdp, states)
        repeats = np.array([states[:t].count(s) for t, s in enumerate(states)])
        drift = lane + 0.15 * np.sin(2 * repeats)
        curve(ax, x + drift, y + drift, colour, linewidth=1.6, alpha=0.7)


def draw_updates(ax: Axes, mdp: MDP, updates: Table) -> None:
    """Tint and number each cell by how often it was updated."""
    grids.draw_grid(
        ax, mdp, tint=0.7 * np.sqrt(updates / max(updates.max(), 100)), color=colours.WEIGHTED
    )
    cells = np.flatnonzero(grids.walkable(mdp))
    counts = ["<1" if 0 < n < 1 else f"{n:.0f}" for n in updates[cells]]
    x, y = grids.centres(mdp, cells)
    write(ax, x, y - 0.04, counts, size=min(22, 0.36 * grids.cell_size(ax)))


def draw_tail(ax: Axes, length: float, used: float) -> None:
    """The average episode as a bar, with the part that was learned from at its end."""
    boxes(ax, 0, 0.05, 1, 0.4, fc=colours.FAINT, lw=0)
    boxes(ax, 1 - used / length, 0.05, used / length, 0.4, fc=colours.WEIGHTED, lw=0)
    write(ax, 0, 0.75, f"an average episode: {readable(round(length, 1))} steps", align="left")
    write(ax, 1, 0.75, f"used: {used:.1f}", align="right", color=colours.WEIGHTED, bold=True)


def success_panel(episodes: int) -> Panel:
    across = Axis("episodes", 1, episodes, log=True)
    return Panel("The greedy policy π", across, Axis("share of runs", 0, 1))


def draw_success(ax: Axes, episodes: ArrayLike, arrives: Mask, shortest: Mask) -> None:
    """The share of runs, (run, snapshot), whose greedy policy reaches G, and does so soonest."""
    curve(ax, episodes, arrives.mean(axis=0), colours.MUTED, "π reaches G", clip_on=False)
    curve(
        ax, episodes, shortest.mean(axis=0), colours.WEIGHTED, "by a shortest path", clip_on=False
    )
    shade(ax, episodes, 0, shortest.mean(axis=0), colours.WEIGHTED)
