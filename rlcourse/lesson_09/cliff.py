"""The cliff: what learners earn while they explore, and what their greedy policies would earn."""

from collections.abc import Sequence

from matplotlib.axes import Axes

from rlcore.arrays import Table
from rlcore.mdp import MDP
from rlcore.policies import greedy
from rlcore.teaching.pictures import charts, colours, grids
from rlcore.teaching.pictures.panels import Axis, Panel
from rlcore.teaching.pictures.text import readable, write
from rlcore.train import Runs
from rlcourse.walks import Walks


def race_panels(cliff: MDP, names: Sequence[str]) -> tuple[list[Panel], Panel, Panel]:
    """A map for each learner, then the return in training and the greedy return."""
    episodes = Axis("episode", 0, 500, ticks=(0, 250, 500))
    return (
        [grids.grid_panel(cliff, f"{name}'s paths", width=1.1) for name in names],
        Panel(
            "While exploring",
            episodes,
            Axis("return, mean of runs", -120, 8, ticks=(-100, -75, -50, -25, 0)),
        ),
        Panel(
            "With exploring off",
            episodes,
            Axis("return, median of runs", -23, -10.6, ticks=(-21, -19, -17, -15, -13)),
        ),
    )


def draw_learner(
    panels: Sequence[Axes], cliff: MDP, runs: Runs, walks: Walks, colour: str, name: str
) -> None:
    """`walks` holds one walk for each snapshot. A cell is as dark as its share of the last ones."""
    paths, training, testing = panels
    grids.draw_grid(paths, cliff, tint=0.6 * walks.visited[:, -1].mean(axis=0), color=colour)
    charts.spread(training, *charts.in_blocks(runs.returns, 20), colour, name)
    charts.spread(testing, runs.snapshot_episodes, walks.returns, colour, centre="median")


def draw_level(ax: Axes, value: float, colour: str, label: str, above: bool) -> None:
    """An exact line with its value written at the right-hand end."""
    charts.exact(ax, value, label, colour)
    low, high = ax.get_ylim()
    y = max(value + (high - low) * (0.05 if above else -0.06), low + 0.04 * (high - low))
    write(ax, ax.get_xlim()[1], y, readable(value), color=colour, align="right", bold=True)


def price_panels(cliff: MDP) -> tuple[list[Panel], Panel]:
    titles = "The edge: best if ε = 0", "The detour: best if ε = 0.1"
    chart = Panel("Exact return from S", Axis("ε", 0, 0.1), Axis("return", -56, -8))
    return [grids.grid_panel(cliff, title) for title in titles], chart


def draw_plan(ax: Axes, cliff: MDP, plan: Table, colour: str) -> None:
    grids.draw_grid(ax, cliff)
    grids.draw_policy(ax, cliff, greedy(plan), colours.MUTED)
    grids.draw_path(ax, cliff, grids.greedy_path(cliff, plan), colour, alpha=0.5, linewidth=9)


def draw_price(ax: Axes, epsilons: Table, earned: list[float], colour: str, label: str) -> None:
    charts.curve(ax, epsilons, earned, colour, label, linestyle="--")
    last = readable(earned[-1])
    write(ax, epsilons[-1], earned[-1] - 2, last, color=colour, align="right", bold=True)
