"""`paper`, `run` and `guarantee`, as a user types them."""

import json
import os
import subprocess
from pathlib import Path

import pandas as pd
import pytest
from browsing import COMMAND

from elicit_weigh.model import ElicitationModel, miss_probability, simulate
from elicit_weigh.model.phrases import chance
from elicit_weigh.runs.output import new_folder

SMALL = ("--panels", 3, "--questions", 20)


def flat(text):
    return " ".join(text.split())


def test_paper(command):
    done = command("paper", *SMALL, "--seed", 1)
    text, out = flat(done.stdout), Path("results/paper")
    summary = pd.read_csv(out / "summary.csv")
    assert summary["n_experts"].tolist() == [200] * 4 + [2000] * 4 + [40] * 4
    assert all(f"{kl:.4f}" in text or f"{kl:.3f}" in text for kl in summary["mean_kl"])
    assert text.startswith("Optimal weights did best")
    assert done.stdout.count("\n") <= 30
    examples = pd.read_csv(out / "worked_examples.csv")
    assert examples.query("slides == 0.087")["ours"].tolist() == [0.08228, 0.08718]
    figures = {path.stem for path in out.glob("*.png")}
    assert figures == {"schemes", "spread", "rules", "pull", "widths"}
    pull = pd.read_csv(out / "pull.csv").query("n_experts == 5000 and scheme == 'uniform'")
    assert pull["midpoint"].item() == pytest.approx(pull["predicted"].item(), abs=0.005)


def test_run_reports_a_seed_that_repeats_it_and_keeps_earlier_results(command):
    first = command("run", *SMALL, "--competencies", "0.9,0.6,0.4")
    manifest = json.loads(Path("results/run/manifest.json").read_text())
    assert f"seed {manifest['seed']}" in flat(first.stdout)
    assert "Guarantee" in first.stdout
    steps = pd.read_csv("results/run/steps.csv", index_col="step").rename_axis(None)
    pd.testing.assert_frame_equal(steps, simulate(20, manifest["seed"], **manifest["parameters"]))
    command("run", *SMALL, "--competencies", "0.9,0.6,0.4", "--seed", manifest["seed"])
    assert (
        Path("results/run-2/summary.csv").read_text() == Path("results/run/summary.csv").read_text()
    )
    assert "already holds" in command("run", "--out", "results/run").stderr


def test_run_with_a_network_file(command):
    Path("advice.csv").write_text("a,b\nb,c\nc,a\nd,a\n")
    text = flat(command("run", *SMALL, "--network", "advice.csv", "--out", "talk").stdout)
    assert "4 people and 4 one-way ties" in text
    assert "No guarantee" in text
    assert "Guarantee" not in text
    assert pd.read_csv("talk/rounds.csv")["round"].unique().tolist() == [0, 1, 2, 3, 4, 5]
    assert Path("talk/kl_by_round.png").exists()


@pytest.mark.parametrize("schemes", ["uniform,optimal", "optimal,uniform"])
def test_on_two_bins_no_flattering_mean_is_shown(command, schemes):
    jury = "--competencies", "0.9,0.6,0.6,0.6,0.6", "--n-bins", 2, "--rule", "plurality"
    text = flat(command("run", *jury, "--schemes", schemes, "--panels", 10, "--seed", 1).stdout)
    assert text.startswith("Optimal weights did best: 90.6% hits, against 78.5%")
    assert "∞ on 21.5%" in text
    assert "0.000" not in text


def test_the_rule_the_guarantee_and_the_simulation_agree(command):
    pair = "--competencies", "0.5,0.5", "--n-bins", 10, "--rule", "plurality"
    text = flat(command("run", *pair, "--schemes", "uniform", "--seed", 1).stdout)
    assert "a chance of 50.00%" in text
    assert "bound" not in text
    hit_rate = pd.read_csv("results/run/summary.csv")["hit_rate"].item()
    assert hit_rate == pytest.approx(0.5, abs=0.01)


@pytest.mark.parametrize(("truth", "warned"), [(0.3, True), (0.301, False), (1, True)])
def test_a_truth_on_an_edge_is_pointed_out(command, truth, warned):
    assert (
        "on the edge of its bin" in flat(command("run", *SMALL, "--truth", truth).stdout)
    ) == warned


def test_a_long_run_saves_its_first_steps_and_scores_them_all(command, monkeypatch):
    monkeypatch.setattr("elicit_weigh.runs.reports.run.MOST_SAVED_STEPS", 50)
    sizes = "--n-experts", 5, "--panels", 1, "--questions", 120_000, "--seed", 1
    assert "stop at 50 steps" in command("run", *sizes).stdout
    assert len(pd.read_csv("results/run/steps.csv")) == 50
    whole = simulate(120_000, 1, n_experts=5).filter(like="mean_kl").iloc[-1]
    assert pd.read_csv("results/run/summary.csv")["mean_kl"].tolist() == pytest.approx(whole)


