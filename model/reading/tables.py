"""Reading users' files: CSV, TSV or XLSX as a grid of text, however it was saved."""

import csv
import io
import itertools
import re
import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import charset_normalizer
import numpy as np
import pandas as pd
from numpy.typing import NDArray

from elicit_weigh.agents.arrays import Ints
from elicit_weigh.model.reading.workbooks import workbook_rows

MAX_BYTES = 500_000_000
MAX_GRID = 50_000_000  # cells held in memory, with the blanks between them
HEADER_ROWS = 100  # allowed beyond a limit on rows
WEIGHT = "a number, 0 or more, with no thousands mark (write 1500 or 1.5)"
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
    file: Upload, max_rows: int, max_cells: int, separators: str = "\t;,|"
) -> pd.DataFrame:
    """Every cell as trimmed text, with "" for a blank, and without empty rows or columns.

    Rows are numbered from 1 and columns from 0, as they stand in the file. Only rows and cells
    with content count towards the limits.
    """
    is_workbook = file.content.startswith(b"PK\3\4")
    cells: list[Any] = []
    widths: list[int] = []
    columns: list[int] = []
    n_rows = 0
    for line in workbook_rows(*file) if is_workbook else _text_rows(file, separators):
        filled: Sequence[int] = range(len(line))
        if "" in line:
            filled = [column for column in filled if line[column] != ""]
            line = [line[column] for column in filled]
        cells += line
        widths.append(len(line))
        columns += filled
        n_rows += bool(line)
        if n_rows > max_rows + HEADER_ROWS or len(cells) > max_cells:
            limit = f"{max_rows:,} rows or {max_cells:,} cells"
            raise ValueError(f"{file.name} is past the limit of {limit}: use a part of it")
    rows = np.arange(1, len(widths) + 1, dtype=np.int32).repeat(widths)
    return as_grid(file.name, np.array(cells, dtype=object), rows, np.array(columns, np.int32))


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


def parse_weights(cells: pd.Series) -> pd.Series:
    """Numbers that are finite and 0 or more; NaN for anything else, or for the likes of 1,500."""
    cells = cells.str.normalize("NFKC")
    decimal_commas = bool(cells.str.contains(",", regex=False).any())
    grouped = cells.str.fullmatch(r"[1-9]\d{0,2}[.,]\d{3}").astype(bool) & decimal_commas
    numbers = pd.to_numeric(cells.str.replace(",", ".").str.rstrip("% "), errors="coerce")
    numbers = numbers.mask(cells.str.endswith("%").astype(bool), numbers / 100)
    return numbers.where(numbers.between(0, np.inf, "left") & ~grouped)


def heading_key(heading: str) -> str:
    """A heading's letters and digits, in lower case."""
    return re.sub(r"[\W_]", "", heading.lower())


def _cell_text(value: Any) -> str:
    if isinstance(value, float):
        return f"{value:.15g}"
    text = " ".join(str(value).split())
    return text if text.isprintable() else INVISIBLE.sub("", text)


def _text_rows(file: Upload, separators: str) -> Iterator[list[str]]:
    text = decode(file)

    def rows(separator: str, text: str, strict: bool = False) -> Any:
        lines = io.StringIO(text, newline=None)
        return csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict)

    def fit(separator: str) -> float:
        """How many of the first rows it splits into the same number of cells, two or more."""
        first = itertools.islice(rows(separator, text[:100_000]), 200)
        widths = Counter(len(row) for row in first if len(row) > 1)
        # Names hold spaces, so those separate only where nothing else does.
        return max(widths.values(), default=0) / (4 if separator == " " else 1)

    # Strict reading refuses a stray quotation mark, which would swallow the rows after it.
    reader = rows(max(separators, key=fit), text, strict=True)
    line = 1
    try:
        for row in reader:
            yield row
            line = reader.line_num + 1
    except csv.Error:
        problem = 'quotation marks (") must enclose a whole cell: add or remove one'
        raise ValueError(f"{file.name}, line {line}: {problem}") from None
