"""Draws from the exact posterior, and what people ask of them."""

from collections.abc import Hashable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

import numpy as np

from rankbound.arrays import Array
from rankbound.data.comparisons import Comparisons
from rankbound.errors import InputError, whole_number
from rankbound.inference import setup, summary
from rankbound.inference.chains import run_chains
from rankbound.inference.hyperprior import spread_of
from rankbound.inference.newton import find_mode
from rankbound.inference.objective import objective_of
from rankbound.models.outcomes import as_factor, is_probit, shares_of, win_probabilities
from rankbound.models.priors import GammaPrior
from rankbound.seeds import Seed, generator

if TYPE_CHECKING:
    import polars

MOST_ITEMS = 20_000
MOST_EDGES = 2_000_000
MOST_VALUES = 200_000_000  # draws × items


@dataclass(frozen=True, eq=False)
class Posterior:
    """Draws of everything that was fitted; the first axis of each array counts the draws."""

    items: tuple[Hashable, ...]
    log_skills: Array = field(repr=False)  # centred
    log_home: Array | None = field(repr=False)  # None without venues
    margin: Array | None = field(repr=False)  # the log of the tie parameter; None without ties
    spreads: Array | None = field(repr=False)  # of the log-skills under the prior; None unless it was learned
    powers: Array | None = field(repr=False)  # likewise its form: 1 for Gamma skills, 0 for normal log-skills
    probit: bool
    r_hat: float  # the largest of any parameter
    effective_draws: float  # the smallest

    @property
    def shares(self) -> Array:
        return shares_of(self.log_skills, self.probit)

    @property
    def home_advantage(self) -> float | None:
        """The posterior median of the factor on the home side's odds."""
        return None if self.log_home is None else as_factor(self.probit, float(np.median(self.log_home)))

    @property
    def tie_parameter(self) -> float | None:
        """The posterior median of Rao and Kupper's θ."""
        return None if self.margin is None else as_factor(self.probit, float(np.median(self.margin)))

    def ranking(self) -> list[Hashable]:
        """The items by mean log-skill, strongest first."""
        return [self.items[index] for index in np.argsort(-self.log_skills.mean(axis=0), kind="stable")]

    def table(self, level: float = 0.95, elo: bool = False) -> "polars.DataFrame":
        """A row for each item, strongest first, with central credible intervals."""
        return summary.frame(summary.posterior_columns(self.items, self.log_skills, self.probit, level, elo))

    def win_probability(self, item: Hashable, opponent: Hashable) -> float:
        """That `item` wins their next game, on neutral ground."""
        gaps = self._gaps(item, opponent) - (0 if self.margin is None else self.margin)
        return float(win_probabilities(self.probit, gaps).mean())

    def stronger_probability(self, item: Hashable, opponent: Hashable) -> float:
        """That `item` has the higher skill: unlike `win_probability`, this goes to 0 or 1 with more data."""
        return float(np.mean(self._gaps(item, opponent) > 0))

    def pairwise(self) -> "polars.DataFrame":
        """Both probabilities for every pair."""
        return summary.frame(summary.pairwise_columns(self.items, self.log_skills, self.margin, self.probit))

    def _gaps(self, item: Hashable, opponent: Hashable) -> Array:
        for name in (item, opponent):
            if name not in self.items:
                raise InputError(f"unknown item {name!r}")
        return self.log_skills[:, self.items.index(item)] - self.log_skills[:, self.items.index(opponent)]


def sample(
    data: Comparisons,
    draws: int = 2000,
    seed: Seed = 0,
    *,
    shape: float | None = None,
    ties: str = "model",
    model: str = "bradley-terry",
    prior: GammaPrior | None = None,
) -> Posterior:
    """Draw from the posterior; raises ConvergenceError rather than return draws that did not mix.

    Without `shape` or `prior`, the prior's spread and skew are learned, with their uncertainty. Home
    advantage and the margin of a tie have standard normal priors on the log scale, cut at zero for the margin.
    """
    probit, data = is_probit(model), setup.with_tie_rule(data, ties)
    require_size(data.size, len(data.first))
    draws = whole_number("draws", draws, 1, MOST_VALUES // data.size)
    given = setup.prior_of(data.size, shape, prior, probit)
    strength, rate = given or (1.0, None)
    objective = objective_of(data, strength, rate, probit, nuisance_precision=1.0)
    objective, mode = (objective, find_mode(objective)) if given else setup.learn_strength(objective)
    run = run_chains(objective, mode, given is None, draws, generator(seed))
    kept = run.draws.reshape(-1, data.size + 4)[:draws]
    return Posterior(
        data.items,
        log_skills=kept[:, : data.size],
        log_home=kept[:, -4] if objective.fit_home else None,
        margin=kept[:, -3] if objective.fit_margin else None,
        spreads=None if given else spread_of(np.exp(kept[:, -2]), kept[:, -1]),
        powers=None if given else kept[:, -1],
        probit=probit,
        r_hat=run.r_hat,
        effective_draws=run.effective_draws,
    )


def require_size(items: int, edges: int) -> None:
    if items > MOST_ITEMS or edges > MOST_EDGES:
        raise InputError(
            f"the full posterior is limited to {MOST_ITEMS:,} items and {MOST_EDGES:,} distinct pairs, "
            f"and this has {items:,} and {edges:,}; method map handles any size"
        )
