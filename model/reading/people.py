"""Who gave each row, whatever the spelling or the order, and which rows repeat others."""

import re

import numpy as np
import pandas as pd
from dateutil import parser

from elicit_weigh.agents.arrays import Bools, Ints
from elicit_weigh.model.phrases import natural_order
from elicit_weigh.model.reading.cures import Cure
from elicit_weigh.model.reading.headings import PEOPLE, known_as, match_key
from elicit_weigh.model.reading.numbers import read_number
from elicit_weigh.model.reading.reading import VALUES, Reading
from elicit_weigh.model.reading.sheet import rows_named

NOBODY = re.compile(r"\W*(anon|an[oó]n[iy]m(ous|e|o)?|anoniem|匿名|n/a|none|[-–—?.])\W*", re.I)
JOIN = " / "  # between the parts of a question's name
DAY_AND_MONTH = re.compile(r"(\d\d?)[-/.](\d\d?)[-/.]\d")
ZONES = {  # hours ahead of UTC
    **{"PST": -8, "PDT": -7, "MST": -7, "MDT": -6, "CST": -6, "CDT": -5, "EST": -5, "EDT": -4},
    **{"BST": 1, "CET": 1, "CEST": 2, "MEZ": 1, "MESZ": 2, "EET": 2, "EEST": 3},
}


def real_names(cells: pd.Series) -> pd.Series:
    """Blank where a tool or a person wrote "anonymous" or the like."""
    return cells.mask(cells.isin([cell for cell in cells.unique() if NOBODY.fullmatch(cell)]), "")


def joined(body: pd.DataFrame, columns: list[int], between: str = JOIN) -> pd.Series:
    """The filled cells of each row's columns, as one name."""
    if len(columns) == 1:
        return body[columns[0]]
    if not columns:
        return pd.Series("", body.index, dtype=object)
    names = [between.join(filter(None, row)) for row in body[columns].to_numpy()]
    return pd.Series(names, body.index, dtype=object)


def identify_people(reading: Reading) -> tuple[list[str], Ints]:
    """Everyone's name, and who gave each row. An address or a number tells namesakes apart."""
    body, headings = reading.sheet.body, reading.sheet.headings
    parts = sorted(reading.columns("expert"), key=lambda c: known_as(headings[c])[0] == "last_name")
    names, ids = joined(body, parts, " "), real_names(joined(body, reading.columns("id"), " "))
    if reading.row_is == "person":
        names = real_names(names)
        ids = ids.mask((ids.str.strip("0") == "") & (names != ""), "")  # 0 for "I have none"
    if addresses := [cell for cell in ids.unique() if "@" in cell]:  # they stay out of the results
        ids = ids.where(ids.isin(addresses), "")
    elif reading.columns("id"):
        names = names.mask(names == "", ids)

    spellings, name = number_names(names)
    has_id = ids.to_numpy() != ""
    who = name.astype(np.int64)
    who[has_id] = len(spellings) + number_names(ids[has_id])[1]
    nameless = (names.to_numpy() == "") & ~has_id
    if nameless.any():  # numbered by what they said, not by row
        typed = reading.sheet.typed(reading.columns(*VALUES))
        order = np.lexsort(np.hstack([typed.low, typed.high])[nameless].T[::-1]).argsort()
        who[nameless] = who.max() + 1 + order
    who = pd.factorize(who, sort=True)[0]

    shown = pd.Series(spellings, dtype=object)[pd.Series(name).groupby(who).max()]
    shown = shown.replace("", "Respondent").reset_index(drop=True)
    numbers = (shown.groupby(shown).cumcount() + 1).astype(str)
    return shown.mask(shown.duplicated(keep=False), shown + " " + numbers).tolist(), who


