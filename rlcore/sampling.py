"""Record episodes of a fixed policy."""

from typing import Any, NamedTuple

import numpy as np

from rlcore._engine import checks, threads
from rlcore._engine.checks import Allowance
from rlcore._engine.compiling import compiled
from rlcore._engine.job import MAX_EPISODES
from rlcore._engine.random import begin_run
from rlcore._engine.setup import live_stage
from rlcore.arrays import Indices, Table
from rlcore.env import Env
from rlcore.gym_world import GymWorld
from rlcore.logs import Log
from rlcore.policies import as_policy
from rlcore.world import World, as_world

ENTRY = 16  # bytes for a state, an action and a reward
FIRST_BATCH = 1 << 18  # entries; enough to foresee how large the log will be


class Columns(NamedTuple):
    S: Indices
    A: Indices
    R: Table


def sample(
    mdp: World, behaviour: Any, episodes: int, *, seed: int = 0, max_steps: int = 100_000
) -> Log:
    """Episodes of `behaviour`: the very ones that run 0 of `train` would see with this seed.

    A cut episode also draws its next action. Q-learning, Expected Sarsa and TD(0) do not, so their
    episodes are the same only up to the first cut.
    """
    stage = live_stage(mdp, as_policy("behaviour", behaviour, as_world(mdp)), max_steps, seed)
    episodes = checks.whole("episodes", episodes, 0, MAX_EPISODES)
    memory = Allowance("episodes or max_steps")
    env, bounds = stage.env(True, memory), memory.zeros((episodes + 1,), np.int64)
    last_states = memory.zeros((episodes,), np.int32)
    columns = [np.empty(0, kind) for kind in (np.int32, np.int32, float)]
    examples = env, Columns(*columns), bounds, last_states, 0
    kernel = add_episodes if isinstance(mdp, GymWorld) else compiled(add_episodes, *examples)

    def fill() -> None:
        """Grow the columns as the episodes so far foretell, so that too many are refused early."""
        wanted, surely, used = min(FIRST_BATCH, episodes * (stage.max_steps + 1)), 2.0 * episodes, 0
        while env.now.progress < episodes and env.now.max_steps > 0:
            with checks.memory(memory.used + ENTRY * surely, memory.reduce):
                for i, old in enumerate(columns):
                    columns[i] = np.empty(wanted + stage.max_steps + 1, old.dtype)
                    columns[i][:used] = old[:used]
            kernel(env, Columns(*columns), bounds, last_states, wanted)
            done = max(int(env.now.progress), 1)
            used = int(bounds[done])
            foreseen = used / done * episodes
            surely = max(used, foreseen * (1 - 4 / done**0.5))  # a few long episodes prove little
            wanted = int(min(1.1 * foreseen, 2 * surely, checks.MEMORY_LIMIT / ENTRY))

    threads.run_all([fill], [env.now], episodes)
    S, A, R = (column[: bounds[-1]] for column in columns)
    return Log(mdp, S, A, R, bounds, last_states, stage.behaviour)


def add_episodes(env: Env, to: Columns, bounds: Indices, last_states: Indices, full: int) -> None:
    """Add episodes until all are there, or `full` entries are used."""
    now = env.now
    if now.progress == 0:
        begin_run(env.rng, 0)
    while now.progress < len(last_states) and bounds[now.progress] <= full and now.max_steps > 0:
        now.episode, now.begun = now.progress, False
        S, A, R, T = env.episode(env.agent.policy)
        first = bounds[now.episode]
        for t in range(T + 1):
            to.S[first + t], to.A[first + t], to.R[first + t] = S[t], A[t], R[t]
        last_states[now.episode], bounds[now.episode + 1] = now.arrival, first + T + 1
        now.progress += 1
