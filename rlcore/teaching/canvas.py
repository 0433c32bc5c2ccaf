"""A lab's picture. Axes, ticks and legend are drawn once and kept; each move draws only data."""

import io
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from matplotlib.artist import Artist, setp
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.collections import PathCollection
from matplotlib.container import Container
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, MaxNLocator, NullLocator
from matplotlib.transforms import Bbox
from PIL import Image

from rlcore.teaching.pictures import fonts
from rlcore.teaching.pictures.charts import Band, boxes
from rlcore.teaching.pictures.colours import INK, MUTED
from rlcore.teaching.pictures.panels import Axis, Panel
from rlcore.teaching.pictures.text import DPI, Words, readable, width, write

WIDTH, HEIGHT = 1100, 440  # pixels: with its controls, a lab fills a 1280×720 slide
LEGEND, TITLE, X_AXIS, Y_AXIS, GAP = 34, 32, 56, 82, 16
FRAME = "frame"  # marks the artists that are kept
KEPT = 4  # layouts, and legends, that a lab remembers
STYLE: Any = {
    "font.size": 13,
    "font.family": "DejaVu Sans",
    "text.parse_math": False,
    "lines.linewidth": 2.4,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.edgecolor": MUTED,
    "axes.facecolor": "none",  # words may reach into the next panel
    "savefig.bbox": "standard",
    "grid.color": "#EEEEEE",
    **dict.fromkeys(["text.color", "axes.labelcolor", "xtick.color", "ytick.color"], INK),
}
LEGEND_STYLE: Any = {
    "loc": "upper center",
    "frameon": False,
    "borderaxespad": 0.1,
    "columnspacing": 1.3,
    "handlelength": 1.6,
    "handletextpad": 0.5,
}
LOOKS = "color", "facecolor", "edgecolor", "alpha", "linestyle", "linewidth", "marker"
Columns = tuple[tuple[Panel, ...], ...]


class _Layout(NamedTuple):
    figure: Figure
    axes: list[Axes]
    background: Any


# Every lab draws on these pixels, one at a time.
_renderer = RendererAgg(WIDTH, HEIGHT, DPI)


class View:
    """What an experiment draws on. Artists with a `label` appear in the legend above."""

    def __init__(self) -> None:
        self._layouts: dict[tuple[Columns, bool], _Layout] = {}
        self._legends: dict[tuple[Any, ...], Any] = {}
        self._current: _Layout | None = None
        self._untitled: list[Panel] = []

    def panels(self, *columns: Panel | Sequence[Panel], legend: bool = True) -> Any:
        """Axes side by side; a list of panels is stacked. One panel gives one Axes."""
        stacks = [[column] if isinstance(column, Panel) else column for column in columns]
        self.clear()
        self._untitled = [panel for stack in stacks for panel in stack]
        fixed = tuple(tuple(replace(p, title=p.title and "-") for p in stack) for stack in stacks)
        self._current = self._layouts.pop((fixed, legend), None) or _build(fixed, legend)
        self._layouts[fixed, legend] = self._current
        if len(self._layouts) > KEPT:
            del self._layouts[next(iter(self._layouts))]
        axes = self._current.axes
        return axes[0] if len(axes) == 1 else axes

    def clear(self) -> None:
        for ax in self._current.axes if self._current else ():
            for artist in _data(ax):
                artist.remove()
            ax.containers.clear()
            ax.set_prop_cycle(None)
        self._current = None

    def picture(self) -> Image.Image:
        figure, axes, background = self._finished()
        _renderer.restore_region(background)
        if entries := _labelled(axes):
            self._draw_legend(figure, entries)
        return _with_data(_renderer, axes)

    def enlarged(self, scale: float) -> Image.Image:
        """The picture with `scale` times as many pixels each way."""
        figure, axes, _ = self._finished()
        figure.set_dpi(DPI * scale)
        try:
            renderer, background = _large_frame(figure, scale)
            renderer.restore_region(background)
            with _legend(figure, _labelled(axes)) as strip:
                strip.draw(renderer)
            return _with_data(renderer, axes)
        finally:
            figure.set_dpi(DPI)

    def vectors(self, kind: str) -> bytes:
        """The picture as a "pdf" or an "svg" file."""
        figure, axes, _ = self._finished()
        file = io.BytesIO()
        with _legend(figure, _labelled(axes)):
            figure.savefig(file, format=kind, dpi=3 * DPI)  # for images among the data
        return file.getvalue()

    def _finished(self) -> _Layout:
        """Add the titles and notes, once the experiment has drawn everything."""
        if self._current is None:
            raise RuntimeError("The experiment must call view.panels(...) and draw on them.")
        for ax, panel in zip(self._current.axes, self._untitled, strict=False):
            if (*ax.get_xlim(), *ax.get_ylim()) != _limits(panel):
                raise RuntimeError("Limits belong in the Panel; the axes are kept between moves.")
            words = ax.get_title(), ax.get_xlabel(), ax.get_ylabel()
            if words != ("", panel.x.label or "", panel.y.label or ""):
                raise RuntimeError("A title belongs in the Panel, and an axis label in its Axis.")
            above = 1 + TITLE / 2 / ax.bbox.height
            write(ax, 0.5, above, panel.title, bold=True, within="axes")
            if panel.y.label is not None:
                _say_if_data_leave(ax)
            fonts.supply(ax.texts)
        self._untitled = []
        return self._current

    def _draw_legend(self, figure: Figure, entries: dict[str, Artist]) -> None:
        names = tuple((name, _look(artist)) for name, artist in entries.items())
        if names in self._legends:
            _renderer.restore_region(self._legends[names])
            return
        with _legend(figure, entries) as strip:
            strip.draw(_renderer)
        if len(self._legends) >= KEPT:
            self._legends.popitem()
        self._legends[names] = _renderer.copy_from_bbox(
            Bbox([[0, HEIGHT - LEGEND], [WIDTH, HEIGHT]])
        )


