"""How an uploaded table was read, with the controls that correct it."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import reacton.ipyvuetify as v
import solara

from elicit_weigh.model.reading.cures import Column, Unclear
from elicit_weigh.model.reading.people import joined
from elicit_weigh.model.reading.reading import ROLES, VALUES, Corrections, Reading, as_list
from elicit_weigh.model.reading.sheet import Sheet, letter, span
from elicit_weigh.model.survey.from_files import what_was_read
from elicit_weigh.model.survey.pooling import Survey
from elicit_weigh.visualization.app import class_state as state
from elicit_weigh.visualization.app.widgets import Menu, Problem, component

SCALE_NAMES = {
    "auto": "As the file suggests",
    "percent": "Percentages",
    "fraction": "Fractions",
    "mixed": "Either: 0.6 or 60",
}
COLUMNS_AT_ONCE, ROWS_LISTED = 60, 2000


@component
def Question(error: ValueError, sheet: Sheet | None) -> None:
    """What stands in the way, with a button for each cure."""
    with solara.Column(classes=["question"], gap="6px"):
        if not isinstance(error, Unclear):
            Problem(str(error))
            return
        for cause, cures in error.doubts:
            Problem(cause)
            for when, options in cures:
                with solara.Div(classes=["cure"]):
                    choose = partial(state.correct, sheet, options)
                    solara.Button(f"{when}, press here", choose, outlined=True, color="primary")
        if any("key_columns" in form.options for form in error.forms):
            _KeyColumns(error.columns)


@component
def _KeyColumns(columns: Sequence[Column]) -> None:
    chosen = state.of_this_upload.value.key_columns
    names = {f"{c.letter}:{c.letter}": f"{c.letter} {c.heading}: {c.holds}" for c in columns}

    def menu(role: str) -> None:
        def choose(column: str) -> None:
            state.correct(None, {"key_columns": {role: column}})

        Menu(f"The key's column of {role}s", names, chosen.get(role), choose)

    with solara.Div(classes=["fields"]):
        menu("question")
        menu("truth")


@component
def HowItWasRead(sheet: Sheet, reading: Reading, survey: Survey | None) -> None:
    """`sheet` has every row, and the reading's own only those that count."""
    opened = solara.use_reactive(False)
    is_corrected = reading.corrections != Corrections()
    shown = replace(reading.sheet, private=frozenset()) if state.named.value else reading.sheet

    with solara.Column(classes=["card", "reading"], gap="6px"):
        if survey:
            solara.Text(what_was_read(reading, survey), classes=["label"])
            with solara.Div(classes=["notes"]):
                for note in [*survey.notes, reading.used()]:
                    solara.Div(children=[note])
        else:
            solara.Text(f"The columns of {sheet.name}, and their roles so far", classes=["label"])
        if opened.value or not survey:
            with solara.Column(gap="6px").key("controls"):
                _Roles(sheet, reading, shown, opened)
                _RowsAndScale(sheet, reading, shown, opened)
                if reading.sheet.private:
                    label = "Show the headings, which may be people's names"
                    solara.Checkbox(label=label, value=state.named)
        with solara.Row(classes=["buttons"]).key("buttons"):
            if survey:
                words = "Hide the columns" if opened.value else "Correct the reading"
                solara.Button(words, lambda: opened.set(not opened.value), outlined=True)
            if reading.doubts and reading.columns(*VALUES):
                words = f"These roles are right, with a row per {reading.row_is}"
                solara.Button(words, lambda: state.confirm(sheet, reading), outlined=True)
            if is_corrected:
                solara.Button("Undo my corrections", lambda: state.undo(sheet), outlined=True)


def _correct(sheet: Sheet, opened: solara.Reactive[bool], option: str, value: object) -> None:
    opened.value = True  # so that the controls stay when this settles a question
    state.correct(sheet, {option: value})


@component
def _Roles(sheet: Sheet, reading: Reading, shown: Sheet, opened: solara.Reactive[bool]) -> None:
    first = solara.use_reactive(0)
    overview = solara.use_memo(sheet.overview, [sheet])
    columns = list(zip(sheet.headings, overview, strict=True))

    def give(column: int, role: str) -> None:
        """A question's column joins those that name it."""
        others = reading.columns("question") if role == "question" else []
        _correct(sheet, opened, "columns", {role: [span(c) for c in [*others, column]]})

    if len(columns) > COLUMNS_AT_ONCE:
        starts = range(0, len(columns), COLUMNS_AT_ONCE)
        pages = {place: f"From column {columns[place][1].letter}" for place in starts}
        Menu("Columns shown", pages, first.value, first.set)
    with solara.Div(classes=["roles"]):
        for column, about in columns[first.value : first.value + COLUMNS_AT_ONCE]:
            with solara.Div(classes=[f"role-{letter(column)}"]):
                role = reading.roles[column]
                Menu(f"Column {shown.label(column)}", ROLES, role, partial(give, column))
                holds = f"{about.holds}; {about.different:,} different"
                solara.Div(children=[holds], classes=["help"])


@component
def _RowsAndScale(
    sheet: Sheet, reading: Reading, shown: Sheet, opened: solara.Reactive[bool]
) -> None:
    corrections, correct = reading.corrections, partial(_correct, sheet, opened)
    chosen = solara.use_reactive("")  # a column that has no value yet
    where, value = next(iter(corrections.only.items()), (chosen.value, ""))
    where = where and span(sheet.find(where)[0])
    choices = {"": "All rows"} | {span(column): shown.label(column) for column in sheet.headings}
    questions = joined(sheet.body.head(ROWS_LISTED), reading.columns("question"))
    rows = [{"value": row, "text": f"Row {row} {text}".strip()} for row, text in questions.items()]

    def keep(where: str, value: str) -> None:
        chosen.value = "" if value else where
        correct("only", {where: value} if value else {})

    with solara.Div(classes=["fields"]):
        Menu("Scale", SCALE_NAMES, corrections.scale, partial(correct, "scale"))
        v.Autocomplete(
            label="Leave out rows",
            items=rows,
            v_model=list(corrections.ignore_rows),
            on_v_model=lambda rows: correct("ignore_rows", tuple(rows)),
            multiple=True,
            dense=True,
            hide_details=True,
        )
        Menu("Keep only rows where", choices, where, lambda new: keep(new, ""))
        if where:
            typed = as_list(value)[0]
            solara.InputText("is (press Enter)", typed, partial(keep, where), dense=True)
    skip = partial(correct, "skip_bad_cells")
    solara.Checkbox(label="Skip bad cells", value=corrections.skip_bad_cells, on_value=skip)
