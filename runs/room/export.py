"""A room's downloads: the files that `pool` reads, and the pools and weights that were shown."""

import csv
import io
from collections.abc import Iterable
from typing import Any

from elicit_weigh.model.aggregation.bins import Bins
from elicit_weigh.model.checks import check_choice
from elicit_weigh.runs.room.state import Question, State
from elicit_weigh.runs.room.tally import DEFAULTS, Outcome

Rows = Iterable[list[Any]]


def downloads(state: State) -> dict[str, Rows]:
    """The files that would hold anything. Long ones are made only when they are read."""
    voted = state.voted_on
    keyed = [question for question in voted if question.truth is not None]
    pooled = [question for question in voted if question.stage in ("pools", "truth")]
    files = {"answers.csv": _answers(state, final=False)} if voted else {}
    if any(question.network for question in voted):
        files["answers-after-conferring.csv"] = _answers(state, final=True)
    if keyed:
        files["key.csv"] = [["question", "probability"], *([_title(q), q.truth] for q in keyed)]
    if pooled:
        files |= {"pools.csv": _pools(state, pooled), "weights.csv": _weights(state, pooled)}
    return files


def file_content(state: State, name: str) -> bytes:
    files, text = downloads(state), io.StringIO()
    csv.writer(text).writerows(files[check_choice("the file", name, files)])
    return text.getvalue().encode("utf-8-sig")  # Excel needs the mark


def _answers(state: State, final: bool) -> Rows:
    yield ["expert", "question", "lower", "upper"]
    ends = [Bins(state.n_bins).interval(index) for index in range(state.n_bins)]
    for question in state.voted_on:
        for who, vote in state.counted(question.final if final else question.private).items():
            yield [state.students[who].name, _title(question), *ends[vote]]


def _pools(state: State, questions: list[Question]) -> Rows:
    yield ["question", "scheme", "lower", "upper", "truth", "kl", "hit", "distance"]
    for question in questions:
        own, truth = Outcome(state, question), question.shown_truth
        for i, scheme in enumerate(DEFAULTS.schemes):
            scores = [""] * 3 if truth is None else [own.kl[i], int(own.hits[i]), own.distances[i]]
            yield [_title(question), scheme, *own.pools[:, i], truth, *scores]


def _weights(state: State, questions: list[Question]) -> Rows:
    yield ["expert", "question", "competency", *DEFAULTS.schemes]
    for question in questions:
        own = Outcome(state, question)
        for i, who in enumerate(own.voters):
            name = state.students[who].name
            yield [name, _title(question), own.competencies[i], *own.weights[:, i]]


def _title(question: Question) -> str:
    """The number tells urns apart. Like a name, a title never starts as a formula would."""
    return f"Question {question.number}: {question.text}"
