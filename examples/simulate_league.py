"""Prints simulated_league.csv: four seasons among eight invented teams, with home advantage and draws."""

import numpy as np

import rankbound as rb

TEAMS = ["Alder", "Birch", "Cedar", "Elm", "Hazel", "Maple", "Rowan", "Willow"]

rng = np.random.default_rng(0)
design = rb.Design.from_home_matrix(4 * (1 - np.eye(len(TEAMS))))
games = rb.simulate(design, rng.gamma(2, size=len(TEAMS)), theta=1.4, tie=1.5, seed=rng)
print("home,away,home_wins,away_wins,draws")
for home, away, _, wins, losses, ties in zip(*games.edges, strict=True):
    print(f"{TEAMS[home]},{TEAMS[away]},{wins:.0f},{losses:.0f},{ties:.0f}")
