"""Finding the header of a table of answers, truths or weights."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from elicit_weigh.model.reading.files import load
from elicit_weigh.model.reading.headings import QUALTRICS, is_answer, known_as, tool_of
from elicit_weigh.model.reading.numbers import OUTCOMES, read_cells
from elicit_weigh.model.reading.sheet import Sheet, Source, rows_named
from elicit_weigh.model.reading.tables import as_grid, open_grid

MAX_ANSWERS = 2_000_000
MAX_CELLS = 10_000_000


def read_sheet(
    source: Source,
    name: str = "the answers",
    sheet: str | None = None,
    header_row: int | None = None,
    needs: Sequence[set[str]] = (),
    limits: tuple[int, int] = (MAX_ANSWERS, MAX_CELLS),
    **options: str,
) -> Sheet:
    """A file's table, or a DataFrame called `name`. The `options` are those of `open_grid`.

    The header is the fullest row with a heading of each kind that the table `needs`. With no
    header, or a `header_row` of 0, headings are blank.
    """
    if isinstance(source, pd.DataFrame):
        return _below_header(name, _grid_of(source, name), 1, [])

    def fits(row: Any) -> bool:
        return bool(needs) and all(kind & {known_as(cell)[0] for cell in row} for kind in needs)

    file = load(source)
    grid, notes = open_grid(file, limits, fits if needs else tool_of, sheet, **options)
    if header_row and header_row not in grid.index:
        raise ValueError(f"{file.name} has nothing in row {header_row}, so that is no header")
    if header_row is None:
        rows = [row for row in grid.index[:50] if fits(grid.loc[row])]  # "Weights" may be a title
        header_row = max(rows, key=lambda row: sum(map(bool, grid.loc[row])), default=None)
    if header_row is not None:
        return _below_header(file.name, grid, header_row, notes)
    row = grid.index[_header_place(grid)]
    return _below_header(file.name, grid, row, notes, not _holds_answers(grid.loc[row]))


def _below_header(
    name: str, grid: pd.DataFrame, row: int, notes: list[str], has_header: bool = True
) -> Sheet:
    """The table that starts in this row."""
    above, body = grid[grid.index < row], grid[grid.index >= row]
    header = pd.Series("", grid.columns, dtype=object)
    if has_header and row in grid.index:
        header, body = body.iloc[0], body.iloc[1:]
    repeated = header.duplicated(keep=False) & (header != "")
    if len(above) and repeated.any():  # low, high, low, high under merged cells
        merged = above.iloc[-1].replace("", None).ffill()
        header = header.mask(repeated & merged.notna(), merged.fillna("") + " - " + header)
    elif len(above):
        notes = [*notes, f"Left out of {name}, as a title: {rows_named(above.index)}."]
    used = (header != "").to_numpy() | body.to_numpy().any(axis=0).astype(bool)
    headings = dict(zip(grid.columns.to_numpy()[used].tolist(), header[used], strict=True))
    sheet = Sheet(name, headings, body.loc[:, used], notes)

    imports = body.head(2).map(lambda cell: cell[2:].startswith("ImportId")).any(axis=1)
    sheet.tool = QUALTRICS if imports.any() else tool_of(list(headings.values()))
    if sheet.tool is QUALTRICS:
        sheet.drop(body.index.isin(imports.index[imports]))
        _use_question_text(sheet)
    return sheet


def _use_question_text(sheet: Sheet) -> None:
    """Qualtrics puts a row of codes above the questions' text, unless someone deleted one."""
    if len(sheet.body) and not read_cells(sheet.body.iloc[0]).is_number.any():
        texts, sheet.body = sheet.body.iloc[0], sheet.body.iloc[1:]
        sheet.codes = sheet.headings
        alike = texts.duplicated(keep=False)
        sheet.headings = {
            column: f"{code} {texts[column]}".strip() if alike[column] else texts[column] or code
            for column, code in sheet.codes.items()
        }


def _grid_of(table: pd.DataFrame, name: str) -> pd.DataFrame:
    if table.count().sum() > MAX_CELLS:
        raise ValueError(f"{name} is past the limit of {MAX_CELLS:,} cells: use a part of it")
    if any(table.index.names) or not pd.api.types.is_integer_dtype(table.index):
        table = table.rename_axis(table.index.names if any(table.index.names) else "expert")
        table = table.reset_index()
    cells = np.vstack([table.columns.to_numpy(object), table.to_numpy(object)])
    rows, columns = np.indices(cells.shape, np.int32).reshape(2, -1)
    return as_grid(name, cells.ravel(), rows + 1, columns)


def _header_place(grid: pd.DataFrame) -> int:
    """The first of the fullest rows above the first row of numbers. A title is shorter."""
    grid = grid.head(50)
    top = grid.iloc[:, min(1, grid.shape[1] - 1) :]  # a header's corner may be blank
    filled = (top != "").sum(axis=1).to_numpy()
    has_numbers = read_cells(top).is_number.any(axis=1) & (filled > filled.max() / 2)
    last = int(np.append(has_numbers[:-1], True).argmax())
    if grid.shape[1] == 1:
        return max(last - 1, 0)
    if last and _holds_answers(grid.iloc[last]):
        last -= 1
    fullest = [row for row in range(last + 1) if filled[row] == filled[: last + 1].max()]
    return max(fullest, key=lambda row: any(map(is_answer, grid.to_numpy()[row])))


def _holds_answers(row: pd.Series) -> bool:
    """Whether a row has probabilities, other than questions numbered 1, 2, 3, and no heading."""
    if any(known_as(cell)[0] for cell in row):
        return False
    typed = read_cells([OUTCOMES.get(cell.lower(), cell) for cell in row])
    numbers = typed.low[typed.in_range]
    counts = len(numbers) > 1 and (np.diff(numbers) == 1).all() and numbers[0] in (0, 1)
    return bool(typed.signed.any() or (len(numbers) and not counts))
