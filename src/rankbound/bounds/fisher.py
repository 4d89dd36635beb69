"""The Cramér-Rao bounds of Alsan et al.: Theorems 3 and 5."""

from typing import NamedTuple

import numpy as np

from rankbound.arrays import Array
from rankbound.bounds import moments
from rankbound.bounds.pairs import over_games
from rankbound.data.design import Design
from rankbound.errors import InputError
from rankbound.linalg.inverse import Inverse
from rankbound.models.priors import GammaPrior


class HybridBound(NamedTuple):
    """Apart, because the skills' part scales as 1/rate² and θ's has no unit."""

    skills: float
    theta: float  # for an unbiased estimate of θ


def cramer_rao(design: Design, prior: GammaPrior) -> float:
    """Theorem 3, eq. (29): the Bayesian Cramér-Rao bound (BCRB) on the squared error of the skills."""
    return float(Inverse(design.first, design.second, *_skill_block(design, prior, 1.0)).diagonal.sum())


def hybrid_cramer_rao(design: Design, prior: GammaPrior, theta: float) -> HybridBound:
    """Theorem 5, corrected: the hybrid Cramér-Rao bound (HCRB) for a fixed, unknown home advantage."""
    inverse = Inverse(design.first, design.second, *_skill_block(design, prior, theta))
    cross, own = _theta_block(design, prior, theta)
    shift = inverse.times(cross)
    variance = 1 / (own - cross @ shift)
    return HybridBound(float(inverse.diagonal.sum() + variance * shift @ shift), float(variance))


def bayesian_information(design: Design, prior: GammaPrior, theta: float = 1.0) -> Array:
    """The dense BIM of eqs. (24) and (25); with `theta`, the skills' block of the HIM."""
    weights, diagonal = _skill_block(design, prior, theta)
    matrix = np.zeros((design.size, design.size))
    np.subtract.at(matrix, (design.first, design.second), weights)
    return matrix + matrix.T + np.diag(diagonal)


def hybrid_information(design: Design, prior: GammaPrior, theta: float) -> Array:
    """The dense HIM of eq. (46), with θ last."""
    cross, own = _theta_block(design, prior, theta)
    return np.block([[bayesian_information(design, prior, theta), cross[:, None]], [cross, own]])


def _skill_block(design: Design, prior: GammaPrior, theta: float) -> tuple[Array, Array]:
    """Edge weights and diagonal: eqs. (47) and (48), which has ν(−1, 1) and ν(1, −1) for ν(0, 0)."""
    shape, rate = prior.per_item(design.size)
    if shape.min() <= 2:
        raise InputError(
            f"the Cramér-Rao bound does not exist for a shape of {shape.min():g}: the prior's information "
            "E[(a − 1)/Λ²] is infinite unless every shape is above 2. bounds.van_trees takes any shape"
        )
    played = design.per_item(
        over_games(design, prior, theta, (-1, 1, 2)), over_games(design, prior, theta, (1, -1, 2))
    )
    return over_games(design, prior, theta, (0, 0, 2)), (shape - 1) * moments.inverse_square(
        shape, rate
    ) + played


def _theta_block(design: Design, prior: GammaPrior, theta: float) -> tuple[Array, float]:
    """Eqs. (50) and (49), rederived from (S-46) and (S-44) in forms that subtract nothing within a game."""
    if not design.home.any():
        raise InputError(
            "the design has no home games, so it says nothing about theta; "
            "build it with Design.from_home_matrix or .with_home_share"
        )
    host, guest, own = (
        design.home * over_games(design, prior, theta, powers, tilt=0)
        for powers in ((0, 1, 2), (1, 0, 2), (1, 1, 2))
    )
    return design.per_item(host, -guest), float(own.sum() / theta)
