"""`env`: everything a learner may ask of the world.

A terminating step leads to one extra state, numbered `n_states`, whose row of the table is always
0. So `R + gamma * Q[S2, A2]` is right at termination too, just as the textbook writes it. When a
step cap cuts an episode, S2 is a real state, and the learner's own estimate stands in for the rest.
"""

from typing import Any, NamedTuple

import numpy as np

from rlcore._engine.acting import FixedPolicy, Menu, best, epsilon_greedy_value
from rlcore._engine.compiling import Switch, is_same_array, jitable, jitable_methods
from rlcore._engine.random import fraction
from rlcore._engine.records import Record, record_type
from rlcore._engine.schedules import decayed
from rlcore.arrays import Indices, Table

NOW = record_type(
    **dict.fromkeys(["total", "alpha", "alpha_power"], "f8"),
    **dict.fromkeys(["epsilon", "epsilon_scale", "epsilon_power"], "f8"),
    **dict.fromkeys(["episode", "t", "cursor", "max_steps", "progress"], "i8"),
    **dict.fromkeys(["state", "arrival", "terminal", "n_actions"], "u4"),
    **dict.fromkeys(["begun", "done", "counts_updates"], "?"),
)


@jitable_methods
class Env(NamedTuple):
    # The episode so far, numbered as in the textbook: A[t] in S[t] earns R[t + 1].
    S: Indices
    A: Indices
    R: Table
    b: Table  # b[t] is the probability with which A[t] was drawn

    keeps_episode: Switch
    keeps_b: Switch
    source: Any  # a simulator, a log or a Gymnasium task
    agent: Any  # ε-greedy, a fixed policy or a log
    menu: Menu
    target: FixedPolicy
    now: Record  # the settings of this run, and where it has got to
    rng: Record
    updates: Table
    visits: Table
    powers: Table  # n ** now.alpha_power, for small n

    @property
    def done(self) -> bool:
        """Whether the episode has terminated or been cut."""
        return self.now.done

    @property
    def t(self) -> int:
        """How many steps the episode has had."""
        return self.now.t

    def reset(self) -> int:
        """Begin an episode and return its first state."""
        now = self.now
        if now.begun:
            raise ValueError("A rule learns from one episode, so it must call env.reset only once.")
        now.state = self.source.begin(now, self.rng)
        if self.keeps_episode:
            for t in range(now.t + 1):
                self.S[t], self.A[t], self.R[t], self.b[t] = 0, 0, 0.0, 0.0
            self.S[0] = now.state
        now.t, now.total, now.begun, now.done = 0, 0.0, True, False
        return np.int64(now.state)  # type: ignore[return-value]

    def choose(self, Q: Table, s: int) -> int:
        """The action in s: from the log, from the fixed behaviour policy, or ε-greedy for Q.

        Given the rule's own `pi`, it draws from π instead.
        """
        now = self.now
        if not 0 <= s < now.terminal:
            require_state(now, s)
            return 0
        require_table(now, Q, s)
        if is_same_array(Q, self.target.policy):
            return choice(self, self.target, Q, s)
        if now.epsilon_power != 0:
            now.epsilon = self.epsilon(s)
            self.visits[s] += 1
        return choice(self, self.agent, Q, s)

    def step(self, a: int) -> tuple[float, int]:
        """Take action a and return the reward and the next state."""
        now = self.now
        if now.done:
            raise ValueError("env.step needs a running episode: reset first, and stop at env.done.")
        require_action(self, a)
        if self.keeps_b and (a != self.A[now.t] or self.b[now.t] == 0):
            raise ValueError("env.b holds only the chances of actions that env.choose gave.")
        now.t += 1
        reward, state = self.source.advance(now, self.rng, a)
        now.total += reward
        now.state = state
        if self.keeps_episode:
            self.A[now.t - 1], self.R[now.t], self.S[now.t] = a, reward, state
            self.b[now.t] = 1.0 if state == now.terminal else 0.0  # the end offers no choice
        return reward, np.int64(state)  # type: ignore[return-value]

    def episode(self, Q: Table) -> tuple[Indices, Indices, Table, int]:
        """Play a whole episode and return S, A, R and its length T. R[0] is 0.

        An episode that is cut where every action is untried has no return, so its T is 0.
        """
        if not self.keeps_episode:
            raise ValueError("Call env.episode in the rule itself, or in a function beside it.")
        s = self.reset()
        while True:
            a = self.choose(Q, s)
            if self.done:
                break
            _, s = self.step(a)
        T = 0 if s != self.now.terminal and best(Q, s) == -np.inf else self.t
        return self.S[: T + 1], self.A[: T + 1], self.R[: T + 1], T

    def step_size(self, s: int, a: int = 0) -> float:
        """α for the update of (s, a) that is about to be made, which is also counted."""
        now = self.now
        if not now.counts_updates:
            return now.alpha
        require_state(now, s)
        if not 0 <= a < self.updates.shape[1]:
            raise IndexError("env.step_size was given an action that the table does not have.")
        self.updates[s, a] += 1
        if now.alpha_power == 0:
            return now.alpha
        if self.updates[s, a] < len(self.powers):
            return now.alpha / self.powers[np.uint32(self.updates[s, a])]
        return decayed(now.alpha, self.updates[s, a], now.alpha_power)

    def epsilon(self, s: int) -> float:
        """ε for the next choice in s."""
        now = self.now
        if now.epsilon_power == 0:
            return now.epsilon
        require_state(now, s)
        return decayed(now.epsilon_scale, self.visits[s] + 1, now.epsilon_power)

    def epsilon_greedy_value(self, Q: Table, s: int) -> float:
        """The mean of Q[s, a] when a is chosen ε-greedily."""
        require_state(self.now, s)
        require_table(self.now, Q, s)
        return epsilon_greedy_value(Q, s, self.epsilon(s), self.menu)

    def available(self, s: int, a: int) -> bool:
        """Whether the world offers action a in s."""
        require_state(self.now, s)
        return 0 <= a < self.now.n_actions and self.menu.offers(s, a)

    def random(self) -> float:
        """A number in [0, 1) from this run's own stream."""
        return fraction(self.rng)


@jitable
def choice(env: Env, agent: Any, Q: Table, s: int) -> int:
    now = env.now
    a = agent.act(now, env.rng, Q, s)
    if env.keeps_episode and s == now.state:
        env.A[now.t] = a
        if env.keeps_b:
            env.b[now.t] = agent.chance(now, Q, s, a)
    return a


# A student's learner calls the methods above, and compiled code does not check its indices.
@jitable
def require_state(now: Record, s: int) -> None:
    if not 0 <= s <= now.terminal:
        raise IndexError("env was given a state that this world does not have.")


@jitable
def require_table(now: Record, Q: Table, s: int) -> None:
    if len(Q) <= s or Q.shape[1] != now.n_actions:
        raise IndexError("env needs a table with the shape of Q.")


@jitable
def require_action(env: Env, a: int) -> None:
    if isinstance(a, float):
        raise IndexError("env.step was given a float, and an action is a whole number.")
    if not (0 <= a < env.now.n_actions and env.menu.offers(env.now.state, int(a))):
        raise IndexError("env.step was given an action that is not available in this state.")
