"""The log-posterior that every solver and the sampler work on.

A point holds the log-skills u, then the home advantage and the margin of a tie, on the scale of gaps.
Results say nothing about a common shift of u, so it is taken out of the prior too, in closed form:

    Gamma:   Σ cᵢuᵢ − C log Σ bᵢ exp(uᵢ)        (Bradley-Terry; C = Σ cᵢ)
    normal:  −½ Σ cᵢ(uᵢ − ū)²                    (Thurstone)

The strength c is the shape for the posterior of u, the shape less one for the mode in the skills, and zero
for maximum likelihood. The function is concave, and flat along the shift.
"""

import math
from typing import Any, NamedTuple

import numpy as np

from rankbound.arrays import Array
from rankbound.data.comparisons import Comparisons
from rankbound.jit import inline, kernel
from rankbound.linalg.vectors import weighted_log_sum
from rankbound.models import bradley_terry, thurstone

HOME, MARGIN = -2, -1  # places in a point
_BLOCK = 1024  # edges whose scratch values fit in the processor's cache


class Objective(NamedTuple):
    first: Array
    second: Array
    home: Array
    wins: Array
    losses: Array
    ties: Array
    strength: Array
    log_rate: Array
    power: Array  # one entry, γ: 1, unless the sampler learns it (see hyperprior.py)
    probit: bool
    fit_home: bool
    fit_margin: bool
    nuisance_precision: float  # of zero-mean normal priors on the home advantage and the margin


class Curvature(NamedTuple):
    """Minus the Hessian: a Laplacian, plus diag(prior) − prior priorᵀ/Σ prior, plus two bordering rows."""

    edges: Array
    prior: Array
    diagonal: Array  # of the Laplacian and diag(prior), then of the border
    border: Array


def objective_of(
    data: Comparisons,
    strength: Array | float,
    rate: Array | None = None,
    probit: bool = False,
    nuisance_precision: float = 0.0,
) -> Objective:
    log_rate = np.zeros(data.size) if rate is None else np.log(rate / rate.max())
    fitted = (bool(data.home.any()), bool(data.ties.any()))
    return Objective(
        *data.edges,
        np.full(data.size, strength, float),
        log_rate,
        np.ones(1),
        probit,
        *fitted,
        nuisance_precision,
    )


@kernel
def empty_curvature(objective: Objective, edges: Array) -> Curvature:
    """The caller makes `edges`, since from Python a large array gets huge pages."""
    size = len(objective.strength)
    return Curvature(edges, np.empty(size), np.empty(size + 2), np.zeros((2, size + 2)))


@kernel
def log_prior(objective: Objective, point: Array, gradient: Array, precision: Array) -> float:
    """The log-prior, up to a constant. Sets `gradient` to its slope and `precision` to `Curvature.prior`."""
    strength, size, power = objective.strength, len(objective.strength), objective.power[0]
    total, centre, top = 0.0, 0.0, -math.inf
    for item in range(size):
        total += strength[item]
        centre += strength[item] * point[item]
        top = max(top, power * point[item] + objective.log_rate[item])
    for place in (size, size + 1):
        gradient[place] = -objective.nuisance_precision * point[place]
    value = (gradient[HOME] * point[HOME] + gradient[MARGIN] * point[MARGIN]) / 2
    if objective.probit or total == 0:
        centre /= max(total, 1e-300)
        for item in range(size):
            precision[item], gradient[item] = strength[item], strength[item] * (centre - point[item])
            value += gradient[item] * (point[item] - centre) / 2
        return value
    mass = 0.0
    for item in range(size):
        precision[item] = math.exp(power * point[item] + objective.log_rate[item] - top)
        mass += precision[item]
    for item in range(size):
        precision[item] *= total / mass
        gradient[item] = (strength[item] - precision[item]) / power
    return value + (power * centre - total * (top + math.log(mass / size))) / power**2


@kernel
def _skills(objective: Objective, point: Array) -> Array:
    """exp(u) and exp(−u), from which odds cost one product; empty where they would overflow or are not needed."""
    size = len(objective.strength)
    low, high = math.inf, -math.inf
    for item in range(size):
        low, high = min(low, point[item]), max(high, point[item])
    skills = np.empty((0 if objective.probit or not high - low < 250 else size, 2))
    for item in range(len(skills)):
        skills[item, 0] = math.exp(point[item] - low)
        skills[item, 1] = 1 / skills[item, 0]
    return skills


@inline
def gap_of(objective: Objective, point: Array, edge: int) -> float:
    gap = point[np.uint32(objective.first[edge])] - point[np.uint32(objective.second[edge])]
    return gap + point[HOME] if objective.home[edge] else gap


@inline
def _odds(skills: Array, point: Array, i: Any, j: Any, hosted: bool, theta: float) -> float:
    if len(skills):
        return skills[i, 0] * skills[j, 1] * (theta if hosted else 1.0)
    return bradley_terry.odds_of(point[i] - point[j] + hosted * point[HOME])


