"""Named fields that compiled code and plain Python can both change in place."""

from operator import itemgetter
from typing import Any

import numpy as np

Record = Any


def record_type(**fields: str) -> np.dtype[Any]:
    """Like `np.record`, whose attributes are slow in plain Python."""

    def attribute(name: str) -> property:
        return property(itemgetter(name), lambda record, value: record.__setitem__(name, value))

    kind = type("Record", (np.void,), {name: attribute(name) for name in fields})
    return np.dtype((kind, np.dtype(list(fields.items()), align=True)))


def record(kind: np.dtype[Any]) -> Record:
    """Zeroed, and padded on both sides so that no other thread writes to its cache lines."""
    padding = 128 // kind.itemsize + 1
    return np.zeros(2 * padding + 1, kind)[padding]
