"""Which column plays which role. Roles are named as the options are."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

from rankbound.errors import InputError, listing
from rankbound.reading.grid import tidy
from rankbound.reading.options import COLUMN_OPTIONS, ReadOptions, flag

VENUE_MARKS = (("home", "away"), ("home", "visitor"), ("home", "visiting"))
MARKS = (("left", "right"), ("first", "second"), ("a", "b"), ("1", "2"), ("i", "j"))
ITEM_WORDS = ("", "model", "player", "team", "item", "condition", "option", "system", "name", "stimulus")
SCORE_WORDS = ("score", "goals", "points", "pts", "runs")
WIN_WORDS = ("wins", "win", "won")
NAMES = {
    "winner": ("winner", "winnername", "winningteam"),
    "loser": ("loser", "losername", "losingteam"),
    "label": ("label", "result", "outcome", "choice", "preference", "preferred", "chosen", "selected"),
    "first_won": ("isaselected", "firstwon", "awon", "leftwon", "homewon"),
    "ties_column": ("ties", "tie", "tied", "draws", "draw", "drawn", "istie", "isdraw", "tij", "winnertie"),
    "count": ("count", "counts", "n", "weight", "freq", "frequency", "times"),
    "neutral": ("neutral", "isneutral", "neutralsite", "neutralvenue", "neutralground"),
    "home": ("home", "athome", "ishome", "firstathome"),
}
WIN_PAIRS = (("wins", "losses"), ("won", "lost"), ("wij", "wji"), ("winnermodela", "winnermodelb"))
PARTNERS = (("first", "second"), ("first_score", "second_score"), ("first_wins", "second_wins"))
OUTCOMES = ("first_wins", "winner", "first_won", "first_score")
ADVICE = (
    "Name the columns with --winner and --loser; or with --first and --second (or --home and --away) and "
    "one of --winner, --first-won, --first-score and --second-score, --first-wins and --second-wins"
)
Pair = tuple[str, str]


def key(name: str) -> str:
    """`Home Team`, `home.team` and `homeTeam` are one header."""
    return re.sub(r"[\W_]", "", name.casefold())


@cache
def _pairs(marks: tuple[Pair, ...], words: tuple[str, ...]) -> dict[Pair, Pair]:
    """Headers such as (score_a, score_b) and (a_score, b_score), each with its marks."""
    before = {(word + one, word + two): (one, two) for one, two in marks for word in words}
    return before | {(one + word, two + word): (one, two) for one, two in marks for word in words}


@dataclass(frozen=True)
class Layout:
    names: Sequence[str]  # the whole header
    roles: dict[str, int]  # with no role in OUTCOMES, `first` is the winner
    venues: bool = False  # `first` is the home side
    marks: tuple[str, ...] = ()  # what tells the two items' headers apart, such as ("a", "b")

    def name(self, role: str) -> str:
        return self.names[self.roles[role]]


class Header:
    """A row that may be the header."""

    def __init__(self, names: Sequence[str], options: ReadOptions) -> None:
        self.names, self.keys = names, [key(name) for name in names]
        self.given = {role: name for role in COLUMN_OPTIONS if (name := getattr(options, role)) is not None}
        self.roles: dict[str, int] = {}

    def layout(self) -> Layout:
        """The roles of a table of results; an InputError says what is missing."""
        venues, marks = self._sides()
        roles = self.roles
        if marks is not None:
            self._outcome(marks, venues)
        if "loser" in roles:
            raise InputError("--loser goes with --winner alone, not with --first and --second")
        if "first_wins" not in roles:
            self._single("count", NAMES["count"] + (("wins", "games") if marks is None else ()))
        if "first_score" not in roles:
            self._single("ties_column", NAMES["ties_column"])
        elif "ties_column" in roles:
            raise InputError("--ties-column does not go with scores: equal scores are a tie")
        plural = "ties_column" in roles and self.keys[roles["ties_column"]].endswith("s")
        if plural and "count" in roles and "first_wins" not in roles:
            raise InputError("a count of ties goes with --first, --second, --first-wins and --second-wins")
        if not venues:
            self._single("home", NAMES["home"])
        if venues or "home" in roles:
            self._single("neutral", NAMES["neutral"])
        return Layout(self.names, roles, venues or ("neutral" in roles and "home" not in roles), marks or ())

    def pair(self) -> Layout:
        """The two items' columns alone."""
        self._sides()
        return Layout(self.names, {role: self.roles[role] for role in ("first", "second")})

    def _sides(self) -> tuple[bool, tuple[str, ...] | None]:
        """Whether the first side is at home, and the sides' marks: None for a winner and a loser."""
        roles = self.roles
        for role, name in self.given.items():
            roles[role] = self._named(role, name)
        if venues := "away" in roles:
            if "home" not in roles or "first" in roles:
                raise InputError("--away goes with --home, in place of --first and --second")
            roles["first"], roles["second"] = roles.pop("home"), roles.pop("away")
        for one, two in PARTNERS:
            if (one in roles) != (two in roles):
                raise InputError(f"{flag(one)} and {flag(two)} go together")
        known = _pairs(MARKS + VENUE_MARKS, ITEM_WORDS) | {
            (word, "opponent"): ("first", "second") for word in ("player", "team", "item", "model")
        }
        if "first" in roles or ("loser" not in roles and self._both("first", "second", list(known))):
            found = self.keys[roles["first"]], self.keys[roles["second"]]
            marks = known.get(found) or known.get(found[::-1], ())[::-1]
            return venues or marks in VENUE_MARKS, marks
        if not (self._single("winner", NAMES["winner"]) and self._single("loser", NAMES["loser"])):
            raise InputError(f"no two columns of items among {listing(self.names)}. {ADVICE}")
        roles["first"], roles["second"] = roles.pop("winner"), roles.pop("loser")
        if any(role in roles for role in OUTCOMES):
            raise InputError("scores and counts of wins go with --first and --second, not with a loser")
        if "wins" in self.keys and "losses" in self.keys and "count" not in roles:
            self._both("first_wins", "second_wins", WIN_PAIRS)
        return False, None

    def _outcome(self, marks: tuple[str, ...], venues: bool) -> None:
        chosen = [flag(role) for role in OUTCOMES if role in self.roles]
        if len(chosen) > 1:
            raise InputError(f"{' and '.join(chosen)} each give the result: use one")
        own = (self.keys[self.roles["first"]], self.keys[self.roles["second"]])
        # score_a says nothing of which side is at home, nor of columns that the user put in another order.
        usual = (*VENUE_MARKS, ("first", "second")) if venues else MARKS if marks in MARKS else ()
        fitting = (own, *usual, *([(marks[0], marks[1])] if marks else []))
        scores = [*_pairs(fitting, SCORE_WORDS), ("score", "opponentscore")]
        if not (
            chosen
            or self._both("first_wins", "second_wins", [*_pairs(fitting, WIN_WORDS), *WIN_PAIRS])
            or self._single("winner", NAMES["winner"])
            or ((marks in MARKS or venues) and self._single("first_won", NAMES["first_won"]))
            or self._both("first_score", "second_score", scores)
            or self._single("winner", NAMES["label"])
        ):
            raise InputError(f"no column of results among {listing(self.names)}. {ADVICE}")

    def _named(self, role: str, name: str) -> int:
        found = [at for at, cell in enumerate(self.names) if cell == tidy(name)]
        found = found or [at for at, cell in enumerate(self.keys) if cell and cell == key(name)]
        if len(found) != 1:
            amount = "more than one" if found else "none"
            raise InputError(f"{flag(role)} {name!r} matches {amount} of the columns {listing(self.names)}")
        if found[0] in self.roles.values():
            raise InputError(f"{flag(role)} and another option both name the column {name!r}")
        return found[0]

    def _free(self, keys: Sequence[str]) -> list[int]:
        return [at for at, cell in enumerate(self.keys) if cell in keys and at not in self.roles.values()]

    def _single(self, role: str, keys: Sequence[str]) -> bool:
        if role not in self.roles and (found := self._free(keys)):
            self._assign(role, found)
        return role in self.roles

    def _both(self, one: str, two: str, pairs: Sequence[Pair]) -> bool:
        free = {cell for at, cell in enumerate(self.keys) if at not in self.roles.values()}
        found = [pair for pair in pairs if pair[0] in free and pair[1] in free]
        if found:
            self._assign(one, self._free([pair[0] for pair in found]))
            self._assign(two, self._free([pair[1] for pair in found]))
        return bool(found)

    def _assign(self, role: str, found: list[int]) -> None:
        if len(found) != 1:
            names = listing(self.names[at] for at in found)
            raise InputError(f"the columns {names} could each be {flag(role)}: name one, or rename the other")
        self.roles[role] = found[0]


def is_header(row: list[str], options: ReadOptions) -> bool:
    try:
        Header(row, options).pair()
    except InputError:
        return False
    return True
