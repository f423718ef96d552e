"""Which rows count, and each column's role: by the user's word first, and then by its heading."""

import re

import numpy as np
import pandas as pd

from elicit_weigh.model.checks import check_choice
from elicit_weigh.model.reading.doubts import odd_columns, raise_doubts
from elicit_weigh.model.reading.headings import (
    PEOPLE,
    heading_key,
    is_answer,
    match_key,
    split_part,
)
from elicit_weigh.model.reading.numbers import DATE, OUTCOMES, read_cells
from elicit_weigh.model.reading.people import real_names
from elicit_weigh.model.reading.reading import (
    NO_ANSWERS,
    NO_HEADING,
    VALUES,
    Corrections,
    Reading,
    as_list,
    find_all,
)
from elicit_weigh.model.reading.scale import SCALES, evident_scale
from elicit_weigh.model.reading.sheet import Sheet, letter, rows_named

BAND = r"(?i)(?:[<>≤≥]=?|under|over) ?\d+|\d+ ?\+"  # among ranges of age or income
ASKED, UNUSED, NO_QUESTION = "as you asked", "as not needed", "as not questions"
SUMMARIES = {"total": "sum", "sum": "sum", "average": "mean", "mean": "mean", "median": "median"}


def propose(sheet: Sheet, corrections: Corrections) -> Reading:
    """A reading to show. Where the table is not plain it has `doubts`, and gives no answers."""
    sheet = sheet.copy()
    chosen, kept = corrections.roles(sheet), find_all(sheet, corrections.keep)
    reading = Reading(sheet, corrections, chosen, kept)
    for column, role in chosen.items():
        reading.give(role, [column], ASKED)
    _leave_out_rows(sheet, corrections)
    _leave_out_bookkeeping(reading)
    _find_labels(reading)
    _find_answers(reading)
    _find_ranges(reading)
    _leave_out_unlike(reading)

    values = reading.columns(*VALUES)
    reading.scale = check_choice("scale", corrections.scale, SCALES)
    if reading.scale == "auto":
        reading.scale = evident_scale(sheet.typed(values), [sheet.headings[c] for c in values])
    raise_doubts(reading)
    return reading


def _free(reading: Reading, *meanings: str) -> list[int]:
    """The columns with no role yet; with `meanings`, those so headed, the likeliest first."""
    columns = reading.sheet.headed(*meanings) if meanings else reading.sheet.headings
    return [column for column in columns if column not in reading.roles]


def _offer(reading: Reading, role: str, columns: list[int]) -> None:
    """Give a role to the first of these, unless some column has it."""
    if not reading.columns(role):
        reading.give(role, columns[:1])


def _leave_out_bookkeeping(reading: Reading) -> None:
    sheet, tool = reading.sheet, reading.sheet.tool
    others, in_timings = set(sheet.headed("other")), False
    for column in _free(reading):
        names = [match_key(sheet.headings[column]), match_key(sheet.codes.get(column, ""))]
        in_timings |= bool(tool and names[0] and re.fullmatch(tool.timings, names[0]))
        is_tools = tool and any(re.fullmatch(tool.bookkeeping, name) for name in names)
        if (column in others or is_tools or in_timings) and column not in reading.kept:
            reading.give("ignore", [column], NO_QUESTION)


def _find_labels(reading: Reading) -> None:
    """The columns that say who answered what, and when. A tool's export has a row per person."""
    sheet = reading.sheet

    def count(column: int) -> int:
        return len(set(real_names(sheet.body[column].drop_duplicates())) - {""})

    # Of several name fields, the one that tells most people apart. One's own follows a tool's.
    halves = _free(reading, "first_name")[-1:] + _free(reading, "last_name")[-1:]
    fields = [halves, *([column] for column in _free(reading, "expert"))]
    names = max(fields[::-1], key=lambda columns: max(map(count, columns), default=0))
    if any(map(count, names)) and not reading.columns("expert"):
        reading.give("expert", names)
    _offer(reading, "id", [column for column in _free(reading, "id") if count(column)])
    _offer(reading, "timestamp", _free(reading, "timestamp"))
    _offer(reading, "round", _free(reading, "round"))
    if not sheet.tool:
        _offer(reading, "question", _free(reading, "question"))
    if reading.columns("question"):
        _offer(reading, "round", _free(reading, "wave"))
        _offer(reading, "truth", [c for c in _free(reading, "truth") if _holds_truths(reading, c)])
        reading.give("ignore", _free(reading, "truth"), "as not one truth for each question")
        reading.give("ignore", _free(reading, "question"), UNUSED)
    if not reading.columns("id") and (sheet.headed("probability") or reading.row_is == "person"):
        _offer(reading, "expert", _free(reading, "number"))
    reading.give("ignore", _free(reading, *PEOPLE, "number", "timestamp", "round"), UNUSED)


