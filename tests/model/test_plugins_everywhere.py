"""The manual's plugin, with one entry of each kind, through every interface."""

import runpy
from pathlib import Path

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from browsing import CHROMIUM, chromium, serving, type_in
from manual import example
from playwright.sync_api import expect

from elicit_weigh.agents import ERRORS, INFLUENCES, keeps
from elicit_weigh.model import (
    KNOWLEDGE,
    PARAMETERS,
    SCHEMES,
    TOPOLOGIES,
    ElicitationModel,
    Knowledge,
    Parameter,
    Parameters,
    simulate,
)
from elicit_weigh.model.results.cautions import broken_assumptions
from elicit_weigh.runs import batch, load_sweep

ALL = {
    "n_experts": 12,
    "schemes": "squared",
    "rule": "midrange",
    "knowledge": "coarse",
    "network": "chain",
    "errors": "rumour",
    "influence": "caution",
    "experts": "deferential=3",
    "talk_rounds": 2,
}


@pytest.fixture
def ideas(tmp_path, tables):
    path = tmp_path / "ideas.py"
    path.write_text(example("extending.md", "ideas.py"), encoding="utf-8")
    runpy.run_path(str(path))
    return path


def mean_kl(timidity):
    return simulate(6, 1, timidity=timidity, **ALL)["mean_kl_squared"].iloc[-1]


def test_run(ideas, command):
    flags = [f"--{name.replace('_', '-')}={value}" for name, value in ALL.items()]
    sizes = "--panels", 1, "--questions", 6, "--seed", 1
    done = command("run", "--plugin", ideas, *flags, "--set", "timidity=0.4", *sizes)
    assert "No guarantee" in done.stdout
    assert pd.read_csv("results/run/summary.csv")["mean_kl"].item() == pytest.approx(mean_kl(0.4))


def test_a_batch_with_two_jobs(ideas):
    rows = batch(ALL | {"timidity": [0.1, 0.4]}, questions=6, rng=1, jobs=2, progress=False)
    assert rows["mean_kl_squared"].tolist() == [mean_kl(0.1), mean_kl(0.4)]
    assert mean_kl(0.1) != mean_kl(0.4)


def test_a_sweep(ideas, command):
    lines = ["seed = 1", "panels = 1", "questions = 6", "[parameters]", "timidity = [0.1, 0.4]"]
    Path("plan.toml").write_text("\n".join(lines + [f"{k} = {v!r}" for k, v in ALL.items()]))
    assert command("sweep", "plan.toml", "--plugin", ideas, "--out", "out").returncode == 0
    summary = load_sweep("out").summary
    assert summary["mean_kl"].tolist() == pytest.approx([mean_kl(0.1), mean_kl(0.4)])


@pytest.mark.browser
@pytest.mark.skipif(not CHROMIUM, reason="Chromium is not on PATH")
def test_the_page(ideas):
    with serving(None, "--plugin", ideas) as (address, _), chromium() as browser:
        page = browser.new_page()
        page.goto(f"{address}?seed=1&" + "&".join(f"{k}={v}" for k, v in ALL.items()))
        type_in(page, "Timidity", "0.4")
        page.wait_for_url("**timidity=0.4**")
        page.get_by_role("button", name="Run 1,000 questions").click()
        expected = simulate(1000, 1, timidity=0.4, **ALL)["mean_kl_squared"].iloc[-1]
        expect(page.locator(".sentence")).to_contain_text("Question 1,000, after round 2")
        expect(page.locator(".scores")).to_contain_text(f"{expected:.3f}")


def test_stepping_and_simulate_agree(ideas):
    setting = ALL | {"experts": {}}
    model = ElicitationModel(1, **setting)
    model.finish_questions(9)
    rows = model.datacollector.get_model_vars_dataframe()
    pd.testing.assert_frame_equal(simulate(9, 1, **setting), rows, check_exact=True)


def test_a_scheme_sees_the_network_and_the_record(tables):
    SCHEMES["heard"] = lambda p, setting: setting.ties.attention.sum(axis=0)
    SCHEMES["hits"] = lambda p, setting: setting.record.hits
    setting = {"network": "star", "talk_rounds": 0, "placement": "best_central"}
    model = ElicitationModel(
        1, competencies=[0, 1, 0], schemes="heard,hits", knowledge="learned", **setting
    )
    assert model.aggregator.weights["heard"].tolist() == [0.25, 0.5, 0.25]
    assert model.aggregator.weights["hits"] == pytest.approx([1 / 3] * 3)
    model.step()
    assert model.aggregator.weights["hits"].tolist() == [0, 1, 0]


def test_a_guarantee_needs_a_declaration(ideas):
    def broken(**setting):
        return broken_assumptions(Parameters.check(n_bins=2, **setting))

    assert "rumour is not declared to be independent" in broken(errors="rumour")[0]
    assert broken(network="ring", influence="caution", conformity=0)
    assert not broken(network="ring", conformity=0, errors="near")
    keeps("independence")(ERRORS["rumour"])
    assert not broken(errors="rumour")


@pytest.mark.parametrize(
    ("table", "entry", "words"),
    [
        ("errors", lambda panel, true_bins, rng: np.full(200, 20), "bins from 0 to 19, not 20"),
        ("errors", lambda panel, true_bins, rng: np.full(200, 0.62), "whole bins, not 0.62"),
        ("errors", lambda panel, true_bins, rng: true_bins, "a bin for each"),
        ("influence", lambda panel, draws: draws * np.nan, "not nan"),
        ("influence", lambda panel, draws: None, "a bin for each"),
        ("schemes", lambda p, setting: None, "one weight per expert"),
        ("schemes", lambda p, setting: -p, "0 or more"),
        ("network", lambda n, degree, rewiring, seed: nx.path_graph(3), "200 nodes"),
        ("knowledge", Knowledge(lambda panel, record: panel.competencies + 1), "from 0 to 1"),
    ],
)
def test_what_an_entry_returns_is_checked(tables, table, entry, words):
    names = {"errors": ERRORS, "influence": INFLUENCES, "schemes": SCHEMES}
    (names | {"network": TOPOLOGIES, "knowledge": KNOWLEDGE})[table]["mine"] = entry
    with pytest.raises(ValueError, match=f" mine must .*{words}"):
        simulate(2, 1, **{"network": "ring", table: "mine"})


def test_an_added_parameter_is_checked(tables):
    PARAMETERS["depth"] = Parameter(2, low=1, high=5)
    assert Parameters.check().extra == {"depth": 2}
    with pytest.raises(ValueError, match="depth must be a whole number from 1 to 5"):
        Parameters.check(depth=2.5)
    with pytest.raises(ValueError, match="did you mean depth"):
        Parameters.check(dept=2)
    PARAMETERS["degree"] = PARAMETERS["depth"]
    with pytest.raises(ValueError, match="that name is taken"):
        Parameters.check()
