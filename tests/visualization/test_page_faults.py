"""The page under slow machines, hurried hands, broken links and small screens.

Its server is started as from VS Code's terminal, and with a plugin that has bugs.
"""

import re
from http.client import HTTPConnection
from urllib.parse import quote, urlsplit
from uuid import uuid4

import psutil
import pytest
from browsing import press, says, smallest_text, step_shown, tab, type_in, visiting
from playwright.sync_api import expect

pytestmark = pytest.mark.browser

BUGS = """
from elicit_weigh.agents import INFLUENCES
from elicit_weigh.model import SCHEMES

SCHEMES["buggy"] = lambda competencies, setting: 1 / 0
INFLUENCES["buggy"] = lambda *heard: 1 / 0
"""


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("server")
    (folder / "bugs.py").write_text(BUGS, encoding="utf-8")
    with pytest.MonkeyPatch.context() as environment:
        environment.setenv("VSCODE_PID", "1")
        environment.setenv("VSCODE_CWD", str(folder))
        with visiting(folder / "log", "--plugin", folder / "bugs.py") as site:
            yield site


def count_requests(page):
    """From now on, `asked` is the number of steps that the page has asked for."""
    page.evaluate(
        """() => {
          const send = WebSocket.prototype.send;
          window.asked = 0;
          WebSocket.prototype.send = function (message) {
            if (String(message).includes('"action":"step"')) asked++;
            send.call(this, message);
          };
        }"""
    )


def reaches(page, step):
    page.wait_for_function(f"document.querySelector('.sentence').dataset.step >= {step}")


def box(page, label):
    return page.get_by_role("textbox", name=label, exact=True)


def test_play_waits_for_a_busy_server_and_pauses(visit, site):
    page, server = visit("seed=1&network=small_world"), psutil.Process(site[1].pid)
    count_requests(page)
    press(page, "▶")
    reaches(page, 3)
    server.suspend()
    try:
        press(page, "❚❚")
        asked = page.evaluate("asked")
        assert 3 <= asked <= step_shown(page) + 1
    finally:
        server.resume()
    reaches(page, asked)
    press(page, "Step")
    reaches(page, asked + 1)
    assert step_shown(page) == page.evaluate("asked") == asked + 1


def test_reset_and_a_double_click_do_just_what_they_say(visit):
    page = visit("seed=1&n_experts=9")
    press(page, "▶")
    reaches(page, 1)
    press(page, "Reset")
    expect(page.locator(".sentence")).to_have_attribute("data-step", "0")
    expect(page.get_by_role("button", name="▶")).to_be_visible()
    box(page, "Experts").fill("5")  # applied by the click that follows
    page.get_by_role("button", name="Run 1,000").dblclick(delay=60)
    says(page, re.compile(r"Question 1,001: \d of 5"))
    press(page, "Step")
    says(page, "Question 1,002:")


def test_a_refusal_stands_beside_its_field_which_keeps_the_focus(visit):
    page = visit(size=(390, 844))
    type_in(page, "Experts", "0")
    refusal = page.locator(".control-n_experts").get_by_role("alert")
    expect(refusal).to_contain_text("“Experts” must be a whole number from 1 to 2,000, not 0.")
    expect(refusal).to_be_in_viewport(ratio=1)
    expect(box(page, "Experts")).to_be_focused()
    page.keyboard.press("Backspace")
    page.keyboard.type("1,000\n")
    says(page, "of 1,000 experts")
    expect(refusal).to_have_count(0)
    expect(box(page, "Experts")).to_be_focused()

    page.get_by_label("Network", exact=True).select_option("complete")
    expect(page.locator(".control-network .refusal")).to_contain_text("50,000 ties")
    expect(page.get_by_label("Network", exact=True)).to_have_value("complete")
    type_in(page, "Seed", "")
    expect(page.locator(".seed .refusal")).to_be_in_viewport(ratio=1)

    type_in(page, "Experts", "33")
    says(page, "of 33 experts")
    expect(box(page, "Seed")).to_have_value("1")
    slider = page.get_by_role("slider", name="Experts")
    expect(slider).to_have_attribute("aria-valuenow", "33")
    slider.press("ArrowRight")
    says(page, "of 40 experts")


