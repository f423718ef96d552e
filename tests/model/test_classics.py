"""Conviction, sources and speaking in turn, against known values."""

import itertools

import networkx as nx
import numpy as np
import pytest
from scipy import stats

from elicit_weigh.agents import INFLUENCES
from elicit_weigh.model import ElicitationModel, Parameters, simulate
from elicit_weigh.model.results.cautions import broken_assumptions

JURY = {"n_bins": 2, "competency_spread": 0, "rule": "plurality", "schemes": "uniform"}
ESTIMATES = {"n_experts": 40, "competency_spread": 0, "errors": "near", "error_scale": 2}
ESTIMATES |= {"influence": "average", "talk_rounds": 2, "degree": 4, "schemes": "uniform"}
IN_TURN = JURY | {"network": "complete", "influence": "in_turn", "conformity": 1, "talk_rounds": 1}


@pytest.mark.parametrize(
    ("network", "conviction", "ratio"),
    [("ring", 0, 1.00), ("ring", 0.5, 0.86), ("star", 0, 1.62), ("star", 0.5, 1.40)],
)
def test_talk_helps_an_equal_network_if_the_accurate_give_way_less(network, conviction, ratio):
    rows = simulate(10_000, 1, network=network, conviction=conviction, **ESTIMATES)
    rows["distance"] = (rows["lower_uniform"] - np.floor(rows["truth"] * 20) / 20).abs()
    change = rows.query("round == 2").mean() / rows.query("round == 0").mean()
    assert change["distance"] == pytest.approx(ratio, abs=0.04)
    if network == "ring":
        assert change["belief_spread"] == pytest.approx(0.4, abs=0.04)


def test_full_conviction_leads_everyone_to_the_true_bin():
    setting = ESTIMATES | {"network": "ring", "conviction": 1, "talk_rounds": 200}
    assert (simulate(20, 1, **setting).query("round == 200")["share_correct"] == 1).all()


@pytest.mark.parametrize("influence", INFLUENCES)
def test_only_those_who_were_right_about_the_truth_stand_firm(influence):
    talk = {"network": "complete", "influence": influence, "conviction": 1, "conformity": 1}
    model = ElicitationModel(1, n_experts=60, n_bins=4, mean_competency=0.7, misleading=1, **talk)
    right = model.agents.select(lambda expert: expert.vote == model.true_bin)
    before = model.agents.get("vote")
    model.step()
    assert set(right.get("vote")) == {model.true_bin}
    assert model.agents.get("vote") != before


def test_an_experts_own_distance_and_the_spread_of_beliefs():
    model = ElicitationModel(1, network="star", influence="average")
    model.step()
    beliefs, middle = np.array(model.agents.get("belief")), (model.true_bin + 0.5) / 20
    assert model.row["own_distance"] == pytest.approx(np.abs(beliefs - middle).mean())
    assert model.row["belief_spread"] == pytest.approx(beliefs.std())


@pytest.mark.parametrize(
    ("competency", "sources", "exact"),
    [(0.95, 1, 0.8), (0.8, 1, 0.7975), (0.8, 3, 0.8472), (0.8, 5, 0.8806), (0.8, 15, 0.9289)],
)
def test_weaker_jurors_with_different_sources_beat_stronger_ones(competency, sources, exact):
    size = np.arange(15 // sources + 1)
    sound, misled = (stats.binom.pmf(size, size[-1], p) for p in (competency, 1 - competency))
    right_votes = np.ones(1)
    for _ in range(sources):
        right_votes = np.convolve(right_votes, 0.8 * sound + 0.2 * misled)
    assert right_votes[8:].sum() == pytest.approx(exact, abs=5e-5)
    setting = JURY | {"n_experts": 15, "mean_competency": competency, "misleading": 0.2}
    hits = simulate(100_000, 1, sources=sources, **setting)["hit_uniform"]
    assert hits.mean() == pytest.approx(exact, abs=0.004)


def test_experts_are_dealt_in_turn_and_each_source_picks_its_own_decoy():
    setting = {"n_experts": 7, "mean_competency": 1, "misleading": 1, "sources": 3, "n_bins": 900}
    votes = ElicitationModel(1, **setting).agents.get("vote")
    assert (len(set(votes)), votes[3:]) == (3, votes[:4])
    assert broken_assumptions(Parameters.check(**setting))


def test_voting_in_turn_caps_a_jury():
    rows = simulate(4000, 1, n_experts=41, mean_competency=0.6, **IN_TURN)
    assert rows["hit_rate_uniform"].iloc[-1] == pytest.approx(0.36 / 0.52, abs=0.02)


def test_speaking_in_turn_against_every_order():
    graph = nx.Graph([(0, 1, {"weight": 2}), (1, 2), (2, 3), (1, 3), (3, 3, {"weight": 1.5})])
    p, expected = [0.9, 0.5, 0.6, 0.7], []
    for order in itertools.permutations(range(4)):
        for private in itertools.product((1, -1), repeat=4):
            votes = list(private)
            for place, expert in enumerate(order):
                heard = {other: tie.get("weight", 1) for other, tie in graph[expert].items()}
                lead = heard.get(expert, 1) * votes[expert]
                lead += sum(heard.get(other, 0) * votes[other] for other in order[:place])
                votes[expert] = np.sign(lead) or votes[expert]
            chance = np.where(np.array(private) > 0, p, 1 - np.array(p)).prod()
            expected.append(chance * votes.count(1) / 4 / 24)
    rows = simulate(10_000, 1, **IN_TURN | {"network": graph, "competencies": p})
    assert rows.query("round == 1")["share_correct"].mean() == pytest.approx(
        sum(expected), abs=0.008
    )


@pytest.mark.parametrize("open_mindedness", [1, 0.9])
def test_later_speakers_hear_a_zealot_unswayed(open_mindedness):
    # Only the zealot is ever wrong. Everyone hears the next in a circle, and more than themselves.
    circle = nx.DiGraph([(k, (k + 1) % 3, {"weight": 2}) for k in range(3)])
    zealot = {"zealots": 1 / 3, "zealot_belief": 0.9, "truth": 0.1, "mean_competency": 1}
    setting = IN_TURN | zealot | {"network": circle, "open_mindedness": open_mindedness}
    after = simulate(4000, 1, **setting).query("round == 1")
    # Their listener follows if speaking later, in 1/2 of the orders, and the third in 1/6.
    assert after["share_correct"].mean() == pytest.approx((2 - 1 / 2 - 1 / 6) / 3, abs=0.015)
