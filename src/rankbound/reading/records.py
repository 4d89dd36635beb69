"""JSON Lines and JSON arrays."""

import io
import json
import re
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any

from rankbound.errors import InputError
from rankbound.reading import grid
from rankbound.reading.frames import columns_grid
from rankbound.reading.grid import (
    NESTED,
    Fetched,
    Grid,
    as_text,
    encode_lazy,
    encode_rows,
    grid_of_rows,
    head_of,
)

MOST_ARRAY_BYTES = 500 * 2**20
KEY_RECORDS = 1000
# A CSV file may well start with an item named [red] or {x}.
JSON_START = re.compile(rb'\s*(\{\s*["}]|\[\s*[{\[\]])')


def json_grid(data: bytes) -> Grid:
    # A first line that opens a record and does not close it starts one document, printed over many lines.
    if re.match(rb"\s*\{[^\n]*\}[ \t]*\n\s*\S", data):
        return _lines_grid(data)
    if len(data) > MOST_ARRAY_BYTES:
        raise InputError(f"one JSON document may have {MOST_ARRAY_BYTES >> 20} MB at most: use JSON Lines")
    document = _parse(data, 0)
    if isinstance(document, dict):
        if all(isinstance(column, list) for column in document.values()) and len(document) != 1:
            return columns_grid("JSON columns", document)
        if b"\n" not in data.strip():
            return _lines_grid(data)
        document = [document]
    if all(isinstance(record, list) for record in document):
        rows = [[as_text(cell) for cell in record] for record in document]
        return grid_of_rows("a JSON array", rows, lambda row: f"record {row + 1}", named=False)
    for number, record in enumerate(document, 1):
        if not isinstance(record, dict):
            raise InputError(f"record {number}: {str(record)[:60]!r} is not a JSON object")
    keys = list({key: None for record in document for key in record})
    rows = [keys, *([as_text(record.get(key)) for key in keys] for record in document)]
    return grid_of_rows("a JSON array", rows, lambda row: f"record {row or 1}", named=True)


def _parse(text: bytes, lines_before: int) -> Any:
    try:
        return json.loads(text.decode())
    except (ValueError, RecursionError) as error:
        line, cause = lines_before + getattr(error, "lineno", 1), getattr(error, "msg", error)
        raise InputError(f"line {line}: not valid JSON ({cause})") from None


def _lines(data: bytes) -> Iterator[tuple[int, bytes]]:
    return ((number, line) for number, line in enumerate(io.BytesIO(data), 1) if not line.isspace())


def _records(data: bytes) -> Iterator[dict[str, Any]]:
    for number, line in _lines(data):
        record = _parse(line.rstrip(), number - 1)
        if not isinstance(record, dict):
            raise InputError(f"line {number}: {str(record)[:60]!r} is not a JSON object")
        yield record


def _lines_grid(data: bytes) -> Grid:
    small = len(data) < grid.SMALL_BYTES
    sample = list(islice(_records(data), None if small else KEY_RECORDS))
    keys = list({key: None for record in sample for key in record})

    def fetch(positions: Sequence[int], start: int, width: int) -> Fetched:
        wanted = [keys[position] for position in positions]
        # polars would print a nested value as if it were a name.
        flat = not any(as_text(record.get(key)) == NESTED for record in sample for key in wanted)
        if flat and not small and (fetched := _by_polars(data, wanted)):
            return fetched
        rows = ([*(as_text(record.get(key)) for key in wanted), "filled"] for record in _records(data))
        return encode_rows(rows, range(len(wanted)))

    def place(row: int) -> str:
        return f"line {next(islice(_lines(data), max(row - 1, 0), None))[0]}"

    head = head_of([keys, *([record.get(key) for key in keys] for record in sample[: grid.HEAD_ROWS])])
    return Grid("JSON Lines", head, fetch, place, named=True, typed=True)


def _by_polars(data: bytes, keys: list[str]) -> Fetched | None:
    """None where polars refuses: it names no line, and rejects the NaN that Python writes."""
    import polars as pl

    try:
        frame = pl.scan_ndjson(data, schema=dict.fromkeys(keys, pl.String))
        return encode_lazy(frame, keys, pl.first().is_null() | True)
    except (pl.exceptions.PolarsError, pl.exceptions.PanicException, UnicodeError):
        return None
