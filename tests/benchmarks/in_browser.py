"""Key press to new pixels, and the end of a fast drag, in JupyterLab and Chromium."""

import statistics
import sys
import tempfile
from pathlib import Path

import nbformat
from measuring import table

sys.path.insert(0, str(Path(__file__).parents[1] / "browser"))
from jupyter_driver import NOTEBOOKS, Lesson, chromium, jupyterlab  # noqa: E402

from rlcore.teaching import Player  # noqa: E402
from rlcourse import notebooks  # noqa: E402

BARE = """
import matplotlib.pyplot as plt
from ipywidgets import interact

@interact(x=(0, 20))
def bare(x=10):
    _, (left, right) = plt.subplots(1, 2, figsize=(11, 4.4))
    left.plot(range(100), [x * i for i in range(100)])
    right.plot(range(100), [x + i for i in range(100)])
    plt.show()
"""
# Notes when input last came, and when the frame after each new image was drawn.
WATCH = """root => {
    window.seen = {input: 0, painted: 0, pictures: 0};
    for (const kind of ["keydown", "mouseup"])
        window.addEventListener(kind, event => seen.input = event.timeStamp, true);
    const painted = () => (seen.painted = performance.now(), seen.pictures++);
    const isQuick = image => image.naturalWidth < 2200;  // the sharp one follows after a rest
    root.addEventListener("load", e => isQuick(e.target) && requestAnimationFrame(painted), true);
}"""


def key_presses(page, root):
    """The median over 12 presses, back and forth on the first slider."""
    root.evaluate(WATCH)
    handle = root.locator(".noUi-handle").first
    handle.focus()
    at_start = handle.evaluate("e => e.ariaValueNow == 0")
    keys = ["ArrowRight", "ArrowLeft"] if at_start else ["ArrowLeft", "ArrowRight"]
    times = []
    for key in keys * 7:
        page.keyboard.press(key)
        page.wait_for_timeout(150)  # asking sooner would take a core from the lab
        page.wait_for_function("seen.painted > seen.input", polling=200, timeout=10_000)
        times.append(page.evaluate("seen.painted - seen.input"))
    return statistics.median(times[2:])


def drag(page, root):
    """From letting go, after sweeping the first slider to and fro, to the last picture."""
    track = root.locator(".noUi-base").first.bounding_box()
    root.locator(".noUi-handle").first.hover()
    page.mouse.down()
    for share in (0, 1, 0, 1):
        page.mouse.move(track["x"] + share * track["width"], track["y"], steps=15)
    page.mouse.up()
    page.wait_for_function("performance.now() - Math.max(seen.painted, seen.input) > 1000")
    return max(0, page.evaluate("seen.painted - seen.input"))


def playing(page, root):
    """New pictures a second, over at most three seconds of a film played at 20 a second."""
    root.get_by_role("button", name="Reset").click()
    root.get_by_label("speed").select_option(label="20 a second")
    root.get_by_role("slider").first.press("Home")
    root.locator("button:has(.fa-play)").click()
    page.wait_for_timeout(300)
    before = page.evaluate("[seen.pictures, seen.painted]")
    page.wait_for_timeout(3000)
    after = page.evaluate("[seen.pictures, seen.painted]")
    root.get_by_role("button", name="Reset").click()
    return 1000 * (after[0] - before[0]) / (after[1] - before[1])


def rows(browser, server):
    with Lesson(browser, server, "bare.ipynb") as lesson:
        lesson.run_all()
        bare = key_presses(lesson.page, lesson.go_to(0))
    yield "Bare `interact`", bare, "-", "-"
    medians = []
    for path in sorted(NOTEBOOKS.glob("*.ipynb")):
        labs = notebooks.labs_in(notebooks.run_cells(path))
        with Lesson(browser, server, path.name) as lesson:
            lesson.run_all()
            for name, lab in labs.items():
                if lab.controls and not lab.heavy:
                    root = lesson.lab(name)
                    medians.append(float(key_presses(lesson.page, root)))
                    lag = float(drag(lesson.page, root))
                    plays = any(isinstance(c, Player) for c in lab.controls.values())
                    rate = playing(lesson.page, root) if plays else "-"
                    yield f"{path.name[:2]} `{name}`", medians[-1], lag, rate
    for name, ms in (("Median lab", statistics.median(medians)), ("Slowest lab", max(medians))):
        yield f"**{name}**", f"{ms:.0f} ({ms / bare:.2f} of bare)", "-", "-"


def main():
    with tempfile.TemporaryDirectory() as name, jupyterlab(Path(name)) as server:
        kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
        bare = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(BARE)], metadata=kernel)
        nbformat.write(bare, Path(name, "notebooks/bare.ipynb"))
        with chromium() as browser:
            header = "Lab", "Key press, ms", "End of a drag, ms", "Frames a second"
            table(header, rows(browser, server))
