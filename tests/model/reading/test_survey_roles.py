"""What is proposed for tables of many shapes, and what is asked. A | ends a row."""

import pytest
from survey_samples import asked, averages, cures, file

from elicit_weigh.model import pool_survey

EARLY, LATE = "2027-01-02 09:00", "2027-01-02 10:00"


@pytest.mark.parametrize(
    ("text", "people", "right"),
    [
        ("name,q|Ann,60|Sum,70|Median,20", ["Ann", "Median", "Sum"], {"q": 50}),
        ("name,q|Ann,60|Bo,80|Total,140", ["Ann", "Bo"], {"q": 70}),
        ("question,Ann,Bo,Mean|q,60,80,70", ["Ann", "Bo"], {"q": 70}),
        ("name,Income,q|Ann,<20,60|Bo,20-29,80|Cy,30-39,70", ["Ann", "Bo", "Cy"], {"q": 70}),
        (f"Timestamp,Event,Name,q|{LATE},Fair,Ann,60|{LATE},Fair,Bo,80", ["Ann", "Bo"], {"q": 70}),
        ("question,Ann,Max,Min|q,60,80,40", ["Ann", "Max", "Min"], {"q": 60}),
        ("name,q,Rare|Ann,60,1|Bo,80,5", ["Ann", "Bo"], {"q": 70, "Rare": 3}),
        ("wave,expert,question,p|1,Ann,q,10|2,Ann,q,60", ["Ann"], {"q": 60}),
        ("Surname,First name,Time taken,Grade/10.00,q|Lee,Ann,5,7,60", ["Ann Lee"], {"q": 60}),
        (f"Time,Name,q|{EARLY},Ann,dunno|{LATE},Ann,60|{LATE},Bo,80", ["Ann", "Bo"], {"q": 70}),
        (f"Time,Name,q|{EARLY},Ann,60|{LATE},Ann,", ["Ann"], {"q": 60}),
        (f"Time,Name,Student ID,q|{EARLY},Ann,0,60|{LATE},Bo,0,80", ["Ann", "Bo"], {"q": 70}),
        (",a,,,b,,|name,low,best,high,low,best,high|Ann,1,2,9,4,5,9", ["Ann"], {"a": 2, "b": 5}),
        (
            "name,Does the lowest bid win?,Does the highest bid win?|Ann,10,80",
            ["Ann"],
            {"Does the lowest bid win?": 10, "Does the highest bid win?": 80},
        ),
        ("round,name,a,b|1,Ann,10,20|2,Ann,60,", ["Ann"], {"a": 60, "b": 20}),
    ],
)
def test_proposals(text, people, right):
    survey = pool_survey(file(text))
    assert survey.experts["expert"].tolist() == people
    estimates = survey.pooled.set_index("question")["estimate"] * 100
    assert estimates.to_dict() == pytest.approx(right)


SPELT_OUT = "name,Lowest chance of rain,Best guess of rain,Highest chance of rain|Ann,10,30,80"
BY_DAY = "date,Ann,Bo|2027-01-01,60,80|2027-01-02,10,30"


TURN, RESENT = {"columns": {"question": "A"}}, f"{EARLY},Ann,6|{LATE},Bo,60|{LATE},Cy,70"


@pytest.mark.parametrize(
    ("text", "options", "right"),
    [
        ("Wer?,q|Ann,60|Bo,80", {"columns": {"expert": "A"}}, [70]),
        (",Ann,Bo|Rain,60,80|Snow,10,30", TURN, [70, 20]),
        ("No.,Ann,Bo|1,60,80|2,10,30", TURN, [70, 20]),
        (BY_DAY, {"keep": "B:C"}, [35, 55]),
        (BY_DAY, TURN, [70, 20]),
        ("round,name,q|first,Ann,10|final,Ann,60", {"only": {"round": "final"}}, [60]),
        ("name,Flat,Round|Ann,10,20|Bo,30,60", {"columns": {"probability": "C"}}, [20, 40]),
        ("expert,question,2030,2050|Ann,q,10,30", {"keep": "D"}, [30]),
        ("expert,question,2030,2050|Ann,q,10,30", {"keep": "C:D"}, [10, 30]),
        ("paper,expert,value|1,Ann,10|2,Ann,30|1,Bo,20|2,Bo,50", TURN, [15, 40]),
        ("task,expert,guess|q,Ann,10|r,Bo,30|q,Cy,20", TURN, [15, 30]),
        ("question,probability|q,.2|q,.5|r,.1", {"keep": "B"}, [35, 10]),
        ("name,q,Years|Ann,0.6,20|Bo,0.8,31|Cy,0.7,", {"ignore": "Years"}, [70]),
        ("name,q,Height|Ann,60%,68|Bo,80%,71", {"keep": "q"}, [70]),
        ("name,q,How sure|Ann,60,7|Bo,80,9", {"ignore": "C"}, [70]),
        ("Question,Ann,Bo|q,60,80|,10,20", {"skip_bad_cells": True}, [70]),
        (f"Timestamp,Wer?,q|{RESENT}|{LATE},Ann,80", {"columns": {"expert": "B"}}, [70]),
        (SPELT_OUT, {"columns": {"lower": "B", "probability": "C", "upper": "D"}}, [30]),
        (SPELT_OUT, {"keep": "B:D"}, [10, 30, 80]),
    ],
)
def test_what_could_mean_two_things_is_asked_once_and_without_names(text, options, right):
    assert "Ann" not in str(asked(file(text)))
    assert list(averages(file(text), **options).values()) == pytest.approx(right)


