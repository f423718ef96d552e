"""Any clean table, in any layout, reads back the same or is asked about, and names nobody."""

import csv
import io

import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from elicit_weigh.model.reading.answers import read_answers
from elicit_weigh.model.reading.doubts import ask
from elicit_weigh.model.reading.files import Upload
from elicit_weigh.model.reading.header import read_sheet
from elicit_weigh.model.reading.reading import VALUES, Corrections
from elicit_weigh.model.reading.roles import propose

FEW = settings(max_examples=10, phases=[Phase.generate])
PEOPLE = ["Zq Ann", "Zq Bo", "007", "Zq Zoë", "4410021", "Zq, Cy"]
QUESTIONS = ["Rain?", "Will prices be high?", "Will prices be low?", "Two dice sum to 7", "雪"]
SPELLINGS = {
    "signs": lambda n: f"{n / 10:g}%",
    "percent": lambda n: f"{n / 10:g}",
    "fraction": lambda n: f"{n / 1000:g}",
}


@st.composite
def panels(draw):
    """The people, the questions, and each answer as (lowest, best, highest) in thousandths."""
    people = draw(st.lists(st.sampled_from(PEOPLE), min_size=2, unique=True))
    questions = draw(st.lists(st.sampled_from(QUESTIONS), min_size=1, unique=True))
    three = st.lists(st.integers(0, 1000), min_size=3, max_size=3).map(sorted)
    answers = {(person, question): draw(three) for person in people for question in questions}
    gaps = [(person, question) for person in people[2:] for question in questions[1:]]
    for gap in gaps[:: draw(st.integers(1, 9))]:
        del answers[gap]
    return people, questions, answers


def form(*headings, cells=lambda n, name: [name], above=()):
    """A row per person, after a tool's own columns."""

    def write(people, questions, say):
        rows = [[*cells(n, p), *(say(p, q) for q in questions)] for n, p in enumerate(people, 1)]
        return [
            *[[*row, *range(101, 101 + len(questions))] for row in above],
            [*headings, *questions],
            *rows,
        ]

    return write


def long(people, questions, say):
    rows = [[p, q, say(p, q), "Zq remark"] for q in questions for p in people]
    return [["expert", "question", "probability", "why"], *rows]


def rounds(people, questions, say):
    first = [["Round 9", p, q, say(people[0], questions[0])] for q in questions for p in people]
    last = [["Round 10", p, q, say(p, q)] for q in questions for p in people]
    return [["round", "expert", "question", "probability"], *last, *first]


def question_per_row(people, questions, say):
    return [["Question", *people], *([q, *(say(p, q) for p in people)] for q in questions)]


def side_by_side(people, questions, say):
    header = [f"{q} [{part}]" for q in questions for part in ("lowest", "best guess", "highest")]
    rows = [[p, *(say(p, q, part) for q in questions for part in range(3))] for p in people]
    return [["name", *header], *rows]


def long_with_ends(people, questions, say):
    rows = [[p, q, *(say(p, q, part) for part in range(3))] for q in questions for p in people]
    return [["expert", "question", "min", "best", "max"], *rows]


def stacked(people, questions, say):
    parts = list(enumerate(["three_point_lower", "three_point_best", "three_point_upper"]))
    rows = [[p, q, word, say(p, q, n)] for n, word in parts for q in questions for p in people]
    return [["expert", "question", "element", "value"], *rows]


def time(n):
    return f"2027-01-02 10:0{n}:00"


WITH_ENDS = [side_by_side, long_with_ends, stacked]
LAYOUTS = [
    *WITH_ENDS,
    long,
    rounds,
    question_per_row,
    form("name"),
    form("Timestamp", "Total score", "Nickname", cells=lambda n, p: [time(n), "0.00 / 0", p]),
    form(
        *("ID", "Start time", "Completion time", "Email", "Name", "Your name"),
        cells=lambda n, p: [n, time(0), time(n), "anonymous", "", p],
    ),
    form("id", "lastpage", "startlanguage", "seed", "Name", cells=lambda n, p: [n, 2, "en", 17, p]),
    form("Date", "Session", "Voter", "Name", cells=lambda n, p: ["2027-01-02", 1, n, p]),
    form("User full name", "Groups", "Date", cells=lambda n, p: [p, 3, time(n)]),
    form(
        *("End Date", "Response Type", "Finished", "Your name"),
        cells=lambda n, p: [time(n), 0, 1, p],
        above=[["StartDate", "Status", "Finished", "Q1"]],
    ),
]


def as_file(rows, separator=","):
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows(rows)
    return Upload("class.csv", text.getvalue().encode())


def written(layout, panel, spelling):
    people, questions, answers = panel

    def say(person, question, part=1):
        answer = answers.get((person, question))
        return SPELLINGS[spelling](answer[part]) if answer else ""

    return layout(people, questions, say)


@pytest.mark.parametrize("layout", LAYOUTS)
@FEW
@given(panels(), st.sampled_from(list(SPELLINGS)), st.sampled_from(",;\t"))
def test_a_clean_table_reads_back_the_same(layout, panel, spelling, separator):
    sheet = read_sheet(as_file(written(layout, panel, spelling), separator), "")
    options = {"columns": {"part": "element"}} if layout is stacked else {}
    reading = propose(sheet, Corrections(**options))
    is_tiny = spelling == "percent" and reading.scale == "fraction"  # no number is above 1
    if reading.doubts or is_tiny:
        assert spelling != "signs"
        keep = sheet.options(reading.columns(*VALUES))
        reading = propose(sheet, Corrections(spelling, keep=keep, **options))
    read = read_answers(reading).answers
    thousandths = (1000 * read.ends[0], 1000 * read.best, 1000 * read.ends[1])
    got = {
        (read.experts[expert], read.questions[question]): pytest.approx(three)
        for expert, question, *three in zip(read.expert, read.question, *thousandths, strict=True)
    }
    has_ends = layout in WITH_ENDS
    assert got == {at: three if has_ends else [three[1]] * 3 for at, three in panel[2].items()}


@pytest.mark.parametrize("layout", LAYOUTS)
@FEW
@given(panels(), st.data())
def test_a_spoilt_table_names_nobody(layout, panel, data):
    rows = written(layout, panel, "signs")
    rows.append(list(rows[-1]))
    for text in data.draw(st.lists(st.sampled_from(["Zq remark", "4410021", "", "0.5", "120%"]))):
        rows[-1][data.draw(st.integers(0, len(rows[-1]) - 1))] = text
    try:
        reading = propose(read_sheet(as_file(rows), ""), Corrections())
        shown = [reading.used(), *reading.left_out()]
        shown += [str(ask(reading))] if reading.doubts else read_answers(reading).answers.notes
    except ValueError as error:
        shown = [str(error)]
    assert not [name for name in ("Zq", "4410021", "007") if name in " ".join(shown)]
