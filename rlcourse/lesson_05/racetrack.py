"""The racetrack: what a table's greedy driver is worth, and the line that it takes."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes

import rlcore as rl
from rlcore.arrays import Table
from rlcore.teaching.pictures import colours, grids
from rlcore.teaching.pictures.charts import boxes, curve
from rlcore.teaching.pictures.panels import Axis, Panel
from rlcore.teaching.pictures.text import write

CELLS = np.array([list(row) for row in rl.worlds.RACETRACK])


def expected_steps(track: rl.MDP, Q: Table) -> float:
    """Exactly, for the greedy policy. It breaks ties, as among untried actions, at random."""
    v = rl.exact.v_pi(track, rl.greedy(Q, available=track.available))
    starts = track.start > 0  # v is −inf where the driver never finishes, and 0 × inf is NaN
    return float(-v[starts] @ track.start[starts])


def track_panel(title: str) -> Panel:
    rows, columns = CELLS.shape
    return Panel(title, Axis(None, -0.5, columns - 0.5), Axis(None, rows - 0.5, -0.5), square=True)


def draw_track(ax: Axes) -> None:
    y, x = np.indices(CELLS.shape)
    tiles = grids.TILES | {"#": grids.TILES["C"], "S": colours.HIGHLIGHT}
    boxes(ax, x - 0.5, y - 0.5, 1, 1, fc=[tiles[cell] for cell in CELLS.flat], ec="#CCCCCC", lw=1)
    write(ax, [5.5, 10.5], [11, 3], ["start", "finish"], bold=True, size=16)


def places(track: rl.MDP, Q: Table) -> tuple[np.ndarray, bool]:
    """The greedy car's (row, column) at each step if no push fails, and whether it finishes."""
    cars: list[Any] = [track.states[s] for s in grids.greedy_path(track, Q)]
    moving = [car for car in cars[1:] if CELLS[car[:2]] == "G" or any(car[2:])]
    return np.array([cars[0], *moving])[:, :2], bool(CELLS[cars[-1][:2]] == "G")


def draw_line(
    ax: Axes, track: rl.MDP, Q: Table, colour: str, nudge: float = 0, **style: Any
) -> None:
    """A dot for each step. A cross marks the last place before a crash."""
    path, finishes = places(track, Q)
    y, x = path.T + nudge
    curve(ax, x, y, colour, marker="o", **style)
    if not finishes:
        curve(ax, x[-1:], y[-1:], colours.INK, marker="x", markersize=9, markeredgewidth=2)
