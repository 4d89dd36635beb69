"""What Aftab et al. report of their schedulers."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

from rankbound.replication.claims.evidence import Claim, Estimate, Results, all_of, negated

SKILLS, RANKING, BEST = (f"information: {goal}" for goal in ("skills", "ranking", "best"))


@dataclass(frozen=True)
class _Figure:
    """One figure's curves. A part is a range of the tournament, such as (0, 0.25) for its first quarter."""

    results: Results
    number: int

    @property
    def where(self) -> tuple[str, str]:
        name = f"mi_fig{self.number}"
        return name, next(iter(self.results.tables[name]))

    def part(self, low: float = 0, high: float = 1) -> list[float]:
        xs = self.results.xs(*self.where)
        return [x for x in xs if low * xs[-1] < x <= high * xs[-1]]

    def lead(self, better: str, worse: str, low: float = 0, high: float = 1) -> Estimate:
        """Above 1 where `better` is indeed better."""
        order = (better, worse) if self.number == 4 else (worse, better)
        return self.results.ratio(*self.where, *order, self.part(low, high))

    def miss_rate(self, series: str) -> Estimate:
        """Figure 4 shows successes; its error is their complement."""
        hits = self.results.product(*self.where, (1, series, self.part()))
        return hits._replace(value=max(1 - hits.value, 1e-12))

    def ordering(self, better: str, worse: str) -> tuple[str, str, str, str]:
        lead, measure = self.lead(better, worse), self.where[1]
        slug = "-beats-".join(name.replace("information: ", "mi-") for name in (better, worse))
        return (
            f"fig{self.number}-{slug}",
            f"In {measure}, “{better}” does better than “{worse}”.",
            self.results.above_one([lead]),
            (
                "Holds if it leads by a factor above 1, averaged along the tournament:"
                f" {self.results.show(lead)}."
            ),
        )

    def closeness(self) -> tuple[str, str, str, str]:
        lead = self.lead(SKILLS, "heuristic")
        return (
            f"fig{self.number}-heuristic-close",
            f"In {self.where[1]}, the heuristic is very close to mutual information.",
            self.results.about_one([lead]),
            (
                "Holds if their ratio, averaged along the tournament, is within a factor"
                f" {self.results.margin}: {self.results.show(lead)}."
            ),
        )

    def constant_ratio(self, ours: str, other: str) -> tuple[str, str, str, str]:
        middle, late, results = self.part(0.25, 0.5), self.part(0.75), self.results
        drift = results.product(
            *self.where, (1, ours, late), (-1, other, late), (-1, ours, middle), (1, other, middle)
        )
        before, after = (results.ratio(*self.where, ours, other, xs) for xs in (middle, late))
        return (
            f"fig{self.number}-constant-ratio-{other.replace('information: ', 'mi-')}",
            f"In {self.where[1]}, the ratio of “{ours}” to “{other}” settles at a constant below one.",
            all_of(results.about_one([drift]), results.within([after], high=1)),
            (
                f"Holds if it is below 1 in the last quarter, and within a factor {results.margin} of its"
                f" value in the second: it goes from {results.show(before)} to {results.show(after)}, a"
                f" factor of {results.show(drift)}."
            ),
        )


def claims(results: Results) -> Iterator[Claim]:
    for topic in (_skills, _order_and_best, _remarks):
        for name, *rest in topic(results):
            yield Claim(f"B-{name}", "B", *rest)


