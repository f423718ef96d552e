"""Survey files as people type and save them."""

import datetime
import io
import re

import openpyxl
import pandas as pd
import pytest
from survey_samples import asked, averages, cures, file

from elicit_weigh.model import pool_survey

WIDE = "name,Rain?,Snow?\nAnn,62%,10-30%\nZoë,50-75%,\nCy,29%,5%\n"
LONG = "expert,question,probability\nAnn,Rain?,.62\nAnn,Snow?,.1-.3\n"
LONG += "Zoë,Rain?,.5-.75\nCy,Rain?,.29\nCy,Snow?,.05\n"
POOLED = [["Rain?", 1.41 / 3, 1.66 / 3, 3], ["Snow?", 0.075, 0.175, 2]]


def pooled(content, **options):
    source = content if isinstance(content, pd.DataFrame) else file(content)
    return pool_survey(source, **options).pooled.iloc[:, :4].to_numpy().tolist()


def workbook(rows, percent=()):
    book, saved = openpyxl.Workbook(), io.BytesIO()
    for row in rows:
        book.active.append(row)
    for cell in percent:
        book.active[cell].number_format = "0%"
    book.save(saved)
    return saved.getvalue()


def with_columns(heading, *cells):
    lines = zip(WIDE.splitlines(), [heading, *cells], strict=True)
    return "".join(f"{extra},{line}\n" for line, extra in lines)


@pytest.mark.parametrize(
    "content",
    [
        WIDE,
        LONG,
        LONG.replace("probability", "guess"),
        LONG.replace(",", ";").replace(".", "0,"),
        LONG.replace("expert,question,probability", " Participant ,QUESTION,Answer"),
        LONG.replace("Cy,Snow?", " CY ,snow?") + "Zoë,Snow?,NA\nAnn,Rain?,.62\n",
        WIDE.replace(",", "\t").encode("utf-16"),
        WIDE.replace("-", " – ").replace("\n", "\r\n").encode("cp1252"),
        "Week 3\nExported,today\n\n" + WIDE + ",,\n",
        WIDE.replace("%", ""),
        "Class of,2027\n" + LONG,
        WIDE.replace("name", "ID").replace("Ann", "17").replace("Zoë", "18").replace("Cy", "19"),
        WIDE + "Average,45%,12%\n",
        LONG.replace("Cy,Snow?,.05", "Ｃy.,Snow?,０.05"),
        WIDE.replace("name", "Choose a nickname"),
        WIDE.replace("10-30%", "10-30 per cent").replace("5%\n", "1 in 20\n"),
        WIDE.replace("50-75%,", "50-75%,#NULL!"),
        LONG.replace(",", "   "),
        "".join(line.partition(",")[2] + "\n" for line in WIDE.splitlines()),
        with_columns(
            "Timestamp,Email,Age", *(f"2027-01-02 10:0{i},{i}@example.org,2{i}" for i in range(3))
        ),
        with_columns("Do you have any comments?", "fun", "", "5"),
        with_columns("", "0", "1", "2"),
        with_columns("#,Your age", "1,19", "2,22", "3,20"),
        WIDE.replace("\nAnn", '\nYour name,Rain?,Snow?\n"{""ImportId"":1}",x,y\nAnn'),
        "expert,question,lower,upper\nAnn,Rain?,62,62\nAnn,Snow?,10,30\nZoë,Rain?,50,75\nCy,Rain?,29,29\nCy,Snow?,5,5\n",
        workbook(
            [
                ["name", "Rain?", "Snow?"],
                ["Ann", 0.62, "10-30%"],
                ["Zoë", "50-75%"],
                ["Cy", "29", 0.05],
            ],
            percent=["B2", "C4"],
        ),
        pd.read_csv(io.StringIO(WIDE), index_col="name"),
        pd.read_csv(io.StringIO(LONG)),
    ],
)
def test_every_form_gives_the_same_pools(content):
    assert pooled(content) == [pytest.approx(row) for row in POOLED]


