"""Common causes, zealots, closed minds, misjudged experts, and the cures."""

import itertools

import networkx as nx
import numpy as np
import pandas as pd
import pytest

from elicit_weigh.agents import INFLUENCES, Expert
from elicit_weigh.model import (
    RULES,
    ElicitationModel,
    Parameters,
    panel_size,
    simulate,
    weigh,
    win_bound,
    win_probability,
)
from elicit_weigh.model.results.cautions import broken_assumptions

VOTE = {"rule": "plurality", "schemes": "uniform", "competency_spread": 0}


def same(left, right):
    pd.testing.assert_frame_equal(left, right, check_exact=True)


def final(name, questions, seeds, **setting):
    return np.mean([simulate(questions, seed, **setting)[name].iloc[-1] for seed in range(seeds)])


def test_a_common_cause_against_the_reference_and_a_simulation():
    chance = win_probability([0.45] * 9, 5, ties="split", misleading=0.2)
    assert chance == pytest.approx(0.62035, abs=5e-6)
    setting = {"n_experts": 9, "mean_competency": 0.45, "n_bins": 5, "misleading": 0.2}
    assert final("hit_rate_uniform", 60_000, 1, **setting | VOTE) == pytest.approx(
        chance, abs=0.006
    )


def test_a_common_cause_against_enumeration():
    p, weights, m, misleading, chance = np.array([0.8, 0.5, 0.4]), [2, 1, 1], 3, 0.3, 0
    for seen, *votes in itertools.product(range(m), repeat=4):
        likelihood = np.where(np.equal(votes, seen), p, (1 - p) / (m - 1)).prod()
        totals = np.bincount(votes, weights, m)
        wins = (totals[0] == totals.max()) / (totals == totals.max()).sum()
        chance += (misleading / (m - 1) if seen else 1 - misleading) * likelihood * wins
    assert win_probability(p, m, weights, "split", misleading) == pytest.approx(chance)


def test_the_jury_theorem_levels_off(command):
    assert win_probability([0.6] * 5001, 2, ties="split", misleading=0.2) == pytest.approx(0.8)
    assert win_bound([0.6] * 5001, 2, misleading=0.2) == pytest.approx(0.8)
    size = panel_size(0.799, 0.6, 2, ties="split", misleading=0.2)
    chances = [
        win_probability([0.6] * n, 2, ties="split", misleading=0.2) for n in (size - 1, size)
    ]
    assert chances[0] < 0.799 <= chances[1]
    text = " ".join(command("guarantee", "--misleading", 0.2, "--seed", 1).stdout.split())
    assert "no panel reaches 0.85: misleading evidence fools everyone" in text
    assert "levels off at 80%" in text
    curves = pd.read_csv("results/guarantee/guarantee.csv")
    assert (1 - curves["miss_exact"] - curves["simulated_win_rate"]).abs().max() < 0.03
    command("guarantee", "--misleading", 0.2, "--n-experts", 3, "--out", "few")
    assert pd.read_csv("few/guarantee.csv")["miss_exact"].iloc[-1] == pytest.approx(0.2, abs=0.002)


@pytest.mark.parametrize(("p", "m"), [(0.35, 20), (0.7, 2)])
@pytest.mark.parametrize("excess", [-0.02, 0.02])
def test_zealots_turn_the_vote_just_past_the_threshold(p, m, excess):
    delta = (m * p - 1) / (m - 1)
    setting = {"n_experts": 30_000, "mean_competency": p, "n_bins": m, "truth": 0.22}
    share = delta / (1 + delta) + excess
    assert final("hit_rate_uniform", 20, 1, zealots=share, **setting | VOTE) == (excess < 0)


