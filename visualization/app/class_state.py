"""What a visitor has uploaded and corrected. It outlives the tab, and a visit to Lessons."""

from collections import Counter
from dataclasses import replace
from typing import Any

import solara

from elicit_weigh.model.reading.cures import Options
from elicit_weigh.model.reading.files import Upload
from elicit_weigh.model.reading.headings import match_key
from elicit_weigh.model.reading.reading import VALUES, Corrections, Reading, find_all
from elicit_weigh.model.reading.sheet import Sheet, span

# Solara keeps each of these apart for each visitor.
answers, key = solara.reactive(None), solara.reactive(None)
example, named = solara.reactive(False), solara.reactive(False)
n_bins, rule, weights = solara.reactive(10), solara.reactive("auto"), solara.reactive("auto")
coverage = solara.reactive(0.9)
of_this_upload = solara.reactive(Corrections())  # its scale, sheet and rows are its own
_by_headings = solara.reactive({})  # what was said of columns holds for any file that has them

OF_COLUMNS = ("columns", "ignore", "keep", "only")
OF_THE_KEY: Options = {"key_columns": {}, "key_sheet": None, "key_scale": "auto"}


def upload_answers(file: Upload | None, is_example: bool = False) -> None:
    named.value = False
    kept = {name: getattr(of_this_upload.value, name) for name in OF_THE_KEY}
    of_this_upload.value = Corrections(**kept)
    example.value, answers.value = is_example, file


def upload_key(file: Upload | None) -> None:
    named.value = False
    of_this_upload.value = replace(of_this_upload.value, **OF_THE_KEY)
    key.value = file


def corrections(sheet: Sheet) -> Corrections:
    """With those of the latest file whose headings are all here: a form may gain a question."""
    headings, known = frozenset(_names(sheet).values()), _by_headings.value
    earlier = [said for those, said in known.items() if those <= headings]
    said = known.get(headings, earlier[-1] if earlier else {})
    result: Corrections = replace(of_this_upload.value, **said)
    return result


def correct(sheet: Sheet | None, options: Options) -> None:
    """Add to the corrections so far. A column's new role replaces its old one."""
    own = {name: value for name, value in options.items() if name not in OF_COLUMNS}
    if "key_columns" in own:
        own["key_columns"] = {**of_this_upload.value.key_columns, **own["key_columns"]}
    of_this_upload.value = replace(of_this_upload.value, **own)
    if sheet and len(own) < len(options):
        old, names = corrections(sheet), _names(sheet)
        new = replace(Corrections(keep=old.keep, only=old.only), **options)
        by_role: dict[str, list[str]] = {}
        for column, role in (old.roles(sheet) | new.roles(sheet)).items():
            by_role.setdefault(role, []).append(names[column])
        keep = [names[column] for column in find_all(sheet, new.keep)]
        only = {names[sheet.find(name)[0]]: value for name, value in new.only.items()}
        said = {"columns": by_role, "keep": keep, "only": only}
        _remember(sheet, {name: value for name, value in said.items() if value})


def confirm(sheet: Sheet, reading: Reading) -> None:
    """Give the visitor's word for the roles as they stand."""
    labels = {role: reading.columns(role) for role in ("timestamp", "round", "question", "truth")}
    columns = {role: sheet.options(places) for role, places in labels.items()}
    correct(sheet, {"columns": columns, "keep": sheet.options(reading.columns(*VALUES))})


def undo(sheet: Sheet | None) -> None:
    of_this_upload.value = Corrections()
    if sheet:
        _remember(sheet, {})


def _remember(sheet: Sheet, said: dict[str, Any]) -> None:
    _by_headings.value = _by_headings.value | {frozenset(_names(sheet).values()): said}


def _names(sheet: Sheet) -> dict[int, str]:
    """A column goes by its heading where that is enough, since it may move in the next file."""
    counts = Counter(map(match_key, sheet.headings.values()))
    return {
        column: heading if heading and counts[match_key(heading)] == 1 else span(column)
        for column, heading in sheet.headings.items()
    }