@pytest.mark.parametrize(
    ("cell", "ends"),
    [
        *((cell, [0.6, 0.6]) for cell in ("0.6", "60%", "60", "0,6", " 60 % ", "'0.6", "6e-1")),
        *(
            (cell, [0.5, 0.75])
            for cell in (
                "50-75%",
                "50 – 75 %",
                "[0.5, 0.75)",
                "[0,5; 0,75]",
                "50% to 75%",
                "[50,75]",
            )
        ),
        ("1/4", [0.25, 0.25]),
        ("1 in 10,000", [0.0001, 0.0001]),
        ("3 out of 5", [0.6, 0.6]),
        ("1", [1, 1]),
        ("0", [0, 0]),
        ("0.5%", [0.005, 0.005]),
    ],
)
def test_cells(cell, ends):
    assert pooled(f'name,q\nAnn,"{cell}"\n', keep="q")[0][1:3] == ends


def test_bad_cells_are_grouped_by_column_and_can_be_skipped():
    rows = [["name", "q", "r"], ["a", 60, "120%"], ["b", 70, "75-50%"], ["c", "50/50", "130%"]]
    book = file(workbook([*rows, ["d", 80, datetime.date(2027, 5, 10)], ["e", "", "15%"]]))
    lines = asked(book, keep="B:C").doubts[0].cause.splitlines()
    places = [
        re.search(r"column (.).*, (\d) cells? \((.*?)\)", line).groups() for line in lines[1:]
    ]
    assert sorted(places) == [
        ("B", "1", "row 4"),
        ("C", "1", "row 3"),
        ("C", "1", "row 5"),
        ("C", "2", "rows 2 and 4"),
    ]
    assert averages(book, keep="B:C", skip_bad_cells=True) == pytest.approx({"q": 70, "r": 15})


@pytest.mark.parametrize(("one", "other"), [("50", "70"), ("0.5", "0.7"), ("50%", "70%")])
def test_the_example_in_the_advice_suits_the_files_scale(one, other):
    text = f"name,q|a,{one}|b,{other}|c,dunno"
    example = re.search(r"like (\S+),", str(asked(file(text))))[1]
    assert averages(file(text.replace("dunno", example))) == pytest.approx({"q": 60})


def test_a_bad_end_spoils_its_whole_range():
    text = "expert,question,min,best,max|a,q,10,20,30|b,q,x,50,90|c,q,40,90,60|d,q,,70,80"
    assert averages(file(text), skip_bad_cells=True) == pytest.approx({"q": 20})


@pytest.mark.parametrize(("scale", "lower"), [("percent", 1.305 / 3), ("mixed", 1.8 / 3)])
def test_scale_settles_bare_numbers(scale, lower):
    assert pooled("name,q\na,60\nb,70\nc,0.5\n", scale=scale)[0][1] == pytest.approx(lower)


def test_a_1_among_whole_percentages_is_1_percent():
    assert pooled("name,q,r\na,60,1\nb,1,0\n", keep="B:C") == [
        ["q", 0.305, 0.305, 2],
        ["r", 0.005, 0.005, 2],
    ]


@pytest.mark.parametrize(
    ("early", "late"),
    [
        ("2027-01-02 09:00", "2027-01-02T10:00:00"),
        ("1/2/2027 11:00:00 AM", "1/2/2027 1:00:00 PM"),
        ("31/01/2027 10:00", "01/02/2027 09:00"),
        ("01/31/2027 10:00", "02/01/2027 09:00"),
        ("2027/01/02 9:59:00 AM EST", "2027/01/02 10:00:00 AM EST"),
        ("2027-01-02 10:30+01:00", "2027-01-02 10:00+00:00"),
        ("2027-01-05", "2027-02-01"),
        ("9", "10"),
    ],
)
def test_the_latest_answer_counts(early, late):
    for rows in ([f"{early},Ann,10%", f"{late},ann,80%"], [f"{late},Ann,80%", f"{early},Ann,10%"]):
        survey = pool_survey(file("\n".join(["Timestamp,Name,q", *rows])))
        assert survey.pooled[["lower", "n_answers"]].to_numpy().tolist() == [[0.8, 1]]


def test_namesakes_are_told_apart_by_e_mail_which_stays_out():
    survey = pool_survey(file("Email,Name,q\na@example.org,Ann,10%\nb@example.org,Ann,80%\n"))
    assert survey.experts["expert"].tolist() == ["Ann 1", "Ann 2"]
    assert b"example.org" not in b"".join(survey.files().values())


def test_other_headings_by_option():
    content = LONG.replace("expert,question,probability", "who,what,guess")
    columns = {"expert": "Who", "question": "what", "probability": "guess"}
    assert pooled(content, columns=columns) == [pytest.approx(row) for row in POOLED]


