"""A table with a result, or counts of results, in each row."""

from dataclasses import dataclass

import numpy as np

from rankbound.arrays import Array
from rankbound.reading.headers import Layout
from rankbound.reading.labels import FIRST, SECOND, TIE, read_first_won, read_winners
from rankbound.reading.names import Items, read_names
from rankbound.reading.numbers import NO, YES, has_no_value, read_flags, read_numbers
from rankbound.reading.options import ReadOptions
from rankbound.reading.rows import Rows, counted
from rankbound.reading.tally import Tally

MOST_GROUPED_ITEMS = 500
KINDS = {
    "first_wins": "counts of wins",
    "first_score": "scores",
    "first_won": "whether the first won",
    "winner": "two items and a winner",
    "first": "winners and losers",
}


@dataclass(frozen=True)
class Results:
    """Rows that no longer refer to the file, whose bytes can then be freed."""

    items: tuple[str, ...]
    first: Array
    second: Array
    home: Array
    counts: tuple[Array, ...]  # wins, losses and ties; bool where each row is one game
    source: str
    notes: list[str]


def read_results(rows: Rows, layout: Layout, options: ReadOptions) -> Results:
    roles = layout.roles
    _leave_unplayed(rows, layout, options.unplayed)
    items, sides = read_names(rows, ("first", "second"), options.case)
    numeric = ["first_score", "second_score", "first_wins", "second_wins", "count"]
    numeric += ["ties_column"] * ("first_wins" in roles)
    numbers = read_numbers(
        rows, {role: layout.name(role) for role in numeric if role in roles}, options.decimal
    )
    if "first_wins" in roles:
        counts = [
            numbers["first_wins"],
            numbers["second_wins"],
            numbers.get("ties_column", np.zeros(rows.size)),
        ]
    elif "first_score" in roles:
        one, two = numbers["first_score"], numbers["second_score"]
        counts = [one > two, one < two, one == two]
    else:
        if "winner" in roles:
            outcome = read_winners(rows, layout, items, sides, options.labels)
        elif "first_won" in roles:
            outcome = read_first_won(rows, layout.name("first_won"))
        else:
            outcome = np.full(rows.size, FIRST)
        if "ties_column" in roles:
            outcome[read_flags(rows, "ties_column", layout.name("ties_column"))] = TIE
        counts = [outcome == kind for kind in (FIRST, SECOND, TIE)]
    if "count" in roles:
        counts = [column * numbers["count"] if column.any() else column for column in counts]
    home, swap = _venues(rows, layout, items, sides)
    if swap.any():
        sides = [np.where(swap, *sides[::-1]), np.where(swap, *sides)]
        counts[:2] = np.where(swap, counts[1], counts[0]), np.where(swap, counts[0], counts[1])
    kind = next(text for role, text in KINDS.items() if role in roles)
    used = ", ".join(
        layout.name(role) for role in sorted(roles, key=lambda role: role not in ("first", "second"))
    )
    source = f"{kind} ({used}): {counted(rows.size, 'row')}"
    unused = [name for at, name in enumerate(layout.names) if name and at not in roles.values()]
    if unused:
        shown = ", ".join(repr(name[:30])[1:-1] for name in unused[:6])
        rows.notes.append(f"not used: {shown}" + f" and {len(unused) - 6} more" * (len(unused) > 6))
    return Results(items.names, sides[0], sides[1], home, tuple(counts), source, rows.notes)


def _leave_unplayed(rows: Rows, layout: Layout, rule: str | None) -> None:
    """Two blank scores are a fixture. A blank winner may as well be a draw, so it needs the option."""
    roles = [role for role in layout.roles if role.endswith(("score", "wins", "won", "winner"))]
    if not roles:
        return
    first, second = rows.columns["first"], rows.columns["second"]
    unplayed = np.ones(rows.size, bool)
    for role in roles:
        # NA and None can be winners' names.
        unplayed &= rows.columns[role].where((lambda cell: not cell) if role == "winner" else has_no_value)
    if not unplayed.any():
        return
    unplayed &= first.where(bool) & second.where(bool)
    if "ties_column" in layout.roles:
        unplayed &= rows.columns["ties_column"].where(
            lambda cell: cell.casefold() in NO or has_no_value(cell)
        )
    if rule == "skip" or (rule is None and "first_score" in roles):
        rows.skip(unplayed, "unplayed row")
        return
    rows.refuse(
        unplayed,
        lambda row: (
            f"{first[row]!r} against {second[row]!r} has no result in {layout.name(roles[0])!r}: "
            "fill it in, or leave out such rows with --unplayed skip"
        ),
    )


def _venues(rows: Rows, layout: Layout, items: Items, sides: list[Array]) -> tuple[Array, Array]:
    """The rows with a side at home, and those in which it is the second."""
    home, swap = np.full(rows.size, layout.venues), np.zeros(rows.size, bool)
    if "home" in layout.roles:
        column, name = rows.columns["home"], layout.name("home")
        if all(cell.casefold() in YES + NO and items.position(cell) < 0 for cell in column.values):
            home = read_flags(rows, "home", name)
            # "No" leaves open whether the second item was at home, unless another column says so.
            if "neutral" in layout.roles:
                home, swap = np.ones(rows.size, bool), ~home
            else:
                rows.notes.append(f"where {name!r} is false, nobody was at home")
        else:
            host = column.map(items.position, np.int32)
            swap = host == sides[1]
            home = swap | (host == sides[0])
            rows.refuse(
                ~home & column.where(lambda cell: cell.casefold() not in ("", "neutral")),
                lambda row: f"{name!r} is {column[row][:60]!r}, not one of the row's two items or 'neutral'",
            )
    if "neutral" in layout.roles:
        home &= ~read_flags(rows, "neutral", layout.name("neutral"))
    return home, swap


def tally_of(results: Results, format: str) -> Tally:
    """Among few items, one row for each first, second and venue, in that order."""
    first, second, home, size = results.first, results.second, results.home, len(results.items)
    if size <= MOST_GROUPED_ITEMS:
        slots = ((first * np.int32(size) + second) * np.int32(2) + home).astype(np.intp)
        used = np.bincount(slots, minlength=1).nonzero()[0]
        counts = [
            np.bincount(slots, part)[used] if part.any() else np.zeros(len(used)) for part in results.counts
        ]
        first, second = (side.astype(np.int32) for side in np.divmod(used // 2, max(size, 1)))
        home = used % 2 == 1
    else:
        # Zeros that are never written take no memory.
        counts = [np.asarray(part, float) if part.any() else np.zeros(len(part)) for part in results.counts]
    games = sum(part.sum() for part in counts)
    hosted = sum(part.sum(where=home) for part in counts) if home.any() else 0
    venues = f"{hosted:,.15g} with a home side, {games - hosted:,.15g} neutral" if hosted else "no venues"
    facts = f"{counted(games, 'game')}, {counted(size, 'item')}, {counted(counts[2].sum(), 'tie')}, {venues}"
    summary = "; ".join([f"Read {format} as {results.source}, {facts}", *results.notes])
    return Tally(
        results.items, first, second, home, counts[0], counts[1], counts[2], " ".join(summary.split())
    )
