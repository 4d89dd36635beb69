"""The moments of `moments.py` in closed form, at high precision. Equation numbers are those of Alsan et al.

Arguments are floats, decimal strings or mpmath numbers. Results are good to mpmath's working precision,
and to 30 digits at least.
"""

from collections.abc import Callable, Sequence
from functools import wraps
from typing import Any, ParamSpec

from mpmath import mp, mpf

from rankbound.errors import InputError

Number = Any  # whatever mpmath converts
_Arguments = ParamSpec("_Arguments")

_LEAST_DIGITS = 30
_GUARD_DIGITS = 15


def _guarded(function: Callable[_Arguments, mpf]) -> Callable[_Arguments, mpf]:
    @wraps(function)
    def wrapper(*args: _Arguments.args, **kwargs: _Arguments.kwargs) -> mpf:
        with mp.workdps(max(mp.dps, _LEAST_DIGITS) + _GUARD_DIGITS):
            return function(*args, **kwargs)

    return wrapper


@_guarded
def inverse_square(shape: Number, rate: Number) -> mpf:
    """E[Λ^−2], the T1 of eq. (26). It is finite only for shapes above 2."""
    shape = _above("the shape in T1", shape, 2)
    return _above("the rate", rate) ** 2 / ((shape - 1) * (shape - 2))


@_guarded
def ratio_over_square_of_sum(shape_i: Number, shape_j: Number, rate: Number) -> mpf:
    """E[Λj / (Λi (Λi + Λj)²)], the T2 of eq. (27). Appendix B's integer form omits the 1/(ai − 1)."""
    shape_i, shape_j = _above("the first shape in T2", shape_i, 1), _above("a shape", shape_j)
    total = _above("the sum of the shapes in T2", shape_i + shape_j, 2)
    return inverse_square(total, rate) * shape_j / (shape_i - 1)


@_guarded
def inverse_square_of_sum(shape_i: Number, shape_j: Number, rate: Number) -> mpf:
    """E[(Λi + Λj)^−2], the T3 of eq. (28), which prints it with the wrong sign."""
    total = _above("a shape", shape_i) + _above("a shape", shape_j)
    return inverse_square(_above("the sum of the shapes in T3", total, 2), rate)


@_guarded
def home_win_probability(shape: Number, theta: Number) -> mpf:
    """E[θΛi / (θΛi + Λj)] under identical priors, the f(a, θ) of eq. (40), free of its complex powers."""
    return _above("theta", theta) * mu(1, 0, theta, shape, shape)


def mu(ti: Number, tj: Number, theta: Number, shape_i: Number, shape_j: Number, rate: Number = 1) -> mpf:
    """μ as eq. (44) defines it. Eqs. (49), (50), (S-52) and (S-53) use it with ti one higher."""
    return moment((ti, tj, 1), theta, (shape_i, shape_j), (rate, rate))


def nu(ti: Number, tj: Number, theta: Number, shape_i: Number, shape_j: Number, rate: Number = 1) -> mpf:
    """ν of eq. (45), with the numerator Λi^ti Λj^tj that the paper leaves out."""
    return moment((ti, tj, 2), theta, (shape_i, shape_j), (rate, rate))


@_guarded
def moment(powers: Sequence[Number], theta: Number, shapes: Sequence[Number], rates: Sequence[Number]) -> mpf:
    """M(ti, tj, m) = E[Λi^ti Λj^tj / (θΛi + Λj)^m]; Lemmas 5 and 6 for any real shapes and any rates.

    The powers of Λ raise the shapes to p and q. Then biΛi + bjΛj is Gamma and independent of its Beta
    share, whose mean is Euler's integral for ₂F₁.
    """
    ti, tj, m = map(mp.convert, powers)
    shape_i, shape_j = (_above("a shape", shape) for shape in shapes)
    rate_i, rate_j = (_above("a rate", rate) for rate in rates)
    p, q = shape_i + ti, shape_j + tj
    if not (p > 0 and q > 0 and p + q > m):
        raise InputError(f"the moment with powers {tuple(powers)} is infinite for the shapes {tuple(shapes)}")
    scale = mp.rf(shape_i, ti) * mp.rf(shape_j, tj) * mp.rf(p + q, -m) / (rate_i**ti * rate_j**tj)
    # Factoring out the heavier term of the denominator keeps the series positive: Pfaff's transformation.
    (light, light_shape), (heavy, _) = sorted([(_above("theta", theta) / rate_i, p), (1 / rate_j, q)])
    return scale / heavy**m * _hypergeometric(m, light_shape, p + q, light / heavy)


def _hypergeometric(a: mpf, b: mpf, c: mpf, gap: mpf) -> mpf:
    """₂F₁(a, b; c; 1 − gap), for a gap from 0 to 1."""
    z = mp.fsub(1, gap, exact=True)
    # Terms fall as n^(a + b − c − 1). When that is fast, summing them beats mpmath's expansion about z = 1,
    # whose two parts then cancel to hundreds of digits.
    if c - a - b > mp.dps:
        return mp.hypsum(2, 1, ("R", "R", "R"), [a, b, c], z, maxterms=10**6)
    return mp.hyp2f1(a, b, c, z, maxterms=10**6)


def _above(name: str, value: Number, least: int = 0) -> mpf:
    number = mp.convert(value)
    if not least < number < mp.inf:
        raise InputError(f"{name} must be a finite number above {least}, not {mp.nstr(number)}")
    return number
