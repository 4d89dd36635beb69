"""Builders and strategies that several test files use."""

import re

import numpy as np
from hypothesis import strategies as st

import rankbound as rb
from rankbound.models.simulation import play

seeds = st.integers(0, 2**32 - 1)


def results(text):
    """From notation such as "A>B x3, B>A, A=B x2"."""
    rows = [re.fullmatch(r"(\w+)([>=])(\w+)(?: x(\d+))?", part).groups() for part in text.split(", ")]
    return rb.Comparisons.from_frame(
        {
            "first": [row[0] for row in rows],
            "second": [row[2] for row in rows],
            "wins": [int(row[3] or 1) * (row[1] == ">") for row in rows],
            "losses": [0] * len(rows),
            "ties": [int(row[3] or 1) * (row[1] == "=") for row in rows],
        }
    )


def simulated(design, shape=5, seed=0, **model):
    """Results, and the centred log-skills behind them."""
    rng = np.random.default_rng(seed)
    truth = rb.GammaPrior(shape).draw_log_skills(design.size, rng)
    return play(design, truth, rng, **model), truth - truth.mean()


@st.composite
def designs(draw, most_items=6, most_games=40):
    """Any mixture of neutral and home games, not always connected."""
    size, rng = draw(st.integers(2, most_items)), np.random.default_rng(draw(seeds))
    first, second = np.nonzero(~np.eye(size, dtype=bool))
    games = rng.integers(most_games + 1, size=len(first)) * (rng.random(len(first)) < draw(st.floats(0.2, 1)))
    return rb.Design.of(size, first, second, games, home=(first > second) | draw(st.booleans()))


def laplacian(size, first, second, weights):
    matrix = np.zeros((size, size))
    np.add.at(matrix, (first, second), weights)
    return np.diag((matrix + matrix.T).sum(axis=1)) - matrix - matrix.T
