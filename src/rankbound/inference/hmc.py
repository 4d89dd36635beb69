"""Hamiltonian Monte Carlo in coordinates that the Laplace approximation whitens.

There the posterior is nearly a unit normal, whatever the graph and the counts, so a little over a quarter
turn, in a few leapfrog steps, gives a fresh draw. The Metropolis test makes the draws exact.
"""

import math
from typing import NamedTuple

import numpy as np

from rankbound.arrays import Array
from rankbound.inference.hyperprior import move_prior
from rankbound.inference.loose_items import redraw_loose
from rankbound.inference.metric import Metric, drift, kick, widths
from rankbound.inference.objective import MARGIN, Objective, differentiate, log_likelihood
from rankbound.jit import kernel
from rankbound.linalg.vectors import add, centre, dot

_ACCEPTANCE = 0.88
_MOST_LEAPS, _LONGEST_LEAP = 256, 1.3


class Chain(NamedTuple):
    """One chain's state. Its objective is its own, because learning the prior rewrites it."""

    objective: Objective
    point: Array
    step: Array  # one entry: the leapfrog's step size


def start_chain(objective: Objective, metric: Metric, rng: np.random.Generator) -> Chain:
    """Start at a draw from the Laplace approximation, with the nuisance parameters at their mode."""
    size, point = len(objective.strength), metric.mode.copy()
    drift(metric, np.ones(size), np.r_[rng.standard_normal(size), 0, 0], 1.0, point, np.empty((2, size)))
    point[:size] = np.clip(point[:size], metric.mode[:size] - 5, metric.mode[:size] + 5)
    return Chain(
        objective._replace(strength=objective.strength.copy(), power=objective.power.copy()),
        point,
        np.array([1.2 * size**-0.25]),
    )


@kernel
def advance(
    chain: Chain,
    metric: Metric,
    learn: bool,
    adapt: bool,
    effort: int,
    rng: np.random.Generator,
    draws: Array,
) -> None:
    """Fill each row of `draws` with the point, then log-strength and power, `effort` iterations after the last."""
    objective, point = chain.objective, chain.point
    size, gibbs = len(objective.strength), metric.loose.any()
    gradient, momentum, work = np.empty(size + 2), np.empty(size + 2), np.empty((2, size))
    likelihood = log_likelihood(objective, point)
    prior = differentiate(objective, point, gradient, None)
    for iteration in range(len(draws) * effort):
        for place in range(size + 2):
            momentum[place] = rng.standard_normal()
        width, moved, slope = widths(metric, objective.strength[0]), point.copy(), gradient.copy()
        energy = dot(momentum, momentum) / 2 - likelihood - prior
        # Random lengths break resonance; more effort lengthens some, for tails that Laplace misses.
        duration = math.pi * (0.5 + 0.3 * rng.random() * (math.sqrt(effort) if rng.random() < 0.25 else 1.0))
        longest = chain.step[0] * (1.0 if rng.random() < 0.95 else 0.3)  # short steps get out of steep places
        leaps = math.ceil(min(duration / longest, _MOST_LEAPS))
        time, moved_prior, valid = min(duration / leaps, longest), 0.0, True
        # With these two lengths in place of time/2 and time, a leap is exact for a unit normal.
        half, stride = math.tan(time / 2), math.sin(time)
        for leap in range(leaps):
            kick(metric, width, slope, 2 * half if leap else half, momentum, work)
            drift(metric, width, momentum, stride, moved, work)
            valid = dot(moved, moved) < math.inf and (moved[MARGIN] > 0 or not objective.fit_margin)
            if not valid:
                break
            moved_prior = differentiate(objective, moved, slope, None)
        acceptance = 0.0
        if valid:
            kick(metric, width, slope, half, momentum, work)
            moved_likelihood = log_likelihood(objective, moved)
            gain = energy - dot(momentum, momentum) / 2 + moved_likelihood + moved_prior
            acceptance = math.exp(min(gain, 0.0)) if gain < math.inf else 0.0
            if rng.random() < acceptance:
                likelihood, prior, gradient = moved_likelihood, moved_prior, slope
                point[:] = 0.0
                add(point, 1.0, moved)
        if adapt:
            chain.step[0] = min(
                chain.step[0] * math.exp((acceptance - _ACCEPTANCE) / math.sqrt(iteration + 4)), _LONGEST_LEAP
            )
        if gibbs:
            redraw_loose(objective, metric.loose, metric.loose_edges, point, rng)
            likelihood = log_likelihood(objective, point)
        if learn:
            likelihood = move_prior(objective, metric, point, likelihood, rng)
        centre(point, size)
        if learn or gibbs:
            prior = differentiate(objective, point, gradient, None)
        row = draws[iteration // effort]
        for place in range(size + 2):
            row[place] = point[place]
        row[size + 2], row[size + 3] = math.log(objective.strength[0]), objective.power[0]
