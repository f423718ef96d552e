"""The rule `auto`: its promises, and what it learns from simulated panels."""

from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from panels import (
    KINDS,
    UNLIKE,
    as_answers,
    auto,
    error_ratio,
    simulated_panel,
    simulated_trials,
    unlike_trials,
)

from elicit_weigh.model import pool, pool_survey
from elicit_weigh.model.survey.auto import Method, records
from elicit_weigh.model.survey.key import Key
from elicit_weigh.model.survey.pooling import pool_answers

SEEDS = st.integers(0, 10**6)
CASES = Path(__file__).parent / "cases"


def awkward_panel(seed):
    """Few people, round answers, certainties, gaps and ranges: (lower, best, upper) and truths."""
    rng = np.random.default_rng(seed)
    questions, people = rng.integers(2, 12), rng.integers(1, 8)
    numbers = np.sort(rng.integers(0, 5, (3, questions, people)) / 4, axis=0)
    numbers = np.where(rng.random(people) < 0.5, numbers[1], numbers)
    numbers[:, :, 1:][:, rng.random((questions, people - 1)) < 0.3] = np.nan
    steps = rng.choice([1, 10])
    return numbers, rng.integers(0, steps + 1, questions) / steps


def pooled(numbers, truths):
    answers = as_answers(numbers[0], numbers[2], numbers[1])
    return Method(Key(answers, truths)).pool(answers)


@given(SEEDS)
def test_the_estimate_lies_in_the_pool(seed):
    lower, estimate, upper = pooled(*awkward_panel(seed))
    assert ((lower >= 0) & (lower <= estimate) & (estimate <= upper) & (upper <= 1)).all()


@given(SEEDS)
def test_the_questions_may_be_asked_the_other_way_round(seed):
    numbers, truths = awkward_panel(seed)
    turned = pooled(1 - numbers[::-1], 1 - truths)
    assert 1 - turned[::-1] == pytest.approx(pooled(numbers, truths), abs=1e-6)


@given(SEEDS)
def test_the_order_of_people_and_questions_does_not_matter(seed):
    numbers, truths = awkward_panel(seed)
    backwards = pooled(numbers[:, ::-1, ::-1], truths[::-1])
    assert backwards[:, ::-1] == pytest.approx(pooled(numbers, truths), abs=1e-6)


def test_a_record_leaves_out_the_question_that_it_is_tried_on():
    table, truths = simulated_panel("sparse", 12, 6, False, np.random.default_rng(1))
    answers = as_answers(table)
    _, elsewhere = records(Key(answers, truths))
    for question in range(6):
        others, own = np.delete(np.arange(6), question), answers.question == question
        without, _ = records(Key(answers.about(others), truths[others]))
        assert elsewhere[own] == pytest.approx(without[answers.expert[own]])


@pytest.mark.parametrize("outcomes", [True, False])
def test_a_tiny_key_leaves_it_near_the_plain_average(outcomes):
    for key, truths, table, _ in simulated_trials("varied skill", 25, 2, outcomes, 20):
        assert np.abs(auto(key, truths, table) - table.mean(axis=1)).mean() < 0.05


@pytest.mark.parametrize("answer", [0, 0.5, 1])
def test_unanimous_certainty_and_doubt_survive(answer):
    key, truths = simulated_panel("too bold", 7, 30, False, np.random.default_rng(1))
    assert auto(key, truths, np.full((1, 7), answer, float)) == answer


def test_rare_events_stay_rare():
    rng = np.random.default_rng(1)
    truths = 10 ** rng.uniform(-5, -3, 40)
    table = truths[:, None] * rng.uniform(0.5, 1.5, (40, 20))
    assert auto(table[:20], truths[:20], table[20:]) == pytest.approx(truths[20:], rel=0.25)


@pytest.mark.parametrize("kind", KINDS)
def test_it_gains_where_there_is_something_to_gain(kind):
    ratio = error_ratio(auto, simulated_trials(kind, 60, 40, False, 8))
    assert ratio < (1.03 if kind == "nothing to gain" else 0.95)


@pytest.mark.parametrize("kind", KINDS)
def test_a_class_with_a_dozen_outcomes_loses_little(kind):
    assert error_ratio(auto, simulated_trials(kind, 25, 12, True, 30)) < 1.05


@pytest.mark.parametrize(
    ("kind", "words"),
    [
        ("too cautious", "The group was too cautious"),
        ("too bold", "The group was too bold"),
        ("right or guessing", "did best was the median"),
        ("nothing to gain", "from the plain average by 0."),
    ],
)
def test_it_says_what_it_learned(kind, words):
    table, truths = simulated_panel(kind, 30, 100, False, np.random.default_rng(1))
    assert words in " ".join(pool_answers(as_answers(table), truths).findings)


def case(name, **options):
    return pool_survey(CASES / f"{name}.csv", CASES / f"{name}_key.csv", **options)


def estimates(survey):
    return survey.pooled.set_index("question")["estimate"]


@pytest.mark.parametrize("rule", ["auto", "linear", "median", "plurality"])
def test_whoever_works_out_the_key_does_not_decide_an_open_question(rule):
    survey = case("one_calculates", rule=rule)
    assert 0.55 < estimates(survey)["Rain on Monday?"] < 0.8
    assert survey.experts["weight"].max() <= 1 / 8 + 1e-9


@pytest.mark.parametrize("rule", ["auto", "extremised"])
def test_a_key_says_nothing_beyond_its_reach(rule):
    assert estimates(case("one_sided", rule=rule))["Open?"] == pytest.approx(0.7)
    rare = estimates(case("rare_risks", rule=rule))
    for power in (2, 3, 4, 5):
        assert rare[f"All say 1e-{power}"] == pytest.approx(10**-power, rel=0.05)


@given(SEEDS)
def test_a_likelier_unanimous_answer_never_gets_a_lower_estimate(seed):
    rng = np.random.default_rng(seed)
    key, truths = simulated_panel(rng.choice(KINDS), 5, 6, False, rng)
    rising = np.linspace(0, 1, 200)[:, None].repeat(5, axis=1)
    assert (np.diff(auto(key, truths, rising)) >= -1e-9).all()


@pytest.mark.parametrize("kind", UNLIKE)
@pytest.mark.parametrize("size", [(25, 12), (200, 50)])
def test_a_key_unlike_the_open_questions_does_bounded_harm(kind, size):
    assert error_ratio(auto, unlike_trials(kind, *size, 10)) <= 3.5


def test_the_geometric_pool_stays_within_everyones_ranges():
    survey = case("rare_risks", rule="geometric")
    answers = survey.answers.groupby("question")
    assert (survey.pooled["lower"] >= answers["lower"].min()).all()
    assert (survey.pooled["upper"] <= answers["upper"].max() + 1e-12).all()
    lower, upper = pool([(0.001, 0.002)] * 3 + [(0.1, 0.9)], rule="geometric")
    assert (lower, upper) == pytest.approx((0.001, 0.001 + 0.803 / 4))
