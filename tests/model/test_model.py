"""The Mesa model, its agents, and `simulate`."""

import gc
import pickle
import weakref

import mesa
import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from elicit_weigh.agents import ERRORS, INFLUENCES, Expert
from elicit_weigh.model import (
    RULES,
    SCHEMES,
    TOPOLOGIES,
    ElicitationModel,
    Parameters,
    imprecise_kl,
    pool,
    simulate,
    weigh,
)
from elicit_weigh.model.declarations import CHOICES
from elicit_weigh.model.simulation import simulate_parts
from elicit_weigh.model.streams import panel_seed


class Stubborn(Expert):
    def revise(self):
        return self.vote


class Contrarian(Expert):
    def observe(self):
        return self.n_bins - 1 - super().observe()


class Ordinary(Expert):
    def observe(self):
        return super().observe()

    def revise(self):
        return super().revise()


def stepped(steps, **setting):
    model = ElicitationModel(**setting)
    for _ in range(steps - 1):
        model.step()
    return model.datacollector.get_model_vars_dataframe()


def same(left, right):
    pd.testing.assert_frame_equal(left, right, check_exact=True)


OPTIONS = [
    {},
    {"n_experts": 3, "n_bins": 2},
    *({"rule": r, "n_bins": m, "schemes": list(SCHEMES)} for r in RULES for m in (5, 300)),
    *({"rule": rule, "knowledge": "learned"} for rule in RULES),
    *({"errors": errors} for errors in ERRORS),
    *({"network": network} for network in TOPOLOGIES),
    *({"network": "karate", "influence": i, "knowledge": "learned"} for i in INFLUENCES),
    *({"network": "star", "placement": placement} for placement in CHOICES["placement"]),
    *({"network": "karate", "influence": i, "open_mindedness": 0.2} for i in INFLUENCES),
    *({"knowledge": knowledge, "rule": "extremised"} for knowledge in CHOICES["knowledge"]),
    {"rule": "median", "knowledge": "learned", "schemes": "fitted", "n_experts": 200},
    {"misleading": 0.3, "zealots": 0.2, "errors": "near", "rule": "plurality"},
    {"network": "ring", "influence": "trust", "knowledge": "reputation", "open_mindedness": 0.3},
    {"network": "ring", "influence": "average", "conviction": 0.5, "open_mindedness": 0.3},
    {"network": "ring", "rule": "extremised", "zealots": 0.2, "schemes": "fitted"},
    {"network": "ring", "experts": {Stubborn: 3, Contrarian: 2}},
    {"network": "ring", "coverage": 0.6, "knowledge": "agreement", "seed_questions": 7},
    *({"network": "ring", "influence": i, "conviction": 0.5} for i in INFLUENCES),
    {"misleading": 0.3, "sources": 4, "errors": "near"},
    {"rule": "extremised", "coverage": 0.9, "seed_questions": 20},
]


@pytest.mark.parametrize("option", OPTIONS, ids=str)
def test_simulate_gives_the_models_rows_whatever_the_block(option):
    setting = {"rng": 5, "n_experts": 25, "talk_rounds": 2} | option
    rows = stepped(12 * (3 if "network" in option else 1), **setting)
    for block_size in (None, 1, 5):
        same(simulate(12, block_size=block_size, **setting), rows)


@pytest.mark.parametrize("experts", [{}, {Stubborn: 2}])
def test_parts_add_up_to_the_whole(experts):
    setting = {"n_experts": 6, "network": "ring", "experts": experts}
    parts = list(simulate_parts(Parameters.check(**setting), 1, 20, steps_per_part=40))
    assert [len(part["truth"]) for part in parts] == [36, 36, 36, 12]
    same(pd.concat(map(pd.DataFrame, parts), ignore_index=True), simulate(20, 1, **setting))


def test_the_extremised_factor_settles_alike_in_both():
    setting = {"rng": 1, "n_experts": 9, "rule": "extremised", "schemes": "optimal"}
    same(simulate(600, block_size=170, **setting), stepped(600, **setting))


def test_reading_the_rows_midway_changes_nothing():
    model = ElicitationModel(rng=2, n_experts=5)
    for step in range(1, 2500):
        model.step()
        if step in (1, 7, 8):
            assert model.row["question"] == step
    same(model.datacollector.get_model_vars_dataframe(), simulate(2500, rng=2, n_experts=5))


