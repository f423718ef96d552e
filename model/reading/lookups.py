"""Small tables that give a value for each name: a key, a room's questions, and weights."""

import numpy as np
import pandas as pd

from elicit_weigh.agents.arrays import Floats
from elicit_weigh.model.aggregation.answers import Answers
from elicit_weigh.model.checks import check_choice
from elicit_weigh.model.phrases import listed
from elicit_weigh.model.reading.answers import Read
from elicit_weigh.model.reading.cures import Cure, Doubt, Unclear
from elicit_weigh.model.reading.files import Upload
from elicit_weigh.model.reading.header import read_sheet
from elicit_weigh.model.reading.headings import match_key
from elicit_weigh.model.reading.numbers import OUTCOMES, WEIGHT, numbers_options, read_weights
from elicit_weigh.model.reading.people import joined
from elicit_weigh.model.reading.reading import Corrections, Reading, find_all
from elicit_weigh.model.reading.roles import drop_summaries
from elicit_weigh.model.reading.scale import (
    SCALES,
    evident_scale,
    probabilities,
    scale_doubt,
    scale_in_words,
)
from elicit_weigh.model.reading.sheet import Sheet, Source, bad_cells, rows_named
from elicit_weigh.model.reading.tables import SEPARATORS

KEY_ROLES = {"question": "question", "truth": "truth", "probability": "truth", "outcome": "truth"}
KEY_FORM = Cure("To name its columns", {"key_columns": {"question": "WHAT", "truth": "TRUTH"}})
MOST_BYTES, MOST_QUESTIONS, MOST_CHARACTERS = 1_000_000, 500, 300  # of a room's questions
ORNAMENT = " -–—_=*~.#+|`─━═"  # a row of these is no question; one of emoji is


class KeyTable:
    """The truth of some questions, from a file or from a column beside the answers."""

    def __init__(self, sheet: Sheet, question: list[int], truth: int, said: Corrections) -> None:
        truths = _truths(
            sheet, truth, check_choice("key_scale", said.key_scale, SCALES), said.scale
        )
        self.sheet, self.names = sheet, joined(sheet.body, question)
        self.truths = _by_name(sheet, question[0], self.names, truths)

    def look_up(self, answers: Answers, reading: Reading) -> Floats:
        """Each question's truth, or NaN. Rows that match no question are added to the notes."""
        sheet, asked = reading.sheet, [match_key(name) for name in answers.questions]
        texts = {match_key(code): match_key(sheet.headings[c]) for c, code in sheet.codes.items()}
        given = self.truths.rename(index=texts).dropna()
        truths = given.groupby(level=0).first().reindex(asked).to_numpy(float)
        if self.sheet is sheet:
            return truths
        if np.isnan(truths).all():
            cause = f"gives the truth of no question: name the questions as {sheet.name} does."
            raise _ask(self.sheet, cause)
        stray = self.names[self.truths.notna().to_numpy()][~given.index.isin(asked)]
        if len(stray):
            rows = [f"{name!r} (row {row})" for row, name in stray.items()]
            answers.notes.append(f"Key rows that match no question: {listed(rows, 10)}.")
        answers.notes += self.sheet.notes
        return truths


def read_key(source: Source | None, reading: Reading) -> KeyTable | None:
    """The key in a file or, failing that, the one among the answers."""
    said, own, asking = reading.corrections, reading.columns("truth"), reading.columns("question")
    if source is None:
        return KeyTable(reading.sheet, asking, own[0], said) if own else None
    needs = {"question"}, {"truth", "probability"}
    sheet = read_sheet(source, "the key", said.key_sheet, needs=needs, option="key_sheet")
    chosen: dict[str, list[int]] = {}
    for role, names in said.key_columns.items():
        role = KEY_ROLES[check_choice("a key column's role", role, KEY_ROLES)]
        chosen[role] = sorted({*chosen.get(role, []), *find_all(sheet, names)})

    # A question that the answers name by several columns may be named so here too.
    places = {match_key(heading): column for column, heading in sheet.headings.items() if heading}
    same = [match_key(reading.sheet.headings[column]) for column in asking]
    question = [places[name] for name in same] if set(same) <= set(places) else []
    question = chosen.get("question") or question or sheet.headed("question")[:1]
    truth = chosen.get("truth") or sheet.headed("truth", "probability")
    truth = [column for column in truth if column not in question]
    if not question or not truth:
        raise _ask(sheet, "does not say by its headings where the questions and their truths are.")
    if truth[1:]:
        raise _ask(sheet, "has several columns that could hold the truth.", truth)
    if "truth" not in chosen and numbers_options(sheet.typed(truth)):
        raise _ask(sheet, "has truths that may number options, and not be percentages.", truth)
    sheet.drop(sheet.flag_long_rows(question + truth))
    return KeyTable(sheet, question, truth[0], said)


