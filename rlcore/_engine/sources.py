"""The sources of experience. Each can begin an episode and take a step."""

from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from rlcore._engine.compiling import compiled, jitable, jitable_methods
from rlcore._engine.random import fraction
from rlcore._engine.records import Record, record_type
from rlcore.arrays import Indices, Table
from rlcore.mdp import MDP

# Walker's alias method draws from any number of outcomes in constant time: pick a slot evenly,
# then keep it with probability `keep` or take its `alias`.
SLOT = record_type(reward="f8", keep="f8", alias="u4", state="u4", arrival="u4")
_simulators: WeakKeyDictionary[MDP, "Simulator"] = WeakKeyDictionary()


@jitable_methods
class Simulator(NamedTuple):
    """Draws experience from an MDP. The start distribution is stored as one more pair."""

    slots: Record
    first: Indices  # pair p owns the slots from first[p] up to first[p + 1]
    deterministic: bool  # every pair has exactly one outcome
    usual: float  # the commonest number of outcomes

    def begin(self, now: Record, rng: Record) -> int:
        return draw(self, len(self.first) - 2, rng).state

    def advance(self, now: Record, rng: Record, a: int) -> tuple[float, int]:
        pair = now.state * now.n_actions + a
        slot = self.slots[np.uint32(pair)] if self.deterministic else draw(self, pair, rng)
        now.arrival = slot.arrival
        now.done = slot.state == now.terminal or now.t >= now.max_steps
        return slot.reward, slot.state

    def rewards(self) -> Table:
        return self.slots["reward"]


@jitable
def draw(simulator: Simulator, pair: int, rng: Record) -> Record:
    i = int(simulator.first[np.uint32(pair)])
    count = simulator.first[np.uint32(pair + 1)] - i
    if count == 1:
        return simulator.slots[i]
    if count == simulator.usual:  # the processor guesses this, and need not wait for `count`
        return pick(simulator.slots, i, fraction(rng) * simulator.usual)
    return pick(simulator.slots, i, fraction(rng) * count)


@jitable
def pick(slots: Record, first: int, spot: float) -> Record:
    offset = np.uint32(spot)
    slot = slots[first + int(offset)]
    return slot if spot - offset < slot.keep else slots[slot.alias]


@jitable_methods
class Recording(NamedTuple):
    """Plays back a log, and so also stands in for the agent."""

    S: Indices
    A: Indices
    R: Table
    b: Table
    bounds: Indices

    def begin(self, now: Record, rng: Record) -> int:
        now.cursor = self.bounds[now.episode]
        return self.S[now.cursor]

    def act(self, now: Record, rng: Record, Q: Table, s: int) -> int:
        return self.A[now.cursor]

    def chance(self, now: Record, Q: Table, s: int, a: int) -> float:
        return self.b[now.cursor]

    def advance(self, now: Record, rng: Record, a: int) -> tuple[float, int]:
        if a != self.A[now.cursor]:
            raise ValueError("A log can only replay its own actions: take A from env.choose.")
        now.cursor += 1
        now.done = now.cursor + 1 == self.bounds[now.episode + 1] or now.t >= now.max_steps
        return self.R[now.cursor], self.S[now.cursor]

    def rewards(self) -> Table:
        return self.R


def simulator(mdp: MDP) -> Simulator:
    if mdp not in _simulators:
        starts = np.flatnonzero(mdp.start)
        counts = np.append(np.bincount(mdp.pair, minlength=mdp.available.size), len(starts))
        first = np.append(0, np.cumsum(counts)).astype(np.uint32)
        slots = np.zeros(first[-1], SLOT)
        slots["reward"][: len(mdp.reward)] = mdp.reward
        slots["arrival"] = np.append(mdp.next_state, starts)
        slots["state"] = np.append(np.where(mdp.terminated, mdp.n_states, mdp.next_state), starts)
        slots["keep"] = np.append(mdp.probability, mdp.start[starts]) * np.repeat(counts, counts)
        slots["alias"] = np.arange(len(slots))
        if counts.max() > 1:
            arguments = slots, first, np.empty(counts.max(), np.int64)
            compiled(assign_aliases, *arguments)(*arguments)
        usual = float(np.bincount(counts[counts > 0]).argmax())
        _simulators[mdp] = Simulator(slots, first, bool((counts[:-1] == 1).all()), usual)
    return _simulators[mdp]


def assign_aliases(slots: Record, first: Indices, light: Indices) -> None:
    """Top up every slot that holds less than its share from one that holds more."""
    for pair in range(len(first) - 1):
        waiting = 0
        for i in range(first[pair], first[pair + 1]):
            if slots[i].keep < 1:
                light[waiting] = i
                waiting += 1
        for heavy in range(first[pair], first[pair + 1]):
            while waiting > 0 and slots[heavy].keep >= 1:
                filled = slots[light[waiting - 1]]
                filled.alias = heavy
                slots[heavy].keep -= 1 - filled.keep
                if slots[heavy].keep < 1:
                    light[waiting - 1] = heavy
                else:
                    waiting -= 1
