"""Random streams that depend on what is simulated, never on when or where."""

import zlib
from typing import TypeAlias

import numpy as np

from rankbound.errors import whole_number

Seed: TypeAlias = "int | np.random.Generator"


def generator(seed: Seed) -> "np.random.Generator":
    if isinstance(seed, np.random.Generator):
        return seed
    return np.random.default_rng(whole_number("seed", seed, most=2**128))


def stream(root: int, experiment: str, trial: int) -> "np.random.Generator":
    """The generator of one trial of one experiment."""
    key = (zlib.crc32(experiment.encode()), trial)
    entropy = whole_number("seed", root, most=2**128)
    return np.random.default_rng(np.random.SeedSequence(entropy, spawn_key=key))