@pytest.mark.parametrize(
    "rule", [rule for rule in RULES if rule not in ("plurality", "extremised")]
)
@pytest.mark.parametrize("m", [4, 200])
def test_a_row_is_the_public_functions_applied_to_the_agents(rule, m):
    model = ElicitationModel(rng=3, n_experts=9, n_bins=m, mean_competency=0.4, rule=rule)
    competencies = model.agents.get("competency")
    for _ in range(10):
        model.step()
        intervals = [model.bins.interval(vote) for vote in model.agents.get("vote")]
        for scheme in model.parameters.schemes:
            weights = weigh(scheme, competencies, m, rng=3)
            expected, row = pool(intervals, weights, rule, m, competencies), model.row
            pooled = row[f"lower_{scheme}"], row[f"upper_{scheme}"]
            assert pooled == pytest.approx(expected, abs=1e-10)
            assert row[f"kl_{scheme}"] == imprecise_kl(model.bins.interval(model.true_bin), pooled)
            assert row[f"hit_{scheme}"] == (pooled[0] <= model.truth < pooled[1])


@pytest.mark.parametrize(
    ("n", "p", "m", "expected"),
    [
        (200, 0.35, 20, [0.105, 0.099, 0.105, 0.096]),
        (2000, 0.11, 30, [0.169, 0.164, 0.169, 0.153]),
        (40, 0.53, 10, [0.073, 0.067, 0.074, 0.066]),
    ],
)
def test_mean_kl_in_the_talks_settings(n, p, m, expected):
    setting = {"n_experts": n, "mean_competency": p, "n_bins": m}
    last = [simulate(500, rng=seed, **setting).iloc[-1] for seed in range(100)]
    means = pd.DataFrame(last).filter(like="mean_kl").mean()
    assert means.tolist() == pytest.approx(expected, abs=0.0025)


@settings(max_examples=80)
@given(
    st.fixed_dictionaries(
        {name: st.sampled_from(list(CHOICES[name])) for name in CHOICES if name != "schemes"}
        | {
            "n_experts": st.sampled_from([1, 2, 3, 8]),
            "n_bins": st.sampled_from([2, 4, 1000]),
            "mean_competency": st.sampled_from([0, 1e-9, 0.25, 0.5, 1 - 1e-12, 1]),
            "competency_spread": st.sampled_from([0, 1e-200, 0.3, 1 - 1e-16]),
            "truth": st.sampled_from([None, 0, 1]),
            "conformity": st.sampled_from([0, 0.5, 1]),
            **dict.fromkeys(
                ("misleading", "zealots", "zealot_belief", "open_mindedness", "judgement"),
                st.sampled_from([0, 0.4, 1]),
            ),
            "coverage": st.sampled_from([0, 1e-12, 0.5, 1 - 1e-12]),
            "conviction": st.sampled_from([0, 0.5, 1]),
            "sources": st.sampled_from([1, 2, 1000]),
            "seed_questions": st.sampled_from([0, 2]),
            "bipartite_sigma": st.sampled_from([0, 1]),
        }
    )
)
def test_every_combination_in_range_runs(setting):
    rows = simulate(3, rng=1, talk_rounds=2, schemes=list(SCHEMES), **setting)
    for scheme in SCHEMES:
        assert (rows[f"kl_{scheme}"] >= 0).all()
        assert rows[f"lower_{scheme}"].between(0, rows[f"upper_{scheme}"]).all()
        assert (rows[f"upper_{scheme}"] <= 1).all()


@pytest.mark.parametrize("rule", [rule for rule in RULES if rule != "posterior"])
@pytest.mark.parametrize("truth", [0, 1])
def test_unanimity_in_an_end_bin_is_exact(rule, truth):
    setting = {"rng": 1, "n_experts": 7, "truth": truth, "rule": rule}
    right = simulate(3, mean_competency=1, n_bins=49, **setting)
    wrong = simulate(3, mean_competency=0, n_bins=2, **setting)
    assert (right.filter(regex="^kl_") == 0).all(axis=None)
    assert right.filter(like="hit_").eq(1).all(axis=None)
    assert np.isinf(wrong.filter(regex="^kl_")).all(axis=None)
    assert (wrong.filter(like="infinite_share") == 1).all(axis=None)


def test_running_means_cover_finished_questions_and_count_infinities():
    rows = simulate(200, rng=1, n_experts=3, n_bins=3, network="complete", talk_rounds=2)
    assert rows.loc[:1, ["mean_kl_optimal", "infinite_share_optimal"]].isna().all(axis=None)
    final = rows.query("round == 2")["kl_optimal"]
    assert 0 < np.isinf(final).mean() == rows["infinite_share_optimal"].iloc[-1]
    assert rows["mean_kl_optimal"].iloc[-1] == pytest.approx(final[np.isfinite(final)].mean())
    assert rows["hit_rate_optimal"].iloc[-1] == rows.query("round == 2")["hit_optimal"].mean()
    assert rows["mean_kl_optimal"].iloc[-2] == rows["mean_kl_optimal"].iloc[-4]


def test_comparisons_are_paired():
    alone = simulate(20, rng=4, schemes="optimal")
    same(simulate(20, rng=4, schemes="random, fitted,optimal")[alone.columns], alone)
    models = ElicitationModel(4), ElicitationModel(4, rule="median", network="ring")
    assert models[0].agents.get("vote") == models[1].agents.get("vote")