def test_a_first_column_of_times_does_not_hide_a_row_per_answer():
    table = file(f"timestamp,expert,claim,min,max|{LATE},a,q,60,70|{LATE},b,r,80,90")
    assert averages(table) == pytest.approx({"q": 65, "r": 85})


def test_a_row_per_answer_under_unknown_headings_is_not_taken_for_one_question():
    rows = f"{LATE},Ann,q,10|{LATE},Ann,r,30|{LATE},Bo,q,20|{LATE},Bo,r,50"
    for first in ("Timestamp", "time", "sent"):
        table = file(f"{first},who,what,guess|{rows}")
        asked(table)
        found = averages(table, columns={"expert": "who", "question": "what"})
        assert found == pytest.approx({"q": 15, "r": 40})


def test_the_keys_bad_cells_are_in_the_same_message():
    key = file("question,probability|q,ask Ann", "key.csv")
    with pytest.raises(ValueError, match=r"(?s)class.csv.*row 3.*key.csv.*row 2") as error:
        pool_survey(file("name,q|Ann,60%|Bo,4410021|Cy,5%"), key)
    assert not any(secret in str(error.value) for secret in ("Ann", "4410021"))


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("Ann,high|Bo,low", "needs a header"),
        ("expert,weight|Bo,1", "none for the name in row 2 of class.csv"),
        ("expert,weight|Ann,1|Ann,2|Bo,1", "column A .*rows 2 and 3"),
        ("expert,weight|Ann,ask Ann|Bo,1", "column B .*row 2"),
    ],
)
def test_faults_in_weights_name_nobody(text, words):
    with pytest.raises(ValueError, match=words) as error:
        pool_survey(file("name,q|Ann,60|Bo,80"), weights=file(text, "weights.csv"))
    assert "Ann" not in str(error.value)


def test_a_key_and_weights_under_another_row_of_headings():
    key = file("About,Truth is|question,probability|q,0.5")
    weights = file("Who,How much|expert,weight|,(relative)|Ann,３|Bo,1")
    survey = pool_survey(file("name,q|Ann,60|Bo,80"), key, weights=weights, scale="percent")
    assert survey.pooled.loc[0, ["estimate", "truth"]].tolist() == pytest.approx([0.65, 0.5])


def test_a_remark_in_the_column_of_questions_is_not_quoted():
    survey = pool_survey(file("expert,question,probability|Ann,q,60|Bo,q,80|,Cy was ill,"))
    assert "Cy" not in " ".join(survey.notes)


def test_no_cure_vouches_for_a_suspect_column():
    table = file("group,term,probability,order|a,Likely,70,1|a,Remote,5,2|b,Likely,80,2")
    assert cures(asked(table)) == []


def test_a_question_about_the_layout_mentions_an_open_scale():
    forms = asked(file("q,r,School|60,0.5,north|80,30,north")).forms
    assert {"scale": "percent"} in [form.options for form in forms]


def test_a_run_of_kept_columns_may_pass_over_names_and_a_key():
    assert averages(file("q,Name,Year|60,Ann,10|80,Bo,30"), keep="A:C") == {"q": 70, "Year": 20}
    assert averages(file("question,Ann,outcome,Bo|q,60,1,80"), keep="B:D") == {"q": 70}


def test_a_title_that_reads_like_a_heading_is_no_header():
    weights = file("Weights|expert,weight|Ann,3|Bo,1")
    survey = pool_survey(file("name,q|Ann,60|Bo,80"), weights=weights)
    assert survey.pooled["estimate"].item() == pytest.approx(0.65)
