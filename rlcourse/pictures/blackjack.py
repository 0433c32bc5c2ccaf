"""Blackjack policies as two tables of hands, with the exact optimum's boundary dashed on top."""

from collections.abc import Sequence
from functools import cache

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_rgb
from numpy.typing import ArrayLike

from rlcore import exact, worlds
from rlcore.teaching.pictures import colours
from rlcore.teaching.pictures.charts import boxes, curve
from rlcore.teaching.pictures.panels import Axis, Panel
from rlcore.teaching.pictures.text import write

HANDS = (2, 10, 10)  # usable ace, player 12 to 21, dealer ace to ten
PLAYER, DEALER = np.mgrid[12:22, 1:11]
FULL_TINT = 0.6  # pale enough for the dashes and words to show


def blackjack_panels() -> tuple[Panel, Panel]:
    """Without a usable ace, and with one."""
    cards = ("A", *map(str, range(2, 11)))
    dealer = Axis("dealer shows", 0.5, 10.5, ticks=tuple(range(1, 11)), names=cards)
    totals = tuple(range(12, 22))
    player = Axis("player's total", 11.5, 21.5, ticks=totals, names=tuple(map(str, totals)))
    return Panel("No usable ace", dealer, player), Panel("Usable ace", dealer, player)


@cache
def optimal_thresholds() -> np.ndarray:
    """The lowest total on which the optimal policy sticks, by (usable ace, dealer's card)."""
    sticks = exact.q_star(worlds.blackjack()).argmax(axis=1).reshape(HANDS) == 0
    return 12 + sticks.argmax(axis=1)


def draw_sticking(axes: Sequence[Axes], sticks: ArrayLike, color: str, label: str = "") -> None:
    """Tint each hand by `sticks`, from 0 to 1 for each state, on the two `blackjack_panels`.

    For one policy pass `policy[:, 0]`; for many runs, `rl.greedy(runs.values)[..., 0].mean(0)`.
    """
    shares, away_from_white = np.reshape(sticks, HANDS), FULL_TINT * (np.array(to_rgb(color)) - 1)
    for ax, share, threshold in zip(axes, shares, optimal_thresholds(), strict=True):
        fill = 1 + share.reshape(-1, 1) * away_from_white
        boxes(ax, DEALER - 0.5, PLAYER - 0.5, 1, 1, fc=fill, ec="#CCCCCC", lw=0.6)
        edges, heights = np.repeat(np.arange(11) + 0.5, 2)[1:-1], np.repeat(threshold - 0.5, 2)
        style = {"linestyle": "--", "zorder": 4, "clip_on": False}
        curve(ax, edges, heights, colours.EXACT, "exact optimum", **style)
        write(ax, 8.5, [20.5, 13.5], ["stick", "hit"], bold=True)
    boxes(axes[0], [], [], 0, 0, fc=[1 + away_from_white], lw=0, label=label or None)
