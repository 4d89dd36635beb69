from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st
from mpmath import mp, mpf

from rankbound.bounds import moments, precise
from rankbound.errors import InputError

# Every moment that a bound uses, and one with fractional powers.
POWERS = [(1, 0, 1), (0, 0, 2), (-1, 1, 2), (1, -1, 2), (0, 1, 2), (1, 0, 2), (1, 1, 2), (0.5, -0.25, 1.5)]
THETAS = [1e-6, 0.05, 1 - 1e-9, 1, 1 + 1e-12, 1.001, 3.5, 100, 1e6]
SHAPES = [(2.05, 2.05), (5, 3), (5.000001, 5.000001), (30.3, 30.3), (300.7, 2.5), (2.05, 1000), (1000, 1000)]


def spread(low, high):
    return st.floats(0, 1).map(lambda level: low * (high / low) ** level)


any_theta = spread(1e-6, 1e6) | st.floats(-1e-6, 1e-6).map(lambda offset: 1 + offset)


def assert_close(found, expected, tolerance):
    with mp.workdps(80):
        assert abs(mp.convert(found) / mp.convert(expected) - 1) <= tolerance


def test_matches_the_reference_to_its_twenty_digits(reference):
    for c in reference["T"]:
        assert_close(precise.inverse_square(c["ai"], c["b"]), c["T1"], 1e-19)
        assert_close(precise.ratio_over_square_of_sum(c["ai"], c["aj"], c["b"]), c["T2"], 1e-19)
        assert_close(precise.inverse_square_of_sum(c["ai"], c["aj"], c["b"]), c["T3"], 1e-19)
    for c in reference["f"]:
        assert_close(precise.home_win_probability(c["a"], c["theta"]), c["value"], 1e-19)
    for c in reference["M"]:
        shapes = c["ai"], c["aj"]
        found = precise.moment((c["ti"], c["tj"], c["m"]), c["theta"], shapes, (c["bi"], c["bj"]))
        assert_close(found, c["value"], 1e-19)
        if c["bi"] == c["bj"]:
            named = {"1": precise.mu, "2": precise.nu}[c["m"]]
            assert_close(named(c["ti"], c["tj"], c["theta"], *shapes, c["bi"]), c["value"], 1e-19)


@pytest.mark.parametrize("shapes", SHAPES, ids=str)
def test_float64_moments_on_a_grid(shapes):
    for powers, theta in product(POWERS, THETAS):
        arguments = powers, theta, shapes, (1.3, 1.3)
        assert_close(moments.moment(*arguments), precise.moment(*arguments), 1e-12)


@pytest.mark.parametrize("shape", [0.1, 1, 2, 2.7, 20.3, 100, 300.7, 1000])
def test_float64_f_on_a_grid(shape):
    for theta in THETAS:
        expected = precise.home_win_probability(shape, theta)
        assert_close(moments.home_win_probability(shape, theta), expected, 1e-12)


@pytest.mark.parametrize("powers", POWERS, ids=str)
@given(any_theta, st.tuples(*[spread(1.3, 1000)] * 2), st.tuples(*[spread(0.01, 1000)] * 2))
def test_float64_moments_anywhere(powers, theta, shapes, rates):
    arguments = powers, theta, shapes, rates
    assert_close(moments.moment(*arguments), precise.moment(*arguments), 1e-12)


@given(any_theta, spread(2.001, 1000), spread(0.05, 1000), spread(0.01, 1e5))
def test_float64_named_moments_anywhere(theta, shape_i, shape_j, rate):
    for name, arguments in {
        "inverse_square": (shape_i, rate),
        "ratio_over_square_of_sum": (shape_i, shape_j, rate),
        "inverse_square_of_sum": (shape_i, shape_j, rate),
        "home_win_probability": (shape_j, theta),
        "mu": (-1, 0, theta, shape_i, shape_j, rate),
        "nu": (-1, 1, theta, shape_i, shape_j, rate),
    }.items():
        assert_close(float(getattr(moments, name)(*arguments)), getattr(precise, name)(*arguments), 1e-12)


@pytest.mark.parametrize(("ambient", "digits"), [(5, 30), (15, 30), (70, 70)])
def test_is_accurate_whatever_the_global_precision_and_leaves_it_alone(ambient, digits):
    with mp.workdps(ambient):
        found = precise.home_win_probability(2, "3.1")
        with pytest.raises(InputError):
            precise.inverse_square(2, 1)
        assert mp.dps == ambient
    with mp.workdps(90):
        theta = mpf("3.1")
        printed = theta * (2 + 3 * theta - 6 * theta**2 + theta**3 + 6 * theta * mp.log(theta))
        assert_close(found, printed / (theta - 1) ** 4, 10.0**-digits)  # eq. (41)


@pytest.mark.parametrize(
    ("function", "arguments", "message"),
    [
        (precise.inverse_square, (1.5, 1), "T1 must be a finite number above 2"),
        (precise.ratio_over_square_of_sum, (1, 5, 1), "T2 must be a finite number above 1"),
        (precise.inverse_square_of_sum, (0.5, 1.5, 1), "T3 must be a finite number above 2"),
        (precise.home_win_probability, (2, 0), "theta"),
        (precise.home_win_probability, (float("nan"), 2), "shape"),
        (precise.mu, (0, 0, 2, 3, 3, -1), "rate"),
        (precise.nu, (-1, 1, 2, 1, 5), "infinite"),
        (precise.nu, (0, 0, 2, 1, 1), "infinite"),
    ],
)
def test_refuses_what_does_not_exist(function, arguments, message):
    with pytest.raises(InputError, match=message):
        function(*arguments)