def test_the_bare_address_keeps_its_seed_and_a_copied_link_has_what_was_typed(visit):
    page = visit("")
    expect(page).to_have_url(re.compile(rf"\?seed={box(page, 'Seed').input_value()}$"))
    expect(page.locator(".notices .v-alert")).to_have_count(0)
    address, before = page.url, page.inner_html(".lab")
    page.reload()
    says(page, "Question 1")
    assert page.inner_html(".lab") == before

    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    box(page, "Bins").fill("7")
    press(page, "Copy link")
    expect(page.get_by_role("button", name="Copied")).to_be_visible()
    assert page.evaluate("navigator.clipboard.readText()") == address.replace("?", "?n_bins=7&")


def test_a_broken_link_says_so_and_an_encoded_one_opens(visit):
    page = visit("n_experts=9", size=(390, 844))
    expect(page.locator(".doubt")).to_contain_text("may have been cut off")
    for query, words in {
        "n_experts=9&mean_comp": "cut off at “mean_comp”",
        "n_experts=9&seed=": "cut off at “seed=”",
        "cls=1": "cls is no parameter",
        "n_experts=2001&seed=1": "at most 2,000",
    }.items():
        page.evaluate("query => solara.router.push(`/?${query}`)", query)
        expect(page.locator(".problem")).to_contain_text(words)
        expect(page.locator(".problem")).to_be_in_viewport()
        says(page, "of 200 experts")
    page.evaluate("query => solara.router.push(`/?${query}`)", quote("n_experts=8&seed=5"))
    says(page, "of 8 experts")
    expect(page).to_have_url(re.compile(r"\?n_experts=8&seed=5$"))


def test_a_plugins_bug_shows_no_traceback(site):
    address, _, browser, log = site
    with browser.new_page() as page:
        page.goto(f"{address}?network=ring&influence=buggy&seed=1")
        press(page, "▶")
        expect(page.locator(".problem")).to_contain_text("The model stopped")
        expect(page.get_by_role("button", name="▶")).to_be_visible()
        page.get_by_role("checkbox", name="buggy").check()
        expect(page.locator(".problem")).to_contain_text("Something went wrong")
        assert "Traceback" not in page.inner_text("body")
        page.go_back()
        says(page, "Question 1")
    assert "ZeroDivisionError" in log.read_text(encoding="utf-8")


@pytest.mark.parametrize("network", ["none", "ring&influence=average&zealots=0.1"])
def test_pictures_are_readable_and_described_at_every_size(visit, network):
    page = visit(f"seed=1&schemes=uniform,bipartite,random,optimal,fitted&network={network}")
    for view, words in (("Lab", "The truth is"), ("Weights", "With optimal")):
        tab(page, view)
        expect(page.get_by_role("img", name=words)).to_be_visible()
        for width, height in ((390, 844), (768, 1024), (1024, 768), (1280, 720)):
            page.set_viewport_size({"width": width, "height": height})
            assert smallest_text(page) >= 12
            assert page.evaluate("document.documentElement.scrollWidth") <= width
        for picture in page.locator(".view svg").all():
            assert re.search(r"\d", picture.get_attribute("aria-label"))


@pytest.mark.parametrize(
    ("host", "origin", "status"),
    [
        ("127.0.0.1:{}", "http://127.0.0.1:{}", 101),
        ("teachers-laptop.local:{}", "http://teachers-laptop.local:{}", 101),
        ("192.0.2.7:{}", "http://192.0.2.7:{}", 101),
        ("127.0.0.1:{}", "https://example.org", 403),
        ("127.0.0.1:{}", "http://127.0.0.1:1", 403),
        ("127.0.0.1:{}", "null", 403),
    ],
)
def test_only_the_pages_own_site_gets_a_websocket(site, host, origin, status):
    port = urlsplit(site[0]).port
    headers = {
        "Host": host.format(port),
        "Origin": origin.format(port),
        "Connection": "Upgrade",
        "Upgrade": "websocket",
        "Sec-WebSocket-Version": "13",
        "Sec-WebSocket-Key": "A" * 22 + "==",
    }
    path = f"/jupyter/api/kernels/{uuid4()}/channels?session_id=s"
    assert status_of(site, path, headers) == status


def test_the_resource_page_is_closed(site):
    assert [status_of(site, path, {}) for path in ("/", "/resourcez?verbose")] == [200, 404]


def status_of(site, path, headers):
    connection = HTTPConnection(urlsplit(site[0]).netloc)
    connection.request("GET", path, headers=headers)
    with connection.getresponse() as response:
        connection.close()
        return response.status
