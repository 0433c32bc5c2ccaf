"""Read a model as people write it, P[s][a] = [(probability, next state, reward, terminated)]."""

from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from contextlib import suppress
from functools import partial
from itertools import chain
from numbers import Real
from operator import itemgetter
from types import NoneType
from typing import Any, NamedTuple

import numpy as np
from tqdm import tqdm

from rlcore._engine import checks
from rlcore._engine.checks import LARGEST, SUM_TOLERANCE
from rlcore._engine.threads import PATIENCE, progress_bar
from rlcore.arrays import Indices, Mask, Table
from rlcore.world import in_order, look_up, positions

MAX_STATES = 500_000  # for a world that is explored, and may have no end
MAX_OUTCOMES = 10_000_000
BLOCK = 50_000  # outcomes read between updates of the progress bar
FORM = (
    "P[s][a] is a list of outcomes, even if there is only one, and an outcome is "
    "(probability, next state, reward, terminated). If you hold P and R as arrays, "
    "follow the recipe in docs/api.md#worlds"
)
Finder = Callable[[list[Any]], Indices]  # the position of each label, or −1


class Outcomes(NamedTuple):
    """The columns of an MDP, with an entry for each outcome."""

    pair: Indices
    probability: Table
    next_state: Indices
    reward: Table
    terminated: Mask

    def take(self, which: np.ndarray) -> "Outcomes":
        return Outcomes._make(column[which] for column in self)

    @classmethod
    def join(cls, parts: Iterable["Outcomes"]) -> "Outcomes":
        return cls._make(map(np.concatenate, zip(*parts, strict=True)))


class BadOutcome(ValueError):
    """Its arguments are the outcome's position in a block, and what is wrong with it."""


def read_table(P: Any) -> tuple[Sequence[Hashable], Sequence[Hashable], Outcomes]:
    """The labels of the states and of the actions, and the checked outcomes."""
    table = _as_dict("P", P)
    names, rows = list(table), list(table.values())
    _require_room(sum(len(row) for row in rows if type(row) in (list, tuple, dict)))
    if set(map(type, rows)) == {list}:
        keys: list[Any] = list(chain.from_iterable(map(range, map(len, rows))))
        lists: list[Any] = list(chain.from_iterable(rows))
    else:
        rows = [
            row if type(row) is dict else _as_dict(f"P[{s!r}]", row) for s, row in table.items()
        ]
        keys = list(chain.from_iterable(rows))
        lists = list(chain.from_iterable(map(dict.values, rows)))
    owner = np.repeat(np.arange(len(names)), list(map(len, rows)))

    def place(i: Any) -> str:
        return f"P[{names[owner[i]]!r}][{keys[i]!r}]"

    if not set(map(type, lists)) <= {list, tuple}:
        lists = [list(_as_dict(place(i), listed).values()) for i, listed in enumerate(lists)]
    counts = np.fromiter(map(len, lists), np.int64, len(lists))
    _require_room(counts.sum())
    if not counts.any():
        raise ValueError("P must have at least one state, with an action that has an outcome.")

    states, actions = in_order(names), in_order(keys)
    find, source = _finder(states), np.repeat(np.arange(len(lists)), counts)
    state = find(names)[owner][source]
    pair = state * len(actions) + look_up(positions(actions), keys)[source]
    flat, blocks = list(chain.from_iterable(lists)), []
    needed = 100 * len(flat) + 40 * len(states) * len(actions)
    with checks.memory(needed, "the number of states or actions"), _bar(len(flat)) as bar:
        for first in range(0, len(flat), BLOCK):
            part = slice(first, first + BLOCK)
            try:
                blocks.append(Outcomes(pair[part], *_columns(flat[part], state[part], find)))
            except BadOutcome as error:
                i = first + error.args[0]
                within = i - counts[: source[i]].sum()
                raise ValueError(f"{place(source[i])}[{within}]: {error.args[1]}.") from None
            bar.update(len(blocks[-1].pair))
        outcomes = Outcomes.join(blocks)

    totals = np.bincount(source, outcomes.probability)[source]
    acts = np.bincount(state, outcomes.probability)[state] > 0  # an end may be a row of zeros
    if (wrong := acts & (abs(totals - 1) > SUM_TOLERANCE)).any():
        i = wrong.argmax()
        raise ValueError(
            f"The total probability of {place(source[i])} is {totals[i]:.7g}, but it must be 1. "
            "An action that is not available has an empty list."
        )
    np.divide(outcomes.probability, totals, out=outcomes.probability, where=acts)
    return states, actions, outcomes


