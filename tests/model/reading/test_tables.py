"""Files as grids of text."""

import io
import warnings
import zipfile

import openpyxl
import pytest

from elicit_weigh.model.reading.files import Upload
from elicit_weigh.model.reading.tables import open_grid


def read_table(file, max_rows, max_cells):
    return open_grid(file, (max_rows, max_cells), any)[0]


def saved(book, edit=lambda xml: xml):
    first, second = io.BytesIO(), io.BytesIO()
    book.save(first)
    with zipfile.ZipFile(first) as old, zipfile.ZipFile(second, "w") as new:
        for name in old.namelist():
            new.writestr(name, edit(old.read(name)) if "sheet1" in name else old.read(name))
    return Upload("class.xlsx", second.getvalue())


def test_only_content_counts_towards_the_limits():
    text = "name,q" + "," * 500 + "\n" + ("," * 500 + "\n") * 300 + "Ann,5\n"
    grid = read_table(Upload("class.csv", text.encode()), max_rows=2, max_cells=4)
    assert grid.to_dict("index") == {1: {0: "name", 1: "q"}, 302: {0: "Ann", 1: "5"}}
    book = openpyxl.Workbook()
    book.active.append(["name", "q"])
    book.active["XFD900"].number_format = "0%"
    assert read_table(saved(book), 2, 2).shape == (1, 2)
    with pytest.raises(ValueError, match="limit of 2 rows or 3 cells"):
        read_table(Upload("class.csv", text.encode()), 2, 3)


def test_saved_formulas_are_read_and_no_warning_escapes():
    book = openpyxl.Workbook()
    book.active.append(["=1/2", '=""', 1e30])
    book.active["C1"].number_format = "yyyy-mm-dd"  # no date, which openpyxl warns of

    def calculate(xml):
        xml = xml.replace(b"<f>1/2</f>", b"<f>1/2</f><v>0.5</v>")
        return xml.replace(b'<c r="B1"', b'<c r="B1" t="str"')

    with warnings.catch_warnings(record=True, action="always") as caught:
        assert read_table(saved(book, calculate), 9, 9).iloc[0, 0] == "0.5"
    assert caught == []


def test_utf_8_is_never_taken_for_another_encoding():
    text = "expert,question,probability\n" + "Zq Ann,Will prices be high?,0%\nZq Zoë,雪,0%\n" * 2
    assert read_table(Upload("class.csv", text.encode()), 9, 99).iloc[2, 1] == "雪"


@pytest.mark.parametrize(
    ("text", "last"),
    [
        ("Chance of rain\n60 %\n10 - 20 %", ["10 - 20 %"]),
        ("Ann Lee,Bo Li\nBo Li,Cy Do", ["Bo Li", "Cy Do"]),
        ("Time,q\n" + "2027-01-04 09:00,60\n" * 9, ["2027-01-04 09:00", "60"]),
        ("Ann Bo 0,5\nBo Cy 1,5", ["Bo", "Cy", "1,5"]),
        ("1,2\n2,3", ["2", "3"]),
    ],
)
def test_spaces_separate_only_where_nothing_else_does(text, last):
    assert read_table(Upload("class.txt", text.encode()), 99, 99).iloc[-1].tolist() == last
