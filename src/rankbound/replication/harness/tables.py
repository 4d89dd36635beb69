"""Result tables: CSV files, each with a record of its length so that a truncated one is noticed."""

import csv
import io
import math
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from rankbound.arrays import Array
from rankbound.errors import InputError, RankboundError
from rankbound.files import write_text


class Row(NamedTuple):
    panel: str
    series: str
    x: float
    y: float
    se: float = 0.0


class Curve(NamedTuple):
    x: Array
    y: Array
    se: Array


Table = dict[str, dict[str, Curve]]  # by panel, then series


def length_file(path: str | Path) -> Path:
    return Path(path).parent / "lengths" / Path(path).stem


def as_csv(header: Sequence[str], rows: Iterable[Sequence[Any]]) -> str:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows([header, *rows])
    return text.getvalue()


def write_csv(path: str | Path, header: Sequence[str], rows: Sequence[Sequence[Any]]) -> None:
    length_file(path).parent.mkdir(exist_ok=True)
    write_text(length_file(path), f"{len(rows)}\n")
    write_text(path, as_csv(header, rows))


def read_csv(path: str | Path, counted: bool = True) -> list[dict[str, str]]:
    """`counted` is False for the reference tables, which git looks after."""
    text = Path(path).read_text(encoding="utf-8", errors="replace")
    rows = list(csv.DictReader(io.StringIO(text)))
    if not text.endswith("\n") or (
        counted and length_file(path).read_text(encoding="utf-8") != f"{len(rows)}\n"
    ):
        raise damaged(path)
    return rows


def damaged(path: str | Path) -> InputError:
    return InputError(f"{path} is truncated or damaged: delete it and run again, and it will be rebuilt")


def write_rows(path: str | Path, rows: Iterable[Row]) -> None:
    plain = [Row(row.panel, row.series, float(row.x), float(row.y), float(row.se)) for row in rows]
    for row in plain:
        if not math.isfinite(row.x + row.y + row.se):
            raise RankboundError(f"{path} would hold a number that is not finite: {row}")
    write_csv(path, Row._fields, plain)


def read_rows(path: str | Path, counted: bool = True) -> list[Row]:
    records = read_csv(path, counted)
    try:
        rows = [
            Row(row["panel"], row["series"], float(row["x"]), float(row["y"]), float(row["se"]))
            for row in records
        ]
    except (KeyError, TypeError, ValueError) as error:
        raise damaged(path) from error
    if not all(math.isfinite(row.x + row.y + row.se) for row in rows):
        raise damaged(path)
    return rows


def table_of(rows: Iterable[Row]) -> Table:
    points: dict[str, dict[str, list[tuple[float, float, float]]]] = {}
    for row in rows:
        points.setdefault(row.panel, {}).setdefault(row.series, []).append((row.x, row.y, row.se))
    return {
        panel: {name: Curve(*np.array(sorted(curve)).T) for name, curve in series.items()}
        for panel, series in points.items()
    }
