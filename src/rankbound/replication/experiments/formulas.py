"""Figures that need no simulation: Figures 5 and S1 of Alsan et al., and the rate of Theorem 2."""

import itertools
from collections.abc import Iterator

from rankbound.bounds.entropy import information
from rankbound.bounds.fisher import hybrid_cramer_rao
from rankbound.data.design import Design
from rankbound.models.priors import GammaPrior
from rankbound.replication.harness.tables import Row
from rankbound.replication.harness.trials import Settings


def _hosted(settings: Settings) -> Iterator[tuple[float, int, Design, GammaPrior]]:
    prior = GammaPrior.caron_doucet(settings["shape"], settings["items"])
    for theta, budget in itertools.product(settings["thetas"], settings["budgets"]):
        yield (
            theta,
            budget,
            Design.complete(settings["items"], budget).with_home_share(settings["home_share"]),
            prior,
        )


def fig5(settings: Settings) -> list[Row]:
    return [
        Row("Theorem 4", f"θ = {theta:g}", budget, information(design, prior, theta=theta))
        for theta, budget, design, prior in _hosted(settings)
    ]


def fig_s1(settings: Settings) -> Iterator[Row]:
    for theta, budget, design, prior in _hosted(settings):
        bound = hybrid_cramer_rao(design, prior, theta)
        for panel, value in (("whole trace", sum(bound)), ("skills", bound.skills), ("θ", bound.theta)):
            yield Row(panel, f"θ = {theta:g}", budget, value)


def beyond_rate(settings: Settings) -> list[Row]:
    size = settings["items"]
    prior = GammaPrior.caron_doucet(settings["shape"], size)
    return [
        Row(
            "Theorem 2",
            f"r = {power:g}",
            budget,
            information(Design.complete(size, budget), prior, power, norm=power),
        )
        for power, budget in itertools.product(settings["powers"], settings["budgets"])
    ]
