"""One setting of a lesson: step by step in its own words and pictures, and its long run."""

from functools import lru_cache
from html import escape
from typing import Any

import pandas as pd

from elicit_weigh.model.panels import panel_competencies
from elicit_weigh.model.results.cautions import cautions, guaranteed_miss
from elicit_weigh.model.results.summary import score_panel
from elicit_weigh.model.results.verdicts import cells
from elicit_weigh.model.simulation import simulate
from elicit_weigh.visualization.course.lesson import PICTURES, Lesson, Measure, has_guarantee
from elicit_weigh.visualization.lab_model import LabModel
from elicit_weigh.visualization.narration import outcome_name, step_in_words
from elicit_weigh.visualization.pictures.stage import (
    MEDIUM,
    NARROW,
    ballot_picture,
    responsive_stage,
)
from elicit_weigh.visualization.pictures.svg import Scene, marked, responsive, tag
from elicit_weigh.visualization.setting import check_setting, from_link

Scores = dict[str, Any]


class Run:
    """The page asks it for each view as the student goes. The handout records its answers."""

    def __init__(self, lesson: Lesson, setting: int) -> None:
        self.lesson, self.label = lesson, list(lesson.settings)[setting - 1]
        values, seed = lesson.setting(self.label)
        self.model, self.shown = LabModel(seed, **values), lesson.shown()
        self.minds_truth = bool(set(self.shown) - {*PICTURES, "agree", "camps"})

    def view(self, which: str | int) -> str:
        """HTML for the "preview", the "result", or the step with that number."""
        if which == "result":
            return result_rows(self.lesson, self.label)
        step = 0 if which == "preview" else int(which)
        if step < self.model.steps_taken:
            self.model = self.model.restarted()
        while self.model.steps_taken < step:
            self.model.step()
        return self._preview() if which == "preview" else self._frame()

    def _preview(self) -> str:
        """The first private votes, with no pool that could give the answer away."""
        pictures = self._pictures(self._scene()._replace(pools={}), ("votes", "network"))
        caption = f"The first votes in “{self.label}”."
        if "votes" in self.shown and self.minds_truth:
            caption += " The truth is shaded."
        return pictures + tag("p", escape(caption), class_="aside") if pictures else ""

    def _frame(self) -> str:
        model, scene = self.model, self._scene()
        talk_ends = model.finished and model.parameters.rounds > 2  # Play pauses there
        told = self.shown + ["truth"] * self.minds_truth
        sentence = step_in_words(model, scene, told, self.lesson.voter, self.lesson.bin_names)
        parts = [
            tag("p", escape(sentence), class_="told", data_pause=int(talk_ends)),
            self._pictures(scene, PICTURES),
            *(tag("p", escape(words), class_="aside") for words in cautions(model.parameters)),
        ]
        return "".join(parts)

    def _scene(self) -> Scene:
        scene = self.model.scene()
        if list(scene.pools) == ["uniform"]:  # a lesson without weights need not name them
            scene = scene._replace(pools={outcome_name(self.model): scene.pools["uniform"]})
        return scene if self.minds_truth else scene._replace(truth=None, true_bin=None, decoys=())

    def _pictures(self, scene: Scene, allowed: tuple[str, ...]) -> str:
        drawn = {name: self._picture(name, scene) for name in self.shown if name in allowed}
        figures = [tag("div", html, class_=f"of-{name}") for name, html in drawn.items() if html]
        return tag("div", "".join(figures), class_="pictures") if figures else ""

    def _picture(self, name: str, scene: Scene) -> str:
        model = self.model
        if name == "votes" and self.lesson.bin_names:
            return responsive(ballot_picture(scene, self.lesson.bin_names))
        if name == "votes":
            coloured = "network" in self.shown and model.graph is not None
            return responsive_stage(scene, beside_network=coloured, widths=(NARROW, MEDIUM))
        if name != "weights" and model.graph is None:
            return ""
        return responsive(model.picture(name, scene))


@lru_cache(maxsize=256)  # a whole class asks for the same runs
def long_run(link: str, questions: int) -> dict[str, Scores]:
    """Each scheme's scores, over the questions that stepping would show."""
    values, seed = from_link(link)
    parameters, rows = check_setting(values), simulate(questions, seed, **values)
    scores = {record["scheme"]: record for record in score_panel([rows], parameters)}
    last = rows[rows["round"] == parameters.rounds - 1]
    for scheme, record in scores.items():
        record["centre"] = (last[f"lower_{scheme}"] + last[f"upper_{scheme}"]).mean() / 2
    if has_guarantee(parameters):
        miss = guaranteed_miss(parameters, panel_competencies(parameters, seed))
        scores["uniform"]["guarantee"] = 1 - max(miss, 1e-9) if miss else 1  # never rounded to 1
    return scores


def result_rows(lesson: Lesson, label: str) -> str:
    """One row for a setting or, where it compares schemes, one for each under its label."""
    scores, shown = long_run(lesson.link(label), lesson.questions), lesson.columns()

    def row(name: str, scheme: str) -> str:
        own = [_cell(column, scores[scheme]) for column in shown]
        return tag("tr", tag("th", name, scope="row") + "".join(own))

    if list(scores) == ["uniform"]:
        return row(escape(label), "uniform")
    rows = [tag("tr", tag("th", escape(label), colspan=len(shown) + 1, class_="group"))]
    return "".join(rows + [row(marked(scheme), scheme) for scheme in scores])


def _cell(column: Measure, scores: Scores) -> str:
    if column.score not in scores:
        return tag("td", "–")
    words = cells(pd.DataFrame([scores]), column.score).item()
    bar = f"--share: {scores['hit_rate']:.0%}" if column.score == "hit_rate" else ""
    return tag("td", escape(words), style=bar)
