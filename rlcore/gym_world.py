"""A Gymnasium task that has no table: the learners step it directly, as plain Python."""

import math
from collections.abc import Hashable, Sequence
from itertools import product
from typing import Any

import numpy as np

from rlcore._engine import checks
from rlcore._engine.random import fraction
from rlcore._engine.records import Record
from rlcore.arrays import Table
from rlcore.world import World

MAX_PAIRS = 10_000_000


class GymWorld(World):
    """Its states and actions are the task's own. The task's truncation is a cut, not an ending."""

    task: Any

    def __init__(self, env: Any, gamma: float = 1.0) -> None:
        if not hasattr(env, "observation_space") or hasattr(env, "num_envs"):
            raise ValueError(f"env must come from gymnasium.make(...), not be {env!r}.")
        axes = _axes(env.observation_space), _axes(env.action_space)
        if (pairs := math.prod(len(axis) for part in axes for axis in part)) > MAX_PAIRS:
            raise ValueError(f"The task has {pairs:,} pairs, and the limit is {MAX_PAIRS:,}.")
        states, actions = (part[0] if len(part) == 1 else tuple(product(*part)) for part in axes)
        super().__init__(states, actions, np.ones((len(states), len(actions)), bool), gamma)
        object.__setattr__(self, "task", env)

    def source(self) -> "Stepped":
        return Stepped(self)


def _axes(space: Any) -> list[Sequence[int]]:
    """The values that each number in a member of the space can take."""
    from gymnasium import spaces

    if isinstance(space, spaces.Discrete):
        return [range(int(space.start), int(space.start + space.n))]
    if isinstance(space, spaces.MultiDiscrete):
        return [range(x, x + n) for x, n in zip(space.start.flat, space.nvec.flat, strict=True)]
    if isinstance(space, spaces.MultiBinary):
        return [range(2)] * math.prod(space.shape)
    if isinstance(space, spaces.Tuple | spaces.Dict):
        return [axis for key in _keys(space) for axis in _axes(space[key])]
    raise ValueError(f"A table needs discrete states and actions, and this task has {space}.")


def _keys(space: Any) -> Any:
    return space.spaces if isinstance(space.spaces, dict) else range(len(space))


def _numbers(space: Any, member: Any) -> list[int]:
    if hasattr(space, "spaces"):
        return [x for key in _keys(space) for x in _numbers(space[key], member[key])]
    return np.ravel(member).tolist()


def _member(space: Any, numbers: Any) -> Any:
    """The reverse of `_numbers`, from an iterator."""
    if hasattr(space, "spaces"):
        parts = {key: _member(space[key], numbers) for key in _keys(space)}
        return parts if isinstance(space.spaces, dict) else tuple(parts.values())
    values = np.fromiter(numbers, space.dtype, math.prod(space.shape))
    return values.reshape(space.shape) if space.shape else values.item()


class Stepped:
    """The source of experience that is the task itself."""

    def __init__(self, world: GymWorld) -> None:
        self.task, self.least, self.most = world.task, 0.0, 0.0
        self.index: dict[Hashable, int] = {label: i for i, label in enumerate(world.states)}
        space = self.task.action_space
        self.actions = [_member(space, iter(np.ravel(x))) for x in np.array(world.actions)]

    def begin(self, now: Record, rng: Record) -> int:
        seed = int(fraction(rng) * 2**53) if now.episode == 0 else None
        return self._state(self.task.reset(seed=seed)[0])

    def advance(self, now: Record, rng: Record, a: int) -> tuple[float, int]:
        seen, reward, terminated, truncated, _ = self.task.step(self.actions[a])
        reward = checks.number("The task's reward", reward, -checks.LARGEST, checks.LARGEST)
        self.least, self.most = min(self.least, reward), max(self.most, reward)
        now.arrival = self._state(seen, now.state if terminated else None)
        now.done = terminated or truncated or now.t >= now.max_steps
        return reward, now.terminal if terminated else now.arrival

    def rewards(self) -> Table:
        return np.array([self.least, self.most])

    def _state(self, seen: Any, otherwise: int | None = None) -> int:
        numbers = _numbers(self.task.observation_space, seen)
        state = self.index.get(numbers[0] if len(numbers) == 1 else tuple(numbers), otherwise)
        if state is None:
            raise ValueError(f"The task gave {seen!r}, which is not in its observation_space.")
        return state
