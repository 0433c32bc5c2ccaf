"""What a lab says about its axes before it draws on them."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Axis:
    """Fixed limits. With `label=None` the axis is hidden and only sets the coordinates."""

    label: str | None
    low: float
    high: float
    log: bool = False
    ticks: tuple[float, ...] | None = None
    names: tuple[str, ...] | None = None  # to show at the ticks, in place of numbers

    def __post_init__(self) -> None:
        for field in ("ticks", "names"):  # a layout is looked up by its panels, so no lists
            if (values := getattr(self, field)) is not None:
                object.__setattr__(self, field, tuple(values))


@dataclass(frozen=True)
class Panel:
    title: str = ""  # may change freely from one move to the next
    x: Axis = Axis(None, 0, 1)
    y: Axis = Axis(None, 0, 1)
    square: bool = False  # one unit is as long across as up
    width: float = 1  # relative to its neighbours
    height: float = 1  # relative to the rest of its stack
