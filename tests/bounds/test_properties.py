import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import integrate, stats

import rankbound as rb
from tests.support import designs, seeds


@settings(max_examples=25)
@given(designs(most_items=5), seeds, st.booleans(), st.sampled_from([1.0, 0.3, 4.0]))
def test_no_bound_exceeds_the_true_risk(design, seed, common_rate, theta):
    rng = np.random.default_rng(seed)
    prior = rb.GammaPrior(
        np.exp(rng.uniform(-0.5, 3, design.size)),
        2.0 if common_rate else np.exp(rng.normal(size=design.size)),
    )
    risk, bound = (
        rb.bayes_risk(design, prior, trials=60, seed=seed, theta=theta),
        rb.bounds.van_trees(design, prior, theta),
    )
    for quantity in ("skills", "shares", "log_skills"):
        assert 0 < getattr(bound, quantity) < getattr(risk, quantity) + 4 * getattr(risk, f"{quantity}_se")
    assert rb.bounds.information(design, prior, theta=theta) < risk.skills
    if theta == 1 and prior.shape.min() > 2:
        assert rb.bounds.cramer_rao(design, prior) < risk.skills


@given(designs(), seeds)
def test_bounds_ignore_the_items_order_and_fall_with_more_games(design, seed):
    rng = np.random.default_rng(seed)
    shape, rate, seats = (
        rng.uniform(2.1, 9, design.size),
        rng.uniform(1, 3, design.size),
        rng.permutation(design.size),
    )
    moved = rb.Design.of(design.size, seats[design.first], seats[design.second], design.games, design.home)
    doubled = rb.Design.of(design.size, design.first, design.second, 2 * design.games, design.home)
    back = np.argsort(seats)
    for bound in (
        rb.bounds.information,
        rb.bounds.cramer_rao,
        lambda *given: rb.bounds.van_trees(*given).shares,
    ):
        value = bound(design, rb.GammaPrior(shape, rate))
        assert bound(moved, rb.GammaPrior(shape[back], rate[back])) == pytest.approx(value, rel=1e-9)
        assert bound(doubled, rb.GammaPrior(shape, rate)) <= value * (1 + 1e-12)


def test_theorem_1_is_exact_for_a_normal_variable():
    entropy = 3 * stats.norm(scale=2).entropy()
    assert rb.bounds.from_entropy(3, entropy, power=2, norm=2) == pytest.approx(3 * 2**2)
    assert rb.bounds.from_entropy(
        1, stats.laplace(scale=0.7).entropy(), power=1, norm=math.inf
    ) == pytest.approx(0.7)


def test_theorem_4_with_a_prior_on_theta_averages_the_expected_wins():
    design, prior, spread = rb.Design.from_home_matrix([[0, 30], [0, 0]]), rb.GammaPrior(2), stats.pareto(3)
    chance = integrate.quad(
        lambda t: rb.bounds.moments.home_win_probability(2, t) * spread.pdf(t), 1, np.inf
    )[0]
    expected = rb.bounds.information(design, prior) * 17 / math.sqrt((2 + 30 * chance) * (32 - 30 * chance))
    assert rb.bounds.information(design, prior, theta=spread) == pytest.approx(expected, rel=1e-8)
    assert rb.bounds.information(design, prior, theta=[2, 2]) == pytest.approx(
        rb.bounds.information(design, prior, theta=2)
    )


def test_van_trees_keeps_its_digits_under_huge_counts():
    games = 10**14
    bound = rb.bounds.van_trees(rb.Design.chain(2, games), rb.GammaPrior(5))
    assert bound.log_skills == pytest.approx(1 / (5 + 2 * games * 25 / 110), rel=1e-9)


def test_a_long_chain_needs_no_dense_matrix():
    per_item = [
        rb.bounds.cramer_rao(rb.Design.chain(size + 1, 10 * size), rb.GammaPrior(5)) / size
        for size in (299, 100_000)
    ]
    assert per_item[1] == pytest.approx(per_item[0], rel=0.01)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda d: rb.bounds.information(d, rb.GammaPrior(5), power=0.5), "power"),
        (lambda d: rb.bounds.information(d, rb.GammaPrior(5), norm=0.5), "Lp norm"),
        (lambda d: rb.bounds.information(d, rb.GammaPrior(5), theta=-1), "theta"),
        (lambda d: rb.bounds.information(d, rb.GammaPrior(5), theta=stats.norm()), "above 0"),
        (lambda d: rb.bounds.cramer_rao(d, rb.GammaPrior([3, 4])), "2 shapes, but there are 3 items"),
        (lambda d: rb.bounds.cramer_rao(d, rb.GammaPrior(np.nan)), "finite number above 0"),
        (lambda d: rb.bounds.hybrid_cramer_rao(d, rb.GammaPrior(5), 2), "no home games"),
    ],
)
def test_bad_arguments_name_the_cause(call, message):
    with pytest.raises(rb.InputError, match=message):
        call(rb.Design.complete(3, 30))
