"""Drive every control of every lab. Labs are found by running the lessons, so none is missed."""

import random

import numpy as np
import pytest
from course import COMPILED, NOTEBOOKS, every_lesson, labs, noting

from rlcore._engine import running
from rlcore.teaching.canvas import LEGEND
from rlcourse import notebooks, warming

pytestmark = pytest.mark.filterwarnings("error")


def pixels(lab, **values):
    result = lab.render(**values)
    image = np.asarray(result.picture)
    axes = lab._view._current.axes
    drawn = sum(len(ax.lines) + len(ax.collections) + len(ax.patches) - 1 for ax in axes)
    assert drawn > 0, f"{lab.name} draws only its titles at {values}"
    assert (image[LEGEND:] < 200).mean() > 0.003, f"{lab.name} is blank at {values}"
    return image.tobytes()


@every_lesson
def test_each_control_reaches_both_ends_and_changes_the_picture(path):
    assert labs(path)
    for lab in labs(path).values():
        for name, control in lab.controls.items():
            stops = (
                control.values
                if len(control.values) < 6
                else control.values[:: len(control.values) - 1]
            )
            seen = {pixels(lab, **{name: stop}) for stop in stops}
            assert len(seen) > 1, f"{lab.name}: {control.label} changes nothing"


@every_lesson
def test_presets_and_seeds_change_the_picture_and_leave_no_trace(path):
    for lab in labs(path).values():
        first = pixels(lab)
        moments = {name: pixels(lab, **values) for name, values in lab.presets.items()}
        assert len(set(moments.values())) == len(moments), f"{lab.name}: two presets look alike"
        if "seed" in lab.defaults:
            assert any(pixels(lab, seed=seed) != first for seed in (1, 2, 3)), lab.name
        assert pixels(lab) == first, f"{lab.name} does not come back to its first picture"


@every_lesson
def test_corners_and_random_combinations(path):
    rng = random.Random(path.name)
    for lab in labs(path).values():
        for pick in (lambda x: x[0], lambda x: x[-1], *[rng.choice] * (1 if lab.heavy else 4)):
            values = {name: pick(control.values) for name, control in lab.controls.items()}
            pixels(lab, **values | ({"seed": rng.randrange(100)} if "seed" in lab.defaults else {}))


@every_lesson
def test_each_lab_is_saved_as_a_still_with_its_current_numbers(path):
    outputs = [output for cell in notebooks.read(path).cells for output in cell.get("outputs", [])]
    saved = {o.metadata["rlcore"]: o.data for o in outputs if "rlcore" in o.get("metadata", {})}
    assert saved.keys() == labs(path).keys()
    for name, lab in labs(path).items():
        assert saved[name].keys() == {"image/png", "text/plain"}
        assert saved[name]["text/plain"] == "\n".join([lab.caption, *lab.render().readout])


def test_the_warm_up_compiles_every_built_in_learner_that_run_all_needs(monkeypatch):
    for path in NOTEBOOKS:
        labs(path)
    warmed = set()
    monkeypatch.setattr(running, "compiled", noting(warmed, lambda *_: lambda *_: None))
    warming.compile_learners()
    missed = {(number, name) for number in COMPILED for name, _ in COMPILED[number] - warmed}
    assert len(COMPILED["06"]) > 0
    assert sorted(missed) == []