@pytest.mark.parametrize(
    ("content", "cure", "right"),
    [
        ("name,q|Anna,10|Bo,20|anna,60", 0, {"q": 30}),
        ("name,q|Anna,10|Bo,20|anna,60", 1, {"q": 20}),
        ("Timestamp,name,q|03/04/2027,a,1%|04/03/2027,a,9%|04/03/2027,b,5%", 1, {"q": 5}),
        ("Timestamp,name,q|soon,a,1%|2027-01-01,a,9%|2027-01-01,b,3%", 1, {"q": 3}),
        ("name,q|a,0.2|b,0.3|c,1.2", 2, {"q": 25}),
        ("name,q|a,60%|b,74%|c,1", 0, {"q": 45}),
        ("name,q|a,-0.2|b,0.2", 0, {"q": 20}),
        ("name,q,r|a,10%,10-May|b,5%,5%", 1, {"q": 7.5, "r": 5}),
        ("name,q|Ann,60,hello|Bo,80", 0, {"q": 70}),
        ("expert,question,probability|a,q,.2|,q,.5", 0, {"q": 20}),
    ],
)
def test_what_is_wrong_or_ambiguous_has_a_cure(content, cure, right):
    options = cures(asked(file(content)))[cure]
    assert averages(file(content), **options) == pytest.approx(right)


def test_a_table_with_no_header():
    table = file("Ann,60%,10%|Bo,80%,30%")
    asked(table)
    right = {"column B": 70, "column C": 20}
    assert averages(table, header_row=0, columns={"expert": "A"}) == pytest.approx(right)


def test_a_header_of_numbers():
    table, turn = file("Risk,10,25|Flood,60,80|Fire,10,30"), {"question": "A"}
    assert averages(table, **cures(asked(table))[0], columns=turn) == {"Flood": 70, "Fire": 20}


def test_two_columns_of_one_name_stay_two_questions():
    right = {"q (column B)": 10, "Q (column C)": 20}
    assert averages(file("name,q,Q|a,10%,20%")) == pytest.approx(right)


def test_a_row_per_question_keeps_its_order_and_can_lose_a_row():
    table = file("question,Ann,Bo|Snow,10,30|Age,19,23|Rain,60,80")
    assert list(averages(table, ignore_rows=[3]).items()) == [("Snow", 20), ("Rain", 70)]


def test_one_workbook_may_hold_the_answers_and_the_key():
    book, saved = openpyxl.Workbook(), io.BytesIO()
    book.active.append(["Read me"])
    sheets = {"Class": [("name", "q"), ("Ann", 60)], "Key": [("question", "truth"), ("q", 0.5)]}
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(saved)
    both = file(saved.getvalue())
    asked(both, both)
    pooled = pool_survey(both, both, sheet="Class").pooled
    assert pooled.loc[0, ["estimate", "truth"]].tolist() == [0.6, 0.5]


def test_the_size_limit():
    with pytest.raises(ValueError, match="limit of 2,000,000 rows"):
        pooled("a,b\n" * 2_001_000)


def test_keys():
    survey = pool_survey(file(WIDE), file("Question;Outcome\nRAIN?;yes\nHail?;no\nSnow?;\n"))
    assert survey.pooled["truth"].fillna(-1).tolist() == [1, -1]
    assert "'Hail?' (row 3)" in survey.notes[-1]
    for rows, words in [
        ("Hail?,1", "no question"),
        ("Rain?,1\nrain?,0", "twice"),
        ("Rain?,1-5%", "range"),
    ]:
        with pytest.raises(ValueError, match=words):
            pool_survey(file(WIDE), file(f"question,probability\n{rows}\n"))


def test_settling_a_keys_scale_leaves_the_answers_alone():
    files = file("name,q,r|a,0.6,0.2"), file("question,truth|q,50|r,0.5")
    pooled = pool_survey(*files, weights="uniform", **cures(asked(*files))[0]).pooled
    assert pooled[["estimate", "truth"]].to_numpy().tolist() == [[0.6, 0.5], [0.2, 0.005]]


def test_a_key_with_no_header_loses_no_row():
    files, columns = (file(WIDE), file("Rain?,yes|Snow?,no")), {"question": "A", "truth": "B"}
    asked(*files)
    assert pool_survey(*files, key_columns=columns).pooled["truth"].tolist() == [1, 0]


def test_a_key_that_may_number_options_is_asked_about():
    asked(file(WIDE), file("question,correct answer|Rain?,1|Snow?,2"))
