"""A study from one file: contrasts, the chosen table, figures, and values that change nothing."""

from pathlib import Path

import pandas as pd
import pytest
from scipy import stats

from elicit_weigh.runs import load_sweep

SIZE = "seed = 1\npanels = 5\nquestions = 20\n[parameters]\n"
TALK = """network = ["none", "leader"]
n_experts = [9, 30]
schemes = "uniform,optimal"
[baseline]
network = "none"
"""


@pytest.fixture
def study(command):
    def run(plan, *options):
        Path("plan.toml").write_text(SIZE + plan, encoding="utf-8")
        return command("sweep", "plan.toml", "--out", "out", *options)

    return run


def test_contrasts_are_paired_t_intervals(study, monkeypatch):
    monkeypatch.setattr("elicit_weigh.runs.sweep.analysis.ROWS_AT_ONCE", 7)
    printed = study(TALK).stdout
    sweep = load_sweep("out")
    assert len(sweep.contrasts) == 4
    for row in sweep.contrasts.itertuples():
        alike = sweep.panels.query(f"n_experts == {row.n_experts} and scheme == '{row.scheme}'")
        talk, silence = (alike[alike["network"] == name] for name in ("leader", "none"))
        assert row.baseline_setting == silence["setting"].iloc[0]
        for score in ("hit_rate", "mean_distance"):
            low, high = stats.ttest_rel(talk[score], silence[score]).confidence_interval()
            found = [getattr(row, score + end) for end in ("_low", "", "_high")]
            assert found == pytest.approx([low, (low + high) / 2, high])
        assert f"({100 * row.hit_rate:+.1f}" in printed
    line = next(line for line in sweep.figure().axes[3].lines if line.get_label() == "optimal")
    assert line.get_ydata() == pytest.approx(
        sweep.contrasts.query("scheme == 'optimal'")["hit_rate"]
    )


def test_a_manifest_repeats_its_contrasts_on_a_network_file(study, command):
    Path("ties.csv").write_text("a,b\nb,c\nc,a\n")
    study('network = ["ring", "ties.csv"]\n[baseline]\nnetwork = "ties.csv"')
    assert command("sweep", "out/manifest.json", "--out", "again").returncode == 0
    assert Path("again/contrasts.csv").read_text() == Path("out/contrasts.csv").read_text()
    assert set(pd.read_csv("out/contrasts.csv")["network"]) == {"ring"}


def test_the_same_results_can_be_seen_in_another_way(study):
    study(TALK)
    before = Path("out/lines.png").read_bytes()
    options = "--score", "mean_distance", "--schemes", "optimal", "--format", "svg"
    printed = study(TALK, *options).stdout
    for scheme, rows in load_sweep("out").summary.groupby("scheme"):
        shown = [f"{100 * distance:.1f} points" in printed for distance in rows["mean_distance"]]
        assert all(shown) == (scheme == "optimal")
    assert "Mean distance</text>" in Path("out/lines_mean_distance_optimal.svg").read_text()
    assert Path("out/lines.png").read_bytes() == before
    study(TALK, "--format", "pdf")
    assert b"/FontFile2" in Path("out/lines.pdf").read_bytes()


@pytest.mark.parametrize(
    ("plan", "options", "words"),
    [
        (TALK.replace('= "none"', '= "star"'), (), "must be one of ['none', 'leader']"),
        (TALK + "degree = 2", (), "list its values under [parameters]"),
        (TALK, ("--score", "hit_rat"), "did you mean hit_rate"),
        (TALK, ("--score", "mean_width"), "score must be one of"),
        (TALK, ("--schemes", "fitted"), "one of uniform, optimal"),
    ],
)
def test_a_mistake_is_refused_before_any_work(study, plan, options, words):
    done = study(plan, *options)
    assert (done.returncode, words in done.stderr, Path("out").exists()) == (2, True, False)


@pytest.mark.parametrize(
    ("plan", "idle"),
    [
        ('network = "karate"\nn_experts = [10, 20]\nn_bins = [5, 9]', ["10 and 20 of n_experts"]),
        ("n_experts = 9\nzealots = [0.0, 0.01, 0.3]", ["0.0 and 0.01 of zealots"]),
        ("bipartite_sigma = [0.1, 0.9]", []),
    ],
)
def test_values_that_change_nothing_are_named(study, plan, idle):
    lines = [line for line in study(plan).stdout.splitlines() if "very same scores" in line]
    assert lines == [f"The values {values} gave the very same scores." for values in idle]
