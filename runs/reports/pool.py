"""`elicit-weigh pool`: a real panel's answers. No name reaches the screen."""

from pathlib import Path
from typing import Any

from elicit_weigh.model.reading.cures import Options
from elicit_weigh.model.survey.from_files import pool_reading, reading_of, what_was_read
from elicit_weigh.model.survey.learner import OPTIMAL
from elicit_weigh.model.survey.pooling import Survey
from elicit_weigh.runs.output import write_manifest
from elicit_weigh.runs.reports import terminal
from elicit_weigh.visualization.figures.labels import short_labels
from elicit_weigh.visualization.figures.survey import survey_figures
from elicit_weigh.visualization.survey_tables import pooled_table

MOST_ROWS, LABEL_ROOM = 14, 34
OF_POOLING = ("n_bins", "rule", "weights", "anonymous", "coverage")  # the rest are corrections


def run_pool(answers: Path, key: Path | None, plugins: Any, options: Options, out: Path) -> None:
    pooling = {name: options[name] for name in OF_POOLING}
    reading = reading_of(answers, **{name: options[name] for name in options.keys() - pooling})
    survey = pool_reading(reading, key, **pooling)
    _show(survey)
    print()
    terminal.say(what_was_read(reading, survey))
    terminal.say(" ".join([reading.used(), *survey.notes]))

    for name, content in survey.files().items():
        (out / name).write_bytes(content)
    for name, draw in survey_figures(survey).items():
        draw().savefig(out / name)
    weights = Path(options["weights"]) if survey.weights == "file" else None
    inputs = {"plugins": plugins, "files": [path for path in (answers, key, weights) if path]}
    write_manifest(out, "pool", options=pooling | options, reading=reading.record(), **inputs)


def _show(survey: Survey) -> None:
    terminal.say(survey.verdict)
    # The open questions are what the user wants to know, so they are the last to be left out.
    open_first = survey.pooled["truth"].notna().sort_values(kind="stable")
    table = pooled_table(survey, len(open_first)).loc[sorted(open_first.index[:MOST_ROWS])]
    labels = short_labels(table["question"].tolist(), LABEL_ROOM)
    table["question"] = [
        f"{row + 1}. {label}" for row, label in zip(table.index, labels, strict=True)
    ]
    terminal.show(table.drop(columns=[OPTIMAL.name, "answers"], errors="ignore"))  # too wide
    if len(survey.pooled) > len(table):
        terminal.say(f"pooled.csv has the other {len(survey.pooled) - len(table):,} questions.")
    if survey.findings:
        terminal.say(" ".join(survey.findings))
