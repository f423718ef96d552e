"""A teacher and their class in Chromium."""

import os
import re
from contextlib import suppress
from math import log

import psutil
import pytest
import segno
from browsing import CHROMIUM, chromium, download, press
from playwright.sync_api import expect
from rooms import Client, new_room, play, serving_here, serving_room

from elicit_weigh.model import pool_survey

pytestmark = [
    pytest.mark.browser,
    pytest.mark.skipif(not CHROMIUM and not os.environ.get("CI"), reason="Chromium is not on PATH"),
]
MARKUP = "<img src=x onerror=a()>"


@pytest.fixture
def open_page():
    """Each page is a device of its own. A script's error or an outside request fails the test."""
    faults = []
    with chromium() as browser:

        def open_page(address, size=(390, 664)):
            page = browser.new_page(viewport={"width": size[0], "height": size[1]})
            page.on("pageerror", lambda error: faults.append(error))
            page.on("request", lambda r: "http://127.0.0.1:" in r.url or faults.append(r.url))
            page.goto(address)
            return page

        yield open_page
    assert faults == []


def join(open_page, served, nickname=""):
    phone = open_page(served.address + served.code)
    phone.get_by_label("Nickname").fill(nickname)
    press(phone, "Join")
    expect(phone.locator("#name")).to_contain_text("Student")
    return phone


def tap(phone, bin_):
    phone.locator("#bins button").nth(bin_).click()


def vote(phone, bin_):
    tap(phone, bin_)
    says(phone, f"Saved: {10 * bin_}–{10 * bin_ + 10}%")


def says(page, words):
    expect(page.locator("body")).to_contain_text(words, use_inner_text=True)


def fits(page):
    inside = "e => e.scrollHeight <= e.clientHeight + 1 && e.scrollWidth <= e.clientWidth"
    return page.locator("main").evaluate(inside)


def kl_by_hand(true_lower, lower):
    pairs = [(true_lower + step, lower + step) for step in (0, 0.1)]
    return sum(p * log(p / q) + (1 - p) * log((1 - p) / (1 - q)) for p, q in pairs) / 2


