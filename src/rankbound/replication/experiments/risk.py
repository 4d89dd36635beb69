"""The true Bayes risk on the designs of Alsan et al., beside every bound."""

from collections.abc import Iterator

import numpy as np

from rankbound.bounds.entropy import information
from rankbound.bounds.fisher import cramer_rao
from rankbound.bounds.log_scale import scale_floor, van_trees
from rankbound.data.design import Design
from rankbound.inference.risk import posterior_risk
from rankbound.models.priors import GammaPrior
from rankbound.replication.experiments.estimation import em_errors
from rankbound.replication.experiments.graphs import Case, fixed_graphs, random_trees
from rankbound.replication.harness.tables import Row
from rankbound.replication.harness.trials import Outcome, Settings, Summary, rows_of


def trial(settings: Settings, rng: np.random.Generator) -> Outcome:
    """All graphs of one size face the same skills, so that their risks can be compared in pairs."""
    truths = {size: GammaPrior(settings["shape"]).draw_log_skills(size, rng) for size in settings["sizes"]}
    trees = list(random_trees(settings, rng))
    outcome = {(row.panel, row.series, row.x): row.y for row in _bounds(trees)}
    for name, budget, design, prior in [*fixed_graphs(settings), *trees]:
        size = design.size
        skills, shares, _ = posterior_risk(design, prior, truths[size], rng)
        outcome[f"true risk of skills, k = {size}", name, budget] = skills
        outcome[f"true risk of shares, k = {size}", name, budget] = shares
        if name == "complete" and size == max(settings["sizes"]):
            skills, shares = em_errors(design, settings["shape"], truths[size], rng)
            outcome["skills", "EM against skills", budget], outcome["shares", "EM against shares", budget] = (
                skills,
                shares,
            )
    home = settings["home"]
    truth = GammaPrior(home["shape"]).draw_log_skills(home["items"], rng)
    for _, budget, design, prior in _hosted(settings):
        outcome["skills, home advantage", "true risk", budget] = posterior_risk(
            design, prior, truth, rng, home["theta"]
        )[0]
    return outcome


def beyond_topology(settings: Settings, summary: Summary) -> list[Row]:
    return [
        *_bounds(list(fixed_graphs(settings))),
        *(row for row in rows_of(summary) if ", k = " in row.panel),
    ]


def beyond_risk(settings: Settings, summary: Summary) -> Iterator[Row]:
    size, home = max(settings["sizes"]), settings["home"]
    complete = [row for row in beyond_topology(settings, summary) if row.series == "complete"]
    for source, panel, series in [
        ("true risk of skills", "skills", "true risk"),
        ("true risk of shares", "shares", "true risk"),
        ("van Trees for skills", "skills", "van Trees"),
        ("van Trees for shares", "shares", "van Trees"),
        ("BCRB", "skills", "BCRB"),
        ("Theorem 2", "skills", "Theorem 2"),
    ]:
        yield from (
            row._replace(panel=panel, series=series)
            for row in complete
            if row.panel == f"{source}, k = {size}"
        )
    yield from (row for row in rows_of(summary) if ", k = " not in row.panel)
    for _, budget, design, prior in _hosted(settings):
        yield Row(
            "skills",
            "scale floor",
            budget,
            scale_floor(size, GammaPrior.caron_doucet(settings["shape"], size)),
        )
        yield Row(
            "skills, home advantage", "van Trees", budget, van_trees(design, prior, home["theta"]).skills
        )
        yield Row(
            "skills, home advantage", "Theorem 4", budget, information(design, prior, theta=home["theta"])
        )
        yield Row("skills, home advantage", "scale floor", budget, scale_floor(design.size, prior))


def _bounds(cases: list[Case]) -> Iterator[Row]:
    for name, budget, design, prior in cases:
        tight = van_trees(design, prior)
        for panel, value in [
            ("van Trees for skills", tight.skills),
            ("van Trees for shares", tight.shares),
            ("BCRB", cramer_rao(design, prior)),
            ("Theorem 2", information(design, prior)),
        ]:
            yield Row(f"{panel}, k = {design.size}", name, budget, value)


def _hosted(settings: Settings) -> Iterator[Case]:
    """The design of Figure 5."""
    size, shape = settings["home"]["items"], settings["home"]["shape"]
    for budget in settings["budgets"]:
        yield (
            "complete",
            budget,
            Design.complete(size, budget).with_home_share(1),
            GammaPrior.caron_doucet(shape, size),
        )
