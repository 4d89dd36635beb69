import numpy as np
import pytest
from numpy.testing import assert_allclose

import rankbound as rb
from rankbound.bounds import fisher, moments


def numbers(values):
    return np.array(values, dtype=float)


def test_t1_t2_t3(reference):
    for case in reference["T"]:
        i, j, rate = numbers([case["ai"], case["aj"], case["b"]])
        if case["T1"] is not None:
            assert_allclose(moments.inverse_square(i, rate), float(case["T1"]), rtol=1e-12)
        assert_allclose(moments.ratio_over_square_of_sum(i, j, rate), float(case["T2"]), rtol=1e-12)
        assert_allclose(moments.inverse_square_of_sum(i, j, rate), float(case["T3"]), rtol=1e-12)


def test_f_and_m(reference):
    for case in reference["f"]:
        found = moments.home_win_probability(float(case["a"]), float(case["theta"]))
        assert_allclose(found, float(case["value"]), rtol=1e-12)
    for case in reference["M"]:
        c = {key: float(value) for key, value in case.items()}
        found = moments.moment((c["ti"], c["tj"], c["m"]), c["theta"], (c["ai"], c["aj"]), (c["bi"], c["bj"]))
        assert_allclose(found, c["value"], rtol=1e-12)


@pytest.mark.parametrize("index", range(10))
def test_bounds_of_a_design(reference, index):
    case = reference["designs"][index]
    prior, theta = rb.GammaPrior(numbers(case["a"]), numbers(case["b"])), float(case["theta"])
    neutral, hosted = rb.Design.from_matrix(case["N"]), rb.Design.from_home_matrix(case["Nh"])
    for power in (1, 2):
        key = f"r{power}"
        for design, advantage, expected in [
            (neutral, None, case["theorem2"]["as_printed"]),
            (hosted, None, case["theorem2"]["as_printed"]),
            (neutral, 1, case["theorem2"]["corrected"]),
            (hosted, theta, case["theorem4"]),
        ]:
            found = rb.bounds.information(design, prior, power=power, norm=power, theta=advantage)
            assert_allclose(found, float(expected[key]), rtol=1e-12)
    if case["bcrb"] is None:
        with pytest.raises(rb.InputError, match="unless every shape is above 2"):
            rb.bounds.cramer_rao(neutral, prior)
        with pytest.raises(rb.InputError, match="unless every shape is above 2"):
            rb.bounds.hybrid_cramer_rao(hosted, prior, theta=theta)
        return
    for design in (neutral, hosted):
        assert_allclose(rb.bounds.cramer_rao(design, prior), float(case["bcrb"]), rtol=1e-12)
    hybrid = rb.bounds.hybrid_cramer_rao(hosted, prior, theta=theta)
    assert_allclose(hybrid, numbers([case["hcrb"]["skills"], case["hcrb"]["theta"]]), rtol=1e-11)
    if "bim" in case:
        assert_allclose(fisher.bayesian_information(neutral, prior), numbers(case["bim"]), rtol=1e-12)
        assert_allclose(fisher.hybrid_information(hosted, prior, theta), numbers(case["him"]), 1e-11, 1e-14)


def test_van_trees_on_the_shares(reference):
    for case in reference["exact_share_risk"]["cases"]:
        bound = rb.bounds.van_trees(rb.Design.from_matrix(case["N"]), rb.GammaPrior(case["a"], 3))
        assert_allclose(bound.shares, case["van_trees"], rtol=1e-6)
        assert bound.shares < case["risk"]
