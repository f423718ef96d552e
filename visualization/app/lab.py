"""The lab: everything that changes with each step, as one piece of HTML."""

from functools import partial
from html import escape
from typing import Any

import pandas as pd

from elicit_weigh.model.results.cautions import cautions
from elicit_weigh.model.results.tables import MEANINGS, error_measure, score_table
from elicit_weigh.visualization.lab_model import LabModel
from elicit_weigh.visualization.narration import step_in_words
from elicit_weigh.visualization.pictures.beliefs import beliefs_picture
from elicit_weigh.visualization.pictures.network import network_picture
from elicit_weigh.visualization.pictures.stage import responsive_stage
from elicit_weigh.visualization.pictures.svg import marked, responsive, tag
from elicit_weigh.visualization.pictures.traces import trace

ONE_PANEL = "This is one panel: with another seed, other weights may lead."


def lab(model: LabModel) -> str:
    with model.lock:
        scene, schemes, scores = model.scene(), model.parameters.schemes, model.scores()
        top = _card(responsive_stage(scene, beside_network=model.graph is not None), "stage")
        if model.graph is not None:
            top += _card(responsive(network_picture(scene, model.graph)), "network")
        steps = partial(trace, model.history.columns(), schemes, first_step=model.history.forgotten)
        if model.parameters.beliefs_drift:
            now = beliefs_picture(scene, model.beliefs(), model.parameters.talk_rounds)
        else:
            now = steps("kl")
        so_far = steps("mean_kl" if error_measure(scores) == "mean_kl" else "hit_rate")
        bottom = _card(responsive(now), "trace") + _card(responsive(so_far), "trace")
        bottom += _card(scoreboard(scores), "scores")
        notes = [tag("p", escape(words), class_="caution") for words in cautions(model.parameters)]
        return (
            tag("p", escape(step_in_words(model)), class_="sentence", data_step=model.steps_taken)
            + tag("div", top, class_="top", style=f"--pools: {len(schemes)}")
            + tag("div", bottom, class_="bottom")
            + tag("p", " ".join([*MEANINGS.values(), ONE_PANEL]), class_="help")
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
