"""Margins around real estimates, and questions on which people are split."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from panels import as_answers, simulated_panel

from elicit_weigh.model import pool_survey
from elicit_weigh.model.survey.from_files import EXAMPLE
from elicit_weigh.model.survey.pooling import pool_answers

CASES = Path(__file__).parent / "cases"


def panel(known, outcomes=False):
    table, truths = simulated_panel(
        "varied skill", 9, known + 1, outcomes, np.random.default_rng(1)
    )
    return as_answers(table), np.append(truths[:known], np.nan)


@pytest.mark.parametrize(("known", "coverage", "rank"), [(9, 0.9, 9), (19, 0.9, 18), (12, 0.5, 7)])
def test_the_margin_is_one_of_the_keys_held_out_misses(known, coverage, rank):
    pooled = pool_answers(*panel(known), coverage=coverage).pooled
    misses = sorted((pooled["estimate"] - pooled["truth"]).abs().dropna())
    assert pooled["margin"].iloc[-1] == misses[rank - 1]
    assert pooled["margin"].notna().all()


@pytest.mark.parametrize("known", [12, 30])
def test_a_questions_own_truth_never_reaches_its_margin(known):
    answers, truths = panel(known)
    before = pool_answers(answers, truths).pooled["margin"]
    truths[3] = 1 - truths[3]
    after = pool_answers(answers, truths).pooled["margin"]
    assert before[3] == after[3]
    assert not before.equals(after)


@pytest.mark.parametrize(("known", "outcomes"), [(0, False), (8, False), (30, True)])
def test_without_enough_probabilities_one_sentence_says_why_there_is_none(known, outcomes):
    survey = pool_answers(*panel(known, outcomes))
    assert survey.pooled["margin"].isna().all()
    assert sum("takes a key of 9" in sentence for sentence in survey.findings) == 1


def test_coverage_can_be_turned_off_and_must_be_below_one():
    assert pool_answers(*panel(12), coverage=0).pooled["margin"].isna().all()
    with pytest.raises(ValueError, match="coverage must be a number from 0 to below 1, not 90"):
        pool_answers(*panel(12), coverage=90)


@pytest.mark.parametrize(
    ("answers", "split"),
    [
        ([0.08] * 4 + [0.76] * 4, True),
        ([0.08] * 2 + [0.76] * 6, True),
        ([0.1] * 10 + [0.4] + [0.7] * 10, True),  # one moderate joins no camps
        ([0.08] + [0.76] * 7, False),  # an outlier is no camp
        ([0.1, 0.9], False),
        (np.linspace(0, 1, 25), False),  # scattered
        ([0.03] * 16 + [0.45, 0.5, 0.7, 0.8, 0.9, 1], False),  # one camp, and guessers
        ([0.5], False),
    ],
)
def test_two_camps_are_marked(answers, split):
    assert pool_answers(as_answers([answers])).pooled["split"].item() == split


def test_only_the_pump_is_split_among_the_risks():
    pooled = pool_survey(CASES / "rare_risks.csv", CASES / "rare_risks_key.csv").pooled
    assert pooled.query("split")["question"].tolist() == ["Pump failure in a 1-in-100 flood"]


def test_the_command_takes_a_coverage(command):
    files = EXAMPLE / "simulated_class.csv", "--key", EXAMPLE / "simulated_key.csv"
    for coverage in ("0.5", "0.9"):
        command("pool", *map(str, files), "--coverage", coverage, "--out", coverage)
    half, most = (pd.read_csv(f"{out}/pooled.csv")["margin"].iloc[-1] for out in ("0.5", "0.9"))
    assert 0 < half < most == pytest.approx(pool_survey(*files[::2]).pooled["margin"].iloc[-1])
    assert "coverage must be" in command("pool", *map(str, files), "--coverage", "90").stderr
