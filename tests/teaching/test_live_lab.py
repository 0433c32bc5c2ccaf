"""The lab mechanism, driven through its widgets with no browser."""

import asyncio
import gc
import io
import threading
from functools import partial
from types import SimpleNamespace

import numpy as np
import pytest
from matplotlib.artist import Artist
from PIL import Image

from rlcore.teaching import (
    LAST,
    Axis,
    Choice,
    Pager,
    Panel,
    Player,
    Slider,
    Text,
    lab,
    live,
    sharpening,
    span,
)
from rlcore.teaching.pictures.text import Words
from rlcore.teaching.playback import PLAYING

PANEL = Panel("A line", Axis("x", 0, 1), Axis("y", 0, 10))
HEIGHT = Slider("height", span(0, 12, 1), 5)


@pytest.fixture(autouse=True)
def beside_the_notebook(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def displayed(monkeypatch):
    """The data of each output that `show` makes."""
    outputs = []
    monkeypatch.setattr("rlcore.teaching.labs.display", lambda data, **_: outputs.append(data))
    return outputs


def line(view, height, seed):
    view.panels(PANEL).plot([0, 1], [height, seed], label="line")
    return {"height": height}


def running(experiment=line, **options):
    made = lab("A caption", **options)(experiment)
    return live.LiveLab(made, made.render())


def test_a_slider_changes_the_picture_and_the_numbers():
    shown = running(height=HEIGHT)
    first = shown.image.value
    shown.inputs["height"].value = 7
    assert shown.image.value != first and "height: 7" in shown.readout.value


def test_a_preset_draws_once_and_returns_other_controls_to_their_defaults():
    calls = []

    def two(view, height, colour):
        calls.append((height, colour))
        view.panels(PANEL).axhline(height, color=colour)

    colour = Choice("colour", {"red": "r", "blue": "b"})
    shown = running(two, height=HEIGHT, colour=colour, presets={"low": {"height": 1}})
    shown.inputs["colour"].value = "blue"
    shown.buttons["low"].click()
    assert calls == [(5, "r"), (5, "b"), (1, "r")]
    assert "New seed" not in shown.buttons


def test_reset_undoes_sliders_and_seeds():
    shown = running(height=HEIGHT)
    first = shown.image.value, shown.readout.value
    shown.buttons["New seed"].click()
    assert shown.image.value != first[0] and "seed: 1" in shown.readout.value
    shown.inputs["height"].value = 2
    shown.buttons["Reset"].click()
    assert (shown.image.value, shown.readout.value) == first


@pytest.mark.parametrize(
    ("preset", "cause"), [({"width": 1}, "no control named"), ({"height": 0.5}, "no position")]
)
def test_an_impossible_preset_is_refused(preset, cause):
    with pytest.raises(ValueError, match=cause):
        running(height=HEIGHT, presets={"odd": preset})


def test_a_pager_stops_at_both_ends_and_follows_the_number_of_frames():
    def frames(view, height, step):
        view.panels(PANEL)
        return {"frame": step.of(range(int(height)))}

    shown = running(frames, height=HEIGHT, step=Pager(), presets={"end": {"step": LAST}})
    step, seen = shown.inputs["step"], []
    for button in ["◀ Back", "Next ▶", "end", "Next ▶", "◀ Back"]:
        shown.buttons[button].click()
        assert f"frame: {step.value}<" in shown.readout.value
        seen.append(step.value)
    assert seen == [0, 1, 4, 4, 3]
    shown.inputs["height"].value = 2
    assert (step.value, step.max) == (1, 1)
    shown.buttons["Reset"].click()
    assert (step.value, step.max) == (0, 4)


def test_a_heavy_lab_waits_for_run():
    shown = running(height=HEIGHT, heavy=True)
    first = shown.image.value
    shown.inputs["height"].value = 7
    assert shown.image.value == first and "Press Run" in shown.readout.value
    shown.buttons["Run"].click()
    assert shown.image.value != first and "height: 7" in shown.readout.value


@pytest.mark.parametrize(
    ("kind", "message"),
    [
        (ValueError, "&lt;b&gt;!"),
        (IndexError, "IndexError: &lt;b&gt;!"),
        (KeyboardInterrupt, "Stopped."),
    ],
)
def test_an_error_is_shown_as_text_and_keeps_the_picture_and_the_typing(kind, message):
    def reads(view, text):
        view.panels(PANEL).plot([0, 1], [0, len(text)])
        if "!" in text:
            raise kind(text)
        return {"text": text}

    shown = running(reads, text=Text("map", "<i>", []))
    first = shown.image.value
    assert "&lt;i&gt;" in shown.readout.value
    shown.inputs["text"].value = "<b>!"
    assert shown.readout.value == f"<span class='rl-error'>{message}</span>"
    assert shown.image.value == first and shown.inputs["text"].value == "<b>!"
    shown.inputs["text"].value = "abc"
    assert shown.image.value == first and "rl-error" not in shown.readout.value


def test_a_slow_experiment_says_that_it_is_working():
    signed, said = threading.Event(), []

    def slow(view, height):
        view.panels(PANEL)
        return {"saw the sign": height == 7 and signed.wait(30)}

    shown = running(slow, height=HEIGHT)
    shown.readout.observe(lambda change: (said.append(change.new), signed.set()), "value")
    shown.inputs["height"].value = 7
    assert len(said) == 2 and "Working…" in said[0] and "saw the sign: True" in said[1]


@pytest.mark.parametrize("draw", ["plot", "scatter"])
@pytest.mark.parametrize(("y", "notes"), [(10, 0), (np.nan, 0), (10.1, 1), (-1, 1)])
def test_says_when_data_leave_the_axes(draw, y, notes):
    axes = []

    def dots(view):
        axes.append(view.panels(PANEL))
        getattr(axes[0], draw)([0, 1], [5, y])

    lab("Dots")(dots).render()
    assert sum(isinstance(artist, Words) for artist in axes[0].collections) == 1 + notes  # title


def test_artists_do_not_pile_up():
    def busy(view, height):
        ax = view.panels(Panel("Busy", Axis("x", 0, 1), Axis("y", 0, 10 + height % 2)))
        ax.plot([0, 1], [0, height], label=f"line {height}")
        ax.bar([0.5], [height])
        ax.fill_between([0, 1], [0, height])
        ax.text(0, 0, "text")

    def artists_after_a_sweep():
        for height in HEIGHT.values:
            shown.inputs["height"].value = height
        gc.collect()
        return sum(issubclass(type(thing), Artist) for thing in gc.get_objects())

    shown = running(busy, height=HEIGHT)
    assert artists_after_a_sweep() == artists_after_a_sweep()
    assert "rl-error" not in shown.readout.value


def test_a_later_cell_may_reuse_the_names_that_a_lab_and_its_helpers_read():
    notebook = {"lab": lab, "PANEL": PANEL}
    first_cell = """
x = 1
def helper(*, times=10):
    return times * x
@lab("A caption")
def early(view):
    view.panels(PANEL)
    return {"x": x, "helped": helper()}
"""
    exec(first_cell, notebook)
    exec("x = 2", notebook)
    assert notebook["early"].render().numbers == {"x": 1, "helped": 10}
    assert notebook["helper"]() == 20


NOTEBOOK = """
import functools
x = 1
@functools.lru_cache(4)
def remembered():
    return x
@lab("A caption", height=HEIGHT)
def early(view, height):
    view.panels(PANEL)
    return {"x": x, "remembered": remembered()}
early.show()
"""


def test_show_runs_the_newest_code_and_leaves_a_lab_on_screen_alone(displayed):
    notebook = {"lab": lab, "PANEL": PANEL, "HEIGHT": HEIGHT}
    exec(NOTEBOOK, notebook)
    on_screen = notebook["early"].live
    exec("x = 2; early.show()", notebook)
    assert displayed[-1]["text/plain"] == "A caption\nx: 2\nremembered: 2"
    exec("x = 3", notebook)
    for shown, x in ((on_screen, 1), (notebook["early"].live, 2)):
        shown.inputs["height"].value = 7
        assert f"x: {x}<" in shown.readout.value and f"remembered: {x}<" in shown.readout.value


def test_stopping_show_says_stopped_in_place_of_a_traceback():
    def interrupted(view):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt) as caught:
        lab("A caption")(interrupted).show()
    assert caught.value._render_traceback_()[0].startswith("Stopped.")


