"""Which pairs now?"""

from collections.abc import Hashable, Iterable
from dataclasses import asdict
from typing import Any

from rankbound.answers.formats import Answer
from rankbound.data.comparisons import Comparisons
from rankbound.data.graph import groups
from rankbound.inference.posterior import sample
from rankbound.scheduling.scheduler import Scheduler
from rankbound.scheduling.standing import standing_from_draws

_EXACT_ITEMS, _EXACT_EDGES = 500, 30_000  # up to here, the full posterior takes a few seconds at most


def next_pairs(
    data: Comparisons,
    goal: str = "ranking",
    batch: int = 1,
    ties: str = "model",
    model: str = "bradley-terry",
    *,
    allowed: Iterable[tuple[Hashable, Hashable]] | None = None,
    seed: int = 0,
) -> Answer:
    data = data.with_ties(ties)
    scheduler = Scheduler(
        data.items,
        goal,
        seed,
        results=data,
        allowed=allowed,
        model=model,
        prior_sd="learn",
        noise_sd=0.5**0.5 if model == "thurstone" else None,
    )
    pairs = scheduler.next_pairs(batch)
    # People stop on this figure, and a Gaussian flatters lopsided fields. With under a game an item, none would stop.
    exact = data.size <= min(_EXACT_ITEMS, data.games.sum()) and len(data.first) <= _EXACT_EDGES
    standing = (
        standing_from_draws(data.items, sample(data, seed=seed, model=model).log_skills)
        if exact
        else scheduler.standing()
    )
    table: dict[str, list[Any]] = {
        "first": [first for first, _ in pairs],
        "second": [second for _, second in pairs],
        "p_first_wins": [scheduler.win_probability(*pair) for pair in pairs],
    }
    settled = {
        "skills": f"a log-skill is off by {standing.skill_error:.3g}, as a root mean square",
        "ranking": (
            f"about {standing.inversions:,.1f} of {standing.pairs:,} pairs"
            f" ({standing.inversions / standing.pairs:.1%}) are in the wrong order"
        ),
        "best": f"{standing.leader} leads, and is the best with probability {standing.p_best:.2f}",
    }
    linked = groups(data).max() + 1
    notes = [
        f"No games link the items' {linked:,} groups yet, so the order between them rests on the prior alone."
    ]
    return Answer(
        {"pairs": table},
        {"goal": goal, "settled": asdict(standing) | {"exact": bool(exact)}},
        [f"So far, {settled[goal]}{'' if exact else ' (by a Gaussian approximation)'}."],
        notes * bool(linked > 1),
    )
