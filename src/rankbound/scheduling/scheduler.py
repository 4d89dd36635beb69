"""The scheduler for real use."""

import itertools
from collections.abc import Hashable, Iterable
from dataclasses import replace
from typing import Literal, NamedTuple

import numpy as np

from rankbound.arrays import Array
from rankbound.data.graph import groups
from rankbound.errors import InputError, positive_number, whole_number
from rankbound.inference.newton import find_mode
from rankbound.inference.objective import HOME, MARGIN, Objective, objective_of
from rankbound.inference.setup import learn_strength, with_tie_rule
from rankbound.models.outcomes import game_information, is_probit, win_probabilities
from rankbound.models.thurstone import gap_unit
from rankbound.progress import progress
from rankbound.scheduling import belief, criteria, information, shortlist
from rankbound.scheduling.goals import SKILLS, Goal, goal_code, labels_of
from rankbound.scheduling.ledger import Ledger, Results
from rankbound.scheduling.standing import Standing, standing_of
from rankbound.seeds import Seed, generator

MOST_ITEMS = 1_000_000
MOST_BATCH = 10_000
FULL_COVARIANCE = 1024  # items; with more, pairs come from a shortlist
_NEARLY_NORMAL = 1e-3  # the prior's power: a Gaussian belief cannot hold the skew of a Gamma prior
_GOAL_SAMPLES = 1000
_MOST_ITEMS_FOR_OWN_GOAL = 200

Pair = tuple[Hashable, Hashable]


class _Fitted(NamedTuple):
    objective: Objective
    mode: Array
    mean: Array
    covariance: Array | None


