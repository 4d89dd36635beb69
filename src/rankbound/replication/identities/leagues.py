"""Small instances of the model, and the bounds on them at high precision."""

from collections.abc import Iterator, Sequence
from itertools import cycle
from typing import Any, NamedTuple, Self

import numpy as np
from mpmath import mp, mpf

from rankbound.arrays import Array
from rankbound.bounds import precise
from rankbound.data.design import Design
from rankbound.models.priors import GammaPrior
from rankbound.replication.identities import quadrature
from rankbound.replication.identities.checks import Grid, label

Fixtures = dict[tuple[int, int], int]  # games by (host, guest)

TRIANGLE: Fixtures = {(0, 1): 3, (1, 0): 2, (1, 2): 4, (2, 0): 5}
TREE: Fixtures = {(0, 1): 3, (1, 2): 4}


class League(NamedTuple):
    name: str
    fixtures: Fixtures
    shapes: tuple[mpf, ...]
    rates: tuple[mpf, ...]
    theta: mpf

    @classmethod
    def of(cls, name: str, fixtures: Fixtures, shapes: Sequence[Any], rates: Any, theta: Any = 1) -> Self:
        rates = rates if np.ndim(rates) else [rates] * len(shapes)
        return cls(name, fixtures, tuple(map(mpf, shapes)), tuple(map(mpf, rates)), mpf(theta))

    @property
    def size(self) -> int:
        return len(self.shapes)

    @property
    def case(self) -> str:
        shapes, rates = (
            values if len(set(values)) > 1 else values[0] for values in (self.shapes, self.rates)
        )
        return f"{self.name}, {label(a=shapes, b=rates, theta=self.theta)}"

    @property
    def design(self) -> Design:
        games = np.zeros((self.size, self.size), int)
        for pair, count in self.fixtures.items():
            games[pair] = count
        return Design.from_home_matrix(games)

    @property
    def prior(self) -> GammaPrior:
        return GammaPrior(np.array(self.shapes, float), np.array(self.rates, float))

    def neutral(self) -> Self:
        return self._replace(theta=mpf(1))

    def pair(self, i: int, j: int) -> tuple[tuple[mpf, mpf], tuple[mpf, mpf]]:
        """The shapes and the rates of two items."""
        return (self.shapes[i], self.shapes[j]), (self.rates[i], self.rates[j])

    def moment(self, powers: tuple[int, int, int], host: int, guest: int) -> mpf:
        """M in closed form."""
        return precise.moment(powers, self.theta, *self.pair(host, guest))

    def half_games(self) -> list[mpf]:
        """The nᵢ of eq. (17)."""
        return [mpf(sum(n for pair, n in self.fixtures.items() if i in pair)) / 2 for i in range(self.size)]

    def expected_wins(self) -> list[mpf]:
        """Σⱼ Fᵢⱼ of eq. (38), by quadrature."""
        wins = [mpf(0)] * self.size
        for (i, j), games in self.fixtures.items():
            wins[i] += games * self.theta * quadrature.moment((1, 0, 1), self.theta, *self.pair(i, j))
            wins[j] += games * quadrature.moment((0, 1, 1), self.theta, *self.pair(i, j))
        return wins

    def exponent(self, wins: Sequence[mpf]) -> mpf:
        """E_BTL of eq. (19) given `half_games`, E_HA of eq. (37) given `expected_wins`."""
        terms = zip(self.shapes, self.rates, wins, strict=True)
        total = mp.fsum(mp.log(rate * mp.sqrt(shape + won)) - mp.digamma(shape) for shape, rate, won in terms)
        return total / self.size - mp.log(2 * mp.pi) / 2

    def information_bound(self, power: Any = 2, norm: Any = 2, wins: Sequence[mpf] = ()) -> mpf:
        """Theorem 2, eq. (18); given `expected_wins`, Theorem 4, eq. (36)."""
        return entropy_bound(self.size, -self.size * self.exponent(wins or self.half_games()), power, norm)


# Unequal shapes and uneven venues, so that no misprint hides behind a symmetry.
WITNESS = League.of("4 games at home and 1 away", {(0, 1): 4, (1, 0): 1}, (5, 3), 2, theta=2)


def triangles(grid: Grid) -> Iterator[League]:
    """One for each pair of shapes, with the θs in turn, and common and unequal rates in turn."""
    for (i, j), theta, rates in zip(grid.shape_pairs, cycle(grid.thetas), cycle([2, (0.5, 3, 1.25)])):
        yield League.of("triangle", TRIANGLE, (i, j, 3.5), rates, theta)


def complete(size: int, games: int, shape: Any, rate: Any) -> League:
    fixtures = {(i, j): games for j in range(size) for i in range(j)}
    return League.of(f"complete graph of {size}, {games} games an edge", fixtures, [shape] * size, rate)


def ball_volume(size: int, norm: Any) -> mpf:
    """V_k for the Lp norm."""
    return (2 * mp.gamma(1 + 1 / mpf(norm))) ** size / mp.gamma(1 + size / mpf(norm))


def entropy_bound(size: int, entropy: mpf, power: Any, norm: Any) -> mpf:
    """Theorem 1, eq. (14), where `entropy` is h(X) − I(X; Y)."""
    ratio = mpf(power) / size
    return (ball_volume(size, norm) * mp.gamma(1 + 1 / ratio)) ** -ratio * mp.exp(entropy * ratio - 1) / ratio


def inverse(matrix: Array) -> Array:
    return np.array(mp.inverse(mp.matrix(matrix.tolist())).tolist(), object)
