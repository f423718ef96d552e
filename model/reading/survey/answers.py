"""Following a reading, from a table's cells to clean answers. Nothing is guessed here."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from elicit_weigh.agents.arrays import Bools, Floats, Ints
from elicit_weigh.model.aggregation.answers import Answers
from elicit_weigh.model.reading.survey.cells import parse
from elicit_weigh.model.reading.survey.names import (
    JOIN,
    identify_people,
    joined,
    number_names,
)
from elicit_weigh.model.reading.survey.problems import Problems, listing, refuse
from elicit_weigh.model.reading.survey.reading import VALUES, Field, Reading
from elicit_weigh.model.reading.survey.rows import parts_of
from elicit_weigh.model.reading.survey.scale import probabilities, scale_in_words
from elicit_weigh.model.reading.survey.sheet import MAX_ANSWERS, letter


class Read(NamedTuple):
    answers: Answers
    places: list[str]  # where each person stands in the file, for messages that name nobody


def read_answers(reading: Reading, *others: Problems) -> Read:
    """The answers, or one error that names every bad cell of this file and of the `others`."""
    sheet, notes = reading.sheet, reading.left_out() + reading.notes
    if reading.doubt:
        raise ValueError(f"{sheet.name} {reading.doubt}")
    fields, problems = reading.fields(), Problems(sheet)
    experts, questions, expert, question = _who_and_what(reading, fields)
    values = _values(reading, fields, expert * len(questions) + question, problems, notes)
    given = ~np.isnan(values[0])
    _check_labels(reading, given.any(axis=1), problems)
    refuse(problems, *others)

    given &= _in_last_round(reading, question, given, notes)
    if not 0 < given.sum() <= MAX_ANSWERS:
        raise ValueError(
            f"{sheet.name} must hold 1 to {MAX_ANSWERS:,} answers, not {given.sum():,}"
        )
    rows, columns = np.nonzero(given)
    order = np.lexsort((expert[given], question[given]))
    at = rows[order], columns[order]
    people, first, expert = np.unique(expert[at], return_index=True, return_inverse=True)
    asked, question = np.unique(question[at], return_inverse=True)
    notes += _unanswered(reading, np.delete(np.array(questions, object), asked).tolist())

    if reading.row_is == "question":
        places = [f"column {letter(min(fields[i].columns.values()))}" for i in at[1][first]]
    else:
        places = [f"row {row}" for row in sheet.body.index[at[0][first]]]
    lower, best, upper = (part[at] for part in values)
    answers = Answers(
        experts=[experts[i] for i in people],
        questions=[questions[i] for i in asked],
        expert=expert,
        question=question,
        ends=np.array([lower, upper]),
        best=best,
        notes=notes,
    )
    return Read(answers, places)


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
    else:
        questions, question = number_names(joined(body, reading.columns("question"), JOIN))
        question = question[:, None]
    if reading.row_is == "answer" and len(fields) > 1:  # a heading completes the question
        questions = [JOIN.join([start, name]) for start in questions for name in names]
        question = question * len(fields) + across
    expert, question = np.broadcast_arrays(expert, question)
    return experts, questions, expert, question


def _values(
    reading: Reading, fields: list[Field], pair: Ints, problems: Problems, notes: list[str]
) -> Floats:
    """The (lower, best and upper, row, field) of every answer, with NaN for none."""
    columns = reading.columns(*VALUES)
    typed = parse(reading.sheet.body[columns])
    cells = probabilities(typed, columns, reading.scale, problems)
    notes += filter(None, [scale_in_words(typed, reading.scale)])

    place = {column: number for number, column in enumerate(columns)}
    parts = np.full((3, 2, *pair.shape), np.nan)  # for each role, the two ends of its cell
    for number, field in enumerate(fields):
        for role, column in field.columns.items():
            parts[VALUES.index(role), :, :, number] = cells[:, :, place[column]]
    if reading.columns("part"):
        parts = _unstack(reading, parts[1], pair)
    lower, best, upper = parts[0, 0], parts[1].mean(axis=0), parts[2, 1]

    def name(role: str, faulty: Bools, problem: str) -> None:
        at = [field.columns.get(role, min(field.columns.values())) for field in fields]
        problems.add(at, faulty, problem)

    if not problems.count:  # or a cell that could not be read would pass for a missing one
        name("upper", np.isnan(lower) != np.isnan(upper), "needs a lowest and a highest estimate")
    name("upper", lower > upper, "has its highest estimate below its lowest: swap them")
    outside = (lower <= upper) & ((best < lower) | (best > upper))
    name("probability", outside, "has a best guess outside its lowest and highest estimates")
    lower, upper = np.where(np.isnan(lower), parts[1], [lower, upper])
    return np.array([lower, np.where(np.isnan(best), (lower + upper) / 2, best), upper])


def _unstack(reading: Reading, cells: Floats, pair: Ints) -> Floats:
    """Gather the lowest, best and highest rows of each answer in the first of them."""
    body = reading.sheet.body
    rounds = number_names(joined(body, reading.columns("round"), JOIN))[1]
    answer = pair * (rounds.max(initial=0) + 1) + rounds[:, None]
    _, first, which = np.unique(answer.ravel(), return_index=True, return_inverse=True)
    roles = parts_of(body[reading.columns("part")[0]]).map(VALUES.index).to_numpy(int)
    given = ~np.isnan(cells[0]).ravel()
    parts = np.full((3, 2, answer.size), np.nan)
    parts[roles.repeat(pair.shape[1])[given], :, first[which][given]] = cells.reshape(2, -1).T[
        given
    ]
    return parts.reshape(3, 2, *pair.shape)


def _check_labels(reading: Reading, answered: Bools, problems: Problems) -> None:
    body, person = reading.sheet.body, reading.columns("expert", "id")
    needed = {"person": [], "question": [reading.columns("question")]}
    for columns in needed.get(reading.row_is, [person, reading.columns("question")]):
        blank = (body[columns] == "").all(axis=1).to_numpy()
        problems.add(columns[:1], blank & answered, "must be filled in")

    conflicts = body.index.isin(reading.conflicts)
    if time := reading.columns("timestamp"):
        problem = "does not show which of a person's answers is the latest: write it like "
        problems.add(time, conflicts, problem + "2027-03-04 09:30, or delete a row")
    elif conflicts.any():
        problem = "was answered more than once, differently: delete a row"
        if reading.row_is == "person":
            problem = "answered more than once, differently: delete a row, or rename a namesake"
        problems.add((person or reading.columns("question"))[:1], conflicts, problem)


def _in_last_round(reading: Reading, question: Ints, given: Bools, notes: list[str]) -> Bools:
    for column in reading.columns("round"):
        names, place = number_names(reading.sheet.body[column])
        last = np.zeros(question.max(initial=0) + 1, int)
        np.maximum.at(last, question, place[:, None] * given)
        counts: Bools = place[:, None] == last[question]
        if earlier := np.count_nonzero(given & ~counts):
            notes.append(
                f"Only the last round of each question counts, up to {names[-1]!r} in column "
                f"{reading.sheet.label(column)}. Earlier answers left out: {earlier:,}."
            )
        return counts
    return given


def _unanswered(reading: Reading, questions: list[str]) -> list[str]:
    """Only headings are quoted: a cell that nobody answered may be a remark and no question."""
    if reading.row_is == "person":
        return [f"Nobody answered: {listing(questions)}."] if questions else []
    return [f"Questions that nobody answered: {len(questions):,}."] if any(questions) else []
