"""The page: the lessons or the free lab, as its address says."""

from pathlib import Path
from typing import Any
from urllib.parse import parse_qs, unquote

import solara

from elicit_weigh.visualization.app.free_lab import FreeLab
from elicit_weigh.visualization.app.lessons import Lessons
from elicit_weigh.visualization.app.widgets import Problem, ReplaceAddress, component
from elicit_weigh.visualization.pictures.svg import CSS

STYLE = CSS + Path(__file__).with_name("page.css").read_text(encoding="utf-8")


@component
def Page() -> None:
    query = (solara.use_router().search or "").rstrip(".,;)")  # as at the end of a sentence
    error, forget_error = solara.use_exception()  # or Solara would show its traceback
    failed_at = solara.use_memo(lambda: query, [error])
    solara.use_effect(lambda: forget_error() if query != failed_at else None, [query])
    names = parse_qs(query, keep_blank_values=True)
    with solara.Div().key(f"failed-{bool(error)}"):  # the old one would keep raising the error
        solara.Title("Elicit and Weigh")
        solara.Style(STYLE)
        if error:
            Problem(
                "Something went wrong, and the page cannot show this. Go back, or start afresh. "
                "The details are in the window where elicit-weigh was started."
            )
            solara.HTML("a", "Start afresh", attributes={"href": "/"}, classes=["ma-4"])
        elif "=" not in query and unquote(query) != query:  # encoded whole, as by a course site
            ReplaceAddress(query=unquote(query)).key(query)
        elif "lesson" in names or "lessons" in names:
            Lessons()
        else:
            FreeLab(query)


@component
def Layout(children: list[Any]) -> None:
    """Takes the place of Solara's own frame around the page."""
    solara.Div(children=children)
