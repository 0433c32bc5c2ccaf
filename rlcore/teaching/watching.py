"""Every step of one real run, so that a lab can play it back."""

from typing import Any, NamedTuple

import numpy as np

from rlcore._engine import checks, setup
from rlcore._engine.eligibility import Traces
from rlcore._engine.learners import Learner
from rlcore._engine.records import Record
from rlcore._engine.running import run_plainly
from rlcore._engine.schedules import Rate
from rlcore.arrays import Indices, Table
from rlcore.world import World

MAX_MOMENTS = 50_000


class Moment(NamedTuple):
    episode: int  # from 0
    t: int
    state: int
    path: Indices  # the states of this episode so far
    rewards: Table  # of the steps between them
    values: Table  # the table, once the learner has dealt with the step that led here
    traces: Table | None

    @property
    def total(self) -> float:
        return float(self.rewards.sum())


def watch(
    learner: Learner,
    world: World,
    episodes: int,
    *,
    epsilon: Rate = 0.1,
    behaviour: Any = None,
    init: Any = None,
    seed: int = 0,
    max_steps: int = 500,
) -> list[Moment]:
    """Run 0 of `rl.train` with the same arguments, as plain Python, with a moment for each step."""
    episodes = checks.whole("episodes", episodes, 1, MAX_MOMENTS)
    plan = {"episodes": episodes, "epsilon": epsilon, "init": init}
    job = setup.live_job(learner, world, behaviour, True, max_steps, seed, **plan)
    camera = job.stage.source = _Camera(job.stage.source)
    work = job.workspace()
    camera.values = work.tables[0].reshape(-1, *job.shape[1:])[:-1]
    camera.traces = next((x for x in (*work.before, *work.after) if isinstance(x, Traces)), None)
    run_plainly(job, work, after_each_episode=camera.shoot)
    return camera.moments


class _Camera:
    """Stands between the learner and the world, and takes a picture before each move."""

    def __init__(self, source: Any) -> None:
        self.source, self.episode, self.t = source, -1, 0
        self.path, self.rewards = np.zeros(0, int), np.zeros(0)
        self.moments: list[Moment] = []
        self.values: Any = None
        self.traces: Any = None

    def begin(self, now: Record, rng: Record) -> int:
        state = self.source.begin(now, rng)
        self.episode, self.t = self.episode + 1, 0
        self.path, self.rewards = np.zeros(now.max_steps + 1, int), np.zeros(now.max_steps)
        self.path[0] = state
        return state

    def advance(self, now: Record, rng: Record, a: int) -> tuple[float, int]:
        self.shoot()
        reward, state = self.source.advance(now, rng, a)
        self.t += 1
        self.path[self.t], self.rewards[self.t - 1] = now.arrival, reward
        return reward, state

    def shoot(self) -> None:
        checks.whole("The number of steps to watch", len(self.moments), 0, MAX_MOMENTS)
        with checks.memory(2 * self.values.nbytes * len(self.moments), "episodes or the world"):
            values = self.values.copy()
            traces = None if self.traces is None else self.traces.table()[:-1]
        path, rewards = self.path[: self.t + 1], self.rewards[: self.t]
        self.moments.append(
            Moment(self.episode, self.t, int(path[-1]), path, rewards, values, traces)
        )
