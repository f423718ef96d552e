"""What a sweep prints, and what the figures draw where KL is infinite."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from elicit_weigh.model import simulate
from elicit_weigh.model.phrases import percent
from elicit_weigh.runs import load_sweep
from elicit_weigh.runs.sweep import analysis
from elicit_weigh.visualization.figures.paper import schemes_compared
from elicit_weigh.visualization.figures.scores import score_grid
from elicit_weigh.visualization.figures.sweep import sweep_figures
from elicit_weigh.visualization.run_figures import kl_by_step

JURY = {"n_bins": 2, "rule": "plurality", "schemes": "uniform,optimal"}
PLAN = 'seed = 1\npanels = 6\nquestions = 200\n[parameters]\nschemes = "uniform,optimal"\n'


@pytest.fixture
def sweep(command, monkeypatch):
    """Run a sweep, and return its words and its figure."""
    figures = []

    def keep(figure, path):
        figures.append(figure)
        path.touch()

    def run(parameters):
        Path("plan.toml").write_text(PLAN + parameters, encoding="utf-8")
        done = command("sweep", "plan.toml", "--out", "out")
        assert done.returncode == 0
        return " ".join(done.stdout.split()), figures[-1]

    monkeypatch.setattr("matplotlib.figure.Figure.savefig", keep)
    return run


def drawn(ax, scheme):
    return next(line for line in ax.lines if line.get_label().startswith(scheme)).get_ydata()


def test_a_sweep_prints_its_result_and_draws_the_paired_difference(sweep):
    words, figure = sweep("n_experts = [30, 100]")
    optimal = load_sweep("out").summary.query("scheme == 'optimal'")
    assert all(f"{kl:.3f}" in words for kl in optimal["mean_kl"])
    assert words.startswith("Of 2 settings, optimal weights did best in 2.")
    assert drawn(figure.axes[1], "optimal") == pytest.approx(optimal["kl_difference"])


def test_on_two_bins_hits_lead_and_no_flattering_mean_is_drawn(sweep, monkeypatch):
    monkeypatch.setattr(analysis, "ROWS_AT_ONCE", 7)  # parts that would split a panel's schemes
    words, figure = sweep(
        'n_bins = 2\nmean_competency = 0.6\nrule = ["linear", "plurality"]\nn_experts = [1, 3, 31]'
    )
    assert all(percent(rate) in words for rate in load_sweep("out").summary["hit_rate"])
    hits, gains, _, kl = np.reshape(figure.axes, (4, 2))
    assert hits[0].get_ylabel().startswith("Hit rate")
    assert np.isnan(drawn(kl[0], "uniform")).tolist() == [True, True, False]
    assert np.isnan(drawn(kl[1], "uniform")).all()
    assert drawn(gains[1], "optimal") == pytest.approx(
        drawn(hits[1], "optimal") - drawn(hits[1], "uniform")
    )


def test_one_setting_gets_a_verdict(sweep):
    words, _ = sweep('competencies = [0.9, 0.6, 0.6, 0.6, 0.6]\nn_bins = 2\nrule = "plurality"')
    assert "Optimal weights did best" in words


def made_up(**grid):
    summary = pd.MultiIndex.from_product(grid.values(), names=list(grid)).to_frame(index=False)
    scores = ["mean_kl", "hit_rate", "mean_distance", "kl_difference", "hit_difference"]
    columns = dict.fromkeys([*scores, "larger_infinite_share", "mean_kl_high"], 0.25)
    return summary.assign(setting=summary.index, scheme="uniform", infinite_share=0.0, **columns)


def test_a_trace_of_infinities_is_marked_on_its_point():
    summary = made_up(n_experts=[1, 2, 3]).assign(infinite_share=[0.5, 0.004, 0], setting="one")
    figure = score_grid(summary, "n_experts", "setting", "")
    line, hollow = figure.axes[2].lines
    assert np.isnan(line.get_ydata()).tolist() == [True, False, False]
    assert hollow.get_xdata()[np.isfinite(hollow.get_ydata())].tolist() == [2]
    assert "up to 0.4% infinite" in figure.legends[0].get_title().get_text()
    assert schemes_compared(summary[1:2]).axes[0].texts[0].get_text() == "0.250\n(0.4% ∞)"


@pytest.mark.parametrize(("values", "name"), [(8, "lines"), (9, "heat_map")])
def test_a_heat_map_only_replaces_lines_that_would_not_fit(values, name):
    summary = made_up(n_experts=range(1, 10), degree=range(values))
    assert list(dict(sweep_figures(summary, ["n_experts", "degree"], "mean_kl"))) == [name]


def test_a_jury_that_is_mostly_wrong_is_not_drawn_as_perfect():
    rows = simulate(200, rng=1, competencies=[0.4] * 101, **JURY)
    figure = kl_by_step(rows, 2)
    hits, distances, _ = figure.axes
    hit_rate = rows["hit_uniform"].mean()
    assert drawn(hits, "uniform")[-1] == pytest.approx(hit_rate)
    assert drawn(distances, "uniform")[-1] == pytest.approx((1 - hit_rate) / 2)
    assert f"∞ on {1 - hit_rate:.1%}" in figure.legends[0].get_texts()[0].get_text()


def test_camps_are_drawn(sweep):
    talk = 'network = "ring"\ntalk_rounds = 1\nn_experts = 20\nopen_mindedness = [0.0, 1.0]'
    _, figure = sweep(talk)
    camps = load_sweep("out").summary.query("scheme == 'optimal'")["camps"].tolist()
    assert camps[0] > 5
    assert drawn(figure.axes[-1], "optimal") == pytest.approx(camps)


def test_a_vast_sweep_is_ranked_on_its_first_panels(sweep, monkeypatch):
    monkeypatch.setattr("elicit_weigh.runs.sweep.report.MOST_SCORES", 2)
    words, _ = sweep("n_experts = 30")
    assert "One panel is too few" in words
    assert "the first 2 rows" in words


def test_the_zealots_preset_never_crowns_uniform_weights(command):
    assert "uniform weights did best" not in " ".join(command("sweep", "zealots").stdout.split())


def test_a_hull_is_drawn_and_printed_with_its_width(sweep):
    words, figure = sweep('rule = "hull"\nn_experts = [2, 300]')
    assert "100% (20.0 bins wide)" in words
    assert drawn(figure.axes[2], "uniform")[-1] == pytest.approx(20)