@contextmanager
def _legend(figure: Figure, entries: dict[str, Artist]) -> Iterator[Artist]:
    if not entries:
        yield Artist()
        return
    strip = figure.legend(entries.values(), entries, ncols=len(entries), **LEGEND_STYLE)
    fonts.supply(strip.get_texts())
    try:
        yield strip
    finally:
        strip.remove()


def _look(artist: Any) -> str:
    """What an artist's entry in the legend shows."""
    if isinstance(artist, Container):  # of `ax.bar` and the like
        return "".join(map(_look, artist.get_children()[:1]))
    found = (getattr(artist, f"get_{name}")() for name in LOOKS if hasattr(artist, f"get_{name}"))
    return repr([x.flat[:4].tolist() if isinstance(x, np.ndarray) else x for x in found])


def _labelled(axes: list[Axes]) -> dict[str, Artist]:
    drawn: list[Any] = [artist for ax in axes for artist in (*_data(ax), *ax.containers)]
    labelled = {str(artist.get_label()): artist for artist in drawn if artist.get_label()}
    return {name: artist for name, artist in labelled.items() if name[0] != "_"}


def _with_data(renderer: RendererAgg, axes: list[Axes]) -> Image.Image:
    for ax in axes:
        for artist in sorted(_data(ax), key=Artist.get_zorder):
            artist.draw(renderer)
    pixels = renderer.buffer_rgba()
    return Image.frombuffer("RGBA", (renderer.width, renderer.height), pixels).convert("RGB")


@lru_cache(maxsize=1)  # for all labs together, since it is large
def _large_frame(figure: Figure, scale: float) -> tuple[RendererAgg, Any]:
    """Pixels to draw on, and a copy of them with only the axes drawn."""
    renderer = RendererAgg(round(WIDTH * scale), round(HEIGHT * scale), DPI * scale)
    shown: Any = [artist for ax in figure.axes for artist in _data(ax) if artist.get_visible()]
    setp(shown, visible=False)
    try:
        figure.draw(renderer)
    finally:
        setp(shown, visible=True)
    return renderer, renderer.copy_from_bbox(Bbox([[0, 0], [renderer.width, renderer.height]]))


def _data(ax: Axes) -> list[Artist]:
    """What the experiment has added, in order."""
    return [artist for artist in ax.get_children() if artist.get_gid() != FRAME]


def _limits(panel: Panel) -> tuple[float, ...]:
    return panel.x.low, panel.x.high, panel.y.low, panel.y.high


