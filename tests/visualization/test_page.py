"""The page, in a real browser."""

import re
import socket
from xml.etree import ElementTree

import pandas as pd
import psutil
import pytest
from browsing import download, press, says, step_shown, tab, type_in
from playwright.sync_api import expect

from elicit_weigh.model import ElicitationModel, simulate

pytestmark = pytest.mark.browser


def test_step_play_reset_and_a_long_run(visit):
    page, model = visit(), ElicitationModel(1)
    press(page, "Step")
    model.step()
    says(page, f"Question 2: {model.agents.get('vote').count(model.true_bin)} of 200")
    press(page, "▶")
    page.wait_for_function("document.querySelector('.sentence').dataset.step > 8")
    press(page, "❚❚")
    press(page, "Reset")
    says(page, "Question 1:")
    press(page, "Run 1,000 questions")
    says(page, "Question 1,001:")
    expect(page.locator(".scores")).to_contain_text(
        f"{simulate(1001, 1)['hit_optimal'].mean():.1%}"
    )


def test_settings_apply_at_once_and_the_link_restores_them(visit):
    page = visit()
    expect(page.locator(".control-conformity")).to_have_count(0)
    type_in(page, "Experts", "33")
    says(page, "of 33 experts")
    page.get_by_label("Network", exact=True).select_option("ring")
    expect(page.locator(".network svg g > *")).to_have_count(33)
    page.get_by_role("slider", name="Conformity").click(position={"x": 205, "y": 10})
    expect(page).to_have_url(re.compile(r"conformity=0\.[78]"))
    type_in(page, "Seed", "77")
    expect(page).to_have_url(re.compile("seed=77"))
    other = visit(page.url.partition("?")[2])
    assert other.inner_html(".lab") == page.inner_html(".lab")
    page.go_back()
    expect(page.get_by_label("Seed")).to_have_value("1")


def test_the_lessons_are_one_tap_away_on_a_phone(visit):
    page = visit(size=(390, 844))
    link = page.get_by_role("link", name="Lessons")
    expect(link).to_be_in_viewport()
    link.click()
    expect(page).to_have_url(re.compile(r"\?lessons$"))
    expect(page.locator(".control-n_bins")).to_have_count(0)
    page.go_back()
    says(page, "of 200 experts")


def test_downloads(visit):
    page = visit("seed=1&network=karate")
    press(page, "Step")
    says(page, "round 1")
    tab(page, "Weights")
    expect(page.locator(".weights svg:visible")).to_be_visible()
    tab(page, "Downloads")
    rows = pd.read_csv(download(page, "Steps (CSV)"))
    assert rows["kl_optimal"].tolist() == pytest.approx(
        simulate(1, 1, network="karate")["kl_optimal"][:2]
    )
    assert (
        rows[["scored", "setting"]].to_numpy().tolist()
        == [[False, "n_experts=34&network=karate&seed=1"]] * 2
    )
    expect(page.get_by_text("last round of talk is scored")).to_be_visible()
    assert "network=karate" in download(page, "Weights (SVG)").read_text(encoding="utf-8")
    assert download(page, "KL by step (PNG)").read_bytes().startswith(b"\x89PNG")
    assert ElementTree.parse(download(page, "Network (SVG)")).getroot().tag.endswith("svg")


def test_competencies_are_read_as_people_type_them(visit):
    page = visit()
    page.get_by_text("Advanced settings").click()
    type_in(page, "Competencies", "90%, 60%, many")
    expect(page.locator(".refusal")).to_contain_text("not “many”")
    type_in(page, "Competencies", "90%, 60%, 40%")
    says(page, "of 3 experts")
    type_in(page, "Competencies", "0,1")
    says(page, "the expert is")


def test_the_arrow_keys_pass_a_refused_network(visit):
    page = visit("n_experts=1000&seed=1")
    page.get_by_label("Network", exact=True).press("ArrowDown")
    expect(page.locator(".refusal")).to_contain_text("ties")
    page.keyboard.press("ArrowDown")
    says(page, "before any talk")
    expect(page).to_have_url(re.compile("network=ring"))


def test_the_whole_scoreboard_shows_on_a_small_projector(visit):
    page = visit("coverage=0.9&rule=median&n_experts=3&seed=1")
    page.set_viewport_size({"width": 1024, "height": 768})
    expect(page.get_by_role("columnheader", name="Width")).to_be_in_viewport(ratio=1)


def test_visitors_have_their_own_models(visit):
    one, two = visit(), visit("seed=2&n_experts=7")
    before = two.inner_html(".lab")
    press(one, "Run 1,000 questions")
    says(one, "Question 1,001")
    assert (step_shown(two), two.inner_html(".lab")) == (0, before)


def test_play_stops_when_the_visitor_leaves(visit, site):
    page, server = visit("seed=1&network=ring&n_experts=2000"), psutil.Process(site[1].pid)
    press(page, "▶")
    page.wait_for_function("document.querySelector('.sentence').dataset.step > 3")
    page.goto("about:blank")
    assert any(server.cpu_percent(1) < 3 for _ in range(30))


def test_a_plugins_scheme_and_expert(visit):
    page = visit()
    page.get_by_role("checkbox", name="top tenth").check()
    expect(page.locator(".scores")).to_contain_text("top_tenth")
    type_in(page, "Contrarian experts", "20")
    expect(page.locator(".guarantee")).to_contain_text("rules of their own")


@pytest.mark.parametrize("size", [(1280, 720), (1920, 1080)])
def test_nothing_is_cut_off_or_overlaps(visit, size):
    page = visit("seed=1&network=ring&schemes=uniform,bipartite,random,optimal,fitted", size)
    boxes = [
        part.bounding_box() for part in page.locator(".lab .card, .lab > p, .bar .v-btn").all()
    ]
    spans = [(b["x"], b["y"], b["x"] + b["width"], b["y"] + b["height"]) for b in boxes]
    assert max(span[2] for span in spans) <= size[0]
    assert max(span[3] for span in spans) <= size[1]
    for place, a in enumerate(spans):
        assert all(
            a[2] <= b[0] or b[2] <= a[0] or a[3] <= b[1] or b[3] <= a[1] for b in spans[:place]
        )
    fits = (
        "all => all.every(e => e.scrollHeight <= e.clientHeight && e.scrollWidth <= e.clientWidth)"
    )
    assert page.locator(".card, .view").evaluate_all(fits)


def test_it_listens_on_loopback_and_names_a_busy_port(site, command):
    connections = psutil.Process(site[1].pid).net_connections()
    assert {c.laddr.ip for c in connections} == {"127.0.0.1"}
    with socket.create_server(("127.0.0.1", 0)) as busy:
        done = command("app", "--port", busy.getsockname()[1])
    assert (done.returncode, "choose another --port" in done.stderr) == (2, True)
