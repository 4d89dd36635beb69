import io
from collections import defaultdict

import numpy as np
import pytest

from rankbound.reading import grid
from rankbound.reading.sources import tally_file


@pytest.fixture(params=["small", "large"])
def read(request, monkeypatch):
    """Read text or bytes, once as a small file and once by the route of large ones."""
    if request.param == "large":
        monkeypatch.setattr(grid, "SMALL_BYTES", 0)

    def read(content, **options):
        return tally_file(io.BytesIO(content.encode() if isinstance(content, str) else content), **options)

    return read


@pytest.fixture(scope="session")
def games():
    """A tally as {"A>B": 3, "A=B": 1}; a star marks the side at home."""

    def games(tally):
        found = defaultdict(float)
        for row in range(len(tally.first)):
            one, two = (
                tally.items[tally.first[row]] + "*" * int(tally.home[row]),
                tally.items[tally.second[row]],
            )
            found[f"{one}>{two}"] += tally.wins[row]
            found[f"{two}>{one}"] += tally.losses[row]
            found["=".join(sorted([one, two]))] += tally.ties[row]
        assert tally.first.dtype == tally.second.dtype == np.int32
        assert tally.wins.dtype == tally.losses.dtype == tally.ties.dtype == np.float64
        return {result: count for result, count in found.items() if count}

    return games
