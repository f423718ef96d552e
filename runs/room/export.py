"""A room's votes as a survey: for `pool_answers`, and as the files that `pool` reads."""

import csv
import io
from collections.abc import Sequence

import numpy as np

from elicit_weigh.model.aggregation.answers import Answers
from elicit_weigh.model.aggregation.bins import Bins
from elicit_weigh.runs.room.state import Question, State


def private_answers(state: State, questions: Sequence[Question]) -> Answers:
    rows = [
        (place, *vote)
        for place, question in enumerate(questions)
        for vote in state.counted(question.private).items()
    ]
    question, voters, votes = np.array(rows).T
    numbers, expert = np.unique(voters, return_inverse=True)
    ends = np.array(Bins(state.n_bins).span(votes))
    names = [state.students[number].name for number in numbers]
    return Answers(
        names, [_title(q) for q in questions], expert, question, ends, ends.mean(axis=0), []
    )


def file_names(state: State) -> list[str]:
    """The files that would hold anything."""
    voted = state.voted_on
    wanted = {
        "answers.csv": voted,
        "answers-after-conferring.csv": any(question.network for question in voted),
        "key.csv": any(question.truth is not None for question in voted),
    }
    return [name for name in wanted if wanted[name]]


def file_content(state: State, name: str) -> bytes:
    voted, bins = state.voted_on, Bins(state.n_bins)
    ends = [bins.interval(index) for index in range(len(bins))]
    text = io.StringIO()
    write = csv.writer(text).writerow
    if name == "key.csv":
        write(["question", "probability"])
        for question in voted:
            if question.truth is not None:
                write([_title(question), question.truth])
    else:
        write(["expert", "question", "lower", "upper"])
        for question in voted:
            votes = question.private if name == "answers.csv" else question.final
            for who, vote in state.counted(votes).items():
                write([state.students[who].name, _title(question), *ends[vote]])
    return text.getvalue().encode("utf-8-sig")  # Excel needs the mark


def _title(question: Question) -> str:
    """The number tells urns apart. Like a name, a title never starts as a formula would."""
    return f"Question {question.number}: {question.text}"
