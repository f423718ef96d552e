"""A made-up file for each shape that real ones have, with its right value."""

import json
import re
import shlex
from pathlib import Path

import pandas as pd
import pytest
from survey_samples import CASES, asked, averages, cures

from elicit_weigh.model import pool_survey
from elicit_weigh.runs.output import checksum

TWO, THREE = {"Rain": 70, "Snow": 20}, {"rain": 68.33, "snow": 18.33}
CHANCES = {"Chance of rain": 70, "Chance of snow": 20}
WILL = {f"Will it {name}": value for name, value in THREE.items()}
HOUSES = {"Will the party win the lower house?": 20, "Will the party win the upper house?": 60}
SKIP = {"skip_bad_cells": True}


def microsoft(rain, snow):
    return {"Chance of rain": rain, "Chance of snow": snow, "Chance of hail": 5}


def roles(**columns):
    return {"columns": columns}


def days(month, *values):
    return {f"2026-{month}-0{day}": value for day, value in enumerate(values, 1)}


@pytest.mark.parametrize(
    ("name", "people", "right"),
    [
        ("plain.csv", 2, {"Rain": 70, "Snow": 30}),
        ("round_answers.csv", 3, {"coin": 50}),
        ("rare_event.csv", 3, {"Rare": 0.2}),
        ("literal_percent.xlsx", 2, {"Rare": 0.4}),
        ("nickname.csv", 3, TWO),
        ("google_quiz.csv", 2, {"Rain": 70}),
        ("microsoft_blank_name.csv", 2, microsoft(85, 15)),
        ("microsoft_anonymous.csv", 3, microsoft(45, 25)),
        ("microsoft_quiz.csv", 2, {"Chance of rain": 70}),
        ("limesurvey.csv", 2, CHANCES),
        ("limesurvey_overtime.csv", 3, {"rain": 55, "snow": 10, "overtime": 40}),
        ("qualtrics_two_headers.csv", 2, CHANCES),
        ("qualtrics_three_headers.csv", 2, {"Rain tomorrow?": 70, "Snow?": 20}),
        ("qualtrics_preview.csv", 2, {"How likely? - Rain": 70, "Snow?": 20}),
        ("moodle_anonymous.csv", 2, TWO),
        ("moodle_quiz.csv", 3, {"Response 1": 58.33, "Response 2": 28.33}),
        ("mentimeter.csv", 2, TWO),
        ("date_column.csv", 2, {"rain": 70, "snow": 20}),
        ("age_band.csv", 3, THREE),
        ("rounds.csv", 2, {"Frog": 70}),
        ("two_houses.csv", 3, HOUSES),
        ("high_low_words.csv", 3, {"maybe": 50, "with_high_chance": 80, "with_low_chance": 20}),
        ("wave.csv", 3, {"Storm": 20, "Flood": 60, "Wave": 20}),
        ("turned_with_truth.csv", 3, {"A six?": 20, "Heads?": 60}),
        ("fractions.csv", 3, {"A six?": 17.78, "Heads?": 50, "A flood?": 0.2}),
        ("missing_spellings.csv", 4, {"Rain": 70, "Snow": 30}),
        ("spaces.txt", 2, {"q1": 30, "q2": 70}),
    ],
)
def test_what_is_plain_needs_no_option(name, people, right):
    assert len(pool_survey(CASES / name).experts) == people
    assert averages(CASES / name) == pytest.approx(right, abs=0.01)


BY_QUARTER = {"2025 / 1": 30, "2025 / 2": 60, "2026 / 1": 85}
RISK = roles(lower="risk_min", upper="risk_max", probability="risk_best")
NORTHTOWN = {"Northtown / 10 or more": 20, "Northtown / 2 or more": 80}
OTHERS = {"G1_OTHERS": 60, "G2_OTHERS": 60}
MODELS = {"Day one?": 30, "Day two?": 60, "Day three?": 60, "Day four?": 20}


