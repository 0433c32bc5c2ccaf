"""A backward scan under way: the episode as a strip, and the table that it is changing."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from matplotlib.colors import to_rgba

from rlcore.arrays import Table
from rlcore.mdp import MDP
from rlcore.teaching.canvas import Axis, Panel
from rlcore.teaching.pictures import colours, grids
from rlcore.teaching.pictures.charts import boxes
from rlcore.teaching.pictures.text import readable, write
from rlcore.teaching.stepper import Frame

ROWS = ("t", "s, a", "R", "G", "W", "C", "Q")
USED = to_rgba(colours.WEIGHTED, 0.16)


def scan_lines(frames: Sequence[Frame]) -> list[Frame]:
    """The frames that change G, W, C or Q, or decide whether the scan goes on."""
    return [frame for frame in frames if _sets(frame)[0] or _may_stop(frame)]


def draw_strip(ax: Axes, frames: Sequence[Frame], now: Frame) -> None:
    """A column for each step, filled in from the right as far as the scan has come."""
    S, A, R, T = (now.after[name] for name in "SART")
    cells: dict[tuple[str, int], str] = {}
    for t in range(T):
        pair = f"{now.names.states[S[t]]} {now.names.actions[A[t]]}"
        cells |= {("t", t): str(t), ("s, a", t): pair, ("R", t): readable(R[t + 1])}
    for frame in (frame for frame in frames if frame.episode == now.episode):
        name, t = _sets(frame)
        if name and t >= 0:
            value = frame.after[name]
            cells[name, t] = readable(value[S[t], A[t]] if np.ndim(value) else value)
        if frame is now:
            break

    edge, tall, at = 0.1, 1 / len(ROWS), now.after.get("t", T)
    wide = (1 - edge) / T
    left, y = edge + wide * np.arange(T), 1 - tall * (np.arange(len(ROWS)) + 0.5)
    fill = [USED if t >= at else colours.FAINT if _stopped(now) else "white" for t in range(T)]
    boxes(ax, left, 0, wide, 1, fc=fill, ec="#BBBBBB", lw=1, clip_on=False)
    boxes(ax, edge, 1 - 3 * tall, 1 - edge, 0, ec="#BBBBBB", lw=1)
    if (lit := _sets(now)) in cells:
        bottom = y[ROWS.index(lit[0])] - tall / 2
        boxes(ax, left[lit[1]], bottom, wide, tall, fc=colours.HIGHLIGHT, ec=colours.INK, lw=1)
    write(ax, edge - 0.015, y, ROWS, size=17, align="right", bold=True)
    xs, ys = zip(*[(left[t] + wide / 2, y[ROWS.index(row)]) for row, t in cells], strict=True)
    ink = [colours.MUTED if _stopped(now) and t < at else colours.INK for _, t in cells]
    write(ax, xs, ys, cells.values(), size=17, color=ink)
    if _stopped(now) and at > 0:
        write(ax, edge + wide * at / 2, 2 * tall, "not used", color=colours.MUTED, bold=True)


def draw_against_batch(ax: Axes, now: Frame, batch: Table, exact: Table) -> None:
    """A row for each pair: the learner's C and Q beside the batch estimate and the truth."""
    C, Q = (now.after[name][: len(batch)].ravel() for name in "CQ")
    pairs = [f"{s} {a}" for s in now.names.states[:-1] for a in now.names.actions]
    tall = 1 / (len(pairs) + 1)
    y = 1 - tall * (np.arange(len(pairs) + 1) + 0.5)
    if "t" in now.after:
        row = 1 + now.after["s"] * batch.shape[1] + now.after["a"]
        boxes(ax, 0, y[row] - tall / 2, 1, tall, fc=colours.HIGHLIGHT, lw=0)
    boxes(ax, 0, 1 - tall, 1, 0, ec=colours.MUTED, lw=1)
    agree = zip(np.isclose(Q, batch.ravel()), np.isnan(batch.ravel()), strict=True)
    signs = ["" if undefined else "=" if equal else "≠" for equal, undefined in agree]
    for x, heading, column, colour in (
        (0.1, "s, a", pairs, colours.INK),
        (0.29, "C", C, colours.INK),
        (0.45, "Q", Q, colours.WEIGHTED),
        (0.56, "", signs, colours.INK),
        (0.69, "batch", batch.ravel(), colours.INK),
        (0.9, "exact", exact.ravel(), colours.MUTED),
    ):
        write(ax, x, y[0], heading, bold=True, color=colour)
        write(ax, x, y[1:], map(readable, column), color=colour, bold=heading == "Q")


def map_panel(mdp: MDP, title: str, height: float = 1) -> Panel:
    grid = grids.grid_panel(mdp)
    x, y = Axis(None, -0.5, grid.x.high), Axis(None, grid.y.low + 0.03, -0.53)
    return Panel(title, x, y, height=height)


