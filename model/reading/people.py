"""Telling people and questions apart, whatever the spelling or the order of the rows."""

import re

import numpy as np
import pandas as pd

from elicit_weigh.agents.arrays import Ints
from elicit_weigh.model.reading.headings import known_as, match_key
from elicit_weigh.model.reading.reading import VALUES, Reading

NOBODY = re.compile(r"\W*(anon|an[oó]n[iy]m(ous|e|o)?|anoniem|匿名|n/a|none|[-–—?.])\W*", re.I)
JOIN = " / "  # between the parts of a question's name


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
        order.sort(key=lambda key: (re.sub(r"\d+", lambda digits: digits[0].zfill(12), key), key))
    place = {key: number for number, key in enumerate(order)}
    return [usual[key] for key in order], np.array([place[key] for key in keys], int)[codes]
