"""`Scheduler` against the other ways to schedule, in fields of several sizes."""

from collections.abc import Iterator

import numpy as np

from rankbound.arrays import Array
from rankbound.replication.experiments.schedulers import curve, draw_field, measured, tuned_parameters
from rankbound.replication.harness.tables import Row
from rankbound.replication.harness.trials import Outcome, Panel, Settings, Summary, rows_of
from rankbound.scheduling.tournament import play_gaussian, play_heuristic, play_random

_MEASURE_OF = {"skills": "MSE", "ranking": "inversions", "best": "P(best named)"}
_BUDGET_SHARES = (0.2, 0.4, 0.6, 0.8)  # short of the end, so that a slower scheduler can still get there
_RESAMPLES = 400


def trial(settings: Settings, rng: np.random.Generator) -> Outcome:
    """Every scheduler is scored on the same estimator: the posterior mean that `Scheduler` reports."""
    field, every, outcome = draw_field(settings, rng), settings["every"], Outcome()
    streams = iter(rng.spawn(3 + len(_MEASURE_OF)))
    rivals = {
        "random": play_random(field, every, next(streams), means=True),
        "heuristic": play_heuristic(
            field, every, next(streams), tuned_parameters(settings["tuning"]), means=True
        ),
        "information: skills": play_gaussian(field, every, next(streams), None),
    }
    for goal, measure in _MEASURE_OF.items():
        for name, estimates in {
            **rivals,
            "rb.Scheduler": play_gaussian(field, every, next(streams), goal),
        }.items():
            outcome |= curve(
                f"{goal}, {settings['players']} players",
                name,
                settings,
                measured(measure, settings, estimates, field),
            )
    return outcome


def beyond_accuracy(settings: Settings, *summaries: Summary) -> list[Row]:
    return [row for summary in summaries for row in rows_of(summary)]


def beyond_scheduling(settings: Settings, *summaries: Summary) -> Iterator[Row]:
    """y comparisons reach the accuracy that x random ones do. Errors come from resampling the mean curves.

    y is cut off at the first and the last point of a curve, so its error is at least the spacing's.
    """
    rng = np.random.default_rng(settings["seed"])
    for name, panel in (entry for summary in summaries for entry in summary.items()):
        series, played = (
            list(dict.fromkeys(point[0] for point in panel.points)),
            np.unique([x for _, x in panel.points]),
        )
        budgets = played[-1] * np.array(_BUDGET_SHARES)
        sign = -1 if name.startswith("best") else 1
        needs = np.array(
            [
                _needed(sign * means.reshape(len(series), -1), played, budgets)
                for means in _resampled(panel, rng)
            ]
        )
        for scheduler, need, spread in zip(
            series[1:], needs[0], np.hypot(needs[1:].std(axis=0, ddof=1), played[0] / 12**0.5), strict=True
        ):
            yield from (Row(name, scheduler, *point) for point in zip(budgets, need, spread, strict=True))


def _resampled(panel: Panel, rng: np.random.Generator) -> Array:
    """The means themselves, then draws from their sampling distribution."""
    jitter = 1e-12 * panel.covariance.diagonal().max() + 1e-300
    root = np.linalg.cholesky(panel.covariance + jitter * np.eye(len(panel.mean)))
    return np.vstack([panel.mean, panel.mean + rng.standard_normal((_RESAMPLES, len(root))) @ root.T])


def _needed(errors: Array, played: Array, budgets: Array) -> Array:
    """For each curve after the first (random pairing): where it falls to the first's error at each budget."""
    from scipy.optimize import isotonic_regression

    falling = [
        isotonic_regression(error, increasing=False).x - 1e-12 * np.arange(len(played)) for error in errors
    ]
    targets = np.interp(budgets, played, falling[0])
    return np.array([np.interp(-targets, -error, played) for error in falling[1:]])
