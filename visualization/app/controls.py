"""A control for each parameter, made from its declaration, and what people type into them."""

import math
import re
from collections.abc import Callable, Iterable, Sequence
from typing import Any

import solara

from elicit_weigh.agents import EXPERT_KINDS
from elicit_weigh.model.checks import as_number, refusal
from elicit_weigh.model.declarations import CHOICES, fields, limits
from elicit_weigh.model.extra import PARAMETERS
from elicit_weigh.model.parameters import Parameters
from elicit_weigh.model.reading.numbers import GROUPED, read_number
from elicit_weigh.visualization.app.widgets import component, vue
from elicit_weigh.visualization.app.words import ADVANCED, GROUPS, Group, meaning
from elicit_weigh.visualization.setting import LIMITS, Values

Field = dict[str, Any]  # as fields.vue reads it

COUNTS = (0, 1, 2, 3, 4, 5, 6, 8, 10, 15, 20, 30, 40, 50, 75, 100, 150, 200, 300, 500, 1000, 2000)
HINTS = {"truth": "random", "competencies": "drawn at random, or 0.9, 0.6, 0.4"}
KIND = "experts-"  # begins the name of the field that counts one kind of expert


@vue("fields.vue")
def _Fields(groups: list[Values], answer: Values, event_request: Any) -> None: ...


@component
def Controls(values: Values, change: Callable[[Values], None]) -> None:
    """Every control that matters in this setting.

    `change` gets the new value by name, and refuses it by raising ValueError.
    """
    parameters, shown = Parameters.check(**values), []
    own = Group("Your own additions", "", " ".join(["experts", *PARAMETERS]))
    for group in (*GROUPS, own, ADVANCED):
        names = filter(parameters.applies, group.names.split())
        if described := [field for name in names for field in _of(name, values)]:
            shown.append(group._asdict() | {"folded": group is ADVANCED, "fields": described})
    Form(shown, lambda name, entered: change(_read(name, entered, values)))


@component
def SeedBox(seed: int, set_seed: Callable[[Any], None], link: str) -> None:
    """A refusal is shown until the setting, which is `link`, changes."""
    field = {"name": "seed", "title": "Seed", "kind": "number", "value": str(seed)}

    def apply(_: str, text: str) -> None:
        if not text.strip():
            raise ValueError("the seed must be a whole number, 0 or more, not empty")
        set_seed(typed_number(text, whole=True))

    Form([{"fields": [field], "link": link}], apply)


@component
def Form(groups: list[Values], apply: Callable[[str, Any], None]) -> None:
    """Applies each entry as it is made, and shows any refusal beside its field."""
    answer, set_answer = solara.use_state({"number": 0})

    def enter(request: Values) -> None:
        try:
            apply(request["name"], request["value"])
        except ValueError as error:
            set_answer(request | {"refusal": f"Not applied. {in_labels(error)}"})
        else:
            set_answer(request)

    _Fields(groups=groups, answer=answer, event_request=enter)


def _of(name: str, values: Values) -> Iterable[Field]:
    """The fields that set one parameter."""
    declared, value = fields()[name], values[name]
    field = {"name": name, "title": declared.title, "help": declared.description}
    field["hint"] = HINTS.get(name)
    if name in CHOICES:
        options = [
            {"value": c, "text": c.replace("_", " "), "meaning": meaning(name, c)}
            for c in ["none"] * (name == "network") + list(CHOICES[name])
        ]
        kind = "several" if name == "schemes" else "choice"
        yield field | {"kind": kind, "value": value, "options": options}
    elif name == "experts":
        for kind in EXPERT_KINDS:
            counter = {"name": KIND + kind, "title": f"{kind.capitalize()} experts"}
            yield field | counter | _number(value.get(kind, 0), [n for n in COUNTS if n <= 200])
    elif name == "competencies":
        yield field | {"kind": "text", "value": ", ".join(map(str, value or ()))}
    else:
        yield field | _number(value, _stops(name))


