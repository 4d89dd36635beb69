"""Questions that Alsan et al. leave open in their conclusions: conjecture (31), and planarity."""

import itertools
from collections.abc import Iterator

import networkx as nx
import numpy as np

from rankbound.bounds.fisher import cramer_rao
from rankbound.data.design import Design
from rankbound.errors import InputError
from rankbound.inference.risk import posterior_risk
from rankbound.models.priors import GammaPrior
from rankbound.replication.harness.tables import Row
from rankbound.replication.harness.trials import Outcome, Settings


def beyond_trees(settings: Settings) -> Iterator[Row]:
    """The BCRB of every tree, placed by total path length from 0 (the star) to 1 (the chain).

    The complete graph with the same budget is the series "complete", at x = k.
    """
    for shape, size in itertools.product(settings["shapes"], range(4, settings["largest"] + 1)):
        prior, budget = GammaPrior.caron_doucet(shape, size), settings["games_per_edge"] * (size - 1)
        trees = list(nx.nonisomorphic_trees(size))
        bounds = [cramer_rao(Design.from_edges(size, list(tree.edges), budget), prior) for tree in trees]
        ordered = sorted(zip(map(nx.wiener_index, trees), bounds, strict=True))
        for place, (_, bound) in enumerate(ordered):
            yield Row(f"a = {shape:g}", f"k = {size}", place / (len(trees) - 1), bound)
        yield Row(f"a = {shape:g}", "complete", size, cramer_rao(Design.complete(size, budget), prior))


def planar_trial(settings: Settings, rng: np.random.Generator) -> Outcome:
    size, outcome = settings["items"], {}
    prior = GammaPrior.caron_doucet(settings["shape"], size)
    truth = prior.draw_log_skills(size, rng)
    for edges in settings["edges"]:
        for name, graph in zip(("planar", "non-planar"), matched_graphs(size, edges, rng), strict=True):
            design = Design.from_edges(size, rng.permutation(list(graph.edges)), settings["budget"])
            outcome["true risk of shares", name, edges] = posterior_risk(design, prior, truth, rng)[1]
            outcome["BCRB", name, edges] = cramer_rao(design, prior)
    return outcome


def matched_graphs(size: int, edges: int, rng: np.random.Generator) -> tuple[nx.Graph, nx.Graph]:
    """A connected planar graph, thinned from a triangulation of random points, and a non-planar rewiring of it.

    Each item keeps its degree, so Theorem 2 cannot tell the two apart.
    """
    from scipy.spatial import Delaunay

    for _ in range(1000):
        triangles = Delaunay(rng.random((size, 2))).simplices.tolist()
        links = rng.permutation(
            sorted({pair for triangle in triangles for pair in itertools.combinations(sorted(triangle), 2)})
        )
        ranked = nx.Graph((i, j, {"weight": place}) for place, (i, j) in enumerate(links.tolist()))
        planar = nx.minimum_spanning_tree(ranked)
        planar.add_edges_from(
            [link for link in links.tolist() if not planar.has_edge(*link)][: edges - size + 1]
        )
        if planar.number_of_edges() == edges:
            rewired = nx.double_edge_swap(
                planar.copy(), 3 * edges, 1000 * edges, seed=int(rng.integers(2**63))
            )
            if nx.is_connected(rewired) and not nx.is_planar(rewired):
                return planar, rewired
    raise InputError(
        f"beyond_planar.edges: found no planar and non-planar pair with {edges} edges on {size} items"
    )
