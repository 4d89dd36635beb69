"""Estimates and draws as tables."""

from collections.abc import Hashable, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from rankbound.arrays import Array
from rankbound.errors import InputError
from rankbound.models.outcomes import elo_unit, shares_of, win_probabilities

if TYPE_CHECKING:
    import polars

Columns = dict[str, list[Any]]

MOST_PAIRWISE_ITEMS = 1000
_ELO_CENTRE = 1000


def point_columns(items: Sequence[Hashable], log_skills: Array, probit: bool, elo: bool) -> Columns:
    return _columns(items, {"share": shares_of(log_skills, probit), "log_skill": log_skills}, probit, elo)


def posterior_columns(
    items: Sequence[Hashable], draws: Array, probit: bool, level: float, elo: bool
) -> Columns:
    require_level(level)
    tails = [(1 - level) / 2, (1 + level) / 2]
    ranks = np.empty(draws.shape, np.int32)
    np.put_along_axis(ranks, np.argsort(-draws, axis=1), np.arange(1, len(items) + 1, dtype=np.int32), axis=1)
    low, high = np.quantile(draws, tails, axis=0)
    best, worst = np.quantile(ranks, tails, axis=0, method="inverted_cdf")
    columns = {
        "share": shares_of(draws, probit).mean(axis=0),
        "log_skill": draws.mean(axis=0),
        "log_skill_low": low,
        "log_skill_high": high,
        "rank_low": best,
        "rank_high": worst,
        "p_best": (ranks == 1).mean(axis=0),
    }
    return _columns(items, columns, probit, elo)


def pairwise_columns(items: Sequence[Hashable], draws: Array, margin: Array | None, probit: bool) -> Columns:
    """Each pair once, the higher-ranked first. With one draw, which is the stronger is not a probability."""
    require_pairwise_size(len(items))
    order = np.argsort(-draws.mean(axis=0), kind="stable")
    skills, blocks = np.ascontiguousarray(draws[:, order].T), []

    def chance(gaps: Array) -> Array:
        shifted = gaps if margin is None else gaps - margin
        return win_probabilities(probit, shifted.ravel()).reshape(gaps.shape).mean(axis=1)

    for place in range(len(items) - 1):
        gaps = skills[place] - skills[place + 1 :]
        wins = chance(gaps)
        blocks.append([wins, 1 - wins if margin is None else chance(-gaps), (gaps > 0).mean(axis=1)])
    wins, losses, stronger = np.concatenate(blocks, axis=1)
    names = names_of(items)[order]
    first, second = np.triu_indices(len(items), 1)
    columns = {
        "first": names[first],
        "second": names[second],
        "p_first_wins": wins,
        "p_second_wins": losses,
    }
    if margin is not None:
        columns["p_tie"] = np.maximum(1 - wins - losses, 0)
    if len(draws) > 1:
        columns["p_first_stronger"] = stronger
    return {name: values.tolist() for name, values in columns.items()}


def _columns(items: Sequence[Hashable], columns: dict[str, Array], probit: bool, elo: bool) -> Columns:
    if elo:
        unit = elo_unit(probit)
        scaled = {name: values for name, values in columns.items() if name.startswith("log_skill")}
        columns |= {
            name.replace("log_skill", "elo"): _ELO_CENTRE + unit * values for name, values in scaled.items()
        }
    key = -columns["log_skill"].round(8)  # items that differ by the solver's error alone share a rank
    order = np.argsort(key, kind="stable")
    columns = {"item": names_of(items), "rank": np.searchsorted(key[order], key) + 1, **columns}
    return {name: values[order].tolist() for name, values in columns.items()}


def names_of(items: Sequence[Hashable]) -> Array:
    """Whole numbers stay so; any other name becomes text."""
    return np.array(items if all(type(item) is int for item in items) else list(map(str, items)), object)


def frame(columns: Columns) -> "polars.DataFrame":
    import polars

    return polars.DataFrame(columns)


def require_level(level: float) -> None:
    if not 0 < level < 1:
        raise InputError(f"the level of an interval must be between 0 and 1, such as 0.95, not {level!r}")


def require_pairwise_size(size: int) -> None:
    if size > MOST_PAIRWISE_ITEMS:
        raise InputError(
            f"a table of all pairs is limited to {MOST_PAIRWISE_ITEMS:,} items, and this has {size:,}"
        )
