"""How an uploaded table was read, with the controls that correct it."""

import re
from collections.abc import Callable
from dataclasses import replace

import solara

from elicit_weigh.model.reading.survey.reading import ROLES, Corrections, Reading
from elicit_weigh.model.reading.survey.sheet import letter, span
from elicit_weigh.visualization.app.widgets import Menu, component

SCALE_NAMES = {
    "auto": "As the file suggests",
    "percent": "Percentages",
    "fraction": "Fractions",
    "mixed": "Either: 0.6 or 60",
}
COLUMNS_AT_ONCE = 60
FLAGS: dict[str, Callable[[re.Match[str]], str]] = {
    r"--scale (\w+)": lambda flag: f"the scale “{SCALE_NAMES[flag[1]]}”",
    r"(=\S+) (?=--column)": lambda flag: f"{flag[1]} and ",
    r"--column (\w+)=([\w:]+)": lambda flag: _role(flag[1], flag[2]),
    r"--ignore ([\w:]+)": lambda flag: _role("ignore", flag[1]),
    r"--only( \S+=VALUE)?": lambda _: "“Keep only rows where”",
    r" with --key": lambda _: "",
}

Correct = Callable[[Corrections], None]


def in_page_words(message: str) -> str:
    """A message with the page's controls in place of the command's flags."""
    for flag, control in FLAGS.items():
        message = re.sub(flag, control, message)
    return message


def _role(role: str, column: str) -> str:
    which = "its column" if column == "HEADING" else f"column “{column.partition(':')[0]}”"
    return f"the role “{ROLES[role]}” for {which}"


@component
def HowItWasRead(
    reading: Reading, correct: Correct, named: solara.Reactive[bool], unsettled: bool
) -> None:
    opened = solara.use_reactive(False)
    is_private = bool(reading.sheet.private)
    if named.value:
        reading = replace(reading, sheet=replace(reading.sheet, private=frozenset()))

    def change(corrections: Corrections) -> None:
        opened.value = True  # so that the controls stay when this settles a problem
        correct(corrections)

    with solara.Column(classes=["card", "reading"], gap="6px"):
        solara.Text(reading.summary(), classes=["label"])
        if opened.value or unsettled:
            _Roles(reading, change)
            _RowsAndScale(reading, change)
            if is_private:
                solara.Checkbox(label="Show people's names, which may be headings", value=named)
        else:
            solara.Text(" · ".join(reading.used()))
        with solara.Row(style="flex-wrap: wrap; row-gap: .5em"):
            if not unsettled:
                words = "Hide the columns" if opened.value else "Correct the reading"
                solara.Button(words, lambda: opened.set(not opened.value), outlined=True)
            if reading.corrections != Corrections():
                solara.Button("Undo my corrections", lambda: change(Corrections()), outlined=True)


@component
def _Roles(reading: Reading, correct: Correct) -> None:
    first = solara.use_reactive(0)
    sheet, columns = reading.sheet, list(reading.sheet.headings)
    starts = range(0, len(columns), COLUMNS_AT_ONCE)
    start = first.value if first.value in starts else 0

    def role_menu(column: int) -> None:
        role = reading.roles[column]
        with solara.Div(classes=[f"role-{letter(column)}"]):
            why = f", left out {reading.reasons[column]}" if role == "ignore" else ""
            solara.Div(children=[sheet.label(column) + why], classes=["help"])
            Menu("", ROLES, role, lambda new: correct(_with_role(reading, column, new)))

    if len(starts) > 1:
        pages = {place: f"From column {letter(columns[place])}" for place in starts}
        Menu("", pages, start, first.set)
    with solara.Div(classes=["roles"]):
        for column in columns[start : start + COLUMNS_AT_ONCE]:
            role_menu(column)


def _with_role(reading: Reading, column: int, role: str) -> Corrections:
    """The corrections so far, and this one. A question's column joins those that name it."""
    roles = dict.fromkeys(reading.columns("question") if role == "question" else [], role)
    roles |= reading.corrections.roles(reading.sheet) | {column: role}
    by_role: dict[str, list[str]] = {}
    for place, given in roles.items():
        by_role.setdefault(given, []).append(span(place))
    return replace(reading.corrections, columns=by_role)


@component
def _RowsAndScale(reading: Reading, correct: Correct) -> None:
    sheet, corrections = reading.sheet, reading.corrections
    chosen = solara.use_reactive("")  # a column that has no value yet
    where, value = next(iter(corrections.only.items()), (chosen.value, ""))
    choices = {"": "All rows"} | {span(column): sheet.label(column) for column in sheet.headings}

    def keep(where: str, value: str) -> None:
        chosen.value = "" if value else where
        correct(replace(corrections, only={where: value} if value else {}))

    with solara.Div(classes=["fields"]):
        scale = corrections.scale
        Menu("Scale", SCALE_NAMES, scale, lambda new: correct(replace(corrections, scale=new)))
        Menu("Keep only rows where", choices, where, lambda new: keep(new, ""))
        if where:
            solara.InputText("is (press Enter)", value, lambda new: keep(where, new), dense=True)
