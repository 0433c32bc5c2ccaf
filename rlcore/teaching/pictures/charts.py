"""Curves over many runs, exact answers and histograms.

A lab's axes have fixed limits. Ordinary axes, whose limits nobody has set, follow the data.
"""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from matplotlib.lines import Line2D
from numpy.typing import ArrayLike

from rlcore._engine import checks
from rlcore.teaching.pictures import colours


class Band(PolyCollection):
    heights: np.ndarray  # of both edges, before they were clipped to the axes


def curve(
    ax: Axes, x: ArrayLike, y: ArrayLike, color: Any = None, label: str = "", **style: Any
) -> Line2D:
    follows: Any = {"scalex": ax.get_autoscalex_on(), "scaley": ax.get_autoscaley_on()}
    is_plain = color is not None and np.ndim(x) == np.ndim(y) == 1 and np.shape(x) == np.shape(y)
    if is_plain and not any(follows.values()):  # `ax.plot` would also work out limits
        line = Line2D(x, y, color=color, label=label, **style)
        ax.add_artist(line)
        return line
    return ax.plot(x, y, color=color, label=label or None, **follows | style)[0]


def exact(
    ax: Axes, value: float, label: str = "", color: str = colours.EXACT, **style: Any
) -> None:
    """A dashed level line. Dashes mean an exact answer throughout the course."""
    style = {"linestyle": "--", "linewidth": 2, "zorder": 4} | style
    curve(ax, [0, 1], [value, value], color, label, transform=ax.get_yaxis_transform(), **style)


def shade(ax: Axes, x: ArrayLike, low: ArrayLike, high: ArrayLike, color: Any) -> None:
    """A translucent band, with a gap wherever an edge is NaN."""
    x, low, high = np.broadcast_arrays(x, low, high)
    heights = np.array([low, high], float)
    floor, ceiling = sorted(ax.get_ylim())
    _follow(ax, x, heights)
    if ax.get_autoscaley_on():
        ceiling = 1000 * abs(heights[np.isfinite(heights)]).max(initial=1)
        floor = -ceiling  # infinite edges go off the chart
    low, high = heights.clip(floor, ceiling)
    known = np.flatnonzero(~np.isnan(low + high))
    outlines = [
        np.column_stack([np.append(x[i], x[i[::-1]]), np.append(low[i], high[i[::-1]])])
        for i in np.split(known, np.flatnonzero(np.diff(known) > 1) + 1)
    ]
    band = Band(outlines, fc=color, alpha=0.2, lw=0)
    band.heights = heights
    ax.add_collection(band, autolim=False)


def spread(
    ax: Axes,
    x: ArrayLike,
    runs: ArrayLike,
    color: Any = None,
    label: str = "",
    *,
    centre: str = "mean",
    share: float = 0.8,
) -> Line2D:
    """The `"mean"` or `"median"` of `runs` (run, x), in a band holding the middle `share` of them.

    A run that is NaN at some x has no estimate there, and is left out at that x.
    """
    ordered = np.sort(np.atleast_2d(np.asarray(runs, float)), axis=0)  # NaN sorts last
    known = (~np.isnan(ordered)).sum(axis=0)
    ranks = np.outer([(1 - share) / 2, 0.5, (1 + share) / 2], np.maximum(known - 1, 0))
    low, middle, high = np.take_along_axis(ordered, ranks.round().astype(int), axis=0)
    if checks.choice("centre", centre, "mean", "median") == "mean":
        with np.errstate(invalid="ignore", over="ignore"):
            middle = np.nansum(ordered, axis=0) / known
    line = curve(ax, x, middle, color, label)
    shade(ax, x, low, high, line.get_color())
    return line


def rms_error(tables: ArrayLike, truth: ArrayLike, where: ArrayLike = True) -> np.ndarray:
    """The root-mean-square error of each table in a stack (..., *truth.shape).

    It covers the entries in `where`, such as `rl.reachable(mdp)`, whose exact value is finite: so
    not unavailable actions. A table that is NaN there has diverged, and is infinitely wrong.
    """
    truth = np.asarray(truth, float)
    counted, entry = np.isfinite(truth) & np.asarray(where, bool), tuple(range(-truth.ndim, 0))
    with np.errstate(over="ignore", invalid="ignore"):
        squares = np.where(counted, np.subtract(tables, truth) ** 2, 0).sum(axis=entry)
        return np.sqrt(np.where(np.isnan(squares), np.inf, squares) / counted.sum(axis=entry))


def in_blocks(per_episode: ArrayLike, blocks: int = 50) -> tuple[np.ndarray, np.ndarray]:
    """Average (run, episode) over blocks of episodes: each block's middle, and (run, block)."""
    values = np.atleast_2d(np.asarray(per_episode, float))
    edges = np.unique(np.linspace(0, values.shape[1], blocks + 1).round().astype(int))
    means = np.add.reduceat(values, edges[:-1], axis=1) / np.diff(edges)
    return (edges[:-1] + edges[1:] + 1) / 2, means


def log_spaced(last: int, count: int = 40) -> np.ndarray:
    """Whole numbers from 1 to `last`, evenly spread on a logarithmic axis."""
    return np.unique(np.geomspace(1, last, count).round().astype(int))


def boxes(
    ax: Axes, left: ArrayLike, bottom: ArrayLike, wide: ArrayLike, tall: ArrayLike, **style: Any
) -> None:
    """Many rectangles as one artist: bars, tiles or table cells. `ax.bar` is far slower."""
    x, y, w, h = (np.ravel(part) for part in np.broadcast_arrays(left, bottom, wide, tall))
    corners: Any = np.array([[x, y], [x + w, y], [x + w, y + h], [x, y + h]]).transpose(2, 0, 1)
    ax.add_collection(PolyCollection(corners, **style), autolim=False)
    if "transform" not in style:
        _follow(ax, *corners.T)


def histogram(ax: Axes, values: ArrayLike, color: str, label: str = "", bins: int = 50) -> float:
    """The share of `values` in each bin. Returns the share beyond the axis, piled at its ends."""
    values, (low, high) = np.ravel(values), ax.get_xlim()
    if ax.get_autoscalex_on():
        low, high = np.histogram_bin_edges(values[np.isfinite(values)], 1)
    counts, edges = np.histogram(np.clip(values[~np.isnan(values)], low, high), bins, (low, high))
    shares = counts / len(values)
    style = {"fc": color, "lw": 0, "alpha": 0.75, "label": label or None}
    boxes(ax, edges[:-1] + 0.04 * np.diff(edges), 0, 0.92 * np.diff(edges), shares, **style)
    return float(np.mean((values < low) | (values > high)))


def _follow(ax: Axes, x: ArrayLike, y: ArrayLike) -> None:
    """Take in these points, if the axes follow their data."""
    if ax.get_autoscalex_on() or ax.get_autoscaley_on():
        ax.update_datalim(np.stack(np.broadcast_arrays(x, y), axis=-1).reshape(-1, 2))
        ax.autoscale_view()
