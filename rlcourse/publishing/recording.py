"""Run a real lab at the chosen settings, and keep each picture with its key numbers."""

import hashlib
import io
import re
from collections.abc import Callable, Mapping
from functools import cache
from numbers import Real
from typing import Any

from rlcore.teaching import Choice, Lab, Pager, Player, Slider, Switch, Text, rendering
from rlcore.teaching.controls import LAST, Control
from rlcore.teaching.pictures.text import readable
from rlcore.teaching.playback import SPEEDS
from rlcourse.publishing import stops
from rlcourse.publishing.stops import Dial, Setting

SCALE = 1.6  # two pixels for each of the 880 that a page gives a picture
SEEDS = 4
FASTEST = 20  # frames a second; a page shows every frame, where a live lab skips some
WHOLE = 200  # pages that a stepper keeps, however small the budget
KINDS = {Slider: "slider", Choice: "menu", Switch: "switch", Text: "text", Pager: "pager"}
Keep = Callable[[str, bytes], None]  # given a picture's file name and content


def record(lab: Lab, prose: str, frames: int, keep: Keep) -> dict[str, Any]:
    """What the page needs to play the lab, in about `frames` pictures.

    Each take is one setting. It has a frame for each recorded page, or a single one with no pager.
    """
    pagers = {name: c for name, c in lab.controls.items() if isinstance(c, Pager)}
    if len(pagers) > 1:
        raise ValueError(f"The lab {lab.name} has two pagers, and the site can play only one.")
    pager = next(iter(pagers), None)
    named = [lab.defaults, *({**lab.defaults, **values} for values in lab.presets.values())]
    positions = {
        name: [*control.values, *(at[name] for at in named if at[name] not in control.values)]
        for name, control in lab.controls.items()
        if name != pager
    }
    dials = [_dial(lab.controls[name], values, prose) for name, values in positions.items()]
    anchors = [tuple(values.index(at[name]) for name, values in positions.items()) for at in named]
    budget = frames // 8 if lab.heavy else frames
    seeds = (2 if lab.heavy else SEEDS) if lab.reseeds else 1

    @cache
    def camera(at: Setting, seed: int) -> _Camera:
        values = {name: positions[name][i] for name, i in zip(positions, at, strict=True)}
        return _Camera(lab, values | ({"seed": seed} if seeds > 1 else {}), pager, keep)

    first = camera(anchors[0], 0)
    opening = first.shoot(lab.defaults[pager] if pager else 0)
    if pager:  # turning the pages is the point of these labs
        budget *= 4 if isinstance(pagers[pager], Player) else 2
    chosen = _with_seeds(dials, anchors, seeds, budget // first.count)
    cameras = [camera(at, seed) for at, seed in chosen]
    if pager:
        marks = {at[pager] for at in named}
        _film(cameras, len(set(anchors)), marks, prose, pagers[pager], budget)
    else:
        for each in cameras:
            each.shoot(0)
    return {
        "opening": opening,
        "name": lab.name,
        "caption": lab.caption,
        "controls": [
            _describe(lab.controls[name], name, values, {at[i] for at, _ in chosen})
            for i, (name, values) in enumerate(positions.items())
        ],
        "pager": pager and _describe(pagers[pager], pager, [], set()),
        "seeds": seeds,
        "speeds": [speed for speed in SPEEDS if speed <= FASTEST],
        "presets": [
            {"label": label, "at": at, "page": values[pager] if pager else 0}
            for label, at, values in zip(["Reset", *lab.presets], anchors, named, strict=True)
        ],
        "takes": [
            {"at": at, "seed": seed, **each.take()}
            for (at, seed), each in zip(chosen, cameras, strict=True)
        ],
    }


class _Camera:
    """Records the frames of one setting."""

    def __init__(self, lab: Lab, values: dict[str, Any], pager: str | None, keep: Keep) -> None:
        self.lab, self.values, self.pager, self.keep = lab, values, pager, keep
        self.frames: dict[int, dict[str, Any]] = {}
        self.count = LAST + 1  # of its pages, until the lab has said
        self.turns = False  # it has a reel of pages, and not just a few stills

    def shoot(self, page: int) -> dict[str, Any]:
        if min(page, self.count - 1) not in self.frames:
            frame = self._frame(self.values | ({self.pager: page} if self.pager else {}))
            self.frames[min(page, self.count - 1)] = frame
        return self.frames[min(page, self.count - 1)]

    def _frame(self, values: dict[str, Any]) -> dict[str, Any]:
        try:
            result = self.lab.render(**values)
        except ValueError as refusal:  # the live lab shows this in place of its numbers
            self.count = self.count if self.frames else 1
            return {"picture": None, "numbers": [str(refusal)]}
        except Exception as error:
            raise ValueError(f"The lab {self.lab.name} fails at {values}: {error!r}") from error
        self.count = result.arguments[self.pager].count if self.pager else 1
        file = io.BytesIO()
        rendering.sharp(result, SCALE).picture.save(file, "WEBP", quality=80, method=2)
        name = f"{hashlib.sha256(file.getvalue()).hexdigest()[:12]}.webp"
        self.keep(name, file.getvalue())
        return {"picture": name, "numbers": result.readout}

    def take(self) -> dict[str, Any]:
        frames = [{"page": page, **self.frames[page]} for page in sorted(self.frames)]
        return {"turns": self.turns, "frames": frames}


def _film(
    cameras: list[_Camera], anchors: int, marks: set[int], prose: str, pager: Pager, budget: int
) -> None:
    """The first cameras, those of the anchors, get reels. Others do while the budget lasts."""
    after_label = re.findall(rf"{re.escape(pager.label)}\W{{0,3}}\s(\d+)", prose, re.IGNORECASE)
    marks = marks | set(map(int, after_label))
    named = {int(n) for n in stops.numbers_in(prose) if n == int(n) and n >= 0}
    # A stepper's argument needs every page; an agent can be watched in clips.
    longest = budget // anchors if isinstance(pager, Player) else max(budget, WHOLE)
    for camera in cameras:
        for page in sorted(marks):
            camera.shoot(page)
    for number, camera in enumerate(cameras):
        reel = stops.pages(camera.count, marks, named, longest)
        spent = sum(len(each.frames) for each in cameras) + len(set(reel) - camera.frames.keys())
        if number < anchors or spent <= budget:
            camera.turns = True
            for page in reel:
                camera.shoot(page)


def _with_seeds(
    dials: list[Dial], anchors: list[Setting], seeds: int, budget: int
) -> list[tuple[Setting, int]]:
    """Every seed for the anchors, and for as many of the nearest settings as then fit."""
    assured = len(set(anchors)) * (seeds - 1)
    chosen = stops.settings(dials, anchors, budget - assured)
    reseeded = [(at, seed) for at in chosen for seed in range(1, seeds)]
    return [(at, 0) for at in chosen] + reseeded[: max(assured, budget - len(chosen))]


def _dial(control: Control, values: list[Any], prose: str) -> Dial:
    if isinstance(control, Text):
        return Dial(len(values), set(), moves=False)
    numbers = stops.numbers_in(prose)
    needed = {
        i
        for i, value in enumerate(values)
        if not isinstance(control, Slider)
        or not isinstance(value, Real)
        or i in (0, len(values) - 1)
        or round(value, 10) in numbers
    }
    return Dial(len(values), needed)


def _describe(control: Control, name: str, values: list[Any], used: set[int]) -> Mapping[str, Any]:
    return {
        "name": name,
        "label": control.label,
        "kind": next(kind for cls, kind in KINDS.items() if isinstance(control, cls)),
        "speed": min(control.speed, FASTEST) if isinstance(control, Player) else None,
        "stops": sorted(used),
        "labels": [readable(value) for value in values],
    }
