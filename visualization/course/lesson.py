"""A lesson: a small TOML file that a teacher can write."""

import re
from typing import Any, NamedTuple, Self

from pydantic import BaseModel, ConfigDict, Field, ValidationError, model_validator

from elicit_weigh.model.checks import check_choice, suggestion
from elicit_weigh.model.parameters import Parameters
from elicit_weigh.model.reading.files import Upload, read_toml, toml_text
from elicit_weigh.model.results.cautions import broken_assumptions
from elicit_weigh.visualization.setting import check_setting, to_link

PICTURES = ("votes", "network", "beliefs", "weights")
TEXT, LIST = 'text in "straight quotes"', 'a list such as ["this", "that"]'


class Measure(NamedTuple):
    heading: str
    term: str  # in the glossary
    score: str


MEASURES = {
    "hits": Measure("Hits", "hit", "hit_rate"),
    "guarantee": Measure("Guarantee", "guarantee", "guarantee"),
    "kl": Measure("Mean KL", "mean KL", "mean_kl"),
    "distance": Measure("Distance", "distance", "mean_distance"),
    "centre": Measure("Centre", "“Centre”", "centre"),
    "right": Measure("Right", "“Right”", "share_correct"),
    "agree": Measure("Agree", "“Agree”", "neighbour_agreement"),
    "camps": Measure("Camps", "camp", "camps"),
    "covered": Measure("Covered", "covered", "covered_rate"),
    "width": Measure("Width", "“Width”", "mean_width"),
}


class Lesson(BaseModel):
    """Each description says what the entry must be, for the teacher who gets it wrong."""

    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=True)

    title: str
    question: str
    introduction: str = ""
    prediction: str
    choices: list[str] = Field([], description=LIST)  # without any, students use their own words
    right_choice: int | None = Field(None, description="the number of a choice, counting from 1")
    look_at: str
    explanation: str
    exercise: str = ""
    solution: str = ""
    show: list[str] = Field([], description=LIST)
    voter: str = "expert"
    bin_names: list[str] = Field([], description=LIST)
    questions: int = Field(1000, ge=1, le=10_000, description="a whole number from 1 to 10000")
    every_setting: dict[str, Any] = Field({}, description="a heading, written [every_setting]")
    settings: dict[str, dict[str, Any]] = Field(
        min_length=1, description='one or more headings such as [settings."A large panel"]'
    )

    @model_validator(mode="after")
    def _check_entries(self) -> Self:
        for name in self.show:
            check_choice("show", name, [*PICTURES, *MEASURES])
        if self.right_choice is not None and not 1 <= self.right_choice <= len(self.choices):
            raise ValueError(f"right_choice must number one of the {len(self.choices)} choices")
        return self

    def setting(self, label: str) -> tuple[dict[str, Any], Any]:
        """The parameters and the seed behind a button."""
        values = self.every_setting | self.settings[label]
        return values, values.pop("seed", 1)

    def parameters(self, label: str) -> Parameters:
        return check_setting(self.setting(label)[0])

    def link(self, label: str) -> str:
        """The query that opens a setting in the lab."""
        return to_link(*self.setting(label))

    def shown(self) -> list[str]:
        """The pictures and measures that the lesson names or, if it names none, all that apply."""
        settings = [self.parameters(label) for label in self.settings]
        talks = any(p.talks for p in settings)
        applies = {
            "network": talks,
            "beliefs": any(p.beliefs_drift for p in settings),
            "weights": any(p.schemes != ("uniform",) for p in settings),
            "guarantee": all(map(has_guarantee, settings)),
            "centre": False,
            "distance": False,
            "right": talks,
            "agree": talks,
            "covered": any(p.coverage for p in settings),
            "width": any(p.coverage for p in settings),
            "camps": any(p.open_mindedness < 1 for p in settings),
        }
        pictures, measures = (
            [name for name in self.show if name in names]
            or [name for name in names if applies.get(name, True)]
            for names in (PICTURES, MEASURES)
        )
        return pictures + measures

    def columns(self) -> list[Measure]:
        return [MEASURES[name] for name in self.shown() if name in MEASURES]


def has_guarantee(parameters: Parameters) -> bool:
    counts_heads = parameters.rule == "plurality" and "uniform" in parameters.schemes
    return counts_heads and not broken_assumptions(parameters)


def read_lesson(file: Upload) -> Lesson:
    """Or raise ValueError with the line of the first mistake, and its cure."""
    entries, lines = read_toml(file), toml_text(file).split("\n")

    def mistake(words: str, name: str, heading: str = "") -> ValueError:
        number = _line_of(name, heading, lines)
        return ValueError(f"{file.name}{f', line {number}' if number else ''}: {words}")

    for table in _tables(entries):
        for name in table.keys() & Lesson.model_fields.keys():
            raise mistake(f"move {name} above the first heading in [square brackets]", name)
    try:
        lesson = Lesson(**entries)
    except ValidationError as errors:
        # A misspelt name is also a missing one, and the spelling is what needs mending.
        first = min(errors.errors(), key=lambda error: error["type"] == "missing")
        raise mistake(*_advice(first)) from None
    for label, own in lesson.settings.items():
        try:
            lesson.link(label)
        except ValueError as error:
            name = str(error).removeprefix("the ").split()[0]
            heading = "every_setting" if name in lesson.every_setting.keys() - own else label
            raise mistake(f"in “{label}”, {error}", name, heading) from None
        if len(lesson.bin_names) not in (0, bins := lesson.parameters(label).n_bins):
            raise mistake(f"bin_names needs a name for each of the {bins} bins", "bin_names")
    return lesson


def _tables(entries: dict[str, Any]) -> list[dict[str, Any]]:
    settings = entries.get("settings")
    tables = [entries.get("every_setting"), *(settings.values() if type(settings) is dict else [])]
    return [table for table in tables if isinstance(table, dict)]


def _advice(error: Any) -> tuple[str, str]:
    """Words for one of pydantic's errors, and the name of the entry at fault."""
    if error["type"] == "value_error":
        words = str(error["ctx"]["error"])
        return words, words.split()[0]
    name, fields = str(error["loc"][0]), Lesson.model_fields
    if name in Parameters.model_fields or name == "seed":
        return f'move {name} under a heading such as [settings."A large panel"]', name
    if name not in fields:
        hint = suggestion(name, fields) or f"; the entries are {', '.join(fields)}"
        return f"a lesson has no entry called {name}{hint}", name
    form = fields[name].description or TEXT
    if error["type"] == "missing":
        return f"the lesson still needs its {name}, as {form}", name
    return f"{name} must be {form}", name


def _line_of(name: str, heading: str, lines: list[str]) -> int | None:
    """The line that sets a name, under a heading if one is given. Failing that, the heading's."""
    headed = re.compile(rf"\s*\[(settings\s*\.\s*)?[\"']?{re.escape(heading)}[\"']?\s*\]")
    start = next((n for n, line in enumerate(lines, 1) if heading and headed.match(line)), 0)
    sets = re.compile(rf"[\s\[\"]*{re.escape(name)}\"?\s*[=.\]]")
    found = (n for n, line in enumerate(lines, 1) if n > start and sets.match(line))
    return next(found, start or None)
