"""The corridor: a row of decisions, each between left and right."""

import numpy as np
from matplotlib.axes import Axes

from rlcore.arrays import Table
from rlcore.teaching.pictures import colours
from rlcore.teaching.pictures.panels import Axis, Panel
from rlcore.teaching.pictures.text import readable, write
from rlcourse.pictures.backups import arrow, nodes


def corridor_panel(decisions: int) -> Panel:
    return Panel(x=Axis(None, -0.35, decisions + 0.35), y=Axis(None, -1, 1))


def draw_corridor(ax: Axes, pi: Table, b: Table) -> None:
    """Each action as an arc, with its reward and its probability under each policy."""
    states = np.arange(len(pi))
    nodes(ax, states, 0, "state", markersize=62)
    nodes(ax, [len(pi)], 0, "end", markersize=56)
    write(ax, [*states, len(pi)], 0, [f"state {s}" for s in states] + ["end"], size=20)
    for action, (name, side) in enumerate([("left", -1), ("right", 1)]):
        for s in range(len(pi)):
            arrow(ax, (s, 0), (s + 1, 0), (34, 38), connectionstyle=f"arc3,rad={-0.42 * side}")
        write(ax, states + 0.5, 0.2 * side, [f"{name}: reward {action}"] * len(pi), size=22)
        for policy, symbol, shift, colour in (
            (pi, "π", -0.17, colours.TARGET),
            (b, "b", 0.17, colours.BEHAVIOUR),
        ):
            chances = [f"{symbol} = {readable(p)}" for p in policy[:, action]]
            write(ax, states + 0.5 + shift, 0.56 * side, chances, size=24, color=colour, bold=True)
