"""What a lesson says is what its own runs show, in words that it has explained."""

import re

import pytest
from conftest import ROOT
from lesson_claims import CLAIMS, Setting

from elicit_weigh.model import ElicitationModel
from elicit_weigh.visualization.course.catalogue import by_name, course_weeks
from elicit_weigh.visualization.course.lesson import MEASURES
from elicit_weigh.visualization.course.prose import GLOSSARY, TERMS, term_of
from elicit_weigh.visualization.course.run import Run, long_run

LESSONS = {name: entry.lesson for name, entry in by_name(course_weeks()).items()}
PARTS = ("introduction", "prediction", "look_at", "explanation", "exercise", "solution")
each_lesson = pytest.mark.parametrize("name", LESSONS)


def check_numbers(name, lesson):
    right_choice, claims = CLAIMS[name]
    assert lesson.right_choice == right_choice
    quoted = claims(*(Setting(lesson, label) for label in lesson.settings))
    assert re.findall(r"\d+\.\d+%?", lesson.explanation) == list(quoted)


@each_lesson
def test_every_score_comes_from_the_lessons_own_run(name):
    check_numbers(name, LESSONS[name])


@pytest.mark.parametrize(
    "change",
    [
        {"explanation": LESSONS["1"].explanation.replace("97.7%", "97.8%")},
        {"explanation": LESSONS["1"].explanation + " So 12.5 jurors are enough."},
        {"every_setting": LESSONS["1"].every_setting | {"seed": 2}},
        {"right_choice": 1},
    ],
)
def test_a_wrong_or_unchecked_number_is_caught(change):
    with pytest.raises(AssertionError):
        check_numbers("1", LESSONS["1"].model_copy(update=change))


@each_lesson
def test_numbers_on_buttons_are_their_settings(name):
    for label in LESSONS[name].settings:
        own = [*LESSONS[name].settings[label].values(), LESSONS[name].parameters(label).n_experts]
        for number, share in re.findall(r"([\d,]*\d)(%| points)?", label):
            value = int(number.replace(",", "")) / (100 if share else 1)
            assert value in own, label


def test_each_term_is_explained_where_the_course_first_uses_it():
    met = set()
    for name, lesson in LESSONS.items():
        for paragraph in "\n\n".join(getattr(lesson, part) for part in PARTS).split("\n\n"):
            explained = " | ".join(re.findall(r"\*\*(.*?)\*\*", paragraph, re.DOTALL))
            met |= set(map(term_of, re.findall(TERMS, explained)))
            assert set(map(term_of, re.findall(TERMS, paragraph))) <= met, (name, paragraph)
        pop_ups = " ".join(GLOSSARY[term]["means"] for term in met)
        assert set(map(term_of, re.findall(TERMS, pop_ups))) <= met, name


def test_every_file_is_in_a_week_and_the_first_eight_keep_their_numbers():
    assert len(list((ROOT / "visualization/lessons").glob("*.toml"))) == len(LESSONS)
    for old in (ROOT / "tests/stored/lessons-0.1.0").glob("*.toml"):
        assert by_name(course_weeks())[old.name[0]].file.name == old.name


def test_every_column_is_in_the_glossary():
    assert {column.term for column in MEASURES.values()} <= set(GLOSSARY)


def test_the_table_scores_the_questions_that_stepping_shows():
    lesson, label = LESSONS["7"], "Copy a neighbour"
    values, seed = lesson.setting(label)
    model = ElicitationModel(seed, **values)
    model.finish_questions(30)
    ends = model.datacollector.get_model_vars_dataframe().groupby("question").last()
    scores = long_run(lesson.link(label), 30)["uniform"]
    assert scores["hit_rate"] == pytest.approx(model.row["hit_rate_uniform"])
    assert scores["share_correct"] == pytest.approx(ends["share_correct"].mean())


def test_the_first_lesson_speaks_only_of_jurors_and_answers():
    run = Run(LESSONS["1"], 3)
    screen = re.sub("<.*?>", " ", run.view(0) + run.view("result"))
    assert "of 101 jurors" in screen
    assert "innocent" in screen
    assert not re.search(r"expert|\bbin|KL|pool|uniform|Hoeffding", screen)


def test_a_preview_shows_no_pool():
    run = Run(LESSONS["4"], 1)
    assert "57–62%" in run.view(0)
    assert "57–62%" not in run.view("preview")


@each_lesson
def test_a_lesson_with_talk_opens_on_a_setting_in_which_people_move(name):
    run = Run(LESSONS[name], 1)
    before = run.model.panel.beliefs.copy()
    run.view(1)
    assert not run.model.parameters.talks or (run.model.panel.beliefs != before).any()


@pytest.mark.parametrize(
    ("name", "setting", "words"),
    [
        ("9", 3, "The winner misses. The evidence pointed"),
        ("10", 2, "(hollow) is pushed"),
        ("17", 1, "after round 1 of talk: 0 of 101"),
        ("18", 1, "The winner misses"),
        ("18", 4, "The winner hits. 3 of the 15 sources"),
        ("5", 2, "A tie was drawn by lot"),
        ("6", 1, "leader&#x27;s bin"),
        ("13", 2, "black ring: hub"),
        ("12", 2, "zealots 20%"),
    ],
)
def test_what_a_lesson_points_at_is_shown_within_its_first_steps(name, setting, words):
    run = Run(LESSONS[name], setting)
    assert any(words in run.view(step) for step in range(10))
