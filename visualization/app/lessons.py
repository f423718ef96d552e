"""The lessons on the page: the course's own layout and player, with a live model behind them."""

import logging
from pathlib import Path
from typing import Any

import solara

from elicit_weigh.model.reading.files import Upload
from elicit_weigh.visualization.app.widgets import FilePicker, Problem, component, vue
from elicit_weigh.visualization.course import catalogue, pages
from elicit_weigh.visualization.course.catalogue import Entry
from elicit_weigh.visualization.course.lesson import read_lesson
from elicit_weigh.visualization.course.run import Run

STYLE = pages.STYLE + Path(__file__).with_name("lessons.css").read_text(encoding="utf-8")
UPLOADED = "your.file"  # no lesson in a folder can have this name
INVITATION = (
    "Every lesson ends with a link to its file. Change one in a text editor, and try it here. Only "
    "you will see it, until you reload. To share it, start the page with "
    "<code>--lessons FOLDER</code>."
)


@vue("course.vue")
def _Player(course: dict[str, Any], reply: dict[str, Any], event_request: Any) -> None: ...


@component
def Lessons() -> None:
    """The whole page, at any address with `lesson=` or `?lessons`."""
    served, mistakes = solara.use_memo(catalogue.served, [])  # read afresh on each visit
    uploads, problem = solara.use_reactive([]), solara.use_reactive("")
    reply = solara.use_reactive({"number": 0})
    weeks = catalogue.with_own(served + uploads.value[-1:])
    count = len(uploads.value)
    html = solara.use_memo(lambda: pages.course_html(weeks, live=True, mistakes=mistakes), [count])
    runs: dict[tuple[str, int], Run] = solara.use_memo(dict, [count])

    def answer(request: dict[str, Any]) -> None:
        name, setting = key = request["lesson"], request["setting"]
        try:
            if key not in runs:
                runs[key] = Run(catalogue.by_name(weeks)[name].lesson, setting)
            outcome = {"html": runs[key].view(request["which"])}
        except Exception as error:  # a plugin's code can raise anything
            logging.getLogger(__name__).exception("A lesson's model stopped")
            outcome = {"problem": f"The model stopped: {error}."}
        reply.value = {"number": request["number"], **outcome}

    def try_out(file: Upload | None) -> None:
        problem.value = ""
        try:
            if file:
                uploads.value = [*uploads.value, Entry(UPLOADED, read_lesson(file), file)]
        except ValueError as error:
            problem.value = str(error)

    course = {"html": html, "player": pages.PLAYER, "uploads": count, "uploaded": UPLOADED}
    with solara.Div(classes=["lessons"]):
        solara.Style(STYLE)
        _Player(course=course, reply=reply.value, event_request=answer)
        with solara.Div(classes=["course", "own-lesson"]), solara.Div():
            solara.HTML("h2", "Write your own lesson")
            solara.HTML("p", unsafe_innerHTML=INVITATION)
            if problem.value:
                Problem(problem.value)
            FilePicker("Load a lesson", "", try_out)
