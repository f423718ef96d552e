"""The page's parts that need no browser."""

import re
from concurrent.futures import ThreadPoolExecutor
from html import unescape
from xml.etree import ElementTree

import pytest
import solara
from hypothesis import given, settings
from hypothesis import strategies as st
from mesa.visualization import Slider
from mesa.visualization.solara_viz import ModelCreator

from elicit_weigh.model import SCHEMES, ElicitationModel, simulate
from elicit_weigh.model.declarations import CHOICES
from elicit_weigh.visualization.app.lab import lab
from elicit_weigh.visualization.lab_model import KEPT_STEPS, LabModel
from elicit_weigh.visualization.setting import from_link, to_link


@settings(max_examples=60)
@given(
    st.fixed_dictionaries(
        {name: st.sampled_from(list(CHOICES[name])) for name in CHOICES if name != "schemes"}
        | {
            "schemes": st.lists(st.sampled_from(list(SCHEMES)), min_size=1, unique=True),
            "n_experts": st.sampled_from([1, 2, 30, 301]),
            "n_bins": st.sampled_from([2, 7, 1000]),
            "mean_competency": st.sampled_from([0, 0.5, 1]),
            "truth": st.sampled_from([None, 0, 1]),
            "talk_rounds": st.sampled_from([0, 1]),
        }
    )
)
def test_any_setting_survives_its_link_and_draws(setting):
    values, seed = from_link(to_link(setting, 5))
    assert (values | setting | {"schemes": tuple(setting["schemes"])}, seed) == (values, 5)
    model = LabModel(seed, **values)
    for _ in range(3):
        drawn = lab(model)
        assert "nan" not in drawn
        assert ElementTree.fromstring(f"<div>{drawn}</div>")[0].text.startswith("Question")
        model.step()


def test_a_decoy_is_named_and_no_cause_is_made_up():
    model = LabModel(1, mean_competency=1, misleading=0.3)
    assert "decoy" not in lab(model)
    model.finish_questions(76)
    (decoy,) = set(model.agents.get("vote"))
    shown = lab(model)
    assert f"the decoy: {5 * decoy}–{5 * decoy + 5}%" in shown
    assert re.search(r">(← decoy|decoy →)</text>", shown)
    assert "towards 50%" not in shown
    assert "one panel" in shown


def test_a_hopeless_jury_does_not_look_perfect():
    jury = {"n_experts": 101, "n_bins": 2, "mean_competency": 0.4, "competency_spread": 0}
    model = LabModel(1, rule="plurality", schemes="uniform", **jury)
    model.finish_questions(1000)
    shown, rate = lab(model), model.row["hit_rate_uniform"]
    assert f"<td>{rate:.1%}</td><td>{50 * (1 - rate):.1f} points</td>" in shown
    assert f"∞ on {1 - rate:.1%}" in shown
    assert not any(words in shown for words in ("0.000", "Mean KL so far"))


@pytest.mark.parametrize("setting", [{}, {"truth": 0.3, "rule": "posterior", "n_experts": 30}])
def test_the_digits_show_why_a_pool_hit_or_missed(setting):
    for seed in range(20, 60):
        shown = unescape(lab(LabModel(seed, **setting)))
        truth = float(re.search(r"truth ([\d.]+)%", shown)[1])
        pools = re.findall(
            r"([<>]?)([\d.]+)–([<>]?)([\d.]+)% ([✓✗])</text>", shown.replace('">', " ")
        )
        assert len(pools) == 4 * 3  # in each layout
        nudge = {"": 0, ">": 1e-6, "<": -1e-6}
        for before, lower, after, upper, mark in pools:
            inside = float(lower) + nudge[before] <= truth < float(upper) + nudge[after]
            assert inside == (mark == "✓")
    assert ("edge of its bin" in shown) == bool(setting)


def test_a_stock_solara_viz_page_takes_the_model():
    controls = ModelCreator(
        solara.reactive(ElicitationModel()), {"n_experts": Slider("n", 5, 1, 9)}
    )
    _, page = solara.render(controls, handle_error=False)
    assert page.find(label="n").widget.v_model == 5
    assert ElicitationModel(rng="42", scenario=None).seed == 42  # as its Reset button calls it


def test_long_play_forgets_rows_but_not_the_score():
    setting = {"rng": 1, "n_experts": 5, "network": "ring", "talk_rounds": 2}
    model = LabModel(**setting)
    for _ in range(3 * 3000 - 1):
        model.step()
    rows, kept = simulate(3000, **setting), model.rows()
    assert KEPT_STEPS <= len(kept) <= KEPT_STEPS + 500
    assert kept["kl_optimal"].tolist() == rows["kl_optimal"][kept.index].tolist()
    assert model.row["hit_rate_optimal"] == rows.query("round == 2")["hit_optimal"].mean()
    assert model.scores()["hit_rate"]["optimal"] == model.row["hit_rate_optimal"]


def test_thirty_visitors_at_once_get_their_own_pictures():
    def play(seed):
        model = LabModel(seed, n_experts=20, network="ring")
        return [(model.step(), lab(model)) for _ in range(3)]

    with ThreadPoolExecutor(30) as visitors:
        assert list(visitors.map(play, range(30))) == [play(seed) for seed in range(30)]
