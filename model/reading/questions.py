"""A teacher's own questions, from a file like a survey's key. A blank truth leaves one open."""

import numpy as np

from elicit_weigh.model.reading.cures import Unclear
from elicit_weigh.model.reading.files import Upload
from elicit_weigh.model.reading.header import below_header
from elicit_weigh.model.reading.lookups import read_truths, with_headings
from elicit_weigh.model.reading.problems import Problems
from elicit_weigh.model.reading.rows import drop_summaries
from elicit_weigh.model.reading.sheet import Sheet
from elicit_weigh.model.reading.tables import SEPARATORS, open_grid

MOST_BYTES, MOST_QUESTIONS, MOST_CHARACTERS = 1_000_000, 500, 300
RULES = " -–—_=*~.#+|─━═"  # a row of these is an ornament; one of emoji is a question
HEADER = "needs a header with the columns question and probability, and no second probability"


def read_questions(file: Upload) -> list[tuple[str, float | None]]:
    sheet = _sheet(file)
    questions, truths = sheet.headed("question"), sheet.headed("truth", "probability")
    if len(truths) != 1:
        raise ValueError(f"{file.name} {HEADER}")
    if not 1 <= (count := len(sheet.body)) <= MOST_QUESTIONS:
        raise ValueError(f"{file.name} must hold 1 to {MOST_QUESTIONS} questions, not {count:,}")

    # Of a question's number and its text, the text is the longer.
    column = max(questions, key=lambda column: sheet.body[column].str.len().sum())
    texts, problems = sheet.body[column], Problems(sheet)
    try:
        values, _ = read_truths(sheet, truths[0], problems)
    except Unclear as error:  # the room has none of the options that would settle it
        raise ValueError(f"{error.doubts[0].cause} Write each with a % sign.") from None
    lengths = texts.str.len()
    problems.overlong_rows()
    problems.add([column], lengths == 0, "needs a question")
    problems.add([column], lengths > MOST_CHARACTERS, f"shorten it to {MOST_CHARACTERS} characters")
    if problems.found:
        raise ValueError(problems.doubt().cause)
    return [(text, None if np.isnan(p) else p) for text, p in zip(texts, values, strict=True)]


def _sheet(file: Upload) -> Sheet:
    """The header is found by its words, since a file of open questions holds no number."""
    if len(file.content) > MOST_BYTES:
        raise ValueError(f"{file.name} is larger than the limit of {MOST_BYTES // 1000:,} KB")
    is_header = with_headings({"question"})
    limits = 10 * MOST_QUESTIONS, 100 * MOST_QUESTIONS
    grid = open_grid(file, limits, is_header, separators=SEPARATORS.strip(" "))[0]
    grid = grid[(grid.map(lambda cell: cell.strip(RULES)) != "").any(axis=1)]
    row = next((row for row in grid.index[:50] if is_header(list(grid.loc[row]))), None)
    if row is None:
        raise ValueError(f"{file.name} {HEADER}")
    sheet = below_header(file.name, grid, row, [])
    if len(sheet.body):
        drop_summaries(sheet)
    if len(sheet.headings) == 1:  # all are open
        column = max(sheet.headings) + 1
        sheet.headings[column], sheet.body[column] = "probability", ""
    return sheet
