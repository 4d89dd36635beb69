"""Prior expectations for each edge of a design, with or without home advantage."""

from collections.abc import Callable

import numpy as np

from rankbound.arrays import Array
from rankbound.bounds import moments
from rankbound.data.design import Design
from rankbound.errors import positive_number
from rankbound.models.priors import GammaPrior

# Under a common rate and with no advantage, Λi/(Λi + Λj) is Beta and independent of Λi + Λj.
_CLOSED_FORMS: dict[moments.Powers, Callable[[Array, Array, float], Array]] = {
    (1, 0, 1): lambda i, j, _: i / (i + j),
    (0, 1, 1): lambda i, j, _: j / (i + j),
    (1, 1, 2): lambda i, j, _: i * j / ((i + j) * (i + j + 1)),
    (-1, 1, 2): lambda i, j, rate: moments.ratio_over_square_of_sum(i, j, rate),
    (1, -1, 2): lambda i, j, rate: moments.ratio_over_square_of_sum(j, i, rate),
    (0, 0, 2): lambda i, j, rate: moments.inverse_square_of_sum(i, j, rate),
}


def over_games(
    design: Design, prior: GammaPrior, theta: float, powers: moments.Powers, tilt: int = 1
) -> Array:
    """Games × θ^tilt × M(powers) for each edge, where a neutral edge has θ = 1."""
    shape, rate = prior.per_item(design.size)

    def expectation(edges: Array | slice, factor: float) -> Array:
        first, second = design.first[edges], design.second[edges]
        if factor == 1 and np.ptp(rate) == 0 and powers in _CLOSED_FORMS:
            sides = (shape[first], shape[second]) if np.ptp(shape) else (shape[:1], shape[:1])
            return _CLOSED_FORMS[powers](*sides, rate[0])
        return factor**tilt * moments.edge_moments(powers, factor, shape, rate, first, second)

    if positive_number("theta", theta) == 1 or design.home.all():
        return design.games * expectation(slice(None), theta)
    values = np.empty(len(design.games))
    values[design.home], values[~design.home] = expectation(design.home, theta), expectation(~design.home, 1)
    return design.games * values
