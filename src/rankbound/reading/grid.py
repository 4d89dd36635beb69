"""Cells as text, whatever the format. Text is handled once per distinct value, and rows only as codes."""

import unicodedata
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import islice, zip_longest
from typing import Any, TypeAlias

import numpy as np

from rankbound.arrays import Array
from rankbound.errors import InputError

HEAD_ROWS = 50
MOST_ROWS = 100_000_000
MOST_COLUMNS = 20_000
SMALL_BYTES = 2**20  # below this the standard library has finished before polars is imported
NESTED = "\0nested"  # stands for a list or record, which no cell may be
SPACES = " \t\n\r\v\f\xa0\u2002\u2003\u2007\u2009\u200b\u202f\u3000\ufeff"


def tidy(text: str) -> str:
    return unicodedata.normalize("NFC", text.strip(SPACES))


def as_text(value: Any) -> str:
    """A value of a data frame or a JSON record. 7.0 is "7", as a gap turns a column of integers to floats."""
    if isinstance(value, str):
        return str(value)
    if value is None:
        return ""
    if isinstance(value, float | np.floating):
        return "" if value != value else str(value).removesuffix(".0")
    if isinstance(value, bool | np.bool_):
        return str(value).lower()
    return NESTED if isinstance(value, list | dict | set | np.ndarray) else str(value)


def filled_width(row: Sequence[str]) -> int:
    return max((position + 1 for position, cell in enumerate(row) if cell), default=0)


@dataclass(frozen=True)
class Column:
    """Row i holds `values[codes[i]]`. Values are tidy, "" where blank; each is in use, and may recur."""

    values: list[str]
    codes: Array

    @classmethod
    def of(cls, values: Iterable[Any], codes: Array) -> "Column":
        return cls([tidy(as_text(value)) for value in values], codes)

    def __getitem__(self, row: int) -> str:
        return self.values[self.codes[row]]

    def map(self, function: Callable[[str], Any], dtype: Any) -> Array:
        return np.array([function(value) for value in self.values], dtype)[self.codes]

    def where(self, test: Callable[[str], Any]) -> Array:
        passed = np.array([bool(test(value)) for value in self.values], bool)
        return passed[self.codes] if passed.any() else np.zeros(len(self.codes), bool)

    def only(self, rows: Array) -> "Column":
        codes, used = self.codes[rows], np.zeros(len(self.values), bool)
        used[codes] = True
        values = [value for value, kept in zip(self.values, used, strict=True) if kept]
        return Column(values, (np.cumsum(used, dtype=np.int32) - 1)[codes])


# The columns asked for, and the rows that have something in them if those columns do not.
Fetched: TypeAlias = tuple[list[Column], Array]


@dataclass(frozen=True)
class Grid:
    """Rows counted from 0, titles and header included."""

    format: str
    head: list[list[str]]
    fetch: Callable[[Sequence[int], int, int], Fetched]  # (positions, first row, width of the table)
    place: Callable[[int], str]  # a row as its owner would look for it
    named: bool = False  # the format has column names of its own, which are row 0
    typed: bool = False  # numbers were stored as numbers, so a point in them is a decimal point

    @property
    def top(self) -> int | None:
        """The first row that is not blank."""
        return next((index for index, row in enumerate(self.head) if any(row)), None)


def head_of(rows: Iterable[Iterable[Any]]) -> list[list[str]]:
    head = [[tidy(as_text(cell)) for cell in row] for row in islice(rows, HEAD_ROWS)]
    check_size(0, max(map(len, head), default=0))
    return head


def check_size(rows: int, columns: int) -> None:
    if rows > MOST_ROWS:
        raise InputError(f"more than {MOST_ROWS:,} rows: add up equal rows in a column named 'count'")
    if columns > MOST_COLUMNS:
        raise InputError(f"more than {MOST_COLUMNS:,} columns: give one row for each pair")


def encode_rows(rows: Iterable[Sequence[str]], positions: Sequence[int]) -> Fetched:
    """Encode rows of text in batches, so that they are never all in memory."""
    known: list[dict[str, int]] = [{} for _ in positions]
    codes: list[list[Array]] = [[np.zeros(0, np.int32)] for _ in positions]
    others, rows = [np.zeros(0, bool)], iter(rows)
    while batch := list(islice(rows, 4096)):
        columns = list(zip_longest(*batch, fillvalue=""))
        for position, index, parts in zip(positions, known, codes, strict=True):
            cells = columns[position] if position < len(columns) else [""] * len(batch)
            parts.append(np.array([index.setdefault(cell, len(index)) for cell in cells], np.int32))
        others.append(np.array([bool("".join(row).strip(SPACES)) for row in batch]))
    pairs = zip(known, codes, strict=True)
    return [Column.of(index, np.concatenate(parts)) for index, parts in pairs], np.concatenate(others)


def encode_lazy(frame: Any, names: Sequence[str], others: Any) -> Fetched:
    """Encode text columns of a polars LazyFrame. `others` is an expression."""
    import polars as pl

    pools = [pl.Categories.random() for _ in names]
    coded = [
        pl.col(name).fill_null("").cast(pl.Categorical(pool)).alias(str(position))
        for position, (name, pool) in enumerate(zip(names, pools, strict=True))
    ]
    table = frame.select(*coded, others.alias("others")).collect(engine="streaming")
    check_size(table.height, 0)
    columns = []
    for position, pool in enumerate(pools):
        series = table.drop_in_place(str(position))
        values = pool.to_series().to_list()
        column = Column.of(values, series.to_physical().to_numpy().view(np.int32))
        # The pool fills concurrently and may keep unused places.
        columns.append(column.only(np.ones(len(series), bool)) if None in values else column)
    return columns, table["others"].to_numpy()


def grid_of_rows(
    format: str, rows: Sequence[Sequence[str]], place: Callable[[int], str], named: bool
) -> Grid:
    def fetch(positions: Sequence[int], start: int, width: int) -> Fetched:
        return encode_rows(rows[start:], positions)

    return Grid(format, head_of(rows), fetch, place, named, typed=True)
