"""Tables of answers that are not plain. The user's word on a column settles any doubt about it."""

import re

import numpy as np
import pandas as pd

from elicit_weigh.model.reading.cures import Cure, Doubt, Unclear
from elicit_weigh.model.reading.headings import PEOPLE, known_as, split_part
from elicit_weigh.model.reading.numbers import DATE, are_codes
from elicit_weigh.model.reading.problems import SKIP
from elicit_weigh.model.reading.reading import NO_ANSWERS, NO_HEADING, ROLES, VALUES, Reading
from elicit_weigh.model.reading.scale import IN_PERCENT, evident_scale, scale_doubt
from elicit_weigh.model.reading.tables import match_key

FORMS = [
    Cure("For a row per person", {"columns": {"expert": "WHO"}, "keep": "ANSWERS"}),
    Cure("For a row per question", {"columns": {"question": "WHAT"}, "keep": "ANSWERS"}),
    Cure(
        "For a row per answer",
        {"columns": {"expert": "WHO", "question": "WHAT"}, "keep": "ANSWERS"},
    ),
    Cure("To pass over cells that hold no probability, add", {"skip_bad_cells": True}),
]


def raise_doubts(reading: Reading, no_rows: Doubt | None) -> None:
    """One doubt about the layout or, once that is clear, all those about the numbers."""
    sheet, by_question = reading.sheet, reading.columns("question")
    if not reading.columns("expert", "id") and (by_question or not sheet.tool):
        unknown = [column for column in sheet.headed("") if sheet.headings[column]]
        sheet.private = frozenset(unknown) - {*by_question}
    checks = (_no_header, _way_round, _roles, _repeats, _long_form, _rounds)
    layout = no_rows or next(filter(None, (check(reading) for check in checks)), None)
    reading.doubts = [layout] if layout else _about_numbers(reading, _odd_columns(reading))
    if not reading.doubts and not by_question:
        sheet.private = frozenset()


def ask(reading: Reading) -> Unclear:
    """With all that the next try may need, so that it need not be asked again."""
    forms, offered = list(FORMS), [cure for doubt in reading.doubts for cure in doubt.cures]
    if reading.scale == "auto" and not any("scale" in cure.options for cure in offered):
        forms.append(Cure("If 0.5 among the answers is half a percent, add", {"scale": "percent"}))
    return Unclear(reading.doubts, reading.sheet.overview(), forms)


def unlike(reading: Reading, named: list[int]) -> list[int]:
    """The proposed columns of answers that would only raise doubts beside those named."""
    sheet, proposed = reading.sheet, reading.unconfirmed(*VALUES)
    own, others = sheet.typed(named), sheet.typed(proposed)
    large, fractional = others.large.any(axis=0), others.fractional.any(axis=0)
    clash = (large & ~fractional) if own.fractional.any() else fractional & ~large & own.large.any()
    clash = clash & (reading.corrections.scale == "auto")
    return sorted({*np.compress(clash, proposed).tolist(), *_odd_columns(reading)} - {*named})


def _cure(reading: Reading, when: str, **roles: list[int]) -> Cure:
    options = {role: reading.sheet.options(columns) for role, columns in roles.items() if columns}
    plain = {name: options.pop(name) for name in ("keep", "ignore") if name in options}
    return Cure(when, ({"columns": options} if options else {}) | plain)


def _unexplained(reading: Reading) -> list[int]:
    """Columns that are left out though neither their headings nor the user say so."""
    return [c for c in reading.columns("ignore") if reading.reasons[c] in (NO_ANSWERS, NO_HEADING)]


def _no_header(reading: Reading) -> Doubt | None:
    sheet = reading.sheet
    if sheet.body.empty:
        return Doubt(f"{sheet.name} has no rows below its header.")
    if any(sheet.headings.values()) or reading.corrections.header_row is not None:
        return None
    row = int(sheet.body.index[0])
    cures = [
        Cure("If they are headings", {"header_row": row}),
        Cure("If it has no header", {"header_row": 0}),
    ]
    return Doubt(f"{sheet.name} has numbers in row {row}, where a header would be.", cures)


