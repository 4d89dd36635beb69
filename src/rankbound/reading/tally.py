"""What a reader hands over."""

from dataclasses import dataclass

from rankbound.arrays import Array

MOST_ITEMS = 10_000_000
MOST_GAMES = 10**15  # in one row; float64 counts exactly up to 9e15


@dataclass(frozen=True)
class Tally:
    """Checked rows of results. A pair may recur, either way round."""

    items: tuple[str, ...]
    first: Array  # int32 positions in `items`
    second: Array
    home: Array  # bool: `first` played at home
    wins: Array  # float64, as seen from `first`
    losses: Array
    ties: Array
    summary: str  # one line: what was read, and how
