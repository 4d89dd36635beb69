"""Metropolis moves for the prior's strength, when it is learned from the data.

The skills are Gamma(a, a), or normal with precision a, and the spread a^(−1/2) is half-normal with scale 1.
A move that holds the skills mixes well when the data are strong, and one that carries them along when they
are weak, so both are made (Yu and Meng's interweaving).
"""

import math

import numpy as np

from rankbound.arrays import Array
from rankbound.inference.metric import Metric, widths
from rankbound.inference.objective import Objective, log_likelihood
from rankbound.jit import kernel
from rankbound.linalg.vectors import centre

_STRONGEST = 1e9  # a spread of 3e-5; beyond it the density is lost to rounding


@kernel
def move_strength(
    objective: Objective, metric: Metric, point: Array, likelihood: float, rng: np.random.Generator
) -> float:
    """Update `objective.strength` and `point` in place; returns the new log-likelihood."""
    size, probit, strength = len(objective.strength), objective.probit, objective.strength[0]
    _draw_shift(probit, point, size, strength, rng)
    misfit = _misfit(probit, point, size)
    density = _log_density(probit, size, strength, misfit)
    for _ in range(8):
        proposal = strength * math.exp(3 / math.sqrt(size) * rng.standard_normal())
        proposed = _log_density(probit, size, proposal, misfit)
        if proposed - density > math.log(rng.random()):
            strength, density = proposal, proposed

    information = 1.0
    for share in metric.prior_share:
        information += (1 - share) ** 2 / 2
    # The less the data pin the skills, the more of the work falls to this move.
    for _ in range(int(min(0.3 * size / (information - 1 + 1e-9), 6))):
        proposal = strength * math.exp(2.5 * rng.random() / math.sqrt(information) * rng.standard_normal())
        old, new, moved, jacobian = widths(metric, strength), widths(metric, proposal), point.copy(), 0.0
        for item in range(size):
            ratio = new[item] / old[item]
            moved[item] = metric.mode[item] * new[item] ** 2 + ratio * (
                point[item] - metric.mode[item] * old[item] ** 2
            )
            jacobian += math.log(ratio)
        moved_likelihood = log_likelihood(objective, moved)
        proposed = _log_density(probit, size, proposal, _misfit(probit, moved, size)) + jacobian
        if proposed + moved_likelihood - density - likelihood > math.log(rng.random()):
            strength, likelihood, density = proposal, moved_likelihood, proposed - jacobian
            for item in range(size):
                point[item] = moved[item]
    objective.strength[:] = strength
    return likelihood


@kernel
def _draw_shift(probit: bool, point: Array, size: int, strength: float, rng: np.random.Generator) -> None:
    """Put back the common shift that the objective leaves out, drawn from its exact conditional."""
    centre(point, size)
    if probit:
        shift = rng.standard_normal() / math.sqrt(size * strength)
    else:
        total = 0.0
        for item in range(size):
            total += math.exp(point[item])
        shift = math.log((rng.standard_gamma(size * strength) + 1e-300) / strength / total)
    for item in range(size):
        point[item] += shift


@kernel
def _misfit(probit: bool, point: Array, size: int) -> float:
    """All that the prior's density needs of the skills."""
    total = 0.0
    for item in range(size):
        total += point[item] ** 2 / 2 if probit else math.expm1(point[item]) - point[item]
    return total


@kernel
def _log_density(probit: bool, size: int, strength: float, misfit: float) -> float:
    """Of the log-skills and log `strength` together."""
    if strength > _STRONGEST:
        return -math.inf
    log_strength = math.log(strength)
    constant = log_strength / 2 if probit else strength * (log_strength - 1) - math.lgamma(strength)
    return size * constant - strength * misfit - log_strength / 2 - 0.5 / strength
