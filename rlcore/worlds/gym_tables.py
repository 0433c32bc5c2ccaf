"""Gymnasium's tabular tasks, loaded only where their table tells the whole story."""

from typing import Any

import numpy as np

from rlcore.exact import backup, v_star
from rlcore.mdp import MDP

HARMLESS_WRAPPERS = ("TimeLimit", "OrderEnforcing", "PassiveEnvChecker")


def load_task(env: Any, gamma: float | None) -> MDP:
    task = getattr(env, "unwrapped", None)
    if task is None:
        raise ValueError(f"env must come from gymnasium.make(...), not be {env!r}.")
    name, start = (
        type(task).__name__,
        getattr(task, "initial_state_distrib", getattr(task, "isd", None)),
    )
    if not hasattr(task, "P"):
        raise ValueError(
            f"{name} has no transition table P, so it cannot be loaded as an MDP. If its spaces "
            "are discrete, rl.GymWorld(env) steps it. For Blackjack, use rl.worlds.blackjack()."
        )
    by_hand = "rl.MDP.from_table(env.unwrapped.P, start, gamma)"
    if start is None:
        raise ValueError(f"{name} has no start, as initial_state_distrib or isd. Use {by_hand}.")
    for method in ("step", "reset"):
        versions = [c for c in type(task).__mro__ if method in vars(c) and c.__name__ != "Env"]
        if len(versions) > 1 or method in vars(task):
            raise ValueError(
                f"{name} overrides {method}, so its table P may not be what it does. "
                f"rl.GymWorld(env) steps it as it is. If P is right, use {by_hand}."
            )
    if getattr(task, "fickle_passenger", False):
        raise ValueError(
            "Taxi's fickle_passenger is not in its table P, so the exact answers would be "
            "wrong. Make the task with fickle_passenger=False."
        )
    limits = _time_limits(env)
    mdp = MDP.from_table(task.P, start, 1.0 if gamma is None else gamma)
    if gamma is None and limits and _changes_best_return(mdp, min(limits)):
        raise ValueError(
            f"{name}'s time limit of {min(limits)} steps changes the best return, and is not in "
            "its table P. Pass a discount, such as gamma=0.99, or gamma=1 for the task without "
            "a limit."
        )
    return mdp


def _time_limits(env: Any) -> list[int]:
    """Those of the wrappers round a task. A wrapper that does anything else is refused."""
    limits = []
    while env is not env.unwrapped:
        name = type(env).__name__
        if name not in HARMLESS_WRAPPERS:
            raise ValueError(
                f"What the wrapper {name} does is not in the task's table P. "
                "Pass env.unwrapped to load the task without it."
            )
        if name == "TimeLimit":
            limits.append(env._max_episode_steps)  # `spec` has it only for registered tasks
        env = env.env
    return limits


def _changes_best_return(mdp: MDP, limit: int) -> bool:
    try:
        unlimited = v_star(mdp)
    except ValueError:  # only the limit gives the return a sum
        return True
    starts, v = mdp.start > 0, np.zeros(mdp.n_states)
    if np.isinf(unlimited[starts]).any():
        return True
    for _ in range(limit):
        v, before = backup(mdp, v).max(axis=1), v
        if (v == before)[~mdp.idle].all():
            break
    return not np.allclose(v[starts], unlimited[starts], rtol=1e-6, atol=1e-12)
