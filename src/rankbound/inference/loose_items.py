"""A Gibbs step on Caron and Doucet's latent Z, for Bradley-Terry items that the data pin only loosely.

Such a log-skill has a long tail on the left and a wall on the right, which no Gaussian metric fits. Given Z
the items are independent (Lemma 3 of Alsan et al.), and for these items Z says little, so one step nearly
forgets the last. For items with many games it would crawl; they are left to the Hamiltonian moves.
"""

import math

import numpy as np

from rankbound.arrays import Array
from rankbound.inference.objective import MARGIN, Objective, gap_of, log_prior
from rankbound.jit import kernel
from rankbound.models.bradley_terry import odds_of


@kernel
def redraw_loose(
    objective: Objective, loose: Array, edges: Array, point: Array, rng: np.random.Generator
) -> None:
    """Update the items marked `loose`; `edges` are all that touch one."""
    size, tie, power = len(loose), odds_of(point[MARGIN]), objective.power[0]
    wins, exposure, pull, total = np.zeros(size), np.zeros(size), np.empty(size), 0.0  # exposure is λᵢZᵢ
    log_prior(objective, point, np.empty(size + 2), pull)
    for strength in objective.strength:
        total += strength
    scale = rng.standard_gamma(total / power**2) / total  # the one that the objective leaves out
    for edge in edges:
        i, j, odds = objective.first[edge], objective.second[edge], odds_of(gap_of(objective, point, edge))
        sides = ((i, j, odds / tie, objective.wins[edge]), (j, i, 1 / (odds * tie), objective.losses[edge]))
        for winner, loser, ratio, won in sides:
            count = won + objective.ties[edge]
            if count > 0:
                latent = rng.standard_gamma(count) / (1 + ratio)
                wins[winner] += count
                exposure[winner] += latent * ratio
                exposure[loser] += latent
    for item in range(size):
        strength, move, density = objective.strength[item], 0.0, 0.0
        reach = 3 / math.sqrt(wins[item] + strength)
        for _ in range(4 if loose[item] else 0):  # Metropolis, since it is Gamma only when the power is 1
            step = move + reach * rng.standard_normal()
            proposed = (wins[item] + strength / power) * step - exposure[item] * math.expm1(step)
            proposed -= scale * pull[item] * math.expm1(power * step)
            if proposed - density > -rng.standard_exponential():
                move, density = step, proposed
        point[item] += move
