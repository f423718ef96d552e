"""A user's file as text, and as TOML, where a mistake is named by its line."""

import io
import re
import tomllib
from pathlib import Path
from typing import Any, NamedTuple

import charset_normalizer

MAX_BYTES = 500_000_000
PLAIN_TEXT = "save it as plain text (UTF-8), from an editor such as Notepad or TextEdit"
DOCUMENTS = (b"PK\3\4", b"\xd0\xcf\x11\xe0", b"{\\rtf", b"%PDF")  # how their files begin

# By how the line looks. The first that fits is given.
CURES = {
    r"^[^\"]*\xa0": "it has a no-break space, as copied text often does: type its spaces again",
    r"^[^\"]*[“”„‘’]|^[^\"]*\"[^\"]*[“”]$": 'change the curly quotes to "straight quotes"',
    r"\\": "write a backslash twice (\\\\), or use /",
    r"=[^\"]*\d\s*%": "write a share as a number, such as 0.35 for 35%",
    r"=\s*[\d., ]+$": "write a number as 1000 or 0.35, and each name only once",
    r"": 'write each name = value once, with words in "straight quotes" and lists in [ ]',
}


class Upload(NamedTuple):
    """A file held in memory."""

    name: str
    content: bytes


def load(source: str | Path | Upload) -> Upload:
    if isinstance(source, Upload):
        return source
    path = Path(source)
    if not path.is_file():
        raise ValueError(f"there is no file {path}: check the name and the folder")
    if path.stat().st_size > MAX_BYTES:
        raise ValueError(f"{path.name} is larger than the limit of {MAX_BYTES // 10**6} MB")
    return Upload(path.name, path.read_bytes())


def decode(file: Upload, cure: str = "save it as CSV (UTF-8) or XLSX") -> str:
    readings = charset_normalizer.from_bytes(
        file.content, threshold=1, cp_isolation=["utf_8", "utf_16", "cp1252"]
    )
    # Valid UTF-8 is no accident, even where another reading looks more like a language.
    text = max(readings, key=lambda text: "utf_8" in text.could_be_from_charset, default=None)
    if text is None or "\0" in str(text):
        raise ValueError(f"{file.name} is not a text file: {cure}")
    return str(text)


def toml_text(file: Upload) -> str:
    if file.content.startswith(DOCUMENTS):
        raise ValueError(f"{file.name} is a Word file or another formatted document: {PLAIN_TEXT}")
    return io.StringIO(decode(file, PLAIN_TEXT), newline=None).read()


def read_toml(file: Upload) -> dict[str, Any]:
    text = toml_text(file)
    try:
        return tomllib.loads(text + "\n")  # so that a fault in the last line has a number
    except tomllib.TOMLDecodeError as error:
        place = re.search(r"at line (\d+)", str(error))
    if not place:
        raise ValueError(f'{file.name} is not valid TOML: a closing ", """ or ] is missing')
    line = text.split("\n")[int(place[1]) - 1].strip(" \t")
    cure = next(cure for sign, cure in CURES.items() if re.search(sign, line))
    raise ValueError(f"{file.name}, line {place[1]} ({line[:60]}) is not valid TOML: {cure}")