def _way_round(reading: Reading) -> Doubt | None:
    """With no column of names, another may name the questions, and the headings be people."""
    sheet, values = reading.sheet, reading.columns(*VALUES)
    said = reading.kept or {"timestamp", *VALUES} & set(reading.chosen.values())
    if reading.row_is != "person" or sheet.tool or said or not values:
        return None
    truths = [column for column in sheet.headed("truth") if column not in reading.chosen]
    labels = reading.columns("expert", "id")
    if (labels or sheet.headed(*PEOPLE)) and not truths:
        return None
    if times := reading.columns("timestamp"):
        are_days = sheet.body[times[0]].str.fullmatch("[^:]*([ T]00:00(:00)?)?").all()
        labels += times if are_days or truths else []
    else:
        last = max((c for c in sheet.headings if sheet.headings[c]), default=max(sheet.headings))
        labels += [column for column in _unexplained(reading) if column <= last]
        labels += [c for c in values[:1] if c == min(sheet.headings) and _codes(reading, c)]
    if not labels:
        return None
    first = [min(labels)]
    values = [column for column in values if column not in first]
    outcomes = truths or [c for c in values if set(sheet.body[c]) - {""} == {"0", "1"}]
    truth = outcomes if len(outcomes) == 1 and len(values) > 1 else []
    key = f", and column {sheet.label(truth[0])} says what happened" if truth else ""
    is_unique = sheet.body[first[0]].is_unique
    names = first if is_unique and first != times else []
    cures = _as_people(reading, [column for column in values if column not in truths], names)
    if is_unique and values and not {*_odd_columns(reading)} - {*first, *truth}:
        cures.append(_cure(reading, f"If each row is a question{key}", question=first, truth=truth))
    cause = f"{sheet.name} does not say by its headings whether a row is a person or a question."
    return Doubt(cause, cures)


def _as_people(reading: Reading, answers: list[int], names: list[int]) -> list[Cure]:
    """This cure vouches for the answers, so it is offered only if they are one unsuspected run."""
    is_run = len(reading.sheet.options(answers)) == 1
    if not is_run or set(answers) & set(_odd_columns(reading)):
        return []
    return [_cure(reading, "If each row is another person", expert=names, keep=answers)]


def _roles(reading: Reading) -> Doubt | None:
    """Roles that cannot go together."""
    name, lowers = reading.sheet.name, reading.columns("lower")
    if not reading.columns(*VALUES):
        return Doubt(f"{name} has no column that holds mostly probabilities.")
    if len(lowers) != len(reading.columns("upper")):
        return Doubt(f"{name} needs as many columns of lowest estimates as of highest.")
    for role in ("timestamp", "round", "part", "truth"):
        if len(reading.columns(role)) > 1:
            return Doubt(f"{name} can have only one column as “{ROLES[role]}”.")
    if reading.row_is == "person" and reading.columns("truth"):
        return Doubt(f"{name} can hold its own key only beside a column of questions.")
    if reading.columns("part") and (lowers or not reading.columns("expert", "id", "question")):
        return Doubt(f"{name} can stack estimates only as plain answers, beside names.")
    return None


def _long_form(reading: Reading) -> Doubt | None:
    """Signs of a row per answer, where some of its three columns are not known."""
    sheet, proposed = reading.sheet, reading.unconfirmed(*VALUES)
    if not proposed:
        return None
    people, values = reading.columns("expert", "id"), reading.columns(*VALUES)
    parts = {split_part(sheet.headings[column]) for column in proposed}
    answers = set(proposed) & set(sheet.headed("probability"))
    is_one = bool(answers) or all(part and not stem for part, stem in parts)
    if reading.row_is != "person" and not people and (is_one or reading.row_is == "answer"):
        cures = [_cure(reading, "If no column does", keep=values)] if not values[1:] else []
        return Doubt(f"{sheet.name} has questions, but no heading says who answered.", cures)
    if reading.row_is == "answer" and len(reading.fields()) > 1:
        cures = [_cure(reading, f"If {sheet.label(c)} does", keep=[c]) for c in values[:3]]
        cures.append(_cure(reading, "If all do, each to a question of its own", keep=values))
        return Doubt(f"{sheet.name} has several columns that could hold a row's answer.", cures)
    if reading.row_is != "person":
        return None
    spare = _unexplained(reading)
    if is_one and not sheet.tool and (spare or len(reading.fields()) > 1):
        cause = f"{sheet.name} seems to have a row per answer, but no heading says to what."
        repeat = bool(people) and sheet.body.duplicated(people).any()
        return Doubt(cause, [] if repeat else _as_people(reading, values, []))
    # With no names, text that nearly tells the rows apart may show who answered twice.
    texts = [c for c in spare if (sheet.body[c] != "").all() and not sheet.body[c].is_unique]
    groups = [[c] for c in texts if c < values[0]] + (
        [texts] if texts[1:] and not values[2:] else []
    )
    for group in [] if people else groups:
        if sheet.body.duplicated(group).mean() <= 0.25:
            cures = [_cure(reading, "If so", expert=group)] if not group[1:] else []
            cures.append(_cure(reading, "If each row is another person", ignore=group))
            return Doubt(
                f"{sheet.name} may have names that repeat, in {sheet.labels(group)}.", cures
            )
    return None