@pytest.mark.parametrize(
    ("name", "options", "right"),
    [
        ("rare_column.csv", {"scale": "percent", "ignore": "Wind"}, TWO | {"Flush": 0.3}),
        ("one_percent.csv", {"scale": "percent"}, {"Surely": 92.8, "Hardly": 3.5}),
        ("one_percent.csv", {"scale": "mixed"}, {"Surely": 92.8, "Hardly": 13.4}),
        ("extra_columns.csv", {"ignore": ["Children", "Height cm"]}, WILL),
        ("extra_columns.csv", {"keep": "Will*"}, WILL),
        ("extra_columns.csv", {"keep": "A:B"}, WILL),
        ("choice_codes.csv", roles(probability="*OTHERS"), OTHERS),
        ("two_sheets.xlsx", {"sheet": "round 2"}, {"Rain": 70}),
        ("long_unknown_question.csv", roles(question="finding_id"), {"1": 30, "2": 70, "3": 60}),
        ("revised_forecasts.csv", roles(question="item_code"), {"k1": 50, "k2": 80}),
        ("id_as_question.csv", roles(question="A:B", expert="ID", probability="F"), BY_QUARTER),
        ("id_as_question.csv", roles(question="A:B", expert="ID") | {"keep": "F"}, BY_QUARTER),
        ("outcome_as_person.csv", roles(question="A", truth="I"), days("03", 30, 70, 20, 80)),
        ("stacked.csv", roles(part="Estimate"), {"Frog": 50}),
        ("two_part_question.csv", roles(question=["question", "threshold"]), NORTHTOWN),
        ("advice_drops_answers.csv", RISK, {"risk": 50}),
        ("advice_drops_answers.csv", {"keep": "risk*"}, {"risk": 50}),
    ],
)
def test_the_rest_is_asked_about_and_one_more_try_is_right(name, options, right):
    asked(CASES / name)
    assert averages(CASES / name, **options) == pytest.approx(right, abs=0.01)


@pytest.mark.parametrize(
    ("name", "cure", "right"),
    [
        ("turned.csv", 0, {"Flood": 70, "Fire": 15}),
        ("question_per_row.csv", 0, days("07", 25, 75, 65, 15)),
        ("age_beside_percent_signs.csv", 0, {"Rain": 70, "Snow": 30}),
        ("choice_codes.csv", 0, OTHERS),
        (
            "option_number_as_key.csv",
            0,
            {"Longer river?": 80, "Older town?": 60, "Taller tower?": 70},
        ),
        ("two_sheets.xlsx", 1, {"Rain": 70}),
        ("one_wild_row.csv", -1, {"Flood": 20, "Fire": 30}),
        ("minus_as_missing.csv", -1, MODELS),
        ("missing_names.csv", -1, {"Rain": 20}),
        ("decimal_comma.csv", -1, {"Rain": 65, "Snow": 22.5}),
        ("rare_column.csv", 0, TWO | {"Wind": 45, "Flush": 0.3}),
        ("one_stray_percent.csv", 0, {"Rain": 60, "Snow": 20}),
    ],
)
def test_a_cure_that_is_offered_gives_the_right_value(name, cure, right):
    options = cures(asked(CASES / name))[cure]
    assert averages(CASES / name, **options) == pytest.approx(right, abs=0.01)


@pytest.mark.parametrize(
    ("name", "cure", "right"),
    [
        ("turned.csv", 0, [0.7, 0.15]),
        ("two_sheets.xlsx", 1, [0.7]),
        ("missing_names.csv", 0, [0.2]),
    ],
)
def test_the_command_spells_a_cure_as_flags(command, name, cure, right):
    done = command("pool", CASES / name)
    assert (done.returncode, done.stdout) == (2, "")
    flags = shlex.split(re.findall(r"^  .*?: (--.*)", done.stderr, re.MULTILINE)[cure])
    assert command("pool", CASES / name, *flags, "--out", "out").returncode == 0
    assert pd.read_csv("out/pooled.csv")["estimate"].tolist() == pytest.approx(right)


def test_the_question_describes_each_column_and_shows_no_name():
    question = asked(CASES / "turned.csv")
    assert [(c.letter, c.different) for c in question.columns] == list(
        zip("ABCD", [2] * 4, strict=True)
    )
    assert not re.search("Ash|Birch|Cedar", str(question))
    assert "CHANCE2" in str(asked(CASES / "id_as_question.csv"))


