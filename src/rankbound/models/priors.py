"""The prior of the Bayesian Bradley-Terry model."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from rankbound.arrays import Array
from rankbound.errors import InputError
from rankbound.seeds import Seed, generator


@dataclass(frozen=True, eq=False)
class GammaPrior:
    """Independent Gamma skills, eq. (9) of Alsan et al. Each parameter is one number, or one per item."""

    shape: ArrayLike
    rate: ArrayLike = 1.0

    def __post_init__(self) -> None:
        for name, given in (("shape", self.shape), ("rate", self.rate)):
            values = np.asarray(given)
            if (
                values.dtype.kind not in "iuf"
                or values.ndim > 1
                or not np.all((values > 0) & (values < np.inf))
            ):
                raise InputError(
                    f"the prior's {name} must be a finite number above 0, or one per item: {given!r}"
                )

    @classmethod
    def caron_doucet(cls, shape: float, size: int) -> Self:
        """The rate b = ak − 1, under which the skills most probably sum to one."""
        return cls(shape, shape * size - 1)

    def per_item(self, size: int) -> tuple[Array, Array]:
        """The shapes and the rates of `size` items."""
        for name, values in (("shapes", self.shape), ("rates", self.rate)):
            if np.ndim(values) and np.size(values) != size:
                raise InputError(f"the prior has {np.size(values)} {name}, but there are {size} items")
        return np.full(size, self.shape, float), np.full(size, self.rate, float)

    def draw_log_skills(self, size: int, seed: Seed) -> Array:
        """One draw of log Λ. Small shapes give skills that underflow, so it is made on the log scale."""
        shape, rate = self.per_item(size)
        rng = generator(seed)
        return np.log(rng.standard_gamma(shape + 1) / rate) - rng.standard_exponential(size) / shape


def shape_for_spread(spread: float) -> float:
    """The shape under which the log-skills have this standard deviation: the inverse of √trigamma."""
    from scipy.special import polygamma

    shape = 0.5 + spread**-2
    for _ in range(40):  # Newton's method on 1/trigamma, which is convex and nearly straight
        trigamma = polygamma(1, shape)
        shape += trigamma * (1 - trigamma / spread**2) / polygamma(2, shape)
    return float(shape)
