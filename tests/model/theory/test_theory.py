"""Guarantees and optimal weights, against enumeration. docs/theory.md names these tests."""

import itertools
import math
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from scipy import optimize, stats
from scipy.special import logit

from elicit_weigh.model import (
    SCHEMES,
    Bins,
    finest_bins,
    imprecise_kl,
    miss_probability,
    panel_size,
    pool,
    simulate,
    weigh,
    win_bound,
    win_probability,
)
from elicit_weigh.model.theory.exact import most_weighted_experts
from elicit_weigh.model.theory.guarantees import METHODS, UnreachableError

COMMITTEE = np.array([0.9, 0.6, 0.4, 0.3])


def profiles(p, m):
    """Every way to vote, and its chance together with each equally likely true bin."""
    votes = np.array(list(itertools.product(range(m), repeat=len(p))))
    right = votes[:, None] == np.arange(m)[:, None]
    return votes, np.where(right, p, (1 - p) / (m - 1)).prod(axis=-1) / m


def enumerated_win(p, m, weights, ties):
    votes, chances = profiles(p, m)
    totals = (votes[:, None] == np.arange(m)[:, None]) @ weights
    top = np.isclose(totals, totals.max(axis=1, keepdims=True), rtol=1e-10)
    share = top / top.sum(axis=1, keepdims=True)
    return (chances * (share if ties == "split" else share == 1)).sum()


def squared_error(weights, p, m, scale=lambda midpoints: midpoints):
    votes, chances = profiles(p, m)
    midpoints = scale((np.arange(m) + 0.5) / m)
    return (chances * ((midpoints[votes] @ weights)[:, None] - midpoints) ** 2).sum()


@pytest.mark.parametrize(
    ("n", "p", "m", "bound"),
    [
        (200, 0.35, 20, 0.99911),
        (2000, 0.11, 30, 0.94622),
        (40, 0.53, 10, 0.90635),
        (99, 0.05, 20, 0),
    ],
)
def test_hoeffding_reference_values(n, p, m, bound):
    assert win_bound([p] * n, m) == pytest.approx(bound, abs=1e-5)


@pytest.mark.parametrize(
    ("n", "p", "m", "win"),
    [
        (9, 0.6, 2, 0.733432),
        (11, 0.35, 20, 0.785037),
        (200, 0.11, 30, 0.982219),
        (40, 0.53, 10, 0.999988),
    ],
)
def test_exact_reference_values(n, p, m, win):
    assert win_probability([p] * n, m) == pytest.approx(win, abs=1e-6)


def test_shapley_grofman_committee():
    p = [0.9, 0.9, 0.6, 0.6, 0.6]
    assert win_probability(p, 2) == pytest.approx(0.87696)
    assert win_probability(p, 2, weigh("optimal", p, 2)) == pytest.approx(0.92664)


@pytest.mark.parametrize("seed", range(30))
def test_exact_chances_and_bounds_against_enumeration(seed):
    rng = np.random.default_rng(seed)
    n, m = rng.integers(1, 7), rng.integers(2, 6)
    p = rng.choice([0, 1, *rng.random(4), *rng.uniform(0.8, 1, 6)], n)
    for weights in (np.ones(n), rng.random(n), rng.integers(1, 4, n) / 10):
        for ties in ("split", "lose"):
            expected = enumerated_win(p, m, weights, ties)
            assert win_probability(p, m, weights, ties) == pytest.approx(expected, abs=1e-12)
        hoeffding, chernoff = (win_bound(p, m, b, weights) for b in ("hoeffding", "chernoff"))
        assert 0 <= hoeffding <= chernoff <= expected + 1e-12


