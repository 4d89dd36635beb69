"""Expectations under Gamma priors, integrated from their definitions at mpmath's working precision.

The trapezoid rule in log Λ, or in the log-odds of a share, converges geometrically. Unlike `mp.quad` it
keeps its nodes between integrands, takes vectors of them, and cannot miss the narrow peak of a large shape.
It shares nothing with the closed forms, nor with the Laplace transform of the float64 path.
"""

import math
from collections.abc import Callable, Sequence
from functools import cache
from typing import Any

import numpy as np
from mpmath import fp, mp, mpf

from rankbound.arrays import Array
from rankbound.errors import ConvergenceError

_BLOCK = 8
_EVEN_SPAN = 22  # nodes are even this far from the mode, beyond the knee that θ = 1e6 puts at 13.8
_SPARE_SHAPE = 4  # an integrand's own powers of Λ sharpen the peak
_SPARE_DIGITS = 5


def gamma_mean(integrand: Callable[[mpf], Any], shape: mpf, rate: mpf = 1) -> Any:
    """E[integrand(Λ)]."""
    return _mean(lambda value: integrand(value / rate), (mpf(shape),))


def beta_mean(integrand: Callable[[mpf, mpf], Any], shapes: Sequence[mpf]) -> Any:
    """E[integrand(X, 1 − X)]; both are given, since either can be far below rounding error."""
    return _mean(integrand, tuple(map(mpf, shapes)))


def pair_mean(
    integrand: Callable[[mpf, mpf], Any], shapes: Sequence[mpf], rates: Sequence[mpf], degree: Any = 0
) -> Any:
    """E[integrand(Λi, Λj)], for an integrand homogeneous of this degree; of a vector, one for each entry.

    In terms of the sum biΛi + bjΛj and the first term's share of it, the double integral is a product.
    """
    angular = beta_mean(lambda x, y: integrand(x / rates[0], y / rates[1]), shapes)
    radial = np.frompyfunc(lambda power: _power_mean(mp.fsum(shapes), power, mp.prec), 1, 1)
    return angular * radial(degree)


def moment(powers: Sequence[Any], theta: mpf, shapes: Sequence[mpf], rates: Sequence[mpf]) -> mpf:
    """E[Λi^ti Λj^tj / (θΛi + Λj)^m]."""
    ti, tj, m = powers
    return pair_mean(lambda x, y: x**ti * y**tj / (theta * x + y) ** m, shapes, rates, ti + tj - m)


def log_slope(function: Callable[[Any], Any], at: mpf) -> mpf:
    """The derivative of log `function` in the log of its argument, by a complex step: nothing cancels."""
    value = function(at * mp.mpc(1, mp.eps))
    return value.imag / (value.real * mp.eps)


@cache
def _power_mean(shape: mpf, power: Any, precision: int) -> mpf:
    return gamma_mean(lambda value: value**power, shape)


def _mean(integrand: Callable[..., Any], shapes: tuple[mpf, ...]) -> Any:
    total = size = 0
    negligible = mpf(10) ** (_SPARE_DIGITS - mp.dps)
    for outwards in (range(10_000), range(-1, -10_000, -1)):
        for number in outwards:
            points, weights = _block(shapes, number, mp.prec)
            part = weights @ np.array([integrand(*point) for point in points], object)
            total, size = total + part, size + abs(part)
            if np.all(abs(part) <= size * negligible):
                break
            if abs(number) * _BLOCK * _step(shapes, mp.dps) > 3 * _EVEN_SPAN:
                raise ConvergenceError(f"the integral diverges for the shapes {[*map(float, shapes)]}")
    return total


@cache
def _block(shapes: tuple[mpf, ...], number: int, precision: int) -> tuple[list[tuple[mpf, ...]], Array]:
    """Points and weights for one shape (Gamma) or two (Beta). Far out they spread, for the slow tails."""
    step, points, weights = mpf(_step(shapes, mp.dps)), [], []
    mode = mp.log(shapes[0] / shapes[1] if len(shapes) == 2 else shapes[0])
    constant = step / (mp.beta(*shapes) if len(shapes) == 2 else mp.gamma(*shapes))
    stretch = mp.exp(-_EVEN_SPAN / 2)
    for index in range(number * _BLOCK, (number + 1) * _BLOCK):
        grow = mp.exp(index * step / 2)
        value = mp.exp(mode + index * step + stretch * (grow - 1 / grow))
        point = (value / (1 + value), 1 / (1 + value)) if len(shapes) == 2 else (value,)
        density = point[0] ** shapes[0] * (point[-1] ** shapes[1] if len(shapes) == 2 else mp.exp(-value))
        points.append(point)
        weights.append(constant * density * (1 + stretch * (grow + 1 / grow) / 2))
    return points, np.array(weights, object)


@cache
def _step(shapes: tuple[mpf, ...], digits: int) -> float:
    """The rule's error is the density's Fourier transform at 2π/step, a ratio of Gamma functions."""
    sharpened, frequency = [float(shape) + _SPARE_SHAPE for shape in shapes], 5.0
    target = sum(map(math.lgamma, sharpened)) - (digits - _SPARE_DIGITS) * math.log(10)
    while sum(fp.loggamma(complex(shape, frequency)).real for shape in sharpened) > target:
        frequency *= 1.03
    return 2 * math.pi / frequency
