"""Following a reading, from a table's cells to clean answers."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from elicit_weigh.agents.arrays import Bools, Floats, Ints
from elicit_weigh.model.aggregation.answers import Answers
from elicit_weigh.model.phrases import counted, listed
from elicit_weigh.model.reading.cures import Cure
from elicit_weigh.model.reading.header import MAX_ANSWERS
from elicit_weigh.model.reading.headings import split_part
from elicit_weigh.model.reading.people import JOIN, identify_people, joined, number_names, outdated
from elicit_weigh.model.reading.reading import VALUES, Field, Reading
from elicit_weigh.model.reading.scale import probabilities, scale_in_words
from elicit_weigh.model.reading.sheet import TOO_LONG, Sheet, letter, rows_named, skip_or_refuse


class Read(NamedTuple):
    answers: Answers
    places: list[str]  # where each person stands in the file, for messages that name nobody


def read_answers(reading: Reading, *others: Sheet) -> Read:
    """The answers, or one error that names the bad cells of this sheet and of the `others`."""
    sheet, fields, notes = reading.sheet, reading.fields(), reading.sheet.notes
    notes[:0] = reading.left_out()
    experts, questions, expert, question = _who_and_what(reading, fields)
    rounds = number_names(joined(sheet.body, reading.columns("round")))[1]
    # Rows of one group belong to one answer: they are its parts, or they repeat it.
    group = (expert[:, 0] * len(questions) + question[:, 0]) * (rounds.max() + 1) + rounds
    values = _values(reading, fields, group, _usable_rows(reading, group))
    suspect = {column for column, *_ in sheet.bad} & {*reading.unconfirmed("probability")}
    if 0 < len(suspect) < min(len(fields), 4):
        when = f"If there are no answers in {sheet.labels(sorted(suspect))}"
        sheet.cures.append(Cure(when, {"ignore": sheet.options(suspect)}))
    skip_or_refuse([sheet, *others], reading.corrections.skip_bad_cells)

    given = _in_last_round(reading, rounds, question, ~np.isnan(values[0]))
    if not 0 < (count := given.sum()) <= MAX_ANSWERS:
        raise ValueError(f"{sheet.name} must hold 1 to {MAX_ANSWERS:,} answers, not {count:,}")
    rows, columns = np.nonzero(given)
    order = np.argsort(question[given] * len(experts) + expert[given])
    at = rows[order], columns[order]
    people, first, expert = np.unique(expert[at], return_index=True, return_inverse=True)
    question, asked = pd.factorize(question[at])
    unasked = np.delete(np.array(questions, object), asked).tolist()
    if unasked and reading.row_is == "person":
        notes.append(f"Nobody answered: {listed(unasked)}.")
    elif any(unasked):  # not quoted, since such a cell may be a remark and no question
        notes.append(f"Questions that nobody answered: {len(unasked):,}.")
    if silent := len(experts) - len(people):
        notes.append(f"Left out, with no answer: {counted(silent, 'person', 'people')}.")

    if reading.row_is == "question":
        places = [f"column {letter(min(fields[i].columns.values()))}" for i in at[1][first]]
    else:
        places = [f"row {row}" for row in sheet.body.index[at[0][first]]]
    lower, best, upper = (part[at] for part in values)
    names = [experts[i] for i in people], [questions[i] for i in asked]
    return Read(Answers(*names, expert, question, np.array([lower, upper]), best, notes), places)


def _who_and_what(reading: Reading, fields: list[Field]) -> tuple[list[str], list[str], Ints, Ints]:
    """The people and the questions, and which of each every (row, field) belongs to."""
    body, names = reading.sheet.body, [field.name for field in fields]
    across: Ints = np.arange(len(fields))[None, :]
    if reading.row_is == "question":
        experts, expert = number_names(pd.Series(names, dtype=object))
        expert = expert[None, :]
    else:
        experts, expert = identify_people(reading)
        expert = expert[:, None]
    if reading.row_is == "person":
        questions, question = names, across
    else:  # with a row per answer, the order of the rows means nothing
        cells = joined(body, reading.columns("question"))
        questions, question = number_names(cells, sort=reading.row_is == "answer")
        question = question[:, None]
    if reading.row_is == "answer" and len(fields) > 1:  # a heading completes the question
        questions = [JOIN.join([start, name]) for start in questions for name in names]
        question = question * len(fields) + across
    expert, question = np.broadcast_arrays(expert, question)
    return experts, questions, expert, question


def _usable_rows(reading: Reading, group: Ints) -> Bools:
    """The rows that say whose answer to what they are, and that no later row replaces."""
    sheet, body = reading.sheet, reading.sheet.body
    person, question = reading.columns("expert", "id"), reading.columns("question")
    usable = ~sheet.flag_long_rows([*reading.chosen, *reading.kept])
    extra = [column for column, problem, _ in sheet.bad if problem == TOO_LONG]
    if extra and not sheet.typed(extra).is_number.any():
        sheet.cures.append(Cure("If those are only notes", {"ignore": sheet.options(extra)}))
    answered = sheet.typed(reading.columns(*VALUES)).filled.any(axis=1)
    for columns in filter(None, [question, person] if question else []):
        blank = (body[columns].to_numpy() == "").all(axis=1)
        usable &= ~sheet.flag(columns[:1], blank & answered, "blank, but it must be filled in")
    if reading.columns("part"):
        parts = _parts(reading)
        if (other := usable & (parts < 0)).any():
            sheet.notes.append(f"Left out, as no part of a range: {rows_named(body.index[other])}.")
        usable, group = usable & ~other, group * len(VALUES) + parts
    return usable & ~outdated(reading, group, usable & answered)


def _values(reading: Reading, fields: list[Field], group: Ints, usable: Bools) -> Floats:
    """The (lower, best and upper; row; field) of every answer, with NaN for none or a bad one."""
    sheet, columns = reading.sheet, reading.columns(*VALUES)
    typed = sheet.typed(columns).only(usable[:, None])
    cells = probabilities(sheet, columns, typed, reading.scale)
    cells[:, typed.filled & np.isnan(cells[0])] = -1  # a bad cell spoils its whole answer
    sheet.notes += scale_in_words(typed, reading.scale)

    place = {column: number for number, column in enumerate(columns)}
    parts = np.full((3, 2, len(group), len(fields)), np.nan)  # for each role, its cell's two ends
    for number, field in enumerate(fields):
        for role, column in field.columns.items():
            parts[VALUES.index(role), :, :, number] = cells[:, :, place[column]]
    if reading.columns("part"):
        parts = _unstack(parts[1], _parts(reading), group, usable)
    parts[:, :, (parts[:, 0] < 0).any(axis=0)] = np.nan
    lower, best, upper = parts[0, 0], parts[1].mean(axis=0), parts[2, 1]

    def check(role: str, faulty: Bools, problem: str) -> Bools:
        at = [field.columns.get(role, min(field.columns.values())) for field in fields]
        return sheet.flag(at, faulty, problem)

    outside = (lower <= upper) & ((best < lower) | (best > upper))
    bad = check("upper", np.isnan(lower) != np.isnan(upper), "a range with only one end")
    bad |= check("upper", lower > upper, "a highest estimate below the lowest. Swap them")
    bad |= check("probability", outside, "a best guess outside its lowest and highest estimates")
    lower, upper = np.where(np.isnan(lower), parts[1], [lower, upper])
    best = np.where(np.isnan(best), (lower + upper) / 2, best)
    return np.where(bad, np.nan, [lower, best, upper])


def _parts(reading: Reading) -> Ints:
    """Which of the VALUES each row gives, or −1."""
    cells = reading.sheet.body[reading.columns("part")[0]]
    parts = cells.map({cell: split_part(cell)[0] for cell in cells.unique()})
    return pd.Index(VALUES).get_indexer(pd.Index(parts))


def _unstack(cells: Floats, part: Ints, group: Ints, usable: Bools) -> Floats:
    """Gather the lowest, best and highest rows of each answer in the first of them."""
    rows = np.flatnonzero(usable & ~np.isnan(cells[0]).all(axis=1))
    _, first, which = np.unique(group[rows], return_index=True, return_inverse=True)
    parts = np.full((3, *cells.shape), np.nan)
    parts[part[rows], :, rows[first][which]] = cells[:, rows].swapaxes(0, 1)
    return parts


def _in_last_round(reading: Reading, rounds: Ints, question: Ints, given: Bools) -> Bools:
    if not rounds.any():
        return given
    last = np.zeros(question.max() + 1, int)
    np.maximum.at(last, question, rounds[:, None] * given)
    counts: Bools = given & (rounds[:, None] == last[question])
    if earlier := np.count_nonzero(given & ~counts):
        column = reading.sheet.labels(reading.columns("round"))
        reading.sheet.notes.append(
            f"Only the last round of each question counts, by column {column}. Earlier answers "
            f"left out: {earlier:,}."
        )
    return counts
