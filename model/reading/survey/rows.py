"""Rows that hold nobody's answer: averages that someone added, and rows that were not asked for."""

import numpy as np
import pandas as pd

from elicit_weigh.agents.arrays import Bools
from elicit_weigh.model.reading.survey.cells import parse
from elicit_weigh.model.reading.survey.headings import split_part
from elicit_weigh.model.reading.survey.problems import rows_named
from elicit_weigh.model.reading.survey.reading import VALUES, Reading, as_list
from elicit_weigh.model.reading.survey.sheet import letter
from elicit_weigh.model.reading.tables import match_key

SUMMARIES = {"total": "sum", "sum": "sum", "average": "mean", "mean": "mean", "median": "median"}


def drop(reading: Reading, dropped: Bools, why: str) -> None:
    body = reading.sheet.body
    if dropped.any():
        reading.notes.append(f"{why}: {rows_named(body.index[dropped])}.")
        reading.sheet.body = body[~dropped]


def keep_only(reading: Reading) -> str:
    """Keep the rows that the user asked for, or say why that cannot be done."""
    sheet = reading.sheet
    for name, values in reading.corrections.only.items():
        column, wanted = sheet.find(name)[0], {match_key(value) for value in as_list(values)}
        cells = sheet.body[column]
        kept = cells.isin([cell for cell in cells.unique() if match_key(cell) in wanted]).to_numpy()
        if not kept.any():
            return f"has no row to keep: give --only a value that stands in column {letter(column)}"
        drop(reading, ~kept, "Left out, as you asked")
    return ""


def drop_other_parts(reading: Reading) -> None:
    for column in reading.columns("part"):
        other = ~np.isin(parts_of(reading.sheet.body[column]), VALUES)
        drop(reading, other, "Left out, as no lowest, best or highest estimate")


def parts_of(cells: pd.Series) -> pd.Series:
    return cells.map({cell: split_part(cell)[0] for cell in cells.unique()})


def drop_summaries(reading: Reading) -> None:
    """A last row called Average is left out only if it is one: it may be someone's nickname."""
    body = reading.sheet.body
    labels = (
        body.tail().map(lambda cell: SUMMARIES.get(match_key(cell).rstrip(":"), "")).max(axis=1)
    )
    labels = labels[labels != ""]
    others = body.drop(index=labels.index)
    sums = [row for row, kind in labels.items() if _sums_up(body.loc[[row]], others, kind)]
    drop(reading, body.index.isin(sums), "Left out, as a total or average of the rows above")
    if namesakes := labels.index.difference(sums).tolist():
        note = "Counted as a person, since its numbers are no total or average"
        reading.notes.append(f"{note}: {rows_named(namesakes)}.")


def drop_summary_columns(reading: Reading, chosen: list[int]) -> None:
    body, values = reading.sheet.body, reading.columns("probability")
    kinds = {c: SUMMARIES.get(match_key(reading.sheet.headings[c])) for c in values}
    others = [column for column in values if not kinds[column]]
    for column, kind in kinds.items():
        if kind and column not in chosen and _sums_up(body[[column]].T, body[others].T, kind):
            reading.roles[column], reading.reasons[column] = "ignore", "as a total or average"


def _sums_up(row: pd.DataFrame, others: pd.DataFrame, kind: str) -> bool:
    """Whether most numbers in a row are what a spreadsheet would make of the other rows."""
    own, rest = parse(row), parse(others)
    has_details = (~own.is_number & ~own.blank).sum() > 1  # a time or an address beside the label
    if has_details or len(others) < 2:
        return False
    midpoints = pd.DataFrame((rest.low + rest.high) / 2)
    points = midpoints.where(rest.low == rest.high)  # a formula skips ranges, which are text
    expected, given = np.array([midpoints.agg(kind), points.agg(kind)]), own.low[0]
    # Either may be in percent, and the row may be rounded.
    misses = np.abs(np.multiply.outer([0.01, 1, 100], expected) - given)
    close = (misses <= np.where(given > 1, 0.51, 0.0051)).any(axis=(0, 1))
    return bool(close.sum() > own.is_number.sum() / 2)
