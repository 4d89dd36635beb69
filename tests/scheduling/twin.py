"""The paper's scheduler in plain, vectorised NumPy: the check on the compiled one, and its benchmark's peer."""

import numpy as np
from scipy.special import entr, log_ndtr


def entropy(chance):
    return entr(chance) + entr(np.maximum(1 - chance, 0))


def weigh(skills, log_ratio, wins):
    """Weights of samples × items, and each pair's chances under each sample."""
    first, second = np.triu_indices(len(wins), 1)
    gaps = skills[:, first] - skills[:, second]
    won, lost = log_ndtr(gaps), log_ndtr(-gaps)
    log_weights = log_ratio + won @ wins[first, second] + lost @ wins[second, first]
    weights = np.exp(log_weights - log_weights.max())
    return weights / weights.sum(), np.exp(won)


def binned(chances, weights, labels):
    """`labels` has one column, or one for each pair."""
    pairs, bins = chances.shape[1], labels.max() + 1
    cells = (labels + bins * np.arange(pairs)).ravel()
    mass = np.bincount(cells, np.repeat(weights, pairs), pairs * bins).reshape(pairs, bins)
    won = np.bincount(cells, (weights[:, None] * chances).ravel(), pairs * bins).reshape(pairs, bins)
    return entropy(weights @ chances) - np.sum(mass * entropy(won / np.maximum(mass, 1e-300)), axis=1)


def information(goal, skills, weights, chances):
    if goal == "skills":
        return entropy(weights @ chances) - weights @ entropy(chances)
    if goal == "best":
        return binned(chances, weights, skills.argmax(axis=1)[:, None])
    ranks, (first, second) = skills.argsort(axis=1).argsort(axis=1), np.triu_indices(skills.shape[1], 1)
    return binned(chances, weights, ranks[:, first] - ranks[:, second] + skills.shape[1])


def tournament(truth, precision, matches, goal, samples, rng):
    """The matrix of wins after so many matches; skills are in units of the gap."""
    size, pairs = len(truth), np.transpose(np.triu_indices(len(truth), 1))
    mean, covariance, wins = np.zeros(size), np.eye(size) / precision, np.zeros((size, size))
    for _ in range(matches):
        noise = rng.standard_normal((samples, size))
        skills = mean + noise @ np.linalg.cholesky(covariance).T
        weights, chances = weigh(skills, np.sum(noise**2 - precision * skills**2, axis=1) / 2, wins)
        pair = information(goal, skills, weights, chances).argmax()
        first, second = pairs[pair]
        first_won = truth[first] - truth[second] > rng.standard_normal()
        wins[(first, second) if first_won else (second, first)] += 1
        weights = weights * (chances[:, pair] if first_won else 1 - chances[:, pair])
        mean = np.average(skills, axis=0, weights=weights)
        covariance = np.cov(skills.T, aweights=weights, ddof=0) + 1e-9 * np.eye(size)
    return wins
