"""Margins: their definition, their promise, and the questions that come before question 0."""

import itertools
import math
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from elicit_weigh.agents import INFLUENCES, Expert
from elicit_weigh.model import RULES, ElicitationModel, Parameters, simulate
from elicit_weigh.model.aggregation.margins import margins
from elicit_weigh.model.results.summary import score_panel


def by_definition(earlier, coverage):
    rank = math.ceil((len(earlier) + 1) * Fraction(str(coverage)))
    return sorted(earlier)[rank - 1] if rank <= len(earlier) else 1


def scores(questions=2000, **setting):
    rows = simulate(questions, 1, **setting)
    return pd.DataFrame(score_panel([rows], Parameters.check(**setting))).set_index("scheme")


@given(st.integers(0, 999), st.integers(1, 99), st.integers(1, 40))
def test_margins_follow_their_definition(seed, percent, window):
    misses = np.random.default_rng(seed).integers(0, 30, 60) / 30
    expected = [by_definition(misses[:k][-window:], percent / 100) for k in range(61)]
    assert margins(misses, percent / 100, window).tolist() == expected


def test_the_promise_holds_over_every_order_of_the_misses():
    for count, coverage in ((3, 0.75), (5, 0.6), (4, 0.5)):
        orders = list(itertools.permutations(np.linspace(0.1, 0.9, count + 1)))
        covered = np.mean([o[-1] <= margins(np.array(o[:-1]), coverage)[-1] for o in orders])
        assert coverage <= covered < coverage + 1 / (count + 1)


def test_the_rows_follow_the_definition_in_each_round():
    rows = simulate(1100, 1, n_experts=9, network="ring", talk_rounds=1, coverage=0.9)
    for _, own in rows.groupby("round"):
        lower, upper, truth = own[["lower_optimal", "upper_optimal", "truth"]].to_numpy().T
        misses = np.maximum(np.maximum(lower - truth, truth - upper), 0)
        for k in (0, 8, 9, 10, 500, 1000, 1099):
            assert own["margin_optimal"].iloc[k] == by_definition(misses[:k][-1000:], 0.9)
        assert (own["covered_optimal"] == (misses <= own["margin_optimal"])).all()


def test_coverage_changes_no_other_column():
    plain = simulate(50, 1, rule="extremised")
    assert simulate(50, 1, rule="extremised", coverage=0.8)[plain.columns].equals(plain)


@pytest.mark.parametrize(
    "setting",
    [
        *({"rule": rule} for rule in RULES),
        *({"network": "small_world", "influence": i, "talk_rounds": 2} for i in INFLUENCES),
        {"network": "leader", "talk_rounds": 1},
        {"zealots": 0.3, "rule": "plurality"},
        {"misleading": 0.2, "rule": "median"},
        {"knowledge": "learned", "errors": "near"},
    ],
    ids=str,
)
def test_nine_in_ten_are_covered_unless_the_pool_alone_does_better(setting):
    found = scores(n_experts=40, coverage=0.9, **setting)
    assert found["covered_rate"].between(0.88, np.maximum(found["hit_rate"] + 0.02, 0.93)).all()


@pytest.mark.parametrize(
    ("rule", "widths"),
    [("linear", [0.60, 0.57, 0.31]), ("extremised", [0.21, 0.19]), ("plurality", [0.05] * 3)],
)
def test_reference_widths(rule, widths):
    schemes = ["uniform", "optimal", "fitted"][: len(widths)]
    found = scores(1000, coverage=0.9, seed_questions=100, rule=rule, schemes=schemes)
    assert found["mean_width"].tolist() == pytest.approx(widths, abs=0.05)


def test_by_agreement_no_truth_reaches_a_margin():
    """Perfect experts who are misled agree on the decoy, so they seem never to miss."""
    setting = {"mean_competency": 1, "misleading": 0.5, "coverage": 0.9, "seed_questions": 50}
    assert (simulate(50, 1, knowledge="agreement", **setting)["margin_uniform"] == 0).all()
    assert (simulate(50, 1, knowledge="learned", **setting)["margin_uniform"] > 0.2).all()


def test_seed_questions_teach_and_leave_the_others_as_they_were():
    setting = {"n_experts": 20, "knowledge": "learned", "coverage": 0.9, "competency_spread": 0.7}
    cold, warm = (simulate(5, 1, seed_questions=k, **setting) for k in (0, 9))
    unlearned = ["question", "truth", "lower_uniform", "mean_kl_uniform"]
    assert warm[unlearned].equals(cold[unlearned])
    assert (cold["margin_uniform"] == 1).all()
    assert (warm["margin_uniform"] < 1).all()
    assert cold["lower_optimal"][0] == cold["lower_uniform"][0] != warm["lower_optimal"][0]


def test_subclasses_answer_the_seed_questions():
    class Oracle(Expert):
        def observe(self):
            return self.model.true_bin

    setting = {"knowledge": "learned", "seed_questions": 60, "experts": {Oracle: 1}}
    model = ElicitationModel(1, n_experts=9, **setting)
    (oracle,) = model.agents_by_type[Oracle]
    assert model.aggregator.weights["optimal"].argmax() == oracle.index
