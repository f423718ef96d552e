"""Probabilities and intervals as people type them."""

import re
import unicodedata
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from elicit_weigh.agents.arrays import Bools, Floats

NUMBER = r"(\d+(?:[.,]\d*)?(?:e[-+]?\d\d?)?|[.,]\d+) ?(%|percent|per cent)?"
DASH = r" ?(?:[-‐‑‒–—−~]|to|\.\.) ?"
POINT = re.compile(rf"'?\+?{NUMBER}")
RANGE = re.compile(rf"'?{NUMBER}{DASH}{NUMBER}")
BRACKETS = re.compile(rf"[\[(] ?{NUMBER}(?:{DASH}| ?[,;] ?){NUMBER} ?[\])] ?(%)?")
MONTH = "(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
DATE = re.compile(rf"\d+[-/.]\d+[-/.]\d+.*|\d+[-. ]+{MONTH}.*|{MONTH}[-. ]+\d+.*")
NO_ANSWER = {"", "-", "–", "—", "?", "na", "n/a", "n.a.", "#n/a", "nan", "null"}
OUTCOMES = {"yes": "1", "true": "1", "no": "0", "false": "0"}
LARGEST = 1e100  # keeps a long run of digits finite


class Typed(NamedTuple):
    """What some cells say, before their scale is settled. NaN is no number."""

    low: Floats
    high: Floats
    has_sign: Bools
    blank: Bools
    is_date: Bools

    @property
    def is_number(self) -> Bools:
        return ~np.isnan(self.low)

    @property
    def large(self) -> Bools:
        """Above 1 and up to 100, with no % sign."""
        return ~self.has_sign & (self.high > 1) & (self.high <= 100)

    @property
    def fractional(self) -> Bools:
        """Between 0 and 1, with no % sign."""
        return ~self.has_sign & (self.high <= 1) & ((self.low % 1 > 0) | (self.high % 1 > 0))

    @property
    def one(self) -> Bools:
        """A bare 1, which is either 1% or certainty."""
        return ~self.has_sign & ~self.fractional & np.isin(self.high, 1)


def parse(cells: pd.Series | pd.DataFrame) -> Typed:
    """Arrays in the shape of the cells."""
    codes, distinct = pd.factorize(cells.to_numpy().ravel())
    parsed: NDArray[Any] = np.fromiter(map(_parse, distinct), np.dtype((float, 5)), len(distinct)).T
    codes = codes.reshape(cells.shape)
    return Typed(parsed[0][codes], parsed[1][codes], *(parsed[2:] > 0)[:, codes])


def _parse(text: str) -> tuple[float, float, bool, bool, bool]:
    if text.replace(".", "", 1).isdecimal():  # the usual cell, at a fifth of the cost
        number = min(float(text), LARGEST)
        return number, number, False, False, False
    text = unicodedata.normalize("NFKC", text).lower()
    match = POINT.fullmatch(text) or RANGE.fullmatch(text) or BRACKETS.fullmatch(text)
    if match is None:
        return np.nan, np.nan, False, text in NO_ANSWER, bool(DATE.fullmatch(text))
    numbers = [min(float(number.replace(",", ".")), LARGEST) for number in match.groups()[:4:2]]
    return numbers[0], numbers[-1], "%" in text or "per" in text, False, False


def parse_truths(cells: pd.Series) -> Typed:
    """A key's cells, which may also be outcomes in words."""
    return parse(cells.map(lambda cell: OUTCOMES.get(cell.lower(), cell)))
