"""Watch a learner's real source run on a short log, one line at a time."""

import ast
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from types import FrameType, SimpleNamespace
from typing import Any

import numpy as np

from rlcore._engine import checks
from rlcore._engine.eligibility import Traces
from rlcore._engine.learners import Learner
from rlcore._engine.running import run_plainly
from rlcore._engine.schedules import Rate
from rlcore._engine.setup import replay_job
from rlcore._engine.weights import Weight, Weights
from rlcore.env import Env
from rlcore.logs import Log
from rlcore.teaching.listings import source_of
from rlcore.teaching.substitution import Names, parsed, substitute

MAX_STEPS = 500
LINES_A_STEP = 12


@dataclass(frozen=True)
class Frame:
    """One executed line, with the learner's variables before and after it.

    Weights are plain floats here, and `E` is a table. Tables have their terminal row.
    """

    lines: tuple[str, ...]  # the body of the rule
    line: int
    episode: int
    before: dict[str, Any]
    after: dict[str, Any]
    names: Names
    enters: bool = False  # the next line to run was inside this one's block

    @property
    def text(self) -> str:
        return self.lines[self.line].strip()

    @property
    def keyword(self) -> str:
        """The kind of statement: "if", "while", "for", "break", "assign" and so on."""
        return type(parsed(self.text)).__name__.lower()

    @property
    def sets(self) -> set[str]:
        """The variables and tables that the line assigns to."""
        stored = (x for x in _nodes(self.text) if isinstance(getattr(x, "ctx", None), ast.Store))
        roots = (getattr(node, "value", node) for node in stored)
        return {root.id for root in roots if isinstance(root, ast.Name)}

    @property
    def mentions(self) -> set[str]:
        """Every variable, function and attribute that the line names."""
        return {getattr(node, "id", getattr(node, "attr", "")) for node in _nodes(self.text)} - {""}

    @cached_property
    def working(self) -> tuple[str, str]:
        """The line with its numbers substituted, and what came of it."""
        return substitute(self.text, self.before, self.after, self.names, self.enters)


def record(
    learner: Learner,
    log: Log,
    *,
    init: Any = None,
    epsilon: Rate = 0.1,
    behaviour: Any = None,
    states: Sequence[str] = (),
    actions: Sequence[str] = (),
) -> list[Frame]:
    """`rl.replay` as plain Python, keeping every line. `states` and `actions` give them names."""
    job = replay_job(learner, log, behaviour, True, epsilon, init, seed=0)
    checks.whole("The number of steps to step through", int(log.lengths.sum()), 1, MAX_STEPS)
    rule, work = learner.rule, job.workspace()
    _, lines, first_line = source_of(rule)
    world = job.stage.world
    names = Names(
        (*(states or map(str, world.states)), "end"), (*(actions or map(str, world.actions)),)
    )
    frames: list[Frame] = []
    pending: list[tuple[int, dict[str, Any]]] = []

    def on_line(frame: FrameType, event: str, _: Any) -> Any:
        variables = {name: _frozen(value) for name, value in frame.f_locals.items()}
        if pending:
            line, before = pending.pop()
            following = frame.f_lineno - first_line
            enters = following > line and _indent(lines[following]) > _indent(lines[line])
            episode = int(work.now.episode)
            frames.append(Frame(lines, line, episode, before, variables, names, enters))
        if event == "line":
            pending.append((frame.f_lineno - first_line, variables))
        return on_line

    def on_call(frame: FrameType, event: str, _: Any) -> Any:
        return on_line if frame.f_code is rule.__code__ else None

    debugger = sys.gettrace()
    with checks.memory(work.tables.nbytes * LINES_A_STEP * len(log.S), "the log or the world"):
        sys.settrace(on_call)
        try:
            run_plainly(job, work)
        finally:
            sys.settrace(debugger)
    return frames


@lru_cache(maxsize=256)
def _nodes(line: str) -> list[Any]:
    return list(ast.walk(parsed(line) or ast.Pass()))


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())


def _frozen(value: Any) -> Any:
    """A copy that later lines cannot change, in the plainest form."""
    if isinstance(value, Weight):
        return value.value()
    if isinstance(value, Weights):
        return value.totals()
    if isinstance(value, Traces):
        return value.table()
    if isinstance(value, Env):
        return SimpleNamespace(done=bool(value.done), t=int(value.t), b=value.b.copy())
    if isinstance(value, np.void):
        return SimpleNamespace(**dict(zip(value.dtype.names or (), value.item(), strict=True)))
    if isinstance(value, np.ndarray):
        return value.copy()
    return value.item() if isinstance(value, np.generic) else value
