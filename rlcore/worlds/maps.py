"""Gridworlds from typed maps."""

import re
import unicodedata
from collections.abc import Mapping, Sequence

import numpy as np

from rlcore._engine import checks
from rlcore._engine.checks import LARGEST
from rlcore._engine.outcomes import Outcomes
from rlcore.arrays import Indices, Mask
from rlcore.mdp import MDP, Grid, assemble
from rlcore.policies import reachable

MOVES = np.array([(-1, 0), (0, 1), (1, 0), (0, -1)])  # up, right, down, left
DIAGONALS = np.array([(-1, 1), (1, 1), (1, -1), (-1, -1)])  # clockwise from up and right
KEY = "S start, G goal, # wall, C cliff, . floor"
MAX_CELLS = 250_000
FALL = -100.0  # the reward for stepping off the cliff


def gridworld(
    text: str,
    gamma: float = 1.0,
    slip: float = 0.0,
    wind: Sequence[int] | None = None,
    *,
    step: float = -1.0,
    exits: Mapping[str, float] | None = None,
    moves: str = "rook",
) -> MDP:
    """A world from a map: S start, G goal, # wall, C cliff, . floor.

    The actions are up, right, down, left; `moves="king"` adds the diagonals, clockwise from up
    and right. A move pays `step`. The cliff costs 100 and returns to S without ending the episode.
    With `exits={"A": 10}`, entering an A pays 10 and ends. With probability `slip` a move goes
    in the next direction to one side or the other. `wind[column]` carries a move that begins in
    that column so many cells further up, or as far as a wall.
    """
    pays = _read_exits({} if exits is None else exits)
    rows = read_map(text, "".join(pays))
    height, width = len(rows), len(rows[0])
    slip, step = checks.number("slip", slip, 0, 1), checks.number("step", step, -LARGEST, LARGEST)
    is_king = checks.choice("moves", moves, "rook", "king") == "king"
    directions = np.vstack([MOVES, DIAGONALS]) if is_king else MOVES
    gusts = checks.array("wind", np.zeros(width) if wind is None else wind, (width,)).tolist()
    gusts = tuple(checks.whole("wind", gust, -height, height) for gust in gusts)
    grid = Grid(rows, gusts, tuple(map(tuple, directions.tolist())), pays)

    cells, start, m = np.array(list("".join(rows))), "".join(rows).index("S"), len(directions)
    is_exit = np.isin(cells, ["G", *pays])
    is_cliff = (cells == "C") & ~is_exit
    pay = np.select([cells == letter for letter in pays] + [is_cliff], [*pays.values(), FALL], step)

    state, action, turn = np.indices((len(cells), m, 3)).reshape(3, -1)
    clockwise = np.argsort(np.arctan2(directions[:, 1], -directions[:, 0]))
    taken = clockwise[(np.argsort(clockwise)[action] + turn - 1) % m]
    to = _arrivals((cells == "#").reshape(height, width), state, directions[taken], np.array(gusts))
    # Nobody acts from a wall, the cliff or an exit, so those states end at once and are worth 0.
    idle = (is_exit | is_cliff | (cells == "#"))[state]
    outcomes = Outcomes(
        pair=state * m + action,
        probability=np.array([slip / 2, 1 - slip, slip / 2])[turn],
        next_state=np.select([idle, is_cliff[to]], [state, start], to),
        reward=np.where(idle, 0.0, pay[to]),
        terminated=idle | is_exit[to],
    )
    mdp = assemble(range(len(cells)), range(m), outcomes, start, gamma, grid)
    if not (mdp.terminated & reachable(mdp).flat[mdp.pair]).any():
        raise ValueError(
            f"No goal can be reached from S at {_place(start, width)}: "
            "every way is blocked by a wall, the cliff or the wind."
        )
    return mdp


