"""The controls of a lab. Each knows its default, the values at its ends, and its widget."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, TypeVar

import ipywidgets as widgets
import numpy as np

from rlcore.teaching.pictures.text import readable
from rlcore.teaching.playback import SPEEDS

T = TypeVar("T")
LAST = 1_000_000  # a page beyond the end shows the last one


def span(low: float, high: float, step: float) -> list[float]:
    """low, low + step, ..., as far as high, free of rounding dust."""
    steps = int(round((high - low) / step, 6))
    return (low + step * np.arange(steps + 1.0)).round(10).tolist()


class Control:
    def __init__(self, label: str, values: Iterable[Any], default: Any) -> None:
        self.label, self.values, self.default = label, list(values), default
        self.require(default)

    def require(self, value: Any) -> None:
        if value not in self.values:
            raise ValueError(f"The control {self.label!r} has no position {value!r}.")

    def argument(self, value: Any) -> Any:
        """What the experiment receives when the widget holds `value`."""
        return value

    def widget(self) -> Any:
        raise NotImplementedError

    def _common(self) -> dict[str, Any]:
        style = {"description_width": "initial"}
        return {"description": self.label, "value": self.default, "style": style}


class Slider(Control):
    """Stops at each of `values`, so the spacing may be even, logarithmic or anything else."""

    def widget(self) -> Any:
        options = [(readable(value), value) for value in self.values]
        return widgets.SelectionSlider(options=options, **self._common())


class Choice(Control):
    """A menu of names. Given a dict, the experiment receives the value of the chosen name."""

    def __init__(self, label: str, options: Iterable[str], default: str | None = None) -> None:
        self.meanings = dict(options) if isinstance(options, Mapping) else {o: o for o in options}
        super().__init__(label, self.meanings, default or next(iter(self.meanings)))

    def argument(self, value: Any) -> Any:
        return self.meanings[value]

    def widget(self) -> Any:
        return widgets.Dropdown(options=self.values, **self._common())


class Switch(Control):
    def __init__(self, label: str, default: bool = False) -> None:
        super().__init__(label, (False, True), default)

    def widget(self) -> Any:
        return widgets.Checkbox(indent=False, **self._common())


class Text(Control):
    """A box beside the picture, whose typing is kept. `examples` are other texts that work."""

    def __init__(self, label: str, default: str, examples: Iterable[str]) -> None:
        super().__init__(label, (default, *examples), default)

    def require(self, value: Any) -> None:
        if not isinstance(value, str):
            raise ValueError(f"The control {self.label!r} holds text, not {value!r}.")

    def widget(self) -> Any:
        return widgets.Textarea(**self._common())


class Page:
    """Where a `Pager` stands. The experiment calls `page.of(frames)` for the frame to draw."""

    def __init__(self, index: int) -> None:
        self.index, self.count = index, 1

    def of(self, frames: Sequence[T]) -> T:
        self.count = len(frames)
        self.index = min(self.index, self.count - 1)
        return frames[self.index]


class Pager(Control):
    """Back and forward buttons and a slider, over however many frames the experiment has."""

    def __init__(self, label: str = "step", default: int = 0) -> None:
        super().__init__(label, (0, 1, 2, 3, 5, 8, 13, LAST), default)

    def require(self, value: Any) -> None:
        if not isinstance(value, int) or value < 0:
            raise ValueError(f"The control {self.label!r} counts from 0; it cannot be {value!r}.")

    def argument(self, value: Any) -> Page:
        return Page(value)

    def widget(self) -> Any:
        return widgets.IntSlider(max=LAST, **self._common())


class Player(Pager):
    """A pager that can also turn its own frames, `speed` of them a second.

    The experiment runs again for each frame, so get the frames from a `functools.lru_cache`.
    """

    def __init__(self, label: str = "step", default: int = 0, speed: int = 10) -> None:
        super().__init__(label, default)
        if speed not in SPEEDS:
            raise ValueError(f"The speed of {label!r} must be one of {SPEEDS}, not {speed!r}.")
        self.speed = speed
