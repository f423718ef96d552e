"""A survey's figures and tables can be read."""

import io
import warnings

import numpy as np
import pytest
from panels import as_answers

from elicit_weigh.model.survey.pooling import pool_answers
from elicit_weigh.visualization.figures import labels
from elicit_weigh.visualization.figures.survey import answers_and_pools, survey_figures
from elicit_weigh.visualization.survey_tables import pooled_table

OPENING = "What is the probability that, by the end of the coming calendar year, "
LONG = "in a room of strangers who were picked by lot from the whole town there are "


@pytest.mark.parametrize(
    "questions",
    [
        [OPENING + "it snows?", OPENING + "it rains?"],
        [OPENING + "it snows?", OPENING + "it rains?", "How likely is it that " + LONG],
        [OPENING + LONG + "snows?", OPENING + LONG + "rains?", OPENING + "prices fall?"],
    ],
)
def test_labels_keep_the_words_that_tell_questions_apart(questions):
    short = labels.short_labels(questions, 40)
    assert "snows" in short[0]
    assert "rains" in short[1]
    assert max(map(len, short)) <= 40


@pytest.mark.parametrize("question", ["明天会下雨吗？", "क्या कल बारिश होगी?", "Дождь?", "a\tb 🎲"])
def test_no_script_is_drawn_as_boxes(question):
    answers = as_answers([[0.2]])
    answers.questions[0] = question
    figure = answers_and_pools(pool_answers(answers))
    with warnings.catch_warnings(action="error"):  # Matplotlib warns of each box
        figure.savefig(io.BytesIO())
    label = figure.axes[0].get_yticklabels()[0].get_text()
    assert label in ("Question 1", "1. " + question.replace("\t", " "))


def test_another_installed_font_fills_in():
    assert labels.fonts_for("Дождь") == ["DejaVu Sans"]
    assert len(labels.fonts_for("a⌖")) == 2  # Matplotlib's own STIX has it


def test_small_probabilities_keep_their_digits_and_stand_apart_in_the_figure():
    survey = pool_answers(as_answers([[0.001, 0.003], [0.00002, 0.00004]]))
    assert pooled_table(survey, 5)["estimate"].tolist() == ["0.20%", "0.0030%"]
    ax = answers_and_pools(survey).axes[0]
    places = (ax.transData + ax.transAxes.inverted()).transform(
        [(p, 0) for p in (0, 3e-5, 2e-3, 1)]
    )
    assert (np.diff(places[:, 0]) > 0.1).all()
    assert 0 < places[0, 0] < places[-1, 0] < 1


def test_only_outcomes_get_a_calibration_plot():
    answers = as_answers([[0.2], [0.7]])
    assert "calibration.png" in survey_figures(pool_answers(answers, np.array([0, 1])))
    assert "calibration.png" not in survey_figures(pool_answers(answers, np.array([0.1, 1])))
