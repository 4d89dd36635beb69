"""Spending a budget so that the van Trees bound on the centred log-skills is least."""

import math
from typing import NamedTuple

import numpy as np

from rankbound.arrays import Array
from rankbound.data.design import Design
from rankbound.jit import kernel
from rankbound.linalg.vectors import add, dot
from rankbound.scheduling.belief import gap_variance, shrink

_GAP = 1e-3  # the relative distance from the optimum at which the search stops
_MOST_ROUNDS = 300


class Knowledge(NamedTuple):
    """The van Trees information matrix is `precision` plus a Laplacian with weights games × `per_game`."""

    precision: Array  # what is known before the budget is spent
    per_game: Array  # symmetric, with a zero diagonal

    def covariance(self, games: Array) -> Array:
        """The bound on the covariance of the centred log-skills, for a symmetric matrix of games."""
        weights = games * self.per_game
        information = self.precision + np.diag(weights.sum(axis=1)) - weights
        # The shift is integrated out and then pinned, so that heavy counts do not hide the prior in rounding.
        pull = self.precision.sum(axis=1)
        covariance = np.linalg.inv(
            information - np.outer(pull, pull) / pull.sum() + information.trace() / len(pull) ** 2
        )
        covariance -= covariance.mean(axis=0)
        return np.ascontiguousarray(covariance - covariance.mean(axis=1, keepdims=True))


def relaxed_allocation(knowledge: Knowledge, budget: int) -> tuple[Array, float]:
    """The best matrix of fractional games, and a value that the bound stays above under any allocation.

    The bound is convex in the games, so each tangent gives such a value, whether or not the search has ended.
    """
    size = len(knowledge.precision)
    games, least = (1 - np.eye(size)) * budget / (size * (size - 1) / 2), 0.0
    for _ in range(_MOST_ROUNDS):
        covariance = knowledge.covariance(games)
        square = covariance @ covariance
        slopes = knowledge.per_game * np.maximum(
            square.diagonal()[:, None] + square.diagonal() - 2 * square, 0
        )
        least = max(least, covariance.trace() - budget * slopes.max() + np.sum(games * slopes) / 2)
        if least >= (1 - _GAP) * covariance.trace():
            break
        games = games * slopes  # the multiplicative algorithm of optimal design
        games *= 2 * budget / games.sum()
    return games, float(least)


def whole_allocation(knowledge: Knowledge, relaxed: Array, budget: int) -> Design:
    """Round down, then give each game that is left to the pair where it lowers the bound most."""
    games = np.floor(np.triu(relaxed + 1e-9, 1))
    covariance = knowledge.covariance(games + games.T)
    _add_games(covariance, covariance @ covariance, knowledge.per_game, games, budget - int(games.sum()))
    first, second = np.nonzero(games)
    return Design.of(len(games), first, second, games[first, second])


@kernel
def _add_games(covariance: Array, square: Array, per_game: Array, games: Array, count: int) -> None:
    size = len(games)
    image, own, own_square = np.empty(size), np.empty(size), np.empty(size)
    for _ in range(count):
        for i in range(size):
            own[i], own_square[i] = covariance[i, i], square[i, i]
        top, first, second = -math.inf, 0, 1
        for i in range(size):
            for j in range(i):
                image[j] = (own_square[i] + own_square[j] - 2 * square[i, j]) / (
                    1 / per_game[i, j] + own[i] + own[j] - 2 * covariance[i, j]
                )
            for j in range(i):
                if image[j] > top:
                    top, first, second = image[j] * (1 + 1e-12), j, i
        games[first, second] += 1
        gain = 1 / (1 / per_game[first, second] + gap_variance(covariance, first, second))
        for i in range(size):
            image[i] = square[first, i] - square[second, i]
        cross = shrink(covariance, first, second, gain)
        add(image, -gain * dot(cross, cross) / 2, cross)
        for i in range(size):  # the square of the updated covariance
            add(square[i], -gain * cross[i], image)
            add(square[i], -gain * image[i], cross)
