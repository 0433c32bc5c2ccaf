"""Two densities on [0, 2], and samples of one weighed to stand for the other."""

import numpy as np
from matplotlib.axes import Axes

from rlcore.arrays import Table
from rlcore.teaching.pictures import colours
from rlcore.teaching.pictures.charts import boxes, curve
from rlcore.teaching.pictures.panels import Axis, Panel

DISCS, BINS = 30, 10


def b_density(x: Table, lean: float) -> Table:
    """A straight density on [0, 2]: flat at `lean` 0, and rising from 0 at `lean` 1."""
    return (1 + lean * (x - 1)) / 2


def sample_b(lean: float, shape: tuple[int, int], seed: int) -> Table:
    """b is a mixture of a rising triangle and its mirror image."""
    rng = np.random.default_rng(seed)
    rising = 2 * np.sqrt(rng.random(shape))
    return np.where(rng.random(shape) < (1 + lean) / 2, rising, 2 - rising)


def density_panels() -> list[Panel]:
    """A stack: the discs above, the densities below."""
    return [
        Panel(f"{DISCS} samples of b; area = weight", Axis(None, 0, 2), height=0.3),
        Panel("All the samples of one run", Axis("x", 0, 2), Axis("density", 0, 1.3)),
    ]


def draw_densities(ax: Axes, x: Table, pi: Table, b: Table) -> None:
    curve(ax, x, b, colours.BEHAVIOUR, "b", linestyle="--", linewidth=3)
    curve(ax, x, pi, colours.TARGET, "π", linestyle="--", linewidth=3)


def draw_samples(strip: Axes, ax: Axes, x: Table, weights: Table, color: str) -> None:
    """The first few samples as discs, and all as a histogram in which each counts by its weight."""
    heights = np.linspace(0.2, 0.75, DISCS)  # only to keep the discs apart
    strip.scatter(
        x[:DISCS], heights, 130 * weights[:DISCS], color, alpha=0.6, ec="white", clip_on=False
    )
    mass, edges = np.histogram(x, BINS, ax.get_xlim(), weights=weights / len(x))
    wide = np.diff(edges)
    boxes(ax, edges[:-1], 0, wide, mass / wide, fc=color, ec="white", alpha=0.35)
