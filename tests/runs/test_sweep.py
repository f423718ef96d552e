"""Sweeps: their numbers, their files and their refusals."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from conftest import ROOT

from elicit_weigh.model import simulate
from elicit_weigh.model.results.summary import summarise
from elicit_weigh.runs import load_sweep
from elicit_weigh.runs.output import PRESETS

PLAN = """seed = 3
panels = 4
questions = 10

[parameters]
n_experts = [3, 8]
network = ["none", "ring"]
schemes = ["uniform", "optimal"]
"""


@pytest.fixture
def sweep(command):
    def run(plan, out, *options):
        Path("plan.toml").write_text(plan)
        return command("sweep", "plan.toml", "--out", out, *options)

    return run


def contents(folder):
    return {path.name: path.read_bytes() for path in Path(folder).iterdir() if path.is_file()}


def test_the_tables_hold_the_models_numbers(sweep):
    assert sweep(PLAN, "out", "--steps").returncode == 0
    done = load_sweep("out")
    manifest, summary, panels, steps = done.manifest, done.summary, done.panels, done.steps
    assert (manifest["format_version"], manifest["seed"], manifest["status"]) == (1, 3, "complete")
    assert (len(summary), len(panels), len(steps)) == (8, 32, 2 * 4 * (10 + 60))
    last = panels.iloc[-1]
    rows = simulate(10, rng=last["seed"], n_experts=8, network="ring", schemes="uniform,optimal")
    assert last["mean_kl"] == pytest.approx(rows["mean_kl_optimal"].iloc[-1])
    pd.testing.assert_frame_equal(steps.tail(60)[rows.columns].reset_index(drop=True), rows)
    assert summary["mean_kl"].iloc[-1] == pytest.approx(panels["mean_kl"].iloc[-7::2].mean())
    assert {path.name for path in Path("out").glob("*.png")} == {"lines.png"}


def test_engines_agree_and_a_larger_grid_leaves_old_cells_alone(sweep):
    sweep(PLAN, "plain")
    sweep(PLAN.replace("[3, 8]", "[3,\r\n8,]"), "mesa", "--engine", "mesa")
    assert contents("mesa") == contents("plain")
    sweep(PLAN.replace("[3, 8]", "[2, 3, 8]"), "larger")
    old, new = (load_sweep(out).summary.drop(columns="setting") for out in ("plain", "larger"))
    pd.testing.assert_frame_equal(new.tail(8).reset_index(drop=True), old, check_exact=True)


def test_a_manifest_repeats_its_sweep_with_its_network_file(sweep, command):
    Path("ties.csv").write_text("a,b\nb,c\nc,a\n")
    sweep('panels = 2\nquestions = 5\n[parameters]\nnetwork = ["ties.csv", "star"]\n', "first")
    Path("ties.csv").unlink()
    assert command("sweep", "first/manifest.json", "--out", "second").returncode == 0
    assert contents("second") == contents("first")


def test_a_summary_in_parts_equals_the_whole():
    rng = np.random.default_rng(1)
    scores = np.where(rng.random(90) < 0.3, np.nan, rng.random(90))
    panels = pd.DataFrame({"scheme": list("abc") * 30, "mean_kl": scores})
    parts = (panels[start : start + 4] for start in range(0, 90, 4))
    pd.testing.assert_frame_equal(summarise(parts), summarise(panels))


@pytest.mark.parametrize("preset", PRESETS)
def test_presets(command, preset):
    assert preset in command("sweep", "--help").stdout
    assert command("sweep", preset, "--panels", 2, "--questions", 3).returncode == 0
    assert (load_sweep(f"results/sweep-{preset}").summary["panels"] == 2).all()


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("n_experts", "n_expert", "did you mean n_experts"),
        ("panels", "panel", "did you mean panels"),
        ("[3, 8]", "[3, 0]", "n_experts must be"),
        ("[3, 8]", "[]", "empty list"),
        ("[3, 8]", "[3, 3]", "twice"),
        ("[parameters]", "", "belongs under [parameters]"),
        ("n_experts = [3, 8]", "seed = 1", "belongs above [parameters]"),
        (PLAN, "", "needs a table headed [parameters]"),
        ('"ring"', "ring", "not valid TOML"),
        (
            "n_experts = [3, 8]",
            f"degree = {[*range(1, 401)]}\nn_bins = {[*range(2, 402)]}",
            "100,000",
        ),
    ],
)
def test_the_grid_is_checked_before_any_work(sweep, old, new, words):
    done = sweep(PLAN.replace(old, new), "out")
    assert (done.returncode, done.stderr.count("\n")) == (2, 1)
    assert words in done.stderr
    assert not Path("out").exists()


def test_letter_case_in_names_does_not_matter(sweep):
    sweep(PLAN, "lower")
    sweep(PLAN.replace("ring", "Ring").replace("optimal", "OPTIMAL"), "upper")
    assert contents("upper")["summary.csv"] == contents("lower")["summary.csv"]


def test_other_folders_are_refused_and_untouched(sweep):
    sweep(PLAN, "out")
    Path("thesis").mkdir()
    Path("thesis/summary.csv").write_text("mine")
    before = contents("out"), contents("thesis")
    assert "another experiment (other seed)" in sweep(PLAN, "out", "--seed", 4).stderr
    assert "not the folder of a sweep" in sweep(PLAN, "thesis").stderr
    assert "complete already" in sweep(PLAN, "out").stdout
    assert (contents("out"), contents("thesis")) == before


def test_a_failing_setting_spares_the_others(sweep, tables):
    Path("odd.py").write_text(
        "from elicit_weigh.model import SCHEMES\n"
        "SCHEMES['odd'] = lambda p, setting: p * (1 / (len(p) - 3))\n"
    )
    plan = PLAN.replace('"optimal"', '"odd"')
    done = sweep(plan, "out", "--plugin", "odd.py")
    assert done.returncode == 1
    assert "network = ring: the plugin failed at odd.py, line 2: ZeroDivisionError" in done.stderr
    result = load_sweep("out")
    assert result.summary["n_experts"].tolist() == [8] * 4
    assert len(result.manifest["failures"]) == 2
    assert "8 panels saved already" in sweep(plan, "out", "--plugin", "odd.py").stderr


def test_format_1_opens():
    stored = load_sweep(ROOT / "tests" / "stored" / "sweep-format-1")
    assert stored.summary["n_experts"].tolist() == [3, 8]
    assert (stored.manifest["seed"], len(stored.panels), len(stored.steps)) == (1, 4, 8)
