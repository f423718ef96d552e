"""A teacher's own questions, from a file like a survey's key. A blank truth leaves one open."""

import numpy as np

from elicit_weigh.model.reading.survey.headings import known_as
from elicit_weigh.model.reading.survey.lookups import Key, headed
from elicit_weigh.model.reading.survey.problems import refuse
from elicit_weigh.model.reading.survey.sheet import Sheet
from elicit_weigh.model.reading.tables import Upload, heading_key, read_table

MOST_BYTES, MOST_QUESTIONS, MOST_CHARACTERS = 1_000_000, 500, 300


def read_questions(file: Upload) -> list[tuple[str, float | None]]:
    sheet = _sheet(file)
    questions, truths = headed(sheet, "question"), headed(sheet, "truth", "probability")
    if not truths:
        raise _needs_header(file)
    if not 1 <= (count := len(sheet.body)) <= MOST_QUESTIONS:
        raise ValueError(f"{file.name} must hold 1 to {MOST_QUESTIONS} questions, not {count:,}")

    # Of a question's number and its text, the text is the longer.
    column = max(questions, key=lambda column: sheet.body[column].str.len().sum())
    key = Key(sheet, [column], truths[0], "auto")
    problems, lengths = key.problems, key.names.str.len().to_numpy()
    problems.add([column], lengths == 0, "needs a question")
    problems.add(
        [column], lengths > MOST_CHARACTERS, f"is over {MOST_CHARACTERS} characters: shorten it"
    )
    for other, heading in sheet.headings.items():
        if not heading and other > column:  # a comma may have split a cell in two
            filled = (sheet.body[other] != "").to_numpy()
            problems.add([other], filled, 'has no heading: add one, or put "quotes" round commas')
    if problems.advice:  # it names options that only `pool` has
        problems.advice = ["Write each probability with a % sign."]
    refuse(problems)

    texts = key.names[~key.truths.index.duplicated()]
    values = key.truths.groupby(level=0, sort=False).first()
    return [(text, None if np.isnan(p) else p) for text, p in zip(texts, values, strict=True)]


def _sheet(file: Upload) -> Sheet:
    """The header is found by its words, since a file of open questions holds no number."""
    if len(file.content) > MOST_BYTES:
        raise ValueError(f"{file.name} is larger than the limit of {MOST_BYTES // 1000:,} KB")
    grid = read_table(file, 10 * MOST_QUESTIONS, 100 * MOST_QUESTIONS)
    names_question = grid.head(50).map(lambda cell: known_as(cell)[0] == "question").any(axis=1)
    if not names_question.any():
        raise _needs_header(file)
    table = grid.iloc[int(names_question.argmax()) :]
    table = table[table.map(heading_key).any(axis=1)]  # without rules and other ornaments
    table = table.loc[:, (table != "").any()]
    if table.shape[1] == 1:
        table.insert(1, int(table.columns[0]) + 1, ["probability"] + [""] * (len(table) - 1))
    headings = dict(zip(table.columns.to_numpy().tolist(), table.iloc[0], strict=True))
    return Sheet(file.name, headings, table.iloc[1:])


def _needs_header(file: Upload) -> ValueError:
    return ValueError(f"{file.name} needs a header with the columns question and probability")
