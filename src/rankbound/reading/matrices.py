"""A square table in which [i, j] is how often i beat j."""

from itertools import dropwhile

import numpy as np

from rankbound.arrays import Array
from rankbound.errors import InputError, listing
from rankbound.reading.grid import Column, Grid, filled_width
from rankbound.reading.names import TOTALS, Items, fault, folded
from rankbound.reading.numbers import has_no_value, is_number, number_fault, parse_numbers
from rankbound.reading.options import ReadOptions
from rankbound.reading.results import Results
from rankbound.reading.rows import Rows, counted

MOST_MATRIX_ITEMS = 3000


def read_matrix(grid: Grid, options: ReadOptions) -> Results | None:
    """None where the top of the table does not look like a matrix."""
    filled = [(index, row) for index, row in enumerate(grid.head) if any(row)]
    if not filled:
        return None
    width = max(filled_width(row) for _, row in filled)
    table = list(dropwhile(lambda found: filled_width(found[1]) == 1 and not _numeric(found[1]), filled))
    # One cell that is no number is a slip to be named, unless it is the corner above labels.
    strays = sum(not _numeric([cell]) for _, row in table for cell in row)
    bare = len(table) > 1 and strays <= 1 and _numeric(table[0][1][:1])
    if bare and not grid.named and not _numbered(grid, table):
        return _bare(grid, table[0][0], max(width, len(table[0][1])), options)
    for at, (index, row) in enumerate(filled[: 1 if grid.named else -1]):
        header, body = row[: filled_width(row)], [cells for _, cells in filled[at + 1 :]]
        if len(header) < 2 or not body:
            continue
        labels = {folded(cells[0]) for cells in body}
        if len(labels & {folded(cell) for cell in header[1:] if cell}) >= max(
            min(len(labels), len(header) - 1) / 2, 1
        ):
            if not any(is_number(cell) for cells in body for cell in cells[1:]):
                continue
            # R leaves out the corner above the row labels.
            cornerless = bool(header[0]) and max(map(filled_width, body)) > len(header)
            if cornerless or len(header) > 2:
                return _labelled(grid, index, header if cornerless else header[1:], options)
        if all(header) and all(map(_numeric, body)) and (grid.named or at == 0):
            rows = _rows(grid, index + 1, len(header))
            if rows.size == len(header) and _blank_diagonal(rows):
                return _cells(rows, header, header, "a win matrix with named columns", options)
    return None


def _numeric(cells: list[str]) -> bool:
    return all(is_number(cell) or has_no_value(cell) or cell in ("x", "X") for cell in cells)


def _numbered(grid: Grid, filled: list[tuple[int, list[str]]]) -> bool:
    """Whether numbers along the top and down the side are labels."""
    (index, top), side = filled[0], [row[0] for _, row in filled[1:]]
    if top[0] or len(set(side)) < max(len(side), 2) or not set(side) <= set(top[1:]):
        return False
    if all(at >= len(row) or not row[at] for at, (_, row) in enumerate(filled)):
        raise InputError(
            f"{grid.place(index)} could hold labels or counts: write 0 in the corner if they are counts, "
            "or a word such as 'item' if they are labels"
        )
    return True


def _blank_diagonal(rows: Rows) -> bool:
    """What tells a square under a header from rows of numbered items that happen to make one."""
    return all(
        column[at] == "0" or not is_number(column[at]) for at, column in enumerate(rows.columns.values())
    )


def _rows(grid: Grid, start: int, width: int, header: bool = True) -> Rows:
    if width > MOST_MATRIX_ITEMS + 1:
        raise InputError(f"a matrix may have {MOST_MATRIX_ITEMS:,} items: give rows of winner,loser,count")
    rows = Rows(grid, start, {str(position): position for position in range(width)}, width)
    rows.note_titles(start - header)
    return rows


