"""The page: the lessons or the free lab, as its address says.

The lab's address holds its whole setting, and each visitor gets a model of their own.
"""

from collections.abc import Callable
from pathlib import Path
from typing import Any
from urllib.parse import parse_qs, unquote

import solara
import solara.lab

from elicit_weigh.visualization.app.controls import Controls, SeedBox, in_labels
from elicit_weigh.visualization.app.lab import Downloads, Lab, Weights
from elicit_weigh.visualization.app.lessons import Lessons
from elicit_weigh.visualization.app.run_controls import RunControls
from elicit_weigh.visualization.app.widgets import CopyLink, Problem, ReplaceAddress, component
from elicit_weigh.visualization.lab_model import LabModel
from elicit_weigh.visualization.pictures.svg import CSS
from elicit_weigh.visualization.setting import Values, from_link, link_pairs, new_seed, to_link

STYLE = CSS + Path(__file__).with_name("page.css").read_text(encoding="utf-8")
TABS = {"Lab": Lab, "Weights": Weights, "Your class": None, "Downloads": Downloads}
SEED_HELP = "The seed fixes every chance event: the same setting and seed give the same votes."
NO_SEED = (
    "This link had no seed, so one was drawn. A copied link ends with its seed: if you were sent "
    "this one, it may have been cut off."
)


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


@component
def FreeLab(query: str) -> None:
    router = solara.use_router()
    values, seed, problem = solara.use_memo(lambda: _open(query), [query])
    link = to_link(values, seed)
    model = solara.use_reactive(solara.use_memo(lambda: LabModel(seed, **values), [link]))
    seedless = not problem and "seed" not in link_pairs(query)
    doubtful = solara.use_memo(lambda: link if seedless and link_pairs(query) else "", [])
    tab = solara.use_reactive(0)
    view = list(TABS.values())[tab.value]

    def change(new: Values, other_seed: Any = seed) -> None:
        router.push(f"/?{to_link(values | new, other_seed)}")

    with solara.Div(classes=["page"]):
        with solara.Div(classes=["masthead"]):
            solara.HTML("h1", "Elicit and Weigh")
            solara.Link("/?lessons", ["Lessons"], classes=["to-lessons"])
        with solara.Div(classes=["side"]):
            with solara.Div(classes=["scroll"], style_=_shown(bool(view))):
                Controls(values, change)
            if view:
                solara.Text("A change applies at once, from question 1.", classes=["footnote"])
            else:
                with solara.Div(classes=["scroll"]):
                    solara.Text("“Your class” has its own settings. The simulation's are hidden.")
        with solara.Div(classes=["main"]):
            with solara.Div(classes=["bar"]):
                if view:
                    RunControls(model)
                    _Seed(seed, lambda new: change({}, new), link)
            with solara.lab.Tabs(value=tab):
                for name in TABS:
                    solara.lab.Tab(name)
            with solara.Div(classes=["notices"]):
                if problem:
                    Problem(problem)
                elif link == doubtful:
                    solara.Warning(NO_SEED, dense=True, classes=["doubt"])
                if seedless:  # or a reload would draw another
                    ReplaceAddress(query=link).key(link)
            with solara.Div(classes=["view"]).key(f"view-{bool(view)}"):
                if view:
                    view(model.value)
                else:
                    _your_class()


@component
def _Seed(seed: int, change: Callable[[Any], None], link: str) -> None:
    with solara.Div(classes=["seed"], attributes={"title": SEED_HELP}):
        SeedBox(seed, change, link)
        solara.Button("New", lambda: change(new_seed()), outlined=True, small=True)
        CopyLink(query=link)


def _your_class() -> None:
    from elicit_weigh.visualization.app.your_class import YourClass  # Matplotlib is slow to load

    YourClass()


def _open(query: str) -> tuple[Values, int, str]:
    """The setting in a link or, with the reason, the default one."""
    try:
        return *from_link(query), ""
    except ValueError as error:
        problem = f"The link was not applied, so this is the default setting. {in_labels(error)}"
        return *from_link("seed=1"), problem


def _shown(visible: bool) -> str:
    return "" if visible else "display: none"
