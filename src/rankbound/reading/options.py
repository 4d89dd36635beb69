"""What a user can say about a file. The command line and the workflow's config are made from these fields."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from typing import Any, Self

from rankbound.errors import InputError, one_of


def _option(text: str, metavar: str = "COLUMN", choices: tuple[str, ...] = ()) -> Any:
    metadata = {"help": text, "metavar": f"[{'|'.join(choices)}]" if choices else metavar, "choices": choices}
    return field(default=None, metadata=metadata)


def flag(name: str) -> str:
    """An option as the command line spells it."""
    return "--" + name.replace("_", "-")


@dataclass(frozen=True)
class ReadOptions:
    """Each is text, or None where the file speaks for itself. Metadata: `help`, `metavar`, `choices`."""

    first: str | None = _option("Column of the first item.")
    second: str | None = _option("Column of the second item.")
    winner: str | None = _option("Column of the winner: its name, its side (left, model_a, ...) or 'tie'.")
    loser: str | None = _option("Column of the loser's name.")
    first_won: str | None = _option("Column that is 1 if the first item won, 0 if it lost, 0.5 for a tie.")
    first_score: str | None = _option("Column of the first item's score; the higher score wins.")
    second_score: str | None = _option("Column of the second item's score.")
    first_wins: str | None = _option("Column of how often the first item won.")
    second_wins: str | None = _option("Column of how often the second item won.")
    ties_column: str | None = _option("Column of the number of ties; beside a winner, of yes or no.")
    count: str | None = _option("Column of how often the row's result occurred.")
    home: str | None = _option("Column of the home side; without --away, of which of the two was at home.")
    away: str | None = _option("Column of the away side.")
    neutral: str | None = _option("Column that is true where neither side was at home.")
    header: str | None = _option("Column names, with commas between, for a file that has none.", "NAMES")
    sheet: str | None = _option("Sheet of a workbook: its name, or its number from 1.", "SHEET")
    encoding: str | None = _option("Encoding of a text file that is not Unicode, such as cp1252.", "NAME")
    separator: str | None = _option("Character between the cells of a text file, or 'tab'.", "CHARACTER")
    decimal: str | None = _option(
        "Decimal mark, where 1.234 or 1,000 is unclear.", choices=("point", "comma")
    )
    case: str | None = _option("Keep or merge names that differ only in case.", choices=("keep", "merge"))
    labels: str | None = _option("What the winner column holds, where unclear.", choices=("names", "sides"))
    unplayed: str | None = _option("Skip or refuse the rows that have no result.", choices=("skip", "refuse"))

    @classmethod
    def of(cls, given: Mapping[str, Any]) -> Self:
        """Check keyword arguments. A number is taken as text, since YAML makes one of `sheet: 2`."""
        known = {option.name: option.metadata["choices"] for option in fields(cls)}
        for name, value in given.items():
            if name not in known:
                raise InputError(f"unknown option {flag(name)}: choose from {', '.join(map(flag, known))}")
            if value is not None and known[name]:
                one_of(flag(name), value, known[name])
            if isinstance(value, bool) or not isinstance(value, str | int | None):
                raise InputError(f"{flag(name)} takes text, not {value!r}")
        return cls(**{name: str(value) for name, value in given.items() if value is not None})


COLUMN_OPTIONS = tuple(
    option.name for option in fields(ReadOptions) if option.metadata["metavar"] == "COLUMN"
)