def _number(value: float | None, stops: Sequence[float]) -> Field:
    """The value is always one of the slider's stops, so that the slider tells the truth."""
    shown = [f"{stop:.12g}" for stop in sorted({*stops, stops[0] if value is None else value})]
    return {"kind": "number", "value": "" if value is None else f"{value:.12g}", "stops": shown}


def _stops(name: str) -> list[float]:
    bounds = limits(name)
    if fields()[name].annotation is int:
        low, high = bounds["ge"], LIMITS.get(name, bounds["le"])
        return [low, *(n for n in COUNTS if low < n < high), high]
    if "gt" in bounds:
        return [0.25, 0.5, 1, 1.5, 2, 3, 5, 10]
    low, high = bounds["ge"], bounds.get("le", bounds.get("lt", 1))
    stops = [round(low + (high - low) * step / 100, 10) for step in range(101)]
    return stops if "le" in bounds else stops[:-1]


def _read(name: str, entered: Any, values: Values) -> Values:
    """What an entry in a field changes."""
    if name.startswith(KIND):
        counts = values["experts"] | {name.removeprefix(KIND): typed_number(entered, whole=True)}
        return {"experts": {kind: count for kind, count in counts.items() if count}}
    if name == "schemes" and not entered:
        raise ValueError("schemes must have at least one box ticked")
    if name in CHOICES:
        return {name: entered}
    if name == "competencies":
        return {name: typed_shares(entered) or None}
    return {name: typed_number(entered, whole=fields()[name].annotation is int)}


def typed_number(text: str, *, whole: bool) -> Any:
    """Anything that is no number stays as it is, for the checks to refuse.

    >>> [typed_number(text, whole=True) for text in ("1,000", " 2 000", "", "many")]
    [1000, 2000, None, 'many']
    >>> [typed_number(text, whole=False) for text in ("0,35", "0,350", "35%", ".5", "1e-3")]
    [0.35, 0.35, 0.35, 0.5, 0.001]
    """
    text = " ".join(text.split())
    if GROUPED.fullmatch(text):
        return int(re.sub("[, ]", "", text))
    if whole and re.fullmatch(r"[1-9]\d{0,2}\.\d{3}", text):  # one, or a German thousand?
        raise ValueError(f"“{text}” could mean two things: type it without the point")
    if not whole and not math.isnan(number := read_number(text)):
        return number
    return as_number(text or None)


def typed_shares(text: str) -> list[float]:
    """Numbers apart by commas, semicolons or spaces. A comma after a lone 0 is a decimal mark.

    >>> [typed_shares(text) for text in ("90%, 60 %", "0,1", "0,9; 0,6", "1.0,0.0,0.5", "0, 1")]
    [[0.9, 0.6], [0.1], [0.9, 0.6], [1.0, 0.0, 0.5], [0.0, 1.0]]
    """
    text = re.sub(r"(?<![\d.])0,(?=\d+(?![\d.]))", "0.", text.replace(" %", "%"))
    parts = re.findall(r"[^\s,;\[\]]+", text)
    if bad := [part for part in parts if not 0 <= read_number(part) <= 1]:
        raise ValueError(refusal("competencies", "like 0.9, 0.6 or 90%, 60%", bad[0]))
    return list(map(read_number, parts))


def in_labels(error: ValueError) -> str:
    """A refusal as a sentence that starts with the control's label, not the parameter's name.

    >>> in_labels(ValueError("n_bins must be a whole number from 2 to 1,000, not 'ten'"))
    '“Bins” must be a whole number from 2 to 1,000, not “ten”.'
    """
    name, _, rest = str(error).partition(" ")
    field = fields().get(name)
    words = f"“{field.title}” {rest}" if field else str(error)
    words = re.sub(r"not '(.*)'", r"not “\1”", words).replace("not None", "not empty")
    if field or name in ("the", "this", "it"):
        words = words[0].upper() + words[1:]
    return words + "."