@pytest.mark.parametrize(
    ("name", "options", "right"),
    [
        ("wide_min_max.csv", {}, ["frog", 0.3, 0.7]),
        ("stacked.csv", roles(part="Estimate"), ["Frog", 0.3, 0.7]),
        ("advice_drops_answers.csv", RISK, ["risk", 0.3, 0.7]),
        ("no_idea.csv", {"rule": "plurality"}, ["Rain", 0.1, 0.2]),
        ("rounds.csv", {"only": {"round": "round_1"}}, ["Frog", 0.2, 0.2]),
    ],
)
def test_right_ranges(name, options, right):
    pooled = pool_survey(CASES / name, **options).pooled
    assert pooled[["question", "lower", "upper"]].to_numpy().tolist() == [pytest.approx(right)]


@pytest.mark.parametrize(
    ("name", "words"), [("unsaved_formula.xlsx", "B2"), ("damaged.xlsx", "damaged")]
)
def test_a_workbook_that_cannot_be_read(name, words):
    with pytest.raises(ValueError, match=words):
        pool_survey(CASES / name)


@pytest.mark.parametrize(
    ("name", "columns", "right"),
    [
        ("key_two_truths.csv", {"truth": "truth"}, [0.5, 0.2]),
        ("key_two_truths.csv", {"probability": "B"}, [0.1, 0.1]),
        ("key_other_headings.csv", {"question": "claim_no", "truth": "worked"}, [1, 0]),
    ],
)
def test_a_keys_columns_can_be_named(name, columns, right):
    files = CASES / "plain.csv", CASES / name
    asked(*files)
    assert pool_survey(*files, key_columns=columns).pooled["truth"].tolist() == right


def test_a_key_whose_commas_split_its_numbers_gives_no_truths():
    files = CASES / "plain.csv", CASES / "key_decimal_commas.csv"
    assert "more cells than the header" in str(asked(*files))
    asked(*files, **SKIP)


def test_a_qualtrics_key_may_use_the_text_or_the_code():
    for key in (CASES / "qualtrics_key.csv", pd.DataFrame({"question": ["Q3"], "truth": [0.2]})):
        survey = pool_survey(CASES / "qualtrics_three_headers.csv", key)
        assert survey.pooled["truth"].fillna(-1).tolist() == [-1, 0.2]


@pytest.mark.parametrize(
    ("name", "options", "people", "truths"),
    [
        ("question_per_row.csv", roles(question="date"), 3, [0, 1, 1, 0]),
        ("outcome_as_person.csv", roles(question="day", truth="I"), 7, [1, 0, 0, 1]),
        ("turned_with_truth.csv", {}, 3, [0.167, 0.5]),
    ],
)
def test_a_row_per_question_brings_its_own_key(name, options, people, truths):
    survey = pool_survey(CASES / name, **options)
    assert (len(survey.experts), survey.pooled["truth"].tolist()) == (people, truths)


def test_an_outcome_is_not_pooled_as_a_person():
    asked(CASES / "outcome_as_person.csv", **roles(question="day"))


@pytest.mark.parametrize(
    ("name", "options", "words"),
    [
        ("qualtrics_preview.csv", {}, "preview.*row 4"),
        ("microsoft_blank_name.csv", {}, "merged.*row 2"),
        ("one_wild_row.csv", SKIP, "2 bad cells.*row 5"),
        ("rounds.csv", {}, "last round.*: 2"),
        ("two_sheets.xlsx", {"sheet": "Round 2"}, "sheet.*Round 2"),
    ],
)
def test_what_is_left_out_is_named(name, options, words):
    assert any(re.search(words, note) for note in pool_survey(CASES / name, **options).notes)


def test_the_terminal_shows_the_reading_and_the_manifest_records_it(command):
    answers = CASES / "nickname.csv"
    shown = " ".join(command("pool", answers, "--ignore", "Snow", "--out", "out").stdout.split())
    for words in ("3 people, 1 question and 3 answers", "D (Rain)", "E (Snow)", "row 4"):
        assert words in shown
    assert not re.search("Otter|007|Heron|44100|see you|remark", shown)
    record = json.loads(Path("out/manifest.json").read_text(encoding="utf-8"))
    assert record["files"] == [{"name": answers.name, "sha256": checksum(answers.read_bytes())}]
    assert record["options"]["ignore"] == ["Snow"]
    assert record["reading"]["columns"]["probability"] == ["D"]