def read_questions(file: Upload) -> list[tuple[str, float | None]]:
    """A teacher's own, from a file like a key. A blank truth leaves a question open."""
    if len(file.content) > MOST_BYTES:
        raise ValueError(f"{file.name} is larger than the limit of {MOST_BYTES // 1000:,} KB")
    limits, signs = (10 * MOST_QUESTIONS, 100 * MOST_QUESTIONS), SEPARATORS.strip(" ")
    sheet = read_sheet(file, needs=[{"question"}], limits=limits, option="", separators=signs)
    sheet.drop((sheet.body.map(lambda cell: cell.strip(ORNAMENT)) == "").all(axis=1))
    drop_summaries(sheet)
    questions, truth = sheet.headed("question"), sheet.headed("truth", "probability")
    if not questions or len(truth) != min(len(sheet.headings) - 1, 1):
        columns = "the columns question and probability, and no second probability"
        raise ValueError(f"{file.name} needs a header with {columns}")
    if not 1 <= (count := len(sheet.body)) <= MOST_QUESTIONS:
        raise ValueError(f"{file.name} must hold 1 to {MOST_QUESTIONS} questions, not {count:,}")

    # Of a question's number and its text, the text is the longer.
    column = max(questions, key=lambda column: sheet.body[column].str.len().sum())
    texts, lengths = sheet.body[column], sheet.body[column].str.len()
    try:
        truths = _truths(sheet, truth[0]) if truth else np.full(count, np.nan)
    except Unclear as error:  # the room has none of the options that would settle it
        raise ValueError(f"{error.doubts[0].cause} Write each with a % sign.") from None
    sheet.flag_long_rows()
    sheet.flag([column], lengths == 0, "needs a question")
    sheet.flag([column], lengths > MOST_CHARACTERS, f"shorten it to {MOST_CHARACTERS} characters")
    if sheet.bad:
        raise ValueError(bad_cells(sheet))
    return [(text, None if np.isnan(p) else p) for text, p in zip(texts, truths, strict=True)]


def read_own_weights(source: Source, read: Read, answers_name: str) -> Floats:
    sheet = read_sheet(source, "the weights", needs=[{"weight"}], option="")
    expert = sheet.headed("expert") + sheet.headed("id") + sheet.headed("number")
    weight = sheet.headed("weight")
    if not expert or len(weight) != 1:
        raise ValueError(f"{sheet.name} needs a header with the columns expert and weight")
    values = read_weights(sheet.body[weight[0]], {})
    sheet.flag_long_rows()
    given = _by_name(sheet, expert[0], sheet.body[expert[0]], values)
    people = [match_key(name) for name in read.answers.experts]
    sheet.flag(weight, np.isnan(values) & given.index.isin(people), f"must be {WEIGHT}")
    if sheet.bad:  # nobody can do without a weight, so none can be skipped
        raise ValueError(bad_cells(sheet))

    weights = given.groupby(level=0).first().reindex(people).to_numpy(float)
    if missing := [read.places[i] for i in np.flatnonzero(np.isnan(weights))]:
        missing.sort(key=lambda place: (len(place), place))
        raise ValueError(
            f"{sheet.name} needs a weight, if only 0, for all who answered. It has none for the "
            f"name in {listed(missing, 20)} of {answers_name}"
        )
    if not weights.any():
        raise ValueError(f"{sheet.name} needs at least one weight above 0")
    if stray := sheet.body.index[~given.index.isin(people)].tolist():
        read.answers.notes.append(f"Weights of nobody who answered: {rows_named(stray)}.")
    return weights


def _truths(sheet: Sheet, column: int, scale: str = "auto", fallback: str = "auto") -> Floats:
    """Each row's truth or NaN. The `fallback` scale counts only if none is evident."""
    outcomes = sheet.body[column].str.lower().map(OUTCOMES).to_numpy(float)
    typed = sheet.typed([column]).only(np.isnan(outcomes)[:, None])
    evident = evident_scale(typed, [sheet.headings[column]])
    scale = next((s for s in (scale, evident, fallback) if s != "auto"), "auto")
    if scale == "auto":
        raise Unclear([scale_doubt(sheet, [column], typed, "key_scale")])
    words = scale_in_words(typed, scale) if scale != evident else []
    sheet.notes += [f"The key follows the scale that you chose. {note}" for note in words]

    lower, upper = probabilities(sheet, [column], typed, scale)[..., 0]
    ranges = sheet.flag([column], lower < upper, "must be one number, not a range")
    return np.where(np.isnan(outcomes), np.where(ranges, np.nan, lower), outcomes)


def _ask(sheet: Sheet, cause: str, truths: list[int] | None = None) -> Unclear:
    cures = [
        Cure(f"To use {sheet.label(column)}", {"key_columns": {"truth": sheet.options([column])}})
        for column in truths or []
    ]
    return Unclear([Doubt(f"{sheet.name} {cause}", cures)], sheet.overview(), [KEY_FORM])


def _by_name(sheet: Sheet, column: int, names: pd.Series, values: Floats) -> pd.Series:
    """The values under their names, with NaN where a name has two."""
    keys = names.map({name: match_key(name) for name in names.unique()})
    given = pd.Series(values, keys.to_numpy())
    clashes = given.groupby(level=0).transform("nunique").to_numpy() > 1
    blank = (names == "").to_numpy()
    sheet.flag([column], clashes & blank, "blank, but it must be filled in")
    sheet.flag([column], clashes & ~blank, "stands twice, with different values")
    return given.mask(clashes)