def test_output_is_readable_when_windows_redirects_it(tmp_path):
    arguments = [COMMAND, "run", "--network", "ring", "--panels", "2", "--questions", "5"]
    narrow = os.environ | {"PYTHONIOENCODING": "cp1252"}
    done = subprocess.run(arguments, cwd=tmp_path, env=narrow, capture_output=True, check=True)
    text = done.stdout.decode("cp1252")
    assert ("?" in text, "is inf if" in flat(text), "% -> " in flat(text)) == (False, True, True)


def test_a_file_that_a_plugin_leaves_open_is_saved(tmp_path):
    plugin = """
from elicit_weigh.model import SCHEMES
log = open("log.txt", "w")
SCHEMES["logged"] = lambda competencies, setting: log.write("weighed ") * competencies
"""
    (tmp_path / "logged.py").write_text(plugin)
    arguments = ["run", "--plugin=logged.py", "--schemes=logged", "--panels=2", "--questions=3"]
    subprocess.run([COMMAND, *arguments], cwd=tmp_path, capture_output=True, check=True)
    assert (tmp_path / "log.txt").read_text() == "weighed weighed "


def test_run_with_nothing_but_infinities(command):
    done = command("run", "--panels", 1, "--rule", "hull", "--errors", "near", "--n-bins", 3)
    assert "∞ on 100%" in done.stdout
    assert "errors are not uniform" in flat(done.stdout)


@pytest.mark.parametrize(
    ("name", "value", "words"),
    [
        ("n_bins", 1, "n_bins must be a whole number from 2 to 1,000, not 1"),
        ("mean_competency", 1.2, "mean_competency must be a number from 0 to 1, not 1.2"),
        ("truth", float("nan"), "truth must be a number from 0 to 1, not nan"),
        ("n_experts", 2.5, "n_experts must be a whole number from 1 to 1,000,000, not 2.5"),
        ("n_experts", 10**7, "from 1 to 1,000,000"),
        ("n_experts", "many", "from 1 to 1,000,000"),
        ("competency_spread", 1, "from 0 to below 1"),
        ("competencies", "0.5,x", "competencies must be from 0 to 1"),
        ("schemes", "uniform,optimall", "did you mean optimal?"),
        ("rule", "mean", "one of linear, plurality"),
        ("network", "missing.csv", "an existing file"),
        ("experts", "stubborn=3", "subclasses of Expert"),
    ],
)
def test_a_bad_parameter_gets_the_same_line_everywhere(command, name, value, words):
    with pytest.raises(ValueError, match=words) as error:
        ElicitationModel(**{name: value})
    done = command("run", "--" + name.replace("_", "-"), value)
    assert (done.returncode, done.stderr) == (2, f"Error: {error.value}\n")
    assert list(Path().iterdir()) == []


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["run", "--n-expert", 5], "--n-experts"),
        (["run", "--questions", 10**9], "from 1 to 10,000,000"),
        (["paper", "--seed", -1], "seed must be"),
        (["paper", "--panels", 0], "panels must be"),
        (["guarantee", "--target", 85], "target must be from 0 to 1"),
        (["run", "--plugin", "missing.py"], "no plugin file"),
    ],
)
def test_other_mistakes_get_one_line(command, arguments, words):
    done = command(*arguments)
    assert (done.returncode, done.stderr.count("\n")) == (2, 1)
    assert words in done.stderr


def test_a_misspelt_keyword_names_the_nearest():
    with pytest.raises(ValueError, match="did you mean n_experts"):
        simulate(n_expert=5)


def test_a_failure_midway_leaves_nothing(command, monkeypatch):
    def full_disk(*_):
        raise OSError("No space left on device")

    monkeypatch.setattr("elicit_weigh.runs.reports.run.kl_by_step", full_disk)
    assert command("run", *SMALL).returncode == 1
    assert list(Path().iterdir()) == []


def test_a_folder_filled_meanwhile_is_not_overwritten(tmp_path):
    with new_folder(tmp_path / "out", "run") as first:
        (first / "a").write_text("first")
        with new_folder(tmp_path / "out", "run") as second:
            (second / "a").write_text("second")
    assert [(tmp_path / name / "a").read_text() for name in ("out", "out-2")] == ["second", "first"]


def test_guarantee(command):
    text = flat(command("guarantee", "--seed", 1).stdout)
    assert "exactly 12 experts" in text
    assert "Hoeffding's bound 98 experts" in text
    assert f"exactly {chance(miss_probability([0.35] * 200, 20, ties='split'))}" in text
    assert "100%" not in text
    assert f"a miss has chance {miss_probability([0.35] * 200, 20, ties='split'):.1e}" in text
    curves = pd.read_csv("results/guarantee/guarantee.csv")
    assert (1 - curves["miss_exact"] - curves["simulated_win_rate"]).abs().max() < 0.03


def test_guarantee_for_a_hopeless_panel(command):
    done = command("guarantee", "--competencies", "0.1,0.2,0.6", "--n-bins", 2)
    assert done.returncode == 0
    assert "no better than guessing" in done.stdout
