"""One call of `train` or `replay`: what the rule needs, and the buffers that give it that."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from rlcore._engine import checks
from rlcore._engine.acting import EpsilonGreedy, FixedPolicy, menu_of
from rlcore._engine.checks import Allowance
from rlcore._engine.compiling import switch
from rlcore._engine.eligibility import empty_traces
from rlcore._engine.learners import Learner
from rlcore._engine.loop import Results, Schedule, Workspace
from rlcore._engine.needs import UPDATES, VISITS, WIDE_C, Needs
from rlcore._engine.random import generator
from rlcore._engine.records import record
from rlcore._engine.schedules import Rate, powers, tabulate
from rlcore._engine.sources import Recording
from rlcore._engine.weights import Weights
from rlcore.arrays import Indices, Table
from rlcore.env import NOW, Env
from rlcore.world import World

MAX_STEPS = 100_000_000
MAX_EPISODES = 1_000_000_000


@dataclass
class Stage:
    """Where the episodes come from."""

    world: World
    source: Any
    behaviour: Table | None
    max_steps: int
    seed: int

    def __post_init__(self) -> None:
        self.menu = menu_of(self.world.available)
        self.b = self.padded(self.behaviour)

    def padded(self, policy: Table | None) -> Table:
        """A policy with its terminal row, which no rule can change."""
        m = self.world.n_actions
        rows = np.broadcast_to(np.nan, self.world.shape) if policy is None else policy
        return checks.read_only(np.vstack([rows, np.full(m, 1 / m)]))

    def env(self, keeps_episode: bool, memory: Allowance) -> Env:
        now = record(NOW)
        (now.terminal, now.n_actions), now.max_steps = self.world.shape, self.max_steps
        now.done = True
        agent: Any = EpsilonGreedy(self.menu) if self.behaviour is None else FixedPolicy(self.b)
        room = (keeps_episode * (self.max_steps + 1),)
        return Env(
            S=memory.zeros(room, np.int32),
            A=memory.zeros(room, np.int32),
            R=memory.zeros(room),
            b=memory.zeros(room),
            keeps_episode=switch(keeps_episode),
            keeps_b=switch(False),
            source=self.source,
            agent=self.source if isinstance(self.source, Recording) else agent,
            menu=self.menu,
            target=FixedPolicy(checks.read_only(np.empty((1, 1)))),
            now=now,
            rng=generator(self.seed),
            updates=np.empty((0, 0)),
            visits=np.empty(0),
            powers=np.empty(0),
        )


@dataclass
class Job:
    needs: Needs
    stage: Stage
    target: Table | None
    episodes: int
    epsilon: Rate
    init: Any
    moments: Indices = field(default_factory=lambda: np.zeros(0, np.int64))
    runs: int = 1
    count_updates: bool = False

    def __post_init__(self) -> None:
        self.learner: Learner = self.needs.learner
        method, world = self.learner.method, self.stage.world
        self.shape = world.shape if method.table == "Q" else (world.n_states,)
        self.memory = Allowance("runs, episodes, snapshots or max_steps")
        self.pi = self.stage.padded(self.target)

        self.counted = self.needs.table_of_counts(self.count_updates)
        own = [*method.tables, *(WIDE_C if self.needs.wide_weights else ())]
        by_visits = [VISITS] * self.needs.visits_decide(self.epsilon)
        self.rows = list(dict.fromkeys([method.table, *self.counted, *own, *by_visits]))
        self.out = self._results()
        alphas, self.alpha_power = tabulate("alpha", self.needs.alpha, self.episodes)
        epsilons, self.epsilon_power = tabulate("epsilon", self.epsilon, self.episodes)
        self.schedule = Schedule(self._initial(), alphas, epsilons, self.moments)

    def _results(self) -> Results:
        zeros, size = self.memory.zeros, int(np.prod(self.shape))
        return Results(
            returns=zeros((self.runs, self.episodes)),
            lengths=zeros((self.runs, self.episodes), np.int32),
            truncated=zeros((self.runs, self.episodes), bool),
            tables=zeros((len(self.rows), self.runs, size)),
            snapshots=zeros((1 + self.count_updates, self.runs, len(self.moments), size)),
        )

    def _initial(self) -> Table:
        init = checks.array("init", self.needs.default_init if self.init is None else self.init)
        if init.ndim > 0:
            init = checks.array("init", init, self.shape)
        matters = self.stage.world.available if len(self.shape) == 2 else np.ones(self.shape, bool)
        allowed = (abs(init) <= checks.LARGEST) | (init == self.needs.default_init)
        allowed = allowed | ~matters if init.ndim else allowed
        checks.every("init", init, allowed, f"it must be a number within ±{checks.LARGEST:g}")
        initial = self.memory.zeros((len(self.rows), self.shape[0] + 1, *self.shape[1:]))
        for row, name in enumerate(self.rows):
            if name in ("Q", "V", "Q1", "Q2"):
                initial[row, :-1] = np.where(matters, init, -np.inf)
        return initial.reshape(len(self.rows), -1)

    def workspace(self) -> Workspace:
        """The buffers of one thread, since compiled code cannot allocate its own."""
        needs, memory, world = self.needs, self.memory, self.stage.world
        parameters, settings = list(self.learner.method.parameters), self.learner.settings
        flat = memory.zeros(self.schedule.initial.shape)
        tables = dict(zip(self.rows, flat.reshape(len(flat), -1, *self.shape[1:]), strict=True))
        unused = flat[0]  # has the right type, so all calls share one compiled version
        env = self.stage.env(needs.keeps_episode, memory)._replace(
            keeps_b=switch(needs.chances),
            target=FixedPolicy(self.pi),
            updates=tables.get(UPDATES, unused).reshape(world.n_states + 1, -1),
            visits=tables.get(VISITS, unused).ravel(),
            powers=powers(self.alpha_power),
        )
        env.now.alpha_power, env.now.epsilon_power = self.alpha_power, self.epsilon_power
        env.now.counts_updates = UPDATES in tables
        pairs = ((world.n_states + 1) * ("E" in parameters), world.n_actions)
        traces = empty_traces(pairs, settings.get("traces") == "replacing", memory)
        memo = memory.zeros(((self.stage.max_steps + 1) * ("memo" in parameters),))

        handed = {"env": env, "E": traces, "memo": memo, "gamma": world.gamma}
        handed |= {"pi": self.pi, "b": self.stage.b} | settings | tables
        if needs.wide_weights:
            handed["C"] = Weights(*(tables[name] for name in WIDE_C))
        at = parameters.index("alpha") if "alpha" in parameters else len(parameters)
        before, after = (tuple(map(handed.get, x)) for x in (parameters[:at], parameters[at + 1 :]))
        return Workspace(env.now, env.rng, traces.book, flat, memo, before, after)

    def tables(self) -> dict[str, Table]:
        """The rule's tables at the end of each run, by name."""
        final = self.out.tables.reshape(len(self.rows), self.runs, *self.shape)
        found = dict(zip(self.rows, final, strict=True))
        if self.needs.wide_weights:
            found["C"] = Weights(*(found[name] for name in WIDE_C)).totals()
        return found
