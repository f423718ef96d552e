"""Reading TOML that people typed, with advice that fits each mistake."""

import io
import re
import tomllib
from typing import Any

from elicit_weigh.model.reading.tables import Upload, decode

PLAIN_TEXT = "save it as plain text (UTF-8), from an editor such as Notepad or TextEdit"
DOCUMENTS = (b"PK\3\4", b"\xd0\xcf\x11\xe0", b"{\\rtf", b"%PDF")  # how their files begin

# By what the parser says.
CURES_BY_FAULT = {
    "Cannot overwrite": "this name is already used above: keep one of the two",
    "Cannot declare": "this heading is already used above: give each its own name",
    "Unescaped '|Invalid hex": "write a backslash twice (\\\\), or use /",
    "Unclosed array": "a list needs commas between its items, and a closing ]",
}
# By how the line looks. The first that fits is given.
CURES_BY_LINE = {
    r"^```": "delete this line and its twin at the end, which were copied with the example",
    r"^[^\"]*\xa0": "it has a no-break space, as copied text often does: type its spaces again",
    r"^[^\"]*[“”„‘’]|^[^\"]*\"[^\"]*[“”][,\]]?$": 'change the curly quotes to "straight quotes"',
    r"^\[": 'write a heading as [name], or as [name."Any words"]',
    r"^[\w-]+\s*:": "write = after the name, and not a colon",
    r"^[\w-]+( [\w-]+)+\s*=": "a name has no spaces: join its words with _",
    r"^[^=]*$": 'write name = value, start a comment with #, or put long text between """ and """',
    r"=$": "give a value after the =",
    r"=[^\"]*\d\s*%": "write a share as a number, such as 0.35 for 35%",
    r"=\s*[1-9]\d*([, ]\d{3})+$": "write the number with no thousands mark, such as 1000",
    r"=\s*-?(\d+,|\.)\d+$": "write the number with a 0 and a point, such as 0.5",
    r"^[^\"]*\"[^\"]*$": 'close the text with ", or put text of several lines between """ and """',
    r"=\s*\".*\".*\"": 'put text that holds quotation marks between """ and """',
    r"=\s*\[?\s*[^\W\d]": 'put words in "straight quotes"',
    r"": 'write one name = value on a line, with words in "straight quotes" and lists in [ ]',
}


def toml_text(file: Upload) -> str:
    if file.content.startswith(DOCUMENTS):
        raise ValueError(f"{file.name} is a Word file or another formatted document: {PLAIN_TEXT}")
    return io.StringIO(decode(file, PLAIN_TEXT), newline=None).read()


def read_toml(file: Upload) -> dict[str, Any]:
    text = toml_text(file)
    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        lines = text.rstrip().split("\n")
        number, cure = _diagnose(str(error), lines)
    quoted = lines[number - 1].strip()[:60]
    raise ValueError(f"{file.name}, line {number} ({quoted}) is not valid TOML: {cure}")


def _diagnose(fault: str, lines: list[str]) -> tuple[int, str]:
    """The number of the line to mend, and how."""
    place = re.search(r"at line (\d+)", fault)
    number = min(int(place[1]), len(lines)) if place else len(lines)
    if opened := _unclosed_text(lines, number):
        return opened, 'the text that starts here needs """ at its end'
    line = lines[number - 1].strip(" \t")
    cures = [cure for sign, cure in CURES_BY_FAULT.items() if re.search(sign, fault)]
    cures += [cure for sign, cure in CURES_BY_LINE.items() if re.search(sign, line)]
    return number, cures[0]


def _unclosed_text(lines: list[str], faulty: int) -> int | None:
    """Where a long text starts that runs on into the next one, or to the end of the file."""
    opened = None
    for number, line in enumerate(lines, 1):
        if opened and re.match(r'\s*\w+\s*=\s*"""', line):
            break
        if line.count('"""') % 2:
            opened = None if opened else number
    return opened if opened and opened <= faulty and "=" in lines[opened - 1] else None
