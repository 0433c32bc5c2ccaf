"""The two doors, each with the crowd of runs that prefer it."""

import numpy as np
from matplotlib.axes import Axes

from rlcore.arrays import Mask
from rlcore.teaching.pictures import colours
from rlcore.teaching.pictures.charts import boxes, curve
from rlcore.teaching.pictures.panels import Axis, Panel
from rlcore.teaching.pictures.text import write

ABREAST, GAP = 20, 0.55


def door_panel(title: str) -> Panel:
    return Panel(title, Axis(None, -7.5, ABREAST * GAP), Axis(None, -1, 10.5))


def draw_door(ax: Axes, pays: str, chosen: Mask, colour: str) -> None:
    """A door, and beside it a dot for each run that has `chosen` it."""
    boxes(ax, -6.5, -0.4, 5, 10, fc=colours.FAINT, ec=colours.INK, lw=2)
    curve(ax, [-2.1], [4], colours.INK, marker="o", markersize=9)
    write(ax, -4, 7, pays, size=24, bold=True)
    row, place = np.divmod(np.arange(chosen.sum()), ABREAST)
    x, y = GAP * place - 0.5, 0.65 * row
    curve(ax, x, y, colour, linestyle="", marker="o", markersize=9)
    write(ax, 4.5, y.max(initial=0) + 1.2, f"{chosen.sum()} agents", size=24, bold=True)
