"""What `pool_survey` concludes."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from elicit_weigh.model import RULES, Bins, pool, pool_survey, weigh
from elicit_weigh.model.survey.from_files import EXAMPLE

CLASS, KEY = EXAMPLE / "simulated_class.csv", EXAMPLE / "simulated_key.csv"


def simulated_class(competencies, questions, seed=1, answered=0.8):
    rng = np.random.default_rng(seed)
    truths = rng.random(questions).round(3)
    rows = [
        (f"e{e}", f"q{q}", truth if rng.random() < p else round(rng.random(), 3))
        for q, truth in enumerate(truths)
        for e, p in enumerate(competencies)
        if rng.random() < answered
    ]
    key = pd.DataFrame({"question": [f"q{q}" for q in range(questions)], "probability": truths})
    return pd.DataFrame(rows, columns=["expert", "question", "probability"]), key


@pytest.mark.parametrize("rule", [rule for rule in RULES if rule != "extremised"])
def test_pools_match_leaving_each_question_out_by_hand(rule):
    answers, key = simulated_class(np.linspace(0, 0.9, 9), 8)
    answers["probability"] += 1e-5  # off the bins' edges
    key, bins = key.head(6), Bins(10)
    survey = pool_survey(answers, key, rule=rule, weights="optimal")
    scored = answers.merge(key, on="question", suffixes=("", "_true"))
    scored["hit"] = bins.index(scored["probability"]) == bins.index(scored["probability_true"])
    for row in survey.pooled.itertuples():
        own, others = (
            answers[answers["question"] == row.question],
            scored[scored["question"] != row.question],
        )
        record = (
            others.groupby("expert")["hit"]
            .agg(["sum", "count"])
            .reindex(own["expert"], fill_value=0)
        )
        p = (record["sum"] + 2 * others["hit"].mean()) / (record["count"] + 2)
        intervals = own[["probability", "probability"]]
        assert (row.lower, row.upper) == pytest.approx(
            pool(intervals, weigh("optimal", p, 10), rule, 10, p)
        )
        assert (row.plain_lower, row.plain_upper) == pytest.approx(
            pool(intervals, None, rule, 10, p)
        )


@pytest.mark.parametrize("rule", ["auto", "extremised"])
@pytest.mark.parametrize("weights", ["auto", "fitted"])
def test_a_questions_truth_does_not_reach_its_own_pool(rule, weights):
    answers, key = simulated_class(np.linspace(0, 0.9, 9), 8)
    before = pool_survey(answers, key, rule=rule, weights=weights).pooled["estimate"]
    key.loc[0, "probability"] = 0.01
    after = pool_survey(answers, key, rule=rule, weights=weights).pooled["estimate"]
    assert before[0] == after[0]
    assert not before.equals(after)


def test_without_a_key_auto_is_the_plain_average():
    survey = pool_survey(CLASS)
    assert (survey.weights, survey.pooled["weighted_lower"].isna().all()) == ("uniform", True)
    assert survey.pooled["lower"].equals(survey.pooled["plain_lower"])
    assert "Without a key" in survey.verdict


def test_outcomes_get_brier_scores_and_sides_of_a_half():
    answers = pd.DataFrame(
        {"name": ["a", "b"], "x": ["80-100%", "40-60%"], "y": ["0-20%", "60-80%"]}
    )
    survey = pool_survey(answers, pd.DataFrame({"question": ["x", "y"], "probability": [1, 0]}))
    assert survey.experts["hits"].tolist() == [2, 0.5]
    assert survey.rules["plain_score"][0] == pytest.approx((0.3**2 + 0.4**2) / 2)
    assert "takes 3 key questions" in survey.verdict


@pytest.mark.parametrize("weights", ["auto", "random"])
def test_row_order_never_matters(weights):
    answers, key = simulated_class(np.linspace(0, 0.9, 12), 9)
    nameless = answers.pivot(index="expert", columns="question", values="probability")
    for table in (answers, nameless.reset_index(drop=True)):
        shuffled = table.sample(frac=1, random_state=1)
        assert (
            pool_survey(shuffled, key[::-1], weights=weights).files()
            == pool_survey(table, key, weights=weights).files()
        )


def test_own_weights_are_renormalised_over_those_who_answered():
    answers = pd.DataFrame({"name": list("abc"), "x": [0.1, 0.5, 0.9], "y": [0.1, 0.5, None]})
    weights = pd.DataFrame({"expert": list("CBA"), "weight": [4, 3, 1]})
    assert pool_survey(answers, weights=weights).pooled["lower"].tolist() == pytest.approx(
        [0.65, 0.4]
    )
    with pytest.raises(ValueError, match="needs a weight, if only 0, for a"):
        pool_survey(answers, weights=weights.head(2))
    with pytest.raises(ValueError, match="needs a key"):
        pool_survey(answers, weights="optimal")


def test_the_assumption_check_passes_a_panel_that_meets_them():
    check = pool_survey(*simulated_class([0.25] * 12, 500)).assumptions
    assert check["neighbouring_observed"] == pytest.approx(
        check["neighbouring_predicted"], abs=0.02
    )
    assert check["plurality_observed"] == pytest.approx(check["plurality_predicted"], abs=0.05)


def test_names_stay_off_the_screen_and_on_request_out_of_the_files(command):
    done = command("pool", CLASS, "--key", KEY, "--out", "named")
    assert "typically 1.1 points off, against 15" in " ".join(done.stdout.split())
    assert "Simulated 01" not in done.stdout
    assert "Simulated 01" in Path("named/experts.csv").read_text()
    command("pool", CLASS, "--key", KEY, "--out", "hidden", "--anonymous")
    assert not any(b"Simulated" in path.read_bytes() for path in Path("hidden").iterdir())
    assert Path("hidden/pooled.csv").read_text() == Path("named/pooled.csv").read_text()


def test_names_and_questions_stay_text(command):
    Path("class.csv").write_text('name,=1+1 $\\frac$\n"@SUM(A1)",10%\n')
    assert command("pool", "class.csv", "--out", "out").returncode == 0
    assert pd.read_csv("out/pooled.csv")["question"].item() == "'=1+1 $\\frac$"
    assert pd.read_csv("out/experts.csv")["expert"].item() == "'@SUM(A1)"


def test_a_real_panel_fails_the_talks_assumptions(shared):
    survey = pool_survey(shared / "coins" / "answers.csv", shared / "coins" / "truth.csv")
    assert list(survey.assumptions.values()) == pytest.approx(
        [0.63, 0.22, 72, 0.32, 0.98], abs=0.01
    )
    assert survey.verdict.startswith("Auto did about the same as the plain average")


def test_one_certain_person_cannot_veto_the_geometric_pool():
    answers = pd.DataFrame({"name": list("abcdefghij"), "x": ["60%"] * 9 + ["0%"], "y": "0%"})
    doubted = 0.005 * 0.54
    odds = 1.5**0.9 * (doubted / (1 - doubted)) ** 0.1
    estimates = pool_survey(answers, rule="geometric").pooled["estimate"].tolist()
    assert estimates == pytest.approx([odds / (1 + odds), 0])


def test_the_findings_say_how_far_auto_moved_the_average():
    survey = pool_survey(CLASS, KEY)
    moves = 100 * (survey.pooled["estimate"] - survey.pooled["plain_estimate"]).abs()
    assert f"{moves.mean():.1f} points on average, and by {moves.max():.1f}" in survey.findings[0]
