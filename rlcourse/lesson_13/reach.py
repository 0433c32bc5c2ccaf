"""How far back one TD error reaches along an episode."""

from collections.abc import Mapping

import numpy as np

from rlcore.arrays import Table
from rlcore.logs import Log, Step
from rlcore.teaching.canvas import View
from rlcore.teaching.pictures import charts, colours
from rlcore.teaching.pictures.panels import Axis, Panel
from rlcore.teaching.pictures.text import readable, write
from rlcore.worlds import corridor

METHODS = {  # its c, and its colour
    "importance sampling": ("ρ", colours.ORDINARY),
    "Tree Backup": ("π", colours.TREE_BACKUP),
    "Retrace": ("min(1, ρ)", colours.RETRACE),
}
TALLEST = 4.2  # a taller bar is cut here, and ends in an arrowhead


def one_surprise(moves: str) -> Log:
    """A walk along a corridor in which only the last step pays, and pays 1."""
    ends = [k == len(moves) - 1 for k in range(len(moves))]
    steps = [
        Step(k, "←→".index(move), float(end), k if end else k + 1, end)
        for k, (move, end) in enumerate(zip(moves, ends, strict=True))
    ]
    return Log.from_steps(corridor(len(moves)), [steps])


def draw_reach(view: View, moves: str, traces: Mapping[str, Table]) -> None:
    """A panel for each method, with a bar for each step of the episode."""
    x = np.arange(len(moves))
    across, up = Axis(None, -0.7, len(moves) - 0.3), Axis(None, -1.15, TALLEST + 1.3)
    panels = view.panels(*(Panel(name, across, up) for name in traces), legend=False)
    for ax, (name, trace) in zip(panels, traces.items(), strict=True):
        c, colour = METHODS[name]
        tall, cut = np.minimum(trace, TALLEST), trace > TALLEST
        write(ax, x.mean(), TALLEST + 1.15, f"c = {c}", size=20)
        charts.boxes(ax, x - 0.36, 0, 0.72, tall, fc=colour, lw=0)
        charts.curve(ax, x[cut], tall[cut], colour, marker="^", markersize=20, linestyle="")
        charts.curve(ax, [-0.5, len(x) - 0.5], [0, 0], colours.MUTED, linewidth=1)
        heights = [readable(round(e, 2 if e < 10 else 1)) for e in trace]
        write(ax, x, tall + np.where(cut, 0.5, 0.22), heights, size=17)
        write(ax, x, -0.3, list(moves), size=26, bold=True)
        write(ax, x[[0, -1]], -0.8, ["first", "last"], color=colours.MUTED)
