"""Find the table in a grid, and the layout that it has."""

import numpy as np

from rankbound.errors import InputError, listing
from rankbound.reading.grid import HEAD_ROWS, Grid, filled_width, tidy
from rankbound.reading.headers import ADVICE, ITEM_WORDS, NAMES, Header, is_header, key
from rankbound.reading.matrices import read_matrix
from rankbound.reading.numbers import is_number
from rankbound.reading.options import COLUMN_OPTIONS, ReadOptions
from rankbound.reading.results import Results, read_results
from rankbound.reading.rows import Rows

HEADER_WORDS = {*ITEM_WORDS, *NAMES["winner"], *NAMES["loser"], "home", "away"} - {""}


def given_header(grid: Grid, options: ReadOptions) -> list[str] | None:
    if options.header is None:
        return None
    if grid.named:
        raise InputError(f"--header is for files without column names, and {grid.format} has them")
    names = [tidy(name) for name in options.header.split(",")]
    if len(names) > max(map(len, grid.head)):
        raise InputError(f"--header names {len(names)} columns, but the table has fewer")
    return names


def candidates(grid: Grid) -> list[tuple[int, list[str]]]:
    """The rows that could be the header."""
    rows = grid.head[: 1 if grid.named else None]
    return [(index, row[: filled_width(row)]) for index, row in enumerate(rows) if any(row)]


def read_grid(grid: Grid, options: ReadOptions) -> Results:
    top = grid.top
    if top is None:
        if len(grid.head) >= HEAD_ROWS and Rows(grid, 0, {"0": 0}, 1).size:
            raise InputError(f"the first {HEAD_ROWS} rows are blank: delete them")
        none = np.zeros(0, np.int32)
        return Results((), none, none, none > 0, (none, none, none), "an empty table: 0 rows", [])
    if names := given_header(grid, options):
        layout = Header(names, options).layout()
        return read_results(Rows.of(grid, top, layout), layout, options)
    named = any(getattr(options, role) is not None for role in COLUMN_OPTIONS)
    failures = []
    for index, row in candidates(grid):
        try:
            layout = Header(row, options).layout()
        except InputError as error:
            failures.append((_likeness(row, options), -index, str(error)))
            continue
        if not named and _labels_rows(grid, index, row) and (results := read_matrix(grid, options)):
            return results
        rows = Rows.of(grid, index + 1, layout)
        rows.note_titles(index)
        return read_results(rows, layout, options)
    if not named and (results := read_matrix(grid, options) or _headless(grid, top, options)):
        return results
    if not failures:
        raise InputError(f"the columns have no names. {ADVICE}")
    (_, width), index, message = max(failures)
    if not grid.named and grid.head[-index][0].startswith(('{"', '[{"')):
        raise InputError(f"{grid.place(top)}: JSON cannot have a comment or a code fence above it")
    if not grid.named:
        single = width == 1 and "sheet" not in grid.format
        hint = (
            "--separator names the character between cells"
            if single
            else "--header supplies a missing header"
        )
        message = f"{grid.place(-index)}: {message}. {hint}"
    raise InputError(message)


def _labels_rows(grid: Grid, index: int, header: list[str]) -> bool:
    """A cross table of the items A, B and C has the header winner,A,B,C, which is also a layout's."""
    down = [row[0] for row in grid.head[index + 1 :] if any(row)]
    return len(down) == len(set(down)) > 1 and set(down) <= set(header[1:])


def _likeness(row: list[str], options: ReadOptions) -> tuple[int, int]:
    """How much a row looks like the header, so that the error is about that row and not about a title."""
    wanted = HEADER_WORDS | {key(name) for role in COLUMN_OPTIONS if (name := getattr(options, role))}
    sides = is_header([cell for cell in row if len(cell) > 1], ReadOptions())
    return sides + sum(key(cell) in wanted for cell in row), sum(map(bool, row))


def _headless(grid: Grid, top: int, options: ReadOptions) -> Results | None:
    """Rows without a header, where they can be read in only one way."""
    body = [row[: filled_width(row)] for row in grid.head[top:] if any(row)]
    if grid.named:
        return None
    if all(len(row) == 3 and row[2] in (*row[:2], "tie") and not is_number(row[2]) for row in body):
        names = ["first", "second", "winner"]
    elif all(len(row) == 4 and is_number(row[2]) and is_number(row[3]) for row in body):
        names = ["first", "second", "wins", "losses"]
    else:
        return None
    layout = Header(names, options).layout()
    rows = Rows.of(grid, top, layout)
    rows.notes.insert(0, "no header")
    if "first_wins" in layout.roles:
        one, two = rows.columns["first_wins"], rows.columns["second_wins"]
        won, lost = (column.map(lambda cell: {"0": 0, "1": 1}.get(cell, 9), np.int8) for column in (one, two))
        rows.refuse(
            won + lost != 1,
            lambda row: (
                f"without a header, {listing([one[row], two[row]])} could be counts of wins or a score. Add "
                "a header, or give --header first,second,wins,losses or --header a,b,score_a,score_b"
            ),
        )
    return read_results(rows, layout, options)
