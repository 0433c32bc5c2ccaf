"""The steps that an update can take, one bar for each action."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes

from rlcore.arrays import Table
from rlcore.teaching.pictures import charts, colours
from rlcore.teaching.pictures.panels import Axis, Panel
from rlcore.teaching.pictures.text import readable, write

REACH = 4  # a longer bar is cut here, and ends in an arrowhead


def increments_panel(title: str) -> Panel:
    actions = Axis("action taken", -0.6, 1.6, ticks=(0, 1), names=("left", "right"))
    return Panel(title, actions, Axis("change in V ÷ α", -5.8, 5.8))


def draw_increments(ax: Axes, increments: Sequence[Table], shades: Sequence[str]) -> None:
    """Two rules side by side, each with one increment for each action."""
    charts.curve(ax, ax.get_xlim(), [0, 0], colours.MUTED, linewidth=1)
    for shift, steps, colour in zip((-0.22, 0.22), increments, shades, strict=True):
        x, tall = np.arange(2) + shift, np.clip(steps, -REACH, REACH)
        charts.boxes(ax, x - 0.14, 0, 0.28, tall, fc=colour, lw=0)
        for marker, cut in (("^", steps > REACH), ("v", steps < -REACH)):
            charts.curve(ax, x[cut], tall[cut], colour, marker=marker, markersize=30, linestyle="")
        y = tall + np.where(steps < 0, -1, 1) * np.where(abs(steps) > REACH, 1.2, 0.45)
        write(ax, x, y, [readable(round(step, 2)) for step in steps], color=colour, bold=True)