def _holds_truths(reading: Reading, column: int) -> bool:
    """An "outcome" may also be the option that a row is about, or the winner's name."""
    body = reading.sheet.body
    given = body[reading.sheet.typed([column]).filled[:, 0]]
    typed = read_cells([OUTCOMES.get(cell.lower(), cell) for cell in given[column].unique()])
    per_question = given.groupby(reading.columns("question"))[column].nunique()
    return bool(typed.in_range.any() and 2 * (per_question > 1).sum() < len(per_question))


def _find_answers(reading: Reading) -> None:
    sheet, free = reading.sheet, _free(reading)
    if reading.kept:
        reading.give("probability", [column for column in free if column in reading.kept])
        reading.give("ignore", _free(reading), ASKED)
        return
    typed = sheet.typed(free)
    good = typed.in_range & ~(typed.large & (reading.corrections.scale == "fraction"))
    good = good | typed.signed | ((typed.kind == DATE) & good.any(axis=0))
    n_good, n_filled = good.sum(axis=0), typed.filled.sum(axis=0)
    has_points = (typed.signed | (typed.low == typed.high)).any(axis=0)
    has_header = any(sheet.headings.values())
    for place, column in enumerate(free):
        are_bands = not has_points[place] and sheet.body[column].str.fullmatch(BAND).any()
        if not n_filled[place]:
            reading.give("ignore", [column], "as empty")
        elif has_header and not sheet.headings[column]:
            reading.give("ignore", [column], NO_HEADING)
        elif 2 * n_good[place] < n_filled[place] or are_bands:
            reading.give("ignore", [column], NO_ANSWERS)

    # A row per answer has one, and perhaps other facts about it.
    if reading.columns("question") and reading.columns("expert", "id"):
        named = [column for column in _free(reading) if is_answer(sheet.headings[column])]
        if reading.columns("probability"):  # only the ends of its range may join it
            named = [c for c in named if split_part(sheet.headings[c])[0] in ("lower", "upper")]
        if named or reading.columns(*VALUES):
            reading.give("ignore", [c for c in _free(reading) if c not in named], UNUSED)
    reading.give("probability", _free(reading))


def _find_ranges(reading: Reading) -> None:
    """Columns that differ only in a suffix, such as frog_min and frog_max."""
    by_stem: dict[str, dict[str, int]] = {}
    for column in np.setdiff1d(reading.columns("probability"), list(reading.chosen)).tolist():
        part, stem = split_part(reading.sheet.headings[column])
        by_stem.setdefault(match_key(stem), {})[part] = column
    if reading.row_is == "question":
        by_stem.pop("", None)  # Min and Max may be people
    for parts in by_stem.values():
        if "lower" in parts and "upper" in parts:
            reading.give("lower", [parts["lower"]])
            reading.give("upper", [parts["upper"]])
            reading.give("ignore", [parts["confidence"]] if "confidence" in parts else [], UNUSED)


def _leave_out_unlike(reading: Reading) -> None:
    """Once the user names some answers, columns that would only raise doubts do not block them."""
    if named := [column for column, role in reading.chosen.items() if role in VALUES]:
        proposed = reading.unconfirmed(*VALUES)
        own, others = reading.sheet.typed(named), reading.sheet.typed(proposed)
        large, fractional = others.large.any(axis=0), others.fractional.any(axis=0)
        clashes = large & ~fractional if own.fractional.any() else fractional & ~large
        is_open = reading.corrections.scale == "auto" and (own.fractional | own.large).any()
        unlike = np.compress(clashes & is_open, proposed).tolist() + odd_columns(reading)
        reading.give("ignore", unlike, "as unlike the answers that you named")


def _leave_out_rows(sheet: Sheet, corrections: Corrections) -> None:
    """Those that the user names, a tool's trials, and added averages."""
    unwanted = [int(row) for row in as_list(corrections.ignore_rows)]
    sheet.drop(sheet.body.index.isin(unwanted), "as you asked")
    for column, heading in (sheet.codes or sheet.headings).items():
        if sheet.tool and heading and re.fullmatch(sheet.tool.trials[0], match_key(heading)):
            trials = sheet.body[column].str.lower().str.fullmatch(sheet.tool.trials[1])
            if not trials.all():  # a file of nothing else is a teacher's dry run
                sheet.drop(trials.to_numpy(bool), "as a preview, a test or spam")
    drop_summaries(sheet)
    for name, values in corrections.only.items():
        column, wanted = sheet.find(name)[0], {match_key(value) for value in as_list(values)}
        cells = sheet.body[column]
        kept = cells.isin([cell for cell in cells.unique() if match_key(cell) in wanted])
        sheet.drop(~kept.to_numpy(), f"by your choice of a value in column {letter(column)}")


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
