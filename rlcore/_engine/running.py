"""Carry out a job: share its runs among threads, or run it as plain Python."""

import random
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from numba import config

from rlcore._engine import checks, slips, threads
from rlcore._engine.bytecode import Reading
from rlcore._engine.compiling import COMPILE_ERRORS, Kernel, compiled, would_leak
from rlcore._engine.fingerprints import is_ours
from rlcore._engine.job import Job
from rlcore._engine.loop import Workspace, loop_for
from rlcore._engine.sources import Recording, Simulator

TRIAL_EPISODES, TRIAL_STEPS = 20, 1000  # enough, as plain Python, to meet most slips
SHORT_LOG = 50  # entries, which plain Python replays long before Numba could compile
KEPT = 32  # compiled versions of students' rules
_guarded: dict[Any, Any] = {}


def run(job: Job, cores: int = 1) -> None:
    """Fill `job.out`. A run depends only on the seed and its number, so any thread may take it."""
    source = job.stage.source
    compiles = job.learner.method.compile and isinstance(source, Simulator | Recording)
    is_short = isinstance(source, Recording) and len(source.S) <= SHORT_LOG
    if config.DISABLE_JIT or not compiles or (is_short and job.needs.reading.is_all_python()):
        return _explaining(job, slips.known_cause)
    spaces = _workspaces(job, min(cores, job.runs))
    kernel = _kernel(job, spaces[0])
    batches = iter(_batches(job.runs, len(spaces)))

    def take_batches(work: Workspace) -> None:
        for begin, end in batches:
            kernel(work, job.schedule, job.out, begin, end)

    tasks = [partial(take_batches, work) for work in spaces]
    try:
        threads.run_all(tasks, [work.now for work in spaces], job.out.returns.size)
    except (IndexError, ValueError):  # compiled code cannot name its line
        _trial(job)
        raise


def run_plainly(job: Job, work: Workspace, after_each_episode: Any = None) -> None:
    """On the caller's own thread, where Ctrl-C, print and a debugger expect it."""
    bar = threads.progress_bar(job.out.returns.size, delay=threads.PATIENCE)

    def counted(*arguments: Any) -> None:
        job.learner.rule(*arguments)
        (after_each_episode or bar.update)()

    with bar, np.errstate(all="ignore"), _generators_restored():
        loop = loop_for.__wrapped__(counted, job.needs.takes_alpha, seeds_libraries=True)
        loop(work, job.schedule, job.out, 0, job.runs)


@contextmanager
def _generators_restored() -> Iterator[None]:
    numpys, pythons = np.random.get_state(), random.getstate()
    try:
        yield
    finally:
        np.random.set_state(numpys)
        random.setstate(pythons)


def _explaining(job: Job, is_slip: Callable[[Exception], Any]) -> None:
    try:
        run_plainly(job, job.workspace())
    except Exception as error:
        if not is_slip(error):
            raise
        kind = (
            IndexError
            if isinstance(error, IndexError) and not slips.known_cause(error)
            else ValueError
        )
        raise kind(slips.located(error, job.needs.reading)) from None


def _trial(job: Job) -> None:
    """Run a little of the job as plain Python, whose errors name their line."""
    if not job.needs.reading.is_all_python():
        return
    stage = replace(job.stage, max_steps=min(job.stage.max_steps, TRIAL_STEPS))
    episodes = min(job.episodes, TRIAL_EPISODES)
    if isinstance(stage.source, Simulator):
        episodes = max(episodes, 1)  # a rule is compiled even for none
    _explaining(replace(job, stage=stage, episodes=episodes, runs=1), lambda error: True)


def _kernel(job: Job, work: Workspace) -> Kernel:
    def loop_around(rule: Any) -> Kernel:
        loop = loop_for(rule, job.needs.takes_alpha, job.needs.draws_from_libraries())
        return compiled(loop, work, job.schedule, job.out, 0, 0)

    if is_ours(job.learner.rule):
        return loop_around(job.learner.rule)
    checked = _guarded_rule(job.needs.reading, loop_around)
    try:
        return loop_around(checked)
    except COMPILE_ERRORS as error:
        message = slips.not_compilable(error, job.learner.rule)
    _trial(job)
    raise ValueError(message)


def _guarded_rule(reading: Reading, compile: Callable[[Any], Kernel]) -> Any:
    if "flat" in reading.attributes:
        raise ValueError("Compiled code does not check an index into .flat. Write .ravel().")
    identity = reading.identity()
    _guarded[identity] = _guarded.pop(identity, None) or _quickest_copy(reading, compile)
    if len(_guarded) > KEPT:
        del _guarded[next(iter(_guarded))]
    return _guarded[identity]


def _quickest_copy(reading: Reading, compile: Callable[[Any], Kernel]) -> Any:
    """A rule that makes no arrays needs no reference counts, and is then twice as fast."""
    with suppress(Exception):  # a real mistake comes up again in the other copy
        lean = reading.guarded_copy(may_allocate=False)
        compile(lean)
        if not would_leak(lean):
            return lean
    return reading.guarded_copy(may_allocate=True)


def _workspaces(job: Job, wanted: int) -> list[Workspace]:
    """Fewer than wanted, if more would take much memory."""
    before = job.memory.used
    spaces = [job.workspace()]
    affordable = checks.MEMORY_LIMIT // 4 // (job.memory.used - before)
    with suppress(ValueError):
        spaces.extend(job.workspace() for _ in range(min(wanted, affordable) - 1))
    return spaces


def _batches(runs: int, workers: int) -> list[tuple[int, int]]:
    """Ever smaller batches of runs, so that the threads finish together."""
    batches, begin = [], 0
    while begin < runs:
        size = runs if workers == 1 else max((runs - begin) // (2 * workers), runs // 100, 1)
        batches.append((begin, min(begin + size, runs)))
        begin += size
    return batches
