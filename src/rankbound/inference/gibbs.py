"""Caron and Doucet's Gibbs step, for Bradley-Terry items that the data and prior pin only loosely.

Such a log-skill has a long tail on the left and a wall on the right, which no Gaussian metric fits. Given the
latent Z, its skill is Gamma (Lemma 3 of Alsan et al.), and for these items Z says little, so one step
nearly forgets the last. For items with many games it would crawl; they are left to the Hamiltonian moves.
"""

import math

import numpy as np

from rankbound.arrays import Array
from rankbound.inference.objective import MARGIN, Objective, gap_of, log_prior
from rankbound.jit import kernel
from rankbound.models.bradley_terry import odds_of

_TINY = 1e-100  # below it the odds are capped; moves from there and to there are both refused


@kernel
def redraw_loose(
    objective: Objective, loose: Array, edges: Array, point: Array, rng: np.random.Generator
) -> None:
    """Update the items marked `loose`; `edges` are all that touch one."""
    size, tie = len(loose), odds_of(point[MARGIN])
    # `exposure` is λᵢ(bᵢ + Zᵢ) of eq. (53), with the scale that the objective leaves out drawn afresh.
    shape, exposure, total = objective.strength.copy(), np.empty(size), 0.0
    log_prior(objective, point, np.empty(size + 2), exposure)
    for strength in shape:
        total += strength
    scale = rng.standard_gamma(total) / total
    for item in range(size):
        exposure[item] *= scale
    for edge in edges:
        i, j, odds = objective.first[edge], objective.second[edge], odds_of(gap_of(objective, point, edge))
        for winner, loser, ratio, won in (
            (i, j, odds / tie, objective.wins[edge]),
            (j, i, 1 / (odds * tie), objective.losses[edge]),
        ):
            count = won + objective.ties[edge]
            if count > 0:
                latent = rng.standard_gamma(count) / (1 + ratio)
                shape[winner] += count
                exposure[winner] += latent * ratio
                exposure[loser] += latent
    for item in range(size):
        if loose[item] and exposure[item] > _TINY:
            drawn = rng.standard_gamma(shape[item])
            if drawn > _TINY:
                point[item] += math.log(drawn / exposure[item])
