"""A Gaussian posterior on the centred log-skills: built from all results, and kept up between rebuilds."""

import math

import numpy as np

from rankbound.arrays import Array
from rankbound.inference.objective import MARGIN, Objective, differentiate, empty_curvature, gap_of
from rankbound.jit import inline, kernel
from rankbound.linalg.vectors import add, centre, dot
from rankbound.models.outcomes import derivatives, game_information


@kernel
def laplace(objective: Objective, mode: Array) -> tuple[Array, Array]:
    """Mean and covariance. They depend on the counts alone, so not on the order of the results."""
    size = len(objective.strength)
    curvature = empty_curvature(objective, np.empty(len(objective.first)))
    differentiate(objective, mode, np.empty(size + 2), curvature)
    covariance = centred_inverse(
        objective.first, objective.second, curvature.edges, curvature.diagonal[:size]
    )
    # One-sided records skew the posterior. A Newton step on the expected slope moves the mode to the mean.
    pull, stiffening = np.zeros(size), np.zeros(len(objective.first))
    for edge in range(len(objective.first)):
        i, j, gap = objective.first[edge], objective.second[edge], gap_of(objective, mode, edge)
        spread = math.sqrt(gap_variance(covariance, i, j))
        counts = (objective.wins[edge], objective.losses[edge], objective.ties[edge])
        for offset, weight in ((-spread, 0.5), (0.0, -1.0), (spread, 0.5)):
            terms = derivatives(objective.probit, gap + offset, mode[MARGIN], *counts)
            pull[i] += weight * terms[0]
            pull[j] -= weight * terms[0]
            stiffening[edge] += weight * terms[2]
    step, extra = np.empty(size), 0.0
    for item in range(size):
        step[item] = dot(covariance[item], pull)
    # Its length comes from the expected curvature, which beside an unbeaten item is far above the mode's.
    for edge in range(len(objective.first)):
        extra += stiffening[edge] * (step[objective.first[edge]] - step[objective.second[edge]]) ** 2
    mean, gain = mode[:size].copy(), abs(dot(step, pull)) + 1e-300
    add(mean, gain / (gain + max(extra, 0.0)), step)
    centre(mean, size)
    return mean, covariance


@kernel
def centred_inverse(first: Array, second: Array, weights: Array, diagonal: Array) -> Array:
    """The covariance of the centred log-skills, from the precision with −`weights` at the edges."""
    size = len(diagonal)
    precision = np.zeros((size, size))
    for item in range(size):
        precision[item, item] = diagonal[item] * (1 + 1e-14)  # keeps the shift pinned under huge counts
    for edge in range(len(first)):
        precision[first[edge], second[edge]] -= weights[edge]
        precision[second[edge], first[edge]] -= weights[edge]
    covariance = np.linalg.inv(precision).T.copy()
    means = np.zeros(size)
    for item in range(size):
        centre(covariance[item], size)
        add(means, 1 / size, covariance[item])
    for item in range(size):
        add(covariance[item], -1.0, means)
    return covariance


@inline
def gap_variance(covariance: Array, i: int, j: int) -> float:
    return max(covariance[i, i] + covariance[j, j] - 2 * covariance[i, j], 1e-30)


@inline
def flattening(probit: bool, variance: float) -> float:
    """Averaged over an uncertain gap, the curve of winning stretches: exactly so for Φ, nearly for the logistic."""
    return 1 / math.sqrt(1 + variance * (1.0 if probit else math.pi / 8))


@kernel
def expected_gain(probit: bool, margin: float, gap: float, variance: float) -> float:
    """κ: a game lowers the covariance by κ c cᵀ on average, where c is each skill's covariance with its gap."""
    flat = flattening(probit, variance)
    return flat * flat * game_information(probit, gap * flat, margin * flat)


@kernel
def observe(probit: bool, margin: float, mean: Array, covariance: Array, winner: int, loser: int) -> None:
    """Match the moments after one win."""
    flat = flattening(probit, gap_variance(covariance, winner, loser))
    terms = derivatives(probit, (mean[winner] - mean[loser]) * flat, margin * flat, 1.0, 0.0, 0.0)
    add(mean, flat * terms[0], shrink(covariance, winner, loser, flat * flat * terms[2]))


@kernel
def shrink(covariance: Array, i: int, j: int, gain: float) -> Array:
    """Subtract `gain` × c cᵀ; returns c."""
    cross = covariance[i].copy()
    add(cross, -1.0, covariance[j])
    for item in range(len(cross)):
        add(covariance[item], -gain * cross[item], cross)
    return cross
