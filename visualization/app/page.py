"""The page. Its address holds the whole setting, and each visitor gets a model of their own."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import solara
import solara.lab
from mesa.visualization.solara_viz import ModelController
from mesa.visualization.utils import force_update, update_counter

from elicit_weigh.model.streams import resolve_seed
from elicit_weigh.visualization.app.controls import Controls, Entry, Values, in_labels
from elicit_weigh.visualization.app.lab import lab
from elicit_weigh.visualization.app.lab_model import LabModel
from elicit_weigh.visualization.app.lessons import Lessons
from elicit_weigh.visualization.app.network_picture import network_picture
from elicit_weigh.visualization.app.setting import from_link, to_link
from elicit_weigh.visualization.app.stage import stage
from elicit_weigh.visualization.app.widgets import CopyLink, Download, Problem, component, png
from elicit_weigh.visualization.app.your_class import YourClass
from elicit_weigh.visualization.run_figures import kl_by_step, weights_by_competency

STYLE = Path(__file__).with_name("page.css").read_text()
PAUSES = {"slow": 1500, "medium": 400, "fast": 50}  # milliseconds between steps
LONG_RUN = 1000


@component
def Page() -> None:
    router = solara.use_router()
    first_seed = solara.use_memo(lambda: resolve_seed(None) % 10_000, [])
    values, seed, link_problem = solara.use_memo(
        lambda: _open(router.search, first_seed), [router.search]
    )
    link = to_link(values, seed)
    model = solara.use_reactive(solara.use_memo(lambda: LabModel(seed, **values), [link]))
    refusal, set_refusal = solara.use_state(("", "", 0))  # the link, the reason, and a count
    tab, side_tab = solara.use_reactive(0), solara.use_reactive(0)

    def open_link(query: str) -> None:
        set_refusal(("", "", refusal[2]))
        router.push(f"/?{query}")

    def open_lesson(query: str) -> None:
        tab.value = 0
        open_link(query)

    def change(new: Values, new_seed: Any = seed) -> None:
        try:
            open_link(to_link(values | new, new_seed))
        except ValueError as error:
            set_refusal((link, f"Not applied: {in_labels(error)}.", refusal[2] + 1))

    def stop_on_leaving() -> Callable[[], None]:
        return lambda: setattr(model.value, "running", False)  # or Play would outlive the page

    solara.use_effect(lambda: None if router.search else open_link(link), [router.search])
    solara.use_effect(stop_on_leaving, [])
    problem = refusal[1] if refusal[0] == link else link_problem

    with solara.Div(classes=["page"]):
        solara.Title("Elicit and Weigh")
        solara.Style(STYLE)
        with solara.Div(classes=["side"]):
            solara.HTML("h1", "Elicit and Weigh")
            with solara.lab.Tabs(value=side_tab, grow=True):
                solara.lab.Tab("Settings")
                solara.lab.Tab("Lessons")
            with solara.Div(classes=["scroll"], style_=_shown(side_tab.value == 0)):
                Controls(values, change, refusal[2])
            with solara.Div(classes=["scroll"], style_=_shown(side_tab.value == 1)):
                Lessons(link, open_lesson)
            if problem:
                Problem(problem)
            else:
                solara.Text("✓ Applied. Any change restarts at question 1.", classes=["applied"])
        with solara.Div(classes=["main"]):
            with solara.Div(classes=["bar"]):
                RunControls(model, values | {"rng": seed})
                with solara.Div(classes=["seed"]):
                    solara.Text("Seed")
                    Entry("Seed", seed, lambda new: change({}, new)).key(f"seed-{refusal[2]}")
                    solara.Button(
                        "New",
                        lambda: change({}, resolve_seed(None) % 10_000),
                        outlined=True,
                        small=True,
                    )
                    CopyLink()
            with solara.lab.Tabs(value=tab):
                for name in ("Lab", "Weights", "Your class", "Downloads"):
                    solara.lab.Tab(name)
            with solara.Div(classes=["view"], style_=_shown(tab.value != 2)):
                if view := (Lab, Weights, None, Downloads)[tab.value]:
                    view(model.value)
            with solara.Div(classes=["view"], style_=_shown(tab.value == 2)):
                YourClass()  # hidden and not removed, so that it keeps its files


@component
def Layout(children: list[Any]) -> None:
    """Takes the place of Solara's own frame around the page."""
    solara.Div(children=children)


