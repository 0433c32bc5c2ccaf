"""One episode of the corridor, and the ratios that each kind of target must carry."""

import numpy as np

from rlcore.arrays import Table
from rlcore.teaching.canvas import View
from rlcore.teaching.pictures import charts, colours
from rlcore.teaching.pictures.panels import Axis, Panel
from rlcore.teaching.pictures.text import brief, write
from rlcourse.pictures.backups import links, nodes


def draw_products(view: View, ratios: Table) -> None:
    steps = len(ratios)
    ax = view.panels(Panel("", Axis(None, -0.4, steps + 1.9), Axis(None, 0, 2)), legend=False)
    x = np.arange(steps + 1)
    for y, reach, words, colour in (
        (1.4, steps, "Monte Carlo uses the whole return", colours.ORDINARY),
        (0.4, 1, "TD uses one reward, and V for the rest", colours.TD),
    ):
        write(ax, -0.15, y + 0.4, words, size=24, color=colour, align="left", bold=True)
        charts.boxes(ax, -0.25, y - 0.34, reach + 0.5, 0.52, fc=colour, alpha=0.12, lw=0)
        for last, shade in (steps, colours.FAINT), (reach, colour):
            links(ax, 0, y, last, y, shade, linewidths=3)
            nodes(ax, x[:last] + 0.5, y, "action", shade, markersize=12)
            nodes(ax, x[: min(last + 1, steps)], y, "state", shade)
        nodes(ax, [steps], y, "end", colour if reach == steps else colours.FAINT)
        factors = [f"× {brief(ratio)}" for ratio in ratios[:reach]]
        write(ax, x[:reach] + 0.5, y - 0.21, factors, size=21, color=colour)
        weight = f"weight\n{brief(ratios[:reach].prod())}"
        write(ax, steps + 1.1, y - 0.06, weight, size=26, color=colour, bold=True)