@kernel
def log_likelihood(objective: Objective, point: Array) -> float:
    first, second, home, wins, losses, ties = objective[:6]
    total, margin = 0.0, point[MARGIN]
    if objective.probit:
        for edge in range(len(first)):
            total += thurstone.log_likelihood(
                gap_of(objective, point, edge), margin, wins[edge], losses[edge], ties[edge]
            )
        return total
    skills, theta, tie = (
        _skills(objective, point),
        bradley_terry.odds_of(point[HOME]),
        bradley_terry.odds_of(margin),
    )
    weights, chances, tied = np.empty(2 * _BLOCK), np.empty(2 * _BLOCK), 0.0
    for begin in range(0, len(first), _BLOCK):
        count = min(_BLOCK, len(first) - begin)
        for place in range(count):
            e = np.uint64(begin + place)
            chances[place] = _odds(skills, point, np.uint32(first[e]), np.uint32(second[e]), home[e], theta)
        for place in range(count):
            e, other = np.uint64(begin + place), np.uint64(count + place)
            chances[place], chances[other] = bradley_terry.chances(chances[place], tie)
            weights[place], weights[other] = wins[e] + ties[e], losses[e] + ties[e]
            tied += ties[e]
        total += weighted_log_sum(weights[: 2 * count], chances[: 2 * count])
    return total + (tied * math.log(tie * tie - 1) if tied else 0.0)


@kernel
def differentiate(objective: Objective, point: Array, gradient: Array, curvature: Curvature | None) -> float:
    """Fill `gradient`, and `curvature` unless it is None. Returns the log-prior, which comes free."""
    size = len(objective.strength)
    precision = np.empty(size)
    value = log_prior(objective, point, gradient, precision)
    if curvature is not None:
        curvature.border[:] = 0.0
        curvature.diagonal[:] = objective.nuisance_precision
        for item in range(size):
            curvature.prior[item] = curvature.diagonal[item] = precision[item]
    skills = _skills(objective, point)
    # The same loop twice, so that the compiler can strip the first to what most data need.
    if len(skills) and not (objective.fit_home or objective.fit_margin or point[HOME] or point[MARGIN]):
        _add_edges(objective, point, skills, gradient, curvature, None)
    else:
        _add_edges(objective, point, skills, gradient, curvature, 1)
    for place, fitted in ((size, objective.fit_home), (size + 1, objective.fit_margin)):
        if not fitted:
            gradient[place] = 0.0
            if curvature is not None:
                curvature.diagonal[place] = 1.0
                curvature.border[place - size, :] = 0.0
                curvature.border[:, place] = 0.0
    return value


@kernel
def _add_edges(
    objective: Objective,
    point: Array,
    skills: Array,
    gradient: Array,
    curvature: Curvature | None,
    general: int | None,
) -> None:
    """With `general` None: Bradley-Terry on neutral ground and without ties."""
    first, second, home, wins, losses, ties = objective[:6]
    advantage, margin, size = point[HOME], point[MARGIN], len(objective.strength)
    theta, tie = bradley_terry.odds_of(advantage), bradley_terry.odds_of(margin)
    home_slope = margin_slope = home_bend = mixed_bend = margin_bend = 0.0
    edge = 0
    while edge < len(first):
        # Edges come grouped by their first item, whose sums can stay in registers.
        owner = first[edge]
        i, slope, bend = np.uint32(owner), 0.0, 0.0
        while edge < len(first) and first[np.uint64(edge)] == owner:
            e = np.uint64(edge)
            j = np.uint32(second[e])
            if general is None:
                terms = bradley_terry.derivatives(skills[i, 0] * skills[j, 1], 1.0, wins[e], losses[e], 0.0)
            else:
                hosted = 1.0 * home[e]
                gap = point[i] - point[j] + hosted * advantage
                if objective.probit:
                    terms = thurstone.derivatives(gap, margin, wins[e], losses[e], ties[e])
                else:
                    odds = _odds(skills, point, i, j, home[e], theta)
                    terms = bradley_terry.derivatives(odds, tie, wins[e], losses[e], ties[e])
                home_slope += hosted * terms[0]
                margin_slope += terms[1]
                if curvature is not None:
                    home_bend += hosted * terms[2]
                    mixed_bend += hosted * terms[3]
                    margin_bend += terms[4]
                    for row, cross in ((0, hosted * terms[2]), (1, terms[3])):
                        curvature.border[row, i] += cross
                        curvature.border[row, j] -= cross
            slope += terms[0]
            gradient[j] -= terms[0]
            if curvature is not None:
                bend += terms[2]
                curvature.edges[e] = terms[2]
                curvature.diagonal[j] += terms[2]
            edge += 1
        gradient[i] += slope
        if curvature is not None:
            curvature.diagonal[i] += bend
    gradient[size] += home_slope
    gradient[size + 1] += margin_slope
    if curvature is not None:
        curvature.diagonal[size] += home_bend
        curvature.diagonal[size + 1] += margin_bend
        curvature.border[0, size + 1] = curvature.border[1, size] = mixed_bend


@kernel
def curvature_times(objective: Objective, curvature: Curvature, vector: Array, result: Array) -> None:
    first, second, weights, size = objective.first, objective.second, curvature.edges, len(curvature.prior)
    total, centre = 1e-300, 0.0
    for item in range(size):
        total += curvature.prior[item]
        centre += curvature.prior[item] * vector[item]
    for item in range(size):
        result[item] = curvature.prior[item] * (vector[item] - centre / total)
    edge = 0
    while edge < len(first):
        owner = first[edge]
        own, pull = vector[owner], 0.0
        while edge < len(first) and first[np.uint64(edge)] == owner:
            j = np.uint32(second[np.uint64(edge)])
            force = weights[np.uint64(edge)] * (own - vector[j])
            pull += force
            result[j] -= force
            edge += 1
        result[owner] += pull
    for row in range(2):
        result[size + row] = curvature.diagonal[size + row] * vector[size + row]
        for place in range(size + 2):
            result[size + row] += curvature.border[row, place] * vector[place]
        for item in range(size):
            result[item] += curvature.border[row, item] * vector[size + row]