@pytest.mark.parametrize("n", [60, 150, 400])
def test_tiny_miss_chances_keep_their_digits(n):
    def ways(right):  # whole-number arithmetic, for p = 2/3 on three bins
        wrong = n - right
        losing = sum(math.comb(wrong, a) for a in range(wrong + 1) if max(a, wrong - a) >= right)
        return math.comb(n, right) * 4**right * losing

    expected = float(Fraction(sum(map(ways, range(n + 1))), 6**n))
    assert miss_probability([2 / 3] * n, 3) == pytest.approx(expected, rel=1e-6, abs=0)
    assert expected < miss_probability([2 / 3] * n, 3, "chernoff") < 30 * expected


def test_large_panels_are_stable():
    assert win_probability([1 / 30] * 20_000, 30, ties="split") == pytest.approx(1 / 30, abs=1e-9)
    assert win_probability([0.505] * 20_001, 2) == pytest.approx(
        stats.binom.sf(10_000, 20_001, 0.505)
    )
    nearly_equal = 0.037 + np.linspace(-1e-7, 1e-7, 20_000)
    assert win_probability(nearly_equal, 30) == pytest.approx(win_probability([0.037] * 20_000, 30))


def test_exact_chance_against_simulation():
    p = np.linspace(0.02, 0.07, 2000)
    rows = simulate(10_000, 1, competencies=p, n_bins=30, rule="plurality", schemes="uniform")
    expected = win_probability(p, 30, ties="split")
    assert rows["hit_rate_uniform"].iloc[-1] == pytest.approx(expected, abs=0.015)


def test_large_weighted_panels_are_refused_not_estimated():
    assert [most_weighted_experts(m) for m in (2, 3, 1000)] == [20, 13, 10]
    with pytest.raises(ValueError, match=r"at most 10 .* win_bound .* simulate"):
        win_probability([0.5] * 11, 20, np.arange(1, 12))


def test_smallest_panels():
    assert [panel_size(0.85, 0.35, 20, method) for method in METHODS] == [14, 27, 98]
    assert panel_size(0.3, 0.4, 2) == panel_size(1, 1, 5) == 1


@pytest.mark.parametrize(("target", "p", "m"), [(0.95, 0.56, 2), (0.9, 0.4, 3), (0.4, 0.02, 300)])
def test_panel_size_against_a_full_scan(target, p, m):
    first = next(n for n in itertools.count(1) if win_probability([p] * n, m) >= target)
    assert panel_size(target, p, m) == first > 128


@pytest.mark.parametrize(
    ("target", "p", "words"),
    [(0.9, 0.5, "no better than guessing"), (1, 0.9, "certain"), (0.99, 0.50001, "up to")],
)
@pytest.mark.parametrize("method", METHODS)
def test_unreachable_targets(target, p, words, method):
    with pytest.raises(UnreachableError, match=words):
        panel_size(target, p, 2, method)


def test_finest_bins():
    m = finest_bins(0.85, 0.35, 100, "hoeffding")
    assert win_bound([0.35] * 100, m) >= 0.85 > win_bound([0.35] * 100, m + 1)
    assert finest_bins(0.85, 0.35, 100) == 1000
    m = finest_bins(0.85, 0.5, 30, measured_at=10)  # odds of 9 to 1 against each wrong bin
    chances = [win_probability([9 / (8 + bins)] * 30, bins) for bins in range(2, 100)]
    assert m == 2 + np.flatnonzero(np.array(chances) >= 0.85).max()


@pytest.mark.parametrize("m", [2, 3, 4])
def test_no_rule_finds_the_true_bin_more_often_than_log_odds_plurality(m):
    p = np.random.default_rng(m).uniform(1 / m, 0.95, 5)
    best_possible = profiles(p, m)[1].max(axis=1).sum()
    assert win_probability(p, m, weigh("optimal", p, m), "split") == pytest.approx(best_possible)
    assert win_probability(p, m, ties="split") < best_possible


