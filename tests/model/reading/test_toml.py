"""A mistake in a TOML file is named by its line, with advice that fits it."""

import pytest

from elicit_weigh.model.reading.tables import Upload
from elicit_weigh.model.reading.toml import read_toml


@pytest.mark.parametrize(
    ("mistake", "advice"),
    [
        ("title = “Juries”", "curly quotes"),
        ('title = "Juries”', "curly quotes"),
        ("[settings.“Big”]", "curly quotes"),
        ("rule = plurality", 'words in "straight quotes"'),
        ("rules = [linear, median]", 'words in "straight quotes"'),
        ("share = 0,5", "a point"),
        ("share = .5", "a point"),
        ("share = 35%", "0.35 for 35%"),
        ("experts = 1,000", "no thousands mark"),
        ("experts = 1 000", "no thousands mark"),
        ("experts =", "give a value"),
        ("experts: 5", "not a colon"),
        ("mean competency = 0.5", "join its words"),
        ("first = 2", "already used"),
        ("[settings.Big panel]", "write a heading"),
        ('title = "Juries', "close the text"),
        ('title = "The “wise” crowd', "close the text"),
        ('title = "The "wise" crowd"', "holds quotation marks"),
        ('title = """Juries', 'needs """ at its end'),
        ('title = """Juries\nnext = """\nText"""', 'needs """ at its end'),
        ('file = "C:\\Users\\me"', "backslash"),
        ('choices = ["a" "b"]', "commas"),
        ("```toml", "delete this line"),
        ("experts =\xa05", "no-break space"),
        ("\xa0experts = 5", "no-break space"),
        ("A stray remark", "start a comment"),
        ("sizes = 1, 2, 3", r"lists in \[ \]"),
    ],
)
def test_advice_fits_the_mistake(mistake, advice):
    text = f"first = 1\r\n\r\n{mistake}\r\nlast = 2\r\n"
    with pytest.raises(ValueError, match=rf"mine.toml, line 3 \(.*TOML: .*{advice}"):
        read_toml(Upload("mine.toml", text.encode()))


@pytest.mark.parametrize("content", [b"PK\3\4\0\0", b"{\\rtf1 title}", b"\x89PNG\0\0\0\xff\x81"])
def test_a_document_is_told_to_become_plain_text(content):
    with pytest.raises(ValueError, match="save it as plain text"):
        read_toml(Upload("mine.docx", content))
