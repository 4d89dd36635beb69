"""CSV and its relatives. The csv module defines how they are read; polars takes the large, regular ones."""

import codecs
import csv
import io
import json
import re
from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from typing import Any

from rankbound.errors import InputError
from rankbound.reading import grid
from rankbound.reading.grid import SPACES, Fetched, Grid, check_size, encode_lazy, encode_rows, head_of

SEPARATORS = {"\t": "TSV", ";": "CSV with semicolons", ",": "CSV", "|": "CSV with bars"}
CHUNK = 2**22


def as_utf8(data: bytes, encoding: str | None) -> tuple[bytes, str]:
    """UTF-8 with plain line ends and no byte-order mark, and the encoding that it was in."""
    encoding = encoding or json.detect_encoding(data)
    if encoding == "utf-8" and data.isascii() and b"\r" not in data:
        return data, encoding
    try:
        "a".encode(encoding)
        decoder = io.IncrementalNewlineDecoder(codecs.getincrementaldecoder(encoding)(), translate=True)
    except (LookupError, ValueError):
        raise InputError(f"--encoding {encoding!r} is not a text encoding; try cp1252 or utf-16") from None
    text = io.BytesIO()
    try:
        for start in range(0, len(data), CHUNK):
            part = decoder.decode(data[start : start + CHUNK], start + CHUNK >= len(data))
            text.write((part if start else part.removeprefix("\ufeff")).encode())
    except UnicodeError as error:
        where = "the file"
        if isinstance(error, UnicodeDecodeError):
            line = 1 + text.getvalue().count(b"\n") + error.object[: error.start].count(b"\n")
            where = f"line {line}: {error.object[max(error.start - 10, 0) : error.end + 10]!r}"
        raise InputError(
            f"{where} is not {encoding.removesuffix('-sig')} text. Save the file as UTF-8, or name its "
            "encoding: --encoding cp1252 is the usual one on Windows in Western Europe and the Americas"
        ) from None
    return text.getvalue(), encoding


def delimited_grid(data: bytes, separator: str | None, known: Callable[[list[str]], bool]) -> Grid:
    """Without a separator, take the one that gives a `known` header, or else that splits the most rows."""
    # Prompts and answers beside the results outgrow the default of 128 kB a cell.
    csv.field_size_limit(max(csv.field_size_limit(), 2**30))
    if declared := re.match(rb'"?sep=([\t -~])"?[,;\t]*\n', data, re.IGNORECASE):
        separator, data = separator or declared[1].decode(), data[declared.end() - 1 :]
    separator = "\t" if separator in ("tab", "\\t") else separator
    if separator is not None and (len(separator) != 1 or not separator.isascii() or separator in '"\n\r\0'):
        raise InputError(f"--separator takes one character, such as ';', or 'tab', not {separator!r}")
    sample = data[:CHUNK]
    present = [separator] if separator else [mark for mark in SEPARATORS if mark.encode() in sample] or [","]
    heads = {mark: head_of(_reader(sample, mark, strict=False)) for mark in present}

    def merit(mark: str) -> tuple[bool, int]:
        split = [row for row in heads[mark] if len(row) > 1]
        return any(map(known, split)), len(split)

    mark = max(present, key=merit) if len(present) > 1 else present[0]

    def fetch(positions: Sequence[int], start: int, width: int) -> Fetched:
        if len(data) >= grid.SMALL_BYTES:
            check_size(data.count(b"\n") if len(data) > 4 * grid.MOST_ROWS else 0, 0)
            columns = max(width, *map(len, heads[mark]))
            if fetched := _by_polars(data, mark, positions, _line(data, mark, start), width, columns):
                return fetched
        return encode_rows(_checked_rows(data, mark, start, width), positions)

    name = SEPARATORS.get(mark, f"text split at {mark!r}")
    return Grid(name, heads[mark], fetch, lambda row: f"line {_line(data, mark, row)}")


def _reader(data: bytes, separator: str, strict: bool) -> Any:
    lines = io.TextIOWrapper(io.BytesIO(data), "utf-8", "strict" if strict else "ignore", newline="")
    return csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict)


def _line(data: bytes, separator: str, row: int) -> int:
    """The line on which a row starts: a quoted cell may span several."""
    if b'"' not in data:
        return row + 1
    reader = _reader(data, separator, strict=False)
    next(islice(reader, row, row), None)
    return int(reader.line_num) + 1


def _checked_rows(data: bytes, separator: str, start: int, width: int) -> Iterator[list[str]]:
    reader, done = _reader(data, separator, strict=True), 0
    try:
        for index, row in enumerate(reader):
            if index >= start:
                if len(row) > width and (extra := "".join(row[width:]).strip(SPACES)):
                    raise InputError(
                        f"line {done + 1}: {extra[:60]!r} lies beyond the table's {width} columns. Put a "
                        f"value that contains {separator!r} in double quotes, or give the column a header"
                    )
                yield row
            done = reader.line_num
    except csv.Error as error:
        raise InputError(
            f"line {done + 1}: a double quote is not closed, or text follows it ({error}). "
            'Quote the whole cell, and write a quote inside it as ""'
        ) from None


def _by_polars(
    data: bytes, separator: str, positions: Sequence[int], line: int, width: int, columns: int
) -> Fetched | None:
    """None where the file is irregular, as polars names no lines and keeps a quote that follows a space."""
    import polars as pl

    mark = re.escape(separator).encode()
    if separator == " " or (b'"' in data and b' "' in data and re.search(b"[\n" + mark + b'] +"', data)):
        return None
    names = [f"c{position}" for position in range(columns)]
    # polars notices a row that is too long only when every column is used.
    filled = {name: pl.col(name).str.strip_chars(SPACES).ne("").fill_null(False) for name in names}
    unused = [filled[name] for position, name in enumerate(names[:width]) if position not in positions]
    state = pl.any_horizontal(unused or [pl.col("c0").is_null() & False]).cast(pl.UInt8)
    if columns > width:
        state += 2 * pl.any_horizontal(filled[name] for name in names[width:]).cast(pl.UInt8)
    try:
        frame = pl.scan_csv(
            data,
            has_header=False,
            separator=separator,
            skip_lines=line - 1,
            schema=dict.fromkeys(names, pl.String),
            missing_columns="insert",
        )
        fetched, states = encode_lazy(frame, [names[position] for position in positions], state)
    except (pl.exceptions.PolarsError, pl.exceptions.PanicException, OSError):
        return None
    return None if (states > 1).any() else (fetched, states > 0)
