"""The cells of a table as people hold it: find its columns, and read them as numbers or labels."""

import re
from collections.abc import Callable, Hashable
from contextlib import suppress
from datetime import date, datetime
from typing import Any

import numpy as np

from rlcore.arrays import Indices, Mask, Table
from rlcore.world import look_up, positions

MAX_ROWS = 10_000_000
NUMBER = re.compile(r"[+-]?(0|[1-9]\d*)(\.0+|\.\d*[1-9])?")  # as labels, 007 and 1.10 are names
FLAGS = {"true": 1, "yes": 1, "t": 1, "y": 1, "false": 0, "no": 0, "f": 0, "n": 0}
ENDINGS = r"(is)?(done|terminal|truncated|timeout|ended|cut)s?"
WITHOUT = {"episode": "each row is a whole episode", "state": "there is only one state"}


class Cells:
    """`cells[role]` is a column in the order of `rows`, which leaves out wholly empty rows."""

    def __init__(self, table: Any, headers: dict[str, Hashable], optional: set[str]) -> None:
        if not hasattr(table, "keys"):
            raise ValueError(
                "The table must be a DataFrame, such as pandas.read_csv(path), or a dict of "
                f"columns, not {type(table).__name__}."
            )
        keys = list(table.keys())
        found = {
            role: _find(role, header, keys, role in optional)
            for role, header in headers.items()
            if header is not None or role in ("action", "reward")
        }
        self.columns = {
            role: _array(key, table[key]) for role, key in found.items() if key is not None
        }
        sizes = {role: len(column) for role, column in self.columns.items()}
        if len(set(sizes.values())) > 1:
            raise ValueError(f"The columns must have the same length, not {sizes}.")
        size = max(sizes.values())
        self.row_names = getattr(table, "index", range(size))
        self.columns.setdefault("episode", np.arange(size))
        self.columns.setdefault("state", np.zeros(size, int))
        empty = np.arange(size)
        for key in [found["reward"], *keys]:
            if len(empty) and len(column := _array(key, table[key])) == size:
                empty = empty[_is_blank(column[empty])]
        self.rows = np.delete(np.arange(size), empty)
        if not len(self.rows):
            raise ValueError("The table has no rows.")

    def __getitem__(self, role: str) -> np.ndarray:
        return self.columns[role][self.rows]

    def refuse(self, wrong: Mask, role: str, why: str | Callable[[Any], str]) -> None:
        if wrong.any():
            row = self.rows[wrong].min()
            cell, episode = _clean(self.columns[role][row]), _clean(self.columns["episode"][row])
            where = "" if episode is None else f" (episode {episode!r})"
            cause = (
                "missing" if cell is None else f"{cell!r}, {why(cell) if callable(why) else why}"
            )
            more = f" {wrong.sum():,} rows are like this." if wrong.sum() > 1 else ""
            if cell is None and role in ("state", "action"):
                more += " If the file says NA or None there, read it with keep_default_na=False."
            raise ValueError(f"Row {self.row_names[row]}{where}: {role} is {cause}.{more}")

    def numbers(self, role: str, words: dict[str, int] | None = None) -> Table:
        """NaN for a cell that is no number. A step may be a time, counted in microseconds."""
        column = self[role]
        microsecond = 1.0 if role == "step" else np.nan
        if column.dtype.kind in "mM":
            return (column - np.zeros((), column.dtype)) / np.timedelta64(1, "us") * microsecond
        try:
            return column.astype(float)
        except (TypeError, ValueError, OverflowError):
            codes, cells = _distinct(column)
            values = [
                _microseconds(x) * microsecond if isinstance(x, date) else _number(x, words)
                for x in map(_clean, cells)
            ]
            return np.array(values)[codes]

    def labels(self, role: str, more: Any = ()) -> tuple[Indices, list[Any]]:
        """The distinct labels of a column and of `more` cells, and which each cell has, or −1."""
        column = self[role]
        if column.dtype.kind == "f":
            lost = "too long for a float to keep its digits. Read the file with dtype=str"
            self.refuse(abs(column) >= 2**53, role, lost)
        if len(more):
            column = np.concatenate(
                [column, more], dtype=None if more.dtype == column.dtype else object
            )
        codes, cells = _distinct(column)
        if column.dtype.kind in "iu":
            return codes, cells
        cells = [_clean(cell) for cell in cells]
        if all(NUMBER.fullmatch(cell) for cell in cells if isinstance(cell, str)):
            cells = [_as_number(cell) if isinstance(cell, str) else cell for cell in cells]
        labels = [cell for cell in dict.fromkeys(cells) if cell is not None]
        codes = look_up(positions(labels), cells)[codes]
        self.refuse(codes[: len(self.rows)] < 0, role, "")
        return codes, labels


