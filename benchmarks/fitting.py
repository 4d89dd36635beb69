"""Maximum likelihood from integer-coded rows in memory, counting included."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from benchmarks.inputs import distance_to_optimum, games
from benchmarks.measure import Line, Timing, call, isolated
from rankbound.arrays import Array

ACCURACY = 1e-6


def rankbound(size: int, winners: Array, losers: Array) -> Array:
    import rankbound as rb

    return rb.fit(rb.Comparisons.from_pairs(winners, losers), method="ml").log_skills


def choix(size: int, winners: Array, losers: Array) -> Array:
    import choix

    counts = np.bincount(winners * size + losers, minlength=size * size).reshape(size, size)
    return choix.ilsr_pairwise_dense(counts.astype(float), tol=1e-7)


def evalica(size: int, winners: Array, losers: Array) -> Array:
    import evalica
    import pandas as pd

    outcomes = [evalica.Winner.X] * len(winners)
    result = evalica.bradley_terry(
        winners, losers, outcomes, index=pd.RangeIndex(size), tolerance=1e-9, limit=20_000
    )
    return np.log(result.scores.sort_index().to_numpy())


def scikit_learn(size: int, winners: Array, losers: Array) -> Array:
    from scipy import sparse
    from sklearn.linear_model import LogisticRegression

    signs = 1.0 - 2 * (np.arange(len(winners)) % 2)  # it needs both classes
    entries = (
        np.column_stack([signs, -signs]).ravel(),
        np.column_stack([winners, losers]).astype(np.int32).ravel(),
    )
    rows = sparse.csr_matrix((*entries, np.arange(0, 2 * len(winners) + 1, 2)), shape=(len(winners), size))
    return (
        LogisticRegression(C=np.inf, fit_intercept=False, solver="newton-cg", tol=1e-10)
        .fit(rows, signs)
        .coef_[0]
    )


def timed(solver: str, size: int, winners: Array, losers: Array) -> Timing:
    def warm_up() -> None:
        for small, rows in ((5, 500), (300, 9000)):  # both ways of counting
            globals()[solver](small, *games(small, rows, "random", 0, shape=50))

    return call(
        lambda: globals()[solver](size, winners, losers), warm_up, patience=1 if len(winners) < 10**7 else 20
    )


def lines(seed: int, scratch: Path) -> Iterator[Line]:
    small, large = ("choix", "evalica"), ("scikit_learn",)
    for size, rows, graph, peers, target in [
        (100, 10**4, "random", small, 4),
        (100, 10**6, "random", small, 2),
        (100, 10**5, "chain", small, 2),
        (100, 10**5, "star", small, 2),
        (100, 10**5, "lopsided", small, 2),
        (10**4, 10**6, "random", large, 10),
        (10**5, 10**7, "random", large, 10),
    ]:
        data = games(size, rows, graph, seed)
        timings = {solver: isolated(timed, solver, size, *data) for solver in ("rankbound", *peers)}
        errors = {solver: distance_to_optimum(timing.result, *data) for solver, timing in timings.items()}
        if not errors["rankbound"] < ACCURACY:
            raise RuntimeError(f"rankbound is {errors['rankbound']:.1e} from the optimum")
        short = ", ".join(
            f"{peer.replace('_', '-')} stops {errors[peer]:.0e} short"
            for peer in peers
            if not errors[peer] < ACCURACY
        )
        # Where no peer gets there, they are credited with the time at which they stopped.
        accurate = [peer for peer in peers if errors[peer] < ACCURACY] or peers
        rivals = {peer.replace("_", "-"): timings[peer] for peer in accurate}
        yield Line(
            f"fit, {size:,} items, {rows:,} rows, {graph}", timings["rankbound"], rivals, target, short
        )
