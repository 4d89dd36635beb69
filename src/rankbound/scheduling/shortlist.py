"""Scheduling among more items than a full covariance can hold: a few at a time, with the rest held fixed."""

import numpy as np

from rankbound.arrays import Array
from rankbound.errors import ConvergenceError
from rankbound.inference.newton import curvature_at
from rankbound.inference.objective import HOME, Objective
from rankbound.scheduling.belief import centred_inverse
from rankbound.scheduling.goals import BEST, RANKING

SIZE = 192  # its pairs outnumber the largest batch
_DRAWS = 12
_GROUPS = 32  # so many of the largest unlinked groups always have a member on the list


class Shortlister:
    def __init__(self, objective: Objective, mode: Array, groups: Array) -> None:
        self._objective, self._groups, self.mean = objective, groups, mode[:HOME]
        curvature = curvature_at(objective, mode)
        self._weights, self._prior, self._precision = (
            curvature.edges,
            curvature.prior,
            curvature.diagonal[:HOME],
        )
        # Where a group stands against the others rests on the prior alone, which the diagonal does not show.
        unlinked = np.bincount(groups) > 1
        self._group_variance = (
            unlinked / np.bincount(groups, curvature.prior) if groups.any() else np.zeros(1)
        )

    def marginal_variances(self) -> Array:
        """Each item's own variance given the others, plus that of its opponents' pull, from a few Gaussian draws."""
        from scipy import sparse
        from scipy.sparse.linalg import cg

        first, second, size = self._objective.first, self._objective.second, len(self.mean)
        links = sparse.csr_array((self._weights, (first, second)), shape=(size, size))
        links += links.T
        precision, jacobi = (
            sparse.diags_array(self._precision) - links,
            sparse.diags_array(1 / self._precision),
        )
        rng, pulls = np.random.default_rng(0), []  # the same results always give the same report
        for _ in range(_DRAWS):
            noise = np.sqrt(self._weights) * rng.standard_normal(len(first))
            force = np.bincount(first, noise, size) - np.bincount(second, noise, size)
            draw, failed = cg(
                precision, force + np.sqrt(self._prior) * rng.standard_normal(size), rtol=1e-5, M=jacobi
            )
            if failed:
                raise ConvergenceError("conjugate gradients did not converge on the posterior's variances")
            pulls.append(links @ draw / self._precision - draw.mean())
        return 1 / self._precision + np.mean(np.square(pulls), axis=0)

    def choose(self, goal: int, allowed: Array | None, used: Array, rng: np.random.Generator) -> Array:
        """The items with most at stake; with `allowed` pairs, the ends of those not yet `used`."""
        stake = (1 / self._precision + self._group_variance[self._groups]) * (
            1 + 1e-6 * rng.random(len(self.mean))
        )
        if goal == BEST:
            stake = np.exp(self.mean - self.mean.max() + 2 * np.sqrt(stake))
        elif goal == RANKING:  # doubt about a skill costs inversions in proportion to the crowd around it
            order, reach = np.sort(self.mean), np.sqrt(stake)
            stake = reach * (
                np.searchsorted(order, self.mean + reach) - np.searchsorted(order, self.mean - reach)
            )
        if allowed is not None:
            allowed = allowed[~np.isin(allowed @ [len(stake), 1], used @ [len(stake), 1])]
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
