"""A room's downloads: the files that `pool` reads, and the pools and weights that were shown."""

import csv
import io
from collections.abc import Iterator
from typing import Any

from elicit_weigh.model.aggregation.bins import Bins
from elicit_weigh.runs.room.state import Question, State
from elicit_weigh.runs.room.tally import DEFAULTS, mark, pool_question

Rows = Iterator[list[Any]]


def file_names(state: State) -> list[str]:
    """The files that would hold anything."""
    voted = state.voted_on
    wanted = {
        "answers.csv": voted,
        "answers-after-conferring.csv": any(question.network for question in voted),
        "key.csv": any(question.truth is not None for question in voted),
        "pools.csv": _pooled(state),
        "weights.csv": _pooled(state),
    }
    return [name for name in wanted if wanted[name]]


def file_content(state: State, name: str) -> bytes:
    rows = {
        "answers.csv": _answers(state, final=False),
        "answers-after-conferring.csv": _answers(state, final=True),
        "key.csv": _key(state),
        "pools.csv": _pools(state),
        "weights.csv": _weights(state),
    }
    text = io.StringIO()
    csv.writer(text).writerows(rows[name])
    return text.getvalue().encode("utf-8-sig")  # Excel needs the mark


def _answers(state: State, final: bool) -> Rows:
    yield ["expert", "question", "lower", "upper"]
    ends = [Bins(state.n_bins).interval(index) for index in range(state.n_bins)]
    for question in state.voted_on:
        for who, vote in state.counted(question.final if final else question.private).items():
            yield [state.students[who].name, _title(question), *ends[vote]]


def _key(state: State) -> Rows:
    yield ["question", "probability"]
    yield from ([_title(q), q.truth] for q in state.voted_on if q.truth is not None)


def _pools(state: State) -> Rows:
    yield ["question", "scheme", "lower", "upper", "truth", "kl", "hit", "distance"]
    for question in _pooled(state):
        pooled, truth = pool_question(state, question), question.shown_truth
        marks = None if truth is None else mark(state, question, pooled)
        for i, scheme in enumerate(DEFAULTS.schemes):
            scores = [marks.kl[i], int(marks.hits[i]), marks.distances[i]] if marks else [""] * 3
            yield [_title(question), scheme, *pooled.pools[:, i, 0], truth, *scores]


def _weights(state: State) -> Rows:
    yield ["expert", "question", "competency", *DEFAULTS.schemes]
    for question in _pooled(state):
        pooled = pool_question(state, question)
        for i, who in enumerate(pooled.voters):
            name = state.students[who].name
            yield [name, _title(question), pooled.competencies[i], *pooled.weights[:, i]]


def _pooled(state: State) -> list[Question]:
    return [question for question in state.voted_on if question.stage in ("pools", "truth")]


def _title(question: Question) -> str:
    """The number tells urns apart. Like a name, a title never starts as a formula would."""
    return f"Question {question.number}: {question.text}"
