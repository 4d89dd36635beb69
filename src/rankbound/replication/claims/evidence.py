"""Estimates from a run's tables, and the rule that turns them into verdicts."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.special import stdtrit

from rankbound.replication.harness.tables import Table
from rankbound.replication.harness.trials import Summary

VERDICTS = ("refuted", "loose", "misprint", "inconclusive", "holds")
ROUNDING = 1e-9  # exact values this close are equal

Point = tuple[str, float]  # series and x


class Claim(NamedTuple):
    id: str
    paper: str
    claim: str
    verdict: str
    evidence: str


class Estimate(NamedTuple):
    value: float
    se: float = 0.0
    trials: float = math.inf

    def over(self, other: "Estimate") -> "Estimate":
        """The ratio to an estimate from another panel. Relative errors are added, which is safe at any correlation."""
        ratio = self.value / other.value
        return Estimate(
            ratio, self.se / other.value + ratio * other.se / other.value, min(self.trials, other.trials)
        )


@dataclass(frozen=True)
class Results:
    tables: Mapping[str, Table]  # by figure
    summaries: Mapping[str, Summary]  # by figure, where it has one
    confidence: float
    least_trials: int
    margin: float

    def xs(self, figure: str, panel: str) -> list[float]:
        return next(iter(self.tables[figure][panel].values())).x.tolist()

    def product(self, figure: str, panel: str, *factors: tuple[float, str, Sequence[float]]) -> Estimate:
        """Π (mean of a series over some x)^power, for factors (power, series, xs), with its paired error."""
        value, slopes = 1.0, dict[Point, float]()
        for power, series, xs in factors:
            total = sum(self._at(figure, panel, (series, x))[0] for x in xs)
            if total <= 0:  # a count that no trial raised above zero
                return Estimate(1.0, math.inf, 0)
            value *= (total / len(xs)) ** power
            for x in xs:
                slopes[series, x] = slopes.get((series, x), 0) + power / total
        error = self.combination(figure, panel, slopes)
        return Estimate(value, value * error.se, error.trials)

    def ratio(self, figure: str, panel: str, top: str, bottom: str, xs: Sequence[float]) -> Estimate:
        return self.product(figure, panel, (1, top, xs), (-1, bottom, xs))

    def combination(self, figure: str, panel: str, weights: Mapping[Point, float]) -> Estimate:
        """A weighted sum of points. Its error comes from their covariance across trials, so it is paired."""
        values, errors = np.array([self._at(figure, panel, point) for point in weights]).T
        vector, summary = np.array(list(weights.values())), self.summaries.get(figure, {})
        # A few trials can all agree, so a standard error of 0 does not make a point exact.
        measured = summary[panel].points if panel in summary else []
        if not errors.any() and not any(point in measured for point in weights):
            return Estimate(float(vector @ values))
        variance, trials = (
            float((np.abs(vector) @ errors) ** 2),
            min(each.trials for each in summary.values()),
        )
        simulated = [point for point, error in zip(weights, errors, strict=True) if error]
        if panel in summary and set(simulated) <= set(summary[panel].points):
            at, used = [summary[panel].points.index(point) for point in simulated], vector[errors > 0]
            variance = used @ summary[panel].covariance[np.ix_(at, at)] @ used
        return Estimate(float(vector @ values), math.sqrt(max(variance, 0)), trials)

    def value(self, figure: str, panel: str, series: str, x: float) -> Estimate:
        return self.combination(figure, panel, {(series, x): 1})

    def within(self, estimates: Iterable[Estimate], low: float = -math.inf, high: float = math.inf) -> str:
        """Holds if every interval lies in the range; refuted if one lies outside it, allowing for their number."""
        found = list(estimates)
        if not found or any(estimate.trials < self.least_trials for estimate in found):
            return "inconclusive"
        if any(
            e.value + self._reach(e, len(found)) < low or e.value - self._reach(e, len(found)) > high
            for e in found
        ):
            return "refuted"
        inside = all(low <= e.value - self._reach(e) and e.value + self._reach(e) <= high for e in found)
        return "holds" if inside else "inconclusive"

    def above_one(self, ratios: Iterable[Estimate]) -> str:
        """Equality is inconclusive: it means that the settings made the two things the same."""
        found = list(ratios)
        verdict = self.within(found, low=1 - ROUNDING)
        return (
            "inconclusive"
            if verdict == "holds" and self.within(found, low=1 + ROUNDING) != "holds"
            else verdict
        )

    def about_one(self, ratios: Iterable[Estimate]) -> str:
        return self.within(ratios, 1 / self.margin, self.margin)

    def show(self, *estimates: Estimate) -> str:
        """One estimate with its interval, or the smallest and the largest of several."""
        ends = dict.fromkeys((min(estimates), max(estimates)))
        return " to ".join(
            _plain(e.value, 4) + (f" ± {_plain(self._reach(e), 2)}" if e.se else "") for e in ends
        )

    def _reach(self, estimate: Estimate, tests: int = 1) -> float:
        if not 0 < estimate.se < math.inf:
            return estimate.se
        return float(estimate.se * stdtrit(estimate.trials - 1, 1 - (1 - self.confidence) / 2 / tests))

    def _at(self, figure: str, panel: str, point: Point) -> tuple[float, float]:
        curve = self.tables[figure][panel][point[0]]
        place = curve.x.tolist().index(point[1])
        return float(curve.y[place]), float(curve.se[place])


def preamble(confidence: float, least_trials: int) -> str:
    return (
        "We read both papers as text conversions, without their figures. So we compare with the authors'"
        " captions and prose, not their curves, and a misprint may be the conversion's. Where a paper leaves"
        f" a setting open, the verdict is for our choice of it. A ± is a {100 * confidence:g}% interval,"
        " paired across trials. A verdict is inconclusive if an interval straddles its criterion, or rests"
        f" on fewer than {least_trials} trials."
    )


def all_of(*verdicts: str) -> str:
    return min(verdicts, key=VERDICTS.index)


def negated(verdict: str) -> str:
    return {"holds": "refuted", "refuted": "holds"}.get(verdict, verdict)


def _plain(value: float, digits: int) -> str:
    return f"{value:,.0f}" if 10 ** (digits - 1) <= abs(value) < 1e9 else f"{value:.{digits}g}"
