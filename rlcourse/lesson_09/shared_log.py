"""Several learners that read one log, each beside the exact value that it should reach."""

from matplotlib.axes import Axes

from rlcore.arrays import Indices, Table
from rlcore.mdp import MDP
from rlcore.teaching.pictures import charts, colours, grids
from rlcore.teaching.pictures.panels import Axis, Panel
from rlcore.teaching.pictures.text import write

READERS = {  # its colour; the name of its exact line, placed apart because lines can coincide
    "Sarsa": (colours.SARSA, "value of b", 3, -0.17),
    "Expected Sarsa": (colours.EXPECTED_SARSA, "value of π", 1.1, -0.17),
    "Q-learning": (colours.Q_LEARNING, "optimal value", 1.1, 0.17),
}


def log_panels(room: MDP, randomness: float, episodes: int) -> tuple[list[Panel], Panel]:
    titles = f"b: {randomness:.0%} at random", "Q-learning's choice, one log"
    read = Axis("episodes read", 1, episodes, log=True)
    chart = Panel("Q(start, right)", read, Axis("value", -4.6, 0), width=2.3)
    return [grids.grid_panel(room, title) for title in titles], chart


def draw_reader(ax: Axes, name: str, episodes: Indices, estimates: Table, truth: float) -> None:
    colour, meaning, x, lift = READERS[name]
    charts.spread(ax, episodes, estimates, colour, name)
    charts.exact(ax, truth, color=colour)
    write(ax, x, truth + lift, meaning, color=colour, align="left")


def draw_policies(maps: list[Axes], room: MDP, b: Table, learned: Table) -> None:
    shades = colours.BEHAVIOUR, colours.Q_LEARNING
    for ax, policy, colour in zip(maps, (b, learned), shades, strict=True):
        grids.draw_grid(ax, room)
        grids.draw_policy(ax, room, policy, colour)
