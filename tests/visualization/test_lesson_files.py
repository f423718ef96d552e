"""Teachers' own lessons: old files, mistakes, folders and text."""

import re
from html import unescape

import pytest
from conftest import ROOT

from elicit_weigh.model.reading.files import Upload, load
from elicit_weigh.visualization.course.catalogue import Entry, Week, read_folder
from elicit_weigh.visualization.course.lesson import read_lesson
from elicit_weigh.visualization.course.pages import course_html
from elicit_weigh.visualization.course.prose import prose
from elicit_weigh.visualization.course.run import Run

OLD = sorted((ROOT / "tests/stored/lessons-0.1.0").glob("*.toml"))
MINE = """\
title = "Mine"
question = "Why?"
prediction = "What will happen?"
look_at = "The hits."
explanation = "Because."

[every_setting]
n_bins = 4

[settings."Few"]
n_experts = 3

[settings."Many"]
n_experts = 30
"""


def words(html):
    return " ".join(unescape(re.sub("<.*?>", "", html, flags=re.DOTALL)).split())


@pytest.mark.parametrize("path", OLD, ids=lambda path: path.stem)
def test_a_lesson_from_the_first_release_opens_whole(path):
    lesson = read_lesson(load(path))
    page = words(course_html([Week("", "", [Entry("old", lesson, load(path))], [])], live=True))
    parts = [lesson.title, lesson.question, lesson.prediction, lesson.look_at, lesson.explanation]
    for part in [*parts, *lesson.settings]:
        assert " ".join(part.split()) in page
    run = Run(lesson, len(lesson.settings))
    assert run.model.seed == lesson.settings[run.label].get("seed", 1)
    assert "<svg" in run.view(1)
    assert "%</td>" in run.view("result")


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("title", "titel", r"line 1: .* titel \(did you mean title"),
        ('look_at = "The hits."', "", "still needs its look_at"),
        ('"Why?"', "[1]", "line 2: question must be text"),
        ('"Why?"', "“Why?”", "line 2 .* curly quotes"),
        ("= 30", "= 9000", "line 14: in “Many”, n_experts .*2,000"),
        ("n_experts = 30", "n_expert = 30", "line 14: .*did you mean n_experts"),
        ("= 30", '= 30\nseed = "x"', "line 15: in “Many”"),
        ("= 30", '= 30\nnetwork = "ties.csv"', "line 15: .*network must be one of"),
        ("n_bins = 4", "n_bins = 1", "line 8: .*n_bins must be"),
        ("= 30", '= 30\nexercise = "Try."', "line 15: move exercise above"),
        ("\n\n[every", "\nn_experts = 5\n[every", "line 6: move n_experts under"),
        ("\n\n[every", '\nshow = ["vote"]\n[every', "line 6: .*did you mean votes"),
        ("\n\n[every", '\nchoices = "a, b"\n[every', "line 6: choices must be a list"),
        ("\n\n[every", '\nchoices = ["a"]\nright_choice = 2\n[every', "line 7: right_choice"),
        ("\n\n[every", '\nbin_names = ["no", "yes"]\n[every', "line 6: .*each of the 4 bins"),
        ('[settings."Few"]', '[setting."Few"]', "line 10: .*did you mean settings"),
        ('[settings."Few"]', "[settings]", "line 10: settings must be one or more headings"),
    ],
)
def test_a_mistake_is_named_by_its_line(old, new, message):
    with pytest.raises(ValueError, match=f"^mine.toml.*{message}"):
        read_lesson(Upload("mine.toml", MINE.replace(old, new).encode()))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_lesson_saved_on_windows_reads_the_same(encoding):
    text = MINE.replace("Because.", "Because of Condorcet’s “théorème” – that is why.")
    saved = text.replace("\n", "\r\n").encode(encoding)
    assert read_lesson(Upload("a.toml", saved)) == read_lesson(Upload("a.toml", text.encode()))


def test_a_folder_gives_its_good_lessons_and_names_the_others(tmp_path):
    for name in ("10 Last.toml", "2 First.TOML.txt", "6.toml", "._2 First.toml", "notes.txt"):
        (tmp_path / name).write_text(MINE, encoding="utf-8")
    (tmp_path / "word.toml.docx").write_bytes(b"PK\3\4")
    entries, mistakes = read_folder(tmp_path)
    assert [entry.name for entry in entries] == ["2-first", "10-last"]
    assert "another lesson is called 6" in mistakes[0]
    assert "Word file" in mistakes[1]


def test_a_folder_without_lessons_is_refused(command, tmp_path):
    (tmp_path / "lesson.docx").write_bytes(b"PK\3\4")
    for folder, message in ((tmp_path, "as plain text"), ("nowhere", "no folder nowhere")):
        result = command("app", "--no-open", "--port", 0, "--lessons", folder)
        assert (result.returncode, message in result.stderr) == (2, True)


def test_paragraphs_and_lists_survive_and_markup_stays_text():
    html = prose("    One\n    line.\n\n• a\n• b\n\n1. 2*3*4\n\n<b>x</b> [y](javascript:z())")
    assert html.count("<p>") == 2
    assert re.search("<ul>.*<li>b</li>.*<ol>.*2\\*3\\*4", html, re.DOTALL)
    assert "&lt;b&gt;x&lt;/b&gt; [y](javascript:z())" in html


def test_a_term_is_linked_once_and_never_inside_a_link():
    html = prose("Mean\nKL, a bin, more bins, a cabin and [a pool](https://example.org/pool).")
    assert re.findall('data-term="(.*?)"', html) == ["mean KL", "bin"]
