"""Jobs that have no peer, each at a usual size and a larger one, to show how they grow."""

import itertools
from collections.abc import Iterator
from pathlib import Path

import numpy as np

import rankbound as rb
from benchmarks.commands import RANKBOUND
from benchmarks.inputs import games, write_games
from benchmarks.measure import Line, Timing, call, command, isolated
from rankbound.scheduling.goals import GOALS

_BOUNDS = {
    "Theorem 2": rb.bounds.information,
    "Theorem 4": lambda *given: rb.bounds.information(*given, theta=2),
    "BCRB": rb.bounds.cramer_rao,
    "HCRB": lambda *given: rb.bounds.hybrid_cramer_rao(*given, theta=2),
    "van Trees": rb.bounds.van_trees,
}


def bound(name: str, graph: str, size: int, equal: bool, seed: int) -> Timing:
    def case(size: int) -> tuple[rb.Design, rb.GammaPrior]:
        shape = 5 if equal else np.random.default_rng(seed).uniform(2.5, 9, size)
        return getattr(rb.Design, graph)(size, size * size).with_home_share(1), rb.GammaPrior(shape, 3)

    given = case(size)
    return call(lambda: _BOUNDS[name](*given), lambda: _BOUNDS[name](*case(min(size, 400))), patience=0.2)


def risk(graph: str, size: int, budget: int, seed: int) -> Timing:
    def run(size: int, trials: int) -> object:
        return rb.bayes_risk(getattr(rb.Design, graph)(size, budget), rb.GammaPrior(5), trials, seed)

    return call(lambda: run(size, 20), lambda: run(3, 2))


def scheduling(goal: str, size: int, batch: int, seed: int) -> Timing:
    """The mean over 20 rounds of asking and recording, after ten results an item."""
    rng = np.random.default_rng(seed)
    scheduler = rb.Scheduler(
        size, goal, results=rb.Comparisons.from_pairs(*games(size, 10 * size, "random", seed))
    )

    def rounds(count: int) -> None:
        for _ in range(count):
            for pair in scheduler.next_pairs(batch):
                scheduler.record(*rng.permutation(pair).tolist())

    timing = call(lambda: rounds(20), lambda: rounds(2), patience=0.3)
    return timing._replace(seconds=timing.seconds / 20)


def reading(path: Path) -> Timing:
    return call(lambda: rb.read_comparisons(path), patience=0.3)._replace(result=None)


def lines(seed: int, scratch: Path) -> Iterator[Line]:
    def alone(job: str, timing: Timing) -> Line:
        return Line(job, timing, {})

    for name in _BOUNDS:
        for size, equal in itertools.product((10, 1000, 5000), (True, False)):
            yield alone(
                f"{name}, complete, {size:,} items, {'equal' if equal else 'unequal'} shapes",
                isolated(bound, name, "complete", size, equal, seed),
            )
        for size in (5000, 50_000):
            yield alone(
                f"{name}, chain, {size:,} items, unequal shapes",
                isolated(bound, name, "chain", size, False, seed),
            )
    for graph, size, budget in [
        ("complete", 100, 10**4),
        ("complete", 100, 10**9),
        ("chain", 100, 10**6),
        ("chain", 1000, 10**7),
    ]:
        yield alone(
            f"bayes_risk, 20 trials, {graph}, {size:,} items, {budget:,} games",
            isolated(risk, graph, size, budget, seed),
        )
    for goal, size, batch in itertools.product(GOALS, (20, 200, 1000, 10_000), (1, 20)):
        yield alone(
            f"Scheduler, {goal}, {size:,} items, batch of {batch}",
            isolated(scheduling, goal, size, batch, seed),
        )
    for ending, rows in itertools.product(("csv", "jsonl", "parquet", "xlsx"), (10**4, 10**5)):
        rows *= 1 if ending == "xlsx" else 10
        yield alone(
            f"read {ending}, {rows:,} rows",
            isolated(reading, write_games(scratch / f"games.{ending}", 100, rows, seed)),
        )

    small, pilot = (
        write_games(scratch / "small.csv", 20, 1000, seed),
        write_games(scratch / "pilot.csv", 200, 10_000, seed),
    )
    wide, huge = (
        write_games(scratch / "wide.csv", 30_000, 10**6, seed),
        write_games(scratch / "huge.csv", 10**5, 10**7, seed),
    )
    for job, arguments in {
        "--help": ["--help"],
        "rank --method map, 20 items": ["rank", small, "--method", "map"],
        "rank --method map, 100,000 items, 10,000,000 rows": ["rank", huge, "--method", "map"],
        "rank, 20 items": ["rank", small],
        "rank, 200 items": ["rank", pilot],
        "next, 20 items": ["next", small],
        "next --batch 100, 30,000 items, 1,000,000 rows": ["next", wide, "--batch", 100],
        "plan --target, 20 items": ["plan", "--items", 20, "--target", 0.2],
        "plan --target, 200 items": ["plan", "--items", 200, "--target", 0.2],
        "plan --budget, 2,000 items": ["plan", "--items", 2000, "--budget", 100_000],
        "plan --budget, pilot of 200 items": ["plan", pilot, "--budget", 10_000],
    }.items():
        yield alone(f"rankbound {job}", command([RANKBOUND, *arguments], repeats=2))
    for job in ("rank", "next"):
        timing = command([RANKBOUND, job, small], repeats=1, NUMBA_CACHE_DIR=str(scratch / f"empty-{job}"))
        yield alone(f"rankbound {job}, 20 items, first run ever", timing)