class Scheduler:
    """Says which pair to compare next, for a goal, from a Gaussian posterior on the skills.

    `goal` is "skills", "ranking", "best", or a function of an array of skills with few distinct values.
    `results` are `Comparisons` or (winner, loser) pairs; their order has no effect. `allowed` limits the pairs.
    `prior_sd` is that of the normal prior on skills (log-skills, for Bradley-Terry), or "learn" to take it from the
    results; `noise_sd` is that of a Thurstone performance. The defaults are those of Aftab et al., 0.5 and 0.3;
    for Bradley-Terry, `prior_sd` is 1.
    """

    def __init__(
        self,
        items: int | Iterable[Hashable],
        goal: Goal = "skills",
        seed: Seed = 0,
        *,
        results: Results | None = None,
        allowed: Iterable[Pair] | None = None,
        model: str = "thurstone",
        prior_sd: float | Literal["learn"] | None = None,
        noise_sd: float | None = None,
    ) -> None:
        self._goal, self._code = goal, SKILLS if callable(goal) else goal_code(goal)
        self._probit, self._rng, self._ledger = is_probit(model), generator(seed), Ledger(items, results)
        self.items = self._ledger.items
        if len(self.items) > (most := _MOST_ITEMS_FOR_OWN_GOAL if callable(goal) else MOST_ITEMS):
            raise InputError(
                f"with this goal the scheduler is limited to {most:,} items, not {len(self.items):,}"
            )
        if noise_sd is not None and not self._probit:
            raise InputError("noise_sd belongs to the Thurstone model")
        noise_sd = positive_number("noise_sd", 0.3 if noise_sd is None else noise_sd)
        if prior_sd is None:
            prior_sd = 0.5 if self._probit else 1.0
        self._unit = gap_unit(noise_sd) if self._probit else 1.0
        self._strength = (
            None if prior_sd == "learn" else (self._unit / positive_number("prior_sd", prior_sd)) ** 2
        )
        self._allowed = None
        if allowed is not None:
            self._allowed = np.unique(np.sort(self._ledger.pairs(allowed), axis=1), axis=0)
            if len(self._allowed) == 0:
                raise InputError("the list of allowed pairs is empty")
        self._fitted: _Fitted | None = None  # to all results so far
        self._running: tuple[Array, Array, float] | None = None  # mean, covariance, margin
        self._updates = 0  # to `_running` since it was rebuilt
        self._answered = False  # whether a result has come in since the last pair went out

    def next_pair(self) -> Pair:
        return self.next_pairs(1)[0]

    def next_pairs(self, count: int) -> list[Pair]:
        """A batch for parallel judges. Each pair is chosen as if those before it had been played.

        No pair comes twice within as many pairs as there are items, unless no other is allowed.
        """
        count, size = whole_number("the size of a batch", count, 1, MOST_BATCH), len(self.items)
        if size > FULL_COVARIANCE:
            pairs = self._from_shortlists(count)
        else:
            if self._running is None:
                _, mode, mean, covariance = self._fit()
                assert covariance is not None
                self._running, self._updates = (mean.copy(), covariance.copy(), mode[MARGIN]), 0
            pairs = self._choose(*self._running, self._open_pairs(np.arange(size)), count)
        self._answered = False
        return [(self.items[first], self.items[second]) for first, second in pairs]

    def record(self, winner: Hashable, loser: Hashable, tie: bool = False) -> None:
        pair = self._ledger.pair(winner, loser)
        self._ledger.add(*pair, tie)
        self._fitted, self._updates = None, self._updates + 1
        # One result between two questions is a rank-one update. Anything else rebuilds from the counts,
        # so that the order of results leaves no trace; so does every `size`-th update.
        if self._running is None or tie or self._answered or self._updates >= len(self.items):
            self._running = None
        else:
            mean, covariance, margin = self._running
            belief.observe(self._probit, margin, mean, covariance, *pair)
        self._answered = True

    def skills(self) -> Array:
        """The posterior mean of the centred skills (log-skills, for Bradley-Terry), in the order of `items`."""
        return self._fit().mean * self._unit

    def ranking(self) -> list[Hashable]:
        """The items, strongest first."""
        return self._ledger.in_order(self._fit().mean)

    def win_probability(self, item: Hashable, opponent: Hashable) -> float:
        """That `item` wins their next game, on neutral ground."""
        (i, j), (_, mode, mean, covariance) = self._ledger.pair(item, opponent), self._fit()
        flat = (
            1.0
            if covariance is None
            else belief.flattening(self._probit, belief.gap_variance(covariance, i, j))
        )
        return float(
            win_probabilities(self._probit, np.array([flat * (mean[i] - mean[j] - mode[MARGIN])]))[0]
        )

    def standing(self) -> Standing:
        """How settled each goal is."""
        _, _, mean, covariance = self._fit()
        found = standing_of(
            self.items, mean, self._shortlister().marginal_variances() if covariance is None else covariance
        )
        return replace(found, skill_error=found.skill_error * self._unit)

    def _fit(self) -> _Fitted:
        if self._fitted is None:
            data = with_tie_rule(self._ledger.comparisons(), "model")
            objective = objective_of(data, self._strength or 1.0, probit=self._probit, nuisance_precision=1.0)
            objective = objective._replace(power=np.array([_NEARLY_NORMAL]))
            objective, mode = (
                (objective, find_mode(objective)) if self._strength else learn_strength(objective)
            )
            moments = belief.laplace(objective, mode) if data.size <= FULL_COVARIANCE else (mode[:HOME], None)
            self._fitted = _Fitted(objective, mode, *moments)
        return self._fitted

    def _shortlister(self) -> shortlist.Shortlister:
        return shortlist.Shortlister(*self._fit()[:2], groups(self._ledger.comparisons()))

    def _from_shortlists(self, count: int) -> list[tuple[int, int]]:
        lister, margin, pairs = self._shortlister(), self._fit().mode[MARGIN], np.empty((0, 2), int)
        period = len(self.items) if self._allowed is None else min(len(self.items), len(self._allowed))
        for _ in progress(itertools.count(), "choosing pairs"):
            if len(pairs) == count:
                break
            used = pairs[len(pairs) // period * period :]
            listed = lister.choose(self._code, self._allowed, used, self._rng)
            open_pairs = self._open_pairs(listed) & ~_marked(listed, used)
            wanted = min(
                shortlist.SIZE // 4, count - len(pairs), period - len(used), int(open_pairs.sum()) // 2
            )
            chosen = listed[
                self._choose(lister.mean[listed], lister.covariance(listed), margin, open_pairs, wanted)
            ]
            gaps = lister.mean[chosen[:, 0]] - lister.mean[chosen[:, 1]]
            lister.expect(chosen, np.array([game_information(self._probit, gap, margin) for gap in gaps]))
            pairs = np.r_[pairs, chosen]
        return [(first, second) for first, second in pairs.tolist()]

    def _open_pairs(self, listed: Array) -> Array:
        return ~np.eye(len(listed), dtype=bool) if self._allowed is None else _marked(listed, self._allowed)

    def _choose(
        self, mean: Array, covariance: Array, margin: float, allowed: Array, count: int
    ) -> list[tuple[int, int]]:
        if count == 1:
            return [self._best(mean, covariance, margin, allowed)]
        covariance, period, pairs = covariance.copy(), min(len(mean), int(allowed.sum()) // 2), []
        for index in progress(range(count), "choosing pairs"):
            if index % period == 0:
                open_pairs = allowed.copy()
            i, j = self._best(mean, covariance, margin, open_pairs)
            open_pairs[i, j] = open_pairs[j, i] = False
            gain = belief.expected_gain(
                self._probit, margin, mean[i] - mean[j], belief.gap_variance(covariance, i, j)
            )
            belief.shrink(covariance, i, j, gain)
            pairs.append((i, j))
        return pairs

    def _best(self, mean: Array, covariance: Array, margin: float, open_pairs: Array) -> tuple[int, int]:
        if callable(self._goal):
            skills = self._rng.multivariate_normal(
                mean, covariance, _GOAL_SAMPLES, check_valid="ignore", method="eigh"
            ).T
            first, second = np.nonzero(np.triu(open_pairs))
            chances = win_probabilities(self._probit, (skills[first] - skills[second]).ravel()).astype(
                np.float32
            )
            labels, weights = (
                labels_of(self._goal, skills * self._unit),
                np.full(_GOAL_SAMPLES, 1 / _GOAL_SAMPLES),
            )
            scores = information.about_labels(chances.reshape(len(first), -1), weights, labels)
            if scores.max() > information.NOTHING:
                return int(first[scores.argmax()]), int(second[scores.argmax()])
        return criteria.best_pair(self._code, self._probit, margin, mean, covariance, open_pairs, self._rng)


def _marked(listed: Array, pairs: Array) -> Array:
    """Which pairs of the sorted items `listed` are among `pairs`, as a symmetric matrix."""
    inside = np.searchsorted(listed, pairs[np.isin(pairs, listed).all(axis=1)])
    marked = np.zeros((len(listed), len(listed)), bool)
    marked[inside[:, 0], inside[:, 1]] = True
    return marked | marked.T