def not_a_number(cell: Any) -> str:
    if isinstance(cell, str) and re.fullmatch(r"[+-]?[\d.\s]*,[\d.,]+", cell):
        return (
            "which has a comma. Give read_csv decimal=',' for a decimal comma, and thousands= "
            "if any number in the column has a mark between its thousands"
        )
    if isinstance(cell, str) and re.match(r"\d+([-/.:])\d+\1\d|\d+:\d", cell):
        return "which is text. If it is a date or a time, convert the column with pd.to_datetime"
    return "which is not a plain number within ±1e100"


def _find(role: str, header: Hashable, keys: list[Any], is_optional: bool) -> Any:
    found = [key for key in keys if _plain(key) == _plain(header)]
    if len(found) > 1:
        raise ValueError(f"The columns {found} could each be the {role}. Keep one of them.")
    if not found and not is_optional:
        advice = f"If it has another header, pass that as {role}=..."
        if role in WITHOUT:
            advice += f" If {WITHOUT[role]}, pass {role}=None."
        if len(keys) == 1 or any(str(key).startswith("Unnamed: ") for key in keys):
            advice += " If the file was misread, give read_csv its sep=, or skiprows= for a title."
        raise ValueError(f"The table has no column {header!r}, only {keys[:20]}. {advice}")
    if not found and role == "terminated":
        for key in (key for key in keys if re.fullmatch(ENDINGS, _plain(key))):
            raise ValueError(
                f"Does {key!r} say which episodes ended? If it is true where one ended, pass "
                f"terminated={key!r}. If it marks cuts, add a terminated column. If every episode "
                "ended at its last row, drop it."
            )
    return found[0] if found else None


def _plain(header: Any) -> str:
    return re.sub(r"[\W_]", "", str(header)).casefold()


def _array(header: Hashable, column: Any) -> np.ndarray:
    if isinstance(column, str | dict | set) or not hasattr(column, "__len__"):
        raise ValueError(f"The column {header!r} must be a list, not {type(column).__name__}.")
    if len(column) > MAX_ROWS:
        raise ValueError(f"The table has {len(column):,} rows, and the limit is {MAX_ROWS:,}.")
    if hasattr(column, "dtype") and np.ndim(column) == 1:
        return np.asarray(column)
    return np.fromiter(column, object, len(column))


def _distinct(column: np.ndarray) -> tuple[Indices, list[Any]]:
    if column.dtype.kind in "iuf":
        distinct, codes = np.unique(column, return_inverse=True)
        return codes, distinct.tolist()
    cells = column.tolist()
    try:
        known = positions(list(dict.fromkeys(cells)))
    except TypeError:  # lists and arrays, such as coordinates
        cells = [x if isinstance(x, Hashable) else tuple(np.ravel(x).tolist()) for x in cells]
        known = positions(list(dict.fromkeys(cells)))
    return look_up(known, cells), list(known)


def _clean(cell: Any) -> Any:
    """None for any kind of empty cell. An empty row turns whole numbers to floats: undo that."""
    if isinstance(cell, str):
        return cell.strip() or None
    cell = cell.tolist() if isinstance(cell, np.generic | np.ndarray) else cell
    if (cell == cell) is not True:  # NaN, and pandas' NA
        return None
    return (
        int(cell) if isinstance(cell, float) and cell.is_integer() and abs(cell) < 2**53 else cell
    )


def _is_blank(column: np.ndarray) -> Mask:
    if column.dtype.kind in "biuf":
        return np.isnan(column)
    return np.fromiter((_clean(cell) is None for cell in column), bool, len(column))


def _as_number(text: str) -> Any:
    return _clean(float(text)) if "." in text else int(text)


def _microseconds(moment: date) -> float:
    if isinstance(moment, datetime) and moment.tzinfo:
        return 1e6 * moment.timestamp()
    return float(np.datetime64(moment, "us").astype(np.int64))


def _number(cell: Any, words: dict[str, int] | None) -> float:
    if isinstance(cell, str):
        cell = (words or {}).get(cell.lower(), cell.replace("−", "-"))
    with suppress(TypeError, ValueError, OverflowError):
        return float(cell)
    return np.nan
