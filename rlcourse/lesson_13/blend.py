"""The weight that the mean target leaves on each old estimate."""

from collections.abc import Mapping

import numpy as np
from matplotlib.axes import Axes

from rlcore.arrays import Table
from rlcore.teaching.pictures import charts, colours
from rlcore.teaching.pictures.panels import Axis, Panel
from rlcore.teaching.pictures.text import readable, write


def blend_panel() -> Panel:
    actions = Axis("next action", -0.6, 1.6, ticks=(0, 1), names=("left", "right"))
    return Panel("Weight on the old estimate", actions, Axis("π − λ b c", -0.7, 1.15))


def draw_blend(ax: Axes, weights: Mapping[str, Table]) -> None:
    """Two methods side by side, by colour, each with one weight for each action."""
    charts.curve(ax, ax.get_xlim(), [0, 0], colours.MUTED, linewidth=1)
    for shift, (colour, weight) in zip((-0.22, 0.22), weights.items(), strict=True):
        x, y = np.arange(2) + shift, weight + np.where(weight < 0, -0.08, 0.08)
        charts.boxes(ax, x - 0.17, 0, 0.34, weight, fc=colour, lw=0)
        write(ax, x, y, [readable(w) for w in weight.round(2)], color=colour, bold=True)
