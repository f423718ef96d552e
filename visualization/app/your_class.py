"""The "Your class" tab: uploaded answers, pooled, and their results."""

import base64
from collections.abc import Callable
from html import escape
from typing import TypeVar

import pandas as pd
import solara

from elicit_weigh.model.checks import check_choice
from elicit_weigh.model.reading.files import Upload, load
from elicit_weigh.model.reading.header import read_sheet
from elicit_weigh.model.reading.roles import propose
from elicit_weigh.model.reading.sheet import Sheet
from elicit_weigh.model.survey.assumptions import assumptions_in_words
from elicit_weigh.model.survey.from_files import EXAMPLE, pool_reading
from elicit_weigh.model.survey.learner import rule_names, weight_names
from elicit_weigh.model.survey.pooling import Survey
from elicit_weigh.visualization import survey_tables
from elicit_weigh.visualization.app import class_state as state
from elicit_weigh.visualization.app.class_reading import HowItWasRead, Question
from elicit_weigh.visualization.app.lab import table
from elicit_weigh.visualization.app.widgets import Download, FilePicker, Menu, component, png
from elicit_weigh.visualization.figures.survey import survey_figures

T = TypeVar("T")

TABLE_FILES = ".csv,.tsv,.txt,.xlsx"
BINS = {count: str(count) for count in (2, 4, 5, 10, 20, 50, 100)}
COVERAGES = {share: f"{share:.0%} of the time" for share in (0.5, 0.8, 0.9, 0.95)}
MOST_ROWS = 200
DESCRIPTIONS = {
    "pools.png": "Each question's answers, pools and truth. The table below has the numbers.",
    "calibration.png": "How often things happened, against how likely each pool said they were.",
}


@component
def YourClass() -> None:
    answers, key = state.answers.value, state.key.value
    names = [file.name if file else "" for file in (answers, key)]
    if state.example.value:
        answers = load(EXAMPLE / "simulated_class.csv")
        key = key or load(EXAMPLE / "simulated_key.csv")
    part, row = state.of_this_upload.value.sheet, state.of_this_upload.value.header_row
    sheet = solara.use_memo(
        lambda: answers and _tried(lambda: read_sheet(answers, sheet=part, header_row=row)),
        [answers, part, row],
    )

    with solara.Column(classes=["sheet"]):
        with solara.Div(classes=["fields"]):
            FilePicker("Answers (CSV, TSV or XLSX)", TABLE_FILES, state.upload_answers, names[0])
            FilePicker("Key (optional)", TABLE_FILES, state.upload_key, names[1])
        if state.example.value:
            with solara.Row(classes=["buttons"]):
                whose = "your key" if state.key.value else "its own key"
                solara.Text(f"This class is simulated: nobody gave these answers. It uses {whose}.")
                close = "Close the simulated class"
                solara.Button(close, lambda: state.upload_answers(None), outlined=True)
        if isinstance(sheet, ValueError):
            Question(sheet, None)
        elif sheet:
            Pooled(sheet, key).key(f"sheet-{id(sheet)}")
        else:
            solara.Text(
                "Ask your class for some probabilities in a survey form, and upload its export: a "
                "row per person, a column per question. To test weights, add a key with the "
                "columns question and probability. Files are never saved on the server."
            )
            with solara.Row():
                start = "Try a simulated class"
                solara.Button(start, lambda: state.upload_answers(None, True), color="primary")


@component
def Pooled(sheet: Sheet, key: Upload | None) -> None:
    corrections = state.corrections(sheet)
    reading = solara.use_memo(lambda: propose(sheet, corrections), [sheet, corrections])
    n_bins, rule, weights = state.n_bins.value, state.rule.value, state.weights.value
    options = {"anonymous": not state.named.value, "coverage": state.coverage.value}

    def pool() -> Survey:
        scheme = check_choice("weights", weights, weight_names())  # never a file's name
        return pool_reading(reading, key, n_bins, rule, scheme, **options)

    result = solara.use_memo(lambda: _tried(pool), [reading, key, n_bins, rule, weights, options])
    survey = None if isinstance(result, ValueError) else result
    with solara.Column():
        if isinstance(result, ValueError):
            Question(result, sheet).key("question")
        HowItWasRead(sheet, reading, survey).key("reading")
        with solara.Div(classes=["fields", "pooling"]).key("pooling"):
            Menu("Bins", BINS, n_bins, state.n_bins.set)
            Menu("Pooling rule", rule_names(), rule, state.rule.set)
            Menu("Weights", weight_names(), weights, state.weights.set)
            Menu("Margins hold the truth", COVERAGES, state.coverage.value, state.coverage.set)
        if survey:
            Results(survey, state.named)


def _tried(work: Callable[[], T]) -> T | ValueError:
    try:
        return work()
    except ValueError as error:
        return error


@component
def Results(survey: Survey, named: solara.Reactive[bool]) -> None:
    def drawn() -> dict[str, bytes]:
        return {name: png(draw) for name, draw in survey_figures(survey).items()}

    figures = solara.use_memo(drawn, [survey])
    files = solara.use_memo(survey.files, [survey]) | figures

    def download(name: str) -> None:
        Download(name, name, lambda: files[name]).key(name)

    with solara.Column(classes=["results"]):
        solara.Text(survey.verdict, classes=["verdict"])
        with solara.Div(classes=["notes", "findings"]):
            for finding in survey.findings:
                solara.Div(children=[finding])
        if len(survey.methods):
            _show(survey_tables.METHODS_CAPTION, survey_tables.methods_table(survey))
            solara.Text(survey_tables.GLOSSARY, classes=["help"])
        for name, figure in figures.items():
            source = f"data:image/png;base64,{base64.b64encode(figure).decode()}"
            with solara.Div(classes=["figure"]):
                solara.HTML("img", attributes={"src": source, "alt": DESCRIPTIONS[name]})
        with solara.Row(classes=["buttons"]).key("downloads"):  # a rebuilt button loses its click
            for name in files:
                download(name)

        pooled = survey_tables.pooled_table(survey, MOST_ROWS)
        pooled["question"] = [f"{n}. {text}" for n, text in enumerate(pooled["question"], start=1)]
        _show("Pooled answers" + _left_out(survey.pooled, "pooled.csv"), pooled)
        solara.Text(survey_tables.LOOK_ALIKES, classes=["help"])
        if len(survey.rules):
            _show("Each rule's error on held-out key questions", survey_tables.rules_table(survey))
            solara.Text(assumptions_in_words(survey.assumptions))
        solara.Checkbox(
            label="Show people's names and weights, here and in experts.csv", value=named
        ).key("named")
        if named.value:
            caption = "People, by weight" + _left_out(survey.experts, "experts.csv")
            _show(caption, survey_tables.people_table(survey, MOST_ROWS))


def _left_out(whole: pd.DataFrame, file: str) -> str:
    if len(whole) <= MOST_ROWS:
        return ""
    return f": the first {MOST_ROWS} of {len(whole):,}. {file} has them all."


def _show(caption: str, frame: pd.DataFrame) -> None:
    solara.Text(caption, classes=["label"])
    cells = frame.map(lambda cell: escape(str(cell))).to_numpy()
    solara.HTML(unsafe_innerHTML=table(list(frame.columns), cells), classes=["card"])
