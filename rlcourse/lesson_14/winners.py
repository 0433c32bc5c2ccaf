"""The highest of some normal estimates: exactly how it turns out, and pictures of it."""

from functools import lru_cache
from statistics import NormalDist
from typing import NamedTuple

import numpy as np
from matplotlib.axes import Axes

from rlcore.arrays import Table
from rlcore.teaching.pictures import charts, colours
from rlcore.teaching.pictures.text import write

Z = np.linspace(-8, 8, 161)  # standard deviations from the mean
DENSITY = np.array([NormalDist().pdf(z) for z in Z])
FINE = np.linspace(-8, 8, 4001)
BELOW = np.array([NormalDist().cdf(z) for z in FINE])


class Winner(NamedTuple):
    estimate: float  # the mean of the single estimator
    worth: float  # the mean of the double estimator


@lru_cache(1000)
def expected_winner(worths: tuple[float, ...], noise: float) -> Winner:
    """For independent normal estimates of `worths`, each with standard deviation `noise`."""
    estimate = worth = 0.0
    for a, mean in enumerate(worths):
        x, rivals = mean + noise * Z, np.delete(worths, a)[:, None]
        beats_all = np.interp((x - rivals) / noise, FINE, BELOW).prod(axis=0)
        wins_at = beats_all * DENSITY / DENSITY.sum()
        estimate += wins_at @ x
        worth += wins_at.sum() * mean
    return Winner(float(estimate), float(worth))


def draw_machines(ax: Axes, Q: Table) -> None:
    """A bar for each machine's estimate, with the highest picked out."""
    number, best = np.arange(len(Q)) + 1, Q.argmax()
    fill = np.where(number == best + 1, colours.Q_LEARNING, "#AAAAAA")
    charts.boxes(ax, number - 0.35, 0, 0.7, Q, fc=fill, lw=0)
    write(ax, best + 1, Q[best] + 0.08, "best?", bold=True, color=colours.Q_LEARNING)


def draw_errors(ax: Axes, errors: Table, colour: str, label: str = "") -> None:
    """A histogram of estimates minus the truth, with the truth dashed and their mean marked."""
    charts.histogram(ax, errors, colour, label)
    ax.axvline(0, color=colours.EXACT, linestyle="--", linewidth=2)
    charts.curve(ax, [errors.mean()], [0], colours.INK, marker="^", markersize=12, clip_on=False)
