import io

import openpyxl
import pytest

from elicit_weigh.model.reading.files import Upload
from elicit_weigh.model.reading.lookups import read_questions

QUESTIONS = [("Zoë rolls 7, or not?", 0.167), ("Rain tomorrow?", None), ("A head?", 0.5)]


def read(text, encoding="utf-8"):
    return read_questions(Upload("mine.csv", text.encode(encoding)))


def workbook(*rows):
    book, file = openpyxl.Workbook(), io.BytesIO()
    for row in rows:
        book.active.append(row)
    book.save(file)
    return read_questions(Upload("mine.xlsx", file.getvalue()))


@pytest.mark.parametrize(
    "text",
    [
        'question,probability\n"Zoë rolls 7, or not?",0.167\nRain tomorrow?,\nA head?,0.5\n',
        'question,truth\n"Zoë rolls 7, or not?",.167\nRain tomorrow?,\nA head?,.5\nTotal,.667\n',
        "Questions\nQuestion;Answer\nZoë rolls 7, or not?;16,7 %\nRain tomorrow?\nA head?;50%",
        "```\nquestion;truth\nZoë rolls 7, or not?;16,7 %\nRain tomorrow?\nA head?;50%\n```",
        "Week 3\n\nQuestion;Answer\r\nZoë rolls 7, or not?;16,7 %\r\nRain tomorrow?\r\nA head?;50%",
        "Question ID\tTruth\tQuestion text\n1\t16.7\tZoë rolls 7, or not?\n2\t?\tRain tomorrow?\n"
        "3\t50\tA head?\n-----\n",
    ],
)
def test_a_file_as_people_save_it(text):
    assert read(text) == read(text, "cp1252") == read(text, "utf-16") == QUESTIONS


def test_a_workbook():
    assert workbook(("question", "probability"), *QUESTIONS) == QUESTIONS


def test_a_truth_may_be_a_ratio():
    text = "question,probability\nA six?,1/6\nA flood?,1 in 1000\nA head?,0.5\n"
    assert [truth for _, truth in read(text)] == pytest.approx([1 / 6, 0.001, 0.5])


def test_every_row_is_a_question_even_a_repeat_or_one_of_emoji():
    rows = [("Heads?", 0.5), ("🎲🎲", 0.2), ("Heads?", 0.5), ("🌧", None), ("heads?", 0.7)]
    assert workbook(("question", "probability"), *rows) == rows


def test_all_questions_may_be_open():
    open_ones = [("Rain, or snow?", None), ("Sun?", None)]
    assert read('question\n"Rain, or snow?"\nSun?\n') == open_ones
    assert read('question,probability\n"Rain, or snow?",\nSun?,\n') == open_ones
    assert workbook(["question"], ["Rain, or snow?"], ["Sun?"]) == open_ones


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("question,chance of it\nRain?,0.3\n", "question and probability"),
        ("Rain?,0.3\nSnow?,0.1\n", "header"),
        ("question,probability\n", "1 to 500"),
        ("question,probability\n" + "Rain?,\n" * 501, "1 to 500"),
        ("question,probability\nRain?,120%\n", "row 2.*above 100%"),
        ("question,probability\nRain?,20-30%\n", "not a range"),
        ("question,probability\nRain?,60\nSnow?,0.6\n", "with a % sign"),
        ("question,probability\nRain?,0.3\n,0.4\n", "row 3.*needs a question"),
        (f"question,probability\n{'x' * 301},0.3\n", "shorten"),
        ("question,probability\nRain, or snow?,0.3\nSun?,0.4\nFog?,0.1\n", "row 2|line 2"),
        ("question,probability\nRain?,0,3\nSun?,0.4\nFog?,0.1\n", "row 2.*more cells"),
        ("question\n" + "q\n" * 400_000, "limit of 5,000 rows"),
        ("x" * 1_000_001, "limit"),
    ],
    ids=lambda value: value[:40],
)
def test_a_doubtful_file_is_refused_with_its_cause(text, cause):
    with pytest.raises(ValueError, match=cause) as refusal:
        read(text)
    assert "scale" not in str(refusal.value)
