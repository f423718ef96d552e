"""Rows that hold nobody's answer: a tool's trials, added averages, and those not asked for."""

import re

import numpy as np
import pandas as pd

from elicit_weigh.model.reading.headings import heading_key, match_key
from elicit_weigh.model.reading.numbers import read_cells
from elicit_weigh.model.reading.reading import Reading, as_list
from elicit_weigh.model.reading.sheet import Sheet, letter, rows_named

SUMMARIES = {"total": "sum", "sum": "sum", "average": "mean", "mean": "mean", "median": "median"}


def leave_out_rows(reading: Reading) -> None:
    sheet, corrections = reading.sheet, reading.corrections
    unwanted = [int(row) for row in as_list(corrections.ignore_rows)]
    sheet.drop(sheet.body.index.isin(unwanted), "as you asked")
    _drop_trials(sheet)
    drop_summaries(sheet)
    for name, values in corrections.only.items():
        column, wanted = sheet.find(name)[0], {match_key(value) for value in as_list(values)}
        cells = sheet.body[column]
        kept = cells.isin([cell for cell in cells.unique() if match_key(cell) in wanted])
        sheet.drop(~kept.to_numpy(), f"by your choice of a value in column {letter(column)}")


def _drop_trials(sheet: Sheet) -> None:
    """A file of nothing but trials is a teacher's dry run, and keeps them."""
    for column, heading in (sheet.codes or sheet.headings).items():
        if sheet.tool and heading and re.fullmatch(sheet.tool.trials[0], match_key(heading)):
            trials = sheet.body[column].str.lower().str.fullmatch(sheet.tool.trials[1])
            if not trials.all():
                sheet.drop(trials.to_numpy(bool), "as a preview, a test or spam")


def drop_summaries(sheet: Sheet) -> None:
    """A last row called Average is left out only if it is one: it may be someone's nickname."""
    kinds = sheet.body.tail().map(lambda cell: SUMMARIES.get(heading_key(cell), "")).max(axis=1)
    kinds = kinds[kinds != ""]
    if len(kinds):
        others = sheet.body.drop(index=kinds.index)
        sums = [row for row in kinds.index if _sums_up(sheet.body.loc[row], others, kinds[row])]
        sheet.drop(sheet.body.index.isin(sums), "as a total or average of the rows above")
        if namesakes := kinds.index.difference(sums).tolist():
            sheet.notes.append(f"Counted, as no total or average: {rows_named(namesakes)}.")


def _sums_up(row: pd.Series, others: pd.DataFrame, kind: str) -> bool:
    """Whether most numbers in a row are what a spreadsheet would make of the other rows."""
    own, rest = read_cells(row), read_cells(others)
    has_details = (own.filled & ~own.is_number).sum() > 1  # a time or an address beside the label
    if has_details or len(others) < 2:
        return False
    midpoints = pd.DataFrame((rest.low + rest.high) / 2)
    points = midpoints.where(rest.low == rest.high)  # a formula skips ranges, which are text
    expected = np.array([midpoints.agg(kind), points.agg(kind)])
    # Either may be in percent, and the row may be rounded.
    misses = np.abs(np.multiply.outer([0.01, 1, 100], expected) - own.low)
    close = (misses <= np.where(own.low > 1, 0.51, 0.0051)).any(axis=(0, 1))
    return bool(close.sum() > own.is_number.sum() / 2)
