"""`pool_survey`: read a survey's files, then pool its answers."""

from collections.abc import Mapping
from pathlib import Path

from elicit_weigh.model.checks import refusal, suggestion
from elicit_weigh.model.reading.survey.answers import read_answers
from elicit_weigh.model.reading.survey.lookups import read_key, read_weights
from elicit_weigh.model.reading.survey.proposal import propose
from elicit_weigh.model.reading.survey.reading import Corrections, Names, Reading
from elicit_weigh.model.reading.survey.sheet import Source, read_sheet
from elicit_weigh.model.survey.choices import weight_names
from elicit_weigh.model.survey.pooling import Survey, pool_answers

EXAMPLE = Path(__file__).parent / "example"


def pool_survey(
    answers: Source,
    key: Source | None = None,
    n_bins: int = 10,
    rule: str = "auto",
    weights: Source = "auto",
    *,
    scale: str = "auto",
    columns: Mapping[str, Names] | None = None,
    ignore: Names = (),
    keep: Names = (),
    only: Mapping[str, Names] | None = None,
    anonymous: bool = False,
) -> Survey:
    """Pool each question's answers, and test on the key whether weights help.

    `weights` is a scheme, a table of `expert` and `weight`, or "auto", which learns them from the
    key. The rest corrects how the answers are read: `columns` maps roles to headings, `ignore`
    leaves columns out, `keep` names the only columns of answers, and `only` maps a heading to the
    value of the rows to keep.

    >>> import pandas as pd
    >>> answers = pd.DataFrame({"name": ["Ann", "Bo"], "Rain?": ["62%", "50-75%"]})
    >>> pool_survey(answers).pooled[["lower", "upper", "n_answers"]].to_dict("records")
    [{'lower': 0.56, 'upper': 0.685, 'n_answers': 2}]
    """
    corrections = Corrections(scale, columns or {}, ignore, keep, only or {})
    reading = propose(read_sheet(answers, "the answers"), corrections)
    return pool_reading(reading, key, n_bins, rule, weights, anonymous=anonymous)


def pool_reading(
    reading: Reading, key: Source | None, n_bins: int, rule: str, weights: Source, anonymous: bool
) -> Survey:
    """The rest of `pool_survey`, for those who show the reading too."""
    names = weight_names()
    if isinstance(weights, str) and weights not in names and not Path(weights).is_file():
        allowed = f"an existing file or one of {', '.join(names)}"
        raise ValueError(refusal("weights", allowed, weights) + suggestion(weights, names))
    truth = read_key(key, reading)
    read = read_answers(reading, *([truth.problems] if truth else []))
    truths = truth.look_up(read.answers, reading) if truth else None
    is_scheme = isinstance(weights, str) and weights in names
    chosen = str(weights) if is_scheme else read_weights(weights, read, reading.sheet.name)
    return pool_answers(read.answers, truths, n_bins, rule, chosen, anonymous=anonymous)
