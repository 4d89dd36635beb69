"""What Alsan et al. say of their bounds: that they are valid, tight, and how they move with n, p and θ."""

import itertools
import math
from collections.abc import Iterator

import numpy as np

from rankbound.replication.claims.evidence import Claim, Estimate, Results, all_of, negated


def claims(results: Results) -> Iterator[Claim]:
    for topic in (_validity, _tightness, _phase_transition, _home_advantage):
        for name, *rest in topic(results):
            yield Claim(f"A-{name}", "A", *rest)


def risk_over(results: Results, bound: str, risk: str = "true risk of skills") -> list[Estimate]:
    """On every graph, size and budget of beyond_topology."""
    table = results.tables["beyond_topology"]
    return [
        results.value("beyond_topology", panel, graph, x).over(
            results.value("beyond_topology", panel.replace(risk, bound), graph, x)
        )
        for panel in table
        if panel.startswith(risk)
        for graph, curve in table[panel].items()
        for x in curve.x
    ]


def _validity(results: Results) -> Iterator[tuple[str, str, str, str]]:
    home = "skills, home advantage"
    hosted = [
        results.ratio("beyond_risk", home, "true risk", "Theorem 4", [x])
        for x in results.xs("beyond_risk", home)
    ]
    for name, claim, ratios in [
        ("theorem-2", "Theorem 2 bounds the Bayes risk from below.", risk_over(results, "Theorem 2")),
        (
            "theorem-3",
            "Theorem 3, the BCRB, bounds the Bayes risk from below (with the sign of T3 repaired).",
            risk_over(results, "BCRB"),
        ),
        ("theorem-4", "Theorem 4 bounds the Bayes risk with home advantage from below.", hosted),
    ]:
        evidence = (
            f"Holds if true risk ÷ bound is above 1 on all {len(ratios)} designs: it is"
            f" {results.show(*ratios)}."
        )
        yield f"risk-{name}", claim, results.above_one(ratios), evidence

    exponents, settled = list[Estimate](), True
    for series, (x, y, _) in results.tables["beyond_rate"]["Theorem 2"].items():
        slopes = -np.diff(np.log(y)) / np.diff(np.log(x)) / (float(series.split()[-1]) / 2)
        exponents += map(Estimate, slopes[-1:])
        settled &= len(slopes) > 1 and abs(slopes[-1] - slopes[-2]) < 0.01
    yield (
        "rate",
        "The bound of Theorem 2 decays as n^(−r/2).",
        results.within(exponents if settled else [], 0.99, 1.01),
        (
            "Holds if the exponent at the largest budgets has settled within 1% of r/2: it is"
            f" {results.show(*exponents or [Estimate(0)])} times that. This is the bound's rate; the true"
            " risk of the skills stops at a floor."
        ),
    )


def _tightness(results: Results) -> Iterator[tuple[str, str, str, str]]:
    (panel,) = results.tables["fig1"]
    xs = results.xs("fig1", panel)
    gaps = [results.ratio("fig1", panel, "BCRB", "Theorem 2", [x]) for x in xs]
    found = f"BCRB ÷ Theorem 2 is {results.show(*gaps)}."
    yield (
        "fig1-order",
        "The information-theoretic bound is below the BCRB.",
        results.above_one(gaps),
        f"Holds if so at every budget: {found}",
    )
    yield (
        "fig1-negligible",
        "At k = 100 the difference between the two bounds is negligible.",
        results.about_one(gaps),
        f"Holds if they are within a factor {results.margin}: {found}",
    )

    def closing(figure: str, panel: str, error: str) -> tuple[str, str]:
        first, *_, last = ([x] for x in results.xs(figure, panel) * 2)
        change = results.product(
            figure, panel, (1, error, first), (-1, "BCRB", first), (-1, error, last), (1, "BCRB", last)
        )
        ends = (
            f"{results.show(results.ratio(figure, panel, error, 'BCRB', x))} at n = {x[0]:,.0f}"
            for x in (first, last)
        )
        return (
            results.above_one([change] if first != last else []),
            f"{error} ÷ BCRB goes from {' to '.join(ends)}",
        )

    (on_skills, skills), (on_shares, shares) = (
        closing("fig1", panel, f"EM against {truth}") for truth in ("skills", "shares")
    )
    yield (
        "fig1-em-approaches",
        "EM's error approaches the bounds as n grows.",
        negated(all_of(negated(on_skills), negated(on_shares))),
        (
            f"Holds if the ratio falls on either reading of EM's error. {skills}; {shares}. On a linear scale"
            " the error against the shares would seem to meet the bounds, as all three tend to 0."
        ),
    )
    verdict, risk = closing("beyond_risk", "skills", "true risk")
    tight = [Estimate(1).over(ratio) for ratio in risk_over(results, "van Trees for skills")]
    yield (
        "risk-tight",
        "The bounds are increasingly tight as n → ∞.",
        verdict,
        (
            f"Holds if the ratio to the larger bound falls: {risk}. Comparisons say nothing of the skills'"
            " scale, so the risk has a floor. Van Trees' inequality in the log-skills reaches"
            f" {results.show(*tight)} of the risk on all designs."
        ),
    )


