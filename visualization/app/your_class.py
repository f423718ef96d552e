"""The "Your class" tab: pool uploaded answers."""

from collections.abc import Callable
from typing import TypeVar

import solara

from elicit_weigh.model.checks import check_choice
from elicit_weigh.model.reading.survey.proposal import propose
from elicit_weigh.model.reading.survey.reading import Corrections
from elicit_weigh.model.reading.survey.sheet import Sheet, read_sheet
from elicit_weigh.model.reading.tables import Upload, load
from elicit_weigh.model.survey.choices import rule_names, weight_names
from elicit_weigh.model.survey.from_files import EXAMPLE, pool_reading
from elicit_weigh.model.survey.pooling import Survey
from elicit_weigh.visualization.app.class_reading import HowItWasRead, in_page_words
from elicit_weigh.visualization.app.class_results import Results
from elicit_weigh.visualization.app.widgets import FilePicker, Menu, Problem, component

T = TypeVar("T")

TABLE_FILES = ".csv,.tsv,.txt,.xlsx"
BINS = {count: str(count) for count in (2, 4, 5, 10, 20, 50, 100)}


@component
def YourClass() -> None:
    answers, key = solara.use_reactive(None), solara.use_reactive(None)
    example = solara.use_reactive(False)

    def upload(file: Upload | None) -> None:
        example.value, answers.value = False, file

    files: list[Upload | None] = [answers.value, key.value]
    if example.value:
        files = [
            load(EXAMPLE / "simulated_class.csv"),
            key.value or load(EXAMPLE / "simulated_key.csv"),
        ]
    table = files[0]
    sheet = solara.use_memo(
        lambda: _tried(lambda: read_sheet(table, "")) if table else None, [table]
    )

    with solara.Column(classes=["sheet"]):
        with solara.Div(classes=["fields"]):
            FilePicker("Answers (CSV, TSV or XLSX)", TABLE_FILES, upload)
            FilePicker("Key (optional)", TABLE_FILES, key.set)
        if example.value:
            with solara.Row(style="flex-wrap: wrap; align-items: center"):
                whose = "your key" if key.value else "its own key"
                solara.Text(f"This class is simulated: nobody gave these answers. It uses {whose}.")
                solara.Button(
                    "Close the simulated class", lambda: example.set(False), outlined=True
                )
        if isinstance(sheet, str):
            Problem(sheet)
        elif sheet:
            # A mended file keeps its corrections. Another file starts afresh, with names off.
            Pooled(sheet, files[1]).key(repr((sheet.name, sheet.headings)))
        else:
            solara.Text(
                "Ask your class for some probabilities in a survey form, and upload its export: a "
                "row per person, a column per question. To test weights, add a key with the "
                "columns question and probability. Files are never saved on the server."
            )
            with solara.Row():
                solara.Button("Try a simulated class", lambda: example.set(True), color="primary")


@component
def Pooled(sheet: Sheet, key: Upload | None) -> None:
    corrections, named = solara.use_reactive(Corrections()), solara.use_reactive(False)
    n_bins = solara.use_reactive(10)
    rule, weights = solara.use_reactive("auto"), solara.use_reactive("auto")
    reading = solara.use_memo(lambda: propose(sheet, corrections.value), [sheet, corrections.value])

    def pool() -> Survey:
        scheme = check_choice("weights", weights.value, weight_names())  # never a file's name
        return pool_reading(reading, key, n_bins.value, rule.value, scheme, not named.value)

    options = [reading, key, n_bins.value, rule.value, weights.value, named.value]
    result = solara.use_memo(lambda: _tried(pool), options)
    with solara.Column():
        if isinstance(result, str):
            Problem(result)
        HowItWasRead(reading, corrections.set, named, isinstance(result, str)).key("reading")
        with solara.Div(classes=["fields", "pooling"]).key("pooling"):
            Menu("Bins", BINS, n_bins.value, n_bins.set)
            Menu("Pooling rule", rule_names(), rule.value, rule.set)
            Menu("Weights", weight_names(), weights.value, weights.set)
        if not isinstance(result, str):
            Results(result, named)


def _tried(work: Callable[[], T]) -> T | str:
    try:
        return work()
    except ValueError as error:
        return in_page_words(str(error))
