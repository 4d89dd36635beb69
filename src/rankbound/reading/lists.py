"""Lists of items and of pairs, which may or may not have a header."""

import re

from rankbound.errors import InputError, listing
from rankbound.reading.grid import Grid
from rankbound.reading.headers import ITEM_WORDS, Header, is_header, key
from rankbound.reading.layouts import candidates
from rankbound.reading.names import read_names
from rankbound.reading.options import ReadOptions
from rankbound.reading.rows import Rows

ITEM_HEADERS = {
    word + ending for word in (*ITEM_WORDS, "method", "candidate") if word for ending in ("", "s", "name")
}


def item_columns(row: list[str]) -> list[int]:
    return [position for position, cell in enumerate(row) if key(cell) in ITEM_HEADERS]


def items_of(grid: Grid, options: ReadOptions) -> tuple[str, ...]:
    if not candidates(grid):
        raise InputError("there are no items")
    start, row = candidates(grid)[0]
    found = item_columns(row)
    if len(row) > 1 and len(found) != 1:
        raise InputError(f"give one name a line, or one column headed 'item', not the columns {listing(row)}")
    rows = Rows(grid, start + (grid.named or bool(found)), {"item": found[0] if found else 0}, len(row))
    items, (positions,) = read_names(rows, ["item"], options.case)
    if not rows.size:
        raise InputError("there are no items")
    # "Smith, John" is one name; "A,B" in every line is a table.
    if not (found or grid.typed) and all(re.search(r"[,;](?! )", name) for name in items.names):
        raise InputError(f"{grid.place(start)}: {row[0]!r} has several cells: give one name a line")
    return tuple(items.names[position] for position in dict.fromkeys(positions.tolist()))


def pairs_of(grid: Grid, options: ReadOptions) -> list[tuple[str, str]]:
    if not candidates(grid):
        raise InputError("there are no pairs")
    start, row = next((found for found in candidates(grid) if len(found[1]) > 1), candidates(grid)[0])
    below = {cell for cells in grid.head[start + 1 :] for cell in cells}
    # A,B and 1,2 are more likely pairs than headers.
    short = all(len(cell) == 1 for cell in row) and (row[0].isupper() or row[0].isdigit() or below & set(row))
    if options.first or options.home or (is_header(row, options) and (grid.named or not short)):
        roles, start = Header(row, options).pair().roles, start + 1
    elif len(row) == 2:
        roles, start = {"first": 0, "second": 1}, 1 if grid.named else grid.top or 0
    else:
        raise InputError(f"{grid.place(start)}: give two names a row, or columns headed 'first' and 'second'")
    items, (first, second) = read_names(Rows(grid, start, roles, len(row)), list(roles), options.case)
    if not len(first):
        raise InputError("there are no pairs")
    pairs = dict.fromkeys(zip(first.tolist(), second.tolist(), strict=True))
    return [(items.names[one], items.names[two]) for one, two in pairs]
