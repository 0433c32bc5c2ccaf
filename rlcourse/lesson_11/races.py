"""The pictures of a race: learners side by side in any world."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from rlcore.arrays import Table
from rlcore.logs import Log
from rlcore.mdp import MDP
from rlcore.teaching.canvas import Axis, Panel, View
from rlcore.teaching.controls import Page
from rlcore.teaching.pictures import agents, charts, colours, grids
from rlcore.teaching.watching import Moment
from rlcourse.lesson_11.boards import Board, draw_walks
from rlcourse.lesson_11.results import Race

COLOURS = {
    "Monte Carlo": colours.MONTE_CARLO,
    "Sarsa": colours.SARSA,
    "n-step Sarsa": colours.N_STEP,
    "Sarsa(λ)": colours.SARSA_LAMBDA,
    "Expected Sarsa": colours.EXPECTED_SARSA,
    "Q-learning": colours.Q_LEARNING,
    "Double Q-learning": colours.DOUBLE_Q,
    "Watkins's Q(λ)": colours.WATKINS,
}


def draw_race(view: View, race: Race, board: Board | None = None) -> dict[str, Any]:
    """Draw the curves, and each learner's policy if there is a board. Returns the key numbers."""
    curves = _chart_panels(race)
    if board is None:
        returns, distances = view.panels(*curves)
    else:
        returns, distances = _draw_policies(view, race, board, curves)
    for entry in race.entries:
        colour, label = _colour(entry.name), f"{entry.name}, against {entry.reference}"
        moments = entry.runs.snapshot_episodes
        charts.spread(returns, *entry.earned(), colour, centre="median")
        charts.spread(distances, moments, entry.wrong(), colour, label, centre="median")
    charts.exact(returns, race.best_return, "best expected return")
    return race.numbers()


def draw_films(
    view: View, world: MDP, films: Mapping[str, Sequence[Moment]], step: Page
) -> dict[str, int]:
    """Each learner's run at the same step. One that has finished waits at its last moment."""
    now = step.of(range(max(map(len, films.values()))))
    axes = view.panels(*(agents.moment_panel(world) for _ in films), legend=False)
    numbers = {}
    for ax, (name, film) in zip(np.ravel(axes), films.items(), strict=True):
        moment = film[min(now, len(film) - 1)]
        agents.draw_moment(ax, world, moment, _colour(name), name)
        numbers[f"episodes, {name}"] = moment.episode + (moment is film[-1])
    return numbers


def _chart_panels(race: Race) -> tuple[Panel, Panel]:
    """Limits in round numbers, so that they seldom change as a slider moves."""
    earned = np.array([entry.earned()[1] for entry in race.entries])
    distance = np.array([np.median(entry.wrong(), axis=0) for entry in race.entries])
    runs, episodes = race.entries[0].runs.returns.shape
    x, best = Axis("episodes", 0, episodes, ticks=(0, episodes // 2, episodes)), race.best_return
    shortfall = best - np.median(earned[..., -1], axis=1)
    depth = _round_up(np.append(1.5 * shortfall, abs(best)))
    if depth > best - earned.min() > 0:
        depth = _round_up(np.array([best - earned.min()]))
    label = "return" if depth - best < 1000 else ""  # long ticks need its room
    height = Axis(label, best - depth, best + depth / 5)
    off = Axis("distance", 0, _round_up(distance))
    return Panel(f"Return, {runs} runs", x, height), Panel("Distance from exact", x, off)


def _round_up(sizes: Table) -> float:
    """The first of 1, 1.5, 2, 3, 5, 10, 15, ... that is as large as every finite size."""
    ladder = np.outer(10.0 ** np.arange(-1, 20), [1, 1.5, 2, 3, 5]).ravel()
    largest = sizes[np.isfinite(sizes)].max(initial=0)
    return float(ladder[np.searchsorted(ladder[:-1], largest)])


def _draw_policies(view: View, race: Race, board: Board, curves: Sequence[Panel]) -> Any:
    """Lay out the whole picture and draw the first run of each learner. Returns the other axes."""
    walks = [race.walks(entry, board.start) for entry in race.entries]
    panels = [
        grids.grid_panel(board.chart, f"{entry.name}, run 1{_trouble(walk)}", width=1.25)
        for entry, walk in zip(race.entries, walks, strict=True)
    ]
    rows, columns = board.shape
    tall = rows > max(6, columns / 2)  # such a map needs the full height
    axes = view.panels(*panels, curves) if tall else view.panels(panels, *curves)
    for ax, entry, walk in zip(axes, race.entries, walks, strict=False):
        if walk is None:
            grids.draw_grid(ax, board.chart)
        else:
            draw_walks(ax, board, walk, _colour(entry.name))
    return axes[-2:]


def _trouble(walks: Log | None) -> str:
    if walks is None:
        return ": diverged"
    return ": lost" if walks.truncated.mean() > 0.5 else ""


def _colour(name: str) -> str:
    return COLOURS.get(name, colours.YOURS)
