"""One moment of a real run on a map: the agent, its trail, and what it has learnt so far."""

from functools import lru_cache
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection, PolyCollection
from matplotlib.colors import to_rgba, to_rgba_array

from rlcore.exact import v_star
from rlcore.mdp import MDP
from rlcore.teaching.pictures import colours, grids
from rlcore.teaching.pictures.panels import Panel
from rlcore.teaching.pictures.text import DPI, brief, room, width, write
from rlcore.worlds.maps import FALL

TRAIL = 12  # steps
DEEPEST = 0.7  # of a tint: arrows must stay legible on top
SIGNS = to_rgba_array([colours.POSITIVE, "#6C9BC9"])  # not purple, which several agents are
ALONG, ACROSS = np.array([[-0.17, 0.25, -0.17], [0.33, 0, -0.33]])[..., None]  # a trace's pointer
TRACE_EDGE = "#9A7200"
FIGURE_SPACE = "\u2007"  # as wide as a digit
POINTS = 72 / DPI  # in a pixel


def moment_panel(mdp: MDP, width: float = 1) -> Panel:
    """A map, with room above it for the heading that `draw_moment` writes."""
    return grids.grid_panel(mdp, " ", width)


def draw_moment(
    ax: Axes, mdp: MDP, moment: Any, color: str, name: str = "", deepest: float | None = None
) -> None:
    """Draw a `Moment` from `watch`, with the agent and its trail in `color`.

    A cell's best value tints it: blue below 0 and green above, most of all at ±`deepest`, which
    is the largest optimal value unless given. Gold pointers are eligibility traces.
    """
    Q = np.asarray(moment.values)
    V = Q if Q.ndim == 1 else np.where(mdp.available, Q, -np.inf).max(axis=1)
    V = np.where(np.isfinite(V), V, np.nan)
    tint = DEEPEST * np.minimum(abs(V) / (deepest or _largest_value(mdp)), 1)
    grids.draw_grid(ax, mdp, tint, SIGNS[(V < 0).astype(int)])
    if moment.traces is not None:
        _draw_traces(ax, mdp, np.asarray(moment.traces))
    if Q.ndim == 2:
        policy = grids.preferences(mdp, Q)
        undecided = (policy > 0).sum(axis=1) >= np.clip(mdp.available.sum(axis=1), 2, 3)
        grids.draw_policy(ax, mdp, policy * ~undecided[:, None])
    _draw_agent(ax, mdp, moment, color)
    _draw_heading(ax, moment, color, name)


@lru_cache(maxsize=4)
def _largest_value(mdp: MDP) -> float:
    """The same for every frame and every learner, so that tints can be compared."""
    try:
        sizes = abs(v_star(mdp))
    except ValueError:  # some value has no sum
        sizes = abs(mdp.reward)
    return float(sizes[np.isfinite(sizes)].max(initial=0)) or 1.0


def _draw_traces(ax: Axes, mdp: MDP, traces: np.ndarray) -> None:
    """A pointer out of the cell for each action, or a diamond for a state, as big as its trace."""
    state, *action = where = np.nonzero(traces > 0.005)
    strength = np.minimum(traces[where], 1)[:, None, None] ** 0.4
    if action:
        ahead, aside = (vectors[action[0], None] for vectors in grids.directions(mdp))
        edge = ahead / abs(ahead).max(axis=2, keepdims=True) / 2
        shapes = edge + strength * (ALONG * ahead + ACROSS * aside)
    else:
        shapes = 0.5 * strength * grids.AHEAD
    corners: Any = np.column_stack(grids.centres(mdp, state))[:, None] + shapes
    pointers = PolyCollection(corners, fc=colours.TRACE, ec=TRACE_EDGE, lw=0.8, zorder=2.7)
    ax.add_collection(pointers, autolim=False)
    pointers.set_clip_on(False)  # a move into the edge of the map


def _draw_agent(ax: Axes, mdp: MDP, moment: Any, color: str) -> None:
    path = moment.path[-TRAIL - 1 :]
    cell = max(grids.cell_size(ax), 16) * POINTS
    origin, arrival = np.array(path[:-1], int), np.array(path[1:], int)
    arrival, fell = _with_falls(mdp, origin, arrival, np.asarray(moment.rewards[-TRAIL:]))
    ends: Any = np.array([grids.centres(mdp, origin), grids.centres(mdp, arrival)])
    fresh = 1 - np.arange(len(origin))[::-1] / (TRAIL + 1)
    shades = np.tile(to_rgba(color), (len(origin), 1))
    shades[:, 3] = 0.7 * fresh
    trail = LineCollection(ends.transpose(2, 0, 1), colors=shades, capstyle="round", zorder=2.5)
    trail.set_linewidth(list(cell * (0.07 + 0.16 * fresh)))
    ax.add_collection(trail, autolim=False)
    if fell.any():
        x, y = grids.centres(mdp, arrival[fell])
        write(ax, x, y, ["✖"] * len(x), size=0.9 * cell / POINTS, color=color)
    (dot,) = ax.plot(*grids.centres(mdp, [moment.state]), "o", color=color, zorder=7, clip_on=False)
    dot.set(markersize=0.66 * cell, markeredgecolor="white", markeredgewidth=0.07 * cell)


def _with_falls(
    mdp: MDP, origin: np.ndarray, arrival: np.ndarray, rewards: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """A fall leads back to S: show it as a step into the nearest cell of the cliff."""
    kinds, (x, y) = grids.kinds(mdp), grids.centres(mdp)
    cliff = np.flatnonzero(kinds == "C")
    fell, arrival = (rewards == FALL) & (kinds[arrival] == "S") & (len(cliff) > 0), arrival.copy()
    for i in np.flatnonzero(fell):
        arrival[i] = cliff[np.hypot(x[cliff] - x[origin[i]], y[cliff] - y[origin[i]]).argmin()]
    return arrival, fell


def _draw_heading(ax: Axes, moment: Any, color: str, name: str) -> None:
    """Each number has a place of its own, so that nothing jumps about as the run plays."""
    total = brief(moment.total).ljust(6, FIGURE_SPACE)
    episode, step = (f"{n:,}".ljust(3, FIGURE_SPACE) for n in (moment.episode + 1, moment.t))
    status = f"episode {episode}  step {step}  return {total}"
    wide, tall = room(ax)
    size = min(
        19, wide / (width(name, bold=True) + width("episode 000  step 000  return −0,000  "))
    )
    left = 1 - size * width("episode 000  step 000  return −0,000") / wide
    write(
        ax, 0, 1 + 16 / tall, name, size=size, color=color, align="left", bold=True, within="axes"
    )
    write(ax, left, 1 + 16 / tall, status, size=size, align="left", within="axes")
