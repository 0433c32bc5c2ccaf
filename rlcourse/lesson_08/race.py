"""Two forms of Monte Carlo and two of TD, in corridors of every length."""

from collections.abc import Mapping

import numpy as np
from matplotlib.axes import Axes

import rlcore as rl
from rlcore.arrays import Table
from rlcore.teaching.canvas import View
from rlcore.teaching.pictures import charts, colours
from rlcore.teaching.pictures.panels import Axis, Panel
from rlcore.teaching.pictures.text import brief, write

LONGEST = 20
COLOURS = {
    "constant-α MC": colours.ORDINARY,
    "weighted IS": colours.WEIGHTED,
    "ρ on the target": colours.TD_TARGET,
    "ρ on the error": colours.TD,
}


def step_noise(pi: Table, b: Table) -> dict[str, Table]:
    """The exact standard deviation of a step ÷ α from a correct V, by the decisions left."""
    world = rl.worlds.corridor(LONGEST)
    target, behaviour = rl.everywhere(world, pi), rl.everywhere(world, b)
    Y = rl.exact.q_pi(world, target)[::-1]  # R + v(S′), for each action
    rho, V = pi / b, (Y @ pi)[:, None]
    return {
        "constant-α MC": np.sqrt(rl.exact.ordinary_is_variance(world, target, behaviour))[::-1],
        "ρ on the target": np.sqrt((rho * Y - V) ** 2 @ b),
        "ρ on the error": np.sqrt((rho * (Y - V)) ** 2 @ b),
    }


def draw_race(view: View, results: Mapping[str, rl.Runs], truth: float) -> Axes:
    """Monte Carlo's estimates beside TD's. Returns a third panel, for `draw_noise`."""
    episodes = Axis("episodes", 0, 600, ticks=(0, 300, 600))
    estimate = Axis("estimate ÷ true value", 0, 2)
    deviation = Axis("standard deviation", 0.1, 3000, log=True)
    monte_carlo, td, noise = view.panels(
        Panel("Monte Carlo", episodes, estimate),
        Panel("TD", episodes, estimate),
        Panel("The noise in one step", Axis("decisions", 0, LONGEST + 1), deviation),
    )
    for name, runs in results.items():
        ax, shares = td if name.startswith("ρ") else monte_carlo, runs.snapshots[:, :, 0] / truth
        charts.spread(ax, runs.snapshot_episodes, shares, COLOURS[name], name, centre="median")
    for ax in monte_carlo, td:
        charts.exact(ax, 1, "exact")
    return noise


def draw_noise(ax: Axes, noise: Mapping[str, Table], decisions: int) -> None:
    for name, deviations in noise.items():
        here, colour = deviations[decisions - 1], COLOURS[name]
        charts.curve(ax, range(1, LONGEST + 1), deviations, colour, linestyle="--")
        charts.curve(ax, decisions, here, colour, marker="o", markersize=10)
        lift = 2.8 if name == "constant-α MC" else 0.55
        write(ax, max(decisions, 2), here * lift, brief(here), color=colour, bold=True)