def _bare(grid: Grid, start: int, width: int, options: ReadOptions) -> Results | None:
    rows = _rows(grid, start, width, header=False)
    if rows.size == width - 1 and rows.columns[str(width - 1)].values == [""]:
        del rows.columns[str(width := width - 1)]
    if width < 2:
        return None
    if rows.size == width + 1 and grid.head[start][:width] in (
        [str(n + k) for k in range(width)] for n in (0, 1)
    ):
        names = grid.head[start][:width]
        return _cells(_rows(grid, start + 1, width), names, names, "a win matrix with named columns", options)
    if rows.size != width:
        raise InputError(
            f"there is no header, and {counted(rows.size, 'row')} of {width} numbers are no square matrix. "
            "Add a header or give one, as in --header winner,loser or --header first,second,wins,losses"
        )
    names = [str(position + 1) for position in range(width)]
    return _cells(rows, names, names, "a win matrix with items numbered from 1", options)


def _labelled(grid: Grid, index: int, across: list[str], options: ReadOptions) -> Results:
    rows = _rows(grid, index + 1, len(across) + 1)
    labels = rows.columns.pop("0")
    rows.refuse(labels.where(fault), lambda row: str(fault(labels[row])))
    return _cells(rows, [labels[row] for row in range(rows.size)], across, "a win matrix", options)


def _cells(rows: Rows, down: list[str], across: list[str], kind: str, options: ReadOptions) -> Results:
    top = rows.grid.place(max(rows.start - 1, 0))
    if cause := next(filter(None, map(fault, across)), None):
        raise InputError(f"{top}: {cause}")
    for labels, place in ((down, rows.place(rows.size - 1)), (across, top)):
        if folded(labels[-1]) in TOTALS:
            raise InputError(f"{place}: {labels[-1]!r} looks like totals: delete them, or rename the item")
    items = Items(
        {*down, *across}, options.case, lambda name: rows.place(down.index(name)) if name in down else top
    )
    winners, losers = (np.array([items.position(cell) for cell in side], np.int32) for side in (down, across))
    rows.refuse(np.bincount(winners)[winners] > 1, lambda row: f"{down[row]!r} labels more than one row")
    if (repeated := np.bincount(losers)[losers] > 1).any():
        raise InputError(f"{top}: {across[repeated.argmax()]!r} labels more than one column")
    rows.refuse(
        ~np.isin(winners, losers), lambda row: f"the matrix has a row for {down[row]!r} but no column"
    )
    if lacking := [items.names[at] for at in np.setdiff1d(losers, winners)]:
        raise InputError(f"{top}: the matrix has a column but no row for {listing(lacking)}")
    columns = [
        _off_diagonal(column, winners == loser)
        for column, loser in zip(rows.columns.values(), losers, strict=True)
    ]
    cells = {cell for column in columns for cell in column.values}
    values = parse_numbers(cells, options.decimal, rows.grid.typed)
    if options.unplayed == "skip":
        values |= dict.fromkeys(filter(has_no_value, cells), 0.0)
    faults = {cell: cause for cell in cells if (cause := number_fault(cell, values[cell], count=True))}
    if faults:
        bad = np.column_stack([column.where(faults.get) for column in columns])

        def cause_in(row: int) -> str:
            cell = columns[at := int(bad[row].argmax())][row]
            hint = "; write 0, or use --unplayed skip" * has_no_value(cell)
            return f"the count of {down[row]!r} over {across[at]!r} {faults[cell]}{hint}"

        rows.refuse(np.asarray(bad.any(axis=1)), cause_in)
    table = np.column_stack([column.map(values.__getitem__, float) for column in columns])
    row, column = table.nonzero()
    none = np.zeros(len(row), bool)
    source = f"{kind} (row beats column, diagonal ignored): {counted(rows.size, 'row')}"
    counts = (table[row, column], none, none)
    return Results(items.names, winners[row], losers[column], none, counts, source, rows.notes + items.notes)


def _off_diagonal(column: Column, diagonal: Array) -> Column:
    codes = np.where(diagonal, len(column.values), column.codes)
    return Column([*column.values, "0"], codes).only(np.ones(len(codes), bool))
