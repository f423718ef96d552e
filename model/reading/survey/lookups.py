"""The two small tables that go with a survey: the key, and weights of one's own."""

import numpy as np
import pandas as pd

from elicit_weigh.agents.arrays import Floats
from elicit_weigh.model.aggregation.answers import Answers
from elicit_weigh.model.reading.survey.answers import Read
from elicit_weigh.model.reading.survey.cells import OUTCOMES, parse, parse_truths
from elicit_weigh.model.reading.survey.headings import known_as
from elicit_weigh.model.reading.survey.names import JOIN, joined
from elicit_weigh.model.reading.survey.problems import Problems, listing, refuse, rows_named
from elicit_weigh.model.reading.survey.reading import VALUES, Reading
from elicit_weigh.model.reading.survey.scale import probabilities, propose_scale, scale_in_words
from elicit_weigh.model.reading.survey.sheet import Sheet, Source, read_sheet
from elicit_weigh.model.reading.tables import WEIGHT, match_key, parse_weights


class Key:
    """The truth of some questions, from a file or from a column beside the answers."""

    def __init__(self, sheet: Sheet, question: list[int], truth: int, scale: str) -> None:
        self.sheet, self.problems = sheet, Problems(sheet)
        cells = sheet.body[truth]
        in_words = cells.str.lower().isin(OUTCOMES).to_numpy()
        typed = parse(cells.mask(in_words, "").to_frame())
        own = propose_scale(typed, [sheet.headings[truth]])
        # The answers' scale reaches a key only where its own numbers could mean two things.
        scale = scale if own == "auto" else own
        lower, upper = probabilities(typed, [truth], scale, self.problems)[..., 0]
        self.problems.add([truth], lower < upper, "must be one number, not a range")
        self.note = scale_in_words(typed, scale) if own == "auto" else ""
        self.names = joined(sheet.body, question, JOIN)
        truths = np.where(in_words, parse_truths(cells).low, lower)
        self.truths = _by_name(self.names, truths, question[0], self.problems)

    def look_up(self, answers: Answers, reading: Reading) -> Floats:
        """Each question's truth, or NaN. Rows that match no question are added to the notes."""
        sheet, asked = reading.sheet, [match_key(name) for name in answers.questions]
        texts = {match_key(code): match_key(sheet.headings[c]) for c, code in sheet.codes.items()}
        given = self.truths.rename(index=texts).dropna()
        truths = given.groupby(level=0).first().reindex(asked).to_numpy(float)
        if np.isnan(truths).all():
            cure = f"fill it in, and name the questions as {sheet.name} does"
            if (
                reading.row_is == "person"
                and given.index.isin(map(match_key, answers.experts)).any()
            ):
                column = sheet.option(reading.columns("expert", "id", *VALUES)[0])
                cure = f"if {sheet.name} has a row per question, use --column question={column}"
            raise ValueError(f"{self.sheet.name} gives the truth of no question: {cure}")
        stray = self.names[self.truths.notna().to_numpy()][~given.index.isin(asked)]
        if len(stray) and self.sheet is not sheet:
            rows = [f"{name!r} (row {row})" for row, name in stray.items()]
            answers.notes.append(f"Key rows that match no question: {listing(rows, 200)}.")
        if self.note:
            answers.notes.append(f"The key follows the scale that you chose. {self.note}")
        return truths


def read_key(source: Source | None, reading: Reading) -> Key | None:
    """The key in a file or, failing that, the one among the answers."""
    questions, own = reading.columns("question"), reading.columns("truth")
    scale = reading.corrections.scale
    if source is None:
        return Key(reading.sheet, questions, own[0], scale) if own and questions else None
    sheet = read_sheet(source, "the key")
    # A question that the answers name by several columns may be named so here too.
    places = {match_key(heading): column for column, heading in sheet.headings.items()}
    same = [places.get(match_key(reading.sheet.headings[column])) for column in questions]
    question = [column for column in same if column is not None]
    if not question or None in same:
        question = headed(sheet, "question")[:1]
    truth = headed(sheet, "truth", "probability")
    if not question or not truth:
        raise ValueError(f"{sheet.name} needs a header with the columns question and probability")
    return Key(sheet, question, truth[0], scale)


def read_weights(source: Source, read: Read, answers_name: str) -> Floats:
    sheet = read_sheet(source, "the weights")
    expert, weight = headed(sheet, "expert") + headed(sheet, "id"), headed(sheet, "weight")
    expert += [column for column, heading in sheet.headings.items() if heading.lower() == "id"]
    if not expert or not weight:
        raise ValueError(f"{sheet.name} needs a header with the columns expert and weight")
    problems, values = Problems(sheet), parse_weights(sheet.body[weight[0]]).to_numpy()
    given = _by_name(sheet.body[expert[0]], values, expert[0], problems)
    people = [match_key(name) for name in read.answers.experts]
    problems.add(weight[:1], np.isnan(values) & given.index.isin(people), f"must be {WEIGHT}")
    refuse(problems)

    weights = given.groupby(level=0).first().reindex(people).to_numpy(float)
    if missing := [read.places[i] for i in np.flatnonzero(np.isnan(weights))]:
        missing.sort(key=lambda place: (len(place), place))
        raise ValueError(
            f"{sheet.name} needs a weight, if only 0, for all who answered. It has none for the "
            f"name in {listing(missing, between=', ')} of {answers_name}"
        )
    if not weights.any():
        raise ValueError(f"{sheet.name} needs at least one weight above 0")
    if stray := sheet.body.index[~given.index.isin(people)].tolist():
        read.answers.notes.append(
            f"Weights that belong to nobody who answered: {rows_named(stray)}."
        )
    return weights


def headed(sheet: Sheet, *meanings: str) -> list[int]:
    """The columns with such a heading, the likeliest first."""
    known = {column: known_as(heading) for column, heading in sheet.headings.items()}
    found = [column for column in known if known[column][0] in meanings]
    return sorted(found, key=lambda column: (known[column][1], known[column][0]))


def _by_name(names: pd.Series, values: Floats, column: int, problems: Problems) -> pd.Series:
    keys = names.map({name: match_key(name) for name in names.unique()})
    given = pd.Series(values, keys.to_numpy())
    clashes = given.groupby(level=0).transform("nunique").to_numpy() > 1
    blank = (names == "").to_numpy()
    problems.add([column], clashes & blank, "must be filled in")
    problems.add([column], clashes & ~blank, "stands twice, with different values: delete one")
    return given
