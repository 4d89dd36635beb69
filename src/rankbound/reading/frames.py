"""Data frames, and the formats that a library reads into one: Parquet and workbooks."""

import io
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

import numpy as np

from rankbound.errors import InputError, listing
from rankbound.reading.grid import (
    HEAD_ROWS,
    NESTED,
    Column,
    Fetched,
    Grid,
    as_text,
    check_size,
    encode_lazy,
    grid_of_rows,
    head_of,
)

MOST_WORKBOOK_BYTES = 200 * 2**20


def frame_grid(frame: Any) -> Grid:
    libraries = {kind.__module__.partition(".")[0] for kind in type(frame).__mro__}
    if "polars" in libraries and hasattr(frame, "lazy"):
        return polars_grid("a data frame", frame.lazy(), _position)
    if "pandas" in libraries and hasattr(frame, "columns"):
        return _pandas_grid(frame)
    if isinstance(frame, Mapping):
        return columns_grid("a dict of columns", frame)
    raise InputError(
        f"expected a pandas or polars data frame or a dict of columns, not {type(frame).__name__}"
    )


def _position(row: int) -> str:
    return f"row {row - 1} (counting from 0)" if row else "the header"


def columns_grid(format: str, table: Mapping[Any, Any]) -> Grid:
    columns = []
    for name, column in table.items():
        if isinstance(column, str | bytes | Mapping | set) or not np.iterable(column):
            raise InputError(f"column {name!r} must be a list of values, not {type(column).__name__}")
        if hasattr(column, "isna"):
            column = [None if gap else cell for cell, gap in zip(column, column.isna(), strict=True)]
        columns.append([as_text(name), *map(as_text, column)])
    if len(set(map(len, columns))) > 1:
        lengths = ", ".join(f"{column[0]!r} has {len(column) - 1:,}" for column in columns)
        raise InputError(f"the columns differ in length: {lengths}")
    return grid_of_rows(format, list(zip(*columns, strict=True)), _position, named=True)


def _pandas_grid(frame: Any) -> Grid:
    """Columns are factorised one by one, as a conversion to polars would need pyarrow."""
    check_size(*frame.shape)
    series = [frame.iloc[:, position] for position in range(frame.shape[1])]
    names, index = list(frame.columns), frame.index
    # The index holds the labels of a cross table, or the items of grouped counts.
    if any(index.names) or index.dtype.kind not in "iu" or (len(index) and set(names) == set(index[:9999])):
        series = [index.get_level_values(level).to_series() for level in range(index.nlevels)] + series
        names = [*index.names, *names]

    def encode(column: Any) -> Column:
        if column.dtype == object:  # 1 and True are equal, and lists cannot be hashed
            column = column.where(column.notna(), None).map(as_text)
        codes, values = column.factorize()
        blank = [""] if (codes < 0).any() else []
        return Column.of([*values, *blank], np.where(codes < 0, len(values), codes).astype(np.int32))

    def fetch(positions: Sequence[int], start: int, width: int) -> Fetched:
        columns = [encode(series[position].iloc[start - 1 :]) for position in positions]
        filled = frame.iloc[start - 1 :].notna().any(axis=1).to_numpy()
        return columns, filled

    tops = [encode(column.iloc[:HEAD_ROWS]) for column in series]
    head = [[column[row] for column in tops] for row in range(min(len(frame), HEAD_ROWS))]
    return Grid("a data frame", head_of([names, *head]), fetch, _position, named=True, typed=True)


@contextmanager
def _reading(format: str) -> Iterator[None]:
    import polars as pl

    try:
        yield
    except InputError:
        raise
    except BaseException as error:
        # A damaged file makes the Rust readers panic, and each has a PanicException of its own.
        expected = isinstance(error, pl.exceptions.PolarsError | OSError | ValueError)
        if not expected and type(error).__module__.strip("_") not in ("pyo3_runtime", "fastexcel"):
            raise
        raise InputError(f"cannot be read as {format}: {str(error).strip().splitlines()[:1]}") from None


def polars_grid(format: str, frame: Any, place: Callable[[int], str], named: bool = True) -> Grid:
    import polars as pl

    def text(position: int, dtype: Any) -> Any:
        column = pl.nth(position)
        if dtype.is_nested() or dtype in (pl.Object, pl.Binary, pl.Duration):
            return pl.when(column.is_not_null()).then(pl.lit(NESTED))
        if dtype.is_float():
            return column.fill_nan(None).cast(pl.String).str.strip_suffix(".0")
        return column.cast(pl.String)

    with _reading(format):
        schema = frame.collect_schema()
        check_size(0, len(schema))
        frame = frame.select(text(at, dtype).alias(f"c{at}") for at, dtype in enumerate(schema.dtypes()))
        head = head_of([schema.names()] * named + frame.head(HEAD_ROWS).collect().rows())

    def fetch(positions: Sequence[int], start: int, width: int) -> Fetched:
        names, rows = [f"c{position}" for position in positions], frame.slice(start - named)
        with _reading(format):
            columns, blank = encode_lazy(rows, names, pl.all_horizontal(pl.col(names).is_null()))
            if not blank.any():  # so that a Parquet file's other columns stay unread
                return columns, blank
            filled = pl.any_horizontal(pl.all().str.contains(r"\S").fill_null(False))
            return columns, rows.select(filled).collect(engine="streaming").to_series().to_numpy()

    return Grid(format, head, fetch, place, named, typed=True)


def parquet_grid(data: bytes) -> Grid:
    import polars as pl

    with _reading("Parquet"):
        frame = pl.scan_parquet(io.BytesIO(data))
        check_size(frame.select(pl.len()).collect().item(), 0)
    return polars_grid("Parquet", frame, lambda row: f"row {row}" if row else "the header")


def workbook_grid(data: bytes, sheet: str | None, known: Callable[[list[str]], bool]) -> Grid:
    """Without `sheet`, take the only sheet with cells, or else the only one with a `known` header."""
    import fastexcel

    if len(data) > MOST_WORKBOOK_BYTES:
        raise InputError(f"a workbook may have {MOST_WORKBOOK_BYTES >> 20} MB at most: save it as CSV")

    def load(name: str) -> Grid:
        # Without skip_rows=0, blank rows at the top are left out and the row numbers shift.
        frame = book.load_sheet(name, header_row=None, skip_rows=0, dtypes="string").to_polars().lazy()
        grid = polars_grid("a workbook", frame, lambda row: f"sheet {name!r}, row {row + 1}", named=False)
        return replace(grid, format=f"sheet {name!r} of a workbook")

    with _reading("an Excel workbook (unpack a zip archive first)"):
        book = fastexcel.read_excel(data)
        names = book.sheet_names
        if sheet is not None:
            by_name = {str(at + 1): name for at, name in enumerate(names)} | {name: name for name in names}
            if sheet not in by_name:
                raise InputError(f"--sheet {sheet!r} is not among the sheets {listing(names)}")
            return load(by_name[sheet])
        grids = [load(name) for name in names]
    used = [grid for grid in grids if grid.top is not None] or grids[:1]
    if len(used) != 1:
        used = [grid for grid in used if any(map(known, grid.head))]
    if len(used) != 1:
        raise InputError(f"the workbook has the sheets {listing(names)}: choose one with --sheet")
    return used[0]
