"""A walk on a grid, with an amount on each pair that it used: a trace, or a change in Q."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from matplotlib.colors import to_rgba_array

from rlcore.arrays import Table
from rlcore.logs import Log
from rlcore.mdp import as_mdp
from rlcore.teaching.pictures import colours, grids
from rlcore.teaching.pictures.text import write
from rlcourse.pictures.backups import nodes

DARKEST = 0.75  # numbers must stay legible on top
# The corners of an arrow, in cells from the one it leaves. Opposite moves would overlap.
ALONG = np.array([0.25, 0.66, 0.85, 0.66, 0.25])[:, None]
ACROSS = np.array([0.23, 0.23, 0, -0.23, -0.23])[:, None]


def draw_credit(
    ax: Axes, log: Log, steps: int, amounts: Table, full: float, color: str = "", note: str = ""
) -> None:
    """The first `steps` moves. An amount of `full` is darkest; with no `color`, its sign shows."""
    world = as_mdp(log.world)
    state, action = np.unique([log.S[:steps], log.A[:steps]], axis=1)
    amount = amounts[state, action].round(10)
    fill = to_rgba_array(np.where(amount < 0, color or colours.NEGATIVE, color or colours.POSITIVE))
    strength = DARKEST * np.sqrt(np.minimum(abs(amount) / full, 1))
    fill = 1 - strength[:, None] * (1 - fill)  # mixed with white, so the grid does not show through
    middle, ahead = np.column_stack(grids.centres(world, state)), grids.AHEAD[action]
    arrows: Any = middle[:, None] + ALONG * ahead[:, None] + ACROSS * grids.ASIDE[action, None]

    grids.draw_grid(ax, world)
    ax.add_collection(PolyCollection(arrows, fc=fill, ec=colours.MUTED, zorder=2), autolim=False)
    x, y = (middle + 0.49 * ahead).T
    write(ax, x, y, map(_short, amount), size=17)
    write(ax, 0.5, -0.08, note, size=19, within="axes")
    if steps < log.lengths[0]:
        nodes(ax, *grids.centres(world, log.S[steps : steps + 1]), "action", markersize=14)


def _short(amount: float) -> str:
    """Four characters, to fit an arrow. Nothing for 0."""
    decimals = 2 if 0 < amount < 9.995 else 1
    return f"{amount:.{decimals}f}".replace("-", "−") if amount else ""
