"""The course as HTML: for the page, or as one file with runs recorded from the model."""

import base64
import gzip
import json
import math
from collections.abc import Sequence

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from elicit_weigh.model.checks import check_choice
from elicit_weigh.visualization.course.catalogue import HERE, Week, by_name
from elicit_weigh.visualization.course.lesson import Lesson
from elicit_weigh.visualization.course.prose import GLOSSARY, emphasised, prose
from elicit_weigh.visualization.course.run import Run
from elicit_weigh.visualization.pictures import svg

STYLE = svg.CSS + (HERE / "course.css").read_text(encoding="utf-8")
PLAYER = (HERE / "player.js").read_text(encoding="utf-8")

TEMPLATES = Environment(loader=FileSystemLoader(HERE), autoescape=True, undefined=StrictUndefined)
TEMPLATES.filters |= {
    "prose": prose,
    "emphasised": emphasised,
    "base64": lambda content: base64.b64encode(content).decode(),
}
TEMPLATES.globals["glossary"] = GLOSSARY
LEAST_STEPS = 20


def course_html(weeks: list[Week], *, live: bool, mistakes: Sequence[str] = ()) -> str:
    """`live` is for the page, which has a model and a lab behind it."""
    entries = list(by_name(weeks).values())
    template = TEMPLATES.get_template("course.html")
    return template.render(weeks=weeks, entries=entries, live=live, mistakes=mistakes)


def handout(weeks: list[Week]) -> str:
    recorded = {name: _packed(record(entry.lesson)) for name, entry in by_name(weeks).items()}
    return TEMPLATES.get_template("handout.html").render(
        course=course_html(weeks, live=False), style=STYLE, player=PLAYER, recorded=recorded
    )


def only(names: Sequence[str], weeks: list[Week]) -> list[Week]:
    """The weeks, cut down to the lessons with these names."""
    for name in names:
        check_choice("a lesson", name, by_name(weeks))
    cut = [w._replace(entries=[e for e in w.entries if e.name in names]) for w in weeks]
    return [week for week in cut if week.entries]


def record(lesson: Lesson) -> list[dict[str | int, str]]:
    """For each setting, its result and the steps of its first few questions."""
    settings = []
    for number in range(1, len(lesson.settings) + 1):
        run = Run(lesson, number)
        rounds = run.model.parameters.rounds
        views: list[str | int] = ["preview"] if number == 1 else []
        views += ["result", *range(math.ceil(LEAST_STEPS / rounds) * rounds)]
        settings.append({which: run.view(which) for which in views})
    return settings


def _packed(views: object) -> str:
    packed = gzip.compress(json.dumps(views).encode(), mtime=0)  # so that it repeats exactly
    return base64.b64encode(packed).decode()
