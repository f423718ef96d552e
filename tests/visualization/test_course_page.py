"""The lessons in a real browser: on the page, and in the handout with the network off."""

import re
import shutil
import subprocess

import pytest
from browsing import COMMAND, press, smallest_text, visiting
from conftest import ROOT
from playwright.sync_api import expect

from elicit_weigh.visualization.course.catalogue import by_name, course_weeks

pytestmark = pytest.mark.browser
LESSONS = by_name(course_weeks())
PHONE, LAPTOP, PROJECTOR = (390, 844), (1280, 720), (1024, 768)
OLD = ROOT / "tests/stored/lessons-0.1.0/4-averaging.toml"


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    """One server with a teacher's folder, one browser, and the handout of the same lessons."""
    folder = tmp_path_factory.mktemp("course")
    shutil.copy(OLD, folder / "My lesson.toml")
    writing = subprocess.Popen([COMMAND, "handout", "--lessons", folder, "--out", folder / "out"])
    with writing, visiting(folder / "log", "--lessons", folder) as (address, _, browser, log):
        assert writing.wait() == 0
        starts = {"page": f"{address}?", "handout": f"{(folder / 'out/index.html').as_uri()}#"}
        yield starts, browser, folder
    assert "Traceback" not in log.read_text(encoding="utf-8")


@pytest.fixture
def enter(course):
    """Open the page or the handout. Any error or outside request fails the test."""
    starts, browser, _ = course
    faults, pages = [], []

    def open_course(where, query, size=PHONE, **options):
        viewport = {"width": size[0], "height": size[1]}
        page = browser.new_page(viewport=viewport, offline=where == "handout", **options)
        own = (starts[where][:-1], "blob:", "data:")
        page.on("pageerror", lambda error: faults.append(error))
        page.on("console", lambda message: message.type == "error" and faults.append(message.text))
        page.on("request", lambda request: request.url.startswith(own) or faults.append(request))
        page.goto(starts[where] + query)
        pages.append(page)
        return page

    yield open_course
    for page in pages:
        page.close()
    assert faults == []


def shown(page, selector):
    return page.locator(f"{selector}:visible")


def sees(page, words, selector="article"):
    expect(shown(page, selector)).to_contain_text(words, use_inner_text=True)


def commit(page, name=None):
    lesson = page.locator(f'[data-lesson="{name}"]') if name else shown(page, "article")
    answer = lesson.locator("[name=guess]").first
    answer.check() if answer.get_attribute("type") == "radio" else answer.fill("No idea")
    lesson.get_by_role("button", name="Commit, and try it").click()


@pytest.mark.parametrize("where", ["page", "handout"])
def test_work_stays_on_the_device_and_out_of_the_address(enter, where):
    teacher = enter(where, "lesson=6.")
    expect(shown(teacher, "strong").first).to_have_css("font-weight", "700")
    commit(teacher)
    press(teacher, "Run 1,000 questions")
    press(teacher, "Reveal the explanation")

    student = enter(where, re.split("[?#]", teacher.url)[1] + "&guess=1")
    expect(student.get_by_label("A tenth is enough")).to_be_enabled()
    expect(student.get_by_label("A tenth is enough")).not_to_be_checked()

    teacher.get_by_role("link", name="All lessons").click()
    teacher.reload()
    expect(shown(teacher, "a:has([data-done]:visible)")).to_contain_text(["Lesson 6"])
    shown(teacher, "[data-done]").click()
    expect(teacher.get_by_label("A tenth is enough")).to_be_checked()
    press(teacher, "Start afresh")
    expect(teacher.get_by_label("A tenth is enough")).not_to_be_checked()
    expect(teacher.get_by_role("button", name="Why", exact=True)).to_be_disabled()


@pytest.mark.parametrize(("where", "mark"), [("page", "#"), ("handout", "?")])
def test_a_link_in_the_other_form_arrives(enter, course, where, mark):
    page = enter(where, "lessons")
    sees(page, "When should we believe", ".contents")
    page.goto(f"{course[0][where][:-1]}{mark}lesson=6")
    sees(page, "How much deference")


def test_play_carries_on_after_a_break_in_the_network(enter):
    page = enter("page", "lesson=1")
    commit(page)
    sees(page, "Question 1:")
    page.evaluate("() => { solara.debug.ws().send = () => {} }")  # requests are lost
    press(page, "Play")
    page.evaluate("solara.debug.dropConnection()")
    expect(shown(page, ".told")).to_contain_text(re.compile("Question [3-9]"), timeout=30_000)


def test_the_handout_works_in_a_sandbox_without_forms_or_storage(enter, course):
    site = course[2] / "out/site.html"
    frame = '<iframe sandbox="allow-scripts" src="index.html#lesson=1" width=900 height=900>'
    site.write_text(frame, encoding="utf-8")
    page = course[1].new_page()
    page.goto(site.as_uri())
    framed = page.frame_locator("iframe")
    commit(framed)
    press(framed, "Run 1,000 questions")
    press(framed, "Reveal the explanation")
    sees(framed, "You predicted: Less often")
    press(framed, "Glossary")
    press(framed, "Close")
    expect(framed.locator("dialog")).to_be_hidden()
    page.close()


