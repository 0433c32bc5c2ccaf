"""Two agents on the cliff, after the same number of steps, and how often each has fallen."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from rlcore.arrays import Indices
from rlcore.mdp import MDP
from rlcore.teaching.canvas import View
from rlcore.teaching.pictures import agents, charts, colours
from rlcore.teaching.pictures.panels import Axis, Panel
from rlcore.teaching.watching import Moment
from rlcore.worlds.maps import FALL

STEPS = 5000
COLOURS = {"Sarsa": colours.SARSA, "Q-learning": colours.Q_LEARNING}


class Film(NamedTuple):
    moments: Sequence[Moment]
    falls: Indices  # up to each moment


def as_film(moments: Sequence[Moment]) -> Film:
    """The first `STEPS` moves of a run. Going back to S for a new episode is not a move."""
    moves = [moments[0], *(moment for moment in moments if moment.t > 0)][: STEPS + 1]
    return Film(moves, np.cumsum([FALL in moment.rewards[-1:] for moment in moves]))


def draw_films(view: View, cliff: MDP, films: Mapping[str, Film], step: int) -> None:
    steps = Axis("steps taken", 0, STEPS, ticks=(0, STEPS / 2, STEPS))
    *maps, chart = view.panels(
        [agents.moment_panel(cliff, width=1.5) for _ in films],
        Panel("Falls so far", steps, Axis("falls", 0, 90)),
        legend=False,
    )
    for ax, (name, film) in zip(maps, films.items(), strict=True):
        agents.draw_moment(ax, cliff, film.moments[step], COLOURS[name], name, deepest=20)
        charts.curve(chart, range(step + 1), film.falls[: step + 1], COLOURS[name])
        charts.curve(chart, [step], [film.falls[step]], COLOURS[name], marker="o", markersize=10)