def test_a_whole_class(open_page, tmp_path):
    questions = tmp_path / "questions.csv"
    questions.write_text(f"question,probability\n{MARKUP},62%\nSeven?,17%\nRain?,\n", "utf-8")
    with serving_room("--out", tmp_path / "room") as served:
        teacher = open_page(f"{served.address}teacher#{served.secret}", (1280, 720))
        ann, bo, cy = (join(open_page, served, name) for name in ("Ann", MARKUP, ""))
        says(teacher, "3 joined")
        assert served.secret not in teacher.url + teacher.content()
        press(teacher, "Files")
        teacher.get_by_label("Load your own questions").set_input_files(questions)
        says(teacher, "Loaded questions.csv")
        press(teacher, "Close")

        press(teacher, "Ask the first question")
        for phone, bin_ in ((ann, 2), (ann, 6), (bo, 6), (cy, 3)):
            vote(phone, bin_)
        for page in (ann, teacher):
            page.reload()
            says(page, MARKUP)
        says(ann, "Saved: 60–70%")
        says(teacher, "3 of 3 voted")
        teacher.get_by_role("button", name="Close the vote").dblclick(delay=100)
        press(teacher, "Show the votes")
        press(teacher, "Show the pools")
        says(teacher, "Nobody has a record")
        teacher.keyboard.press("PageDown")
        says(teacher, re.compile(r"uniform\s*50[.0]*–60[.0]*% ✗"))
        says(ann, "Your record: 1 of 1 right")
        says(cy, "Your record: 0 of 1 right")
        says(cy, "You were 30.0 points away")

        press(teacher, "Next question")
        di = join(open_page, served)
        for phone, bin_ in ((ann, 1), (bo, 2), (cy, 8), (di, 5)):
            says(phone, "Seven?")
            vote(phone, bin_)
        press(teacher, "Close the vote")
        teacher.get_by_label("Network").select_option("complete")
        press(teacher, "Confer")
        says(cy, "a neighbour's vote")
        heard = cy.locator("#bins button").evaluate_all("all => all.map(b => b.dataset.heard)")
        assert heard == ["", "●", "●", "", "", "●", "", "", "", ""]
        vote(cy, 4)
        for label in ("Close the vote", "Show the votes", "Show the pools", "Show the truth"):
            press(teacher, label)
        says(teacher, "The truth is 17.0%")
        assert fits(teacher)

        # Two of three were right on question 1, so the competencies are 7/9, 7/9, 4/9 and 2/3.
        by_hand = {
            "uniform": [1, 1, 1, 1],
            "bipartite": [1.25, 1.25, 0.75, 0.75],
            "optimal": [log(9 * p / (1 - p)) for p in (7 / 9, 7 / 9, 4 / 9, 2 / 3)],
        }
        drawn = teacher.locator("svg:visible").first.locator("text").all_text_contents()
        schemes, _, kls = (row.split("\t") for row in teacher.locator("tr").all_inner_texts())
        for scheme, weights in by_hand.items():
            lower = sum(w * v for w, v in zip(weights, (0.1, 0.2, 0.4, 0.5), strict=True)) / sum(
                weights
            )
            ends = re.fullmatch("(.*)–(.*)% ✗", drawn[drawn.index(scheme) + 1]).groups()
            assert [float(end) / 100 for end in ends] == pytest.approx(
                [lower, lower + 0.1], abs=5e-3
            )
            assert float(kls[schemes.index(scheme)]) == pytest.approx(
                kl_by_hand(0.1, lower), abs=5e-4
            )
        # Now three of seven votes were right: Ann's two, and one of Bo's.
        evidence = [log(9 * p / (1 - p)) for p in (5 / 7, 13 / 28, 3 / 14, 2 / 7)]
        says(ann, f"Your weight: {4 * evidence[0] / sum(evidence):.2f}")

        press(teacher, "Next question")
        says(bo, "Rain?")
        vote(bo, 7)
        for label in ("Close the vote", "Show the votes", "Show the pools"):
            press(teacher, label)
        says(teacher, "This question is open")
        press(teacher, "Finish")
        says(teacher, "at least 3 more questions")
        assert fits(teacher)

        press(teacher, "Files")
        survey = pool_survey(download(teacher, "answers.csv"), download(teacher, "key.csv"))
        assert survey.pooled["plain_lower"].tolist() == pytest.approx([0.5, 0.4, 0.7])
        press(teacher, "Close")
        with teacher.expect_popup() as lab:
            press(teacher, "Open the lab with a class like this")
        expect(lab.value.locator(".sentence")).to_contain_text("of 4 experts", timeout=90_000)

        press(teacher, "Students")
        press(teacher, f"Remove Student 2 ({MARKUP})")
        says(bo, "seat was removed")
        press(teacher, "Close")
        teacher.on("dialog", lambda dialog: dialog.accept())
        press(teacher, "New room")
        says(teacher, "0 joined")
        says(ann, "Room code")
        (lab_process,) = psutil.Process(served.process.pid).children()
    with suppress(psutil.NoSuchProcess):  # the lab ends with the room
        for _ in range(300):
            if lab_process.status() != psutil.STATUS_ZOMBIE:
                teacher.wait_for_timeout(100)
        assert lab_process.status() == psutil.STATUS_ZOMBIE


def test_a_phone_in_a_lecture_hall(open_page, tmp_path):
    with serving_room("--out", tmp_path, "--simulated", 25) as served:
        teacher = open_page(f"{served.address}teacher#{served.secret}", (1024, 768))
        phone = join(open_page, served)
        says(teacher, "With 25 simulated students")
        press(teacher, "Ask the first question")
        says(phone, "Your informant says")
        vote(phone, 2)
        expect(phone.locator("#bins button").last).to_be_in_viewport(ratio=1)
    for page in (phone, teacher):
        says(page, "Not connected")
    press(teacher, "Close the vote")
    says(teacher, "did not answer")
    tap(phone, 5)
    says(phone, "not saved yet")

    with serving_room("--out", tmp_path, "--simulated", 25):
        says(phone, "Saved: 50–60%")
        expect(teacher.locator("[role=alert]:visible")).to_have_count(0)

        phone.route("**/vote", lambda route: route.abort())  # news arrives, and votes do not leave
        tap(phone, 7)
        with phone.expect_response("**/view*"):
            press(teacher, "Students")
            press(teacher, "Lock the room")
        expect(phone.locator("[aria-pressed=true]")).to_have_text("70–80%")
        press(teacher, "Close")
        press(teacher, "Close the vote")
        says(phone, "The vote is closed")
        phone.unroute("**/vote")
        says(phone, "Too late")
        says(phone, "You voted 50–60%")

        other = open_page(served.address)
        other.get_by_label("Room code").fill(served.code.lower())
        press(other, "Join")
        says(other, "The room is locked")
        other.get_by_text("Were you in this room already?").click()
        other.get_by_label("seat key").fill(phone.inner_text("#seat").split(": ")[1][:9])
        press(other, "Join")
        says(other, "You voted 50–60%")
        says(teacher, "26 of 26 voted")


