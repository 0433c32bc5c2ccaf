"""The three traces' errors, as b moves away from π."""

from collections.abc import Mapping

import numpy as np
from matplotlib.axes import Axes

from rlcore.arrays import Table
from rlcore.teaching.canvas import View
from rlcore.teaching.pictures import charts, colours
from rlcore.teaching.pictures.panels import Axis, Panel
from rlcourse.lesson_13.reach import METHODS

B_RIGHTS = (0.8, 0.7, 0.6, 0.5, 0.4, 0.3, 0.2)
EPISODES = range(0, 31, 3)
ERROR = Axis(
    "error against exact q of π", 0.4, 100, log=True, ticks=(0.5, 1, 2, 5, 10, 20, 50, 100)
)


def sweep_panel(title: str, error: Axis = ERROR) -> Panel:
    names = ("0.8 = π", "0.6", "0.4", "0.2")
    behaviour = Axis("chance that b goes right", 0.83, 0.17, ticks=B_RIGHTS[::2], names=names)
    return Panel(title, behaviour, error, width=1.3)


def draw_sweep(ax: Axes, errors: Mapping[str, Table]) -> None:
    """Each method's errors are (b, run)."""
    for name, error in errors.items():
        charts.spread(ax, B_RIGHTS, error.T, METHODS[name][1], name, centre="median")


def draw_race(view: View, errors: Mapping[str, Table], b_right: float) -> dict[str, float]:
    """Each method's errors are (b, run, episode). Returns the final medians at this b."""
    every, one = view.panels(
        sweep_panel(f"Every b, after {EPISODES[-1]} episodes"),
        Panel(f"b goes right {b_right:.0%} of the time", Axis("episodes", 0, EPISODES[-1]), ERROR),
    )
    draw_sweep(every, {name: error[..., -1] for name, error in errors.items()})
    charts.curve(every, [b_right] * 2, every.get_ylim(), colours.MUTED, linewidth=1)
    here = {name: error[B_RIGHTS.index(b_right)] for name, error in errors.items()}
    for name, error in here.items():
        charts.spread(one, EPISODES, error, METHODS[name][1], centre="median")
    return {name: np.median(error[:, -1]).round(2) for name, error in here.items()}