def test_a_run_without_a_seed_reports_the_one_it_drew():
    rows = simulate(5)
    same(simulate(5, rng=np.int64(rows.attrs["seed"])), rows)
    assert ElicitationModel().seed != ElicitationModel().seed
    assert len({panel_seed(seed, panel) for seed in range(20) for panel in range(20)}) == 400


def test_experts_are_mesa_agents():
    reporters = {"vote": "vote", "competency": "competency"}
    model = ElicitationModel(1, {"bin": "true_bin"}, reporters, competencies=[0.2, 0.9, 0.5])
    model.step()
    assert all(isinstance(expert, mesa.Agent) for expert in model.agents)
    assert model.agents.select(lambda e: e.competency > 0.4).agg("competency", sum) == 1.4
    table = model.datacollector.get_agent_vars_dataframe()
    assert table.loc[1, "vote"].tolist() == model.agents.get("vote")
    rows = model.datacollector.get_model_vars_dataframe()
    assert rows["bin"].tolist() == model.bins.index(rows["truth"]).tolist()


def test_setting_a_competency_changes_votes_and_weights():
    model = ElicitationModel(rng=1, n_experts=5)
    lots, expert = model.aggregator.weights["random"], next(iter(model.agents))
    expert.competency = 1
    for _ in range(20):
        model.step()
        assert expert.vote == model.true_bin
        assert model.row["kl_optimal"] == 0
    assert model.aggregator.weights["optimal"].tolist() == [1, 0, 0, 0, 0]
    assert model.aggregator.weights["random"].tolist() == lots.tolist()
    with pytest.raises(ValueError, match="from 0 to 1"):
        expert.competency = 1.2


def test_subclasses_mix_into_a_panel():
    plain, mixed = ElicitationModel(1), ElicitationModel(1, experts={Contrarian: 10})
    votes = plain.agents.get("vote")
    for expert, vote in zip(mixed.agents, votes, strict=True):
        assert expert.vote == (19 - vote if isinstance(expert, Contrarian) else vote)
    assert len(mixed.agents_by_type[Contrarian]) == 10


@pytest.mark.parametrize("influence", INFLUENCES)
def test_overriding_how_an_expert_revises(influence):
    setting = {"rng": 1, "n_experts": 20, "network": "ring", "influence": influence}
    ordinary = simulate(3, experts={Ordinary: 20}, **setting)
    pd.testing.assert_frame_equal(ordinary, simulate(3, **setting), rtol=1e-12)
    model = ElicitationModel(experts={Stubborn: 10}, conformity=1, **setting)
    stubborn, others = model.agents_by_type[Stubborn], model.agents_by_type[Expert]
    before = stubborn.get("vote"), others.get("vote")
    model.finish_questions(1)
    assert stubborn.get("vote") == before[0]
    assert others.get("vote") != before[1]


@pytest.mark.parametrize("answer", [None, 20, -1, 0.62])
def test_an_impossible_vote_names_the_method(answer):
    class Odd(Expert):
        def observe(self):
            return answer

    with pytest.raises(ValueError, match=r"Odd.observe\(\) returns must be a bin from 0 to 19"):
        ElicitationModel(experts={Odd: 1})


def test_a_removed_expert_cannot_go_on_voting_unseen():
    model = ElicitationModel()
    next(iter(model.agents)).remove()
    with pytest.raises(ValueError, match="cannot leave"):
        model.step()


def test_a_scheme_written_for_one_panel_works_with_learning(tables):
    SCHEMES["top"] = lambda p, setting: p == p.max()
    setting = {"rng": 1, "schemes": "top", "knowledge": "learned", "n_experts": 9}
    same(simulate(30, **setting), stepped(30, **setting))


def test_models_can_be_pickled_and_are_freed():
    model = ElicitationModel(rng=1, network="ring")
    assert pickle.loads(pickle.dumps(model)).row["truth"] == model.truth
    reference = weakref.ref(model)
    del model
    gc.collect()
    assert reference() is None


def test_learned_weights_start_uniform_and_approach_the_known_ones():
    p = np.linspace(0.2, 0.8, 10)
    model = ElicitationModel(rng=1, competencies=p, knowledge="learned")
    assert model.aggregator.weights["optimal"] == pytest.approx([0.1] * 10)
    for _ in range(4000):
        model.step()
    assert model.aggregator.weights["optimal"] == pytest.approx(weigh("optimal", p, 20), abs=0.005)


def test_no_truth_leaks_into_its_own_weights():
    model = ElicitationModel(rng=1, n_experts=30, knowledge="learned")
    hits = np.zeros(30)
    for asked in range(1, 6):
        hits += np.array(model.agents.get("vote")) == model.true_bin
        model.step()
        expected = (hits + 2 * hits.mean() / asked) / (asked + 2)
        assert model.aggregator.weights["optimal"] == pytest.approx(weigh("optimal", expected, 20))
