"""The reader's entry points: from a path, a stream or a data frame."""

import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from typing import Any

from rankbound.errors import InputError
from rankbound.reading.delimited import as_utf8, delimited_grid
from rankbound.reading.frames import frame_grid, parquet_grid, workbook_grid
from rankbound.reading.grid import Grid
from rankbound.reading.headers import is_header
from rankbound.reading.layouts import read_grid
from rankbound.reading.lists import item_columns, items_of, pairs_of
from rankbound.reading.options import ReadOptions
from rankbound.reading.records import JSON_START, json_grid
from rankbound.reading.results import Results, tally_of
from rankbound.reading.tally import Tally

MOST_BYTES = 4 * 2**30
WORKBOOK_STARTS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
COMPRESSED_STARTS = (b"\x1f\x8b", b"\x28\xb5\x2f\xfd", b"\xfd7zXZ", b"BZh91AY")
WHOLE_LINES = "\x1f"  # a separator that no name contains


def tally_file(source: Any, *, allow_empty: bool = False, **options: Any) -> Tally:
    """Read a local path, "-" for standard input, or an open file. `options` are those of `ReadOptions`."""
    chosen = ReadOptions.of(options)
    with _naming(source):
        grid = _grid(*_contents(source, chosen), chosen, partial(is_header, options=chosen))
        results, format = read_grid(grid, chosen), grid.format
        del grid  # the file's bytes make room for the counts
        return _tally(results, format, allow_empty)


def tally_frame(frame: Any, *, allow_empty: bool = False, **options: Any) -> Tally:
    """Read a pandas or polars data frame, or a dict of columns."""
    chosen, grid = ReadOptions.of(options), frame_grid(frame)
    return _tally(read_grid(grid, chosen), grid.format, allow_empty)


def read_items(source: Any, **options: Any) -> tuple[str, ...]:
    """One name a line, or a table's column headed item, name, model or the like; in the file's order."""
    chosen = ReadOptions.of(options)
    with _naming(source):
        contents = _contents(source, chosen)
        grid = _grid(*contents, chosen, lambda row: bool(item_columns(row)))
        header = grid.head[grid.top] if grid.top is not None else []
        if not (grid.typed or (len(header) > 1 and item_columns(header))):
            grid = _grid(*contents, replace(chosen, separator=WHOLE_LINES), bool)
        return items_of(grid, chosen)


def read_pairs(source: Any, **options: Any) -> list[tuple[str, str]]:
    """Two names a row, with or without a header; in the file's order."""
    chosen = ReadOptions.of(options)
    with _naming(source):
        return pairs_of(_grid(*_contents(source, chosen), chosen, partial(is_header, options=chosen)), chosen)


def _tally(results: Results, format: str, allow_empty: bool) -> Tally:
    if not allow_empty and not any(part.any() for part in results.counts):
        cause = "every count is 0" if results.items else "there are no rows of results"
        raise InputError("; ".join([cause, *(note for note in results.notes if note.startswith("skipped"))]))
    return tally_of(results, format)


@contextmanager
def _naming(source: Any) -> Iterator[None]:
    """Put the file's name before a message, as a command may read several."""
    name = source if isinstance(source, str | os.PathLike) else getattr(source, "name", None)
    try:
        yield
    except InputError as error:
        if not isinstance(name, str | os.PathLike):
            raise
        raise InputError(f"{'standard input' if name == '-' else os.fsdecode(name)}: {error}") from None


def _contents(source: Any, options: ReadOptions) -> tuple[bytes, str | None]:
    """A binary format as it is, or text as UTF-8 with the encoding that it had."""
    data, encoding = _read(source), options.encoding
    if isinstance(data, str):
        data, encoding = data.encode(errors="surrogatepass"), "utf-8"
    if data.startswith(WORKBOOK_STARTS) or (data.startswith(b"PAR1") and b"\0" in data):
        return data, None
    if data.startswith(COMPRESSED_STARTS):
        raise InputError("the file is compressed: unpack it, or pipe it in and give - as the file")
    return as_utf8(data, encoding)


def _read(source: Any) -> bytes | str:
    """The libraries get bytes, never a path, which they would take as a pattern or an address."""
    if isinstance(source, str) and source == "-":
        source = getattr(sys.stdin, "buffer", sys.stdin)
    try:
        if isinstance(source, str | os.PathLike):
            with open(source, "rb") as file:
                size = os.fstat(file.fileno()).st_size
                data = None if size > MOST_BYTES else file.read() if size else _drain(file)
        elif hasattr(source, "read"):
            data = _drain(source)
        else:
            raise TypeError(f"expected a path, '-' or an open file, not {type(source).__name__}")
    except UnicodeError:
        raise InputError("the open file has another encoding: open it in binary mode") from None
    except (OSError, TypeError, ValueError) as error:
        remote = isinstance(source, str) and "://" in source
        cause = "only local files are read" if remote else getattr(error, "strerror", None) or error
        raise InputError(f"cannot be read: {cause}") from None
    if data is None:
        raise InputError(
            f"the file is larger than {MOST_BYTES >> 30} GB: keep only the columns of the results, "
            "or add up equal rows in a column named 'count'"
        )
    return data


def _drain(stream: Any) -> Any:
    """All of a stream, or None if it goes on past the limit."""
    parts, size = [], 0
    while part := stream.read(2**24):
        parts.append(part)
        if (size := size + len(part)) > MOST_BYTES:
            return None
    return parts[0][:0].join(parts) if parts else b""


def _grid(
    data: bytes, encoding: str | None, options: ReadOptions, known: Callable[[list[str]], bool]
) -> Grid:
    if encoding is None and data.startswith(WORKBOOK_STARTS):
        return workbook_grid(data, options.sheet, known)
    if options.sheet is not None:
        raise InputError("--sheet is for workbooks, and this is not one")
    if encoding is None:
        return parquet_grid(data)
    grid = json_grid(data) if JSON_START.match(data) else delimited_grid(data, options.separator, known)
    return grid if encoding.startswith("utf-8") else replace(grid, format=f"{grid.format} in {encoding}")
