"""The tabs that show the running model. All that changes with each step is one piece of HTML."""

from functools import partial
from html import escape
from typing import Any

import pandas as pd
import solara

from elicit_weigh.model.results.cautions import cautions
from elicit_weigh.model.results.verdicts import error_measure, meanings, score_table
from elicit_weigh.visualization.app.run_controls import follow_steps
from elicit_weigh.visualization.app.widgets import Download, component, png
from elicit_weigh.visualization.lab_model import LabModel
from elicit_weigh.visualization.narration import step_in_words
from elicit_weigh.visualization.pictures.charts import trace
from elicit_weigh.visualization.pictures.stage import responsive_stage
from elicit_weigh.visualization.pictures.svg import marked, responsive, tag
from elicit_weigh.visualization.setting import to_link

ONE_PANEL = "This is one panel: with another seed, other weights may lead."
DOWNLOADS = (
    "The table, which opens in a spreadsheet, and the figure of the error (KL) cover the latest "
    "6,000 steps or so. Each file holds this setting."
)
LAST_ROUNDS = " Only each question's last round of talk is scored: the table marks those steps."


@component
def Lab(model: LabModel) -> None:
    follow_steps()
    solara.HTML(unsafe_innerHTML=lab(model), classes=["lab"])


@component
def Weights(model: LabModel) -> None:
    follow_steps()
    words = "Each bar is one expert's say in the pool. Competency is their chance of being right."
    if model.parameters.knowledge != "known":
        words += " The order is that of true competency, which the weights can only guess at."
    with solara.Column(classes=["sheet"]):
        solara.Text(words)
        picture = responsive(model.picture("weights", model.scene()))
        solara.HTML(unsafe_innerHTML=picture, classes=["card", "weights"])


@component
def Downloads(model: LabModel) -> None:
    from elicit_weigh.visualization.run_figures import kl_by_step  # Matplotlib is slow to load

    setting = to_link(dict(model.parameters), model.seed)

    def picture(label: str, name: str) -> None:
        def drawn() -> bytes:
            with model.lock:
                described = tag("desc", escape(f"Step {model.steps_taken} of {setting}"))
                svg = model.picture(name, model.scene())
            return svg.replace("</svg>", f"{described}</svg>").encode()

        Download(f"{label} (SVG)", f"{name}.svg", drawn)

    def steps() -> bytes:
        rows = model.rows()
        scored = rows["round"] == model.parameters.rounds - 1
        return rows.assign(scored=scored, setting=setting).to_csv().encode()

    def kl_figure() -> bytes:
        caption = setting.replace("&", ", ")
        return png(lambda: kl_by_step(model.rows(), model.parameters.n_bins, caption))

    with solara.Column(classes=["sheet"], align="start"):
        solara.Text(DOWNLOADS + LAST_ROUNDS * (model.parameters.rounds > 1))
        Download("Steps (CSV)", f"steps-seed-{model.seed}.csv", steps)
        Download("KL by step (PNG)", "kl.png", kl_figure)
        picture("Weights", "weights")
        picture("Votes and pools", "votes")
        if model.graph is not None:
            picture("Network", "network")


def lab(model: LabModel) -> str:
    with model.lock:
        scene, schemes, scores = model.scene(), model.parameters.schemes, model.scores()
        top = _card(responsive_stage(scene, beside_network=model.graph is not None), "stage")
        if model.graph is not None:
            top += _card(responsive(model.picture("network", scene)), "network")
        steps = partial(trace, model.history.columns(), schemes, first_step=model.history.forgotten)
        now = model.picture("beliefs", scene) if model.parameters.beliefs_drift else steps("kl")
        so_far = steps("mean_kl" if error_measure(scores) == "mean_kl" else "hit_rate")
        bottom = _card(responsive(now), "trace") + _card(responsive(so_far), "trace")
        bottom += _card(scoreboard(scores), "scores")
        notes = [tag("p", escape(words), class_="caution") for words in cautions(model.parameters)]
        sentence = step_in_words(model, scene)
        return (
            tag("p", escape(sentence), class_="sentence", data_step=model.steps_taken)
            + tag("div", top, class_="top", style=f"--pools: {len(schemes)}")
            + tag("div", bottom, class_="bottom")
            + tag("p", f"{meanings(scores)} {ONE_PANEL}", class_="help")
            + tag("p", escape(model.guarantee), class_="guarantee help")
            + "".join(notes)
        )


def scoreboard(scores: pd.DataFrame) -> str:
    words = score_table(scores)
    rows = [[marked(str(scheme)), *map(escape, cells)] for scheme, cells in words.iterrows()]
    return table(["Weights", *words.columns], rows)


def table(headings: list[str], rows: Any) -> str:
    """Cells must be markup already."""
    lines = ["".join(tag("th", heading) for heading in headings)]
    lines += ["".join(tag("td", cell) for cell in cells) for cells in rows]
    return tag("table", "".join(tag("tr", line) for line in lines))


def _card(content: str, kind: str) -> str:
    return tag("div", content, class_=f"card {kind}")
