"""The widgets of a running lab.

The browser holds back further moves of a slider while the kernel is busy with one, so a drag
needs no queue here: the next value to arrive is always the newest.
"""

import threading
from collections.abc import Callable, Mapping
from functools import partial
from html import escape
from pathlib import Path
from typing import Any, Protocol

import ipywidgets as widgets

from rlcore.teaching.controls import LAST, Control, Page, Pager, Player, Text
from rlcore.teaching.drafts import Drafts
from rlcore.teaching.playback import Playback
from rlcore.teaching.rendering import Result
from rlcore.teaching.sharpening import sharpener

CSS = Path(__file__).with_name("live.css").read_text(encoding="utf-8")
SLOW = 0.2  # seconds before the lab says that it is working
ASLEEP = "This lab is not live: its kernel has stopped. Run all the cells to wake it."


class Renders(Protocol):
    name: str
    caption: str
    controls: dict[str, Control]
    presets: Mapping[str, Mapping[str, Any]]
    defaults: dict[str, Any]
    heavy: bool
    reseeds: bool

    def render(self, **values: Any) -> Result: ...


class LiveLab:
    def __init__(self, lab: Renders, first: Result) -> None:
        self.lab, self.seed, self._adjusting = lab, 0, False
        self.inputs = {name: control.widget() for name, control in lab.controls.items()}
        self.drafts: dict[str, Drafts] = {}
        self.playbacks: dict[str, Playback] = {}
        for name, control in lab.controls.items():
            if isinstance(control, Text):
                self.drafts[name] = Drafts(f"{lab.name}.{name}", self.inputs[name])
                self.inputs[name].observe(partial(self._typed, self.drafts[name]), "value")
            elif isinstance(control, Player):
                self.playbacks[name] = Playback(self.inputs[name], control.speed)
            self.inputs[name].observe(self._moved, "value")
        self.image = widgets.Image(format="jpeg")
        self.readout, self.warning = widgets.HTML(), widgets.HTML().add_class("rl-warning")
        self.buttons = self._buttons()
        self.box = self._layout()
        self._present(first)
        if any(drafts.text != lab.defaults[name] for name, drafts in self.drafts.items()):
            self._moved()

    def pause(self) -> None:
        for playback in self.playbacks.values():
            playback.pause()

    def _buttons(self) -> dict[str, Any]:
        buttons = {
            label: _button(label, partial(self._turn, name, pages), "mod-primary")
            for name, control in self.lab.controls.items()
            for label, pages in (("◀ Back", -1), ("Next ▶", 1))
            if isinstance(control, Pager)
        }
        for label, values in self.lab.presets.items():
            buttons[label] = _button(label, partial(self._jump, values), "rl-preset")
        if self.lab.heavy:
            buttons["Run"] = _button("Run", self._draw, "mod-primary")
        if self.lab.reseeds:
            buttons["New seed"] = _button("New seed", self._reseed, "rl-action")
        buttons["Reset"] = _button("Reset", self._reset, "rl-action")
        return buttons

    def _layout(self) -> Any:
        above = [widget for name, widget in self.inputs.items() if name not in self.drafts]
        players = [part for p in self.playbacks.values() for part in (p.clock, p.speed)]
        beside = [_box("rl-text", self.inputs[name], d.menu) for name, d in self.drafts.items()]
        caption = f"<code>{escape(self.lab.name)}</code> {escape(self.lab.caption)}"
        return _box(
            "rl-lab",
            _box("rl-controls", *above),
            _box("rl-buttons", *players, *self.buttons.values()),
            _box("rl-picture", *beside, self.image),
            self.readout,
            self.warning,
            widgets.HTML(
                f"<style>{CSS}</style><p class='rl-disconnected'>{ASLEEP}</p>"
                f"<p class='rl-caption'>{caption}</p>"
            ),
        )

    def _turn(self, pager: str, pages: int) -> None:
        self.inputs[pager].value += pages

    def _moved(self, _: Any = None) -> None:
        if self._adjusting:
            return
        if self.lab.heavy:
            self._say("Press Run to use these settings.", "rl-notice")
        else:
            self._draw()

    def _typed(self, drafts: Drafts, _: Any) -> None:
        if self._adjusting:
            return
        try:
            drafts.keep()
            self.warning.value = ""
        except OSError as error:
            self.warning.value = _span(f"Copy your text: it cannot be kept. {error}", "rl-notice")

    def _reseed(self) -> None:
        self.seed += 1
        self._draw()

    def _reset(self) -> None:
        self.seed = 0
        self._jump({})

    def _jump(self, values: Mapping[str, Any]) -> None:
        self.pause()
        self._adjusting = True
        try:
            for name, control in self.lab.controls.items():
                if isinstance(control, Pager):
                    self.inputs[name].max = LAST
                if isinstance(control, Text):
                    self.drafts[name].put(values.get(name))
                else:
                    self.inputs[name].value = values.get(name, control.default)
        finally:
            self._adjusting = False
        self._draw()

    def _draw(self) -> None:
        sharpener.forget(self.image)
        values = {name: widget.value for name, widget in self.inputs.items()}
        if self.lab.reseeds:
            values["seed"] = self.seed
        sign = threading.Timer(SLOW, self._say, ["Working…", "rl-notice"])
        sign.start()
        try:
            try:
                result = self.lab.render(**values)
            finally:
                sign.cancel()
                sign.join()
        except KeyboardInterrupt:
            self.pause()
            self._say("Stopped.", "rl-error")
        except Exception as error:  # a widget would swallow it
            self.pause()
            named = "" if isinstance(error, ValueError) else f"{type(error).__name__}: "
            self._say(f"{named}{error}", "rl-error")
        else:
            self._present(result)

    def _present(self, result: Result) -> None:
        self.image.value = result.jpeg()
        sharpener.after_a_rest(self.image, result)
        self._adjusting = True
        for name, page in result.arguments.items():
            if isinstance(page, Page):
                self.inputs[name].max = page.count - 1
        self._adjusting = False
        readout = result.readout + [f"seed: {self.seed}"] * (self.seed > 0)
        self.readout.value = "".join(_span(number, "rl-number") for number in readout)

    def _say(self, text: str, kind: str) -> None:
        self.readout.value = _span(text, kind)


def _span(text: str, kind: str) -> str:
    return f"<span class='{kind}'>{escape(text)}</span>"


def _button(label: str, action: Callable[[], None], kind: str) -> Any:
    button = widgets.Button(description=label).add_class(kind)
    button.on_click(lambda _: action())
    return button


def _box(kind: str, *children: Any) -> Any:
    return widgets.Box(children).add_class(kind)
