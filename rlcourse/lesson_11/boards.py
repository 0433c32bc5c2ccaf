"""A policy on a map, for typed worlds and for Gymnasium's, which number their actions otherwise."""

from dataclasses import dataclass

import numpy as np
from matplotlib.axes import Axes

from rlcore.arrays import Indices
from rlcore.logs import Log
from rlcore.mdp import MDP
from rlcore.teaching.pictures import grids
from rlcore.teaching.pictures.text import write
from rlcore.worlds import cliff_walking
from rlcore.worlds.maps import gridworld
from rlcourse.pictures.backups import links

LONGEST_SIDE = 50  # cells; beyond it a cell is too small to see


@dataclass(frozen=True, eq=False)
class Board:
    """How to lay a world out on the cells of `chart`, a gridworld that is only drawn."""

    chart: MDP
    states: Indices  # the world's state in each cell
    moves: tuple[int, ...] = (0, 1, 2, 3)  # the world's numbers for up, right, down, left
    fences: tuple[int, ...] = ()  # cells with a wall on their right

    @property
    def start(self) -> int:
        """The world's state in the cell marked S."""
        return int(self.states[self.chart.start.argmax()])

    @property
    def shape(self) -> tuple[int, int]:
        x, y = grids.centres(self.chart)
        return int(y[-1]) + 1, int(x[-1]) + 1


def board_of(world: MDP, longest: int = LONGEST_SIDE) -> Board:
    """The board of a world made from a map."""
    board = Board(world, np.arange(world.n_states))
    rows, columns = board.shape
    if max(rows, columns) > longest:
        raise ValueError(
            f"The map is {rows} by {columns}, and this lab draws up to {longest} by {longest}. "
            "For a larger world, call rl.gridworld and rl.train in a cell."
        )
    return board


FROZEN_LAKE = Board(gridworld("S...\n.C.C\n...C\nC..G"), np.arange(16), (3, 2, 1, 0))
CLIFF_WALKING = board_of(cliff_walking())
# A state of Taxi is 20 × cell + 4 × passenger + destination: here aboard (4), bound for green (1).
TAXI = Board(
    gridworld("....G\n" + ".....\n" * 3 + "S...."),
    20 * np.arange(25) + 4 * 4 + 1,
    (1, 2, 0, 3),
    fences=(1, 6, 15, 17, 20, 22),
)


def draw_walks(ax: Axes, board: Board, walks: Log, color: str) -> None:
    """Arrows for the policy that made the walks, and a tint on the cells that they visit."""
    policy = np.asarray(walks.behaviour)
    visits = np.bincount(walks.S, minlength=len(policy))[board.states]
    grids.draw_grid(ax, board.chart, 0.4 * np.minimum(visits / len(walks), 1), color)
    on_board = policy[board.states]
    grids.draw_policy(ax, board.chart, on_board[:, board.moves])
    stays = np.flatnonzero((on_board[:, 4:].sum(axis=1) > 0.5) & grids.walkable(board.chart))
    write(ax, *grids.centres(board.chart, stays), ["•"] * len(stays))
    x, y = grids.centres(board.chart, np.array(board.fences, int))
    links(ax, x + 0.5, y - 0.5, x + 0.5, y + 0.5, linewidths=4)
