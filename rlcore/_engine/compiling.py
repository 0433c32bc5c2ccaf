"""Compile plain Python functions with Numba, and keep the machine code between sessions.

Every private name of Numba that rlcore uses is in this file.

A function marked `@jitable` stays an ordinary function: call it and Python runs it, line by line,
under a debugger or a stepper. `compiled` gives the machine code made from the same source.
"""

import operator
import pickle
import threading
from collections import deque
from collections.abc import Callable
from functools import cache, wraps
from pathlib import Path
from types import FunctionType
from typing import Any, TypeVar

import numba
import numpy as np
from numba import cloudpickle
from numba.core.caching import FunctionCache
from numba.core.errors import NumbaError, UnsupportedBytecodeError
from numba.core.types import BaseNamedTuple
from numba.extending import overload, overload_attribute, overload_method

from rlcore._engine.fingerprints import is_ours, stamped
from rlcore._engine.waiting import interruptibly

F = TypeVar("F", bound=Callable[..., Any])
C = TypeVar("C", bound=type)
Kernel = Callable[..., Any]
Switch = tuple[bool, ...]

# Reference counting would be most of the cost of a step. Without it a function cannot allocate,
# so callers pass in every buffer.
FAST = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}
INLINED = FAST | {"forceinline": True, "no_cpython_wrapper": True}
# A student's code must not be able to write outside an array.
GUARDED = INLINED | {"boundscheck": True}
COMPILE_ERRORS = NumbaError, UnsupportedBytecodeError, ValueError
OPERATORS = {
    "__add__": (operator.add, operator.iadd),
    "__mul__": (operator.mul, operator.imul),
    "__truediv__": (operator.truediv,),
    "__getitem__": (operator.getitem,),
    "__setitem__": (operator.setitem,),
}
_members: dict[str, dict[Any, FunctionType]] = {}
_writable: dict[Path, bool] = {}


class Whole:
    """Pickles as the function itself, code and all: a notebook's has no module to be found in."""

    def __init__(self, function: FunctionType) -> None:
        self.function = function

    def __reduce__(self) -> Any:
        return pickle.loads, (cloudpickle.dumps(self.function),)


def jitable(function: F) -> F:
    """Let compiled code call this function. A student's rule finds it compiled already."""
    overload(function, **_kept_inline(function))(lambda *args, **kw: _named(function, args, kw))
    return function


def _kept_inline(function: Any) -> dict[str, Any]:
    return {"jit_options": INLINED | {"cache": _can_keep(function)}, "strict": False}


def _can_keep(function: Any) -> bool:
    """Numba finds out by writing a file, so it is asked only once for each folder."""
    folder = Path(function.__code__.co_filename).parent
    if folder not in _writable:
        try:
            FunctionCache(function)
            _writable[folder] = True
        except RuntimeError:  # no writable folder anywhere: compile in every session
            _writable[folder] = False
    return _writable[folder]


def guarded(function: FunctionType, may_allocate: bool) -> Any:
    """A student's function, compiled on first use with its indices checked."""
    return numba.njit(**GUARDED | {"_nrt": may_allocate})(function)


def would_leak(function: Any) -> bool:
    """Whether a guarded function that counts no references calls one that allocates."""
    return any("NRT_MemInfo_alloc" in code for code in function.inspect_llvm().values())


def jitable_methods(cls: C) -> C:
    """Let compiled code use the methods, properties and operators of this NamedTuple."""
    for name, member in vars(cls).items():
        function = member.fget if isinstance(member, property) else member
        if not isinstance(function, FunctionType) or (name[0] == "_" and name not in OPERATORS):
            continue
        if name not in _members:  # Numba allows one definition of a name for all named tuples
            _register(name, function, isinstance(member, property))
        _members[name][cls] = function
    return cls


def _register(name: str, example: FunctionType, is_property: bool) -> None:
    by_class = _members[name] = {}

    @wraps(example)  # Numba reads the signature
    def select(this: Any, *args: Any, **kwargs: Any) -> Any:
        function = by_class.get(getattr(this, "instance_class", None))
        return function and _named(function, this, args, kwargs)

    options = _kept_inline(example)
    for symbol in OPERATORS.get(name, ()):
        overload(symbol, **options)(select)
    if is_property:
        overload_attribute(BaseNamedTuple, name, **options)(select)
    elif name not in OPERATORS:
        overload_method(BaseNamedTuple, name, **options)(select)


def switch(on: bool) -> Switch:
    """A truth that is part of its type, so that compiled code drops the branch not taken."""
    return (True,) * on


def is_same_array(table: Any, policy: Any) -> bool:
    return table is policy


@overload(is_same_array, jit_options=INLINED, strict=False)
def _is_same_array(table: Any, policy: Any) -> Kernel:
    if table != policy:  # the types differ, so the question costs nothing
        return lambda table, policy: False
    return lambda table, policy: table.ctypes.data == policy.ctypes.data


_kernels: dict[tuple[Any, ...], Kernel] = {}
_compiling = threading.Lock()
_loading: deque[FunctionType] = deque(maxlen=1)  # the function that Numba is looking for on disk


def compiled(function: Any, *examples: Any) -> Kernel:
    """Machine code for `function`, for arguments of the same types as `examples`."""
    if numba.config.DISABLE_JIT:
        return function
    key = function, _kind(examples)
    if key not in _kernels:
        signature = tuple(map(numba.typeof, examples))

        def build() -> Kernel:
            with _compiling:
                return _compile(function, signature)

        _kernels[key] = interruptibly(build)  # Ctrl-C inside the compiler can get lost
    return _kernels[key]


def _kind(value: Any) -> Any:
    """Tells apart whatever `numba.typeof` would, and is far quicker."""
    if isinstance(value, tuple):
        return type(value), *map(_kind, value)
    if isinstance(value, np.ndarray | np.generic):
        return value.dtype, value.ndim, value.flags.num, isinstance(value, np.generic)
    return numba.typeof(value)


@cache
def _compile(function: Any, signature: tuple[Any, ...]) -> Kernel:
    enclosed = [cell.cell_contents for cell in function.__closure__ or ()]
    is_kept = all(map(is_ours, filter(callable, enclosed))) and _can_keep(function)
    damaged = set()
    while True:
        dispatcher = numba.njit(nogil=True, cache=is_kept, **FAST)(_named(function, signature))
        if is_kept:  # Numba's own key pickles the closure, whose bytes differ between sessions
            dispatcher._cache._index_key = lambda _, codegen: codegen.magic_tuple()
        try:
            return dispatcher.compile(signature)
        except (EOFError, pickle.UnpicklingError):  # a file was cut short
            if _loading[-1].__qualname__ in damaged:
                raise
            damaged.add(_loading[-1].__qualname__)
            FunctionCache(_loading[-1]).flush()


def _named(function: Any, *types: Any) -> FunctionType:
    """A copy with a file of its own, so that two processes never share one for different code."""
    _loading.append(stamped(function, types, numba.config.BOUNDSCHECK))
    return _loading[-1]