@component
def RunControls(model: solara.Reactive[LabModel], parameters: Values) -> None:
    speed = solara.use_reactive("fast")
    pause = solara.use_reactive(PAUSES[speed.value])
    every_step, threads = solara.use_reactive(1), solara.use_reactive(False)  # Mesa needs reactives

    def run_long() -> None:
        started = model.value
        goal = (started.question + started.finished + LONG_RUN) * started.parameters.rounds - 1
        while started.steps_taken < goal and model.value is started and started.running:
            started.step()
            if (goal - started.steps_taken) % 500 == 0:
                force_update()

    long_run = solara.lab.use_task(run_long, dependencies=None)
    with solara.Div(classes=["run"]):
        ModelController(
            model,
            model_parameters=parameters,
            play_interval=pause,
            render_interval=every_step,
            use_threads=threads,
        )
        solara.Button(
            f"Run {LONG_RUN:,} questions",
            long_run,
            color="primary",
            outlined=True,
            loading=long_run.pending,
            disabled=long_run.pending,
        )
        solara.Select("Speed", list(PAUSES), speed, dense=True)


@component
def Lab(model: LabModel) -> None:
    update_counter.get()  # Mesa's controls count each step here, which draws this again
    solara.HTML(unsafe_innerHTML=lab(model), classes=["lab"])


@component
def Weights(model: LabModel) -> None:
    update_counter.get()
    # Learned weights move with every question; as they settle, they are drawn less often.
    asked = model.question if model.aggregator.learns else 0
    asked -= asked % max(2 ** (asked.bit_length() - 3), 1)
    figure = solara.use_memo(lambda: _weights_figure(model), [model, asked])
    with solara.Column(classes=["sheet"]):
        words = "Each mark is one expert. Random weights are drawn once per panel."
        if model.aggregator.learns:
            words += " The competencies are the true ones, and the weights are learned so far."
        solara.Text(words)
        solara.Image(figure, classes=["figure"])


@component
def Downloads(model: LabModel) -> None:
    def drawn(draw: Callable[[LabModel], str]) -> bytes:
        with model.lock:
            return draw(model).encode()

    with solara.Column(classes=["sheet"], align="start"):
        solara.Text("The table and the KL figure cover the latest 6,000 steps or so.")
        Download(
            "Steps (CSV)", f"steps-seed-{model.seed}.csv", lambda: model.rows().to_csv().encode()
        )
        Download("KL by step (PNG)", "kl.png", lambda: png(lambda: kl_by_step(model.rows())))
        Download("Weights (PNG)", "weights.png", lambda: _weights_figure(model))
        Download("Votes and pools (SVG)", "votes.svg", lambda: drawn(stage))
        if model.graph is not None:
            Download("Network (SVG)", "network.svg", lambda: drawn(network_picture))


def _weights_figure(model: LabModel) -> bytes:
    with model.lock:
        weights = model.aggregator.weights
    return png(lambda: weights_by_competency(model.panel.competencies, weights))


def _open(query: str | None, seed: int) -> tuple[Values, int, str]:
    """The setting in a link or, with the reason, the default one."""
    try:
        return *from_link(f"seed={seed}&{query or ''}"), ""
    except ValueError as error:
        return *from_link(f"seed={seed}"), f"The link was not applied: {error}."


def _shown(visible: bool) -> str:
    return "" if visible else "display: none"
