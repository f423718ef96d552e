"""People who answered twice."""

import re

import numpy as np
import pandas as pd
from dateutil import parser

from elicit_weigh.model.reading.survey.cells import parse
from elicit_weigh.model.reading.survey.names import JOIN, identify_people, joined, number_names
from elicit_weigh.model.reading.survey.reading import VALUES, Reading
from elicit_weigh.model.reading.survey.rows import drop, parts_of

DAY_AND_MONTH = re.compile(r"(\d\d?)[-/.](\d\d?)[-/.]\d")
ZONES = {  # hours ahead of UTC
    **{"PST": -8, "PDT": -7, "MST": -7, "MDT": -6, "CST": -6, "CDT": -5, "EST": -5, "EDT": -4},
    **{"BST": 1, "CET": 1, "CEST": 2, "MEZ": 1, "MESZ": 2, "EET": 2, "EEST": 3},
}


def drop_repeats(reading: Reading) -> None:
    """Of rows with the same person and question, keep the latest by timestamp."""
    body, labels = reading.sheet.body, _labels(reading)
    labels = labels[labels.duplicated(keep=False)]
    typed = parse(body.loc[labels.index, reading.columns(*VALUES)])
    answered = ~typed.blank.all(axis=1)  # an empty form replaces nothing
    if not answered.any():
        return
    said = np.nan_to_num(np.hstack([typed.low, typed.high]), nan=-1)
    table = pd.DataFrame(index=labels.index)
    table["who"] = labels.groupby(list(labels.columns)).ngroup()
    table["said"] = np.unique(said, axis=0, return_inverse=True)[1]
    table = table.iloc[np.flatnonzero(answered)]

    # Dates such as 03/04 have two readings. Answers are in doubt unless all readings agree.
    latest = []
    for column in reading.columns("timestamp"):
        cells = body.loc[table.index, column]
        for day_first in _readings(body[column]):
            time = cells.map({text: _seconds(text, day_first) for text in cells.unique()})
            latest.append(table[~(time < time.groupby(table["who"]).transform("max"))])
    candidates = pd.concat(latest or [table])
    unclear = table["who"].map(candidates.groupby("who")["said"].nunique()) > 1
    reading.conflicts = table.index[unclear].tolist()
    replaced = table.index[~unclear].difference(candidates.drop_duplicates("who").index)
    drop(reading, body.index.isin(replaced), "Repeated answers count once, the latest. Left out")


def _labels(reading: Reading) -> pd.DataFrame:
    """For each row, all that says whose answer to what it is."""
    body = reading.sheet.body
    labels = pd.DataFrame(index=body.index)
    if reading.row_is != "question":
        labels["person"] = identify_people(reading)[1]
    for role in ("question", "round"):
        if columns := reading.columns(role):
            labels[role] = number_names(joined(body, columns, JOIN))[1]
    for column in reading.columns("part"):
        labels["part"] = parts_of(body[column])
    return labels


def _readings(timestamps: pd.Series) -> list[bool]:
    """Whether the day comes first: both possibilities, unless some date settles it."""
    dates = [match for text in timestamps.unique() if (match := DAY_AND_MONTH.match(text))]
    possible = [first for first in (True, False) if all(int(d[1 + first]) <= 12 for d in dates)]
    return possible if dates and possible else [True, False][not dates :]


def _seconds(text: str, day_first: bool) -> float:
    """A timestamp as a number that sorts; NaN if there is none to read."""
    if re.fullmatch(r"\d+([.,]\d+)?", text):
        return float(text.replace(",", "."))
    try:
        day_first = day_first and DAY_AND_MONTH.match(text) is not None
        text = re.sub(r"(GMT|UTC)(?=[-+])", "", text)  # or dateutil would reverse the sign
        moment = parser.parse(text, dayfirst=day_first, tzinfos=_zone)
        return moment.timestamp()
    except (ValueError, OverflowError):
        return np.nan


def _zone(name: str | None, offset: int | None) -> int:
    return offset or 3600 * ZONES.get(name or "", 0)
