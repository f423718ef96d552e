"""Tables that could mean two things. Each check gives what to ask the user, or nothing."""

import re
from itertools import combinations

from elicit_weigh.model.reading.survey.cells import parse
from elicit_weigh.model.reading.survey.headings import known_as
from elicit_weigh.model.reading.survey.reading import ROLES, VALUES, Reading
from elicit_weigh.model.reading.survey.roles import ASKED, TEXT
from elicit_weigh.model.reading.survey.sheet import letter
from elicit_weigh.model.reading.tables import heading_key, match_key


def which_way_round(reading: Reading, chosen: list[int]) -> str:
    """While this is open, the headings may be people's names."""
    sheet, values = reading.sheet, reading.columns(*VALUES)
    first = min(sheet.headings)
    if reading.row_is == "answer" and len(reading.columns("probability")) > 1:
        if set(values) & set(chosen) or reading.columns("lower"):
            return ""
        return (
            "has a column of questions and several of numbers: name each that holds answers, as in "
            f"--column probability={letter(values[0])}"
        )
    if reading.row_is != "person" or reading.columns("expert", "id") or sheet.tool:
        return ""
    days = sheet.body[first]
    is_dated = parse(days).is_date.all() and not days.str.contains(r":(?!00)").any()
    if first in chosen or not is_dated or not days.is_unique or len(values) < 2:
        return ""
    if heading_key(sheet.headings[first]) == "timestamp":
        return ""
    return (
        f"has a row per date. If each date is a question and each column a person, use --column "
        f"question={letter(first)}. If each row is a person, use --column timestamp={letter(first)}"
    )


def missing_role(reading: Reading) -> str:
    values = reading.columns(*VALUES)
    if not values:
        advice = "has no column of probabilities below a header. To have a column's cells checked, "
        return " ".join([advice + "use --column probability=HEADING.", *reading.left_out()])
    if len(reading.columns("lower")) != len(reading.columns("upper")):
        return (
            "needs as many columns of lowest estimates as of highest: name them with "
            "--column lower=HEADING and --column upper=HEADING"
        )
    for role in ("timestamp", "round", "part", "truth"):
        if len(reading.columns(role)) > 1:
            return f"can have only one column as {ROLES[role].lower()}: leave the others out"
    if reading.row_is == "person" and reading.columns("truth"):
        return "can hold its own key only beside the questions: use --column question=HEADING"
    if reading.columns("part") and (reading.columns("lower") or not _labels(reading)):
        return "can stack estimates only in columns of answers, beside a column of names"
    if reading.row_is == "question" and _is_one_answer(reading):
        return "has a row per answer, but does not say who gave it: use --column expert=HEADING"
    return ""


def same_heading(reading: Reading) -> str:
    seen: dict[str, int] = {}
    for name, columns in reading.fields():
        column = min(columns.values())
        if (earlier := seen.setdefault(match_key(name), column)) != column:
            return (
                f"has two columns called the same, {reading.sheet.label(earlier)} and "
                f"{letter(column)}: rename one, or use --ignore {reading.sheet.option(column)}"
            )
    return ""


def unknown_long_form(reading: Reading) -> str:
    """A row per answer under unknown headings must not pass for one question and many people."""
    if _labels(reading) or reading.sheet.tool or len(reading.fields()) > 2:
        return ""
    body = reading.sheet.body
    pairs = combinations(_spare(reading)[:6], 2)
    if any(body.duplicated(list(pair)).mean() < 0.1 for pair in pairs):
        return (
            "seems to have a row per answer: use --column expert=HEADING and --column "
            "question=HEADING. If each row is a person, use --ignore HEADING on the other columns"
        )
    return ""


def unknown_names(reading: Reading) -> str:
    """Text before the answers that nearly tells the rows apart may show who answered twice."""
    sheet = reading.sheet
    if _labels(reading):
        return ""
    for column in reading.columns("ignore"):
        cells = sheet.body[column]
        is_text = reading.reasons[column] == TEXT and column < min(reading.columns(*VALUES))
        if is_text and (cells != "").all() and len(cells) * 0.75 <= cells.nunique() < len(cells):
            option = sheet.option(column)
            return (
                f"may have names in column {sheet.label(column)}, and some stand twice. If they "
                f"are names, use --column expert={option}. If not, use --ignore {option}"
            )
    return ""


def telling_column(reading: Reading) -> str:
    """Rows that look like repeats, but that a column which was left out tells apart."""
    sheet, labels = reading.sheet, _labels(reading)
    if not labels or not (spare := _spare(reading)):
        return ""
    labels += reading.columns("round", "part")
    repeats = sheet.body.duplicated(labels).sum()
    if not repeats or (reading.row_is == "person" and repeats < len(sheet.body) / 3):
        return ""
    left = {column: sheet.body.duplicated([*labels, column]).sum() for column in spare}
    column = min(left, key=lambda column: left[column])
    if left[column] == repeats:
        return ""
    questions = [*reading.columns("question"), column]
    as_question = " ".join(f"--column question={sheet.option(c)}" for c in questions)
    option = sheet.option(column)
    return (
        f"has rows that repeat, apart from column {sheet.label(column)}.\n"
        f"  If it helps to name the question, use {as_question}\n"
        f"  If it numbers rounds, of which the last counts, use --column round={option}\n"
        f"  If it says lowest, best or highest, use --column part={option}\n"
        f"  If only each person's latest answer should count, use --ignore {option}"
    )


def unordered_rounds(reading: Reading) -> str:
    for column in reading.columns("round"):
        names = reading.sheet.body[column].unique()
        if len({re.sub(r"\d+", "0", match_key(name)) for name in names}) > 1:
            return (
                f"has rounds in column {reading.sheet.label(column)} that are not all numbered "
                f"alike: choose one with --only {reading.sheet.option(column)}=VALUE"
            )
    return ""


def _labels(reading: Reading) -> list[int]:
    return reading.columns("expert", "id", "question")


def _is_one_answer(reading: Reading) -> bool:
    """Whether the headings of the answers cannot be people."""
    headings = [reading.sheet.headings[c] for c in reading.columns(*VALUES)]
    return len(reading.fields()) == 1 or any(known_as(h)[0] == "probability" for h in headings)


def _spare(reading: Reading) -> list[int]:
    """Columns that were left out unasked, and that sort all rows into a few groups."""
    body = reading.sheet.body
    unasked = [column for column, reason in reading.reasons.items() if reason != ASKED]
    full = [column for column in sorted(unasked) if (body[column] != "").all()]
    return [column for column in full if 1 < body[column].nunique() <= max(len(body) * 0.6, 2)]
