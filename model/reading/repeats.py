"""Rows that give the same person's answer to the same question."""

import re

import numpy as np
import pandas as pd
from dateutil import parser

from elicit_weigh.agents.arrays import Bools, Ints
from elicit_weigh.model.reading.numbers import read_number
from elicit_weigh.model.reading.reading import VALUES, Reading

DAY_AND_MONTH = re.compile(r"(\d\d?)[-/.](\d\d?)[-/.]\d")
ZONES = {  # hours ahead of UTC
    **{"PST": -8, "PDT": -7, "MST": -7, "MDT": -6, "CST": -6, "CDT": -5, "EST": -5, "EDT": -4},
    **{"BST": 1, "CET": 1, "CEST": 2, "MEZ": 1, "MESZ": 2, "EET": 2, "EEST": 3},
}


def find_repeats(reading: Reading, groups: Ints, usable: Bools) -> tuple[Bools, Bools]:
    """The rows that a later one of their group replaces, and those with no clear latest."""
    body, typed = reading.sheet.body, reading.sheet.typed(reading.columns(*VALUES))
    table = pd.DataFrame({"group": groups})
    table = table[usable & typed.filled.any(axis=1)]  # an empty form replaces nothing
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