def typing_lab():
    presets = {"high": {"height": 9}, "maze": {"text": "maze"}}

    @lab("A caption", text=Text("map", "cliff", []), height=HEIGHT, presets=presets)
    def world(view, text, height):
        view.panels(PANEL)
        return {"text": text}

    world.show()
    return world.live, world.live.inputs["text"], world.live.drafts["text"].menu


def test_typing_outlives_every_button_and_the_kernel_but_stays_out_of_the_still(displayed):
    shown, box, _ = typing_lab()
    box.value = "mine 迷宫\n"
    seen = []
    for button in ("high", "maze", "Reset", "maze", "high"):
        shown.buttons[button].click()
        seen.append(box.value)
    assert seen == ["mine 迷宫\n", "maze", "mine 迷宫\n", "maze", "mine 迷宫\n"]
    shown, box, _ = typing_lab()
    assert box.value == "mine 迷宫\n" and "text: mine" in shown.readout.value
    assert displayed[-1]["text/plain"] == "A caption\ntext: cliff"


def test_typing_over_a_preset_or_the_original_keeps_earlier_drafts(displayed, tmp_path):
    shown, box, menu = typing_lab()
    shown.buttons["maze"].click()
    assert not (tmp_path / "typed").exists()
    for text in ("f", "first"):
        box.value = text
    shown.buttons["maze"].click()
    box.value = "maze, changed"
    menu.label = "original"
    shown.buttons["high"].click()
    box.value += ", changed"

    shown, box, menu = typing_lab()
    kept = {}
    for label, _ in menu.options:
        menu.label = label
        kept[label] = box.value
    assert kept == {
        "original": "cliff",
        "my map 1": "first",
        "my map 2": "maze, changed",
        "my map 3": "cliff, changed",
    }


