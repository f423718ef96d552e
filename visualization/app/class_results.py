"""A pooled survey, as the "Your class" tab shows it."""

import base64
from html import escape

import pandas as pd
import solara

from elicit_weigh.model.survey.assumptions import assumptions_in_words
from elicit_weigh.model.survey.pooling import Survey
from elicit_weigh.visualization import survey_tables
from elicit_weigh.visualization.app.lab import table
from elicit_weigh.visualization.app.widgets import Download, component, png
from elicit_weigh.visualization.figures.survey import survey_figures

MOST_ROWS = 200
DESCRIPTIONS = {
    "pools.png": "Each question's answers, pools and truth. The table below has the numbers.",
    "calibration.png": "How often things happened, against how likely each pool said they were.",
}


@component
def Results(survey: Survey, named: solara.Reactive[bool]) -> None:
    def drawn() -> dict[str, bytes]:
        return {name: png(draw) for name, draw in survey_figures(survey).items()}

    figures = solara.use_memo(drawn, [survey])
    files = solara.use_memo(survey.files, [survey]) | figures

    def download(name: str) -> None:
        Download(name, name, lambda: files[name])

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
        with solara.Row(classes=["buttons"]):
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
        )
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
