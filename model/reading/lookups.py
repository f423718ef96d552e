"""The two small tables that go with a survey: the key, and weights of one's own."""

from collections.abc import Callable

import numpy as np
import pandas as pd

from elicit_weigh.agents.arrays import Floats
from elicit_weigh.model.aggregation.answers import Answers
from elicit_weigh.model.checks import check_choice
from elicit_weigh.model.phrases import listed
from elicit_weigh.model.reading import numbers
from elicit_weigh.model.reading.answers import Read
from elicit_weigh.model.reading.cures import Cure, Doubt, Unclear
from elicit_weigh.model.reading.header import read_sheet
from elicit_weigh.model.reading.headings import known_as, match_key
from elicit_weigh.model.reading.numbers import OUTCOMES, WEIGHT, numbers_options, read_cells
from elicit_weigh.model.reading.people import joined
from elicit_weigh.model.reading.problems import Problems
from elicit_weigh.model.reading.reading import Reading, find_all
from elicit_weigh.model.reading.scale import (
    SCALES,
    evident_scale,
    probabilities,
    scale_doubt,
    scale_in_words,
)
from elicit_weigh.model.reading.sheet import Sheet, Source, rows_named

KEY_ROLES = {"question": "question", "truth": "truth", "probability": "truth", "outcome": "truth"}
KEY_FORM = Cure("To name its columns", {"key_columns": {"question": "WHAT", "truth": "TRUTH"}})


class KeyTable:
    """The truth of some questions, from a file or from a column beside the answers."""

    def __init__(
        self, sheet: Sheet, question: list[int], truth: int, scale: str, fallback: str = "auto"
    ) -> None:
        self.sheet, self.problems = sheet, Problems(sheet)
        truths, self.notes = read_truths(sheet, truth, self.problems, scale, fallback)
        self.names = joined(sheet.body, question)
        self.truths = _by_name(self.names, truths, question[0], self.problems)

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
        answers.notes += self.sheet.notes + self.notes
        return truths


def read_truths(
    sheet: Sheet, truth: int, problems: Problems, scale: str = "auto", fallback: str = "auto"
) -> tuple[Floats, list[str]]:
    """Each row's truth or NaN, and notes. The `fallback` scale counts only if none is evident."""
    cells = sheet.body[truth]
    outcomes = cells.str.lower().map(OUTCOMES).to_numpy(float)
    typed = read_cells(cells.to_frame()).only(np.isnan(outcomes)[:, None])
    evident = evident_scale(typed, [sheet.headings[truth]])
    scale = next((s for s in (scale, evident, fallback) if s != "auto"), "auto")
    if scale == "auto":
        raise Unclear([scale_doubt(sheet, [truth], typed, "key_scale")])
    words = scale_in_words(typed, scale) if scale != evident else []
    notes = [f"The key follows the scale that you chose. {note}" for note in words]

    lower, upper = probabilities(typed, [truth], scale, problems)[..., 0]
    ranges = problems.add([truth], lower < upper, "must be one number, not a range")
    return np.where(np.isnan(outcomes), np.where(ranges, np.nan, lower), outcomes), notes


def read_key(source: Source | None, reading: Reading) -> KeyTable | None:
    """The key in a file or, failing that, the one among the answers."""
    corrections, own = reading.corrections, reading.columns("truth")
    scales = check_choice("key_scale", corrections.key_scale, SCALES), corrections.scale
    if source is None:
        return (
            KeyTable(reading.sheet, reading.columns("question"), own[0], *scales) if own else None
        )
    fits = with_headings({"question"}, {"truth", "probability"})
    sheet = read_sheet(source, "the key", corrections.key_sheet, fits=fits, option="key_sheet")
    chosen: dict[str, list[int]] = {}
    for role, names in corrections.key_columns.items():
        role = KEY_ROLES[check_choice("a key column's role", role, KEY_ROLES)]
        chosen[role] = sorted({*chosen.get(role, []), *find_all(sheet, names)})

    # A question that the answers name by several columns may be named so here too.
    places = {match_key(heading): column for column, heading in sheet.headings.items() if heading}
    same = [match_key(reading.sheet.headings[column]) for column in reading.columns("question")]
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

    problems = Problems(sheet)
    sheet.drop(problems.overlong_rows(question + truth))
    key = KeyTable(sheet, question, truth[0], *scales)
    key.problems.found += problems.found
    return key


def read_weights(source: Source, read: Read, answers_name: str) -> Floats:
    sheet = read_sheet(source, "the weights", fits=with_headings({"weight"}), option="")
    expert = sheet.headed("expert") + sheet.headed("id") + sheet.headed("number")
    weight = sheet.headed("weight")
    if not expert or len(weight) != 1:
        raise ValueError(f"{sheet.name} needs a header with the columns expert and weight")
    problems, values = Problems(sheet), numbers.read_weights(sheet.body[weight[0]], {})
    problems.overlong_rows()
    given = _by_name(sheet.body[expert[0]], values, expert[0], problems)
    people = [match_key(name) for name in read.answers.experts]
    problems.add(weight, np.isnan(values) & given.index.isin(people), f"must be {WEIGHT}")
    if problems.found:  # nobody can do without a weight, so none can be skipped
        raise Unclear([problems.doubt()])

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


def with_headings(*kinds: set[str]) -> Callable[[list[str]], bool]:
    """A test of whether a row has a heading of each kind."""
    return lambda row: all(kind & {known_as(cell)[0] for cell in row} for kind in kinds)


def _ask(sheet: Sheet, cause: str, truths: list[int] | None = None) -> Unclear:
    cures = [
        Cure(f"To use {sheet.label(column)}", {"key_columns": {"truth": sheet.options([column])}})
        for column in truths or []
    ]
    return Unclear([Doubt(f"{sheet.name} {cause}", cures)], sheet.overview(), [KEY_FORM])


def _by_name(names: pd.Series, values: Floats, column: int, problems: Problems) -> pd.Series:
    """The values under their names, with NaN where a name has two."""
    keys = names.map({name: match_key(name) for name in names.unique()})
    given = pd.Series(values, keys.to_numpy())
    clashes = given.groupby(level=0).transform("nunique").to_numpy() > 1
    blank = (names == "").to_numpy()
    problems.add([column], clashes & blank, "blank, but it must be filled in")
    problems.add([column], clashes & ~blank, "stands twice, with different values")
    return given.mask(clashes)
