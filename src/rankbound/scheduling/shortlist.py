"""Scheduling among more items than a full covariance can hold: a few at a time, with the rest held fixed."""

import numpy as np

from rankbound.arrays import Array
from rankbound.inference.newton import curvature_at
from rankbound.inference.objective import HOME, Objective
from rankbound.scheduling.belief import centred_inverse
from rankbound.scheduling.goals import BEST, RANKING

SIZE = 192
_GROUPS = 32  # so many of the largest unlinked groups always have a member on the list


class Shortlister:
    def __init__(self, objective: Objective, mode: Array, groups: Array) -> None:
        self._objective, self._groups, self.mean = objective, groups, mode[:HOME]
        curvature = curvature_at(objective, mode)
        self._weights, self._precision = curvature.edges, curvature.diagonal[:HOME]
        # Where a group stands against the others rests on the prior alone, which the diagonal does not show.
        unlinked = np.bincount(groups) > 1
        self._group_variance = (
            unlinked / np.bincount(groups, curvature.prior) if groups.any() else np.zeros(1)
        )

    @property
    def variances(self) -> Array:
        return 1 / self._precision + self._group_variance[self._groups]

    def choose(self, goal: int, allowed: Array | None, rng: np.random.Generator) -> Array:
        """The items with most at stake; with `allowed` pairs, the ends of those with most at stake."""
        stake = self.variances * (1 + 1e-6 * rng.random(len(self.mean)))
        if goal == BEST:
            stake = np.exp(self.mean - self.mean.max() + 2 * np.sqrt(stake))
        elif goal == RANKING:  # doubt about a skill costs inversions in proportion to the crowd around it
            order, reach = np.sort(self.mean), np.sqrt(stake)
            stake = reach * (
                np.searchsorted(order, self.mean + reach) - np.searchsorted(order, self.mean - reach)
            )
        if allowed is not None:
            across = self._groups[allowed[:, 0]] != self._groups[allowed[:, 1]]
            return np.unique(allowed[np.argsort(-stake[allowed].sum(axis=1) * (1 + across))[: SIZE // 2]])
        order = np.argsort(-stake)
        leaders = order[np.unique(self._groups[order], return_index=True)[1][:_GROUPS]]
        return np.union1d(order[:SIZE], leaders)

    def covariance(self, listed: Array) -> Array:
        place = np.full(len(self.mean), -1, np.int32)
        place[listed] = np.arange(len(listed))
        first, second = place[self._objective.first], place[self._objective.second]
        inside = (first >= 0) & (second >= 0)
        covariance = centred_inverse(
            first[inside], second[inside], self._weights[inside], self._precision[listed]
        )
        groups = self._groups[listed]
        return covariance + (groups[:, None] == groups) * self._group_variance[groups]

    def expect(self, pairs: Array, information: Array) -> None:
        """Count games that are scheduled but not yet played, so that the next list moves on."""
        np.add.at(self._precision, pairs, information[:, None])