def _say_if_data_leave(ax: Axes) -> None:
    """Note, at the top or the foot of the panel, where a line, band or dot goes off it."""
    upright = ax.get_xaxis_transform()  # of axvline, whose heights are not data
    parts: list[Any] = [ln.get_ydata() for ln in ax.lines if ln.get_transform() is not upright]
    for artist in ax.collections:
        if isinstance(artist, Band):
            parts.append(artist.heights)
        elif isinstance(artist, PathCollection) and not isinstance(artist, Words):
            parts.append(np.asarray(artist.get_offsets())[:, 1])
    heights = np.concatenate([[], *map(np.ravel, parts)])
    low, high = sorted(ax.get_ylim())
    slack, inset = 1e-9 * abs(high), 11 / ax.bbox.height
    for sign, y, beyond in (
        ("▲", 1 - inset, heights > high + slack),
        ("▼", inset, heights < low - 1e-9 * abs(low or high)),
    ):
        if beyond.any():
            note = f"{sign} off the chart"
            wide = (15 * width(note) + 4) / ax.bbox.width
            veil = {"fc": "white", "alpha": 0.8, "lw": 0, "zorder": 5, "transform": ax.transAxes}
            boxes(ax, 0.99 - wide, y - 0.8 * inset, wide, 1.6 * inset, **veil)
            write(ax, 0.99, y, note, size=15, color=MUTED, align="right", within="axes")


def _build(columns: Columns, legend: bool) -> _Layout:
    figure = Figure((WIDTH / DPI, HEIGHT / DPI), dpi=DPI, facecolor="white")
    axes = []
    margins = [max(_margin(panel.y) for panel in stack) for stack in columns]
    gaps = GAP * (len(columns) + 1) + 8 * (columns[-1][0].x.high >= 10_000)
    unit = (WIDTH - sum(margins) - gaps) / sum(stack[0].width for stack in columns)
    left = 0.0
    for stack, margin in zip(columns, margins, strict=True):
        above = [TITLE if p.title else 10 for p in stack]
        below = [X_AXIS if p.x.label is not None else 6 for p in stack]
        top = float(HEIGHT - LEGEND * legend)
        tall = (top - sum(above) - sum(below)) / sum(p.height for p in stack)
        left, wide = left + margin, unit * stack[0].width
        for panel, over, under in zip(stack, above, below, strict=True):
            top -= over + tall * panel.height
            box = (left / WIDTH, top / HEIGHT, wide / WIDTH, tall * panel.height / HEIGHT)
            axes.append(_dress(figure.add_axes(box), panel))
            top -= under
        left += wide + GAP
    _renderer.clear()
    figure.draw(_renderer)
    return _Layout(figure, axes, _renderer.copy_from_bbox(figure.bbox))


def _margin(y: Axis) -> int:
    return GAP if y.label is None else Y_AXIS + 14 * (y.high >= 10_000)


def _dress(ax: Axes, panel: Panel) -> Axes:
    for name, side, axis in (("x", "bottom", panel.x), ("y", "left", panel.y)):
        ax.set(**{f"{name}scale": "log" if axis.log else "linear"})
        ax.set(**{f"{name}lim": (axis.low, axis.high)})
        ruler = getattr(ax, f"{name}axis")
        ruler.set_minor_locator(NullLocator())
        if axis.label is None:
            ruler.set_visible(False)
            ax.spines[side].set_visible(False)
            continue
        ruler.set_label_text(axis.label)
        ruler.set_major_formatter(FuncFormatter(lambda value, _: _tick(value)))
        if axis.ticks is not None:
            ruler.set_ticks(axis.ticks, axis.names)
        elif not axis.log:
            ruler.set_major_locator(MaxNLocator(6, steps=[1, 2, 5, 10]))
        ruler.grid(axis.names is None)
        fonts.supply([ruler.label, *(ruler.get_ticklabels() if axis.names else ())])
    if panel.square:
        ax.set_aspect("equal")
        ax.set_position(ax.get_position())  # for good: each resolution rounds it differently
        ax.set_aspect("auto")
    for artist in ax.get_children():
        artist.set(gid=FRAME, zorder=artist.get_zorder() - 100)  # under the data, in vectors too
    return ax


def _tick(value: float) -> str:
    if abs(value) >= 1e5 or 1e-15 < value < 9e-4:
        digits, power = f"{value:.1e}".split("e")
        raised = str(int(power)).translate(str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹"))
        return f"{readable(float(digits))}×10{raised}".removeprefix("1×")
    return readable(value)
