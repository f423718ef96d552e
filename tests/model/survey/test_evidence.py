"""What is claimed from the key."""

import numpy as np
import pytest
from panels import as_answers, simulated_panel
from scipy import stats

from elicit_weigh.model.survey.auto import Method
from elicit_weigh.model.survey.key import Key, calibration, difference, folds
from elicit_weigh.model.survey.pooling import pool_answers


def points(estimates):
    return np.tile(estimates, (3, 1))


def test_the_interval_is_students_for_probabilities():
    truths, ours, theirs = np.random.default_rng(1).random((3, 9))
    found = difference(points(ours), points(theirs), Key(as_answers(theirs[:, None]), truths))
    expected = stats.ttest_rel((ours - truths) ** 2, (theirs - truths) ** 2).confidence_interval()
    assert (found["difference_low"], found["difference_high"]) == pytest.approx(expected)


def test_a_short_run_without_an_upset_proves_nothing():
    """Six things said to be 80% likely all happen a quarter of the time."""
    survey = pool_answers(as_answers(np.full((6, 5), 0.8)), np.ones(6))
    assert survey.methods["difference"].iloc[-1] < 0
    assert survey.verdict.startswith("Auto did not clearly beat")


@pytest.mark.parametrize("outcomes", [True, False])
def test_a_gain_is_seldom_claimed_where_there_is_none(outcomes):
    rng, claims = np.random.default_rng(1), 0
    for _ in range(60):
        table, truths = simulated_panel("nothing to gain", 15, 6, outcomes, rng)
        answers, held_out = as_answers(table), np.empty((3, 6))
        for key, questions in folds(answers, truths):
            held_out[:, questions] = Method(key).pool(answers.about(questions))
        key = Key(answers, truths)
        claims += difference(held_out, points(table.mean(axis=1)), key)["difference_high"] < 0
    assert claims <= 3


def test_the_reported_score_is_that_of_questions_pooled_without_their_truth():
    table, truths = simulated_panel("a few outstanding", 20, 6, False, np.random.default_rng(1))
    answers = as_answers(table)
    blind = [
        pool_answers(answers, np.where(np.arange(6) == n, np.nan, truths)).pooled["estimate"][n]
        for n in range(6)
    ]
    survey = pool_answers(answers, truths)
    assert survey.pooled["estimate"].tolist() == pytest.approx(blind)
    assert survey.methods["score"].iloc[-1] == pytest.approx(np.mean((blind - truths) ** 2))


def test_folds_follow_the_questions_names_and_not_their_order():
    table, truths = simulated_panel("varied skill", 5, 45, True, np.random.default_rng(1))
    forwards, backwards = as_answers(table), as_answers(table[::-1])
    backwards.questions.reverse()
    one, other = pool_answers(forwards, truths), pool_answers(backwards, truths[::-1])
    assert one.pooled["estimate"].tolist() == pytest.approx(other.pooled["estimate"].tolist()[::-1])
    assert one.verdict == other.verdict


def test_calibration_groups_like_estimates():
    groups = calibration(np.array([0.05, 0.15, 0.9, 0.9, 0.9]), np.array([0, 0, 1, 1, 0.0]))
    assert groups[["said", "happened"]].to_numpy().ravel() == pytest.approx([0.1, 0, 0.9, 2 / 3])
    assert groups["high"].tolist() == pytest.approx(stats.beta.ppf(0.975, [0.5, 2.5], [2.5, 1.5]))


def test_a_pool_of_points_hits_by_its_bin_and_kl_comes_with_its_infinite_share():
    table = np.array([[0.0, 0.0], [0.61, 0.63], [0.2, 0.3]])
    linear = pool_answers(as_answers(table), np.array([0.35, 0.65, 0.9])).rules.iloc[0]
    assert linear[["plain_hit_rate", "plain_infinite_share"]].tolist() == [1 / 3, 1 / 3]
    assert np.isfinite(linear["plain_mean_kl"])
