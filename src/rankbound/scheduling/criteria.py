"""Which game lowers most the variance that matters to the goal.

Each goal is a weighted sum of the variances of all gaps, Σ W_ab Var(u_a − u_b). A game lowers that by
κ cᵀ L c on average, for L the Laplacian of W and κ and c as in `belief.expected_gain`.
"""

import math

import numpy as np

from rankbound.arrays import Array
from rankbound.jit import kernel
from rankbound.linalg.vectors import add
from rankbound.models import thurstone
from rankbound.scheduling.belief import expected_gain, gap_variance
from rankbound.scheduling.goals import BEST, RANKING

_SHORTLIST = 12  # with over twice as many items, only these and their best opponents are scored in full


@kernel
def goal_laplacian(goal: int, mean: Array, covariance: Array) -> Array:
    """L, for gaps of mean m and variance v. docs/scheduling.md says how the weights were chosen.

    skills: 1.  ranking: exp(−m²/v)/√v, which is large where the order is in doubt.
    best: p_a p_b/v, where p is the chance of being stronger than the leader.
    """
    size = len(mean)
    laplacian, contention = np.zeros((size, size)), np.zeros(size)
    if goal == BEST:
        leader, top = int(np.argmax(mean)), -math.inf
        for item in range(size):
            if item != leader:
                lead = (mean[leader] - mean[item]) / math.sqrt(gap_variance(covariance, item, leader))
                contention[item] = thurstone.log_cdf(-lead)
                top = max(top, contention[item])
        # Scaled so that the closest rival keeps a weight however clear the lead is.
        for item in range(size):
            contention[item] = math.exp(contention[item] - top + max(top, -50.0) if item != leader else 0.0)
    for a in range(size):
        for b in range(a):
            variance, weight = gap_variance(covariance, a, b), 1.0
            if goal == RANKING:
                doubt = (mean[a] - mean[b]) ** 2 / variance
                weight = (math.exp(-doubt) if doubt < 40 else 1e-17 / doubt**2) / math.sqrt(variance)
            elif goal == BEST:
                weight = contention[a] * contention[b] / variance
            laplacian[a, b] = laplacian[b, a] = -weight
            laplacian[a, a] += weight
            laplacian[b, b] += weight
    return laplacian


@kernel
def best_pair(
    goal: int,
    probit: bool,
    margin: float,
    mean: Array,
    covariance: Array,
    open_pairs: Array,
    rng: np.random.Generator,
) -> tuple[int, int]:
    """The best of the pairs marked in the symmetric `open_pairs`; (-1, -1) if there is none."""
    size = len(mean)
    laplacian = goal_laplacian(goal, mean, covariance)
    luck = np.empty(size)  # breaks ties
    for item in range(size):
        luck[item] = 1 + 1e-6 * rng.random()
    listed = _shortlist(probit, margin, mean, covariance, laplacian, open_pairs, luck)
    rows = np.zeros((len(listed), size))
    for place in range(len(listed)):
        add(rows[place], 1.0, covariance[listed[place]])
    reach = rows @ laplacian @ rows.T
    top, chosen = -math.inf, (-1, -1)
    for a in range(len(listed)):
        for b in range(a):
            i, j = listed[b], listed[a]
            if open_pairs[i, j]:
                gain = expected_gain(probit, margin, mean[i] - mean[j], gap_variance(covariance, i, j))
                score = (gain * abs(reach[a, a] + reach[b, b] - 2 * reach[a, b]) + 1e-300) * luck[i] * luck[j]
                if score > top:
                    top, chosen = score, (i, j)
    return chosen


@kernel
def _shortlist(
    probit: bool,
    margin: float,
    mean: Array,
    covariance: Array,
    laplacian: Array,
    open_pairs: Array,
    luck: Array,
) -> Array:
    """The items with most at stake, each with its best opponent by the two items' own terms of cᵀ L c."""
    size = len(mean)
    if size <= 2 * _SHORTLIST:
        return np.arange(size)
    stake = np.empty(size)
    for item in range(size):
        stake[item] = (laplacian[item, item] * covariance[item, item] ** 2 + 1e-300) * luck[item]
    listed, seeds = np.zeros(size, np.bool_), 0
    for _ in range(size):
        i = int(np.argmax(stake))
        stake[i], top, opponent = -1.0, -1.0, -1
        for j in range(size):
            if open_pairs[i, j]:
                of_i, of_j = covariance[i, i] - covariance[i, j], covariance[j, j] - covariance[i, j]
                own = (
                    laplacian[i, i] * of_i**2 + laplacian[j, j] * of_j**2 - 2 * laplacian[i, j] * of_i * of_j
                )
                score = (
                    own
                    * expected_gain(probit, margin, mean[i] - mean[j], gap_variance(covariance, i, j))
                    * luck[j]
                )
                if score > top:
                    top, opponent = score, j
        if opponent >= 0:
            listed[i] = listed[opponent] = True
            seeds += 1
            if seeds == _SHORTLIST:
                break
    return np.nonzero(listed)[0]
