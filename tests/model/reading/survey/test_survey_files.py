"""Survey files as people type and save them."""

import datetime
import io

import openpyxl
import pandas as pd
import pytest

from elicit_weigh.model import pool_survey
from elicit_weigh.model.reading.tables import Upload

WIDE = "name,Rain?,Snow?\nAnn,62%,10-30%\nZoë,50-75%,\nCy,29%,5%\n"
LONG = "expert,question,probability\nAnn,Rain?,.62\nAnn,Snow?,.1-.3\n"
LONG += "Zoë,Rain?,.5-.75\nCy,Rain?,.29\nCy,Snow?,.05\n"
POOLED = [["Rain?", 1.41 / 3, 1.66 / 3, 3], ["Snow?", 0.075, 0.175, 2]]


def file(content):
    return Upload("class.csv", content.encode() if isinstance(content, str) else content)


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
        WIDE.replace("name", "Who are you?"),
        WIDE.replace("name", ""),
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
        ("1", [1, 1]),
        ("0", [0, 0]),
        ("0.5%", [0.005, 0.005]),
    ],
)
def test_cells(cell, ends):
    assert pooled(f'name,q\nAnn,"{cell}"\n')[0][1:3] == ends


def test_all_bad_cells_are_named_at_once():
    rows = [["name", "q", "r"], ["a", 60, "120%"], ["b", 70, "75-50%"], ["c", 0.5, "dunno"]]
    with pytest.raises(ValueError, match="5 cells need mending") as error:
        pooled(workbook([*rows, ["d", 80, datetime.date(2027, 5, 10)]]))
    for words in (
        "row 2, column C (r): '120%' is above 100%",
        "row 3, column C (r): '75-50%' is a reversed range",
        "row 4, column B (q): '0.5' is ambiguous among percentages",
        "row 4, column C (r): is no probability",
        "row 5, column C (r): looks like a range that a spreadsheet",
    ):
        assert words in str(error.value)


@pytest.mark.parametrize(("scale", "lower"), [("percent", 1.305 / 3), ("mixed", 1.8 / 3)])
def test_scale_settles_bare_numbers(scale, lower):
    assert pooled("name,q\na,60\nb,70\nc,0.5\n", scale=scale)[0][1] == pytest.approx(lower)


def test_a_1_among_whole_percentages_is_1_percent():
    assert pooled("name,q,r\na,60,1\nb,1,0\n") == [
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
        assert "Repeated answers count once" in survey.notes[-1]


def test_namesakes_are_told_apart_by_e_mail_which_stays_out():
    survey = pool_survey(file("Email,Name,q\na@example.org,Ann,10%\nb@example.org,Ann,80%\n"))
    assert survey.experts["expert"].tolist() == ["Ann 1", "Ann 2"]
    assert b"example.org" not in b"".join(survey.files().values())


def test_other_headings_by_option():
    content = LONG.replace("expert,question,probability", "who,what,guess")
    columns = {"expert": "Who", "question": "what", "probability": "guess"}
    assert pooled(content, columns=columns) == [pytest.approx(row) for row in POOLED]


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (WIDE + "ann,10%,\n", "row 5, column A .* answered more than once"),
        ("Timestamp,name,q\n03/04/2027,a,1%\n04/03/2027,a,9%\n", "which .* is the latest"),
        ("Timestamp,name,q\nsoon,a,1%\n2027-01-01,a,9%\n", "which .* is the latest"),
        ("name,q\na,0.2\nb,0.3\nc,1.2\n", "row 4.* above 1, among fractions"),
        ("name,q\na,60%\nb,70%\nc,1\n", "row 4.* ambiguous"),
        ("name,q\na,-0.2\nb,0.2\n", "is no probability"),
        ("name,q,r\na,10%,10-May\nb,5%,5%\n", "made a date"),
        ("name,q,Q\na,1%,2%\n", "two columns called"),
        (WIDE.partition("\n")[2].replace("50-75%,", "5%,6%"), "add a header"),
        ("name,q\n", "no column of probabilities"),
        (LONG + ",Rain?,.5\n", "row 7, column A .* must be filled in"),
        (
            LONG.replace("expert,question,probability", "who,what,guess") + "Zoë,Snow?,.1\n",
            "row per answer",
        ),
        ("expert,question,lower,upper\na,q,0.5,\nb,q,0.6,0.4\n", "2 cells need"),
        (b"PK\3\4broken", "no XLSX workbook"),
    ],
)
def test_what_is_wrong_or_ambiguous_is_named(content, words):
    with pytest.raises(ValueError, match=words):
        pooled(content)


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
