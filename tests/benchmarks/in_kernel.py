"""Run All, the heaviest settings of each lab, and a kernel's memory under heavy use."""

import ast
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import nbformat
from measuring import table
from nbclient import NotebookClient

from rlcourse import notebooks

NOTEBOOKS = sorted((Path(__file__).parents[2] / "notebooks").glob("*.ipynb"))
STRAIN = """
def strain():
    import itertools, random, time, psutil
    from rlcourse.notebooks import labs_in
    labs = [lab for lab in labs_in(globals()).values() if lab.controls]
    quick, rng, memory = [lab for lab in labs if not lab.heavy], random.Random(0), []
    for move in range(1, 201):
        lab = rng.choice(quick)
        name = rng.choice(list(lab.controls))
        lab.live.inputs[name].value = rng.choice(lab.controls[name].values)
        if move % 100 == 0:
            memory.append(psutil.Process().memory_info().rss / 1e6)
    slowest = {False: 0.0, True: 0.0}
    for lab in labs:
        ends = [(c.values[0], c.values[-1]) for c in lab.controls.values()]
        for corner in itertools.product(*ends):
            began = time.perf_counter()
            lab.render(**dict(zip(lab.controls, corner))).jpeg()
            slowest[lab.heavy] = max(slowest[lab.heavy], 1e3 * (time.perf_counter() - began))
    return slowest[False], slowest[True] or "-", *memory
strain()
"""


def run_all(path, cache, extra=""):
    """Seconds from the first cell to the last in a fresh kernel, and the value of `extra`."""
    notebook, starts = notebooks.read(path), []
    notebook.cells.append(nbformat.v4.new_code_cell(extra or "0"))
    client = NotebookClient(notebook, store_widget_state=False, shutdown_kernel="immediate")
    client.on_cell_execute = lambda **_: starts.append(time.perf_counter())
    client.execute(env=os.environ | {"NUMBA_CACHE_DIR": cache})
    return starts[-1] - starts[0], ast.literal_eval(
        notebook.cells[-1].outputs[-1].data["text/plain"]
    )


def rows(warmed):
    for path in NOTEBOOKS:
        with tempfile.TemporaryDirectory() as empty:
            cold, _ = run_all(path, empty)
        first, strained = run_all(path, warmed, STRAIN)
        yield path.name[:2], cold, first, *strained


def main():
    runs = "Run All with nothing compiled, s", "First Run All after the warm-up, s"
    heaviest = "Slowest corner, ms", "Behind Run, ms"
    with tempfile.TemporaryDirectory() as cache:
        began, env = time.perf_counter(), os.environ | {"NUMBA_CACHE_DIR": cache}
        subprocess.run([sys.executable, "-m", "rlcourse.warming"], env=env, check=True)
        print(f"\nThe warm-up took {time.perf_counter() - began:.0f} s.")
        table(("Lesson", *runs, *heaviest, "MB after 100 moves", "after 200"), rows(cache))
