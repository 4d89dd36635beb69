"""Figure 1 of Alsan et al.: EM's error beside the two bounds."""

import numpy as np

from rankbound.arrays import Array
from rankbound.bounds.entropy import information
from rankbound.bounds.fisher import cramer_rao
from rankbound.data.design import Design
from rankbound.inference.em import em
from rankbound.models.outcomes import shares_of
from rankbound.models.priors import GammaPrior
from rankbound.models.simulation import play
from rankbound.replication.harness.tables import Row
from rankbound.replication.harness.trials import Outcome, Settings, Summary, rows_of


def em_errors(design: Design, shape: float, truth: Array, rng: np.random.Generator) -> tuple[float, float]:
    """The squared error of EM's mode, scaled to sum to one, against the true skills and the true shares.

    The skills are S × shares, with S independent of all else, so the first is averaged over S exactly.
    Sampling S instead would take thirty times the trials.
    """
    prior = GammaPrior.caron_doucet(shape, design.size)
    estimate, shares = em(play(design, truth, rng), prior).skills, shares_of(truth)
    estimate = estimate / estimate.sum()
    total, rate = shape * design.size, prior.per_item(design.size)[1][0]
    against_skills = np.sum((total / rate * shares - estimate) ** 2) + total / rate**2 * (shares @ shares)
    return float(against_skills), float(np.sum((shares - estimate) ** 2))


def trial(settings: Settings, rng: np.random.Generator) -> Outcome:
    size, shape, outcome = settings["items"], settings["shape"], {}
    truth = GammaPrior(shape).draw_log_skills(size, rng)
    for budget in settings["budgets"]:
        errors = em_errors(Design.complete(size, budget), shape, truth, rng)
        for series, error in zip(("EM against skills", "EM against shares"), errors, strict=True):
            outcome[f"k = {size}", series, budget] = error
    return outcome


def fig1(settings: Settings, summary: Summary) -> list[Row]:
    size = settings["items"]
    prior = GammaPrior.caron_doucet(settings["shape"], size)
    return rows_of(summary) + [
        Row(f"k = {size}", series, budget, bound(Design.complete(size, budget), prior))
        for series, bound in (("BCRB", cramer_rao), ("Theorem 2", information))
        for budget in settings["budgets"]
    ]
