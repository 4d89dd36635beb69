"""The rows of a table, each traceable to its place in the file."""

from collections.abc import Callable, Mapping
from typing import Self

import numpy as np

from rankbound.arrays import Array
from rankbound.errors import InputError
from rankbound.reading.grid import Grid
from rankbound.reading.headers import Layout


def counted(number: float, noun: str) -> str:
    return f"{number:,.15g} {noun}{'' if number == 1 else 's'}"


class Rows:
    """Columns by role, without the blank rows. `notes` says what was left out."""

    def __init__(self, grid: Grid, start: int, positions: Mapping[str, int], width: int) -> None:
        columns, filled = grid.fetch(list(positions.values()), start, width)
        self.columns = dict(zip(positions, columns, strict=True))
        self.grid, self.start, self.size = grid, start, len(filled)
        self.notes: list[str] = []
        self._kept: list[Array] = []
        if all("" in column.values for column in columns):
            self.skip(self.where_all(lambda role, cell: not cell) & ~filled, "blank row")

    @classmethod
    def of(cls, grid: Grid, start: int, layout: Layout) -> Self:
        """Also leave out the copies of the header that joining files leaves."""
        rows = cls(grid, start, layout.roles, len(layout.names))
        names = {role: layout.name(role).casefold() for role in layout.roles}
        headers = set(names.values())
        # Under the header a,b the row A,B is a result.
        if any(len(name) > 1 for name in headers) and all(
            any(cell.casefold() in headers for cell in column.values) for column in rows.columns.values()
        ):
            rows.skip(rows.where_all(lambda role, cell: cell.casefold() == names[role]), "repeated header")
            bits = {name: 1 << at for at, name in enumerate(headers)}
            seen = np.zeros(rows.size, np.int16)
            for column in rows.columns.values():
                seen |= column.map(lambda cell: bits.get(cell.casefold(), 0), np.int16)
            rows.refuse(seen == sum(bits.values()), lambda row: "the header is repeated in another order")
        return rows

    def note_titles(self, table_start: int) -> None:
        if above := sum(map(any, self.grid.head[:table_start])):
            self.notes.insert(0, f"skipped {counted(above, 'row')} above {self.grid.place(table_start)}")

    def where_all(self, test: Callable[[str, str], bool]) -> Array:
        found = np.ones(self.size, bool)
        for role, column in self.columns.items():
            found &= np.array([test(role, cell) for cell in column.values], bool)[column.codes]
        return found

    def place(self, row: int) -> str:
        for kept in reversed(self._kept):
            row = int(kept.nonzero()[0][row])
        return self.grid.place(self.start + row)

    def refuse(self, bad: Array, cause: Callable[[int], str]) -> None:
        if bad.any():
            row, more = int(bad.argmax()), int(np.count_nonzero(bad)) - 1
            rest = f" ({counted(more, 'more row')} like it)" if more else ""
            raise InputError(f"{self.place(row)}: {cause(row)}{rest}")

    def skip(self, unwanted: Array, noun: str) -> None:
        if number := int(np.count_nonzero(unwanted)):
            place = self.place(int(unwanted.argmax()))
            self.notes.append(f"skipped {counted(number, noun)} ({'first: ' * (number > 1)}{place})")
            self._kept.append(kept := ~unwanted)
            self.columns = {role: column.only(kept) for role, column in self.columns.items()}
            self.size -= number
