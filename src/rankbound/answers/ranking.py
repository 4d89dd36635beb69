"""What is the ranking, and how sure is it?"""

from typing import Any

import numpy as np

from rankbound.answers.formats import Answer
from rankbound.data.comparisons import Comparisons
from rankbound.data.graph import circles, groups
from rankbound.errors import listing
from rankbound.inference import summary
from rankbound.inference.objective import MARGIN
from rankbound.inference.point import Fit, fit
from rankbound.inference.posterior import Posterior, sample
from rankbound.models.outcomes import is_probit

_METHODS = {"bayes": "posterior mean", "map": "posterior mode", "ml": "maximum likelihood"}


def rank(
    data: Comparisons,
    method: str = "bayes",
    shape: float | None = None,
    ties: str = "model",
    model: str = "bradley-terry",
    *,
    level: float = 0.95,
    draws: int = 2000,
    seed: int = 0,
    elo: bool = False,
    pairwise: bool = False,
) -> Answer:
    probit = is_probit(model)
    summary.require_level(level)
    if pairwise:
        summary.require_pairwise_size(data.size)
    facts: dict[str, Any] = {"method": method, "model": model}
    if method == "bayes":
        posterior = sample(data, draws, seed, shape=shape, ties=ties, model=model)
        estimate: Fit | Posterior = posterior
        skills, margin = posterior.log_skills, posterior.margin
        level_field = not (
            data.wins.any() or data.losses.any()
        )  # then sampling noise must not order the items
        skills = skills - level_field * skills.mean(axis=0)
        tables = {"items": summary.posterior_columns(data.items, skills, probit, level, elo)}
        if level_field:
            tables["items"]["share"] = [1 / data.size] * data.size
        used = shape
        facts["spread"] = None if posterior.spreads is None else float(np.median(posterior.spreads))
        facts |= {
            "level": level,
            "draws": draws,
            "r_hat": posterior.r_hat,
            "effective_draws": posterior.effective_draws,
        }
    else:
        estimate = point = fit(data, shape, method, ties=ties, model=model)
        skills, margin, used = (
            point.log_skills[None],
            point.point[MARGIN:] if point.tie_parameter else None,
            point.shape,
        )
        tables = {"items": summary.point_columns(data.items, point.log_skills, probit, elo)}
    facts |= {
        "shape": used,
        "home_advantage": estimate.home_advantage,
        "tie_parameter": estimate.tie_parameter,
    }
    if pairwise:
        tables["pairwise"] = summary.pairwise_columns(data.items, skills, margin, probit)

    notes = []
    if ties == "model" and data.ties.any() and estimate.tie_parameter is None:
        notes.append("Every game is a tie, so each counts as half a win for both sides.")
    if method != "ml":
        counted = data.with_ties(ties)
        notes += _prior_notes(counted)
        if (group := groups(counted)).any():
            number = dict(zip(summary.names_of(data.items), (group + 1).tolist(), strict=True))
            tables["items"]["group"] = [number[item] for item in tables["items"]["item"]]
    return Answer(tables, facts, _findings(facts, shape is None, pairwise), notes)


def _prior_notes(data: Comparisons) -> list[str]:
    """Where the results leave the order or the gaps to the prior."""
    group, circle, notes = groups(data), circles(data), []
    if group.any():
        outside = listing((data.items[item] for item in np.flatnonzero(group)), most=8)
        notes.append(
            f"The items fall into {group.max() + 1:,} groups that never met, so the order between groups rests on the "
            f"prior alone. Outside the largest: {outside}."
        )
    if circle.max() > group.max():
        # Within each group, name what lies outside its largest circle.
        core = np.full(group.max() + 1, circle.max())
        np.minimum.at(core, group, circle)
        loose = (circle != core[group]) | (
            (np.bincount(circle)[circle] == 1) & (np.bincount(group)[group] > 1)
        )
        notes.append(
            "Some gaps rest on the prior, since no chain of wins leads both to and from these items: "
            f"{listing((data.items[item] for item in np.flatnonzero(loose)), most=8)}."
        )
    return notes


def _findings(facts: dict[str, Any], learned: bool, pairwise: bool) -> list[str]:
    prior = (
        f", prior shape {facts['shape']:.3g}{' (learned from the data)' * learned}" if facts["shape"] else ""
    )
    if facts.get("spread"):
        prior = f", prior learned from the data (log-skills spread by {facts['spread']:.3g})"
    lines = [f"{facts['model'].title()}, {_METHODS[facts['method']]}{prior}."]
    if "level" in facts:
        lines.append(
            f"Low to high is a {100 * facts['level']:g}% credible interval. "
            f"At least {facts['effective_draws']:,.0f} effective draws; R-hat {facts['r_hat']:.3f}."
        )
    if facts["home_advantage"]:
        lines.append(f"Home advantage multiplies the odds of winning by {facts['home_advantage']:.3f}.")
    if tie := facts["tie_parameter"]:
        lines.append(f"Tie parameter {tie:.3f}: equal items tie in {(tie - 1) / (tie + 1):.0%} of games.")
    if pairwise:
        stronger = "; p_first_stronger is that its skill is the higher" * ("level" in facts)
        lines.append(f"p_first_wins is the chance of winning the next game on neutral ground{stronger}.")
    return lines
