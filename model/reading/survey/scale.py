"""What a number with no % sign means. It is decided once for a whole file."""

import re

import numpy as np

from elicit_weigh.agents.arrays import Bools, Floats
from elicit_weigh.model.reading.survey.cells import Typed
from elicit_weigh.model.reading.survey.problems import Problems

SCALES = ("auto", "percent", "fraction", "mixed")
IN_PERCENT = re.compile(r"[(\[]%[)\]]|\bin (%|percent)", re.IGNORECASE)  # in a heading


def propose_scale(typed: Typed, headings: list[str]) -> str:
    """The scale that all the cells agree on. It stays "auto" if they could mean two things."""
    stated = any(map(IN_PERCENT.search, headings))
    if typed.large.any() or stated:
        return "auto" if typed.fractional.any() else "percent"
    small = np.count_nonzero(typed.fractional | typed.one)
    return "auto" if 0 < small <= typed.has_sign.sum() else "fraction"


def scale_in_words(typed: Typed, scale: str) -> str:
    """Empty if no cell depends on the scale, or it is not settled."""
    if scale == "auto" or not (typed.large | typed.fractional | typed.one).any():
        return ""
    names = {"percent": "percentages", "fraction": "fractions", "mixed": "on either scale"}
    return f"Numbers with no % sign are {names[scale]}: {_examples(typed, scale)}."


def probabilities(typed: Typed, columns: list[int], scale: str, problems: Problems) -> Floats:
    """The (lower and upper, row, column) ends of the cells, with NaN for no answer."""
    unread = ~typed.is_number & ~typed.blank
    faults = {
        "looks like a range that a spreadsheet made a date: retype it with a % sign": typed.is_date,
        "is no probability: write 0.6, 60% or 50-75%, or leave it blank": unread & ~typed.is_date,
        "is a reversed range: put the lower end first": typed.low > typed.high,
        "is above 100%": typed.high > 100,
        "is above 1, among fractions: add a % sign": typed.large & (scale == "fraction"),
    }
    for problem, faulty in faults.items():
        problems.add(columns, faulty, problem, quote=True)
    if scale == "auto":
        _ask(typed, columns, problems)
    ends: Floats = np.array([typed.low, typed.high]) / np.where(_in_percent(typed, scale), 100, 1)
    return ends.round(14)


def _mostly_percentages(typed: Typed) -> bool:
    return bool(np.count_nonzero(typed.large | typed.has_sign) >= typed.fractional.sum())


def _in_percent(typed: Typed, scale: str) -> Bools:
    if scale in ("percent", "fraction"):
        return typed.has_sign | (scale == "percent")
    return typed.has_sign | typed.large | (typed.one & _mostly_percentages(typed))


def _examples(typed: Typed, scale: str) -> str:
    """What a scale makes of one of the file's own numbers of each kind."""
    in_percent, examples = _in_percent(typed, scale), []
    numbers = np.where(typed.fractional & (typed.high == 1), typed.low, typed.high)
    for kind in (typed.fractional, typed.one, typed.large):
        if kind.any():
            number, factor = numbers[kind].max(), 1 if in_percent[kind][0] else 100
            examples.append(f"{number:g} is {number * factor:g}%")
    return ", ".join(examples)


def _ask(typed: Typed, columns: list[int], problems: Problems) -> None:
    """Name the cells that differ from the rest, and say what each scale would make of them."""
    if typed.large.any() and not _mostly_percentages(typed):
        odd, problem, choices = typed.large, "is above 1, among fractions", ["mixed", "percent"]
    else:
        odd, problem = typed.fractional | typed.one, "is ambiguous among percentages"
        choices = ["percent", "mixed"] if typed.large.any() else ["fraction", "percent"]
    problems.add(columns, odd, problem, quote=True)
    problems.advice.append("Add % signs, or say what numbers with no sign mean:")
    problems.advice += [f"  with --scale {scale}, {_examples(typed, scale)}" for scale in choices]
    usual = (typed.high > 0) & ~odd & ~typed.one
    for place in np.flatnonzero(odd.any(axis=0) & ~usual.any(axis=0) & usual.any())[:3]:
        label, option = problems.sheet.label(columns[place]), problems.sheet.option(columns[place])
        problems.advice.append(f"If column {label} holds no answers, use --ignore {option}")
