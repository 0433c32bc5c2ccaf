"""Names for machine code on disk, which change whenever the code would.

Numba's disk cache misses an edit to a callee, but it names its files after the function.
"""

import hashlib
import os
from pathlib import Path
from types import FunctionType
from typing import Any

PACKAGE = Path(__file__).parents[1]
SOURCES = {str(f) for f in PACKAGE.rglob("*.py") if PACKAGE / "teaching" not in f.parents}


def fingerprint() -> str:
    """A hash of every source file that compiled code can reach."""
    return hashlib.sha256(b"".join(Path(f).read_bytes() for f in sorted(SOURCES))).hexdigest()


IMPORTED = fingerprint()


def is_ours(function: Any) -> bool:
    """Whether the fingerprint covers this function, so that its machine code can be kept."""
    return getattr(function, "__globals__", {}).get("__file__") in SOURCES


def stamped(function: FunctionType, *circumstances: Any) -> FunctionType:
    """A copy of the function, named after all that its machine code depends on."""
    # After an edit, the code in memory may be part old and part reloaded: no name is right.
    sources = IMPORTED if fingerprint() == IMPORTED else os.urandom(16)
    enclosed = [cell.cell_contents for cell in function.__closure__ or ()]
    names = [getattr(x, "__qualname__", x) for x in (function, *enclosed)]
    stamp = hashlib.sha256(repr((sources, names, circumstances)).encode()).hexdigest()[:20]
    copy = FunctionType(
        function.__code__, function.__globals__, None, function.__defaults__, function.__closure__
    )
    copy.__qualname__ = f"{function.__name__}_{stamp}"
    return copy