def _arrivals(wall: Mask, state: Indices, move: Indices, wind: Indices) -> Indices:
    """One step, unless a wall is in the way; then the rest of the wind, as far as a wall."""
    height, width = wall.shape
    (row, column), (down, right) = np.divmod(state, width), move.T
    gust = wind[column]
    cancelled = np.where(down * gust > 0, down, 0)  # a step against the wind takes one from it
    to_row = np.clip(row + down - cancelled, 0, height - 1)
    to_column = np.clip(column + right, 0, width - 1)
    row, column = np.where(wall[to_row, to_column], (row, column), (to_row, to_column))

    levels = np.arange(height)[:, None]
    top = np.maximum.accumulate(np.where(wall, levels + 1, 0))
    bottom = np.minimum.accumulate(np.where(wall, levels - 1, height - 1)[::-1])[::-1]
    row = np.clip(row - gust + cancelled, top[row, column], bottom[row, column])
    return np.maximum(row, 0) * width + column


def read_map(text: str, exits: str = "") -> tuple[str, ...]:
    """The rows of a map, in capitals, without spaces or blank lines."""
    checks.instance("The map", text, str, '"S..G"')
    lines = [line for line in _plain(text.removeprefix("\ufeff")).splitlines() if line.strip()]
    rows = tuple("".join(line.split()) for line in lines)
    if not rows:
        raise ValueError(f"The map is empty. Use {KEY}.")
    if (size := sum(map(len, rows))) > MAX_CELLS:
        raise ValueError(f"The map has {size:,} cells, and the limit is {MAX_CELLS:,}.")
    width, letters = len(rows[0]), {*"SGC#.", *exits}
    for r, row in enumerate(rows, start=1):
        for c, cell in enumerate(row, start=1):
            if cell.upper() not in letters:
                raise ValueError(
                    f"Unknown character {cell!r} at row {r}, column {c}. "
                    f"Use {KEY}, or a letter named in exits."
                )
        if len(row) != width:
            raise ValueError(
                f"The rows differ in length: row {r} has {len(row)} cells but row 1 has {width}. "
                "Spaces do not count; write floor as a dot."
            )
    _require_clear_spacing(lines)
    cells = "".join(rows).upper()
    if "S" not in cells:
        raise ValueError("The map has no start. Mark one cell S.")
    if cells.count("S") > 1:
        first, last = _place(cells.index("S"), width), _place(cells.rindex("S"), width)
        raise ValueError(f"The map has a start at {first} and another at {last}. Keep one S.")
    if not set(cells) & {"G", *exits}:
        raise ValueError(f"The map has no goal. Mark at least one cell {exits[:1] or 'G'}.")
    return tuple(row.upper() for row in rows)


def _require_clear_spacing(lines: list[str]) -> None:
    """Spaces may indent a map, or stand between all the cells of a row. Others may mean floor."""
    has_dots = any("." in line for line in lines)
    is_block = len(set(map(len, lines))) == 1  # a rectangle, if spaces are cells
    if has_dots and not is_block:
        return
    tidy = re.compile(r"\S+|\S(\s+\S)+" if has_dots else r"\S+|\S(\s\S)+")
    indents = [len(line) - len(line.lstrip()) for line in lines]
    for r, line in enumerate(lines):
        if not tidy.fullmatch(line.strip()) or (is_block and indents[r] > min(indents)):
            raise ValueError(
                f"The spaces in row {r + 1} of the map are ambiguous: they could be floor, or "
                "only spacing. Write floor as a dot, and leave out the spaces."
            )


def _read_exits(exits: Mapping[str, float]) -> dict[str, float]:
    pays: dict[str, float] = {}
    for key, pay in checks.instance("exits", exits, Mapping, '{"A": 1, "B": 10}').items():  # type: ignore[type-abstract]
        letter = _plain(str(key)).strip().upper()
        if len(letter) != 1 or letter in "S#." or letter in pays:
            raise ValueError(
                f"{key!r} cannot be in exits. Each exit has one character of its own, "
                "other than S, # and the dot, and case does not matter."
            )
        pays[letter] = checks.number(f"exits[{key!r}]", pay, -LARGEST, LARGEST)
    return pays


def _plain(text: str) -> str:
    """Full-width letters become plain ones, and an autocorrected "…" becomes dots again."""
    return unicodedata.normalize("NFKC", text)


def _place(state: int, width: int) -> str:
    return f"row {state // width + 1}, column {state % width + 1}"
