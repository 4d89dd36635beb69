"""Running chains until their diagnostics pass."""

import math
import os
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

import numpy as np

from rankbound.arrays import Array
from rankbound.errors import ConvergenceError
from rankbound.inference.hmc import advance, start_chain
from rankbound.inference.metric import Metric, metric_at
from rankbound.inference.newton import find_mode
from rankbound.inference.objective import Objective
from rankbound.progress import progress

CHAINS = 4
LEAST_DRAWS = 200
_WARM_UP = 50
_MOST_EFFORT = 1024
_MOST_WORK = 2e10  # iterations × (edges + items), beyond which no more are tried


class Run(NamedTuple):
    draws: Array  # chains × draws × (point, log-strength, power)
    r_hat: float  # the largest split R-hat
    effective_draws: float  # the smallest effective sample size


def run_chains(objective: Objective, mode: Array, learn: bool, draws: int, rng: np.random.Generator) -> Run:
    """At least `draws` draws that pass the diagnostics, thinned as much as that takes."""
    size, draws = len(objective.strength), max(draws, LEAST_DRAWS)
    order = np.argsort(objective.first, kind="stable")  # gradients are fastest with edges grouped
    objective = Objective._make([*(column[order] for column in objective[:6]), *objective[6:]])
    metric = metric_at(objective, mode)
    if learn:
        objective = _with_typical_prior(objective, metric, rng)
        metric = metric_at(objective, find_mode(objective, mode))
    streams = rng.spawn(CHAINS)
    chains = [start_chain(objective, metric, stream) for stream in streams]
    cost = len(objective.first) + size
    threads = _threads() if cost * draws > 2e6 else 1

    def run(length: int, effort: int, adapt: bool) -> Array:
        kept = np.empty((CHAINS, length, size + 4))
        block = max(int(2e6 / (cost * effort)), _WARM_UP if adapt else 1)

        def one(index: int, begin: int) -> None:
            advance(
                chains[index],
                metric,
                learn,
                adapt,
                effort,
                streams[index],
                kept[index, begin : begin + block],
            )

        with ThreadPoolExecutor(threads) as pool:
            for begin in progress(range(0, length, block), "warming up" if adapt else "sampling"):
                list((pool.map if threads > 1 else map)(one, range(CHAINS), [begin] * CHAINS))
        return kept

    watched = np.r_[
        np.ones(size, bool), objective.fit_home, objective.fit_margin, learn, learn and not objective.probit
    ]
    # R-hat scatters by about 1/draws even for independent draws, so short runs get more room.
    most_r_hat, least_effective = 1 + max(0.01, 24 / draws), min(400, draws / 5)
    half, effort = math.ceil(draws / CHAINS / 2), 1
    run(_WARM_UP, effort, adapt=True)
    kept = run(2 * half, effort, adapt=False)
    while True:
        r_hat, effective = diagnose(kept[:, :, watched])
        if r_hat <= most_r_hat and effective >= least_effective:
            return Run(kept, r_hat, effective)
        far_off = effective < least_effective / 8
        effort *= 4 if far_off else 2
        if effort > _MOST_EFFORT or effort * draws * cost > _MOST_WORK:
            raise ConvergenceError(
                f"the sampler did not mix (R-hat {r_hat:.3f}, {effective:.0f} effective draws); "
                "give a larger shape, or use method map"
            )
        if far_off:  # the warm-up is in doubt too
            run(_WARM_UP, effort, adapt=True)
        older = run(half, effort, adapt=False) if far_off else kept[:, 1::2]
        kept = np.concatenate([older, run(half, effort, adapt=False)], axis=1)


def diagnose(draws: Array) -> tuple[float, float]:
    """The largest split R-hat and the smallest effective sample size of chains × draws × parameters."""
    from arviz_stats.base import array_stats

    if not np.all(np.ptp(draws, axis=1) > 0):  # ArviZ counts a chain that never moved as perfect
        return math.inf, 0.0
    r_hat = array_stats.rhat(draws, chain_axis=0, draw_axis=1, method="split")
    effective = array_stats.ess(draws, chain_axis=0, draw_axis=1, method="mean")
    return float(r_hat.max()), float(effective.min())


def _with_typical_prior(objective: Objective, metric: Metric, rng: np.random.Generator) -> Objective:
    """From a short pilot run, so that the metric is built where the chains will be."""
    size = len(objective.strength)
    pilot = np.empty((2 * _WARM_UP, size + 4))
    advance(start_chain(objective, metric, rng), metric, True, True, 1, rng, pilot)
    log_strength, power = pilot[_WARM_UP // 2 :, -2:].mean(axis=0).round(2)
    return objective._replace(strength=np.full(size, math.exp(log_strength)), power=np.array([power]))


def _threads() -> int:
    """No more than a workflow job was granted: Snakemake sets OMP_NUM_THREADS to that."""
    granted = os.environ.get("OMP_NUM_THREADS", "")
    return max(1, min(CHAINS, int(granted) if granted.isdecimal() else os.cpu_count() or 1))
