"""`pool_survey`: read a survey's files, then pool its answers."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from elicit_weigh.model.checks import refusal, suggestion
from elicit_weigh.model.phrases import counted
from elicit_weigh.model.reading.answers import read_answers
from elicit_weigh.model.reading.doubts import ask
from elicit_weigh.model.reading.header import read_sheet
from elicit_weigh.model.reading.lookups import read_key, read_own_weights
from elicit_weigh.model.reading.reading import Corrections, Reading
from elicit_weigh.model.reading.roles import propose
from elicit_weigh.model.reading.sheet import Source
from elicit_weigh.model.survey.learner import weight_names
from elicit_weigh.model.survey.pooling import Survey, pool_answers

EXAMPLE = Path(__file__).parent / "example"


def pool_survey(
    answers: Source,
    key: Source | None = None,
    n_bins: int = 10,
    rule: str = "auto",
    weights: Source = "auto",
    *,
    anonymous: bool = False,
    coverage: float = 0.9,
    **corrections: Any,
) -> Survey:
    """Pool each question's answers, and test on the key whether weights help.

    `weights` is a scheme, a table of `expert` and `weight`, or "auto", which learns them from the
    key. `coverage` is how often a margin is to hold the truth. The `corrections` say how to read
    the files, as docs/surveys.md describes: scale, columns, ignore, keep, only, ignore_rows, sheet,
    header_row, skip_bad_cells, key_columns, key_sheet and key_scale. A table that is not plain
    raises a ValueError that names those which would settle it.

    >>> import pandas as pd
    >>> answers = pd.DataFrame({"name": ["Ann", "Bo"], "Rain?": ["62%", "50-75%"]})
    >>> pool_survey(answers).pooled[["lower", "upper", "n_answers"]].to_dict("records")
    [{'lower': 0.56, 'upper': 0.685, 'n_answers': 2}]
    """
    reading = reading_of(answers, **corrections)
    return pool_reading(reading, key, n_bins, rule, weights, anonymous=anonymous, coverage=coverage)


def reading_of(answers: Source, **corrections: Any) -> Reading:
    said = Corrections(**{name: value for name, value in corrections.items() if value is not None})
    return propose(read_sheet(answers, sheet=said.sheet, header_row=said.header_row), said)


def pool_reading(
    reading: Reading, key: Source | None, n_bins: int, rule: str, weights: Source, **options: Any
) -> Survey:
    """The rest of `pool_survey`, for those who show the reading too."""
    names = weight_names()
    if isinstance(weights, str) and weights not in names and not Path(weights).is_file():
        allowed = f"an existing file or one of {', '.join(names)}"
        raise ValueError(refusal("weights", allowed, weights) + suggestion(weights, names))
    if reading.doubts:
        raise ask(reading)
    reading = replace(reading, sheet=reading.sheet.copy())  # which gathers notes and bad cells
    truth = read_key(key, reading)
    read = read_answers(reading, *([truth.sheet] if truth else []))
    truths = truth.look_up(read.answers, reading) if truth else None
    is_scheme = isinstance(weights, str) and weights in names
    chosen = str(weights) if is_scheme else read_own_weights(weights, read, reading.sheet.name)
    return pool_answers(read.answers, truths, n_bins, rule, chosen, **options)


def what_was_read(reading: Reading, survey: Survey) -> str:
    """The counts and the layout. The survey's notes tell what was left out or merged."""
    people = counted(len(survey.experts), "person", "people")
    questions = counted(len(survey.pooled), "question")
    answers = counted(int(survey.pooled["n_answers"].sum()), "answer")
    return (
        f"Read {reading.sheet.name}: {people}, {questions} and {answers}, from {reading.layout()}."
    )
