"""The prize chain: its map, and the two conditions of GLIE as its runs meet or miss them."""

import numpy as np
from matplotlib.axes import Axes

from rlcore.arrays import Indices, Table
from rlcore.mdp import MDP
from rlcore.teaching.pictures import charts, colours
from rlcore.teaching.pictures.panels import Axis, Panel
from rlcore.teaching.pictures.text import readable, write
from rlcourse.pictures.backups import arrow, nodes

NEVER = 0.3  # where a count of 0 goes on a logarithmic axis


def chain_panel() -> Panel:
    return Panel(x=Axis(None, -0.5, 2.4), y=Axis(None, -1.25, 0.45))


def draw_chain(ax: Axes, chain: MDP) -> None:
    """Stop leads down to an end, and go leads to the right."""
    nodes(ax, [0, 1], 0, "state", markersize=62)
    nodes(ax, [0, 1, 2], [-1, -1, 0], "end", markersize=50)
    write(ax, [0, 1, 0, 1, 2], [0, 0, -1, -1, 0], ["state 0", "state 1", *["end"] * 3], size=20)
    write(ax, -0.15, 0, "start", size=20, color=colours.MUTED, align="right")
    for s, (stop, go) in enumerate(chain.reward.reshape(chain.shape)):
        for head in (s, -1), (s + 1, 0):
            arrow(ax, (s, 0), head, gaps=(33, 33))
        write(ax, s + 0.04, -0.5, f"stop: reward {readable(stop)}", size=22, align="left")
        write(ax, s + 0.5, 0.12, f"go: reward {readable(go)}", size=22)


def glie_panels(episodes: int) -> tuple[Panel, Panel, Panel]:
    k = Axis("episodes", 1, 2 * episodes, log=True, ticks=(1, 100, episodes))
    names = ("0", "1", "10", "100", "1000")
    tries = Axis("tries of the rarest pair", 0.2, 1000, True, (NEVER, 1, 10, 100, 1000), names)
    return (
        Panel("1. Explores for ever?", k, tries),
        Panel("2. Becomes greedy?", k, Axis("ε in state 1", 1e-5, 1.5, log=True)),
        Panel("Prize still unseen", k, Axis("share of runs", -0.02, 1)),
    )


def draw_tries(ax: Axes, k: Indices, tries: Table, colour: str) -> None:
    """The median and middle 80% of (run, k) counts, on the first of the `glie_panels`."""
    charts.spread(ax, k, np.maximum(tries, NEVER), colour, centre="median")
