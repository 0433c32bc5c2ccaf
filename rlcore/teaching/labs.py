"""A lab is some controls, a short experiment and one picture."""

import inspect
from collections.abc import Callable, Mapping
from copy import copy
from functools import lru_cache
from pathlib import Path
from types import FunctionType
from typing import Any

from IPython.display import display

from rlcore.teaching.canvas import View
from rlcore.teaching.controls import Control
from rlcore.teaching.live import LiveLab
from rlcore.teaching.rendering import Experiment, Result, run, save

Presets = Mapping[str, Mapping[str, Any]]
CACHED: Any = type(lru_cache(print))  # functools does not export this type
WIDGET = "application/vnd.jupyter.widget-view+json"


class Stopped(KeyboardInterrupt):
    def _render_traceback_(self) -> list[str]:  # IPython shows this in place of a traceback
        return ["Stopped. Run this cell again to see the lab."]


class Lab:
    def __init__(
        self,
        experiment: Any,
        caption: str,
        controls: dict[str, Control],
        presets: Presets,
        heavy: bool,
    ) -> None:
        self.name, self.caption, self.controls = experiment.__name__, caption, controls
        self.presets, self.heavy = presets, heavy
        self.defaults = {name: control.default for name, control in controls.items()}
        takes_seed = "seed" in inspect.signature(experiment).parameters
        self.reseeds = takes_seed and "seed" not in controls  # it then has a button for that
        if self.reseeds:
            self.defaults["seed"] = 0
        for values in presets.values():
            self._require(values)
        self.live: LiveLab | None = None
        self._written = experiment
        self._experiment = _with_its_own_names(experiment)
        self._view = View()

    def render(self, **values: Any) -> Result:
        """Run the experiment with these control positions, and the defaults for the rest."""
        self._require(values)
        arguments = self.defaults | values
        for name, control in self.controls.items():
            arguments[name] = control.argument(arguments[name])
        return run(self._experiment, self._view, arguments)

    def show(self) -> None:
        """Display the lab: live under a kernel, and as a still in the saved notebook.

        It runs the notebook's code as that stands now. The still always shows the defaults.
        """
        self._experiment = _with_its_own_names(self._written)
        try:
            first = self.render()
        except KeyboardInterrupt:
            raise Stopped from None
        bundle: dict[str, Any] = {
            "image/png": first.png(self.caption),
            "text/plain": "\n".join([self.caption, *first.readout]),  # what nbval compares
        }
        metadata: dict[str, Any] = {"image/png": {"alt": self.caption}, "rlcore": self.name}
        if self.defaults:
            if self.live:
                self.live.pause()  # it may have left the screen, and would play on unseen
            self.live = LiveLab(copy(self), first)  # a later show() must not change this one
            bundle[WIDGET] = {
                "version_major": 2,
                "version_minor": 0,
                "model_id": self.live.box.model_id,
            }
            metadata["has_controls"] = True
        display(bundle, raw=True, metadata=metadata)

    def save(self, path: str | Path, /, **values: Any) -> Path:
        """Write the picture, at these control positions, as a .pdf, .svg or .png file."""
        self._experiment = _with_its_own_names(self._written)
        return save(self.render(**values), path)

    def _require(self, values: Mapping[str, Any]) -> None:
        for name, value in values.items():
            if name not in self.defaults:
                raise ValueError(f"The lab {self.name} has no control named {name!r}.")
            if name in self.controls:
                self.controls[name].require(value)


def _with_its_own_names(experiment: FunctionType) -> FunctionType:
    """Copy the notebook's names, so that a later cell that reuses one cannot break the lab."""
    names = dict(experiment.__globals__)

    def rebound(function: FunctionType) -> FunctionType:
        twin = FunctionType(
            function.__code__, names, function.__name__, function.__defaults__, function.__closure__
        )
        twin.__kwdefaults__ = function.__kwdefaults__
        vars(twin).update(vars(function))
        return twin

    def is_the_notebooks(value: Any) -> bool:
        return isinstance(value, FunctionType) and value.__globals__ is experiment.__globals__

    for name, value in names.items():  # the notebook's own functions read those names too
        if is_the_notebooks(value):
            names[name] = rebound(value)
        elif isinstance(value, CACHED) and is_the_notebooks(value.__wrapped__):
            # What it remembers may have come from older code.
            names[name] = lru_cache(**value.cache_parameters())(rebound(value.__wrapped__))
    return rebound(experiment)


def lab(
    caption: str, /, *, presets: Presets | None = None, heavy: bool = False, **controls: Control
) -> Callable[[Experiment], Lab]:
    """Make a lab of `def experiment(view, <one parameter for each control>, seed)`.

    The experiment draws on `view.panels(...)` and returns its key numbers in a dict. `seed` is
    optional, and brings a new-seed button. A preset names the controls that leave their defaults.
    A `heavy` lab waits for its Run button. With no controls, a lab is simply a picture.
    """
    return lambda experiment: Lab(experiment, caption, controls, presets or {}, heavy)
