"""What a rule needs from a call, and the calls that would make it quietly go wrong."""

import random
from typing import Any

import numpy as np

from rlcore._engine import checks
from rlcore._engine.bytecode import Reading
from rlcore._engine.learners import Learner
from rlcore._engine.schedules import ByVisits, Rate
from rlcore._engine.weights import weight
from rlcore.arrays import Table
from rlcore.world import World

# The engine's own tables. No parameter can have such a name.
UPDATES, VISITS, WIDE_C = "step sizes", "state visits", ("C", "C exponents", "C terms")
GENERATORS = np.random.Generator, np.random.RandomState, random.Random


def is_policy(rows: Table) -> bool:
    return bool((rows >= 0).all() and np.allclose(rows.sum(axis=1), 1))


class Needs:
    """Read afresh for each call, since the functions that a rule calls may have been edited.

    follows_b   it needs a fixed behaviour policy, and cannot act ε-greedily
    chances     it reads env.b, the recorded probability of each action
    b_table     it reads entries of the table b, which a log may not have
    ratios      it does either, so b must cover the target
    chosen_by   the names of the tables that it acts by
    """

    def __init__(self, learner: Any) -> None:
        self.learner = checks.instance("learner", learner, Learner, "rl.Sarsa(alpha=0.5)")
        method = self.learner.method
        self.name, self.reading = method.name, Reading(method.rule)
        self.alpha = self.learner.settings.get("alpha", 1)
        self.has_target = "pi" in method.parameters
        self.takes_alpha = int("alpha" in method.parameters)
        start = method.parameters[method.table]
        self.default_init = 0.0 if start.default is start.empty else start.default

        said = self.reading.attributes
        self.uses = set(self.reading.uses_of_variables())
        self.chosen_by = {name for name, only_to_act in self.uses if only_to_act}
        self.follows_b = "b" in method.parameters or method.table == "V"
        self.chances = method.ratios and "b" in said
        self.b_table = "b" in method.parameters and ("b", False) in self.uses
        self.ratios = self.chances or self.b_table
        self.keeps_episode = not said.isdisjoint({"episode", "S", "A", "R", "b"})
        weighs = "weight" in said or any(value is weight for value in self.reading.values)
        self.wide_weights = weighs and "C" in method.tables
        self._refuse_unseeded_chance()

    def _refuse_unseeded_chance(self) -> None:
        values = *self.reading.values, *self.learner.settings.values()
        makes_one = "default_rng" in self.reading.attributes
        if makes_one or any(
            isinstance(x, GENERATORS) or x is np.random.default_rng for x in values
        ):
            raise ValueError(
                f"{self.name} has a random generator of its own, so a seed could not repeat its "
                "run. Draw from env.random(), or from functions such as np.random.rand()."
            )

    def draws_from_libraries(self) -> bool:
        """Whether it may use NumPy's or Python's random numbers, which must then be seeded."""
        owners = [getattr(value, "__self__", value) for value in self.reading.values]
        through_numpy = "random" in self.reading.attributes and any(x is np for x in owners)
        return through_numpy or any(
            x is random or x is np.random or isinstance(x, GENERATORS) for x in owners
        )

    def visits_decide(self, rate: Rate) -> bool:
        return isinstance(rate, ByVisits) and rate.power != 0

    def table_of_counts(self, count_updates: bool) -> list[str]:
        """The name of the table that counts the updates, if the call needs one."""
        method, by_visits = self.learner.method, self.visits_decide(self.alpha)
        if not (count_updates or by_visits):
            return []
        if method.counts and not by_visits:
            return [WIDE_C[2] if method.counts == "C" and self.wide_weights else method.counts]
        if "step_size" not in self.reading.attributes:
            line = f"alpha = env.step_size({'S' if method.table == 'V' else 'S, A'})"
            raise ValueError(
                f"{'ByVisits' if by_visits else 'count_updates'} needs to be told of each update. "
                f"In {self.name}, put this line before it:\n    {line}\n"
                'If a table N counts them already, write @rl.learner(counts="N").'
            )
        return [UPDATES]

    def require_clear_choices(self, world: World, epsilon: Rate) -> None:
        """For a learner that acts ε-greedily: refuse what `env.choose` would not do as meant."""
        settings = self.learner.settings
        if self.chosen_by and epsilon not in (0, settings.get("epsilon", epsilon)):
            raise ValueError(
                f"{self.name} has epsilon={settings['epsilon']!r}, but env.choose explores with "
                f"train's epsilon, which is {epsilon!r}. Give train the same one, or epsilon=0 if "
                "the rule explores by itself."
            )
        fixed = self.reading.functions[self.learner.rule] | settings
        for name in self.chosen_by & fixed.keys():
            table = fixed[name]
            is_table = isinstance(table, np.ndarray) and table.shape == world.shape
            if is_table and is_policy(table):
                raise ValueError(
                    f"{name} is a policy, but env.choose would take it for values and act "
                    "ε-greedily. To follow it, pass it to train as behaviour=. To draw from it, "
                    "give the rule a parameter pi, and pass it as target=."
                )
