"""Figures 2 to 4 of Alsan et al.: the bounds by comparison graph."""

import functools
import itertools
import math
from collections.abc import Callable, Iterator

import numpy as np

from rankbound.bounds.entropy import information
from rankbound.bounds.fisher import cramer_rao
from rankbound.data.design import Design
from rankbound.errors import InputError
from rankbound.models.priors import GammaPrior
from rankbound.replication.harness.tables import Row
from rankbound.replication.harness.trials import Outcome, Settings, Summary, rows_of

Bound = Callable[[Design, GammaPrior], float]
Case = tuple[str, int, Design, GammaPrior]  # the graph's name, the budget, and what a bound needs

FIXED_GRAPHS = {
    "complete": Design.complete,
    "cycle": Design.cycle,
    "chain": Design.chain,
    "star": Design.star,
}


def fixed_graphs(settings: Settings) -> Iterator[Case]:
    for size, (name, build), budget in itertools.product(
        settings["sizes"], FIXED_GRAPHS.items(), settings["budgets"]
    ):
        yield name, budget, build(size, budget), GammaPrior.caron_doucet(settings["shape"], size)


def random_trees(settings: Settings, rng: np.random.Generator) -> Iterator[Case]:
    """One tree of each size, at every budget."""
    for size in settings["sizes"]:
        tree, prior = (
            Design.random_tree(size, size - 1, rng),
            GammaPrior.caron_doucet(settings["shape"], size),
        )
        for budget in settings["budgets"]:
            yield (
                "random tree",
                budget,
                Design.from_edges(size, np.column_stack([tree.first, tree.second]), budget),
                prior,
            )


def _tree_trial(bound: Bound, settings: Settings, rng: np.random.Generator) -> Outcome:
    return {
        (f"k = {tree.size}", name, budget): bound(tree, prior)
        for name, budget, tree, prior in random_trees(settings, rng)
    }


def _by_graph(bound: Bound, settings: Settings, summary: Summary) -> list[Row]:
    cases = fixed_graphs(settings)
    return [
        Row(f"k = {design.size}", name, budget, bound(design, prior)) for name, budget, design, prior in cases
    ] + rows_of(summary)


fig2_trial, fig2 = functools.partial(_tree_trial, information), functools.partial(_by_graph, information)
fig3_trial, fig3 = functools.partial(_tree_trial, cramer_rao), functools.partial(_by_graph, cramer_rao)


def fig4_trial(settings: Settings, rng: np.random.Generator) -> Outcome:
    prior, outcome = GammaPrior(settings["shape"], settings["rate"]), {}
    for size, multiple in itertools.product(settings["sizes"], settings["multiples"]):
        design = _graph_with_an_edge(size, settings["budget"], multiple * math.log(size) / size, rng)
        outcome["Theorem 2", f"k = {size}", multiple] = information(design, prior)
        outcome["BCRB", f"k = {size}", multiple] = cramer_rao(design, prior)
    return outcome


def _graph_with_an_edge(size: int, budget: int, probability: float, rng: np.random.Generator) -> Design:
    for _ in range(1000):
        try:
            return Design.erdos_renyi(size, budget, probability, rng)
        except InputError:
            continue
    raise InputError(
        f"fig4.multiples: graphs on {size} items with edge probability {probability:.3g} have no edges"
    )
