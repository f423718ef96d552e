"""A user's file as text, and as a grid of cells, however it was saved."""

import csv
import io
import itertools
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

import charset_normalizer
import numpy as np
import pandas as pd
from numpy.typing import NDArray

from elicit_weigh.agents.arrays import Ints

MAX_BYTES = 500_000_000
MAX_GRID = 50_000_000  # cells held in memory, with the blanks between them
HEADER_ROWS = 100  # allowed beyond a limit on rows
BATCH = 500  # rows
SEPARATORS = "\t;,| "
# A decimal comma, a spaced % sign or range, networkx's {attributes}, or a comment.
WITHIN_A_CELL = re.compile(r"(?<=\d)(,(?=\d)| %| (?:[-–]|to) (?=\d))|\{.*\}|^[#%] .*", re.MULTILINE)
INVISIBLE = re.compile("[\\x00-\\x1f\\x7f-\\x9f\\u200b\\ufeff]")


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


def read_table(
    name: str, lines: Iterable[list[Any]], max_rows: int, max_cells: int
) -> pd.DataFrame:
    """Every cell as trimmed text, with "" for a blank, and without empty rows or columns.

    Rows are numbered from 1 and columns from 0, as they stand in the file. Only rows and cells
    with content count towards the limits.
    """
    lines, parts = iter(lines), []
    n_lines = n_rows = n_cells = 0
    while batch := list(itertools.islice(lines, BATCH)):
        widths = np.fromiter(map(len, batch), int)
        cells = np.fromiter(itertools.chain.from_iterable(batch), object)
        filled = np.flatnonzero(cells != "")
        rows = np.arange(len(batch)).repeat(widths)[filled]
        columns = filled - (widths.cumsum() - widths)[rows]
        parts.append((cells[filled], rows + n_lines + 1, columns))
        n_lines += len(batch)
        n_rows += len(set(rows.tolist()))
        n_cells += len(filled)
        if n_rows > max_rows + HEADER_ROWS or n_cells > max_cells:
            limit = f"{max_rows:,} rows or {max_cells:,} cells"
            raise ValueError(f"{name} is past the limit of {limit}: use a part of it")
    if not parts:
        raise ValueError(f"{name} is empty")
    return as_grid(name, *map(np.concatenate, zip(*parts, strict=True)))


def as_grid(name: str, cells: NDArray[Any], rows: Ints, columns: Ints) -> pd.DataFrame:
    """Cells at the given places as trimmed text, without the rows and columns that are empty."""
    codes, distinct = pd.factorize(cells)
    texts = np.array([*map(_cell_text, distinct), ""], dtype=object)  # code −1 is a missing cell
    filled = (texts != "")[codes]
    if not filled.any():
        raise ValueError(f"{name} is empty")
    row, kept_rows = pd.factorize(rows[filled], sort=True)
    column, kept_columns = pd.factorize(columns[filled], sort=True)
    if len(kept_rows) * len(kept_columns) > MAX_GRID:
        raise ValueError(f"{name} spreads over more than {MAX_GRID:,} cells: use a part of it")
    grid = np.full((len(kept_rows), len(kept_columns)), "", dtype=object)
    grid[row, column] = texts[codes[filled]]
    return pd.DataFrame(grid, kept_rows.astype(int), kept_columns.astype(int), dtype=object)


def match_key(name: str) -> str:
    """What two spellings of one name share: case, spacing and a final stop do not matter."""
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split()).rstrip(".?") or name


def heading_key(heading: str) -> str:
    """A heading's letters and digits, in lower case."""
    return re.sub(r"[\W_]", "", heading.lower())


def _cell_text(value: Any) -> str:
    if isinstance(value, str) and " " not in value and value.isprintable():
        return value
    if isinstance(value, float):
        return f"{value:.15g}"
    text = " ".join(str(value).split())
    return text if text.isprintable() else INVISIBLE.sub("", text)


def text_rows(file: Upload, separators: str = SEPARATORS) -> Iterator[list[str]]:
    text = decode(file)
    # Strict reading refuses a stray quotation mark, which would swallow the rows after it.
    reader = _rows(text, _separator(text[:100_000], separators), strict=True)
    line = 1
    try:
        for row in reader:
            yield row
            line = reader.line_num + 1
    except csv.Error:
        problem = 'quotation marks (") must enclose a whole cell: add or remove one'
        raise ValueError(f"{file.name}, line {line}: {problem}") from None


def _rows(text: str, separator: str, strict: bool = False) -> Any:
    lines = io.StringIO(text, newline=None)
    return csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict)


def _separator(start: str, separators: str) -> str:
    """The sign that splits most rows alike. Names hold spaces, so those come last."""

    def widths(text: str, separator: str) -> list[int]:
        return [len(row) for row in itertools.islice(_rows(text, separator), 200) if row]

    def fit(text: str, separator: str) -> int:
        return max(Counter(n for n in widths(text, separator) if n > 1).values(), default=0)

    best = max(separators.strip(" ") or " ", key=lambda separator: fit(start, separator))
    plain = WITHIN_A_CELL.sub("", start)
    spaced = [width > 1 for width in widths(plain, " ")]
    is_alone = not fit(plain, best) or fit(plain, " ") > 4 * fit(start, best)
    if " " in separators and is_alone and 2 * sum(spaced) > len(spaced):
        return " "
    return best
