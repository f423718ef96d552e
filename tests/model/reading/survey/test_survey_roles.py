"""What is proposed for tables of many shapes, and what is asked. A | ends a row."""

import pytest

from elicit_weigh.model import pool_survey
from elicit_weigh.model.reading.tables import Upload

EARLY, LATE = "2027-01-02 09:00", "2027-01-02 10:00"


def file(text, name="class.csv"):
    return Upload(name, text.replace("|", "\n").encode())


@pytest.mark.parametrize(
    ("text", "people", "right"),
    [
        ("name,q|Ann,60|Sum,70|Median,20", ["Ann", "Median", "Sum"], {"q": 50}),
        ("name,q|Ann,60|Bo,80|Total,140", ["Ann", "Bo"], {"q": 70}),
        ("question,Ann,Bo,Mean|q,60,80,70", ["Ann", "Bo"], {"q": 70}),
        ("name,Income,q|Ann,<20,60|Bo,20-29,80|Cy,30-39,70", ["Ann", "Bo", "Cy"], {"q": 70}),
        ("name,q,|Ann,60,hello|Bo,80,", ["Ann", "Bo"], {"q": 70}),
        ("Event,Name,q|Open day,Ann,60|Open day,Bo,80", ["Ann", "Bo"], {"q": 70}),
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


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("Wer?,q|Ann,60|Bo,70|Cy,70|Ann,80", "--column expert=A"),
        ("round,name,q|first,Ann,10|final,Ann,60", "--only round=VALUE"),
        ("date,Ann,Bo|2027-01-01,60,80|2027-01-02,10,30", "--column question=A"),
        ("expert,question,2030,2050|Ann,q,10,30", "--column probability=C"),
        ("paper,expert,value|1,Ann,10|2,Ann,30", "--column question=paper"),
        ("name,q,Years|Ann,0.6,20|Bo,0.8,31|Cy,0.7,", "--ignore Years"),
        ("name,q_min,q_best,q_max|Ann,10,50,30", "row 2, column C .* outside"),
        ("Question,Ann,Bo|q,60,80|,10,20", "row 3, column A .* must be filled in"),
        ("Ann,60%|Bo,70%", "add a header"),
    ],
)
def test_what_could_mean_two_things_is_asked_without_names(text, words):
    with pytest.raises(ValueError, match=words) as error:
        pool_survey(file(text))
    assert "Ann" not in str(error.value)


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
        ("expert,weight|Ann,1|Ann,2|Bo,1", "row 2, column A .* stands twice"),
        ("expert,weight|Ann,ask Ann|Bo,1", "row 2, column B .* must be a number"),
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
    assert survey.notes[-1] == "Questions that nobody answered: 1."