@pytest.mark.parametrize("where", ["page", "handout"])
def test_a_student_predicts_runs_and_learns_why(enter, where):
    page = enter(where, "lesson=6")
    sees(page, "The first votes")
    assert not re.search("winner|88.6", shown(page, "article").inner_text())
    expect(page.get_by_role("button", name="Try it", exact=True)).to_be_disabled()
    press(page, "Commit, and try it")  # with nothing chosen
    page.get_by_role("link", name="plurality").click()
    sees(page, "The answer with most votes wins", "dialog")
    press(page, "Close")

    page.get_by_label("More than half").check()
    press(page, "Commit, and try it")
    sees(page, "Question 1, before any talk")
    expect(page.get_by_role("button", name="Reveal the explanation")).to_be_disabled()
    press(page, "Play")
    sees(page, "Question 1, after round 1")
    press(page, "24% copy")  # which stops Play
    press(page, "Run 1,000 questions")
    sees(page, re.compile(r"You predicted: More than half.*24% copy\s+62.3%", re.S), ".outcome")
    expect(page.get_by_role("cell", name="62.3%")).to_be_in_viewport()
    page.wait_for_timeout(700)
    sees(page, "Question 1, before any talk")
    assert "88.6" not in shown(page, "article").inner_text()

    page.reload()
    sees(page, re.compile(r"More than half.*62.3%", re.S), ".outcome")
    expect(shown(page, "[aria-pressed=true]")).to_have_text("24% copy")
    press(page, "Reveal the explanation")
    sees(page, re.compile(r"The runs show: Between a fifth.*88.6%", re.S), ".outcome")
    sees(page, "Why so sudden?")
    assert "Just as you said" not in shown(page, "article").inner_text()
    page.get_by_role("link", name="Next").click()
    expect(page).to_have_url(re.compile(r"lesson=17$"))
    for words in ("Why so sudden?", "Question 1, before any talk", "Commit, and try it"):
        page.go_back()
        sees(page, words)


def test_the_page_steps_on_where_the_recording_ends(enter):
    page, handout = (enter(where, "lesson=2") for where in ("page", "handout"))
    for each in (page, handout):
        commit(each)
        sees(each, "with a KL of 0.015")
        shown(each, "[data-do=step]").evaluate(
            "step => { for (const _ of Array(19)) step.click() }"
        )
        sees(each, "Question 20:")
    assert shown(page, "[data-frame]").inner_html() == shown(handout, "[data-frame]").inner_html()
    press(page, "Step")
    sees(page, "Question 21:")
    press(handout, "Step")
    sees(handout, "The recording ends here")
    press(handout, "Reset")
    sees(handout, "Question 1:")

    press(page, "Play")
    sees(page, re.compile(r"Question (?!21:)\d+:"))
    press(page, "Pause")
    paused = shown(page, ".told").inner_text()
    page.wait_for_timeout(700)
    assert shown(page, ".told").inner_text() == paused
    lab = page.get_by_role("link", name="Open this setting in the lab").get_attribute("href")
    assert re.fullmatch(r"\./\?n_experts=3&n_bins=4&.*seed=15", lab)


@pytest.mark.parametrize("size", [PHONE, LAPTOP, PROJECTOR], ids=str)
def test_every_lesson_fits_and_can_be_read(enter, course, size):
    page = enter("handout", "lessons", size)
    sees(page, "recorded from the Elicit and Weigh model", ".contents")
    for name in [*LESSONS, "my-lesson"]:
        page.evaluate("query => { location.hash = query }", f"lesson={name}")
        commit(page, name)
        shown(page, "[data-run]").first.click()
        page.locator(f'[data-lesson="{name}"] [data-frame] svg:visible').first.wait_for()
        assert smallest_text(page) >= 12, name
        assert page.evaluate("document.documentElement.scrollWidth") <= size[0], name
    assert (course[2] / "out/index.html").stat().st_size < 3_000_000


def test_the_handout_reads_as_text_where_scripts_are_off(enter):
    page = enter("handout", "lessons", java_script_enabled=False)
    text = page.locator("body").inner_text()
    assert "download this file" in text
    assert "How often will a jury of 101 be right?" in text
    assert "Almost always\n" in text
    assert "97.7%" not in text
    page.locator(".spoiler summary").nth(1).click()
    assert "97.7%" in page.locator("body").inner_text()


def test_a_teacher_serves_mends_and_tries_out_lessons(enter, course, tmp_path):
    faulty = course[2] / "new.toml"
    faulty.write_text('title = "New"\nquestion = Why?\n', encoding="utf-8")
    page = enter("page", "lesson=new")
    expect(page.get_by_text("new.toml, line 2")).to_be_in_viewport()
    faulty.unlink()

    page.get_by_role("link", name="Why averaging misses").click()
    expect(page).to_have_url(re.compile(r"\?lesson=my-lesson$"))
    page.get_by_role("textbox", name="Your prediction").fill("<i>Near</i> 87% & no less")
    press(page, "Commit, and try it")
    press(page, "Run Posterior of 200")
    sees(page, "<i>Near</i> 87% & no less", ".outcome")
    press(page, "Reveal the explanation")
    with page.expect_download() as arrival:
        page.get_by_role("link", name="this lesson's file").click()
    text = arrival.value.path().read_bytes()
    assert text == OLD.read_bytes()

    page.get_by_role("link", name="All lessons").click()
    page.get_by_text("Write your own lesson").scroll_into_view_if_needed()
    mine = tmp_path / "mine.toml"
    mine.write_bytes(text.replace(b"0.87", b"87%", 1))
    page.locator("input[type=file]").set_input_files(mine)
    expect(page.get_by_text("0.35 for 35%")).to_be_in_viewport()
    mine.write_bytes(text.replace(b"Can a", b"<b>{{1+1}}</b>"))
    page.locator("input[type=file]").set_input_files(mine)
    sees(page, "<b>{{1+1}}</b> crowd")
    sees(page, "The first votes")
