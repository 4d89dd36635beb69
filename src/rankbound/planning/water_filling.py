"""Corollary 2 of Alsan et al.: the allocation that minimises the bound of Theorem 2."""

import numpy as np

from rankbound.arrays import Array
from rankbound.data.design import Design
from rankbound.errors import whole_number
from rankbound.models.priors import GammaPrior


def water_filling(size: int, budget: int, prior: GammaPrior) -> Array:
    """The nᵢ = (μ − aᵢ)⁺ of eq. (30), as printed: half of each item's games.

    No schedule has these where some 2nᵢ is not whole or one item gets over half the budget.
    """
    shape, _ = prior.per_item(whole_number("size", size, 2))
    levels = (whole_number("budget", budget) + np.cumsum(np.sort(shape))) / np.arange(1, size + 1)
    return np.maximum(levels.min() - shape, 0)


def water_filling_design(size: int, budget: int, prior: GammaPrior) -> Design:
    """The best schedule that can be played. Like the corollary, it need not be connected."""
    shape, _ = prior.per_item(whole_number("size", size, 2))
    budget = whole_number("budget", budget)

    def games_below(level: float) -> Array:
        return np.clip(np.floor(2 * (level - shape)), 0, budget).astype(np.int64)

    # Each game goes to the item with the least aᵢ + nᵢ; bisection hands out all but the last few at once.
    low, high = shape.min(), shape.max() + budget + 1
    for _ in range(120):
        middle = (low + high) / 2
        low, high = (middle, high) if games_below(middle).sum(dtype=float) <= 2 * budget else (low, middle)
    games = games_below(low)
    level = np.where(games < budget, shape + games / 2, np.inf)
    games[np.argsort(level, kind="stable")[: 2 * budget - games.sum()]] += 1

    # Lay all 2n seats in a row and pair seat s with seat s + n: no item holds more than n, so none meets itself.
    ends = np.cumsum(games)
    cuts = np.unique(np.r_[0, ends[ends <= budget], ends[ends >= budget] - budget])
    first, second = (np.searchsorted(ends, cuts[:-1] + shift, side="right") for shift in (0, budget))
    return Design.of(size, first, second, np.diff(cuts))