def draw_map(ax: Axes, mdp: MDP, now: Frame) -> None:
    """Each tried action's Q on its side of the cell, the greedy one filled, under the route."""
    x, y = grids.centres(mdp)
    walkable, Q = grids.walkable(mdp), now.after["Q"][:-1]
    floor = np.where(walkable, grids.TILES["."], grids.TILES["G"])
    boxes(ax, x - 0.5, y - 0.5, 1, 1, fc=floor, ec="#BBBBBB", lw=1, clip_on=False)
    names = np.where(walkable, now.names.states[:-1], "goal")
    write(ax, x, y, names, size=0.12 * grids.cell_size(ax), color=colours.MUTED, bold=True)

    shown, lit = np.isfinite(Q) & walkable[:, None], np.zeros(Q.shape, bool)
    if "t" in now.after:
        lit[now.after["s"], now.after["a"]] = True
    s, a = np.nonzero(shown | lit)
    greedy = shown[s, a] & (a == Q.argmax(axis=1)[s])
    px, py = x[s] + 0.29 * grids.AHEAD[a, 0], y[s] + 0.29 * grids.AHEAD[a, 1]
    halo = lit[s, a]
    style = {"fc": colours.HIGHLIGHT, "ec": colours.INK, "lw": 1}
    boxes(ax, px[halo] - 0.213, py[halo] - 0.135, 0.426, 0.27, **style)
    boxes(ax, px[greedy] - 0.19, py[greedy] - 0.1, 0.38, 0.2, fc=colours.TARGET, lw=0)
    values = [readable(round(q, 2)) if np.isfinite(q) else "?" for q in Q[s, a]]
    texts = [value + grids.ARROWS[action] for value, action in zip(values, a, strict=True)]
    write(ax, px, py, texts, size=16, color=np.where(greedy, "white", colours.INK))
    _draw_route(ax, mdp, now)


def _draw_route(ax: Axes, mdp: MDP, now: Frame) -> None:
    """An arrow across a border for each step, numbered t. A repeated step takes the next lane."""
    S, A, T = (now.after[name] for name in "SAT")
    cell = np.abs(ax.transData.transform((1, 1)) - ax.transData.transform((0, 0)))
    unit = cell[0] / cell / 180  # a 180th of a cell's width, across and up
    along = np.array([-20, 8, 8, 25, 8, 8, -20])[:, None]
    across = np.array([8.5, 8.5, 12, 0, -12, -8.5, -8.5])[:, None]
    repeats: Counter[tuple[int, int]] = Counter()
    middles, shapes = [], []
    for s, a, to in zip(S[:T], A[:T], S[1 : T + 1], strict=True):
        ahead, aside = grids.AHEAD[a], grids.ASIDE[a]
        lane = (28 if ahead[0] else 55) + 20 * repeats[s, a]
        reach = 0.28 if to == s else 0.5  # a bump stays inside its cell
        repeats[s, a] += 1
        middles.append(np.array(grids.centres(mdp, s)) + reach * ahead + lane * aside * unit)
        shapes.append(middles[-1] + (along * ahead + across * aside) * unit)
    dropped = now.after["t"] if _stopped(now) else 0
    fill = [colours.FAINT if t < dropped else colours.BEHAVIOUR for t in range(T)]
    outline = [colours.INK if t == now.after.get("t") else "white" for t in range(T)]
    arrows = PolyCollection(shapes, fc=fill, ec=outline, lw=1.4, zorder=4, clip_on=False)
    ax.add_collection(arrows, autolim=False)
    x, y = np.transpose(middles)
    write(ax, x, y, map(str, range(T)), size=max(15, cell[0] / 12), bold=True)


def _stopped(frame: Frame) -> bool:
    return frame.keyword == "break"


def _may_stop(frame: Frame) -> bool:
    return _stopped(frame) or (frame.keyword == "if" and "UNTRIED" not in frame.mentions)


def _sets(frame: Frame) -> tuple[str, int]:
    """The row and column of the strip that a line fills. A new W is for the step before."""
    name = "".join(frame.sets & set("GWCQ"))
    if (name == "G" and "R" not in frame.mentions) or (name == "Q" and "G" not in frame.mentions):
        name = ""  # it only sets up
    return name, frame.after.get("t", frame.after["T"]) - (name == "W")


def in_words(frames: Sequence[Frame], now: Frame) -> str:
    """What the lit line of off-policy control does."""
    previous = frames[next(i for i, frame in enumerate(frames) if frame is now) - 1]
    return f"Episode {now.episode + 1}: {_told(now, previous.after['Q'])}"


def _told(frame: Frame, old_Q: Table) -> str:
    if "t" not in frame.after:
        return "b has played; start from the end"
    s, a = frame.after["s"], frame.after["a"]
    state, action = frame.names.states[s], frame.names.actions[a]
    was, greedy = old_Q[s].argmax(), frame.after["Q"][s].argmax()
    name, _ = _sets(frame)
    if _stopped(frame):
        return "π would not do that, so stop"
    if name == "Q" and was != greedy and np.isfinite(old_Q[s, was]):
        return f"Q moves, and π in {state} becomes {frame.names.actions[greedy]}"
    return {
        "G": f"the return after {action} in {state}",
        "C": "add the weight to the pair's total",
        "Q": "move Q towards the return",
        "W": "the weight for the step before",
    }.get(name, f"does {action} differ from π in {state}?")
