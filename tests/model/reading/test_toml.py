"""A mistake in a TOML file is named by its line, with advice that fits it."""

import re

import pytest

from elicit_weigh.model.reading.files import Upload, read_toml


@pytest.mark.parametrize(
    ("mistake", "advice"),
    [
        ("title = “Juries”", "curly"),
        ('title = "Juries”', "curly"),
        ("rule = plurality", "straight quotes"),
        ("share = 0,5", "0.35"),
        ("share = 35%", "0.35"),
        ("experts = 1,000", "1000"),
        ("experts =\xa05", "no-break"),
        ("first = 2", "once"),
        ("experts: 5", "name = value"),
        ('file = "C:\\Users\\me"', "backslash"),
    ],
)
def test_a_mistake_is_named_by_its_line_and_entry(mistake, advice):
    for rest in ("\r\nlast = 2\r\n", ""):
        with pytest.raises(ValueError, match=rf"line 3 \({re.escape(mistake)}\).*{advice}"):
            read_toml(Upload("mine.toml", f"first = 1\r\n\r\n{mistake}{rest}".encode()))


def test_a_text_that_never_ends():
    with pytest.raises(ValueError, match="closing"):
        read_toml(Upload("mine.toml", b'title = """Juries\nlast = 2\n'))


@pytest.mark.parametrize("content", [b"PK\3\4\0\0", b"{\\rtf1 title}", b"\x89PNG\0\0\0\xff\x81"])
def test_a_document_is_told_to_become_plain_text(content):
    with pytest.raises(ValueError, match="save it as plain text"):
        read_toml(Upload("mine.docx", content))
