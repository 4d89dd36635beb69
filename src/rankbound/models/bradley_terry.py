"""The Bradley-Terry model: i beats j with probability odds/(odds + tie), where odds = θλi/λj at home.

That is eqs. (4) and (32) of Alsan et al. when `tie` is 1, and Rao and Kupper's model of ties when it is more.
Derivatives are in gap = log odds and margin = log tie.
"""

import math

from rankbound.jit import inline


@inline
def odds_of(gap: float) -> float:
    """Capped where probabilities are 0 or 1 to any precision, so that products of two stay finite."""
    return math.exp(min(max(gap, -300.0), 300.0))


@inline
def chances(odds: float, tie: float) -> tuple[float, float]:
    """Of a win and of a loss. That of a tie is their product times tie² − 1."""
    return odds / (odds + tie), 1 / (1 + odds * tie)


@inline
def derivatives(
    odds: float, tie: float, wins: float, losses: float, ties: float
) -> tuple[float, float, float, float, float]:
    """Of the log-likelihood: its slopes in gap and margin, then minus its second derivatives gg, gm and mm."""
    if tie == 1:
        lose = 1 / (1 + odds)
        return (wins - losses * odds) * lose, 0.0, (wins + losses) * odds * lose * lose, 0.0, 0.0
    over_win, lose, band = 1 / (odds + tie), 1 / (1 + odds * tie), 1 / (tie * tie - 1)
    up, down = (wins + ties) * tie * over_win, (losses + ties) * odds * tie * lose
    bend_up, bend_down = up * odds * over_win, down * lose
    widen = 2 * ties * (1 + band)
    return (
        up - down,
        widen - up - down,
        bend_up + bend_down,
        bend_down - bend_up,
        bend_up + bend_down + 2 * widen * band,
    )
