"""What a number with no % sign means. It is decided once for a whole file."""

import re

import numpy as np

from elicit_weigh.agents.arrays import Bools, Floats
from elicit_weigh.model.reading.cures import Cure, Doubt
from elicit_weigh.model.reading.numbers import BARE, DATE, TEXT, Typed
from elicit_weigh.model.reading.sheet import Sheet, rows_named

SCALES = ("auto", "percent", "fraction", "mixed")
NAMES = {"percent": "percentages", "fraction": "fractions", "mixed": "on either scale"}
IN_PERCENT = re.compile(r"[(\[]%[)\]]|\bin (%|percent)", re.IGNORECASE)  # in a heading


def evident_scale(typed: Typed, headings: list[str]) -> str:
    """The scale that all the cells agree on, or "auto" if they could mean two things."""
    if typed.large.any() or any(map(IN_PERCENT.search, headings)):
        return "auto" if typed.fractional.any() else "percent"
    small = np.count_nonzero(typed.fractional | typed.one)
    return "auto" if 0 < small <= typed.signed.sum() else "fraction"


def scale_doubt(sheet: Sheet, columns: list[int], typed: Typed, option: str) -> Doubt:
    """Points to the cells that differ from the rest, and says what each scale makes of them."""
    among_fractions = typed.large.any() and not _mostly_percentages(typed)
    odd = typed.large if among_fractions else typed.fractional | typed.one
    what = "above 1 among fractions" if among_fractions else "of 1 or less among percentages"
    where = sheet.labels(np.compress(odd.any(axis=0), columns))
    rows = rows_named(sheet.body.index.to_numpy()[odd.any(axis=1)])
    scales = ["percent", "mixed" if typed.large.any() else "fraction"]
    cures = [Cure(f"If {_examples(typed, scale)}", {option: scale}) for scale in scales]
    if among_fractions:
        cures.reverse()
        skipping = {option: "fraction", "skip_bad_cells": True}
        cures.append(Cure("To skip the numbers above 1", skipping))
    return Doubt(f"{sheet.name} has numbers {what}, with no % sign, in {where}: {rows}.", cures)


def scale_in_words(typed: Typed, scale: str) -> list[str]:
    """Nothing, if no cell depends on the scale."""
    examples = _examples(typed, scale)
    return [f"Numbers with no % sign are {NAMES[scale]}: {examples}."] if examples else []


def probabilities(sheet: Sheet, columns: list[int], typed: Typed, scale: str) -> Floats:
    """The (lower and upper, row, column) ends of the cells, with NaN for none or a bad one."""
    # An example on another scale than the file's would only cause the next error.
    example = "0.6" if scale == "fraction" and typed.fractional.any() else "60%"
    faults = {
        f"no probability. Write it like {example}, or leave it blank": typed.kind == TEXT,
        "a date, which a spreadsheet makes of 1/6 or 5-10. Use a % sign": typed.kind == DATE,
        "a reversed range. Put the lower end first": typed.low > typed.high,
        "below 0": typed.low < 0,
        "above 100%": typed.high > 100,
        "above 1, among fractions": typed.large & (scale == "fraction"),
    }
    ends: Floats = np.array([typed.low, typed.high]) / np.where(_in_percent(typed, scale), 100, 1)
    for problem, faulty in faults.items():
        ends[:, sheet.flag(columns, faulty, problem)] = np.nan
    return ends.round(14)


def _mostly_percentages(typed: Typed) -> bool:
    return bool(np.count_nonzero(typed.large | typed.signed) >= typed.fractional.sum())


def _in_percent(typed: Typed, scale: str) -> Bools:
    stated: Bools = typed.kind != BARE
    if scale == "mixed":
        return stated | typed.large | (typed.one & _mostly_percentages(typed))
    return stated | (scale == "percent")


def _examples(typed: Typed, scale: str) -> str:
    """What a scale makes of one of the file's own numbers of each kind."""
    in_percent, examples = _in_percent(typed, scale), []
    numbers = np.where(typed.fractional & (typed.high == 1), typed.low, typed.high)
    for kind in (typed.fractional, typed.one, typed.large & (scale != "fraction")):
        if kind.any():
            number, factor = numbers[kind].max(), 1 if in_percent[kind][0] else 100
            examples.append(f"{number:g} is {number * factor:g}%")
    return ", ".join(examples)
