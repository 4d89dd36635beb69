"""Moments of a pair of Gamma skills, in float64. Equation numbers are those of Alsan et al.

All are cases of M(ti, tj, m) = E[Λi^ti Λj^tj / (θΛi + Λj)^m]. Its closed form has a ₂F₁ that SciPy gets
silently wrong for θ > 3, so it is integrated instead, from 1/x^m = ∫ t^(m−1) e^(−xt) dt / Γ(m):

    M = (ai)_ti (aj)_tj bi^−ti bj^−tj / Γ(m) · ∫ t^(m−1) (1 + θt/bi)^−(ai+ti) (1 + t/bj)^−(aj+tj) dt

The integrand is smooth in log t, where the trapezoid rule reaches rounding error.
"""

import math

import numpy as np
from numpy.typing import ArrayLike

from rankbound.arrays import Array
from rankbound.errors import InputError, positive_number

Powers = tuple[float, float, float]  # ti, tj, m

_DEPTH = 38.0  # e^−38 is below rounding error
_BLOCK = 4096


def inverse_square(shape: ArrayLike, rate: ArrayLike) -> Array:
    """E[Λ^−2], the T1 of eq. (26). It is finite only for shapes above 2."""
    shape = _above("T1", shape, 2)
    return np.square(rate) / ((shape - 1) * (shape - 2))


def ratio_over_square_of_sum(shape_i: ArrayLike, shape_j: ArrayLike, rate: ArrayLike) -> Array:
    """E[Λj / (Λi (Λi + Λj)²)], the T2 of eq. (27). Appendix B's integer form omits the 1/(ai − 1)."""
    return inverse_square_of_sum(shape_i, shape_j, rate) * shape_j / (_above("T2", shape_i, 1) - 1)


def inverse_square_of_sum(shape_i: ArrayLike, shape_j: ArrayLike, rate: ArrayLike) -> Array:
    """E[(Λi + Λj)^−2], the T3 of eq. (28), which prints it with the wrong sign."""
    return inverse_square(np.add(shape_i, shape_j), rate)


def home_win_probability(shape: float, theta: float) -> float:
    """E[θΛi / (θΛi + Λj)] under identical priors, the f(a, θ) of eq. (40)."""
    return theta * mu(1, 0, theta, shape, shape)


def mu(ti: float, tj: float, theta: float, shape_i: float, shape_j: float, rate: float = 1.0) -> float:
    """μ as eq. (44) defines it. Eqs. (49), (50), (S-52) and (S-53) use it with ti one higher."""
    return moment((ti, tj, 1), theta, (shape_i, shape_j), (rate, rate))


def nu(ti: float, tj: float, theta: float, shape_i: float, shape_j: float, rate: float = 1.0) -> float:
    """ν of eq. (45), with the numerator Λi^ti Λj^tj that the paper leaves out."""
    return moment((ti, tj, 2), theta, (shape_i, shape_j), (rate, rate))


def moment(powers: Powers, theta: float, shapes: ArrayLike, rates: ArrayLike) -> float:
    """M for one pair."""
    shape, rate = (
        np.array([positive_number("a shape or rate", x) for x in np.ravel(v)]) for v in (shapes, rates)
    )
    return float(edge_moments(powers, theta, shape, rate, np.array([0]), np.array([1]))[0])


def edge_moments(
    powers: Powers, theta: float, shape: Array, rate: Array, first: Array, second: Array
) -> Array:
    """M for each edge, with θ on the side of `first`."""
    ti, tj, m = powers
    theta = positive_number("theta", theta)
    if len(first) == 0:
        return np.empty(0)
    priors, kind = np.unique(np.column_stack([shape, rate]), axis=0, return_inverse=True)
    (shape, rate), kind = priors.T, kind.astype(np.int32)
    left, right = kind[first], kind[second]
    # A prior that never stands on a side needs no moment there.
    p, q = (_raised(shape, t, side) for side, t in ((left, ti), (right, tj)))
    slowest = np.nanmin(p) + np.nanmin(q) - m
    if m <= 0 or min(np.nanmin(p), np.nanmin(q)) <= 0 or (slowest <= 0 and (p[left] + q[right] <= m).any()):
        raise InputError(
            f"the moment with powers {powers} is infinite for shapes as small as {shape.min():g}"
        )

    # Left of the knees the integrand grows as t^m; right of them it decays as t^(m − p − q).
    knee_i, knee_j = np.log(rate / theta), np.log(rate)
    step = 0.25 / max(1, math.ceil(math.sqrt(m / 2)))
    low = min(knee_i.min(), knee_j.min()) - math.log1p(np.nanmax(p) + np.nanmax(q)) - _DEPTH / m
    high = max(knee_i.max(), knee_j.max()) + 2 + (_DEPTH + math.log1p(shape.max())) / max(slowest, 1)
    log_t = step * np.arange(math.floor(low / step), math.ceil(high / step) + 1)

    def factors(knee: Array, exponent: Array, power: float) -> Array:
        logs = m / 2 * log_t - exponent[:, None] * np.logaddexp(0, log_t - knee[:, None])
        scale = _rising(shape, power, ~np.isnan(exponent)) / rate**power
        return np.exp(np.maximum(logs, -340)) * scale[:, None]  # products stay clear of slow subnormals

    of_i, of_j = factors(knee_i, p, ti) * (step / math.gamma(m)), factors(knee_j, q, tj)
    if len(shape) ** 2 <= 30 * len(first):
        total = (of_i @ of_j.T).take(left * np.int64(len(shape)) + right)
    else:
        blocks = (slice(at, at + _BLOCK) for at in range(0, len(first), _BLOCK))
        total = np.concatenate([np.einsum("et,et->e", of_i[left[at]], of_j[right[at]]) for at in blocks])
    if slowest < 1:  # the nodes beyond the last form a geometric series
        total += of_i[left, -1] * of_j[right, -1] / np.expm1(np.minimum(step * (p[left] + q[right] - m), 700))
    return total


def _raised(shape: Array, power: float, used: Array) -> Array:
    raised = np.full(len(shape), np.nan)
    raised[used] = power
    return shape + raised


def _rising(shape: Array, power: float, wanted: Array) -> Array:
    """Γ(shape + power) / Γ(shape). For fractional powers SciPy's loses three digits at shapes near 1,000."""
    if power % 1 == 0:
        from scipy.special import poch

        return np.where(wanted, poch(shape, power), np.nan)
    import mpmath

    return np.array(
        [float(mpmath.rf(a, power)) if use else np.nan for a, use in zip(shape, wanted, strict=True)]
    )


def _above(name: str, shape: ArrayLike, least: int) -> Array:
    values = np.asarray(shape, float)
    if not np.all(values > least):
        raise InputError(f"{name} is infinite unless the shape is above {least}, and one is {values.min():g}")
    return values