def test_a_lab_says_when_it_cannot_keep_the_typing(displayed, tmp_path):
    (tmp_path / "typed").touch()
    shown, box, _ = typing_lab()
    box.value = "mine"
    assert "cannot be kept" in shown.warning.value and "text: mine" in shown.readout.value


def test_a_player_follows_the_clock_to_the_last_frame_and_then_starts_again():
    def frames(view, step):
        view.panels(PANEL)
        return {"frame": step.of(range(10))}

    shown = running(frames, step=Player())
    step, clock = shown.inputs["step"], shown.playbacks["step"].clock
    seen = []
    for action, beats in [("play", 1), ("", 3), ("Reset", 1), ("play", 50), ("", 1), ("play", 2)]:
        if action == "play":
            setattr(clock, PLAYING, True)
        elif action:
            shown.buttons[action].click()
        clock.value += beats
        assert f"frame: {step.value}<" in shown.readout.value
        seen.append(step.value)
    assert seen == [1, 4, 0, 9, 9, 2]
    shown.playbacks["step"].speed.value = 20
    assert clock.interval == 50


def test_only_the_picture_at_rest_is_drawn_sharp(monkeypatch):
    monkeypatch.setattr(sharpening, "REST", 0)
    widths = []

    async def drag_and_rest():
        shown = running(height=HEIGHT)
        shown.image.observe(lambda c: widths.append(Image.open(io.BytesIO(c.new)).width), "value")
        for height in (6, 7, 8):
            shown.inputs["height"].value = height
        await asyncio.sleep(0.01)

    asyncio.run(drag_and_rest())
    assert widths == [1100, 1100, 1100, 2200]


def test_no_lab_is_drawn_sharp_while_others_are_still_appearing(monkeypatch):
    timers = []
    loop = SimpleNamespace(call_later=lambda _, *call: timers.append(partial(*call)))
    monkeypatch.setattr(asyncio, "get_running_loop", lambda: loop)
    first, second = running(height=HEIGHT), running(height=HEIGHT)

    def widths():
        return [Image.open(io.BytesIO(shown.image.value)).width for shown in (first, second)]

    timers.pop(0)()
    assert widths() == [1100, 1100]
    while timers:
        timers.pop(0)()
    assert widths() == [2200, 2200]


def test_a_lab_is_saved_at_the_positions_asked_for():
    made = lab("A caption", height=HEIGHT)(line)
    assert made.save("line.pdf").read_bytes().startswith(b"%PDF")
    assert made.save("low.png", height=1).read_bytes() != made.save("usual.png").read_bytes()


@pytest.mark.parametrize(
    "draw",
    [
        lambda ax, colour: ax.plot([0, 1], [1, 2], color=colour, label="data"),
        lambda ax, colour: ax.bar([0.5], [1], 0.1, color=colour, label="data"),
        lambda ax, colour: ax.scatter([0.5], [1], color=colour, label="data"),
    ],
)
def test_the_legend_shows_the_colour_that_is_drawn(draw):
    made = lab("", colour=Choice("colour", ["red", "blue"]))(
        lambda view, colour: draw(view.panels(PANEL), colour) and None
    )
    for colour, pixel in [("red", (255, 0, 0)), ("blue", (0, 0, 255))]:
        assert (np.asarray(made.render(colour=colour).picture)[:34] == pixel).all(axis=2).any()


@pytest.mark.parametrize("words", ["title", "xlabel", "ylabel"])
def test_words_set_on_the_kept_axes_are_refused(words):
    made = lab("")(lambda view: view.panels(PANEL).set(**{words: "mine"}) and None)
    with pytest.raises(RuntimeError, match="belongs in the Panel"):
        made.render()


def test_ticks_may_be_a_list_or_an_array():
    typed = Axis("x", 0, 1, ticks=np.array([0, 1]), names=["no", "yes"])
    assert hash(typed) == hash(Axis("x", 0, 1, ticks=(0, 1), names=("no", "yes")))


def test_a_span_keeps_its_step():
    assert span(0.1, 1, 0.2) == [0.1, 0.3, 0.5, 0.7, 0.9]
    assert span(0, 0.3, 0.1) == [0, 0.1, 0.2, 0.3] == span(0.3, 0, -0.1)[::-1]


def test_a_slider_may_set_the_seed():
    def seeded(view, seed):
        view.panels(PANEL)
        return {"got": seed}

    shown = running(seeded, seed=Slider("seed", range(5), 1))
    shown.inputs["seed"].value = 2
    assert "got: 2" in shown.readout.value and "New seed" not in shown.buttons
