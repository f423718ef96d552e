"""Answers are pooled as people gave them, from clean answers and with no files."""

import numpy as np
import pytest
from panels import as_answers, simulated_panel

from elicit_weigh.model import RULES
from elicit_weigh.model.survey.learner import rule_names, weight_names
from elicit_weigh.model.survey.pooling import pool_answers


def pool_of(answers, **options):
    return pool_answers(answers, **options).pooled.loc[0, ["lower", "estimate", "upper"]].tolist()


def test_points_stay_points():
    assert pool_of(as_answers([[0.5] * 7])) == [0.5] * 3
    assert pool_of(as_answers([[0.001, 0.003]])) == [0.002] * 3


def test_a_stated_best_guess_makes_the_estimate():
    answers = as_answers([[0.1, 0.2, 0.3]], [[0.9, 0.6, 0.6]], [[0.15, 0.25, 0.5]])
    assert pool_of(answers) == pytest.approx([0.2, 0.3, 0.7])
    assert pool_of(answers, rule="median") == [0.2, 0.25, 0.6]
    with pytest.raises(ValueError, match="best guess must lie between"):
        as_answers([[0.1]], [[0.2]], [[0.3]])


def test_no_idea_wins_no_plurality():
    answers = as_answers([[0, 0, 0, 0.15, 0.12]], [[1, 1, 1, 0.15, 0.12]])
    assert pool_of(answers, rule="plurality") == pytest.approx([0.1, 0.15, 0.2])


def test_no_idea_hits_by_chance_and_earns_no_weight():
    truths = np.linspace(0.5, 0.59, 12)
    lower, upper = truths[:, None] + [[0.04, 0, -0.05]], truths[:, None] + [[0.04, 0, -0.05]]
    lower[:, 1], upper[:, 1] = 0, 1
    experts = pool_answers(as_answers(lower, upper), truths).experts
    assert experts["hits"][1] == pytest.approx(12 / 10)
    assert experts["weight"].idxmin() == experts["weight_if_weighted"].idxmin() == 1


def test_naming_the_truth_is_a_whole_hit_even_on_an_edge():
    experts = pool_answers(as_answers([[0.5, 0.6, 0.55]]), np.array([0.5])).experts
    assert experts["hits"].tolist() == [1, 0.5, 1]


def test_coverage_and_width_count_only_ranges():
    lower = [[0.1, 0.3], [0.5, 0.5], [0.7, 0.7], [0.0, 0.5]]
    upper = [[0.3, 0.3], [0.6, 0.5], [0.7, 0.7], [0.6, 0.5]]
    survey = pool_answers(as_answers(lower, upper), np.array([0.3, 0.9, 0.7, np.nan]))
    ranged, pointed = survey.experts[["coverage", "mean_width"]].to_numpy()
    assert ranged == pytest.approx([0.5, 0.3])
    assert np.isnan(pointed).all()
    assert "30 percentage points wide on average, and 1 of the 2" in " ".join(survey.findings)


def test_named_weights_make_the_rule_linear():
    table, truths = simulated_panel("too cautious", 9, 8, False, np.random.default_rng(1))
    survey = pool_answers(as_answers(table), truths, weights="uniform")
    assert survey.rule == "linear"
    assert survey.pooled["estimate"].tolist() == pytest.approx(table.mean(axis=1))


def test_extremised_finds_the_factor_from_the_key():
    said = np.linspace(0.1, 0.9, 13)
    truths = said**2 / (said**2 + (1 - said) ** 2)  # the odds, squared
    survey = pool_answers(as_answers(said[:, None]), truths, rule="extremized")
    truths[[0, -1]] = truths[[1, -2]]  # held out, the boldest are beyond the key's reach
    assert survey.pooled["estimate"].tolist() == pytest.approx(truths, abs=0.001)
    assert "a factor of 2.00" in " ".join(survey.findings)


@pytest.mark.parametrize("rule", ["auto", *RULES])
@pytest.mark.parametrize("truths", [[1, np.nan], [0.3, 1]])
def test_the_smallest_keys_and_someone_who_has_not_answered_yet(rule, truths):
    answers = as_answers([[0.2, 1, np.nan], [0, np.nan, np.nan]], [[0.4, 1, np.nan], [1, 1, 1]])
    survey = pool_answers(answers, np.array(truths), rule=rule)
    assert survey.pooled["estimate"].between(survey.pooled["lower"], survey.pooled["upper"]).all()
    assert survey.experts["weight"].sum() == pytest.approx(1)


@pytest.mark.parametrize("weights", weight_names())
def test_the_verdict_uses_the_menus_names(weights):
    survey = pool_answers(as_answers(np.eye(3)), np.ones(3), rule="median", weights=weights)
    assert f"rule {rule_names()['median']} with {weight_names()[weights]}." in survey.verdict
