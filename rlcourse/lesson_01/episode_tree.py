"""Every episode of a two-decision world: a tree, and beside each leaf its probabilities."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from rlcore.arrays import Table
from rlcore.teaching.pictures import colours
from rlcore.teaching.pictures.charts import boxes
from rlcore.teaching.pictures.panels import Axis, Panel
from rlcore.teaching.pictures.text import readable, write
from rlcourse.pictures.backups import links, nodes

ROWS = np.arange(8)
HEADING = -1.05
LEVELS = (15, 135, 255, 375)  # the x of the root, the first actions, the states and the leaves
RETURN, UNDER_B, RATIO, PRODUCT, UNDER_PI = 425, 475, 705, 770, 1010
BAR = 145  # the length of probability 1
GONE = "#AAAAAA"


def tree_panel() -> Panel:
    return Panel(x=Axis(None, 0, 1050), y=Axis(None, 7.5, -1.4))


def draw_tree(
    ax: Axes, branches: Sequence[Sequence[str]], G: Table, P_b: Table, rho: Table, P_pi: Table
) -> None:
    """Eight leaves, top to bottom. `branches` names the two ways on at each of three levels."""
    seen = P_b > 0
    _draw_branches(ax, branches, seen)
    lost = ~seen & (P_pi > 0)
    boxes(ax, RETURN - 25, ROWS[lost] - 0.46, 1075 - RETURN, 0.92, fc=colours.HIGHLIGHT, lw=0)
    ink = np.where(seen | lost, colours.INK, GONE)
    corrected = np.where(seen, P_b * rho, 0)

    middles = [RETURN, UNDER_B + 60, RATIO, PRODUCT + 80, UNDER_PI]
    headings = ["G", "chance\nunder b", "ratio ρ", "chance under b\n× ρ", "chance\nunder π"]
    tints = [colours.INK, colours.BEHAVIOUR, colours.INK, colours.ORDINARY, colours.TARGET]
    write(ax, middles, HEADING, headings, size=17, color=tints, bold=True)
    write(ax, RETURN, ROWS, map(readable, G), size=20, color=ink)
    ratios = ["none" if np.isnan(ratio) else readable(ratio) for ratio in rho]
    write(ax, RATIO, ROWS, ratios, size=20, color=ink, bold=True)
    write(ax, UNDER_PI, ROWS, _chances(P_pi), size=19, color=ink)
    for left, P, colour in (
        (UNDER_B, P_b, colours.BEHAVIOUR),
        (PRODUCT, corrected, colours.ORDINARY),
    ):
        write(ax, left - 10, ROWS, _chances(P), size=19, color=ink, align="left")
        _bars(ax, left, P, fc=colour, lw=0, alpha=0.8)
    _bars(ax, PRODUCT, P_pi, fc="none", ec=colours.TARGET, lw=2, ls="--")


def _bars(ax: Axes, left: float, P: Table, **style: Any) -> None:
    some = P > 0
    boxes(ax, left + 55, ROWS[some] - 0.3, BAR * P[some], 0.6, **style)


def _chances(P: ArrayLike) -> list[str]:
    return [f"{p:.3f}" if p else "0" for p in np.ravel(P)]


def _draw_branches(ax: Axes, branches: Sequence[Sequence[str]], seen: np.ndarray) -> None:
    """Branches that b's episodes never take are pale."""
    heights = [ROWS.reshape(2**level, -1).mean(axis=1) for level in range(4)]
    for level, names in enumerate(branches):
        x0, x1 = LEVELS[level : level + 2]
        y0, y1 = heights[level].repeat(2), heights[level + 1]
        taken = seen.reshape(len(y1), -1).any(axis=1)
        links(ax, x0, y0, x1, y1, np.where(taken, colours.INK, colours.FAINT))
        y = (y0 + y1) / 2 + np.sign(y1 - y0) * (0.34, 0.42, 0.32)[level]
        x = (x0 + x1) / 2 - (22, 14, 0)[level]
        write(ax, x, y, [*names] * 2**level, size=17, color=np.where(taken, colours.INK, GONE))
    for x, y, kind in zip(LEVELS, heights, ("state", "action", "state", "end"), strict=True):
        nodes(ax, x, y, kind)
    middles = np.add(LEVELS[:-1], LEVELS[1:]) / 2
    write(
        ax, middles, HEADING, ["first\naction", "the\nwind", "second\naction"], size=17, bold=True
    )