def _phase_transition(results: Results) -> Iterator[tuple[str, str, str, str]]:
    def transition(panel: str) -> tuple[str, str]:
        steps = [(a, b) for a, b in itertools.pairwise(results.xs("fig4", panel)) if a >= 0.5 and b <= 2]
        if not steps:
            return "inconclusive", "No two edge probabilities lie within a factor 2 of the threshold."
        slopes = {}
        for size in sorted(results.tables["fig4"][panel], key=lambda name: int(name.split()[-1])):
            drops = (
                (results.product("fig4", panel, (1, size, [a]), (-1, size, [b])), math.log(b / a))
                for a, b in steps
            )
            slopes[size] = [
                Estimate(math.log(e.value) / span, e.se / e.value / span, e.trials) for e, span in drops
            ]
        steepest = ", ".join(f"{results.show(max(found))} at {size}" for size, found in slopes.items())
        verdicts = {negated(results.within(found, high=1)) for found in slopes.values()}
        return (
            verdicts.pop() if len(verdicts) == 1 else "inconclusive",
            (
                "We call it a transition if the bound falls faster than 1/p somewhere within a factor 2 of the"
                " threshold, and give a verdict only if all k agree. The steepest exponent there is"
                f" {steepest}. It depends on the games for each item, so the verdict is for these sizes and this"
                " budget only; the paper gives no n, k or criterion."
            ),
        )

    yield (
        "fig4-bcrb-transition",
        "The BCRB shows a phase transition where the graph becomes connected.",
        *transition("BCRB"),
    )
    verdict, evidence = transition("Theorem 2")
    yield (
        "fig4-no-transition",
        "The bound of Theorem 2 shows no sharp transition there.",
        negated(verdict),
        evidence,
    )
    xs = results.xs("fig4", "Theorem 2")
    drops = [
        results.product("fig4", "Theorem 2", (1, size, xs[:1]), (-1, size, xs[-1:]))
        for size in results.tables["fig4"]["Theorem 2"]
    ]
    yield (
        "fig4-decrease",
        "The bound of Theorem 2 decreases with the edge probability.",
        results.above_one(drops),
        (
            "Holds if it is higher at the smallest probability than at the largest, for every k: by"
            f" {results.show(*drops)} times."
        ),
    )


def _home_advantage(results: Results) -> Iterator[tuple[str, str, str, str]]:
    for figure, panel, bound in (
        ("fig5", "Theorem 4", "the bound of Theorem 4"),
        ("figS1", "whole trace", "the HCRB"),
    ):
        thetas = sorted((float(name.split()[-1]), name) for name in results.tables[figure][panel])
        steps = list(itertools.pairwise(name for theta, name in thetas if theta >= 1))
        ratios = [
            results.ratio(figure, panel, high, low, [x])
            for low, high in steps
            for x in results.xs(figure, panel)
        ]
        yield (
            f"{figure}-theta",
            (
                f"With one-sided hosting, home advantage θ > 1 raises {bound} (our reading: the text names no"
                " direction)."
            ),
            results.above_one(ratios),
            (
                "Holds if each step up in θ raises it at every budget: by"
                f" {results.show(*ratios or [Estimate(1)])} times."
            ),
        )
