"""The posterior under a Gamma(5) prior. Times are for 1,000 effective draws of the worst log-skill."""

import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

import rankbound as rb
from benchmarks.measure import Line, Timing, call, isolated
from rankbound.arrays import Array

DRAWS = 8000


def ours(data: rb.Comparisons) -> Timing:
    """Each call includes its warm-up and its diagnostics."""
    started = time.perf_counter()
    rb.sample(data, DRAWS, shape=5)
    first = time.perf_counter() - started
    timing = call(lambda: rb.sample(data, DRAWS, shape=5).log_skills, warm_up=lambda: None)
    return timing._replace(result=(first, timing.result))


def numpyro(edges: tuple[Array, ...], size: int, dense_mass: bool) -> Timing:
    """NUTS in float32; after the first run it is compiled and adapted, and neither is counted."""
    started = time.perf_counter()
    import jax
    import jax.numpy as jnp
    from numpyro.infer import MCMC, NUTS

    first, second, home, wins, losses, ties = edges
    if general := bool(ties.any()):
        extra = 2
    else:  # on a complete graph, matrices are faster than gathering
        extra, matrix = 0, np.zeros((size, size), np.float32)
        matrix[first, second], matrix[second, first] = wins, losses

    def energy(point: Any) -> Any:
        skills, total = point[:size], jnp.sum(jnp.exp(point[:size]) - 5 * point[:size])
        if not general and len(first) > 10 * size:
            strengths = jnp.exp(skills)
            return (
                total
                - matrix.sum(axis=1) @ skills
                + jnp.sum(matrix * jnp.log(strengths[:, None] + strengths))
            )
        gaps, margin = skills[first] - skills[second], 0.0
        if general:
            gaps, margin = gaps + home * point[-2], jnp.exp(point[-1])
            total += (
                (point[-2] ** 2 + margin**2) / 2 - point[-1] - ties.sum() * jnp.log(jnp.expm1(2 * margin))
            )
        return (
            total
            + (wins + ties) @ jax.nn.softplus(margin - gaps)
            + (losses + ties) @ jax.nn.softplus(margin + gaps)
        )

    kernel = NUTS(potential_fn=energy, dense_mass=dense_mass)
    mcmc = MCMC(kernel, num_warmup=1000, num_samples=DRAWS, progress_bar=False)
    mcmc.run(jax.random.key(0), init_params=jnp.r_[jnp.full(size, 1.5), jnp.zeros(extra)])
    np.asarray(mcmc.get_samples())
    cold = time.perf_counter() - started

    @jax.jit
    def more(state: Any) -> Any:
        return jax.lax.scan(
            lambda state, _: (new := kernel.sample(state, (), {}), new.z), state, length=DRAWS
        )[1]

    timing = call(lambda: np.asarray(more(mcmc.last_state), float)[:, :size])
    return timing._replace(result=(cold, timing.result - timing.result.mean(axis=1, keepdims=True)))


def lines(seed: int, scratch: Path) -> Iterator[Line]:
    from arviz_stats.base import array_stats

    skills, complete = np.random.default_rng(seed).gamma(5, size=100), rb.Design.complete(100, 10**4)
    for name, data in {
        "complete": rb.simulate(complete, skills, seed=seed),
        "chain": rb.simulate(rb.Design.chain(100, 10**4), skills, seed=seed),
        "home advantage and ties": rb.simulate(complete.with_home_share(0.5), skills, 1.4, 1.6, seed),
    }.items():
        rb.sample(data, 200, shape=5)  # fills the cache of kernels; the first run ever is timed apart
        runs = {"ours": isolated(ours, data)}
        runs |= {
            f"NumPyro, {mass} mass": isolated(numpyro, data.edges, data.size, mass == "dense")
            for mass in ("diagonal", "dense")
        }
        warm, cold, reference = {}, {}, runs["ours"].result[1]
        for contender, (seconds, megabytes, (first, draws)) in runs.items():
            thousands = (
                array_stats.ess(draws.reshape(4, -1, data.size), chain_axis=0, draw_axis=1).min() / 1000
            )
            apart = np.abs(draws.mean(axis=0) - reference.mean(axis=0)) / reference.std(axis=0)
            if apart.max() > 5 * np.sqrt(2 / min(1000 * thousands, DRAWS / 2)):
                raise RuntimeError(f"{contender} and ours disagree on the posterior for {name}")
            warm[contender], cold[contender] = (
                Timing(seconds / thousands, megabytes),
                Timing(first / thousands, megabytes),
            )
        yield Line(f"posterior, {name}", warm.pop("ours"), warm, 3)
        if name == "complete":
            yield Line(f"posterior, {name}, first call of a process", cold.pop("ours"), cold, 10)
