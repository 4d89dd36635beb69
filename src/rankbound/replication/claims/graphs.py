"""What Alsan et al. advise, conjecture and ask about comparison graphs."""

import itertools
from collections.abc import Iterator

from rankbound.replication.claims.evidence import ROUNDING, Claim, Estimate, Results, all_of

_TREES = ("chain", "random tree", "star")


def claims(results: Results) -> Iterator[Claim]:
    for topic in (_in_the_bounds, _over_all_trees, _in_real_error):
        for name, *rest in topic(results):
            yield Claim(f"A-{name}", "A", *rest)


def _ratios(
    results: Results, figure: str, order: tuple[str, ...], panels: str = "k", last: bool = False
) -> list[Estimate]:
    """Each graph over the one before it, in the panels with this prefix; at every x, or only the last."""
    return [
        results.ratio(figure, panel, worse, better, [x])
        for panel in results.tables[figure]
        if panel.startswith(panels)
        for better, worse in itertools.pairwise(order)
        for x in results.xs(figure, panel)[-1 if last else 0 :]
    ]


def _in_the_bounds(results: Results) -> Iterator[tuple[str, str, str, str]]:
    # Only a budget that the items share evenly makes these graphs regular.
    equal = [
        results.ratio("fig2", panel, "cycle", "complete", [x])
        for panel in results.tables["fig2"]
        for x in results.xs("fig2", panel)
        if x % (size := int(panel.split()[-1])) == 0 and (size % 2 == 0 or x % (size * (size - 1) // 2) == 0)
    ]
    others = _ratios(results, "fig2", ("complete", "chain"))
    trees = _ratios(results, "fig2", _TREES)
    yield (
        "fig2-regular",
        (
            "(a.1) Every connected regular graph, such as the complete graph or the cycle, minimises the"
            " bound of Theorem 2."
        ),
        all_of(
            results.within(equal, 1 - 1e-6, 1 + 1e-6),
            results.within(others + trees if equal else [], low=1 - ROUNDING),
        ),
        (
            "Holds if the two agree and no tree is lower: cycle ÷ complete is"
            f" {results.show(*equal or [Estimate(1)])}, chain ÷ complete {results.show(*others)}."
        ),
    )
    yield (
        "fig2-trees",
        "(a.2) Among trees, the chain gives the lowest bound of Theorem 2 and the star the highest.",
        results.above_one(trees),
        (
            "Holds if chain < random tree < star at every size and budget: the steps are"
            f" {results.show(*trees)} times."
        ),
    )
    steps = _ratios(results, "fig3", ("complete", *_TREES), last=True)
    yield (
        "fig3-order",
        "At a large budget the BCRB orders the graphs complete ≤ chain ≤ random tree ≤ star, as in Figure 3.",
        results.within(steps, low=1 - ROUNDING),
        (
            "Holds if so at the largest budget, for the mean over random trees: the steps are"
            f" {results.show(*steps)} times."
        ),
    )
    cycle = _ratios(results, "fig3", ("complete", "cycle"), last=True)
    yield (
        "fig3-regular",
        "Conjecture: (a.1) is valid for the BCRB too, so that any connected regular graph minimises it.",
        results.within(cycle, high=1 + 1e-6),
        (
            "Holds if the cycle is as low as the complete graph at the largest budget: it is"
            f" {results.show(*cycle)} times that."
        ),
    )


def _over_all_trees(results: Results) -> Iterator[tuple[str, str, str, str]]:
    verdicts, findings, leads = [], [], []
    for shape, series in results.tables["beyond_trees"].items():
        trees = [curve.y for name, curve in series.items() if name != "complete"]
        over_star, under_chain = [y / y[0] for y in trees], [y[-1] / y for y in trees]
        above, below = (
            sum(int((ratio > 1 + ROUNDING).sum()) for ratio in side) for side in (over_star, under_chain)
        )
        verdicts.append("refuted" if above or below else "holds")
        findings.append(
            f"at {shape}, {above} of {sum(map(len, trees))} trees are above the star (by up to "
            f"{max(map(max, over_star)) - 1:.1%}) and {below} below the chain"
        )
        leads += [
            Estimate(y.min() / complete) for y, complete in zip(trees, series["complete"].y, strict=True)
        ]
    yield (
        "trees-conjecture-31",
        "Conjecture (31): at a large budget, every tree's BCRB lies between the chain's and the star's.",
        all_of(*verdicts),
        f"Holds if no tree with equal edge weights falls outside: {'; '.join(findings)}.",
    )
    yield (
        "trees-complete",
        "Conjecture (31), first inequality: the complete graph's BCRB is below every tree's.",
        results.above_one(leads),
        (
            f"Holds if so for every size and shape: the lowest tree is {results.show(*leads)} times the"
            " complete graph."
        ),
    )


def _in_real_error(results: Results) -> Iterator[tuple[str, str, str, str]]:
    def at_largest(better: str, worse: str, quantity: str) -> list[Estimate]:
        return _ratios(results, "beyond_topology", (better, worse), f"true risk of {quantity}", last=True)

    skills, shares, cycle = (
        at_largest("chain", "star", "skills"),
        at_largest("chain", "star", "shares"),
        at_largest("complete", "cycle", "shares"),
    )
    yield (
        "topology-chain-beats-star",
        "Scheduling games along a chain leads to a lower error than a star.",
        results.above_one(skills + shares),
        (
            "Holds if star ÷ chain in true risk is above 1 at the largest budget: it is"
            f" {results.show(*skills)} for the skills and {results.show(*shares)} for the shares. The figure"
            " shows smaller budgets, where the chain can lead."
        ),
    )
    yield (
        "topology-regular",
        "As a guideline for experiments, any connected regular graph is an optimal allocation.",
        results.within(cycle, high=results.margin),
        (
            f"Holds if the cycle's true risk of the shares is within a factor {results.margin} of the"
            f" complete graph's at the largest budget: it is {results.show(*cycle)} times that."
        ),
    )
    yield (
        "topology-complete-beats-cycle",
        "Open question: the complete graph outperforms the cycle.",
        results.above_one(cycle),
        (
            "Holds if cycle ÷ complete in true risk of the shares is above 1 at the largest budget: it is"
            f" {results.show(*cycle)}."
        ),
    )
    risk, bound = (
        _ratios(results, "beyond_planar", ("planar", "non-planar"), panel) for panel in ("true risk", "BCRB")
    )
    yield (
        "planar",
        "Open question: with equally many edges, planar graphs outperform non-planar ones.",
        results.above_one(risk),
        (
            "Holds if non-planar ÷ planar in true risk of the shares is above 1 at every edge count: it is"
            f" {results.show(*risk)} (in the BCRB, {results.show(*bound)}). These are thinned triangulations,"
            " against rewirings with the same degrees."
        ),
    )
