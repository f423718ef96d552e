"""An XLSX workbook's cells, as its user saw them."""

import io
import re
import warnings
from collections.abc import Iterator
from typing import Any

import openpyxl

LITERAL = re.compile(r'"[^"]*"|\\.')  # text in a number format, which scales nothing
MOST_NAMED = 20


class UnsavedFormulas(Exception):
    """Formulas that a program wrote and no spreadsheet has worked out."""


def workbook_rows(name: str, content: bytes) -> Iterator[list[Any]]:
    """The rows of the first visible sheet that has a table, with "" for a blank."""
    try:
        with warnings.catch_warnings(action="ignore"):  # of styles and extensions, not of cells
            yield from _rows(content)
    except UnsavedFormulas as cells:
        cure = "open the file in a spreadsheet and save it again"
        raise ValueError(f"{name} has formulas with no saved value, in {cells}: {cure}") from None
    except Exception:  # openpyxl passes on whatever its ZIP and XML readers raise
        cure = "export it again, as XLSX or CSV"
        raise ValueError(f"{name} is damaged, or is no XLSX workbook: {cure}") from None


def _rows(content: bytes) -> Iterator[list[Any]]:
    book = openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=True)
    visible = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
    sheet = max(visible, key=lambda sheet: min(_width(sheet), 2))
    valueless = set()
    for row in sheet.iter_rows():
        valueless |= {cell.coordinate for cell in row if _is_valueless(cell)}
        yield [_as_shown(cell) for cell in row]

    if valueless:  # mostly blanks with a style, but only a second reading tells
        formulas = openpyxl.load_workbook(io.BytesIO(content), read_only=True)[sheet.title]
        formulas.reset_dimensions()
        cells = (cell for row in formulas.iter_rows() for cell in row if cell.data_type == "f")
        if unsaved := [cell.coordinate for cell in cells if cell.coordinate in valueless]:
            raise UnsavedFormulas(", ".join(unsaved[:MOST_NAMED]))


def _width(sheet: Any) -> int:
    sheet.reset_dimensions()  # some exporters declare them wrongly
    top = sheet.iter_rows(max_row=50, values_only=True)
    return max((len(row) - row.count(None) for row in top), default=0)


def _is_valueless(cell: Any) -> bool:
    return cell.value is None and cell.data_type == "n" and hasattr(cell, "coordinate")


def _as_shown(cell: Any) -> Any:
    """A cell formatted as 60% holds 0.6; keep the sign that the user saw."""
    if cell.value is None:
        return ""
    if isinstance(cell.value, bool):
        return str(cell.value)
    if isinstance(cell.value, int | float) and "%" in cell.number_format:
        factor = 100 if "%" in LITERAL.sub("", cell.number_format) else 1
        return f"{cell.value * factor:.12g}%"
    return cell.value
