"""Run a learner in a world (`train`) or on a log (`replay`)."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from rlcore._engine import checks, postmortem, setup
from rlcore._engine.job import MAX_EPISODES
from rlcore._engine.learners import Learner
from rlcore._engine.running import run
from rlcore._engine.schedules import Rate
from rlcore._engine.threads import cores
from rlcore.arrays import Indices, Mask, Table
from rlcore.logs import Log
from rlcore.logs.widening import as_logged
from rlcore.world import World


@dataclass(frozen=True, eq=False, repr=False)
class Runs:
    """What `train` found. The first axis of every array but `snapshot_episodes` is the run."""

    world: World
    values: Table  # (runs, S, A), or (runs, S) for a learner of V
    tables: dict[str, Table]  # like `values`: each table of the rule, by name
    returns: Table  # (runs, episodes), undiscounted; NaN once a diverged run is abandoned
    lengths: Indices  # (runs, episodes)
    truncated: Mask  # (runs, episodes): cut by max_steps, or abandoned
    diverged: Mask  # (runs): a value is NaN, or far beyond what the rewards could add up to
    snapshot_episodes: Indices
    snapshots: Table  # (runs, snapshots, S, A): the table after each of `snapshot_episodes`
    updates: Table | None  # like `values`: how often each entry was updated
    update_snapshots: Table | None

    def __repr__(self) -> str:
        runs, episodes = self.returns.shape
        cut, diverged = self.truncated.sum(), self.diverged.sum()
        return f"Runs({runs} runs of {episodes} episodes, {cut} episodes cut, {diverged} diverged)"


def train(
    learner: Learner,
    mdp: World,
    episodes: int,
    runs: int = 1,
    *,
    epsilon: Rate = 0.1,
    behaviour: Any = None,
    init: Any = None,
    max_steps: int = 100_000,
    seed: int = 0,
    snapshots: Any = (),
    count_updates: bool = False,
    check_coverage: bool = True,
    threads: int | None = None,
) -> Runs:
    """Independent runs of a learner that acts ε-greedily, or follows a fixed `behaviour`.

    `snapshots` lists episode counts after which to keep the table; 0 is the initial table.
    Run i of a seed is the same whatever the number of runs or threads.
    """
    episodes = checks.whole("episodes", episodes, 0, MAX_EPISODES)
    runs = checks.whole("runs", runs, 1, MAX_EPISODES)
    threads = cores() if threads is None else checks.whole("threads", threads, 1, 1024)
    count_updates = checks.flag("count_updates", count_updates)
    moments = _moments(snapshots, episodes)

    job = setup.live_job(
        learner,
        mdp,
        behaviour,
        check_coverage,
        max_steps,
        seed,
        episodes=episodes,
        epsilon=epsilon,
        init=init,
        moments=moments,
        runs=runs,
        count_updates=count_updates,
    )
    run(job, threads)
    postmortem.require_learning(job)

    tables = job.tables()
    kept = job.out.snapshots.reshape(*job.out.snapshots.shape[:3], *job.shape)
    return Runs(
        world=mdp,
        values=tables[learner.method.table],
        tables={name: tables[name] for name in learner.method.tables},
        returns=job.out.returns,
        lengths=job.out.lengths,
        truncated=job.out.truncated,
        diverged=postmortem.diverged(job),
        snapshot_episodes=moments,
        snapshots=kept[0],
        updates=tables[job.counted[0]] if count_updates else None,
        update_snapshots=kept[1] if count_updates else None,
    )


def replay(
    learner: Learner,
    log: Log,
    *,
    init: Any = None,
    epsilon: Rate = 0.1,
    behaviour: Any = None,
    check_coverage: bool = True,
    seed: int = 0,
) -> Table:
    """The table that the learner holds after reading the logged episodes in order.

    Ratios use the probabilities that the log holds, or else `behaviour`.
    """
    job = setup.replay_job(learner, log, behaviour, check_coverage, epsilon, init, seed)
    run(job)
    postmortem.require_learning(job)
    postmortem.refuse_divergence(job)
    return as_logged(job.tables()[learner.method.table][0], log.world, job.stage.world)


def _moments(snapshots: Any, episodes: int) -> Indices:
    wanted = checks.array("snapshots", snapshots)
    if wanted.ndim != 1:
        raise ValueError("snapshots must be a list of episode counts, such as [0, 10, 100].")
    valid = (wanted >= 0) & (wanted <= episodes) & (wanted == np.floor(wanted))
    checks.every("snapshots", wanted, valid, f"it must be a whole number from 0 to {episodes}")
    checks.every("snapshots", wanted, np.diff(wanted, prepend=0) >= 0, "the list must not go down")
    return wanted.astype(np.int64)
