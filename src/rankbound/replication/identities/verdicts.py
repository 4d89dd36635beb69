"""A verdict on each analytic statement of Alsan et al., from the numbers in the verification table."""

import math
import re
from collections.abc import Iterable, Mapping
from fractions import Fraction
from typing import NamedTuple, Self

from rankbound.replication.identities.statements import STATEMENTS, Statement


class _Row(NamedTuple):
    identity: str
    left: str
    right: str
    error: float
    tolerance: float
    passed: bool

    @classmethod
    def read(cls, row: Mapping[str, str]) -> Self:
        error, tolerance = float(row["error"]), float(row["tolerance"])
        passed = str(row["passed"]).lower() in ("true", "1")
        return cls(row["identity"], row["left"], row["right"], error, tolerance, passed)

    @property
    def met(self) -> bool:
        """Whether left = right, or left ≤ right, whichever way the row was expected to come out."""
        return self.error <= self.tolerance

    @property
    def as_expected(self) -> bool:
        return self.passed and not math.isnan(self.error) and self.met != self._has("≠>")

    @property
    def coherent(self) -> bool:
        """Whether the two sides bear out the error column."""
        try:
            left, right = Fraction(self.left), Fraction(self.right)
        except ValueError:
            return False
        gap = left - right if self._has("≤>") else abs(left - right)
        return not math.isnan(self.error) and self.met == (gap <= self.tolerance * max(abs(left), abs(right)))

    def _has(self, relations: str) -> bool:
        return re.search(f" [{relations}] ", self.identity) is not None


def judge(rows: Iterable[Mapping[str, str]]) -> list[tuple[str, str, str, str]]:
    """(id, claim, verdict, evidence) for each statement, from the table as `csv.DictReader` reads it."""
    table = list(map(_Row.read, rows))
    return [(f"A-{statement.id}", statement.claim, *_decide(statement, table)) for statement in STATEMENTS]


def _decide(statement: Statement, table: list[_Row]) -> tuple[str, str]:
    groups: list[list[_Row]] = []
    for starts in (statement.tested, statement.support, statement.tight):
        groups.append([])
        for start in filter(None, starts.split(" | ")):
            if not (found := [row for row in table if row.identity.startswith(start)]):
                return "inconclusive", f"The table has no row that starts with “{start}”."
            groups[-1] += found
    tested, support, tight = groups
    if failed := [row for row in support if not row.as_expected]:
        return "inconclusive", f"{len(failed)} of {len(support)} supporting rows fail. {_worst(failed)}"
    if broken := [row for row in tested + tight if not row.coherent]:
        return "inconclusive", f"The two sides of a row do not bear out its error. {_worst(broken)}"

    met = sum(row.met for row in tested)
    evidence = f"Holds if every row meets the paper's relation within tolerance: {met} of {len(tested)} do."
    backing = f" Supporting rows that pass: all {len(support)}." if support else ""
    if met < len(tested):
        if statement.if_false == "misprint":
            backing += (
                " They verify a repair, so it is a misprint, perhaps of the text conversion that we read."
            )
        return statement.if_false, f"{evidence} {_worst(tested)}{backing}"
    if slack := [row for row in tight if not row.met]:
        evidence += (
            f" Loose if it leaves a gap to the sharper form: it does in {len(slack)} of {len(tight)} rows."
        )
        return "loose", f"{evidence} {_worst(slack)}{backing}"
    return "holds", f"{evidence} {_worst(tested)}{backing}"


def _worst(rows: list[_Row]) -> str:
    row = max(rows, key=lambda row: row.error)
    return (
        f"Largest error {row.error:.2g} (tolerance {row.tolerance:.0e}) in “{row.identity}”: "
        f"{float(row.left):.6g} against {float(row.right):.6g}."
    )
