"""The ledger: what each TD error (a column) pays to each step (a row), beside the real learners."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_rgba_array
from numpy.typing import ArrayLike

from rlcore.arrays import Table
from rlcore.teaching.pictures import colours
from rlcore.teaching.pictures.charts import boxes
from rlcore.teaching.pictures.panels import Axis, Panel
from rlcore.teaching.pictures.text import width, write
from rlcourse.lesson_07.accounts import Ledger, first_visits

FORWARD, BACKWARD = colours.N_STEP, colours.SARSA_LAMBDA
SUMS, LEARNER, MARGIN = 0.05, 1.4, 2  # in cells past the entries, both across and down
NOTE = 1.65  # the height of the grey box
FULL = 8  # the amount with the darkest cell
SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")

Reading = tuple[str, int]  # ("row", t), ("column", k), ("paper", 0) or ("all", 0)


def readings(steps: int) -> list[Reading]:
    """The table as on paper, then each row, then each column, and only then everything."""
    lines = [(kind, i) for kind in ("row", "column") for i in range(steps)]
    return [("paper", 0), *lines, ("all", 0)]


def ledger_panels(steps: int) -> tuple[Panel, Panel]:
    right, foot = steps + MARGIN, steps + MARGIN + NOTE + 0.1
    table = Panel(x=Axis(None, -0.5 - 0.17 * foot, right), y=Axis(None, foot, -1.8), width=3.7)
    return table, Panel("Change in Q", Axis(None, -8, 14), Axis(None, 3.75, -1))


def draw_ledger(ax: Axes, ledger: Ledger, reading: Reading) -> None:
    (kind, i), steps = reading, len(ledger.pairs)
    (left, right), reach = ax.get_xlim(), steps + LEARNER + 0.5
    _draw_entries(ax, ledger, reading)
    if kind != "column":
        _draw_row_sums(ax, ledger, with_learner=kind != "paper")
    if kind in ("column", "all"):
        _draw_column_sums(ax, ledger)
    if kind == "row":
        boxes(ax, i - 0.5, i - 0.5, reach + 0.5 - i, 1, fc="none", ec=FORWARD, lw=3, zorder=3)
    if kind == "column":
        boxes(ax, i - 0.5, -0.5, 1, reach + 0.4, fc="none", ec=BACKWARD, lw=3, zorder=3)
    working, top = _working(ledger, reading), steps + MARGIN + 0.1
    size = min(19, (ax.bbox.width - 20) / max(map(width, working)))
    boxes(ax, left, top, right - left, NOTE, fc="#F3F3F3", lw=0)
    write(ax, left + 0.1, [top + 0.45, top + 1.2], working, size=size, align="left")


def draw_changes(ax: Axes, ledger: Ledger) -> None:
    """What the whole episode did to the pair of each step, under each learner."""
    pairs, (forward, backward) = ledger.pairs, ledger.changes
    first = first_visits(pairs)
    y = np.arange(len(first))
    write(ax, -8, y, [pairs[t] for t in first], size=20, align="left")
    for change, shift, color, name, x in (
        (forward[first], -0.19, FORWARD, "forward", -3),
        (backward[first], 0.19, BACKWARD, "backward", 7.5),
    ):
        write(ax, x, -0.75, name, color=color, bold=True)
        boxes(ax, -2, y + shift - 0.16, change / 2.5, 0.32, fc=color, lw=0)
        write(ax, -1.6 + np.maximum(change, 0) / 2.5, y + shift, map(_amount, change), align="left")
    _compare(ax, 12.5, y, forward[first], backward[first])
    write(ax, 14, 3.6, f"backward: {ledger.manner}", size=15, color=BACKWARD, align="right")


def _draw_entries(ax: Axes, ledger: Ledger, reading: Reading) -> None:
    steps = np.arange(len(ledger.pairs))
    t, k = np.triu_indices(len(steps))
    kind, i = reading
    lit = {"row": t == i, "column": k == i}.get(kind, t >= 0)
    amounts = ledger.entries[t, k]
    fill = to_rgba_array(np.where(amounts < 0, colours.NEGATIVE, colours.POSITIVE))
    fill[:, 3] = 0.75 * np.sqrt(np.minimum(abs(amounts) / FULL, 1)) * np.where(lit, 1, 0.2)
    boxes(ax, k - 0.5, t - 0.5, 1, 1, fc=fill, ec=colours.FAINT, lw=1)
    write(ax, k, t, map(_amount, amounts), size=20, color=np.where(lit, colours.INK, "#999999"))
    write(ax, steps, -1.45, map(_delta, steps.tolist()), size=20, bold=True)
    write(ax, steps, -0.85, map(_amount, ledger.deltas), size=20)
    write(ax, -0.6, -1.15, "TD error", align="right", bold=True)
    labels = [f"step {step}:  {pair}" for step, pair in enumerate(ledger.pairs)]
    write(ax, -0.6, steps, labels, size=20, align="right")


def _draw_row_sums(ax: Axes, ledger: Ledger, with_learner: bool) -> None:
    steps, rows = np.arange(len(ledger.pairs)), ledger.entries.sum(axis=1)
    sums, learner = len(steps) + SUMS, len(steps) + LEARNER
    write(ax, sums, -1.15, "row\nsum", bold=True)
    write(ax, sums, steps, map(_amount, rows), size=19, bold=True)
    if with_learner:
        write(ax, learner, -1.15, "forward\nlearner", bold=True)
        boxes(ax, learner - 0.5, -0.5, 1, len(steps), fc=FORWARD, alpha=0.3, lw=0)
        write(ax, learner, steps, map(_amount, ledger.forward), size=19, bold=True)
        _compare(ax, (sums + learner) / 2 - 0.04, steps, rows, ledger.forward)


def _draw_column_sums(ax: Axes, ledger: Ledger) -> None:
    steps, columns = np.arange(len(ledger.pairs)), ledger.entries.sum(axis=0)
    sums, learner = len(steps) + SUMS, len(steps) + LEARNER
    write(ax, -0.6, [sums, learner], ["column sum", "backward\nlearner"], align="right", bold=True)
    boxes(ax, -0.5, learner - 0.4, len(steps), 0.8, fc=BACKWARD, alpha=0.25, lw=0)
    write(ax, steps, sums, map(_amount, columns), size=19, bold=True)
    write(ax, steps, learner, map(_amount, ledger.backward), size=19, bold=True)
    _compare(ax, steps, (sums + learner) / 2 - 0.1, columns, ledger.backward)


def _compare(ax: Axes, x: ArrayLike, y: ArrayLike, ours: Table, theirs: Table) -> None:
    x, y, same = np.broadcast_arrays(x, y, np.isclose(ours, theirs))
    ax.plot(x[~same], y[~same], "o", markersize=19, color=colours.HIGHLIGHT, clip_on=False)
    write(ax, x, y, np.where(same, "=", "≠").tolist(), size=20, bold=True)


def _working(ledger: Ledger, reading: Reading) -> tuple[str, str]:
    """A sum in the ledger, and the quite different way in which the learner reached its own."""
    (kind, i), alpha = reading, _amount(ledger.alpha)
    if kind == "row":
        return (
            f"Step {i} collects:  {_sum(ledger.entries[i, i:])}",
            f"Forward learner:  α × (λ-return − Q) = {alpha} × {_factor(ledger.errors[i])} = "
            + _amount(ledger.forward[i]),
        )
    if kind == "column":
        visited = first_visits(ledger.pairs[: i + 1])
        traces = " + ".join(_amount(ledger.traces[i][t]) for t in visited)
        return (
            f"{_delta(i)} pays:  {_sum(ledger.entries[: i + 1, i])}",
            f"Backward:  α × δ × traces = {alpha} × {_factor(ledger.deltas[i])} × ({traces}) = "
            + _amount(ledger.backward[i]),
        )
    return (
        "An error pays α × δ to its own step, and γλ times as much for each step further back.",
        "A row is what one step collects. A column is what one error pays.",
    )


def _sum(terms: Table) -> str:
    working = " + ".join(map(_amount, terms)).replace("+ −", "− ")
    return f"{working} = {_amount(terms.sum())}" if len(terms) > 1 else working


def _delta(k: int) -> str:
    return f"δ{k}".translate(SUBSCRIPTS)


def _factor(value: float) -> str:
    return f"({_amount(value)})" if value < 0 else _amount(value)


def _amount(value: float) -> str:
    # Rounding dust first, so that equal amounts such as 0.4375 are never rounded apart.
    return f"{round(round(value, 9), 3) + 0.0:g}".replace("-", "−")
