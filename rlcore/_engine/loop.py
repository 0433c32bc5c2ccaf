"""The loop over runs and episodes that surrounds every rule."""

import math
import random
from collections.abc import Callable
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from rlcore._engine.compiling import Kernel, jitable
from rlcore._engine.random import begin_run
from rlcore._engine.records import Record
from rlcore.arrays import Indices, Mask, Table

SPARE_MEMO = 256  # entries beyond the longest episode that a rule may have used


class Workspace(NamedTuple):
    """What one thread changes. Compiling takes longer with each array, so none is here twice."""

    now: Record
    rng: Record
    trace_book: Record
    tables: Table  # (table, entry), each with its terminal row. The reported table is the first
    memo: Table
    before: tuple[Any, ...]  # the rule's arguments, on each side of alpha
    after: tuple[Any, ...]


class Schedule(NamedTuple):
    """What all runs share."""

    initial: Table  # like `Workspace.tables`
    alphas: Table  # for each episode, or one for all
    epsilons: Table
    moments: Indices  # after how many episodes to take a snapshot


class Results(NamedTuple):
    returns: Table  # (run, episode)
    lengths: Indices
    truncated: Mask
    tables: Table  # (table, run, entry), at the end
    snapshots: Table  # (table, run, moment, entry), of the first one or two tables


@lru_cache(maxsize=64)
def loop_for(rule: Callable[..., None], takes_alpha: int, seeds_libraries: bool) -> Kernel:
    def loop(work: Workspace, plan: Schedule, out: Results, begin: int, end: int) -> None:
        now, episodes = work.now, out.returns.shape[1]
        for run in range(begin, end):
            begin_run(work.rng, run)
            for table in range(len(work.tables)):
                copy(plan.initial[table], work.tables[table])
            work.trace_book.length = work.trace_book.visits = 0  # should the rule not clear them
            if seeds_libraries:
                np.random.seed(int(work.rng.c % np.uint64(2**32)))
                random.seed(int(work.rng.b % np.uint64(2**32)))
            k = moment = longest = 0
            while True:
                while moment < len(plan.moments) and plan.moments[moment] <= k:
                    for table in range(len(out.snapshots)):
                        copy(work.tables[table], out.snapshots[table, run, moment])
                    moment += 1
                if now.max_steps == 0:  # asked to stop
                    return
                if k == episodes:
                    break
                now.episode, now.begun, now.done = k, False, True
                now.alpha = plan.alphas[min(k, len(plan.alphas) - 1)]
                now.epsilon = now.epsilon_scale = plan.epsilons[min(k, len(plan.epsilons) - 1)]
                alpha = (now.alpha,)[:takes_alpha]  # unlike an `if`, this has one type
                rule(*(work.before + alpha + work.after))
                longest = max(longest, now.t)
                k = note_episode(now, work.tables, out, run, k)
            for table in range(len(work.tables)):
                copy(work.tables[table], out.tables[table, run])
            for t in range(min(longest + SPARE_MEMO, len(work.memo))):
                work.memo[t] = 0.0

    return loop


@jitable
def copy(table: Table, to: Table) -> None:
    """Results are one row shorter than a table at work, so the terminal row stays behind."""
    for i in range(len(to)):
        to[i] = table[i]


@jitable
def note_episode(now: Record, tables: Table, out: Results, run: int, k: int) -> int:
    """Write down how episode k went, and return the next one to play."""
    episodes = out.returns.shape[1]
    if not now.begun or now.t == 0:
        raise ValueError("The rule took no step. Call env.reset, then env.step.")
    out.returns[run, k], out.lengths[run, k] = now.total, now.t
    out.truncated[run, k] = now.state != now.terminal
    now.progress += 1
    if not (out.truncated[run, k] and has_nan(tables[0], now.state, now.terminal + 1)):
        return k + 1
    # An agent steered by NaN would walk into the cap in every later episode.
    for rest in range(k + 1, episodes):
        out.returns[run, rest], out.lengths[run, rest] = math.nan, now.max_steps
        out.truncated[run, rest] = True
    return episodes


@jitable
def has_nan(values: Table, state: int, rows: int) -> bool:
    width = len(values) // rows
    found = False
    for i in range(state * width, (state + 1) * width):
        found |= math.isnan(values[i])
    return found
