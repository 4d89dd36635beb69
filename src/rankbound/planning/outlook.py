"""What is known of a field before more games are played: only its spread, or a pilot's results too."""

from collections.abc import Hashable
from dataclasses import replace
from typing import Protocol

import numpy as np

from rankbound.arrays import Array
from rankbound.data.comparisons import Comparisons
from rankbound.data.design import Design
from rankbound.errors import InputError, whole_number
from rankbound.inference.chains import run_chains
from rankbound.inference.newton import curvature_at, find_mode
from rankbound.inference.objective import HOME, MARGIN, objective_of
from rankbound.inference.posterior import sample
from rankbound.inference.risk import posterior_risk, total_variance
from rankbound.inference.setup import with_tie_rule
from rankbound.jit import kernel
from rankbound.models.outcomes import game_information, is_probit
from rankbound.models.priors import GammaPrior, shape_for_spread
from rankbound.models.simulation import play
from rankbound.planning.allocation import Knowledge, relaxed_allocation, whole_allocation

MOST_ITEMS = 5000
MOST_PILOT_ITEMS = 500
_GREEDY_WORK = 2e9
_DRAWS_AVERAGED = 200


class Outlook(Protocol):
    """Risks are squared errors of the centred log-skills, summed over items."""

    items: tuple[Hashable, ...]
    shape: float
    order: Array  # the items, strongest first as far as is known

    def least_risk(self, budget: int) -> float:
        """No estimator gets below this on any schedule that is fixed in advance."""

    def best_design(self, budget: int) -> Design: ...

    def trial_risk(self, design: Design, rng: np.random.Generator) -> float:
        """The posterior variance after one simulated playing of `design`."""


class FreshField:
    """Items about which nothing is known but the standard deviation of their log-skills."""

    def __init__(self, items: tuple[Hashable, ...], spread: float) -> None:
        whole_number("the number of items", len(items), 2, MOST_ITEMS)
        if not 0.01 <= spread <= 5:
            raise InputError(
                "the spread must be from 0.01 to 5 in log-skills, where 1 is 174 Elo points: 2 to 868 in Elo"
            )
        self.items, self.shape, self.order = items, shape_for_spread(spread), np.arange(len(items))
        self._per_game = self.shape / (2 * (2 * self.shape + 1))  # E[P(1 − P)]

    def least_risk(self, budget: int) -> float:
        """The bound is convex and treats all pairs alike, so an even round-robin minimises it."""
        size = len(self.items)
        return (size - 1) / (self.shape + 2 * budget * self._per_game / (size - 1))

    def best_design(self, budget: int) -> Design:
        size = len(self.items)
        pairs = size * (size - 1) // 2
        if budget % pairs * size**2 > _GREEDY_WORK:  # so many spare games spread evenly enough round by round
            return Design.complete(size, budget)
        apart = 1 - np.eye(size)
        return whole_allocation(
            Knowledge(self.shape * np.eye(size), self._per_game * apart), budget // pairs * apart, budget
        )

    def trial_risk(self, design: Design, rng: np.random.Generator) -> float:
        prior = GammaPrior(self.shape)
        return float(posterior_risk(design, prior, prior.draw_log_skills(design.size, rng), rng)[2])


class PilotField:
    """The pilot's posterior serves as the prior. New games are on neutral ground, with the pilot's rate of ties."""

    def __init__(self, pilot: Comparisons, shape: float | None, ties: str, model: str, seed: int) -> None:
        if pilot.size > MOST_PILOT_ITEMS:
            raise InputError(
                f"a plan from a pilot is limited to {MOST_PILOT_ITEMS} items, and this has {pilot.size:,}; "
                "plan from the number of items and their spread, or ask for the next pairs"
            )
        self._pilot, self.items = with_tie_rule(pilot, ties), pilot.items
        # Where ties are dropped, they still use up the budget.
        self._kept = float((self._pilot.games.sum() + 1) / (pilot.games.sum() + 1)) if ties == "drop" else 1.0
        if shape is None:
            learned = sample(self._pilot, seed=seed, model=model).spreads
            assert learned is not None
            spread = float(np.sqrt(np.mean(learned**2)))
            shape = float(f"{spread**-2 if is_probit(model) else shape_for_spread(spread):.3g}")
        posterior = sample(self._pilot, 1000, seed, shape=shape, model=model)
        nuisance = (
            np.zeros(1000) if draws is None else draws for draws in (posterior.log_home, posterior.margin)
        )
        self.shape, self._probit, self._points = (
            shape,
            posterior.probit,
            np.column_stack([posterior.log_skills, *nuisance]),
        )
        self.order = np.argsort(-posterior.log_skills.mean(axis=0))

        points = np.ascontiguousarray(self._points[:: 1000 // _DRAWS_AVERAGED])
        objective = objective_of(self._pilot, shape, probit=self._probit)
        edges, prior = np.zeros(len(objective.first)), np.zeros(pilot.size)
        for point in points:
            curvature = curvature_at(objective, point)
            edges, prior = edges + curvature.edges / len(points), prior + curvature.prior / len(points)
        weights = np.zeros((pilot.size, pilot.size))
        np.add.at(weights, (objective.first, objective.second), edges)
        weights += weights.T
        self._knowledge = Knowledge(
            np.diag(prior + weights.sum(axis=1)) - weights,
            self._kept * _mean_information(self._probit, points),
        )

    def least_risk(self, budget: int) -> float:
        return relaxed_allocation(self._knowledge, budget)[1]

    def best_design(self, budget: int) -> Design:
        return whole_allocation(self._knowledge, relaxed_allocation(self._knowledge, budget)[0], budget)

    def trial_risk(self, design: Design, rng: np.random.Generator) -> float:
        truth = self._points[rng.integers(len(self._points))]
        design = replace(design, games=rng.binomial(design.games, self._kept))
        played = play(design, truth[:HOME], rng, margin=truth[MARGIN], probit=self._probit)
        data = Comparisons.from_rows(
            self.items, *map(np.concatenate, zip(self._pilot.edges, played.edges, strict=True))
        )
        objective = objective_of(data, self.shape, probit=self._probit, nuisance_precision=1.0)
        return total_variance(
            run_chains(objective, find_mode(objective, truth), False, 0, rng).draws[..., : data.size]
        )


@kernel
def _mean_information(probit: bool, points: Array) -> Array:
    size = points.shape[1] - 2
    information = np.zeros((size, size))
    for i in range(size):
        for j in range(i):
            for point in points:
                information[i, j] += game_information(probit, point[i] - point[j], point[MARGIN]) / len(
                    points
                )
            information[i, j] = information[j, i] = max(information[i, j], 1e-100)
    return information