@pytest.mark.parametrize("influence", INFLUENCES)
def test_zealots_never_move_and_can_hold_the_hubs(influence):
    talk = {"network": "scale_free", "influence": influence, "placement": "zealots_central"}
    model = ElicitationModel(1, n_experts=50, zealots=0.1, zealot_belief=0.3, **talk)
    model.finish_questions(2)
    zealots = model.agents.select(lambda expert: expert.is_zealot)
    assert (zealots.get("vote"), zealots.get("competency")) == ([6] * 5, [0.05] * 5)
    degrees = sorted(degree for _, degree in model.graph.degree)
    assert sorted(len(zealot.neighbours) for zealot in zealots) == degrees[-5:]
    assert broken_assumptions(Parameters.check(zealots=0.1)) == ["zealots ignore the evidence"]


@pytest.mark.parametrize(("open_mindedness", "camps"), [(0.05, 7), (0.2, 2), (0.3, 1)])
def test_camps_against_the_reference(open_mindedness, camps):
    setting = {"n_experts": 625, "n_bins": 100, "mean_competency": 0.01, "talk_rounds": 60}
    talk = {"network": "complete", "influence": "average", "open_mindedness": open_mindedness}
    assert final("camps", 1, 1, **setting | talk) == camps


@pytest.mark.parametrize("influence", INFLUENCES)
def test_an_open_mind_changes_nothing_and_a_closed_one_freezes(influence):
    talk = {"rng": 1, "n_experts": 40, "network": "small_world", "influence": influence}
    same(simulate(20, open_mindedness=0.99, **talk), simulate(20, **talk))
    model = ElicitationModel(open_mindedness=0.049, conformity=1, **talk)
    before = model.agents.get("vote")
    model.finish_questions(1)
    assert model.agents.get("vote") == before
    assert model.row["camps"] == len(set(before))


def test_bounded_averaging_against_a_plain_loop():
    graph = nx.gnp_random_graph(30, 0.3, seed=1, directed=True)
    talk = {"network": graph, "influence": "average", "conformity": 0.7, "open_mindedness": 0.2}
    model = ElicitationModel(1, **talk)
    for _ in range(5):
        beliefs, expected = model.agents.get("belief"), []
        for node, own in enumerate(beliefs):
            heard = [beliefs[i] for i in graph[node] if abs(beliefs[i] - own) < 0.2 + 1e-9]
            expected.append(own + 0.7 * (np.mean(heard or own) - own))
        model.step()
        assert model.agents.get("belief") == pytest.approx(expected)


def test_a_rule_that_looks_at_the_whole_panel_never_mixes_questions(monkeypatch):
    def herd(panel, draws):
        return (panel.beliefs + panel.beliefs.mean(axis=1, keepdims=True)) / 2

    monkeypatch.setitem(INFLUENCES, "herd", herd)
    talk = {"rng": 1, "network": "ring", "influence": "herd", "open_mindedness": 0.3}
    same(simulate(9, **talk), simulate(9, block_size=1, **talk))


def test_a_subclass_hears_only_those_in_earshot():
    gaps = []

    class Listener(Expert):
        def revise(self):
            gaps.extend(abs(other.vote - self.vote) for other in self.neighbours)
            return self.vote

    simulate(3, 1, n_experts=20, network="complete", open_mindedness=0.1, experts={Listener: 20})
    assert max(gaps) == 2


def test_reputations_are_the_competencies_partly_shuffled():
    setting = {"rng": 1, "network": "ring", "influence": "trust", "schemes": "optimal,fitted"}
    known = simulate(10, zealots=0.1, **setting)
    same(simulate(10, zealots=0.1, knowledge="reputation", judgement=1, **setting), known)
    model = ElicitationModel(knowledge="reputation", judgement=0.7, **setting)
    reputations, competencies = model.panel.reputations, model.panel.competencies
    assert sorted(reputations) == sorted(competencies)
    assert 140 <= (reputations == competencies).sum() <= 145


def test_trust_follows_reputations():
    talk = {"network": "complete", "influence": "trust", "conformity": 1, "talk_rounds": 1}
    model = ElicitationModel(
        1, competencies=[1] + [0.1] * 9, knowledge="reputation", judgement=0, **talk
    )
    guru = model.panel.reputations.argmax()
    model.agents.do(lambda expert: setattr(expert, "vote", expert.index))
    model.step()
    assert guru != 0
    assert model.agents.get("vote") == [guru] * 10


