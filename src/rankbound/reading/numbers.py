"""From cells to numbers, and to yes or no."""

import math
import re
from collections.abc import Mapping

import numpy as np

from rankbound.arrays import Array
from rankbound.reading.grid import NESTED
from rankbound.reading.rows import Rows
from rankbound.reading.tally import MOST_GAMES

NO_VALUE = ("", "-", "–", "—", "na", "n/a", "nan", "null", "none")
YES, NO = ("1", "1.0", "true", "t", "yes", "y", "x"), ("0", "0.0", "false", "f", "no", "n", "")
SPELLINGS = {
    mark: re.compile(
        rf"[+-]?((\d+|[1-9]\d{{0,2}}([{group} \xa0\u202f'’]\d{{3}})+)([{mark}]\d*)?|[{mark}]\d+)"
        r"([eE][+-]?\d+)?"
    )
    for mark, group in (".,", ",.")
}


def number(cell: str, mark: str) -> float:
    """The cell's value with this decimal mark, or NaN."""
    if cell.isdecimal():
        return float(cell)
    cell = cell.replace("−", "-")
    if not SPELLINGS[mark].fullmatch(cell):
        return math.nan
    return float(re.sub(rf"[^\deE+\-{mark}]", "", cell).replace(",", "."))


def is_number(cell: str) -> bool:
    return not (math.isnan(number(cell, ".")) and math.isnan(number(cell, ",")))


def has_no_value(cell: str) -> bool:
    return cell.casefold() in NO_VALUE


def parse_numbers(cells: set[str], decimal: str | None, typed: bool) -> dict[str, float]:
    """NaN where a cell is no number, or where it is 1.234 and no other cell shows the decimal mark."""
    if decimal:
        return {cell: number(cell, "." if decimal == "point" else ",") for cell in cells}
    values, unclear, shown = {}, [], set()
    for cell in cells:
        point, comma = number(cell, "."), number(cell, ",")
        if point == comma or (math.isnan(point) and math.isnan(comma)):
            values[cell] = point
        elif math.isnan(comma):
            values[cell] = point
            shown.add(".")
        elif math.isnan(point):
            values[cell] = comma
            shown.add(",")
        else:
            unclear.append(cell)
    # A number that was stored as one prints with a point and no final 0; a workbook may also hold text.
    if typed and any("." in cell and not cell.endswith("0") for cell in unclear):
        shown.add(".")
    return values | {cell: number(cell, min(shown)) if len(shown) == 1 else math.nan for cell in unclear}


def number_fault(cell: str, value: float, count: bool) -> str | None:
    if math.isnan(value):
        if is_number(cell):
            return f"is {cell!r}, whose decimal mark is in doubt: write it plainly, or set --decimal"
        shown = "a list or a record" if cell == NESTED else repr(cell[:60])
        return f"is {shown}, which is not a number" if cell else "is blank, where a number should be"
    if count and value < 0:
        return f"is {cell!r}, but a count cannot be negative"
    if abs(value) > (MOST_GAMES if count else 1e300):
        return f"is {cell!r}, which is too large" + f": a row holds at most {MOST_GAMES:.0e} games" * count
    return None


def read_numbers(rows: Rows, names: Mapping[str, str], decimal: str | None) -> dict[str, Array]:
    """The columns of these roles, which `names` maps to their headers. All but scores are counts."""
    cells = {cell for role in names for cell in rows.columns[role].values}
    values = parse_numbers(cells, decimal, rows.grid.typed)

    def read(role: str) -> Array:
        column, count = rows.columns[role], not role.endswith("score")

        def fault(cell: str) -> str | None:
            return number_fault(cell, values[cell], count)

        rows.refuse(column.where(fault), lambda row: f"{names[role]!r} {fault(column[row])}")
        return column.map(values.__getitem__, np.float64)

    return {role: read(role) for role in names}


def read_flags(rows: Rows, role: str, name: str) -> Array:
    column = rows.columns[role]
    rows.refuse(
        column.where(lambda cell: cell.casefold() not in YES + NO),
        lambda row: f"{name!r} is {column[row][:60]!r}, where true or false, yes or no, 1 or 0 should be",
    )
    return column.where(lambda cell: cell.casefold() in YES)
