"""A survey file as rows below a header. Nothing here knows what a column is for."""

import re
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import pandas as pd

from elicit_weigh.model.reading.survey.cells import parse
from elicit_weigh.model.reading.survey.headings import QUALTRICS, Tool, known_as, tool_of
from elicit_weigh.model.reading.tables import Upload, as_grid, load, match_key, read_table

Source = str | Path | Upload | pd.DataFrame

MAX_ANSWERS = 2_000_000
MAX_CELLS = 10_000_000
LOOKED_UP = {"probability", "truth", "weight"}  # headings that mark a narrow table's header


@dataclass(eq=False)
class Sheet:
    """Rows and columns are known by their place in the file."""

    name: str
    headings: dict[int, str]
    body: pd.DataFrame
    tool: Tool | None = None
    codes: dict[int, str] = field(default_factory=dict)  # Qualtrics' Q1, above a question's text
    private: frozenset[int] = frozenset()  # columns whose headings may be people's names

    def label(self, column: int) -> str:
        """How a message points to a column."""
        heading = "" if column in self.private else self.headings[column]
        heading = heading if len(heading) <= 40 else f"{heading[:15]}…{heading[-24:]}"
        return f"{letter(column)} ({heading})" if heading else letter(column)

    def option(self, column: int) -> str:
        """How to name a column on the command line: a plain heading, or else its letter."""
        heading = self.headings[column]
        plain = column not in self.private and re.fullmatch(r"\w{1,30}", heading)
        names = [heading] * bool(plain) + [letter(column), span(column)]
        return next(name for name in names if self.find(name) == [column])

    def find(self, wanted: str) -> list[int]:
        """The columns meant by a heading, a heading with * for any text, a letter, or E:K."""
        key = match_key(wanted)
        pattern = ".*".join(map(re.escape, key.split("*")))
        names = [(c, match_key(name)) for c, name in (*self.headings.items(), *self.codes.items())]
        found = [c for c, name in names if name == key]
        found = found or [c for c, name in names if re.fullmatch(pattern, name)]
        if not found and (ends := re.fullmatch("([A-Z]{1,3})(?::([A-Z]{1,3}))?", wanted)):
            first, last = ((len(end), end) for end in (ends[1], ends[2] or ends[1]))
            found = [c for c in self.headings if first <= (len(letter(c)), letter(c)) <= last]
        if not found:
            raise ValueError(f"{self.name} has no column {wanted!r}: give its heading or letter")
        return sorted(set(found))


def letter(column: int) -> str:
    """A column's name in a spreadsheet."""
    before, last = divmod(column, 26)
    return (letter(before - 1) if before else "") + chr(ord("A") + last)


def span(column: int) -> str:
    """A column as `Sheet.find` knows it, even where headings are letters too."""
    return f"{letter(column)}:{letter(column)}"


def read_sheet(source: Source, name: str) -> Sheet:
    """Read a table and find its header. `name` serves for a DataFrame."""
    name, grid = _grid(source, name)
    row = 0 if isinstance(source, pd.DataFrame) else _header_row(grid)
    header, body = grid.iloc[row], grid.iloc[row + 1 :]
    if _holds_answers(header) and not isinstance(source, pd.DataFrame):
        raise ValueError(f"{name} starts with answers: add a header that names the columns")
    if row and header[header != ""].duplicated().any():  # low, high, low, high under merged cells
        above = grid.iloc[row - 1]
        spread = above.where(above != "").ffill().fillna("")
        header = header.mask(header.duplicated(keep=False), (spread + " " + header).str.strip())

    sheet = Sheet(name, dict(zip(grid.columns.to_numpy().tolist(), header, strict=True)), body)
    imports = body.head(2).map(lambda cell: cell[2:].startswith("ImportId")).any(axis=1)
    sheet.tool = QUALTRICS if imports.any() else tool_of(list(header))
    if sheet.tool is QUALTRICS:
        sheet.body = body.drop(index=imports.index[imports])
        _use_question_text(sheet)
    return sheet


def _use_question_text(sheet: Sheet) -> None:
    """Qualtrics puts a row of codes above the questions' text, unless someone deleted one."""
    if len(sheet.body) and not parse(sheet.body.iloc[0]).is_number.any():
        texts, sheet.body = sheet.body.iloc[0], sheet.body.iloc[1:]
        sheet.codes = sheet.headings
        alike = texts.duplicated(keep=False)
        sheet.headings = {
            column: f"{code} {texts[column]}".strip() if alike[column] else texts[column] or code
            for column, code in sheet.codes.items()
        }


def _grid(source: Source, name: str) -> tuple[str, pd.DataFrame]:
    if not isinstance(source, pd.DataFrame):
        file = load(source)
        return file.name, read_table(file, MAX_ANSWERS, MAX_CELLS)
    if source.count().sum() > MAX_CELLS:
        raise ValueError(f"{name} is past the limit of {MAX_CELLS:,} cells: use a part of it")
    if any(source.index.names) or not pd.api.types.is_integer_dtype(source.index):
        source = source.rename_axis(source.index.names if any(source.index.names) else "expert")
        source = source.reset_index()
    cells = np.vstack([source.columns.to_numpy(object), source.to_numpy(object)])
    rows, columns = np.indices(cells.shape, np.int32).reshape(2, -1)
    return name, as_grid(name, cells.ravel(), rows + 1, columns)


def _header_row(grid: pd.DataFrame) -> int:
    """The first of the fullest rows above the first row of answers. A title is shorter."""
    top = grid.head(50).iloc[:, min(1, grid.shape[1] - 1) :]  # a header's corner may be blank
    filled = (top != "").sum(axis=1).to_numpy()
    full = filled > filled.max() / 2
    last = int(np.append((parse(top).is_number.any(axis=1) & full)[:-1], True).argmax())
    if grid.shape[1] == 1:
        return max(last - 1, 0)
    if last and _holds_answers(grid.iloc[last]):
        last -= 1
    fullest = np.flatnonzero(filled[: last + 1] == filled[: last + 1].max()).tolist()
    named = [row for row in fullest if {known_as(c)[0] for c in grid.iloc[row]} & LOOKED_UP]
    return int((named or fullest)[0])


def _holds_answers(row: pd.Series) -> bool:
    """Whether a row has probabilities, other than questions numbered 1, 2, 3, and no heading."""
    typed = parse(row)
    numbers = typed.low[typed.high <= 100]
    counts = len(numbers) > 1 and (np.diff(numbers) == 1).all() and numbers[0] in (0, 1)
    return bool(typed.has_sign.any() or (len(numbers) and not counts)) and not any(
        known_as(c)[0] for c in row
    )
