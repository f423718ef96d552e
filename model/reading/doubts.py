"""Tables of answers that are not plain. The user's word on a column settles any doubt about it.

A doubt about the layout only says what is unclear. The table of columns and the FORMS do the rest.
"""

import re

import numpy as np

from elicit_weigh.model.reading.cures import Cure, Doubt, Unclear
from elicit_weigh.model.reading.headings import PEOPLE, is_answer, match_key, split_part
from elicit_weigh.model.reading.numbers import are_codes, numbers_options
from elicit_weigh.model.reading.reading import NO_ANSWERS, NO_HEADING, ROLES, VALUES, Reading
from elicit_weigh.model.reading.scale import IN_PERCENT, evident_scale, scale_doubt

WHO, WHAT = {"expert": "WHO"}, {"question": "WHAT"}
FORMS = [
    Cure("For a row per person (WHO is optional)", {"columns": WHO, "keep": "ANSWERS"}),
    Cure("For a row per question", {"columns": WHAT, "keep": "ANSWERS"}),
    Cure("For a row per answer", {"columns": WHO | WHAT, "keep": "ANSWERS"}),
    Cure("For a truth, timestamp, round, part, lower or upper, add", {"columns": {"ROLE": "A"}}),
    Cure("To pass over cells that hold no probability, add", {"skip_bad_cells": True}),
]
HALF_A_PERCENT = Cure("If 0.5 among the answers is half a percent, add", {"scale": "percent"})
PART_WORDS = "lowest|minimum", "best|most likely", "highest|maximum"


def raise_doubts(reading: Reading) -> None:
    """One doubt about the layout or, once that is clear, all those about the numbers."""
    sheet, by_question = reading.sheet, reading.columns("question")
    if not reading.columns("expert", "id") and (by_question or not sheet.tool):
        unknown = [column for column in sheet.headed("") if sheet.headings[column]]
        sheet.private = frozenset(unknown) - {*by_question}
    checks = _no_header, _roles, _way_round, _row_per_answer, _repeats, _rounds, _loose_ranges
    layout = next(filter(None, (check(reading) for check in checks)), None)
    if isinstance(layout, str):
        layout = Doubt(f"{sheet.name} {layout}")
    reading.doubts = [layout] if layout else _about_numbers(reading)
    if not reading.doubts and not by_question:
        sheet.private = frozenset()


def ask(reading: Reading) -> Unclear:
    """With all that the next try may need, so that it need not be asked again."""
    offered = [cure for doubt in reading.doubts for cure in doubt.cures]
    is_open = reading.scale == "auto" and not any("scale" in cure.options for cure in offered)
    forms = [*FORMS, HALF_A_PERCENT] if is_open else FORMS
    return Unclear(reading.doubts, reading.sheet.overview(), forms)


def odd_columns(reading: Reading) -> list[int]:
    """Proposed answers that may be codes, or bare numbers beside answers with % signs."""
    sheet, values = reading.sheet, reading.columns(*VALUES)
    typed = sheet.typed(values)
    signs = typed.signed.sum(axis=0)
    is_bare = (typed.bare & (typed.high > 0)).any(axis=0) & (signs == 0)
    unsigned = np.compress(is_bare & (2 * signs > typed.filled.sum(axis=0)).any(), values)
    ranges = {split_part(sheet.headings[column])[1] for column in reading.columns("lower")}

    def is_odd(column: int, heading: str) -> bool:
        if is_answer(heading) or IN_PERCENT.search(heading) or split_part(heading)[1] in ranges:
            return False
        return column in unsigned or are_codes(sheet.typed([column]))

    return [c for c in reading.unconfirmed("probability") if is_odd(c, sheet.headings[c])]


def _unexplained(reading: Reading) -> list[int]:
    """Columns that are left out though neither their headings nor the user say so."""
    return [c for c in reading.columns("ignore") if reading.reasons[c] in (NO_ANSWERS, NO_HEADING)]


def _no_header(reading: Reading) -> Doubt | str:
    sheet = reading.sheet
    if sheet.body.empty:
        return " ".join(["has no rows to read below its header.", *sheet.notes])
    if any(sheet.headings.values()) or reading.corrections.header_row is not None:
        return ""
    row = int(sheet.body.index[0])
    cures = Cure("If they are headings", {"header_row": row}), Cure("If not", {"header_row": 0})
    return Doubt(f"{sheet.name} has numbers in row {row}, where a header would be.", cures)


def _roles(reading: Reading) -> str:
    """Roles that cannot go together."""
    lowers = reading.columns("lower")
    if not reading.columns(*VALUES):
        return "has no column that holds mostly probabilities."
    if len(lowers) != len(reading.columns("upper")):
        return "needs as many columns of lowest estimates as of highest."
    for role in ("timestamp", "round", "part", "truth"):
        if len(reading.columns(role)) > 1:
            return f"can have only one column as “{ROLES[role]}”."
    if reading.row_is == "person" and reading.columns("truth"):
        return "can hold its own key only beside a column of questions."
    if reading.columns("part") and (lowers or not reading.columns("expert", "id", "question")):
        return "can stack estimates only as plain answers, beside names."
    return ""