def _skills(results: Results) -> Iterator[tuple[str, str, str, str]]:
    mse, divergence = _Figure(results, 1), _Figure(results, 2)
    for figure in (mse, divergence):
        yield figure.ordering(SKILLS, "random")
        yield figure.ordering("heuristic", "random")
        yield figure.closeness()
        early = [figure.lead(SKILLS, other, high=0.25) for other in ("heuristic", "random")]
        yield (
            f"fig{figure.number}-faster-start",
            f"In {figure.where[1]}, mutual information learns faster in the beginning.",
            results.above_one(early),
            f"Holds if it leads both others over the first quarter: by {results.show(*early)} times.",
        )
        weights = {
            (series, x): sign * turn / len(xs)
            for turn, xs in ((1, figure.part(high=0.25)), (-1, figure.part(0.75)))
            for sign, series in ((1, "random"), (-1, SKILLS))
            for x in xs
        }
        shrinkage = results.combination(*figure.where, weights)
        yield (
            f"fig{figure.number}-gap-shrinks",
            f"In {figure.where[1]}, the differences become less prominent later.",
            results.within([shrinkage], low=0),
            (
                "Holds if the gap to random is wider in the first quarter than in the last: by"
                f" {results.show(shrinkage)}. This is the absolute gap, as the paper's next sentence has the ratio"
                f" settle at a constant; random's error is {results.show(figure.lead(SKILLS, 'random', high=0.25))}"
                f" times as high at first, and {results.show(figure.lead(SKILLS, 'random', 0.75))} times at last."
            ),
        )
    yield divergence.ordering(SKILLS, "heuristic")
    yield mse.constant_ratio(SKILLS, "random")
    quarters = [mse.lead(SKILLS, "heuristic", quarter / 4, (quarter + 1) / 4) for quarter in range(4)]
    yield (
        "fig1-curves-cross",
        "In MSE, the heuristic is better in some regions and mutual information in others.",
        all_of(negated(results.within(quarters, low=1)), negated(results.within(quarters, high=1))),
        (
            "Holds if each leads in some quarter of the tournament: heuristic ÷ information is"
            f" {', '.join(map(results.show, quarters))}. The paper gives neither its heuristic's parameters"
            " nor its number of players."
        ),
    )


def _order_and_best(results: Results) -> Iterator[tuple[str, str, str, str]]:
    mse, inversions, named, distance = (_Figure(results, number) for number in (1, 3, 4, 5))
    for other in ("random", "heuristic", SKILLS):
        yield inversions.ordering(RANKING, other)
        yield named.ordering(BEST, other)
        yield distance.ordering(BEST, other)
        yield distance.constant_ratio(BEST, other)
    yield inversions.constant_ratio(RANKING, "random")
    leads = [
        mse.lead(SKILLS, "heuristic"),
        inversions.lead(RANKING, "heuristic"),
        named.miss_rate("heuristic").over(named.miss_rate(BEST)),
    ]
    for name, claim, before, after in [
        (
            "fig3-more-pronounced",
            "The gain from mutual information is more pronounced for the ranking than for the skills.",
            leads[0],
            leads[1],
        ),
        (
            "fig4-more-pronounced",
            "The gain is more pronounced still for the best player.",
            leads[1],
            leads[2],
        ),
    ]:
        evidence = (
            f"Holds if the heuristic's error over its own grows: from {results.show(before)} to"
            f" {results.show(after)} times."
        )
        yield name, claim, results.above_one([after.over(before)]), evidence
    falls = [
        results.product(*figure.where, (1, series, figure.part(0.25, 0.5)), (-1, series, figure.part(0.75)))
        for figure in (mse, distance)
        for series in results.tables[figure.where[0]][figure.where[1]]
    ]
    yield (
        "fig5-errors-fall",
        "The error keeps falling under every scheduler (all estimators are consistent).",
        results.above_one(falls),
        (
            "Holds if each curve of Figures 1 and 5 is higher in the second quarter than in the last: by"
            f" {results.show(*falls)} times. A finite simulation cannot show the limit itself."
        ),
    )


def _remarks(results: Results) -> Iterator[tuple[str, str, str, str]]:
    def divergence(true: float, estimate: float) -> float:
        return true * math.log(true / estimate) + (1 - true) * math.log((1 - true) / (1 - estimate))

    penalty = Estimate(divergence(0.1, 0.01) / divergence(0.59, 0.5))
    yield (
        "fig2-overconfidence",
        "The KL divergence penalises an estimate of 1% for 10% more than one of 50% for 59%.",
        results.above_one([penalty]),
        f"Holds if the ratio of the two is above 1: it is {results.show(penalty)}.",
    )
    where = ("beyond_sampling", "effective share of samples")
    shares = [results.product(*where, (1, series, results.xs(*where))) for series in (SKILLS, RANKING, BEST)]
    yield (
        "sampling-proposal",
        "The iterated Gaussian proposal of Appendix B is closely matched to the posterior.",
        results.within(shares, low=0.5),
        (
            "Holds if on average over half the samples are effective, under each goal: the share is"
            f" {results.show(*shares)}. That is with our restart when the weights collapse, which the paper"
            " does not describe."
        ),
    )
