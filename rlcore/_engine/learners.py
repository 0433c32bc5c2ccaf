"""`@rl.learner`: the one way in which a rule becomes a learner, built in or not."""

import inspect
from copy import deepcopy
from dataclasses import dataclass
from functools import partial, update_wrapper
from types import FunctionType
from typing import Any

import numpy as np

from rlcore._engine import checks
from rlcore._engine.bytecode import Reading
from rlcore._engine.compiling import Whole, jitable
from rlcore._engine.fingerprints import is_ours
from rlcore._engine.schedules import tabulate
from rlcore._engine.slips import refuse_silent_slips

SUPPLIED = ("env", "gamma", "pi", "b", "memo")


class Method:
    """A rule that waits for its settings. Call it with them to get a `Learner`."""

    def __init__(self, rule: Any, compile: bool, counts: str | None, ratios: bool) -> None:
        self.rule = checks.instance("A rule", rule, FunctionType, "def mine(env, Q): ...")
        self.compile, self.counts, self.ratios = compile, counts, ratios
        self.name, self.parameters = rule.__name__, inspect.signature(rule).parameters
        self.tables = [name for name in self.parameters if name[0].isupper() and name != "E"]
        self.table = "V" if "V" in self.tables else "Q"
        self._require_sound_parameters()
        refuse_silent_slips(rule, self.table, self.tables)
        update_wrapper(self, rule)
        self.__signature__ = self._settings()
        if is_ours(rule):
            jitable(rule)

    def _require_sound_parameters(self) -> None:
        if {"Q", "V"} <= set(self.tables):
            raise ValueError(
                f"{self.name} has both Q and V. Keep that name for the table to report, and give "
                "the second table a name such as U. It will have the same shape."
            )
        if "env" not in self.parameters or self.table not in self.tables:
            raise ValueError(f"{self.name} needs a parameter named env, and one named Q or V.")
        for name, parameter in self.parameters.items():
            if parameter.kind != parameter.POSITIONAL_OR_KEYWORD:
                raise ValueError(f"The parameters of {self.name} must be plain names: no * or /.")
            if _is_supplied(name) and name != self.table and parameter.default != parameter.empty:
                raise ValueError(f"{name} is handed to {self.name}, so it cannot have a default.")
        if self.counts not in (None, *self.tables):
            raise ValueError(f"counts must name a table of {self.name}, not {self.counts!r}.")

    def _settings(self) -> inspect.Signature:
        own = [parameter for name, parameter in self.parameters.items() if not _is_supplied(name)]
        asks = {
            "target": "pi" in self.parameters,
            "alpha": "step_size" in Reading(self.rule).attributes,
        }
        implied = [name for name in asks if asks[name] and name not in self.parameters]
        keyword = inspect.Parameter.KEYWORD_ONLY
        return inspect.Signature([*own, *(inspect.Parameter(name, keyword) for name in implied)])

    def __call__(self, *args: Any, **kwargs: Any) -> "Learner":
        try:
            given = self.__signature__.bind(*args, **kwargs)
        except TypeError as error:
            own = ", ".join(self.__signature__.parameters) or "none"
            raise ValueError(
                f"{self.name}: {error}. Its settings are: {own}. It is handed "
                f"{', '.join(SUPPLIED)} and tables, whose names begin with a capital."
            ) from None
        given.apply_defaults()
        return Learner(self, {name: _checked(name, x) for name, x in given.arguments.items()})

    def __reduce__(self) -> Any:
        original = self.rule.__globals__[self.name] if is_ours(self.rule) else None
        if original is self:
            return self.name
        rule = original or Whole(self.rule)
        return learner, (rule, self.compile, self.counts, self.ratios)


@dataclass(frozen=True, eq=False, repr=False)
class Learner:
    """A rule with its settings: what `train` and `replay` take."""

    method: Method
    settings: dict[str, Any]

    def __repr__(self) -> str:
        settings = ", ".join(f"{name}={value!r}" for name, value in self.settings.items())
        return f"{self.method.name}({settings})"

    @property
    def rule(self) -> Any:
        return self.method.rule


def learner(
    rule: Any = None, compile: bool = True, counts: str | None = None, ratios: bool = True
) -> Any:
    """Turn a function that learns from one episode into a learner. `rlcore.rules` says more.

        @rl.learner
        def mine(env, Q, gamma, alpha): ...

        rl.train(mine(alpha=0.5), mdp, episodes=500)

    With `compile=False` it runs as plain Python, where `print`, any library and the debugger all
    work. `counts="N"` says that the table N counts the updates, for a rule with no step size.
    `ratios=False` says that it does not divide by b, although it mentions it.
    """
    if rule is None:
        return partial(learner, compile=compile, counts=counts, ratios=ratios)
    rule = rule.rule if isinstance(rule, Method) else getattr(rule, "py_func", rule)
    return Method(rule, compile, counts, ratios)


def _is_supplied(name: str) -> bool:
    return name in SUPPLIED or name[0].isupper()


def _checked(name: str, value: Any) -> Any:
    if name == "alpha":
        tabulate(name, value, episodes=1)
    elif name == "lam":
        return checks.number("lam (λ)", value, 0, 1)
    elif name == "traces":
        return checks.choice(name, value, "accumulating", "replacing")
    elif name == "target":
        return deepcopy(value)  # only the world can tell what it means
    elif isinstance(value, list | np.ndarray):
        return checks.read_only(np.array(value))
    return value
