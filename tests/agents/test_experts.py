"""Experts as Mesa agents, and subclasses of them."""

import copy
import sys
from concurrent.futures import ThreadPoolExecutor

import mesa
import networkx as nx
import numpy as np
import pandas as pd
import pytest

from elicit_weigh.agents import Belief, Expert
from elicit_weigh.model import ElicitationModel, Parameters, simulate
from elicit_weigh.model.results.cautions import cautions


class Mine(Expert):
    pass


def with_method(name, method):
    return type("Odd", (Expert,), {name: method})


def test_subclasses_are_seated_by_lot_or_in_the_centre():
    def mean_degree(seed, **setting):
        model = ElicitationModel(seed, network="scale_free", experts={Mine: 10}, **setting)
        return np.mean([len(expert.neighbours) for expert in model.agents_by_type[Mine]])

    assert np.mean([mean_degree(seed) for seed in range(30)]) == pytest.approx(5.9, abs=1)
    assert mean_degree(1, placement="own_central") > 18
    model = ElicitationModel(1, network="leader", experts={Mine: 1}, placement="own_central")
    assert [expert.node for expert in model.agents_by_type[Mine]] == [0]


@pytest.mark.parametrize("influence", ["copy", "average"])
def test_returning_ones_belief_keeps_it(influence):
    kind = with_method("revise", lambda self: self.belief)
    model = ElicitationModel(1, network="ring", influence=influence, experts={kind: 200})
    before = model.agents.get("vote")
    model.finish_questions(1)
    assert model.agents.get("vote") == before


@pytest.mark.parametrize("influence", ["copy", "average"])
@pytest.mark.parametrize(("belief", "vote"), [(0, 0), (0.62, 12), (1, 19)])
def test_moving_a_belief(influence, belief, vote):
    kind = with_method("revise", lambda self: Belief(belief))
    model = ElicitationModel(1, network="ring", influence=influence, experts={kind: 1})
    model.step()
    (expert,) = model.agents_by_type[kind]
    assert (expert.belief, expert.vote) == (pytest.approx(belief), vote)
    expert.belief = 1 - belief
    assert (expert.belief, expert.vote) == (pytest.approx(1 - belief), 19 - vote)


@pytest.mark.parametrize("influence", ["copy", "average"])
def test_a_bare_probability_is_never_read_as_a_bin(influence):
    kind = with_method("revise", lambda self: self.belief * 0.9)
    with pytest.raises(ValueError, match=r"Odd.revise\(\) .* return Belief\(probability\)"):
        simulate(1, 1, network="ring", influence=influence, experts={kind: 1})


def test_step_is_called_before_the_votes_are_pooled():
    kind = with_method("step", lambda self: setattr(self, "vote", self.model.true_bin))
    rows = simulate(3, 1, n_experts=5, network="ring", experts={kind: 5})
    assert (rows["kl_uniform"] == 0).all()


def test_a_competency_that_is_not_known_is_called_so():
    kind = with_method("observe", lambda self: 0)
    assert "take Odd experts to be as" in cautions(Parameters.check(experts={kind: 1}))[0]
    assert not cautions(Parameters.check(experts={kind: 1}, knowledge="learned"))
    assert not cautions(Parameters.check(experts={Mine: 1}))


def test_writing_to_the_panels_competencies_is_honoured():
    model = ElicitationModel(1, n_experts=3)
    model.panel.competencies[1] = 1
    assert model.aggregator.weights["optimal"].tolist() == [0, 1, 0]
    model.panel.competencies = [1, 1, 1]
    model.step()
    assert model.agents.get("vote") == [model.true_bin] * 3
    model.panel.competencies[0] = 2
    with pytest.raises(ValueError, match="from 0 to 1, not 2"):
        model.step()


def test_other_agents_may_join_but_experts_may_not():
    model = ElicitationModel(1, n_experts=3)
    mesa.Agent(model)
    mesa.Agent(model)
    assert model.agents.get("unique_id") == [1, 2, 3, 4, 5]
    with pytest.raises(ValueError, match="cannot join"):
        Expert(model, 0)
    next(iter(model.agents)).remove()
    with pytest.raises(ValueError, match="cannot leave"):
        model.step()


def test_a_graph_that_grows_later_leaves_the_panel_alone():
    graph = nx.path_graph("ab")
    model = ElicitationModel(1, network=graph)
    graph.add_edge("b", "c")
    assert model.agents.get("node") == ["a", "b"]


def test_forks_differ_by_their_seed():
    model = ElicitationModel(1, network="ring")
    forks = [copy.deepcopy(model) for _ in range(3)]
    for fork, seed in zip(forks, (5, 5, 6), strict=True):
        fork.reset_rng(seed)
        for _ in range(12):
            fork.step()
    assert forks[0].row == forks[1].row != forks[2].row
    assert forks[2].agents.get("competency") == model.agents.get("competency")
    assert (model.round, forks[0].question) == (0, 2)


def test_threads_may_read_while_the_model_steps():
    model, interval = ElicitationModel(1, n_experts=5), sys.getswitchinterval()
    sys.setswitchinterval(1e-6)
    try:
        with ThreadPoolExecutor(2) as threads:
            readers = [threads.submit(lambda: [model.row for _ in range(3000)]) for _ in range(2)]
            model.finish_questions(1500)
            assert all(reader.result() for reader in readers)
    finally:
        sys.setswitchinterval(interval)
    rows = model.datacollector.get_model_vars_dataframe()
    pd.testing.assert_frame_equal(rows, simulate(1500, 1, n_experts=5))


class Contrarian(Expert):
    def observe(self):
        return self.n_bins - 1 - super().observe()

    def revise(self):
        super().revise()
        return self.vote


@pytest.mark.parametrize("do", ["do", "shuffle_do"])
def test_experts_vote_afresh_when_told_to_observe(do):
    model = ElicitationModel(1, n_experts=2000, truth=0.12, experts={Contrarian: 500}, zealots=0.1)
    model.step()
    before = model.agents.get("vote")
    getattr(model.agents, do)("observe")
    assert model.agents.get("vote") != before
    groups = model.agents.groupby(lambda expert: "zealot" if expert.is_zealot else type(expert))
    votes = {kind: np.array(experts.get("vote")) for kind, experts in groups}
    assert (votes[Expert] == 2).mean() == pytest.approx(0.35, abs=0.04)
    assert (votes[Contrarian] == 17).mean() == pytest.approx(0.35, abs=0.07)
    assert (votes["zealot"] == 18).all()


def test_a_new_competency_counts_at_once_and_the_next_rows_stay_paired():
    model = ElicitationModel(1)
    first, second, *_ = model.agents
    first.observe()
    model.agents.do("revise")  # with no network, there is nobody to hear
    model.step()
    pd.testing.assert_frame_equal(model.datacollector.get_model_vars_dataframe(), simulate(2, 1))
    first.observe()
    second.competency = 1
    assert second.observe() == second.vote == model.true_bin


def test_telling_experts_to_revise_is_a_round_of_talk():
    talk = {"network": "leader", "conformity": 1, "placement": "best_central"}
    model = ElicitationModel(1, experts={Contrarian: 20}, **talk)
    (leader,) = model.agents.select(lambda expert: not expert.neighbours)
    stubborn = model.agents_by_type[Contrarian].get("vote")
    model.agents.shuffle_do("revise")
    assert set(model.agents_by_type[Expert].get("vote")) == {leader.vote}
    assert model.agents_by_type[Contrarian].get("vote") == stubborn
