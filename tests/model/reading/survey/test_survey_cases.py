"""A made-up file for each shape that real ones have, with its right value."""

import json
import re
from pathlib import Path

import pandas as pd
import pytest

from elicit_weigh.model import pool_survey
from elicit_weigh.runs.output import checksum

CASES = Path(__file__).parent / "cases"
TWO, THREE = {"Rain": 70, "Snow": 20}, {"rain": 68.33, "snow": 18.33}
CHANCES = {"Chance of rain": 70, "Chance of snow": 20}
STACKED = {"expert": "Expert", "question": "Species", "part": "Estimate", "probability": "Value"}


def percentages(survey):
    return dict(zip(survey.pooled["question"], survey.pooled["estimate"] * 100, strict=True))


def microsoft(rain, snow):
    return {"Chance of rain": rain, "Chance of snow": snow, "Chance of hail": 5}


@pytest.mark.parametrize(
    ("name", "options", "people", "right"),
    [
        ("round_answers.csv", {}, 3, {"coin": 50}),
        ("rare_event.csv", {}, 3, {"Rare": 0.2}),
        ("rare_column.csv", {"scale": "percent", "ignore": "Wind"}, 3, TWO | {"Flush": 0.3}),
        ("one_percent.csv", {"scale": "percent"}, 5, {"Surely": 92.8, "Hardly": 3.5}),
        ("one_percent.csv", {"scale": "mixed"}, 5, {"Surely": 92.8, "Hardly": 13.4}),
        ("one_stray_percent.csv", {"scale": "mixed"}, 3, {"Rain": 60, "Snow": 20}),
        ("literal_percent.xlsx", {}, 2, {"Rare": 0.4}),
        ("nickname.csv", {}, 3, TWO),
        ("google_quiz.csv", {}, 2, {"Rain": 70}),
        ("microsoft_blank_name.csv", {}, 2, microsoft(85, 15)),
        ("microsoft_anonymous.csv", {}, 3, microsoft(45, 25)),
        ("microsoft_quiz.csv", {}, 2, {"Chance of rain": 70}),
        ("limesurvey.csv", {}, 2, CHANCES),
        ("qualtrics_two_headers.csv", {}, 2, CHANCES),
        ("qualtrics_three_headers.csv", {}, 2, {"Rain tomorrow?": 70, "Snow?": 20}),
        ("date_column.csv", {}, 2, {"rain": 70, "snow": 20}),
        ("moodle_anonymous.csv", {}, 2, TWO),
        ("mentimeter.csv", {}, 2, TWO),
        ("age_band.csv", {}, 3, THREE),
        ("extra_columns.csv", {"ignore": "Children"}, 3, {f"Will it {q}": THREE[q] for q in THREE}),
        ("extra_columns.csv", {"keep": "Will*"}, 3, {f"Will it {q}": THREE[q] for q in THREE}),
        ("extra_columns.csv", {"keep": "A:B"}, 3, {f"Will it {q}": THREE[q] for q in THREE}),
        ("rounds.csv", {}, 2, {"Frog": 70}),
        ("rounds.csv", {"only": {"round": "round_1"}}, 2, {"Frog": 20}),
        (
            "two_part_question.csv",
            {"columns": {"question": ["question", "threshold"]}},
            2,
            {"Northtown / 10 or more": 20, "Northtown / 2 or more": 80},
        ),
    ],
)
def test_right_values(name, options, people, right):
    survey = pool_survey(CASES / name, **options)
    assert len(survey.experts) == people
    assert percentages(survey) == pytest.approx(right, abs=0.01)


@pytest.mark.parametrize(
    ("name", "options", "right"),
    [
        ("wide_min_max.csv", {}, ["frog", 0.3, 0.7]),
        ("stacked.csv", {}, ["Frog", 0.3, 0.7]),
        ("stacked.csv", {"columns": STACKED}, ["Frog", 0.3, 0.7]),
        ("no_idea.csv", {"rule": "plurality"}, ["Rain", 0.1, 0.2]),
    ],
)
def test_right_ranges(name, options, right):
    pooled = pool_survey(CASES / name, **options).pooled
    assert pooled[["question", "lower", "upper"]].to_numpy().tolist() == [pytest.approx(right)]


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("unsaved_formula.xlsx", "no saved value, in B2"),
        ("damaged.xlsx", "is damaged"),
        ("one_percent.csv", "--scale percent, 0.5 is 0.5%, 1 is 1%"),
    ],
)
def test_refusals(command, name, words):
    done = command("pool", CASES / name)
    assert (done.returncode, done.stdout) == (2, "")
    assert words in done.stderr


@pytest.mark.parametrize(
    ("name", "question", "right"),
    [
        ("rare_column.csv", "Flush", 0.003),
        ("one_stray_percent.csv", "Rain", 0.6),
        ("two_part_question.csv", "Northtown / 2 or more", 0.8),
    ],
)
def test_the_first_advice_leads_to_the_right_value(command, name, question, right):
    advice = re.search(r"--[^,\n]+", command("pool", CASES / name).stderr)[0]
    assert command("pool", CASES / name, *advice.split(), "--out", "out").returncode == 0
    pooled = pd.read_csv("out/pooled.csv", index_col="question")
    assert pooled.loc[question, "estimate"] == pytest.approx(right)


def test_a_qualtrics_key_may_use_the_text_or_the_code():
    for key in (CASES / "qualtrics_key.csv", pd.DataFrame({"question": ["Q3"], "truth": [0.2]})):
        survey = pool_survey(CASES / "qualtrics_three_headers.csv", key)
        assert survey.pooled["truth"].fillna(-1).tolist() == [-1, 0.2]


def test_a_question_per_row_brings_its_own_key():
    survey = pool_survey(CASES / "question_per_row.csv", weights="uniform")
    assert survey.experts["expert"].tolist() == ["Ann", "Bo", "Cy"]
    assert list(percentages(survey).values()) == pytest.approx([25, 75, 65, 15])
    assert survey.pooled["truth"].tolist() == [0, 1, 1, 0]


def test_it_says_that_the_last_round_counts():
    assert "last round" in pool_survey(CASES / "rounds.csv").notes[-1]


def test_the_terminal_shows_the_reading_and_the_manifest_records_it(command):
    answers = CASES / "nickname.csv"
    shown = command("pool", answers, "--ignore", "Snow", "--out", "out").stdout
    for words in ("a row per person", "Answers: D (Rain)", "as you asked: E (Snow)", "row 4"):
        assert words in shown
    assert not re.search("Otter|007|Heron|44100|see you|remark", shown)
    record = json.loads(Path("out/manifest.json").read_text(encoding="utf-8"))
    assert record["files"] == [{"name": answers.name, "sha256": checksum(answers.read_bytes())}]
    assert record["options"]["ignore"] == ["Snow"]
    assert record["reading"]["columns"]["probability"] == ["D"]