def _repeats(reading: Reading) -> Doubt | None:
    """Rows that look like repeats, but that other columns tell apart."""
    sheet, body, by_person = reading.sheet, reading.sheet.body, reading.row_is == "person"
    people, times = reading.columns("expert", "id"), reading.columns("timestamp")
    spare = reading.unconfirmed("ignore")
    if by_person and len(reading.fields()) > 1:
        spare += reading.unconfirmed("probability")
    said = {"timestamp", "question"} & set(reading.chosen.values())
    if not spare or (times and said) or not (people or reading.row_is == "question"):
        return None
    labels = reading.columns("expert", "id", "question", "round", "part")
    repeats = body.duplicated(labels).sum()
    if not repeats or (by_person and repeats <= len(body) / 3):  # a few may send a form twice
        return None
    spare = [c for c in sorted(spare) if 1 < body[c].nunique() <= max(len(body) * 0.6, 2)]
    telling = _telling(body, labels, spare[:20])
    telling = telling[:1] if times else telling  # what still repeats may have been revised
    if not telling:
        return None
    question = [*reading.columns("question"), *telling]
    others = {*reading.columns(*VALUES)} - {*telling, *_odd_columns(reading)}
    others = others & set(sheet.headed("probability")) or others
    asked = {"expert": reading.columns("expert"), "question": question, "keep": sorted(others)}
    cures = [_cure(reading, "If that helps to name the question", **asked)]
    if not telling[1:]:
        cures += [_cure(reading, "If it numbers rounds, of which the last counts", round=telling)]
        if {"lower", "upper"} <= {split_part(cell)[0] for cell in body[telling[0]].unique()}:
            cures = [_cure(reading, "If it says lowest, best or highest", part=telling)]
    if times:
        cures.append(_cure(reading, "If only the latest answer counts", timestamp=times))
    else:
        when, options = _cure(reading, "To skip the rows that disagree", ignore=spare)
        cures.append(Cure(when, options | SKIP.options))
    return Doubt(f"{sheet.name} has rows that repeat, apart from {sheet.labels(telling)}.", cures)


def _telling(body: pd.DataFrame, labels: list[int], spare: list[int]) -> list[int]:
    """One column that tells all rows apart, or else each that helps."""
    if enough := [column for column in spare if not body.duplicated([*labels, column]).any()]:
        return enough[:1]
    found: list[int] = []
    for column in spare:
        if body.duplicated([*labels, *found, column]).sum() < body.duplicated(labels + found).sum():
            found.append(column)
    return found


def _rounds(reading: Reading) -> Doubt | None:
    sheet, labels = reading.sheet, reading.columns("expert", "id", "question")
    for column in reading.columns("round"):
        names, where = sheet.body[column].unique(), f"column {sheet.label(column)} of {sheet.name}"
        asked_again = bool(labels) and sheet.body.duplicated(labels).any()
        if len(names) > 1 and not asked_again and column not in reading.chosen:
            cures = [
                _cure(reading, "If only the last round counts", round=[column]),
                _cure(reading, "If all rows count", ignore=[column]),
                _cure(reading, "If it holds answers", probability=[column]),
            ]
            return Doubt(f"Nobody answers in two of the rounds in {where}.", cures)
        if len({re.sub(r"\d+", "0", match_key(name)) for name in names}) > 1:
            place = sheet.options([column])[0]
            firsts = sheet.body[column].value_counts().index[:6]
            cures = [Cure(f"For {name}", {"only": {place: name}}) for name in firsts]
            return Doubt(f"The rounds in {where} are not numbered alike: choose one.", cures)
    return None


