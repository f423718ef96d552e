"""Probabilities and intervals as people type them."""

import re
from typing import NamedTuple

import numpy as np
import pandas as pd
from openpyxl.utils import get_column_letter

from elicit_weigh.agents.arrays import Bools, Floats

SCALES = ("auto", "percent", "fraction", "mixed")
MOST_NAMED = 200  # problems in one message

NUMBER = r"(\d+(?:[.,]\d*)?(?:e-\d+)?|[.,]\d+) ?(%|percent|per cent)?"
DASH = r" ?(?:[-‐‑‒–—−~]|to|\.\.) ?"
POINT = re.compile(rf"'?\+?{NUMBER}")
RANGE = re.compile(rf"'?{NUMBER}{DASH}{NUMBER}")
BRACKETS = re.compile(rf"[\[(] ?{NUMBER}(?:{DASH}| ?[,;] ?){NUMBER} ?[\])] ?(%)?")
MONTH = "(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
DATE = re.compile(rf"\d+[-/.]\d+[-/.]\d+.*|\d+[-. ]+{MONTH}.*|{MONTH}[-. ]+\d+.*")
NO_ANSWER = {"", "-", "–", "—", "?", "na", "n/a", "n.a.", "#n/a", "nan", "null"}


class Typed(NamedTuple):
    """What some cells say, before their scale is settled. NaN is no number."""

    low: Floats
    high: Floats
    has_sign: Bools
    blank: Bools


class Problems:
    """Everything wrong with a file, gathered so that it can be mended in one go."""

    def __init__(self, file_name: str) -> None:
        self.file_name, self.count = file_name, 0
        self.named: list[tuple[int, str]] = []

    def add(self, cells: pd.Series, heading: str, problem: str) -> None:
        """`cells` is part of a column of the grid, which knows its rows and its place."""
        self.count += len(cells)
        column = f"column {get_column_letter(int(str(cells.name)) % 18278 + 1)} ({heading[:40]})"
        for row, text in zip(cells.index[:MOST_NAMED], cells, strict=False):
            cell = f"{text[:40]!r} " if text else ""
            self.named.append((row, f"row {row}, {column}: {cell}{problem}"))

    def refuse(self) -> None:
        if self.count:
            lines = [line for _, line in sorted(self.named)[:MOST_NAMED]]
            lines += [f"and {self.count - len(lines):,} more"] * (self.count > len(lines))
            count = "1 cell needs" if self.count == 1 else f"{self.count:,} cells need"
            raise ValueError("\n  ".join([f"{self.file_name}: {count} mending", *lines]))


def parse(cells: pd.Series) -> Typed:
    codes, distinct = pd.factorize(cells.to_numpy())
    parsed = np.fromiter(map(_parse, distinct), np.dtype((float, 4)), len(distinct))
    low, high, has_sign, blank = parsed[codes].T
    return Typed(low, high, has_sign > 0, blank > 0)


def _parse(text: str) -> tuple[float, float, bool, bool]:
    if text.replace(".", "", 1).isdecimal():  # the usual cell, at a fifth of the cost
        return float(text), float(text), False, False
    text = text.lower()
    match = POINT.fullmatch(text) or RANGE.fullmatch(text) or BRACKETS.fullmatch(text)
    if match is None:
        return np.nan, np.nan, False, text in NO_ANSWER
    numbers = [float(number.replace(",", ".")) for number in match.groups()[:4:2]]
    return numbers[0], numbers[-1], "%" in text or "per" in text, False


def probabilities(
    columns: list[tuple[str, pd.Series]], scale: str, problems: Problems, *, one_scale: bool = False
) -> list[Floats]:
    """The (lower, upper) ends in each headed column, with NaN for no answer.

    Bare numbers are on the scale of their column, or of all the columns with `one_scale`.
    """
    typed = [parse(cells) for _, cells in columns]
    kinds = [_bare_kinds(column) for column in typed]
    # Counts of cells that are surely percentages, bare numbers above 1, and bare fractions.
    votes = np.array(
        [
            [(t.has_sign | k[0]).sum(), k[0].sum(), k[1].sum()]
            for t, k in zip(typed, kinds, strict=True)
        ]
    )
    overall, results = votes.sum(axis=0), []
    for (heading, cells), column, (large, small, one), own in zip(
        columns, typed, kinds, votes, strict=True
    ):
        percentages, bare_large, fractions = overall if one_scale or not own.any() else own
        in_percent = percentages > fractions or re.search(r"[(\[]%[)\]]|\bin (%|percent)", heading)
        used = scale if scale != "auto" else "percent" if in_percent else "fraction"
        # Among whole percentages and nothing else, 1 is 1%. Anywhere else it may mean certainty.
        unclear = small | (one & (bool(overall[2]) or not bare_large))
        divide = column.has_sign | (used == "percent") | (large & (used == "mixed"))
        ends = (np.array([column.low, column.high]) / np.where(divide, 100, 1)).round(14)
        unread = np.isnan(column.low) & ~column.blank
        dates = unread.copy()
        dates[unread] = [bool(DATE.fullmatch(text.lower())) for text in cells[unread]]
        faults = {
            "looks like a range that a spreadsheet made a date: retype it with a % sign": dates,
            "is no probability: write 0.6, 60% or 50-75%, or leave it blank": unread & ~dates,
            "is a reversed range: put the lower end first": column.low > column.high,
            "is above 100%": (ends[1] > 1) & (divide | (column.high > 100)),
            "is above 1, among fractions: add a % sign, or choose --scale percent or mixed": (
                large & ~divide & (column.high <= 100)
            ),
            "is ambiguous among percentages: add a % sign, or choose --scale percent or mixed": (
                unclear & (scale == "auto" and used == "percent")
            ),
        }
        for problem, faulty in faults.items():
            if faulty.any():
                problems.add(cells[faulty], heading, problem)
        results.append(ends)
    return results


def _bare_kinds(column: Typed) -> tuple[Bools, Bools, Bools]:
    """Of the numbers with no % sign: which are above 1, which are fractions, and which are 1."""
    bare = ~column.has_sign
    large = bare & (column.high > 1)
    small = bare & ~large & ((column.low % 1 > 0) | (column.high % 1 > 0))
    return large, small, bare & ~small & (column.high == 1)
