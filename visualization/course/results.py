"""A setting's long run, as rows of the lesson's table."""

from functools import lru_cache
from html import escape
from typing import Any, NamedTuple

import pandas as pd

from elicit_weigh.model.panels import panel_competencies
from elicit_weigh.model.results.cautions import guaranteed_miss
from elicit_weigh.model.results.summary import score_panel
from elicit_weigh.model.results.tables import cells
from elicit_weigh.model.simulation import simulate
from elicit_weigh.visualization.course.lesson import Lesson, has_guarantee
from elicit_weigh.visualization.pictures.svg import marked, tag
from elicit_weigh.visualization.setting import check_setting, from_link

Scores = dict[str, Any]


class Column(NamedTuple):
    heading: str
    term: str  # in the glossary
    score: str


COLUMNS = {
    "hits": Column("Hits", "hit", "hit_rate"),
    "guarantee": Column("Guarantee", "guarantee", "guarantee"),
    "kl": Column("Mean KL", "mean KL", "mean_kl"),
    "centre": Column("Centre", "“Centre”", "centre"),
    "right": Column("Right", "“Right”", "share_correct"),
    "agree": Column("Agree", "“Agree”", "neighbour_agreement"),
    "camps": Column("Camps", "camp", "camps"),
}


def columns(lesson: Lesson) -> list[Column]:
    return [COLUMNS[name] for name in lesson.shown() if name in COLUMNS]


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
    scores, shown = long_run(lesson.link(label), lesson.questions), columns(lesson)

    def row(name: str, scheme: str) -> str:
        own = [_cell(column, scores[scheme]) for column in shown]
        return tag("tr", tag("th", name, scope="row") + "".join(own))

    if list(scores) == ["uniform"]:
        return row(escape(label), "uniform")
    rows = [tag("tr", tag("th", escape(label), colspan=len(shown) + 1, class_="group"))]
    return "".join(rows + [row(marked(scheme), scheme) for scheme in scores])


def _cell(column: Column, scores: Scores) -> str:
    if column.score not in scores:
        return tag("td", "–")
    words = cells(pd.DataFrame([scores]), column.score).item()
    bar = f"--share: {scores['hit_rate']:.0%}" if column.score == "hit_rate" else ""
    return tag("td", escape(words), style=bar)