def _codes(reading: Reading, column: int) -> bool:
    heading = reading.sheet.headings[column]
    is_stated = known_as(heading)[0] == "probability" or IN_PERCENT.search(heading)
    return not is_stated and are_codes(reading.sheet.typed([column]))


def _odd_columns(reading: Reading) -> list[int]:
    """Proposed answers that may be codes, or bare numbers beside answers with % signs."""
    sheet, values = reading.sheet, reading.columns(*VALUES)
    typed = sheet.typed(values)
    signed = typed.signed.sum(axis=0)
    bare = (typed.bare & (typed.high > 0)).any(axis=0) & (signed == 0)
    bare &= (2 * signed > (typed.filled & (typed.kind != DATE)).sum(axis=0)).any()
    unsigned = set(np.compress(bare, values).tolist())
    ranges = {split_part(sheet.headings[column])[1] for column in reading.columns("lower")}
    points = reading.unconfirmed("probability")
    points = [c for c in points if split_part(sheet.headings[c])[1] not in ranges]
    return [column for column in points if column in unsigned or _codes(reading, column)]


def _about_numbers(reading: Reading, odd: list[int]) -> list[Doubt]:
    sheet, doubts = reading.sheet, []
    values = reading.columns(*VALUES)
    if odd:
        cause = (
            f"{sheet.name} may hold something other than answers in {sheet.labels(odd)}: only "
            "a few small whole numbers, or bare numbers beside % signs."
        )
        cures = [_cure(reading, "To leave that out", ignore=odd)] if odd != values else []
        cures.append(_cure(reading, "If they are answers", keep=values))
        if reading.row_is == "question" and not odd[1:] and not reading.columns("truth"):
            cures.append(_cure(reading, "If they say what happened", truth=odd))
        doubts.append(Doubt(cause, cures))
    for column in reading.unconfirmed("truth"):
        typed = sheet.typed([column])
        if are_codes(typed) and typed.large.any():
            cause = f"The key in {sheet.label(column)} holds only a few small whole numbers."
            cures = [_cure(reading, "If they number options", ignore=[column])]
            doubts.append(Doubt(cause, [*cures, _cure(reading, "If in percent", truth=[column])]))
    values = [column for column in values if column not in odd]
    typed, headings = sheet.typed(values), [sheet.headings[column] for column in values]
    if reading.scale == evident_scale(typed, headings) == "auto":
        cause, scales = scale_doubt(sheet, values, typed, "scale")
        cures = list(scales)
        large, fractional = typed.large.any(axis=0), typed.fractional.any(axis=0)
        if large.any() and fractional.any() and not (large & fractional).any():
            for marks, what in (~large, "those from 0 to 1"), (~fractional, "the others"):
                kept = np.compress(marks, values).tolist()
                cures += [_cure(reading, f"If only {what} are answers", keep=kept)]
        doubts.append(Doubt(cause, cures))
    return doubts + _spelt_out_ranges(reading)


def _spelt_out_ranges(reading: Reading) -> list[Doubt]:
    """Headings that speak of lowest, best and highest, but not in a suffix."""
    sheet, proposed = reading.sheet, reading.unconfirmed("probability")
    words = {
        "lower": "lowest|minimum",
        "probability": "best|most likely",
        "upper": "highest|maximum",
    }
    roles = {
        role: [c for c in proposed if re.search(rf"(?i)\b({word})\b", sheet.headings[c])]
        for role, word in words.items()
    }
    if len({len(columns) for columns in roles.values()}) > 1 or not roles["lower"]:
        return []
    cures = [
        _cure(reading, "If each three make one answer", **roles),
        _cure(reading, "If they are separate questions", keep=reading.columns(*VALUES)),
    ]
    return [Doubt(f"{sheet.name} has headings that speak of lowest, best and highest.", cures)]
