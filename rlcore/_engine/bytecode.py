"""Read what a rule does off its bytecode, which is there even where its source is not."""

import dis
import linecache
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from itertools import pairwise
from types import CellType, CodeType, FunctionType, ModuleType
from typing import Any, NamedTuple

import numpy as np
from numba.extending import is_jitted

from rlcore._engine.compiling import guarded

ATTRIBUTE = ("LOAD_ATTR", "LOAD_METHOD")


class Word(NamedTuple):
    """One instruction."""

    verb: str
    name: Any
    line: int


@lru_cache(maxsize=256)
def words(code: CodeType) -> tuple[Word, ...]:
    """The instructions of a function, and then of the functions defined inside it."""
    found = []
    for op in dis.get_instructions(code):
        line = (op.positions and op.positions.lineno) or code.co_firstlineno
        if "FAST" in op.opname and isinstance(op.argval, tuple):  # Python 3.13 fuses two
            verbs = [f"{verb}_FAST" for verb in op.opname.split("_") if verb in ("LOAD", "STORE")]
            found += [Word(*pair, line) for pair in zip(verbs, op.argval, strict=True)]
        elif op.opname not in ("PUSH_NULL", "PRECALL", "EXTENDED_ARG"):
            found.append(
                Word(op.opname, op.argrepr if op.opname == "BINARY_OP" else op.argval, line)
            )
    inner = (words(constant) for constant in code.co_consts if isinstance(constant, CodeType))
    return (*found, *(word for part in inner for word in part))


def quoted(code: CodeType, line: int) -> str:
    text = linecache.getline(code.co_filename, line).strip()
    return f"In {code.co_name}, line {line}" + (f":\n    {text}\n" if text else ": ")


def outside_names(function: FunctionType) -> dict[str, Any]:
    """The global and enclosing variables that a function reads, as they are now."""
    names = (word.name for word in words(function.__code__) if word.verb == "LOAD_GLOBAL")
    found = {name: function.__globals__[name] for name in names if name in function.__globals__}
    for name, cell in zip(function.__code__.co_freevars, function.__closure__ or (), strict=True):
        with suppress(ValueError):  # not assigned yet
            found[name] = cell.cell_contents
    return found


def _helper(value: Any, caller: FunctionType) -> FunctionType | None:
    if is_jitted(value):
        return value.py_func
    beside = isinstance(value, FunctionType) and value.__globals__ is caller.__globals__
    return value if beside else None


class Reading:
    """A rule together with the student's own functions that it calls."""

    def __init__(self, rule: FunctionType) -> None:
        self.functions: dict[FunctionType, dict[str, Any]] = {}
        self._add(rule)
        self.words = [word for function in self.functions for word in words(function.__code__)]
        self.values = [value for names in self.functions.values() for value in names.values()]
        self.attributes = {word.name for word in self.words if word.verb in ATTRIBUTE}

    def _add(self, function: FunctionType) -> None:
        self.functions[function] = outside_names(function)
        for value in self.functions[function].values():
            if (helper := _helper(value, function)) and helper not in self.functions:
                self._add(helper)

    def is_all_python(self) -> bool:
        """A helper that the student has compiled checks its indices only in a guarded copy."""
        return not any(map(is_jitted, self.values))

    def uses_of_variables(self) -> Iterator[tuple[str, bool]]:
        """Each variable that is read, and whether that is only to act by it."""
        for before, word in pairwise(self.words):
            if word.verb.startswith(("LOAD_FAST", "LOAD_DEREF", "LOAD_GLOBAL")):
                yield word.name, before.verb in ATTRIBUTE and before.name in ("choose", "episode")

    def identity(self) -> tuple[Any, ...]:
        """Changes whenever the machine code would. Numba freezes every outside value."""
        codes = [(function.__code__, function.__defaults__) for function in self.functions]
        return self._frozen((*codes, *self.values))

    def _frozen(self, value: Any) -> Any:
        if isinstance(value, tuple):
            return tuple(map(self._frozen, value))
        if isinstance(value, np.ndarray):
            return value.dtype, value.shape, hash(value.tobytes())
        if isinstance(value, ModuleType):
            members = [vars(value).get(name) for name in sorted(self.attributes)]
            for member in filter(is_jitted, members):
                if not member.targetoptions.get("boundscheck"):
                    raise ValueError(f"Compile {member.__name__} with njit(boundscheck=True).")
            return value, self._frozen(tuple(m for m in members if not isinstance(m, ModuleType)))
        return value if isinstance(value, CodeType) else repr(value)

    def guarded_copy(self, may_allocate: bool) -> Any:
        """The rule and its helpers as they are now, each to be compiled with checked indices."""
        copies = {f: guarded(_blank_copy(f), may_allocate) for f in self.functions}
        for function, names in self.functions.items():
            copy = copies[function].py_func
            cells = dict(zip(copy.__code__.co_freevars, copy.__closure__ or (), strict=True))
            for name, value in names.items():
                helper = _helper(value, function)
                copy.__globals__[name] = copies[helper] if helper else value
                cells.get(name, CellType()).cell_contents = copy.__globals__[name]
        return next(iter(copies.values()))


def _blank_copy(function: FunctionType) -> FunctionType:
    code, names = function.__code__, {"__name__": function.__module__}
    cells = tuple(CellType() for _ in code.co_freevars)
    return FunctionType(code, names, function.__name__, function.__defaults__, cells)
