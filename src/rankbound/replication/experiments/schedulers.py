"""Figures 1 to 5 of Aftab et al., which share one simulation, and the tuning of their heuristic."""

import functools
import itertools

import numpy as np

from rankbound.arrays import Array
from rankbound.models.thurstone import gap_unit
from rankbound.replication.harness.tables import Row
from rankbound.replication.harness.trials import Outcome, Settings, Summary, rows_of
from rankbound.scheduling import measures
from rankbound.scheduling.goals import GOALS
from rankbound.scheduling.tournament import Field, play_heuristic, play_information, play_random

MEASURES = {
    "MSE": measures.mean_squared_error,
    "average KL": measures.average_kl,
    "inversions": measures.inversions,
    "P(best named)": measures.names_best,
    "distance of best": measures.distance_of_best,
}


def draw_field(settings: Settings, rng: np.random.Generator) -> Field:
    return Field.draw(
        settings["players"], settings["matches"], settings["prior_sd"], settings["noise_sd"], rng
    )


def curve(panel: str, series: str, settings: Settings, values: Array) -> Outcome:
    return {(panel, series, settings["every"] * step): value for step, value in enumerate(values.tolist(), 1)}


def measured(measure: str, settings: Settings, estimates: Array, field: Field) -> Array:
    """The MSE is in the paper's units of skill; the other measures have none."""
    return MEASURES[measure](estimates, field.skills) * (
        gap_unit(settings["noise_sd"]) ** 2 if measure == "MSE" else 1
    )


def tuning_trial(settings: Settings, rng: np.random.Generator) -> Outcome:
    """MSE × matches, averaged along the tournament, so that late errors count as much as early ones."""
    field, every, outcome = draw_field(settings, rng), settings["every"], {}
    played, seed = np.arange(every, settings["matches"] + 1, every), rng.integers(2**63)
    for epsilon, alpha, beta in itertools.product(
        settings["epsilons"], settings["alphas"], settings["betas"]
    ):
        estimates = play_heuristic(field, every, np.random.default_rng(seed), (epsilon, alpha, beta))
        outcome[f"ε = {epsilon}", f"α = {alpha}", beta] = float(
            np.mean(played * measured("MSE", settings, estimates, field))
        )
    return outcome


def tuned_parameters(rows: list[Row]) -> tuple[float, float, float]:
    """ε, α and β of the best row of the tuning table."""
    best = min(rows, key=lambda row: row.y)
    return float(best.panel.split()[-1]), float(best.series.split()[-1]), best.x


def trial(settings: Settings, rng: np.random.Generator) -> Outcome:
    field, every, outcome = draw_field(settings, rng), settings["every"], Outcome()
    streams = iter(rng.spawn(2 + len(GOALS)))
    estimates = {
        "random": play_random(field, every, next(streams)),
        "heuristic": play_heuristic(field, every, next(streams), tuned_parameters(settings["tuning"])),
    }
    for goal in GOALS:
        name = f"information: {goal}"
        estimates[name], (effective, restarts) = play_information(
            field, every, next(streams), goal, settings["samples"]
        )
        outcome |= curve("effective share of samples", name, settings, effective) | curve(
            "restarts", name, settings, restarts
        )
    for measure, (name, estimate) in itertools.product(MEASURES, estimates.items()):
        outcome |= curve(measure, name, settings, measured(measure, settings, estimate, field))
    return outcome


def _figure(measure: str, goal: str, settings: Settings, summary: Summary) -> list[Row]:
    shown = ("random", "heuristic", "information: skills", f"information: {goal}")
    return [row for row in rows_of({measure: summary[measure]}) if row.series in shown]


mi_fig1 = functools.partial(_figure, "MSE", "skills")
mi_fig2 = functools.partial(_figure, "average KL", "skills")
mi_fig3 = functools.partial(_figure, "inversions", "ranking")
mi_fig4 = functools.partial(_figure, "P(best named)", "best")
mi_fig5 = functools.partial(_figure, "distance of best", "best")


def beyond_sampling(settings: Settings, summary: Summary) -> list[Row]:
    return rows_of({name: panel for name, panel in summary.items() if name not in MEASURES})