@pytest.mark.parametrize(
    ("zealots", "expected"), [(0, [0.95, 0.99, 0.99]), (0.2, [0.42, 0.98, 0.16])]
)
def test_finding_the_experts_against_the_reference(zealots, expected):
    setting = {"n_experts": 40, "n_bins": 10, "mean_competency": 0.3, "competency_spread": 0.6}
    setting |= {"rule": "plurality", "zealots": zealots}
    rates = []
    for knowledge, scheme in [
        ("known", "uniform"),
        ("learned", "optimal"),
        ("agreement", "optimal"),
    ]:
        runs = [simulate(600, s, knowledge=knowledge, schemes=scheme, **setting) for s in range(20)]
        rates.append(np.mean([rows[f"hit_{scheme}"][300:] for rows in runs]))
    assert rates == pytest.approx(expected, abs=0.04)


@pytest.mark.parametrize("knowledge", ["known", "learned", "agreement"])
def test_which_truths_reach_the_extremised_pool(knowledge):
    def pools(true_bins):
        model = ElicitationModel(1, rule="extremised", knowledge=knowledge, n_experts=30)
        votes = np.random.default_rng(1).integers(8, 20, (len(true_bins), 30))
        model.panel.votes = votes
        model.aggregator.begin(np.array(true_bins), np.zeros(len(votes)))
        return model.aggregator.pool()[0][:, 0].tolist()

    assert pools([18] * 30 + [18]) == pools([18] * 30 + [2])  # never a question's own
    assert (pools([18] * 31) == pools([10] * 31)) == (knowledge == "agreement")


@pytest.mark.parametrize(
    ("setting", "expected", "fold"),
    [
        ({}, 0.012, 5),
        ({"n_experts": 2000, "mean_competency": 0.11, "n_bins": 30}, 0.013, 5),
        ({"n_experts": 40, "mean_competency": 0.53, "n_bins": 10}, 0.019, 3),
        ({"errors": "near"}, 0.003, 1),
        ({"network": "small_world"}, 0.032, 1),
    ],
)
def test_extremising_undoes_the_pull(setting, expected, fold):
    setting = setting | {"schemes": "optimal"}
    stretched = [simulate(1000, seed, rule="extremised", **setting).iloc[-1] for seed in range(4)]
    means = pd.DataFrame(stretched).mean()
    assert means["infinite_share_optimal"] == 0
    assert means["mean_kl_optimal"] == pytest.approx(expected, rel=0.15)
    assert means["mean_kl_optimal"] * fold < final("mean_kl_optimal", 1000, 4, **setting)


@pytest.mark.parametrize("influence", INFLUENCES)
def test_extremising_costs_little_where_there_is_little_pull(influence):
    setting = {"n_experts": 20, "errors": "near", "network": "ring", "influence": influence}
    setting |= {"schemes": "optimal", "talk_rounds": 2}
    linear, stretched = (
        final("mean_kl_optimal", 500, 3, rule=rule, **setting) for rule in ("linear", "extremised")
    )
    assert stretched < (1.02 if influence == "in_turn" else 1.01) * linear


@pytest.mark.parametrize("rule", RULES)
def test_fitted_is_the_formula_whatever_else_is_set(rule):
    model = ElicitationModel(1, zealots=0.3, network="ring", rule=rule, schemes="fitted")
    formula = weigh("fitted", model.panel.competencies, 20, rule=rule)
    assert model.aggregator.weights["fitted"].tolist() == formula.tolist()


def test_fitted_weights_lose_after_talk():
    """They heed a few experts, who by then may hold anybody's vote."""
    setting = {"schemes": "optimal,fitted", "network": "small_world"}
    rows = pd.concat(simulate(300, seed, **setting) for seed in range(4))
    before, after = (rows[rows["round"] == round_].mean() for round_ in (0, 5))
    assert before["kl_fitted"] < 0.6 * before["kl_optimal"]
    assert after["kl_fitted"] > after["kl_optimal"]
