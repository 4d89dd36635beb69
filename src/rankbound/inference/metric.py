"""The Laplace approximation at the mode, in the form in which the sampler uses it."""

from typing import NamedTuple

import numpy as np

from rankbound.arrays import Array
from rankbound.inference.newton import curvature_at, exact_factor
from rankbound.inference.objective import Objective
from rankbound.jit import kernel
from rankbound.linalg.factor import Factor, colour, factorise, whiten
from rankbound.linalg.vectors import add, dot

_LOOSE = 4.0  # an item whose log-skill has less precision than this gets Gibbs steps too


class Metric(NamedTuple):
    """A square root of the covariance: L⁻ᵀ for the log-skills, and a direction for each nuisance parameter."""

    factor: Factor
    directions: Array  # zero for a parameter that is not fitted
    mode: Array  # shifted to where the full prior, with mean skill 1, would put it
    strength: float  # the first item's, at which all this was computed
    prior_share: Array  # of each item's precision
    loose: Array  # marks the items that Gibbs steps explore
    loose_edges: Array


def metric_at(objective: Objective, mode: Array) -> Metric:
    size = len(objective.strength)
    curvature, factor = curvature_at(objective, mode), exact_factor(objective)
    own = curvature.diagonal[:size]
    loose = (own < _LOOSE) & (not objective.probit)
    factorise(factor, objective.first, objective.second, curvature.edges, own)
    # A nuisance parameter moves with the skills following, which makes it independent of them.
    directions, white = np.eye(2, size + 2, size), np.empty(size)
    for cross, direction in zip(curvature.border, directions, strict=True):
        if len(factor.entries):
            whiten(factor, -cross[:size], white)
            colour(factor, white, direction[:size])
    precision = curvature.diagonal[size:] + np.sum(curvature.border * directions, axis=1)
    directions *= ([objective.fit_home, objective.fit_margin] / np.sqrt(precision))[:, None]
    mode = mode.copy()
    if not objective.probit:
        mode[:size] -= (np.logaddexp.reduce(objective.power * mode[:size]) - np.log(size)) / objective.power
    return Metric(
        factor,
        directions,
        mode,
        objective.strength[0],
        curvature.prior / own,
        loose,
        np.flatnonzero(loose[objective.first] | loose[objective.second]),
    )


@kernel
def widths(metric: Metric, strength: float) -> Array:
    """How much wider each item's posterior is at this strength than at the metric's own."""
    result = np.empty(len(metric.prior_share))
    for item in range(len(result)):
        result[item] = 1 / np.sqrt(1 + metric.prior_share[item] * (strength / metric.strength - 1))
    return result


@kernel
def drift(metric: Metric, width: Array, momentum: Array, time: float, point: Array, work: Array) -> None:
    """Move `point` by `time` × the square root × `momentum`."""
    size = len(width)
    for item in range(size):
        work[0, item] = momentum[item]
    colour(metric.factor, work[0], work[1])
    for item in range(size):
        point[item] += time * width[item] * work[1, item]
    for row in range(2):
        add(point, time * momentum[size + row], metric.directions[row])


@kernel
def kick(metric: Metric, width: Array, gradient: Array, time: float, momentum: Array, work: Array) -> None:
    """Move `momentum` by `time` × the square root's transpose × `gradient`."""
    size = len(width)
    for item in range(size):
        work[0, item] = width[item] * gradient[item]
    whiten(metric.factor, work[0], work[1])
    add(momentum[:size], time, work[1])
    for row in range(2):
        momentum[size + row] += time * dot(metric.directions[row], gradient)
