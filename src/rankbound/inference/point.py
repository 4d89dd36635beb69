"""Point estimates: the posterior mode and maximum likelihood."""

from collections.abc import Hashable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

import numpy as np

from rankbound.arrays import Array
from rankbound.data.comparisons import Comparisons
from rankbound.errors import InputError, one_of
from rankbound.inference import existence, setup, summary
from rankbound.inference.newton import curvature_at, find_mode
from rankbound.inference.objective import HOME, MARGIN, Objective, log_likelihood, objective_of
from rankbound.models.outcomes import as_factor, is_probit, shares_of
from rankbound.models.priors import GammaPrior

if TYPE_CHECKING:
    import polars


@dataclass(frozen=True, eq=False)
class Fit:
    """One estimate. Arrays follow `items`."""

    items: tuple[Hashable, ...]
    shape: float | None  # of the prior, as given or learned; None for maximum likelihood or a GammaPrior
    objective: Objective = field(repr=False)
    point: Array = field(repr=False)

    @property
    def log_skills(self) -> Array:
        """Centred. For Thurstone, the abilities: i beats j with probability Φ of their difference."""
        return self.point[:HOME]

    @property
    def shares(self) -> Array:
        return shares_of(self.log_skills, self.objective.probit)

    @property
    def home_advantage(self) -> float | None:
        """The factor on the home side's odds; None without venues."""
        return as_factor(self.objective.probit, self.point[HOME]) if self.objective.fit_home else None

    @property
    def tie_parameter(self) -> float | None:
        """Rao and Kupper's θ: of two equal items, each wins with probability 1/(1 + θ). None without ties."""
        return as_factor(self.objective.probit, self.point[MARGIN]) if self.objective.fit_margin else None

    @property
    def log_likelihood(self) -> float:
        return log_likelihood(self.objective, self.point)

    def ranking(self) -> list[Hashable]:
        """The items, strongest first."""
        return [self.items[index] for index in np.argsort(-self.log_skills.round(9), kind="stable")]

    def table(self, elo: bool = False) -> "polars.DataFrame":
        """A row for each item, strongest first."""
        return summary.frame(summary.point_columns(self.items, self.log_skills, self.objective.probit, elo))

    def pairwise(self) -> "polars.DataFrame":
        """Winning probabilities on neutral ground, for every pair."""
        margin = self.point[MARGIN:] if self.objective.fit_margin else None
        return summary.frame(
            summary.pairwise_columns(self.items, self.log_skills[None], margin, self.objective.probit)
        )

    def standard_errors(self, reference: Hashable | None = None) -> Array:
        """From the observed information: of the centred log-skills, or of their gaps to `reference`."""
        from rankbound.linalg.inverse import GapCovariance

        size = len(self.items)
        if reference is not None and reference not in self.items:
            raise InputError(f"unknown item {reference!r}")
        centre = (
            np.full(size, 1 / size) if reference is None else np.eye(1, size, self.items.index(reference))[0]
        )
        curvature = curvature_at(self.objective, self.point)
        gaps = GapCovariance(self.objective.first, self.objective.second, curvature.edges, curvature.prior)
        cross = curvature.border[:, :size]
        shifts = np.array([gaps.times(row) for row in cross])
        nuisance = np.diag(curvature.diagonal[size:]) + curvature.border[:, size:] - shifts @ cross.T
        shifts -= (shifts @ centre)[:, None]
        variances = gaps.variances_about(centre) + np.sum(shifts * np.linalg.solve(nuisance, shifts), axis=0)
        return np.sqrt(np.maximum(variances, 0))


def fit(
    data: Comparisons,
    shape: float | None = None,
    method: str = "map",
    *,
    ties: str = "model",
    model: str = "bradley-terry",
    prior: GammaPrior | None = None,
) -> Fit:
    """The posterior mode of the skills ("map"; the point that EM converges to), or maximum likelihood ("ml").

    Without `shape` or `prior`, the shape is learned from the data. For Thurstone, whose mode is eq. (7) of
    Aftab et al., `shape` is the precision of the normal prior. Home advantage and ties have flat priors.
    """
    probit, data = is_probit(model), setup.with_tie_rule(data, ties)
    given = setup.prior_of(data.size, shape, prior, probit)
    offset = 0 if probit else 1  # the mode in the skills, not their logarithms, loses the Jacobian
    if one_of("method", method, ("map", "ml")) == "ml":
        if given is not None:
            raise InputError("maximum likelihood takes no prior: drop the shape, or use method map")
        existence.require_maximum_likelihood(data)
    elif given is not None and given[0].min() <= offset:
        raise InputError(
            f"the posterior mode needs a shape above 1, not {given[0].min():g}; method bayes takes any"
        )
    objective = objective_of(data, given[0] - offset if given else 0.0, given[1] if given else None, probit)
    if objective.fit_home:
        existence.require_home_mode(data)
    if method == "ml" or given:
        return Fit(data.items, shape, objective, find_mode(objective))
    objective, point = setup.learn_strength(objective)
    return Fit(data.items, float(objective.strength[0]) + offset, objective, point)