def explore(
    starts: Iterable[Hashable],
    actions: Callable[[Any], Iterable[Hashable]],
    outcomes: Callable[[Any, Any], Iterable[Any]],
) -> dict[Hashable, dict[Hashable, list[Any]]]:
    """The table of all that `starts` can lead to. A state entered only by ending has no action."""
    if not (callable(actions) and callable(outcomes)):
        raise ValueError("actions and outcomes must be functions: actions(s) and outcomes(s, a).")
    P: dict[Hashable, dict[Hashable, list[Any]]] = {state: {} for state in starts}
    waiting, size = list(P), 0
    ends: dict[Hashable, None] = {}  # a set that keeps its order
    with _bar(0) as bar:
        for state in waiting:
            for action in _listed(actions, state):
                listed = P[state][action] = _listed(outcomes, state, action)
                size += len(listed)
                for outcome in listed:
                    try:
                        chance, to, _, terminated = outcome
                        if to in P or not chance > 0:
                            continue
                        if terminated:
                            ends[to] = None
                        else:
                            P[to] = {}
                            waiting.append(to)
                    except (TypeError, ValueError):
                        continue  # `read_table` says what is wrong with it
            if len(P) > MAX_STATES:
                raise ValueError(
                    f"This world has over {MAX_STATES:,} states, which is the limit; one of the "
                    f"latest is {waiting[-1]!r}. Does something in the state grow without end?"
                )
            _require_room(size)
            bar.update(size - bar.n)
    # −1, NaN and a label of another kind, such as "end" among numbers, all stand for none.
    kept = (to for to in ends if type(to) is type(waiting[0]) and to != -1 and to == to)
    return P | {to: {} for to in kept if to not in P}


def _listed(function: Callable[..., Any], *labels: Hashable) -> list[Any]:
    result = function(*labels)
    if isinstance(result, list):
        return result.copy()
    if not isinstance(result, Iterable):
        call = f"actions({labels[0]!r})" if len(labels) == 1 else f"outcomes{labels!r}"
        raise ValueError(f"{call} must return a list, not {result!r}.")
    return list(result)


def _as_dict(name: str, items: Any) -> dict[Hashable, Any]:
    """A list is keyed by position, and None is empty."""
    if isinstance(items, list | tuple) or (isinstance(items, np.ndarray) and items.ndim):
        return dict(enumerate(items))
    if isinstance(items, Mapping | None):
        return dict(items or {})
    raise ValueError(f"{name} must be a list or a dict, not {items!r}. {FORM}.")


def _columns(block: list[Any], state: Indices, find: Finder) -> tuple[Table, Indices, Table, Mask]:
    def require(good: Any, rule: str, found: list[Any]) -> None:
        if not np.all(good):
            i = np.argmin(good)
            raise BadOutcome(i, rule.format(repr(found[i])))

    if not (set(map(type, block)) <= {list, tuple} and set(map(len, block)) == {4}):
        block = [x.tolist() if isinstance(x, np.ndarray) else x for x in block]
        shaped = [isinstance(x, list | tuple) and len(x) == 4 for x in block]
        require(shaped, "{} is not an outcome. " + FORM, block)
    chances, arrivals, rewards, flags = (list(map(itemgetter(i), block)) for i in range(4))
    chance, reward, flag = _numbers(chances), _numbers(rewards), _numbers(flags, truth=True)
    to, never, ends = find(arrivals), chance == 0, flag == 1

    in_range = (chance >= 0) & (chance <= 1 + SUM_TOLERANCE)
    require(in_range, "the probability must be a number from 0 to 1, not {}", chances)
    require(never | ends | (flag == 0), "terminated must be True or False, not {}", flags)
    rule = "the next state must be the hashable label of a state of P, not {}"
    require(never | ends | (to >= 0), rule, arrivals)
    rule = f"the reward must be a number within ±{LARGEST:g}, not {{}}"
    require(never | (abs(reward) <= LARGEST), rule, rewards)
    return chance, np.where(to < 0, state, to), reward, ends


def _finder(labels: Sequence[Hashable]) -> Finder:
    """`look_up` among these labels. Numbered ones need no dict, which is slow when large."""

    def by_number(values: list[Any]) -> Indices:
        x = _numbers(values)
        return np.where((x >= 0) & (x < len(labels)) & (x == x.round()), x, -1).astype(np.int64)

    return by_number if isinstance(labels, range) else partial(look_up, positions(labels))


def _numbers(values: list[Any], truth: bool = False) -> Table:
    """NaN for whatever is not a number. True and False count only where `truth` is asked for."""

    def counts(kind: type) -> bool:
        return truth if kind in (bool, np.bool_) else issubclass(kind, Real)

    if all(map(counts, set(map(type, values)) - {NoneType})):
        with suppress(OverflowError):
            return np.array(values, float)
    values = [
        x.item() if isinstance(x, np.generic | np.ndarray) and not x.ndim else x for x in values
    ]
    return np.array([x if counts(type(x)) and abs(x) <= LARGEST else np.nan for x in values], float)


def _require_room(size: int) -> None:
    if size > MAX_OUTCOMES:
        raise ValueError(
            f"P has over {MAX_OUTCOMES:,} outcomes, which is the limit. "
            "Reduce the number of states, actions or outcomes."
        )


def _bar(total: int) -> tqdm:
    return progress_bar(total, "outcomes", delay=PATIENCE)
