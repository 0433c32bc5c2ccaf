"""Which action needs a ratio: a backup diagram that says where each action comes from."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from rlcore.arrays import Table
from rlcore.teaching.canvas import View
from rlcore.teaching.pictures import charts, colours
from rlcore.teaching.pictures.panels import Axis, Panel
from rlcore.teaching.pictures.text import readable, room, width, write
from rlcourse.lesson_09.targets import Trial
from rlcourse.pictures.backups import links, nodes

ROLES = {  # where an action comes from, its colour, and what its ratio would do to the target
    "given": ("given", colours.INK, "biases"),
    "b": ("sampled\nfrom b", colours.BEHAVIOUR, "corrects"),
    "cut": ("from b, used\nonly if greedy", colours.BEHAVIOUR, "adds noise"),
    "π": ("sampled\nfrom π", colours.TARGET, "biases"),
    "mean": ("computed:\nmean under π", colours.TARGET, "adds noise"),
    "max": ("computed:\nthe max", colours.TARGET, "adds noise"),
}
FORK = 0.17  # half the height of a choice between two actions


def draw_trial(view: View, trial: Trial, b_right: float) -> dict[str, float]:
    """The backup beside the target's exact mean for every b. Returns the key numbers at this b."""
    rights = np.linspace(0.05, 0.95, 37)
    means = np.array([np.dot(*trial.cases(right)) for right in rights])
    Y, chance = trial.cases(b_right)
    left, right = view.panels(*ratio_panels(trial.title, np.allclose(means, trial.truth)))
    draw_backup(left, trial.target.roles, [trial.first, trial.second], trial.target.words)
    charts.curve(right, rights, means, colours.TD, "mean of Y", linewidth=5, alpha=0.6)
    charts.exact(right, trial.truth, "true value")
    draw_cases(left, right, b_right, Y, chance)
    mean = float(Y @ chance)
    noise = np.sqrt((Y - mean) ** 2 @ chance)
    return {"mean of Y": mean, "true value": trial.truth, "standard deviation": noise}


def ratio_panels(title: str, sound: bool) -> tuple[Panel, Panel]:
    verdict = "Correct for every b" if sound else "Wrong: it depends on b"
    return (
        Panel(title, Axis(None, -0.15, 3.15), Axis(None, -1, 1), width=1.55),
        Panel(verdict, Axis("chance that b goes right", 0, 1), Axis("target Y", 0.4, 6.4)),
    )


def draw_backup(ax: Axes, roles: Sequence[str], ratios: Sequence[bool], ahead: str) -> None:
    """One column for each action in the backup. A faint branch is one that the target ignores."""
    x, y = np.arange(len(roles)) + (3 - len(roles)) / 2, 0.12
    for k, role in enumerate(roles):
        words, colour, effect = ROLES[role]
        ends = y + np.array([0] if role == "given" else [-FORK, FORK])
        used = ends if role in ("mean", "max") else ends[-1:]
        links(ax, x[k], y, x[k] + 0.5, ends, colours.FAINT)
        nodes(ax, [x[k] + 0.5], ends, "action", colours.FAINT, markersize=13)
        links(ax, x[k], y, x[k] + 0.5, used, colour, linewidths=4)
        nodes(ax, [x[k] + 0.5], used, "action", colour, markersize=15)
        if role == "max":
            bend = np.linspace(-1, 1, 9)
            charts.curve(ax, x[k] + 0.33 - 0.05 * bend**2, y + 0.56 * FORK * bend, colour)
        if k + 1 < len(roles):
            links(ax, x[k] + 0.5, used[-1], x[k + 1], y, colours.MUTED)
            write(ax, x[k] + 0.74, used[-1] + 0.06, "R" + "′" * k, size=19, color=colours.MUTED)
        write(ax, x[k] + 0.4, 0.87, f"{('1st', '2nd', '3rd')[k]} action", color=colours.MUTED)
        write(ax, x[k] + 0.4, 0.63, words, size=20, color=colour, bold=True)
        if k < len(ratios):
            fill = colours.HIGHLIGHT if ratios[k] else "white"
            words = f"× ρ{'′' * k}  {effect}" if ratios[k] else "no ratio"
            charts.boxes(ax, x[k] - 0.07, -0.4, 0.94, 0.2, fc=fill, ec=colours.FAINT)
            write(ax, x[k] + 0.4, -0.3, words, size=19)
    nodes(ax, x, y, "state", markersize=30)
    write(ax, x, y, ["S", "S′", "S″"][: len(roles)], size=20)
    target = f"R + ρ′ × {ahead}" if ratios[1] else f"R + {ahead}"
    charts.boxes(ax, -0.15, -1, 3.3, 0.48, fc="#F3F3F3", lw=0)
    formula = f"Y = ρ × [{target}]" if ratios[0] else f"Y = {target}"
    write(ax, 1.5, -0.65, formula, size=min(22, (room(ax)[0] - 20) / width(formula)))


def draw_cases(diagram: Axes, chart: Axes, x: float, values: Table, chances: Table) -> None:
    """The values a target can take: as discs on the chart, and as a sum under the diagram."""
    distinct, which = np.unique(values.round(9), return_inverse=True)
    chance = np.bincount(which, chances)
    distinct, chance, mean = distinct[chance > 0], chance[chance > 0], values @ chances
    style: dict[str, Any] = {"color": colours.MUTED, "alpha": 0.45, "lw": 0, "zorder": 3}
    chart.scatter(np.full(len(distinct), x), distinct, 700 * chance, **style)
    chart.scatter([], [], 200, label="values that Y takes", **style)
    charts.curve(chart, [x], [mean], colours.TD, marker="D", markersize=9, zorder=5)
    rounded = zip(chance.round(2), distinct.round(2), strict=True)
    terms = (f"{readable(p)} × {readable(y)}" for p, y in rounded)
    working = f"mean = {' + '.join(terms)} = {readable(mean.round(2))}"
    size = min(22, (room(diagram)[0] - 10) / width(working))
    write(diagram, 1.5, -0.87, working, size=size, color=colours.TD)
