"""From a caller's choices to an objective: ties, the prior, and whether an estimate exists."""

import numpy as np

from rankbound.arrays import Array
from rankbound.data.comparisons import Comparisons
from rankbound.data.graph import circles, groups, venues_confounded
from rankbound.errors import InputError, listing, positive_number
from rankbound.inference.newton import curvature_at, find_mode
from rankbound.inference.objective import Objective, log_prior
from rankbound.models.priors import GammaPrior


def with_tie_rule(data: Comparisons, ties: str) -> Comparisons:
    """Apply the rule. Ties alone would make the tie parameter infinite, so they then count as halves."""
    if not isinstance(data, Comparisons):
        raise InputError(f"expected Comparisons, not {type(data).__name__}: see rb.read_comparisons")
    data = data.with_ties(ties)
    return data if data.wins.any() or data.losses.any() else data.with_ties("half")


def prior_of(
    size: int, shape: float | None, prior: GammaPrior | None, probit: bool
) -> tuple[Array, Array] | None:
    """Shapes and rates, or None where the shape is to be learned."""
    if prior is None:
        return None if shape is None else GammaPrior(positive_number("shape", shape)).per_item(size)
    if shape is not None or probit:
        raise InputError("a GammaPrior takes the place of shape, and is for the Bradley-Terry model only")
    return prior.per_item(size)


def learn_strength(objective: Objective) -> tuple[Objective, Array]:
    """Empirical Bayes for one common strength, by MacKay's fixed point. Returns the objective and its mode.

    The strength is the number of skills that the data determine, over the prior's deviance for them.
    One more of each keeps it finite when there are few data.
    """
    size, point = len(objective.strength), None
    unit = objective._replace(strength=np.ones(size), nuisance_precision=0.0)
    objective = objective._replace(strength=unit.strength)
    for _ in range(12):
        point = find_mode(objective, point)
        curvature = curvature_at(objective, point)
        determined = float(np.sum(1 - curvature.prior / curvature.diagonal[:size])) * (1 - 1 / size)
        deviance = -2 * log_prior(unit, point, np.empty(size + 2), np.empty(size))
        strength = float(f"{(determined + 1) / (deviance + 1):.3g}")
        if abs(strength / objective.strength[0] - 1) < 0.05:
            return objective, point
        objective = objective._replace(strength=np.full(size, strength))
    return objective, find_mode(objective, point)


def require_maximum_likelihood(data: Comparisons) -> None:
    """Refuse, naming the items, where no maximum-likelihood estimate exists."""
    circle = circles(data)
    if circle.any():
        won, lost = data.wins + data.ties, data.losses + data.ties
        wins, losses = data.per_item(won, lost), data.per_item(lost, won)
        apart = groups(data) > 0
        causes = {
            "never lost": (losses == 0) & (wins > 0),
            "never won": (wins == 0) & (losses > 0),
            "no games link to the rest": apart,
            "as a group, never beat the rest or never lost to it": (circle > 0)
            & (wins > 0)
            & (losses > 0)
            & ~apart,
        }
        found = (
            f"{cause}: {listing(data.items[i] for i in np.flatnonzero(hit))}"
            for cause, hit in causes.items()
            if hit.any()
        )
        raise InputError(
            f"no maximum-likelihood estimate exists ({'; '.join(found)}); methods bayes and map give one"
        )
    if data.home.any() and venues_confounded(data):
        raise InputError(
            "no single maximum-likelihood estimate exists: the venues cannot tell home advantage from skill; "
            "use method bayes, or ignore the venues"
        )


def require_home_mode(data: Comparisons) -> None:
    for side, results in (("won", data.wins), ("lost", data.losses)):
        if not (results + data.ties)[data.home].any():
            raise InputError(
                f"the home side never {side}, so the home advantage has no finite estimate; "
                "use method bayes, or ignore the venues"
            )
