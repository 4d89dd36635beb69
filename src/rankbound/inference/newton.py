"""Newton's method on the log-skills, with steps by preconditioned conjugate gradients.

Well-linked graphs need only the diagonal as preconditioner. Thin graphs, and any on which that stalls, get
an exact Cholesky factor, which is cheap on just those graphs.
"""

import math

import numpy as np

from rankbound.arrays import Array
from rankbound.errors import ConvergenceError
from rankbound.inference.objective import (
    MARGIN,
    Curvature,
    Objective,
    curvature_times,
    differentiate,
    empty_curvature,
    gap_of,
)
from rankbound.jit import kernel
from rankbound.linalg.factor import Factor, colour, diagonal_factor, factorise, plan_factor, whiten
from rankbound.linalg.vectors import add, centre, dot, largest

MOST_STEPS = 200
_SMALL_STEP = 1e-5  # convergence is quadratic, so about 1e-10 is left after such a step
_PATIENCE = 30  # iterations with the diagonal before an exact factor is tried
_FULL_STEP = 1.5


def find_mode(objective: Objective, start: Array | None = None, most_steps: int = MOST_STEPS) -> Array:
    """The point that maximises `objective`, with centred log-skills."""
    point = first_guess(objective) if start is None else start.copy()
    if not climb(objective, point, np.empty(len(objective.first)), most_steps):
        raise ConvergenceError(f"Newton's method did not converge in {most_steps} steps")
    return point


def curvature_at(objective: Objective, point: Array) -> Curvature:
    curvature = empty_curvature(objective, np.empty(len(objective.first)))
    differentiate(objective, point, np.empty(len(point)), curvature)
    return curvature


@kernel
def first_guess(objective: Objective) -> Array:
    """Each item's log-odds of winning, and the margin that gives even items the observed share of ties."""
    size, unit = len(objective.strength), 0.6 if objective.probit else 1.0
    record = np.zeros((size, 2))
    decided, tied = 1.0, 0.0
    for edge in range(len(objective.first)):
        i, j = np.uint32(objective.first[edge]), np.uint32(objective.second[edge])
        ties = objective.ties[edge] if objective.fit_margin else 0.0
        won, lost = objective.wins[edge] + ties / 2, objective.losses[edge] + ties / 2
        record[i, 0] += won
        record[i, 1] += lost
        record[j, 0] += lost
        record[j, 1] += won
        decided, tied = decided + objective.wins[edge] + objective.losses[edge], tied + ties
    point = np.zeros(size + 2)
    for item in range(size):
        pad = objective.strength[item] + 0.5
        point[item] = unit * math.log((record[item, 0] + pad) / (record[item, 1] + pad))
    point[MARGIN] = unit * math.log1p(2 * tied / decided)
    return point


@kernel
def climb(objective: Objective, point: Array, scratch: Array, most_steps: int) -> bool:
    """Move `point` to the maximum; False if it was not reached. `scratch` has an entry for each edge."""
    size, edges = len(objective.strength), len(objective.first)
    gradient, step, curvature = np.empty(size + 2), np.empty(size + 2), empty_curvature(objective, scratch)
    differentiate(objective, point, gradient, curvature)
    # Next to very heavy edges, the error along a light one would hide from the diagonal's residual.
    planned = edges <= 2 * size or largest(curvature.edges) > 1e5
    factor = exact_factor(objective) if planned else diagonal_factor(size)
    for _ in range(most_steps):
        solved, exact = _solve(
            objective, curvature, factor, gradient, step, 10 * size + 100 if planned else _PATIENCE
        )
        if not solved and not planned:
            planned, factor = True, exact_factor(objective)
            continue
        reach = _reach(objective, step)
        if reach == math.inf:
            return False
        # Curvature changes by at most e^reach along the step, which makes this length safe for Bradley-Terry.
        length = 1.0 if reach <= _FULL_STEP else (_FULL_STEP + math.log(reach / _FULL_STEP)) / reach
        if step[MARGIN] < 0:
            length = min(length, -0.75 * point[MARGIN] / step[MARGIN])
        add(point, length, step)
        if reach < _SMALL_STEP and solved and exact and length == 1:
            centre(point, size)
            return True
        ascent = dot(gradient, step)
        differentiate(objective, point, gradient, curvature)
        while reach * length > _SMALL_STEP and dot(gradient, step) < -ascent:
            length /= 2
            add(point, -length, step)
            differentiate(objective, point, gradient, curvature)
    return False


@kernel
def exact_factor(objective: Objective) -> Factor:
    """Room for the exact factor, if it costs no more than some hundred iterations without it."""
    size = len(objective.strength)
    return plan_factor(size, objective.first, objective.second, 2e7 + 500.0 * (size + len(objective.first)))


@kernel
def _solve(
    objective: Objective, curvature: Curvature, factor: Factor, gradient: Array, step: Array, most: int
) -> tuple[bool, bool]:
    """Solve for `step`, loosely while far away. Returns whether that succeeded, and whether to full accuracy."""
    size = len(curvature.prior)
    pivots = curvature.diagonal[:size].copy()
    total, excess, anchor = 0.0, 0.0, 0
    for item in range(size):
        total, excess = total + pivots[item], excess + gradient[item]
        anchor = item if pivots[item] > pivots[anchor] else anchor
    work = np.zeros((5, size + 2))
    residual, direction, image, scaled, white = work[0], work[1], work[2], work[3], work[4]
    add(residual, 1.0, gradient)
    add(residual[:size], -excess / (total + 1e-300), pivots)  # rounding leaves a part along the flat shift
    if len(factor.entries) and largest(curvature.prior) < 1e-9 * pivots[anchor]:
        pivots[anchor] *= 2  # with no prior to speak of, the factor needs the shift pinned
    factorise(factor, objective.first, objective.second, curvature.edges, pivots)

    step[:] = 0.0
    previous, target, floor = 1.0, 0.0, 1e-23 * total
    for iteration in range(most):
        whiten(factor, residual, white)
        colour(factor, white, scaled)
        for place in (size, size + 1):
            scaled[place] = residual[place] / (curvature.diagonal[place] + 1e-300)
        current = dot(residual, scaled)
        if iteration == 0:
            target = max(current * min(2.5e-3, current / (total + 1e-300)), min(floor, 1e-4 * current))
        if not current > target:
            return True, current <= floor
        for place in range(size + 2):
            direction[place] = scaled[place] + current / previous * direction[place]
        curvature_times(objective, curvature, direction, image)
        bend = dot(direction, image)
        if not bend > 0:
            return current <= floor, current <= floor
        add(step, current / bend, direction)
        add(residual, -current / bend, image)
        previous = current
    return False, False


@kernel
def _reach(objective: Objective, step: Array) -> float:
    """The most that `step` changes any argument of an exponential."""
    size = len(objective.strength)
    low = high = step[0]
    for item in range(size):
        low, high = min(low, step[item]), max(high, step[item])
    reach = high - low + abs(step[size]) + abs(step[MARGIN])
    if not dot(step, step) < math.inf:
        return math.inf
    if reach <= _FULL_STEP or objective.strength[0] > 0:
        return reach
    reach = 0.0
    for edge in range(len(objective.first)):
        reach = max(reach, abs(gap_of(objective, step, edge)))
    return reach + abs(step[MARGIN])
