"""The lessons, run in this process so that tests can drive their labs."""

import inspect
from collections import defaultdict
from functools import cache
from pathlib import Path
from unittest.mock import patch

import numba
import pytest

from rlcore._engine import running
from rlcore._engine.fingerprints import is_ours
from rlcourse import notebooks

NOTEBOOKS = sorted((Path(__file__).parents[2] / "notebooks").glob("*.ipynb"))
every_lesson = pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)
several_seeds = pytest.mark.parametrize("seed", range(4))
COMPILED = defaultdict(set)  # by lesson: the built-in rules that Run All needs, with their types


def noting(noted, compiled):
    def spy(loop, *examples):
        rule = inspect.getclosurevars(loop).nonlocals["rule"]
        if is_ours(rule):
            noted.add((rule.__name__, numba.typeof(examples)))
        return compiled(loop, *examples)

    return spy


@cache
def lesson(number):
    """The variables of lesson "02" after Run All."""
    with patch.object(running, "compiled", noting(COMPILED[number], running.compiled)):
        return notebooks.run_cells(next(path for path in NOTEBOOKS if path.name[:2] == number))


def labs(path):
    return notebooks.labs_in(lesson(path.name[:2]))


def numbers(number, name, preset=None, **controls):
    """The key numbers of a lab, at a preset or its defaults, with some controls moved."""
    lab = lesson(number)[name]
    return lab.render(**dict(lab.presets[preset] if preset else {}) | controls).numbers
