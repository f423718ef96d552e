"""What the tests of survey files share."""

from pathlib import Path

import pytest

from elicit_weigh.model import pool_survey
from elicit_weigh.model.reading.cures import Unclear
from elicit_weigh.model.reading.files import Upload

CASES = Path(__file__).parent / "cases" / "answers"


def file(content, name="class.csv"):
    """In text, a | ends a row."""
    return Upload(
        name, content.replace("|", "\n").encode() if isinstance(content, str) else content
    )


def averages(*files, **options):
    """Each question's plain average, in percent."""
    pooled = pool_survey(*files, weights="uniform", **options).pooled
    return dict(zip(pooled["question"], pooled["estimate"] * 100, strict=True))


def asked(*files, **options):
    with pytest.raises(Unclear) as question:
        pool_survey(*files, **options)
    return question.value


def cures(question):
    return [cure.options for doubt in question.doubts for cure in doubt.cures]