def _way_round(reading: Reading) -> Doubt | str:
    """With no column of names, another may name the questions, and the headings be people."""
    sheet, times = reading.sheet, reading.columns("timestamp")
    said = reading.kept or {"timestamp", *VALUES} & set(reading.chosen.values())
    if reading.row_is != "person" or sheet.tool or said:
        return ""
    truths = [column for column in sheet.headed("truth") if column not in reading.chosen]
    people, odd = reading.columns("expert", "id"), odd_columns(reading)
    if people or sheet.headed(*PEOPLE):
        labels = people if truths else []
    elif times:
        are_days = sheet.body[times[0]].str.fullmatch("[^:]*([ T]00:00(:00)?)?").all()
        labels = times if are_days or truths else []
    else:
        last = max((c for c in sheet.headings if sheet.headings[c]), default=max(sheet.headings))
        labels = [c for c in odd if c == min(sheet.headings)]
        labels += [column for column in _unexplained(reading) if column <= last]
    if not labels:
        return ""
    turn = Cure("If each row is a question", {"columns": {"question": sheet.options(labels[:1])}})
    is_enough = sheet.body[labels[0]].is_unique and {*odd} <= {labels[0], *truths}
    cause = f"{sheet.name} does not say by its headings whether a row is a person or a question."
    return Doubt(cause, [turn] if is_enough else [])


def _row_per_answer(reading: Reading) -> str:
    """Signs of a row per answer, where one of its three columns is not known."""
    sheet, proposed = reading.sheet, reading.unconfirmed(*VALUES)
    if not proposed:
        return ""
    people, several = reading.columns("expert", "id"), len(reading.fields()) > 1
    answers = [column for column in proposed if is_answer(sheet.headings[column])]
    is_long = answers == proposed or bool({*answers} & {*sheet.headed("probability")})
    if reading.row_is == "person":
        is_long = is_long and not sheet.tool and bool(several or _unexplained(reading))
        return "seems to have a row per answer, but no heading says to what." if is_long else ""
    if not people and (is_long or not several):
        return "has questions, but no heading says who answered."
    return "has several columns that could hold a row's answer." if people and several else ""


def _repeats(reading: Reading) -> str:
    """A column with no role may tell apart rows that look like repeats, or show who is repeated."""
    sheet, body, by_person = reading.sheet, reading.sheet.body, reading.row_is == "person"
    labels = reading.columns("expert", "id", "question", "round", "part")
    if not reading.columns("expert", "id", "question"):
        texts = [c for c in _unexplained(reading) if body[c].all() and not body[c].is_unique]
        groups = [[c] for c in texts if c < min(reading.columns(*VALUES))]
        groups += [texts] if texts[1:] and len(reading.fields()) <= 2 else []
        names = next((group for group in groups if body.duplicated(group).mean() <= 0.25), None)
        return f"may have names that repeat, in {sheet.labels(names)}." if names else ""

    spare = reading.unconfirmed("ignore") + (reading.unconfirmed(*VALUES) if by_person else [])
    if not spare or {"timestamp", "question"} & set(reading.chosen.values()):
        return ""
    repeats = body.duplicated(labels).sum()
    if repeats <= (len(body) / 3 if by_person else 0):  # a few may send a form twice
        return ""
    for column in spare:
        is_grouping = body[column].nunique() <= max(len(body) * 0.6, 2)
        is_sole_answer = [column] == reading.columns(*VALUES)
        tells = body.duplicated([*labels, column]).sum() < repeats
        if is_grouping and tells and not is_sole_answer:
            return f"has rows that repeat, and column {sheet.label(column)} tells some apart."
    return ""


def _rounds(reading: Reading) -> str:
    sheet, labels = reading.sheet, reading.columns("expert", "id", "question")
    for column in reading.columns("round"):
        names, where = sheet.body[column].unique(), f"has rounds in column {sheet.label(column)}"
        asked_again = bool(labels) and sheet.body.duplicated(labels).any()
        if len(names) > 1 and not asked_again and column not in reading.chosen:
            return f"{where}, but nobody answers in two of them. Say which role it has."
        if len({re.sub(r"\d+", "0", match_key(name)) for name in names}) > 1:
            return f"{where} that are not numbered alike. Keep only the rows of one."
    return ""


def _loose_ranges(reading: Reading) -> str:
    headings = [reading.sheet.headings[c].lower() for c in reading.unconfirmed("probability")]
    counts = {sum(bool(re.search(word, text)) for text in headings) for word in PART_WORDS}
    if len(counts) > 1 or counts == {0}:
        return ""
    return "has headings that speak of lowest, best and highest, but not as a suffix."


def _about_numbers(reading: Reading) -> list[Doubt]:
    sheet, doubts, values = reading.sheet, [], reading.columns(*VALUES)
    odd = odd_columns(reading)
    odd += [c for c in reading.unconfirmed("truth") if numbers_options(sheet.typed([c]))]
    if odd:
        cause = (
            f"{sheet.name} may hold no probabilities in {sheet.labels(odd)}: only a few small "
            "whole numbers, or bare numbers beside % signs."
        )
        cures = [Cure("To leave that out", {"ignore": sheet.options(odd)})] if odd != values else []
        if {*odd} <= {*values}:
            cures.append(Cure("If all are answers", {"keep": sheet.options(values)}))
        doubts.append(Doubt(cause, cures))
    values = [column for column in values if column not in odd]
    typed, headings = sheet.typed(values), [sheet.headings[column] for column in values]
    if reading.scale == evident_scale(typed, headings) == "auto":
        doubts.append(scale_doubt(sheet, values, typed, "scale"))
    return doubts