def test_a_student_who_joined_again_can_still_use_their_key(open_page):
    room = new_room(1, truths=[0.62])
    play(room, [6])
    with serving_here(room) as served:
        phone = join(open_page, served)
        phone.get_by_text("another seat").click()
        for key, outcome in (("AAAA", "No seat"), (room.students[1].key, "1 of 1 right")):
            phone.get_by_label("That seat's key").fill(key)
            press(phone, "Take that seat")
            says(phone, outcome)
    assert [student.number for student in room.present] == [1]


def test_a_clicker_and_the_space_bar_take_one_step(open_page):
    with serving_here(room := new_room(simulated=3)) as served:
        teacher = open_page(f"{served.address}teacher#{served.secret}", (1280, 720))
        actions = []
        teacher.on("request", lambda r: r.url.endswith("/act") and actions.append(r.post_data_json))
        teacher.clock.set_fixed_time(1000)
        says(teacher, "3 joined")
        teacher.keyboard.press("PageDown")
        says(teacher, "3 of 3 voted")
        teacher.keyboard.press("PageDown")  # by the page's clock, in the same instant
        press(teacher, "Students")
        press(teacher, "Close")
        assert [action["name"] for action in actions] == ["ask"]

        teacher.clock.set_fixed_time(1001)
        teacher.keyboard.press("Space")
        says(teacher, "The vote is closed")
        expect(teacher.locator("dialog[open]")).to_have_count(0)
    assert room.question.stage == "closed"


def test_a_phone_scrolls_back_to_a_new_question(open_page):
    with serving_here(new_room()) as served:
        teacher, phone = Client(served, served.secret), open_page(served.address + served.code)
        phone.set_viewport_size({"width": 320, "height": 300})
        press(phone, "Join")
        for source in ("informants", "games"):
            phone.locator("#seat").scroll_into_view_if_needed()
            expect(phone.locator("#title")).not_to_be_in_viewport()
            teacher.act("ask", source)
            expect(phone.locator("#title")).to_be_in_viewport()


def test_the_teacher_picks_the_address_that_the_code_shows(open_page):
    others = ["http://127.0.0.2:8766/"]
    with serving_here(room := new_room(), others) as served:
        teacher = open_page(f"{served.address}teacher#{served.secret}", (1024, 768))
        teacher.on("dialog", lambda dialog: dialog.accept())
        press(teacher, "127.0.0.2:8766")
        says(teacher, f"127.0.0.2:8766/{served.code}")
        assert fits(teacher)
        press(teacher, "New room")
        expect(teacher.locator(".address")).not_to_contain_text(served.code)
        modules = segno.make_qr(others[0] + room.code).svg_inline()
        assert teacher.locator(".qr .qrline").get_attribute("d") in modules
        others.clear()  # the computer has left that network
        says(teacher, served.address.removeprefix("http://") + room.code)


def test_a_phone_that_is_too_old_says_so():
    """Imitated: one lacks a method, and the other cannot read the script."""
    with serving_here(new_room()) as served, chromium() as browser:
        new, lacking, puzzled = (browser.new_page() for _ in range(3))
        lacking.add_init_script("delete Element.prototype.replaceChildren")
        script = {"body": "a ???= 1", "content_type": "text/javascript"}
        puzzled.route("**/phone.js", lambda route: route.fulfill(**script))
        for page, words in ((lacking, "too old"), (puzzled, "too old"), (new, "Room code")):
            page.goto(served.address)
            says(page, words)
        expect(new.get_by_text("too old")).to_be_hidden()
