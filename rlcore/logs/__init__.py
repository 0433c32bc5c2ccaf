"""Recorded episodes."""

import math
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from rlcore._engine import checks
from rlcore._engine.checks import SUM_TOLERANCE
from rlcore.arrays import Indices, Mask, Table
from rlcore.logs.columns import read_columns
from rlcore.logs.steps import NO_ACTION, Step, StepReader, numbered
from rlcore.logs.widening import places, policy_and_world, with_zeros
from rlcore.policies import as_policy, require_coverage
from rlcore.world import World, as_world

NEGLIGIBLE_TAIL = 1e-6  # the discount beyond which the rest of an episode cannot matter


@dataclass(frozen=True, eq=False, repr=False)
class Log:
    """`log[i]` is a list of steps. A slice, a mask or a list of numbers gives a log.

    The episodes lie end to end in S, A, R and b, episode i from `bounds[i]` up to `bounds[i + 1]`.
    One of T steps has T + 1 entries, numbered as in the textbook: A[t] in S[t] earns R[t + 1].
    S[T] is `world.n_states` after termination, and A[T] is the next action after a cut.
    """

    world: World
    S: Indices
    A: Indices
    R: Table
    bounds: Indices
    last_states: Indices  # in the world's own numbering, which S[T] loses at termination; or −1
    behaviour: Table | None = None  # the policy that made it, if there was just one and it is known
    b: Table | None = None  # or the probability of each A[t] as it was recorded; b[T] is 1

    def __post_init__(self) -> None:
        for field in (self.S, self.A, self.R, self.bounds, self.last_states):
            field.flags.writeable = False  # compiled code trusts these indices

    def __repr__(self) -> str:
        return f"Log({len(self)} episodes, {self.lengths.sum()} steps, {self.truncated.sum()} cut)"

    def __len__(self) -> int:
        return len(self.bounds) - 1

    def __iter__(self) -> Iterator[list[Step]]:
        return (self[i] for i in range(len(self)))

    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, int | np.integer):
            return self._steps(range(len(self))[index])
        if not isinstance(index, slice):
            index = np.asarray(index) if len(index) else np.zeros(0, int)
        firsts, sizes = self.bounds[:-1][index], np.diff(self.bounds)[index]
        bounds = np.append(0, np.cumsum(sizes))
        if isinstance(index, slice) and index.step in (None, 1) and len(firsts):
            at: Any = slice(firsts[0], firsts[0] + bounds[-1])
        else:
            at = np.arange(bounds[-1]) + np.repeat(firsts - bounds[:-1], sizes)
        entries = self.S[at], self.A[at], self.R[at], bounds, self.last_states[index].copy()
        return Log(self.world, *entries, self.behaviour, None if self.b is None else self.b[at])

    def _steps(self, i: int) -> list[Step]:
        S, A, R = (
            x[self.bounds[i] : self.bounds[i + 1]].tolist() for x in (self.S, self.A, self.R)
        )
        states, end = self.states, self.world.n_states
        arrivals = [None if s < 0 else states[s] for s in [*S[1:-1], self.last_states[i]]]
        return [
            Step(states[S[t]], self.actions[A[t]], R[t + 1], arrival, S[t + 1] == end)
            for t, arrival in enumerate(arrivals)
        ]

    @property
    def states(self) -> Sequence[Hashable]:
        return self.world.states

    @property
    def actions(self) -> Sequence[Hashable]:
        return self.world.actions

    @property
    def gamma(self) -> float:
        return self.world.gamma

    @property
    def lengths(self) -> Indices:
        return np.diff(self.bounds) - 1

    @property
    def times(self) -> Indices:
        """The t of each entry."""
        return np.arange(len(self.S)) - np.repeat(self.bounds[:-1], self.lengths + 1)

    @property
    def truncated(self) -> Mask:
        """Which episodes were cut before they ended."""
        return self.S[self.bounds[1:] - 1] != self.world.n_states

    @property
    def returns(self) -> Table:
        """The undiscounted sum of each episode's rewards."""
        return np.add.reduceat(self.R, self.bounds[:-1])

    @property
    def discounted_returns(self) -> Table:
        if self.gamma == 1:
            return self.returns
        discounts = self.gamma ** np.maximum(self.times - 1, 0)
        return np.add.reduceat(discounts * self.R, self.bounds[:-1])

    def visited(self) -> Mask:
        """The states where the world can start or the log has acted."""
        states = np.append(getattr(self.world, "start", np.zeros(self.world.n_states)) > 0, False)
        states[self.S] = True
        return states[:-1]

    def looked_up(self, table: Table) -> Table:
        """table[S[t], A[t]] for each entry, and 1 where there is no action."""
        padded = np.ones((len(table) + 1, table.shape[1] + 1))
        padded[:-1, :-1] = table
        return padded.take(self.S * np.int64(padded.shape[1]) + self.A)

    def chances(self) -> Table:
        """b(A[t] | S[t]) for each entry."""
        if self.b is not None:
            return self.b
        if self.behaviour is None:
            raise ValueError(
                "Ratios need the probability of each logged action, which this log does not hold. "
                "Pass the policy that made it as behaviour=, or give the log a probability column."
            )
        return self.looked_up(self.behaviour)

    def ratios(self, target: Table) -> Table:
        """π / b for each entry, and 1 at the end of each episode."""
        ratios = self.looked_up(target) / self.chances()
        ratios[self.bounds[1:] - 1] = 1
        return ratios

    def with_policies(self, target: Any, behaviour: Any) -> tuple["Log", Table]:
        """The log, with room for the target and told of its behaviour; and the target's table."""
        log, pi = self.widened("target", target)
        return log.with_behaviour(with_zeros(behaviour, self.world, log.world)), pi

    def with_behaviour(self, behaviour: Any) -> "Log":
        """The log, told which policy made it. That must agree with whatever it knows already."""
        if behaviour is None:
            return self
        wide, table = self.widened("behaviour", behaviour)
        table = table[np.ix_(*places(self.world, wide.world))]
        if self.behaviour is not None and abs(table - self.behaviour).max() < 1e-15:
            return self
        told = self.looked_up(table)
        known = told if self.b is None and self.behaviour is None else self.chances()
        if (wrong := (told == 0) | (abs(told - known) > 10 * SUM_TOLERANCE)).any():
            t = wrong.argmax()
            says = f"takes it with probability {known[t]:g}" if known[t] else "takes it"
            pair = self.world.name(self.S[t], self.A[t])
            raise ValueError(
                f"behaviour gives probability {told[t]:g} to {pair}, but the log {says}, so it "
                "cannot have come from that policy. The target comes first, then the behaviour, "
                "which a log that holds its probabilities does not need."
            )
        return replace(self, behaviour=table)

    def widened(self, name: str, policy: Any) -> tuple["Log", Table]:
        """The log in a world with room for all that the policy does, and the policy as a table."""
        if type(self.world) is not World:  # a model knows all its states and actions
            return self, as_policy(name, policy, self.world)
        table, world = policy_and_world(name, policy, self.world, self.visited())
        if np.array_equal(world.available, self.world.available):
            return self, table
        rows, columns = places(self.world, world)
        S = np.append(rows, world.n_states).astype(np.int32)[self.S]
        A = np.append(columns, NO_ACTION).astype(np.int32)[self.A]
        last_states = np.append(rows, -1)[self.last_states]
        b = self.b if self.behaviour is None else self.chances()
        return Log(world, S, A, self.R, self.bounds, last_states, b=b), table

    def require_ratios(self, target: Table, check_coverage: bool) -> None:
        """Refuse if the log has no probabilities, or if they show that b does not cover π."""
        if self.behaviour is not None:
            if check_coverage:
                require_coverage(self.world, target, self.behaviour, self.visited())
            return
        # An action that was sure to be taken shows that b allows no other in its state.
        certain = self.chances() > 1 - SUM_TOLERANCE
        certain[self.bounds[1:] - 1] = False
        if check_coverage and (certain := certain & (self.looked_up(target) < 1 - 1e-4)).any():
            t = certain.argmax()
            here, behaviour = np.arange(len(target)) == self.S[t], target.copy()
            behaviour[here] = np.arange(target.shape[1]) == self.A[t]
            require_coverage(self.world, target, behaviour, here)

    def reliable_steps(self) -> int:
        """How many steps of each episode have a return that no cut can have changed.

        The number is the same for all episodes, since favouring those that ended would be a bias.
        """
        if not (cut := self.truncated).any():
            return len(self.S)
        shortest, advice = self.lengths[cut].min(), "Let them end, or use gamma < 1"
        if self.gamma < 1:
            needed = math.ceil(math.log(NEGLIGIBLE_TAIL, self.gamma)) if self.gamma else 1
            if shortest >= needed:
                return int(shortest - needed + 1)
            advice = f"With this gamma, cut none before {needed:,} steps"
        raise ValueError(
            f"{cut.sum()} of {len(self)} episodes were cut before they ended (the first is episode "
            f"{cut.argmax()}, counting from 0), so their returns are unknown. {advice}. Or replay "
            "the log with rl.IncrementalIS, which lets its own estimate stand in for the missing "
            "tail."
        )

    @classmethod
    def from_columns(cls, table: Any, gamma: float = 1.0, **headers: Hashable) -> "Log":
        """Read a DataFrame, or a dict of columns, with a row for each step. It needs no model.

        The columns are episode, state, action and reward, and optionally step, probability (of the
        logged action), next_state and terminated. Name other headers so: `episode="user_id"`.
        With `episode=None` each row is an episode, and with `state=None` the only state is 0.
        Without `terminated`, an episode's last row ends it. Numbered episodes are put in order of
        number, and named ones stay in the order in which they first appear.
        """
        return cls(**read_columns(table, gamma, headers))

    @classmethod
    def from_steps(cls, mdp: World, episodes: Any, next_actions: Any = None) -> "Log":
        """Read `[[(state, action, reward, next_state, terminated), ...], ...]`.

        An episode whose last step does not terminate was cut. Sarsa and its relatives then need
        the action that would have come next: give one entry for each episode in `next_actions`.
        """
        reader = StepReader(as_world(mdp))
        empty = isinstance(episodes, list | tuple) and not episodes
        episodes = [] if empty else numbered("episodes", episodes)
        upcoming = [None] * len(episodes)
        if next_actions is not None:
            upcoming = numbered("next_actions", next_actions)
        if len(upcoming) != len(episodes):
            raise ValueError(f"next_actions needs one entry for each of {len(episodes)} episodes.")
        for i, (episode, next_action) in enumerate(zip(episodes, upcoming, strict=True)):
            reader.add(f"Episode {i}", episode, next_action)
        S, A, last_states = (np.array(x, np.int32) for x in (reader.S, reader.A, reader.lasts))
        return cls(reader.world, S, A, np.array(reader.R), np.array(reader.bounds), last_states)


def as_log(value: Any) -> Log:
    return checks.instance("log", value, Log, "rl.sample(...) or rl.Log.from_columns(...)")
