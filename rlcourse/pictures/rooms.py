"""Three rooms in a row, and their table of action values with its terminal row."""

import numpy as np
from matplotlib.axes import Axes

from rlcore.arrays import Table
from rlcore.logs import Log
from rlcore.mdp import MDP
from rlcore.teaching.pictures import colours
from rlcore.teaching.pictures.charts import boxes
from rlcore.teaching.pictures.panels import Axis, Panel
from rlcore.teaching.pictures.text import readable, write
from rlcore.teaching.stepper import Frame
from rlcourse.walks import walk

ROOMS, MOVES = ("X", "Y", "Z", "end"), "←→"
HOUSE = MDP.from_table(
    [  # in each room, left and then right: (probability, next room, reward, ends?)
        [[(1, 0, -1, False)], [(1, 1, -1, False)]],
        [[(1, 0, -1, False)], [(1, 2, -1, False)]],
        [[(1, 1, -1, False)], [(1, None, 20, True)]],
    ]
)
GUESSES = ((0, 0), (6, 7), (0, 4))  # the table that the paper examples start from


def walks(*episodes: str) -> Log:
    """The log of episodes such as "→→→", which start in X."""
    return walk(HOUSE, *episodes, actions=MOVES)


def rooms_panel(title: str = "") -> Panel:
    return Panel(title, Axis(None, -1.2, 3.6), Axis(None, 3.2, -1.5))


def draw_rooms(ax: Axes, frame: Frame) -> None:
    """Sarsa's table, with the pair that it is updating and the pair that it will borrow from."""
    variables = dict(frame.after)
    if frame.sets & {"S", "S2"}:  # A2 is left over from the step before
        variables.pop("A2", None)
    Q: Table = variables["Q"]
    room, move = np.indices(Q.shape).reshape(2, -1)
    fill = np.where(room == len(Q) - 1, colours.FAINT, "white")
    boxes(ax, room - 0.5, move - 0.5, 1, 1, fc=fill, ec=colours.MUTED, lw=1)
    write(ax, np.arange(len(Q)), -0.9, ROOMS, size=24, bold=True)
    write(ax, -0.85, [0, 1], list(MOVES), size=26)
    write(ax, room, move, map(readable, Q.flat), size=24)
    for s, a, name, y, style in (
        ("S", "A", "S, A", 1.9, {"fc": colours.HIGHLIGHT, "lw": 0, "zorder": 1.5}),
        ("S2", "A2", "S2, A2", 2.5, {"fc": "none", "ec": colours.SARSA, "lw": 4, "zorder": 2}),
    ):
        if a in variables:
            boxes(ax, variables[s] - 0.47, variables[a] - 0.47, 0.94, 0.94, **style)
        boxes(ax, 0.5, y - 0.15, 0.4, 0.3, **style)
        write(ax, 1.05, y, f"Q[{name}]", size=20, align="left", mono=True)
