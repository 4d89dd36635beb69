"""The true Bayes risk of a design, eq. (8) of Alsan et al.: the posterior variance, averaged over simulated data."""

import math
from dataclasses import dataclass

import numpy as np

from rankbound.arrays import Array
from rankbound.bounds.log_scale import scale_floor
from rankbound.data.design import Design
from rankbound.errors import positive_number, whole_number
from rankbound.inference.chains import CHAINS, run_chains
from rankbound.inference.newton import find_mode
from rankbound.inference.objective import HOME, objective_of
from rankbound.inference.posterior import require_size
from rankbound.models.outcomes import shares_of
from rankbound.models.priors import GammaPrior
from rankbound.models.simulation import play
from rankbound.progress import progress
from rankbound.seeds import stream


@dataclass(frozen=True)
class BayesRisk:
    """The least mean squared error of any estimator, summed over items, with Monte Carlo standard errors."""

    skills: float
    shares: float
    log_skills: float  # centred
    skills_se: float
    shares_se: float
    log_skills_se: float


def bayes_risk(
    design: Design, prior: GammaPrior, trials: int = 200, seed: int = 0, theta: float = 1.0
) -> BayesRisk:
    """`theta` is the advantage in home games, and is taken as known."""
    require_size(design.size, len(design.games))
    risks = []
    for trial in progress(range(whole_number("trials", trials, 2)), "trials"):
        rng = stream(seed, "bayes_risk", trial)
        risks.append(posterior_risk(design, prior, prior.draw_log_skills(design.size, rng), rng, theta))
    return BayesRisk(
        *np.mean(risks, axis=0).tolist(), *(np.std(risks, axis=0, ddof=1) / math.sqrt(trials)).tolist()
    )


def posterior_risk(
    design: Design, prior: GammaPrior, truth: Array, rng: np.random.Generator, theta: float = 1.0
) -> Array:
    """One trial: the posterior variance of the skills, shares and log-skills, given games among `truth`."""
    shape, rate = prior.per_item(design.size)
    advantage = math.log(positive_number("theta", theta))
    objective = objective_of(play(design, truth, rng, advantage), shape, rate)._replace(fit_home=False)
    start = np.r_[truth, 0, 0]
    start[HOME] = advantage
    log_skills = run_chains(objective, find_mode(objective, start), False, 0, rng).draws[..., : design.size]
    # Λ = T·V, where T = Σ bᵢΛᵢ ~ Gamma(A, 1) whatever the data. Its part is added exactly, not sampled.
    total, direction = shape.sum(), shares_of(log_skills + np.log(rate)) / rate
    spread = [total_variance(draws) for draws in (direction, shares_of(log_skills), log_skills)]
    return np.array([scale_floor(design.size, prior) + total**2 * spread[0], spread[1], spread[2]])


def total_variance(draws: Array) -> float:
    """Of chains × draws × items, summed over items. The spread between chains removes autocorrelation's bias."""
    return float(draws.var(axis=(0, 1)).sum() + draws.mean(axis=1).var(axis=0, ddof=1).sum() / CHAINS)
