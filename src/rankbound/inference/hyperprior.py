"""Learning the prior from the data: Metropolis moves for its strength c and its power γ.

The skills to the power γ are Gamma with shape c/γ². So γ = 1 is the Gamma prior with shape c, and as γ falls to
0 the log-skills become normal with precision c, as they always are for Thurstone. Learning γ too keeps the
intervals honest in lopsided fields of either kind. It is uniform, and the spread is Gamma.

A move that holds the skills mixes well when the data are strong, and one that carries them along when they
are weak, so both are made (Yu and Meng's interweaving).
"""

import math
from typing import Any

import numpy as np

from rankbound.arrays import Array
from rankbound.inference.metric import Metric, widths
from rankbound.inference.objective import Objective, log_likelihood
from rankbound.jit import kernel
from rankbound.linalg.vectors import centre

LEAST_POWER = 0.05
SPREAD_SHAPE, SPREAD_SCALE = 1.5, 1.5  # a shape above 1 keeps an even field from being shrunk to a point
_STRONGEST = 1e7  # a spread of 3e-4; beyond it the density is lost to rounding


@kernel
def spread_of(strength: Any, power: Any) -> Any:
    """Nearly the standard deviation of the log-skills, with 1/a + 1/a² in place of the trigamma function."""
    return (1 / strength + (power / strength) ** 2) ** 0.5


@kernel
def move_prior(
    objective: Objective, metric: Metric, point: Array, likelihood: float, rng: np.random.Generator
) -> float:
    """Update the objective's strength and power, and `point`, in place; returns the new log-likelihood."""
    size, strength, power = (
        len(objective.strength),
        objective.strength[0],
        0.0 if objective.probit else objective.power[0],
    )
    centre(point, size)
    excess = _excess(point, size, power)
    density = _log_density_of_gaps(size, strength, power, excess)
    for move in range(10):
        new_strength, new_power, new_excess = (
            strength * math.exp(3 / math.sqrt(size) * rng.standard_normal()),
            power,
            excess,
        )
        if power and move % 2 == 0:  # along a curve of equal spread
            new_power = power + min(0.6, 5 / math.sqrt(size)) * rng.standard_normal()
            if not LEAST_POWER < new_power < 1:
                continue
            variance = spread_of(strength, power) ** 2
            new_strength = (1 + math.sqrt(1 + 4 * variance * new_power**2)) / (2 * variance)
            new_excess = _excess(point, size, new_power)
        proposed = _log_density_of_gaps(size, new_strength, new_power, new_excess)
        jacobian = (
            math.log(_stretch(strength, power) / _stretch(new_strength, new_power))
            if new_power != power
            else 0.0
        )
        if proposed + jacobian - density > math.log(rng.random()):
            strength, power, excess, density = new_strength, new_power, new_excess, proposed

    # The second move needs the common shift that the objective leaves out, so it is drawn from its conditional.
    if power:
        shape = size * strength / power**2
        shift = math.log((rng.standard_gamma(shape) + 1e-300) / shape) / power - excess * power
    else:
        shift = rng.standard_normal() / math.sqrt(size * strength)
    information = 1.0
    for item in range(size):
        point[item] += shift
        information += (1 - metric.prior_share[item]) ** 2 / 2
    density = _log_density(point, size, strength, power)
    # The less the data pin the skills, the more of the work falls to it.
    for _ in range(int(min(0.3 * size / (information - 1 + 1e-9), 6))):
        proposal = strength * math.exp(2.5 * rng.random() / math.sqrt(information) * rng.standard_normal())
        old, new, moved, jacobian = widths(metric, strength), widths(metric, proposal), point.copy(), 0.0
        for item in range(size):
            ratio, mode = new[item] / old[item], metric.mode[item]
            moved[item] = mode * new[item] ** 2 + ratio * (point[item] - mode * old[item] ** 2)
            jacobian += math.log(ratio)
        moved_likelihood, proposed = (
            log_likelihood(objective, moved),
            _log_density(moved, size, proposal, power),
        )
        if proposed + jacobian + moved_likelihood - density - likelihood > math.log(rng.random()):
            strength, likelihood, density = proposal, moved_likelihood, proposed
            for item in range(size):
                point[item] = moved[item]
    objective.strength[:], objective.power[0] = strength, power
    return likelihood


@kernel
def _misfit(point: Array, size: int, power: float) -> float:
    """The mean of (exp(γu) − 1 − γu)/γ², which is u²/2 at γ = 0."""
    total = 0.0
    for item in range(size):
        total += (
            (math.expm1(power * point[item]) - power * point[item]) / power**2
            if power
            else point[item] ** 2 / 2
        )
    return total / size


@kernel
def _excess(point: Array, size: int, power: float) -> float:
    """log mean exp(γu), over γ², for centred u: all that their density needs of them."""
    return (
        math.log1p(power**2 * _misfit(point, size, power)) / power**2
        if power
        else _misfit(point, size, power)
    )


@kernel
def _log_normaliser(strength: float, power: float) -> float:
    """Of one log-skill's density."""
    if not power:
        return math.log(strength) / 2
    shape = strength / power**2
    return shape * (math.log(shape) - 1) - math.lgamma(shape) + math.log(power)


@kernel
def _log_density(point: Array, size: int, strength: float, power: float) -> float:
    """Of the log-skills, the log-strength and the power together."""
    return size * (
        _log_normaliser(strength, power) - strength * _misfit(point, size, power)
    ) + _log_hyperprior(strength, power)


@kernel
def _log_density_of_gaps(size: int, strength: float, power: float, excess: float) -> float:
    """The same, with the common shift integrated out."""
    own = size * (_log_normaliser(strength, power) - strength * excess) - _log_normaliser(
        size * strength, power
    )
    return own + _log_hyperprior(strength, power)


@kernel
def _stretch(strength: float, power: float) -> float:
    """How fast the log-spread changes with the log-strength."""
    return (strength + 2 * power**2) / (strength + power**2) / 2


@kernel
def _log_hyperprior(strength: float, power: float) -> float:
    spread = spread_of(strength, power)
    return (
        SPREAD_SHAPE * math.log(spread) - spread / SPREAD_SCALE + math.log(_stretch(strength, power))
        if strength < _STRONGEST
        else -math.inf
    )