def test_no_interval_has_lower_expected_kl_than_the_posterior():
    p, m = COMMITTEE[:3], 4
    true_bins = np.transpose(Bins(m).interval(np.arange(m)))
    grid = np.array(list(itertools.combinations_with_replacement(np.linspace(0, 1, 101), 2)))
    rivals = imprecise_kl(true_bins, grid[:, None])
    for votes, chances in zip(*profiles(p, m), strict=True):
        pooled = pool(true_bins[votes], weigh("optimal", p, m), "posterior", m, p)
        assert imprecise_kl(true_bins, pooled) @ chances <= (rivals @ chances).min() + 1e-15


def test_log_odds_are_not_optimal_for_the_linear_pool():
    optimal, fitted = (weigh(scheme, COMMITTEE, 4) for scheme in ("optimal", "fitted"))
    assert fitted == pytest.approx([0.8014, 0.1368, 0.0472, 0.0146], abs=1e-4)
    assert squared_error(optimal, COMMITTEE, 4) == pytest.approx(0.021595, abs=1e-6)
    assert squared_error(fitted, COMMITTEE, 4) == pytest.approx(0.017991, abs=1e-6)


@pytest.mark.parametrize("seed", range(8))
@pytest.mark.parametrize(("rule", "scale"), [("linear", lambda x: x), ("geometric", logit)])
def test_fitted_weights_match_a_general_solver(seed, rule, scale):
    rng = np.random.default_rng(seed)
    p, m = rng.choice([0, *rng.random(9)], 5), rng.integers(2, 5)
    solved = optimize.minimize(
        squared_error,
        np.full(5, 0.2),
        (p, m, scale),
        bounds=[(0, 1)] * 5,
        constraints={"type": "eq", "fun": lambda weights: weights.sum() - 1},
        tol=1e-13,
    )
    fitted = weigh("fitted", p, m, rule=rule)
    assert squared_error(fitted, p, m, scale) == pytest.approx(solved.fun, abs=1e-8)


def test_fitted_weights_nearly_halve_mean_kl():
    last = [simulate(500, rng=seed, schemes="optimal,fitted").iloc[-1] for seed in range(100)]
    means = pd.DataFrame(last).mean()
    assert means["mean_kl_optimal"] / means["mean_kl_fitted"] >= 1.9


@pytest.mark.parametrize(
    ("n", "p", "m", "at_most"),
    [
        (200, 0.35, 20, 0.3),
        (2000, 0.11, 30, 0.8),
        (40, 0.53, 10, 0.7),
        (5, 0.5, 4, 1.01),
        (9, 0.6, 2, 1.01),
    ],
)
def test_fitted_median_on_fresh_questions(n, p, m, at_most):
    setting = {"n_experts": n, "mean_competency": p, "n_bins": m, "schemes": "optimal,fitted"}
    rows = pd.concat(simulate(2000, rng=seed, rule="median", **setting) for seed in range(8))
    errors = rows.filter(like="lower").sub(np.floor(rows["truth"] * m) / m, axis=0).pow(2).mean()
    assert errors["lower_fitted"] <= at_most * errors["lower_optimal"]


@pytest.mark.parametrize("rule", ["plurality", "posterior", "hull"])
def test_fitted_is_log_odds_for_the_other_rules(rule):
    assert weigh("fitted", COMMITTEE, 4, rule=rule) == pytest.approx(weigh("optimal", COMMITTEE, 4))


def test_least_squared_error_is_not_most_hits(tables):
    SCHEMES["alone"] = lambda p, setting: p == p.max()
    rows = simulate(100_000, 1, competencies=COMMITTEE, n_bins=4, schemes="optimal,fitted,alone")
    assert rows.filter(like="hit_rate").iloc[-1].tolist() == pytest.approx(
        [0.63, 0.78, 0.9], abs=0.01
    )
    errors = rows.filter(like="lower").sub(np.floor(rows["truth"] * 4) / 4, axis=0).pow(2).mean()
    assert errors.tolist() == pytest.approx([0.021595, 0.017991, 0.020833], abs=0.0008)
    assert np.isinf(rows.filter(regex="^kl_")).any().all()
