"""Merging rows of results into one edge for each pair and venue, in time linear in the rows."""

import numpy as np

from rankbound.arrays import Array
from rankbound.jit import kernel


@kernel
def largest_code(winners: Array, losers: Array) -> int:
    """The largest entry of either array, or -1 if any is negative."""
    low, high = 0, 0
    for row in range(len(winners)):
        low = min(low, winners[row], losers[row])
        high = max(high, winners[row], losers[row])
    return high if low == 0 else -1


@kernel
def count_in_table(size: int, winners: Array, losers: Array) -> tuple[Array, Array, Array, Array]:
    """(first, second, wins, losses) through a size × size table: the fast way when items are few."""
    table = np.zeros(size * size, np.uint32)
    for row in range(len(winners)):
        table[np.uint64(winners[row] * size + losers[row])] += 1
    most = min(len(winners), size * (size + 1) // 2) + 1
    first, second = np.empty(most, np.int32), np.empty(most, np.int32)
    wins, losses = np.empty(most), np.empty(most)
    edges = 0
    for i in range(size):
        for j in range(i, size):
            won, lost = table[i * size + j], table[j * size + i]
            first[edges], second[edges], wins[edges], losses[edges] = i, j, won, lost
            edges += won + lost > 0
    return first[:edges], second[:edges], wins[:edges], losses[:edges]


@kernel
def merge(
    size: int, first: Array, second: Array, home: Array | None, counts: tuple[Array, Array, Array] | None
) -> tuple[Array, Array, Array, Array, Array, Array]:
    """(first, second, home, wins, losses, ties), grouped by `first`.

    A neutral edge has first < second. `counts` holds each row's wins, losses and ties; None means one win.
    """
    rows = len(first)
    ends = np.zeros(size + 1, np.int64)
    for row in range(rows):
        hosted = False if home is None else home[row]
        ends[(first[row] if hosted else min(first[row], second[row])) + 1] += 1
    ends = np.cumsum(ends)

    # A counting sort. Each key packs the opponent, the venue, and whether the row was turned round.
    keys = np.empty(rows, np.uint32)
    source = np.empty(0 if counts is None else rows, np.uint32)
    for row in range(rows):
        hosted = False if home is None else home[row]
        i, j = int(first[row]), int(second[row])
        owner = i if hosted else min(i, j)
        place = np.uint64(ends[np.uint64(owner)])
        ends[np.uint64(owner)] += 1
        keys[place] = 4 * (i + j - owner) + 2 * int(hosted) + int(owner != i)
        if counts is not None:
            source[place] = row

    merged_first, merged_second = np.empty(rows, np.int32), np.empty(rows, np.int32)
    merged_home = np.zeros(rows, np.bool_)
    results = np.zeros((2, rows))
    ties = np.zeros(0 if counts is None else rows)
    latest = np.full(2 * size, -1, np.int32)
    edges, begin = 0, 0
    for owner in range(size):
        owned_from = edges
        for position in range(begin, ends[owner]):
            key = int(keys[position])
            edge = int(latest[key >> 1])
            if edge < owned_from:
                edge = latest[key >> 1] = edges
                merged_first[edge], merged_second[edge], merged_home[edge] = owner, key >> 2, key & 2 > 0
                edges += 1
            if counts is None:
                results[key & 1, edge] += 1
            else:
                results[key & 1, edge] += counts[0][source[position]]
                results[1 - (key & 1), edge] += counts[1][source[position]]
                ties[edge] += counts[2][source[position]]
        begin = ends[owner]
    return (
        merged_first[:edges],
        merged_second[:edges],
        merged_home[:edges],
        results[0, :edges],
        results[1, :edges],
        ties[:edges],
    )


@kernel
def presence(size: int, first: Array, second: Array) -> tuple[Array, bool]:
    """Which items have an edge, and whether any edge joins an item to itself."""
    seen = np.zeros(size, np.bool_)
    loop = False
    for edge in range(len(first)):
        seen[np.uint32(first[edge])] = seen[np.uint32(second[edge])] = True
        loop |= first[edge] == second[edge]
    return seen, loop
