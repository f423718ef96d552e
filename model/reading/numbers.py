"""Numbers as people type them: one by one, as probabilities and ranges, and as weights."""

import math
import re
import unicodedata
from typing import Any

import numpy as np
import pandas as pd

from elicit_weigh.agents.arrays import Bools, Floats

DIGITS = r"(?:\d+(?:[.,]\d*)?|[.,]\d+)(?:e[-+]?\d{1,3})?"
SIGN = r" ?(?:%|percent|per cent)"
DASH = r" ?(?:[-‐‑‒–—−~]|to|\.\.) ?"
END = rf"({DIGITS})(?:{SIGN})?"
POINT = re.compile(rf"([-+]?{DIGITS})(?:{SIGN})?")
RANGE = re.compile(rf"{END}{DASH}{END}")
BRACKETS = re.compile(rf"[\[(] ?{END}(?:{DASH}| ?[,;] ?){END} ?[\])] ?%?")
GROUPED = re.compile(r"[1-9]\d{0,2}(?:[, ]\d{3})+")  # with thousands marks
ONE_IN = re.compile(rf"(\d{{1,9}}) ?(?:/|⁄|in|out of) ?({GROUPED.pattern}|[1-9]\d{{0,15}})")
MONTH = "(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
CALENDAR = re.compile(rf"\d+[-/.]\d+[-/.]\d+.*|\d+[-. ]+{MONTH}.*|{MONTH}[-. ]+\d+.*")
MISSING = {"", "-", "--", "–", "—", "?", ".", "na", "n/a", "n.a.", "nan", "none", "null"}
MISSING |= {"#n/a", "#null!", "<na>", "\\n", "missing"}
OUTCOMES = {"yes": "1", "true": "1", "no": "0", "false": "0"}
LARGEST = 1e100  # keeps a long run of digits finite
WEIGHT = "a number, 0 or more, with no thousands mark (write 1500 or 1.5)"

BLANK, BARE, PERCENT, RATIO, DATE, TEXT = range(6)  # the kinds of cell


def read_cell(text: str) -> tuple[float, float, int]:
    """A cell's two ends, or NaN, and its kind. A ratio is given in percent.

    >>> read_cell("0,6")[0], read_cell("50-75%")[:2], read_cell("1 in 1,000")[0]
    (0.6, (50.0, 75.0), 0.1)
    """
    text = unicodedata.normalize("NFKC", text).lower().removeprefix("'")
    if match := POINT.fullmatch(text) or RANGE.fullmatch(text) or BRACKETS.fullmatch(text):
        ends = [min(float(end.replace(",", ".")), LARGEST) for end in match.groups()]
        return ends[0], ends[-1], PERCENT if re.search(SIGN, text) else BARE
    if match := ONE_IN.fullmatch(text):
        part, whole = int(match[1]), int(re.sub("[, ]", "", match[2]))
        if part + whole != 100 or "/" not in text:  # 50/50 and 30/70 are odds
            return 100 * part / whole, 100 * part / whole, RATIO
    if text in MISSING:
        return math.nan, math.nan, BLANK
    return math.nan, math.nan, DATE if CALENDAR.fullmatch(text) else TEXT


def read_number(text: str) -> float:
    """One number, with 35% as 0.35; NaN for anything else."""
    low, high, kind = read_cell(text)
    if low != high:
        return math.nan
    return low if kind == BARE else float(f"{low / 100:.15g}")


class Typed:
    """What some cells say, before their scale is settled. Each array has the cells' shape."""

    def __init__(self, low: Floats, high: Floats, kind: Floats) -> None:
        self.low, self.high, self.kind = low, high, kind
        self.is_number = ~np.isnan(low)
        self.filled: Bools = kind != BLANK
        self.signed: Bools = kind == PERCENT
        self.in_range = (low >= 0) & (high <= 100)  # a probability on some scale
        self.bare: Bools = (kind == BARE) & self.in_range  # one that does not state its scale
        self.large: Bools = self.bare & (high > 1)
        inside = ((low > 0) & (low < 1)) | ((high > 0) & (high < 1))
        self.fractional = self.bare & (high <= 1) & inside
        self.one: Bools = self.bare & ~self.fractional & (high == 1)  # either 1% or certainty

    def only(self, kept: Bools) -> "Typed":
        """With blanks in place of the other cells."""
        low, high = np.where(kept, [self.low, self.high], np.nan)
        return Typed(low, high, np.where(kept, self.kind, BLANK))


def read_cells(cells: Any) -> Typed:
    codes, distinct = pd.factorize(np.asarray(cells, object).ravel())
    plain = np.array([cell.replace(".", "", 1).isdecimal() for cell in distinct], bool)
    read = np.full((len(distinct), 3), float(BARE))
    read[plain, :2] = distinct[plain, None].astype(float).clip(max=LARGEST)  # the usual cell
    read[~plain] = np.reshape([read_cell(cell) for cell in distinct[~plain]], (-1, 3))
    return Typed(*read.T[:, codes.reshape(np.shape(cells))])


def read_weights(cells: Any, spellings: dict[str, str]) -> Floats:
    """Numbers of 0 or more, or NaN. `spellings` gives the value of other text, such as a blank."""
    codes, distinct = pd.factorize(np.ravel(cells))
    typed = read_cells([spellings.get(cell.lower(), cell) for cell in distinct])
    weights = np.where(typed.low == typed.high, typed.low, np.nan)
    weights[typed.kind != BARE] /= 100
    if any("," in cell for cell in distinct):  # then 1,500 and 1.500 could each mean two things
        weights[[bool(GROUPED.fullmatch(cell.replace(".", ","))) for cell in distinct]] = np.nan
    weights[(weights < 0) | (weights >= LARGEST)] = np.nan
    return weights[codes].reshape(np.shape(cells))


def are_codes(typed: Typed) -> bool:
    """Whether a column may number options or rows. A rare risk gets round answers: 1, 5 or 10."""
    values = np.unique(typed.high[typed.is_number])
    if not values.any() or (values % 1).any() or (typed.is_number & (typed.kind != BARE)).any():
        return False
    if values[-1] <= 10:
        return bool(values[-1] < 5 or not set(values) <= {0, 1, 2, 5, 10})
    return bool(values[0] <= 1 and (np.diff(values) == 1).all() and values[-1] not in (99, 100))


def numbers_options(truths: Typed) -> bool:
    """Whether a key may say which option is right, and not how likely it is."""
    return are_codes(truths) and bool(truths.large.any())
