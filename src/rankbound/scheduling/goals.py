"""What a scheduler can aim at."""

from collections.abc import Callable, Hashable
from typing import TypeAlias

import numpy as np

from rankbound.arrays import Array
from rankbound.errors import one_of

GOALS = ("skills", "ranking", "best")
SKILLS, RANKING, BEST = range(3)

Goal: TypeAlias = str | Callable[[Array], Hashable]


def goal_code(goal: str) -> int:
    return GOALS.index(one_of("goal", goal, GOALS))


def labels_of(goal: Callable[[Array], Hashable], skills: Array) -> Array:
    """Number the distinct values that `goal` takes on the columns of `skills`."""
    seen: dict[Hashable, int] = {}
    values = (_hashable(goal(column)) for column in skills.T.copy())
    return np.array([seen.setdefault(value, len(seen)) for value in values], np.uint32)


def _hashable(value: object) -> Hashable:
    if isinstance(value, set):
        return frozenset(value)
    return tuple(np.ravel(value).tolist()) if isinstance(value, list | np.ndarray) else value
