"""The room and the handout in WebKit, the engine of every iPhone's browser."""

import os
import shutil
import subprocess
from contextlib import contextmanager
from pathlib import Path

import pytest
from rooms import new_room, serving_here
from selenium import webdriver
from selenium.common.exceptions import StaleElementReferenceException
from selenium.webdriver.common.by import By
from selenium.webdriver.support.wait import WebDriverWait

from elicit_weigh.visualization.course.catalogue import course_weeks

DRIVER = shutil.which("WebKitWebDriver")
pytestmark = [
    pytest.mark.browser,
    pytest.mark.filterwarnings("ignore::DeprecationWarning:selenium"),  # about its own code
    pytest.mark.skipif(
        not (DRIVER and shutil.which("Xvfb")) and not os.environ.get("CI"),
        reason="WebKit needs Debian's packages webkit2gtk-driver and xvfb",
    ),
]


@pytest.fixture(scope="module")
def display():
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", "1400x1000x24", "-nolisten", "tcp"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as screen:
        yield f":{screen.stdout.readline().strip()}"
        screen.terminate()


@contextmanager
def webkit(display, address, size=(390, 800)):
    options = webdriver.WebKitGTKOptions()
    options.binary_location = str(next(Path("/usr/lib").glob("*/webkit2gtk-*/MiniBrowser")))
    options.add_argument("--automation")
    settings = {"DISPLAY": display, "WEBKIT_DISABLE_COMPOSITING_MODE": "1"}  # there is no GPU
    service = webdriver.WebKitGTKService(DRIVER, env=os.environ | settings)
    with webdriver.WebKitGTK(options, service) as browser:
        browser.set_window_size(*size)
        browser.get(address)
        yield browser


def until(browser, condition):
    return WebDriverWait(browser, 60, 0.05, [StaleElementReferenceException]).until(condition)


def says(browser, words):
    until(browser, lambda _: words in browser.execute_script("return document.body.innerText"))


def press(browser, words):
    """Tap the first visible control whose text starts with these words."""
    control = "self::button or self::a or self::label or self::summary"
    path = f'//*[{control}][starts-with(normalize-space(), "{words}")]'

    def tapped(_):
        for element in browser.find_elements(By.XPATH, path):
            if browser.execute_script("return arguments[0].offsetParent !== null", element):
                browser.execute_script("arguments[0].scrollIntoView({block: 'center'})", element)
                element.click()
                return True
        return False

    until(browser, tapped)


def tallest_picture(browser):
    heights = "[...document.querySelectorAll('svg')].map(svg => svg.getBoundingClientRect().height)"
    return browser.execute_script(f"return Math.max(0, ...{heights})")


def test_a_whole_round(display):
    room = new_room(simulated=3, truths=[0.62])
    with (
        serving_here(room) as served,
        webkit(display, f"{served.address}teacher#{served.secret}", (1280, 800)) as teacher,
        webkit(display, served.address + served.code) as phone,
    ):
        press(phone, "Join")
        says(teacher, "4 joined")
        assert served.secret not in teacher.current_url
        press(teacher, "Ask the first question")
        press(phone, "20–30%")
        says(phone, "Saved: 20–30%")
        phone.refresh()
        says(phone, "Saved: 20–30%")
        for label in ("Close the vote", "Confer"):
            press(teacher, label)
        says(phone, "a neighbour's vote")
        press(phone, "40–50%")
        says(phone, "Saved: 40–50%")
        for label in ("Close the vote", "Show the votes", "Show the pools", "Show the truth"):
            press(teacher, label)
        says(teacher, "The truth is 62.0%")
        says(phone, "You were 20.0 points away")
        says(phone, "0 of 1 right")
        assert tallest_picture(teacher) > 200
        press(teacher, "Finish")
        says(teacher, "4 more questions")
    assert (room.questions[0].private[4], room.questions[0].second[4]) == (2, 4)


def test_a_lesson_of_the_handout(display, command, tmp_path):
    command("handout", "--only", "1", "--out", "handout")
    (lesson,) = [e.lesson for week in course_weeks() for e in week.entries if e.name == "1"]
    with webkit(display, (tmp_path / "handout" / "index.html").as_uri()) as phone:
        press(phone, "Lesson 1")
        press(phone, lesson.choices[lesson.right_choice - 1])
        press(phone, "Commit")
        says(phone, "You predicted")
        press(phone, "Step")
        until(phone, lambda _: tallest_picture(phone) > 100)
        for setting in lesson.settings:
            press(phone, setting)
            press(phone, f"Run {lesson.questions:,}")
        press(phone, "Reveal the explanation")
        says(phone, "Just as you said")
        says(phone, "Check yourself")