def number_names(cells: pd.Series, sort: bool = True) -> tuple[list[str], Ints]:
    """The distinct names, in natural order or else in the file's, and each cell's place there."""
    codes, distinct = pd.factorize(cells.to_numpy())
    keys = [match_key(name) for name in distinct]
    usual: dict[str, str] = {}  # the most common spelling of each name
    counts = np.bincount(codes, minlength=len(keys))
    for _, name, key in sorted(zip(-counts, distinct, keys, strict=True)):
        usual.setdefault(key, name)
    order = list(dict.fromkeys(keys))
    if sort:
        order.sort(key=natural_order)
    place = {key: number for number, key in enumerate(order)}
    return [usual[key] for key in order], np.array([place[key] for key in keys], int)[codes]


def outdated(reading: Reading, groups: Ints, answered: Bools) -> Bools:
    """The rows that a later one of their group replaces, and those with no clear latest."""
    sheet, who, times = reading.sheet, reading.columns("expert", "id"), reading.columns("timestamp")
    replaced, unclear = _repeats(reading, groups, answered)
    by_name = reading.row_is == "person" and not reading.columns("id")
    if replaced.any():
        same = {"person": "name" if by_name else "person", "answer": "person and question"}
        note = (
            f"Rows with the same {same.get(reading.row_is, 'question')} are merged, and only the "
            f"latest counts. Left out: {rows_named(sheet.body.index[replaced])}."
        )
        namesakes = " If these are namesakes, leave out the column of names."
        sheet.notes.insert(0, note + namesakes * by_name)
    if times:
        sheet.flag(times, unclear, "does not show which of two answers is the latest")
    else:
        column = (who or reading.columns("question"))[:1]
        sheet.flag(column, unclear, "stands twice, with different answers")
    if unclear.any() and reading.row_is == "person":
        names = {"ignore": sheet.options(sheet.headed(*PEOPLE, "number") or who)}
        sheet.cures.append(Cure("If each row is another person", names))
    return replaced | unclear


def _repeats(reading: Reading, groups: Ints, answered: Bools) -> tuple[Bools, Bools]:
    body, typed = reading.sheet.body, reading.sheet.typed(reading.columns(*VALUES))
    table = pd.DataFrame({"group": groups})[answered]  # an empty form replaces nothing
    table = table[table.duplicated(keep=False)]
    said = np.nan_to_num(np.hstack([typed.low[table.index], typed.high[table.index]]), nan=-1)
    table["said"] = np.unique(said, axis=0, return_inverse=True)[1]

    # Dates such as 03/04 have two readings. Answers are in doubt unless all readings agree.
    latest = []
    for column in reading.columns("timestamp") if len(table) else []:
        cells = pd.Series(body[column].to_numpy()[table.index], table.index)
        for day_first in _day_first(body[column]):
            time = cells.map({text: _seconds(text, day_first) for text in cells.unique()})
            latest.append(table[~(time < time.groupby(table["group"]).transform("max"))])
    candidates = pd.concat(latest or [table])
    unclear = table["group"].map(candidates.groupby("group")["said"].nunique()) > 1
    replaced = table.index[~unclear].difference(candidates.drop_duplicates("group").index)
    places = np.arange(len(body))
    return np.isin(places, replaced), np.isin(places, table.index[unclear])


def _day_first(timestamps: pd.Series) -> list[bool]:
    """Whether the day comes first: both possibilities, unless some date settles it."""
    dates = [match for text in timestamps.unique() if (match := DAY_AND_MONTH.match(text))]
    if not dates:
        return [False]
    possible = [first for first in (True, False) if all(int(d[1 + first]) <= 12 for d in dates)]
    return possible or [True, False]


def _seconds(text: str, day_first: bool) -> float:
    """A timestamp as a number that sorts; NaN if there is none to read."""
    if re.fullmatch(r"[\d.,]+", text) and not np.isnan(number := read_number(text)):
        return number
    try:
        day_first = day_first and DAY_AND_MONTH.match(text) is not None
        text = re.sub(r"(GMT|UTC)(?=[-+])", "", text)  # or dateutil would reverse the sign
        return parser.parse(text, dayfirst=day_first, tzinfos=_zone).timestamp()
    except (ValueError, OverflowError):
        return np.nan


def _zone(name: str | None, offset: int | None) -> int:
    return offset or 3600 * ZONES.get(name or "", 0)
