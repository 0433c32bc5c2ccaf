"""Episodes of the two-decision corridor, sorted into a pile for each kind."""

import numpy as np
from matplotlib.axes import Axes

from rlcore.arrays import Indices, Table
from rlcore.teaching.pictures import colours
from rlcore.teaching.pictures.charts import curve
from rlcore.teaching.pictures.panels import Axis, Panel
from rlcore.teaching.pictures.text import write

KINDS = ("left, left", "left, right", "right, left", "right, right")
ABREAST = 5


def piles_panel(title: str) -> Panel:
    names = tuple(f"{kind}\npays {kind.count('right')}" for kind in KINDS)
    kinds = Axis("", -0.55, 3.55, ticks=(0, 1, 2, 3), names=names)
    return Panel(title, kinds, Axis(None, 0, 85))


def draw_piles(ax: Axes, kinds: Indices, chances: Table, color: str) -> None:
    """A disc for each episode, and a dashed line at the height expected of each pile."""
    counts, middles = np.bincount(kinds, minlength=len(KINDS)), np.arange(len(KINDS))
    row, column = np.divmod(np.concatenate([np.arange(count) for count in counts]), ABREAST)
    x = middles.repeat(counts) + 0.155 * (column - ABREAST // 2)
    ax.scatter(x, ABREAST * (row + 0.5), 160, color, linewidths=0)
    expected = chances * len(kinds)
    for middle, height in zip(middles, expected, strict=True):
        ends = middle - 0.44, middle + 0.44
        curve(ax, ends, [height] * 2, colours.EXACT, "expected height", ls="--", lw=2)
    tops = np.maximum(ABREAST * np.ceil(counts / ABREAST), expected)
    write(ax, middles, tops + 4, map(str, counts), size=20, bold=True)
