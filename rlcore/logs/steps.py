"""Read episodes that were typed as lists of steps, in a world that is known."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from rlcore._engine import checks
from rlcore.world import World, look_up, positions

NO_ACTION = -1


class Step(NamedTuple):
    state: Any
    action: Any
    reward: float
    next_state: Any
    terminated: bool


class StepReader:
    def __init__(self, world: World) -> None:
        self.world, self.known = world, (positions(world.states), positions(world.actions))
        self.S: list[int] = []
        self.A: list[int] = []
        self.R: list[float] = []
        self.lasts: list[int] = []
        self.bounds = [0]

    def add(self, name: str, episode: Any, next_action: Any) -> None:
        steps: list[Step] = []
        for t, step in enumerate(numbered(name, episode)):
            try:
                steps.append(self._step(step, steps[-1] if steps else None))
            except ValueError as error:
                raise ValueError(f"{name}, step {t}: {error}") from None
        last, action = steps[-1], NO_ACTION
        if next_action is not None and not last.terminated:
            action = self._action("The entry of next_actions", next_action, last.next_state)
        self.S += [step.state for step in steps]
        self.S.append(self.world.n_states if last.terminated else last.next_state)
        self.A += [step.action for step in steps] + [0 if last.terminated else action]
        self.R += [0.0] + [step.reward for step in steps]
        self.bounds.append(len(self.S))
        self.lasts.append(last.next_state)

    def _step(self, step: Any, previous: Step | None) -> Step:
        if not isinstance(step, list | tuple) or len(step) != 5:
            raise ValueError(
                f"a step is (state, action, reward, next state, terminated), not {step!r}. "
                "A log is a list of episodes, and an episode is a list of steps."
            )
        state, arrival = look_up(self.known[0], [step[0], step[3]]).tolist()
        if state < 0:
            raise ValueError(f"the state {step[0]!r} is not one of this world's.")
        terminated = checks.flag("terminated", step[4])
        if arrival < 0 and not terminated:
            raise ValueError(f"the next state {step[3]!r} is not one of this world's.")
        reward = checks.number("the reward", step[2], -checks.LARGEST, checks.LARGEST)
        if previous and previous.terminated:
            raise ValueError("the step before it ended the episode.")
        if previous and previous.next_state != state:
            led = self.world.states[previous.next_state]
            raise ValueError(f"it starts in {step[0]!r}, but the step before led to {led!r}.")
        action = self._action("the action", step[1], state)
        return Step(state, action, reward, state if arrival < 0 else arrival, terminated)

    def _action(self, name: str, label: Any, state: int) -> int:
        action = int(look_up(self.known[1], [label])[0])
        if action < 0 or not self.world.available[state, action]:
            raise ValueError(f"{name}, {label!r}, is not available in {self.world.name(state)}.")
        return action


def numbered(name: str, items: Any) -> list[Any]:
    """The entries of a non-empty list, or of a dict whose keys are 0, 1, 2, ..."""
    if isinstance(items, Mapping):
        if set(items) != set(range(len(items))):
            raise ValueError(f"The keys of {name} must be 0 to {len(items) - 1}, with no gaps.")
        items = [items[i] for i in range(len(items))]
    if isinstance(items, np.ndarray):
        items = items.tolist()
    if not isinstance(items, list | tuple) or not items:
        raise ValueError(f"{name} must be a list with at least one entry, not {items!r}.")
    return list(items)
