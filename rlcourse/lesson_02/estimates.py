"""How importance-sampling estimates scatter, how far they miss, and which ratios they use."""

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from rlcore.arrays import Table
from rlcore.teaching.pictures import colours
from rlcore.teaching.pictures.charts import boxes, curve
from rlcore.teaching.pictures.panels import Axis, Panel
from rlcore.teaching.pictures.text import readable, write
from rlcourse.pictures.backups import links, nodes

SUBSCRIPTS = "₀₁₂₃"
IMPOSSIBLE = "#F0F0F0"  # behind the values that no return can take


def histogram_panels(best: float) -> list[Panel]:
    """Ordinary above weighted, out to three times the `best` possible return."""
    low, high, y = -0.075 * best, 3.075 * best, Axis(None, 0, 1.3)
    return [
        Panel("Ordinary", Axis(None, low, high), y, width=1.25),
        Panel("Weighted", Axis("estimate", low, high), y),
    ]


def draw_histogram(ax: Axes, estimates: Table, exact: float, best: float, color: str) -> None:
    """Bars scaled to the tallest, their mean, and in grey the values that no return can take."""
    low, high = ax.get_xlim()
    counts, edges = np.histogram(np.minimum(estimates, high), 63, (low, high))
    boxes(ax, best, 0, high - best, 1.3, fc=IMPOSSIBLE, lw=0, zorder=0)
    boxes(ax, edges[:-1], 0, 0.9 * np.diff(edges), counts / counts.max(), fc=color, lw=0)
    links(ax, low, 0, high, 0, colours.MUTED, linewidths=1.5)
    curve(ax, [exact] * 2, [0, 1.3], colours.TARGET, "exact value of π", ls="--", lw=2)
    mean = min(estimates.mean(), high)
    curve(ax, [mean], [1.13], colours.INK, "mean of runs", marker="v", ms=11, ls="", clip_on=False)
    above = float(np.mean(estimates > best * (1 + 1e-9)))
    note = f"{_share(above)} above the best return, {readable(best)}"
    if beyond := float(np.mean(estimates > high)):
        note += f"\n{_share(beyond)} off the chart, in the last bar"
    write(ax, 0.96, 0.82, note, size=16, color=colours.MUTED, align="right", within="axes")


def _share(share: float) -> str:
    return f"{share:.1%}" if 0 < share < 0.01 else f"{share:.0%}"


def error_axis(low: float, high: float) -> Axis:
    """Logarithmic, with at most seven ticks."""
    ticks = 10.0 ** np.arange(-6, 7, 1 if high / low < 2e6 else 3)
    shown = tuple(ticks[(low <= ticks) & (ticks <= high)])
    return Axis("mean squared error", low, high, log=True, ticks=shown)


def mean_squared_error(estimates: Table, exact: float) -> Table:
    """Of (run, x), over the runs that have an estimate at that x. NaN where none has."""
    with np.errstate(invalid="ignore"):
        return np.nansum((estimates - exact) ** 2, axis=0) / (~np.isnan(estimates)).sum(axis=0)


def draw_errors(
    ax: Axes, x: ArrayLike, ordinary: ArrayLike, weighted: ArrayLike, exact: ArrayLike
) -> None:
    """The sampled error of each estimator, and over them the exact error of the ordinary one."""
    curve(ax, x, ordinary, colours.ORDINARY, "ordinary", linewidth=3)
    curve(ax, x, weighted, colours.WEIGHTED, "weighted", linewidth=3)
    curve(ax, x, exact, colours.EXACT, "exact error of ordinary", linestyle="--", linewidth=2)


def draw_runs(ax: Axes, x: ArrayLike, runs: Table, color: str) -> None:
    """Single runs as thin lines, to show the jumps that a band hides."""
    gaps = np.full((len(runs), 1), np.nan)
    xs, ys = np.hstack([np.broadcast_to(x, runs.shape), gaps]), np.hstack([runs, gaps])
    curve(ax, xs.ravel(), ys.ravel(), color, linewidth=0.9, alpha=0.6)


def draw_terms(ax: Axes, terms: Table, color: str) -> None:
    """The first terms of a series, as bars rising from the foot of the axes."""
    floor, ceiling = ax.get_ylim()
    tall = np.clip(terms, floor, ceiling) - floor
    boxes(ax, np.arange(len(terms)) - 0.4, floor, 0.8, tall, fc=color, lw=0, alpha=0.8)
    write(ax, len(terms) + 0.8, 1.8 * floor, "…", size=24, color=color, bold=True)
    if terms.max() > ceiling:
        note = "bars run\noff the chart"
        write(ax, 0.02, 0.92, note, size=16, color=colours.MUTED, align="left", within="axes")


def draw_ratio_spans(ax: Axes) -> None:
    """A three-step episode on a blank panel, and the actions that V and Q each correct."""
    x = np.linspace(0.2, 0.95, 7)
    states, actions = x[:-1:2], x[1::2]
    links(ax, x[0], 0.8, x[-1], 0.8)
    nodes(ax, states, 0.8, "state", markersize=30)
    nodes(ax, actions, 0.8, "action", markersize=15)
    nodes(ax, x[-1:], 0.8, "end", markersize=26)
    write(ax, x, 0.93, [f"{'SA'[i % 2]}{SUBSCRIPTS[i // 2]}" for i in range(7)], size=28)
    for y, name, given in ((0.52, "V(S₀)", 1), (0.18, "Q(S₀, A₀)", 2)):
        edge = (x[given - 1] + x[given]) / 2
        write(ax, 0, y, name, size=28, bold=True, align="left")
        boxes(ax, 0.15, y - 0.12, edge - 0.155, 0.24, fc=colours.FAINT, lw=0)
        write(ax, (0.145 + edge) / 2, y, "given", size=24)
        boxes(ax, edge, y - 0.12, 0.98 - edge, 0.24, fc=colours.BEHAVIOUR, alpha=0.25, lw=0)
        steps = range(given - 1, 3)
        write(
            ax, actions[steps], y + 0.04, [f"ρ{SUBSCRIPTS[t]}" for t in steps], size=32, bold=True
        )
        write(ax, actions[steps], y - 0.07, ["chosen by b"] * len(steps), size=19)
        write(ax, states[given:], y + 0.03, ["×"] * (3 - given), size=30)
