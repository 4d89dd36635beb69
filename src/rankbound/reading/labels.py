"""A column that says who won: by name, by side, or as a tie."""

import numpy as np

from rankbound.arrays import Array
from rankbound.reading.headers import Layout, key
from rankbound.reading.names import Items, folded
from rankbound.reading.numbers import NO, YES, number
from rankbound.reading.rows import Rows

UNKNOWN, FIRST, SECOND, TIE = np.arange(4, dtype=np.int8)
TIE_WORDS = ("tie", "tied", "draw", "drawn", "equal", "tiebothbad", "bothbad", "tiebothgood", "bothgood")
SIDE_WORDS = (("left", "right"), ("first", "second"), ("modela", "modelb"))


def _keywords(layout: Layout, cells: list[str]) -> dict[str, np.int8]:
    headers = key(layout.name("first")), key(layout.name("second"))
    sides = [*SIDE_WORDS, *([("home", "away"), ("h", "a")] if layout.venues else [])]
    # A column of nothing but 1 may count the sides from 0.
    if layout.marks and (layout.marks != ("1", "2") or "0" not in cells):
        sides.append((layout.marks[0], layout.marks[1]))
    words = dict.fromkeys((*TIE_WORDS, *(["d"] if layout.venues else [])), TIE)
    for one, two in (*sides, headers):
        words |= {one: FIRST, two: SECOND}
    words.pop("", None)
    return words


def _word(cell: str) -> str:
    """-1 is not the side 1."""
    return key(cell) if cell[:1].isalpha() else cell


def read_winners(rows: Rows, layout: Layout, items: Items, sides: list[Array], labels: str | None) -> Array:
    """A label may be both a keyword and a name; the reading that fits every row then decides."""
    column = rows.columns["winner"]
    words = _keywords(layout, column.values)
    if "ties_column" in layout.roles:  # a row with no winner is still here only if it is marked as a tie
        words[""] = TIE
    by_word = column.map(lambda cell: words.get(_word(cell), UNKNOWN), np.int8)
    if by_word.all() and labels != "names" and all(items.position(cell) < 0 for cell in column.values):
        return by_word
    named = column.map(items.position, np.int32)
    by_name = (named == sides[0]) * FIRST + (named == sides[1]) * SECOND
    as_names = np.where((by_name == UNKNOWN) & (by_word == TIE), TIE, by_name)
    if labels:
        outcome = as_names if labels == "names" else by_word
    elif by_word.all() and not as_names.all():
        outcome = by_word
    else:
        # Where the column holds names, only an item called "tie" or the like is still in doubt.
        doubt = by_word == TIE if as_names.all() and not by_word.all() else by_word != UNKNOWN
        rows.refuse(
            doubt & (named >= 0) & (by_word != as_names) & (as_names != UNKNOWN),
            lambda row: (
                f"the winner {column[row]!r} is both an item's name and a word for a side or a tie: "
                "settle it with --labels names or --labels sides"
            ),
        )
        outcome = np.where((as_names == UNKNOWN) & (named < 0), by_word, as_names)

    def cause(row: int) -> str:
        label, (one, two) = column[row], (items.names[side[row]] for side in sides)
        hint = ""
        if folded(label) in (folded(one), folded(two)) and label not in (one, two):
            hint = "; --case merge ignores the case"
        elif label in ("0", "1"):
            hint = f"; if 1 means that the first item won and 0 that it lost, use --first-won {header!r}"
        known = f"{layout.name('first')!r}, {layout.name('second')!r} or 'tie'"
        return f"{header!r} is {label[:60]!r}, which is not {one!r}, {two!r}, {known}{hint}"

    header = layout.name("winner")
    rows.refuse(outcome == UNKNOWN, cause)
    return outcome


def read_first_won(rows: Rows, name: str) -> Array:
    column = rows.columns["first_won"]
    meanings: dict[str | float, np.int8] = {1: FIRST, 0: SECOND, 0.5: TIE, "0,5": TIE, "½": TIE, "x": UNKNOWN}
    for words, meaning in ((YES, FIRST), (NO, SECOND), (TIE_WORDS, TIE)):
        meanings = dict.fromkeys(words, meaning) | meanings
    meanings[""] = UNKNOWN
    outcome = column.map(
        lambda cell: meanings.get(cell.casefold(), meanings.get(number(cell, "."), UNKNOWN)), np.int8
    )
    rows.refuse(
        outcome == UNKNOWN,
        lambda row: (
            f"{name!r} is {column[row][:60]!r}, not 1 (the first item won), 0 (it lost) or 0.5 (a tie)"
        ),
    )
    return outcome
