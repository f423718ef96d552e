"""The manual's pages for teachers agree with the course, and their sums with the model."""

import math
import re

import numpy as np
from conftest import ROOT
from manual import example

from elicit_weigh.model import imprecise_kl, pool, weigh, win_probability
from elicit_weigh.model.reading.files import Upload
from elicit_weigh.visualization.course.catalogue import course_weeks
from elicit_weigh.visualization.course.lesson import MEASURES, PICTURES, Lesson, read_lesson
from elicit_weigh.visualization.course.run import long_run

TEACHING, BY_HAND = (
    " ".join((ROOT / "docs" / name).read_text(encoding="utf-8").split())
    for name in ("teaching.md", "by-hand.md")
)


def missing(phrases, page):
    return [phrase for phrase in phrases if phrase not in page]


def test_each_weeks_plan_has_its_lessons_and_takes_90_minutes():
    for week, section in zip(course_weeks(), TEACHING.split("## Week")[1:], strict=True):
        lessons = [f"esson {entry.name}, {entry.lesson.title}" for entry in week.entries]
        assert missing([week.title, *lessons], f"Week{section}") == []
        spans = re.findall(r"\| (\d+)–(\d+) \|", section)
        assert sum(int(end) - int(start) for start, end in spans) == 90
    assert f"its {sum(len(week.entries) for week in course_weeks())} lessons" in TEACHING


def test_every_entry_of_a_lesson_is_documented():
    names = {*Lesson.model_fields, *PICTURES, *MEASURES}
    assert names - set(re.findall(r"`\[?(\w+)", TEACHING)) == set()


def test_the_example_lesson_shows_what_it_says():
    lesson = read_lesson(Upload("lesson.toml", example("teaching.md", "lesson.toml").encode()))
    none, best, worst = (long_run(lesson.link(s), 1000)["uniform"] for s in lesson.settings)
    assert none["hit_rate"] > best["hit_rate"] > worst["hit_rate"]


def span(interval, decimals=0):
    return f"{100 * interval[0]:.{decimals}f}–{interval[1]:.{decimals}%}"


def test_the_answers_to_the_exercises():
    third, fifth = [(0.6, 0.7), (0.6, 0.7), (0, 0.1)], [(0.7, 0.8), (0.2, 0.3), (0.2, 0.3)]
    copiers = next(k for k in range(100) if k > (100 - k) / 2)
    assert imprecise_kl((0.6, 0.7), third[2]) == math.inf
    answers = [
        f"= {win_probability([0.7] * 3, 2):.1%}",
        f"2. {win_probability([0.55] * 2001, 2, ties='split', misleading=0.1):.0%}.",
        f"pool is {span(pool(third))}, a miss. "
        f"The winner is {span(pool(third, rule='plurality', n_bins=10))}",
        f"= {0.4 * 90 + 0.6 * 50:.0f}%",
        f"pool is {span(pool(fifth, [3, 1, 1]))}. "
        f"The winner is {span(pool(fifth, [3, 1, 1], rule='plurality', n_bins=10))}",
        f"expects {(30 - 9) // 3} votes",
        f"{copiers}, against {(100 - copiers) // 2}",
        f"At {10 + 15 / 2}%, {25 - 15 / 2}% and 80%",
    ]
    assert missing(answers, TEACHING) == []


def test_the_question_by_hand():
    names, p = ("Ann", "Ben", "Cy"), np.array([0.75, 0.5, 0.4])
    votes, truth = [(0.5, 0.75), (0.5, 0.75), (0, 0.25)], (0.5, 0.75)
    odds, weights = 3 * p / (1 - p), weigh("optimal", p, 4)
    lower, upper = pool(votes, weights)
    phrases = [
        f"their total, {np.log(odds).sum():.3f}",
        f"dry day {span((1 - upper, 1 - lower), 1)}",
    ]
    for i, name in enumerate(names):
        phrases.append(f"| {name} | {p[i]:.0%} | {span(votes[i])} |")
        phrases.append(f"| {name} | {odds[i]:.0f} | {np.log(odds[i]):.3f} | {weights[i]:.3f} |")
    for end, pooled in enumerate((lower, upper)):
        terms = [f"{w:.3f} × {100 * vote[end]:.0f}" for w, vote in zip(weights, votes, strict=True)]
        phrases.append(f"{' + '.join(terms)} = {100 * pooled:.1f}")
    # A reader works on from the rounded ends.
    ends = zip(
        (0.5, 0.25, 0.75, 0.5), np.round([lower, 1 - upper, upper, 1 - lower], 3), strict=True
    )
    lines = [(true, pooled, true * math.log(true / pooled)) for true, pooled in ends]
    phrases += ["| {:.2f} | {:.3f} | {:.3f} |".format(*line).replace("-", "−") for line in lines]
    phrases.append(f"about {sum(line[2] for line in lines) / 2:.3f}")
    for scheme, pooled in (("uniform", pool(votes)), ("optimal", (lower, upper))):
        hit = "yes" if pooled[0] <= 0.62 <= pooled[1] else "no"
        kl = imprecise_kl(truth, pooled)
        phrases.append(f"| {scheme} | {span(pooled, 1)} | {hit} | {kl:.3f} |")
    assert missing(phrases, BY_HAND) == []
