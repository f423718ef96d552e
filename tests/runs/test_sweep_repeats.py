"""Running a sweep again: from its manifest, in a damaged folder, or in one from version 0.1.0."""

import errno
import json
import shutil
from pathlib import Path

import filelock
import networkx as nx
import pandas as pd
import pytest
from conftest import ROOT

from elicit_weigh.runs import load_sweep
from elicit_weigh.runs.sweep.plan import Plan

pytestmark = pytest.mark.usefixtures("tables", "no_figures")

PLAN = 'seed = 1\npanels = 2\nquestions = 5\nsteps = true\n[parameters]\nnetwork = "ties.csv"\n'
PLUGIN = "from elicit_weigh.model import SCHEMES\nSCHEMES['optimal'] = SCHEMES['{}']\n"
FIRST = ("sweep", "plan.toml", "--plugin", "a.py", "--plugin", "b.py", "--out", "first")
AGAIN = ("sweep", "first/manifest.json", "--out", "again")
COPIES = ("--plugin", "first/inputs/a.py", "--plugin", "first/inputs/b.py")


def write(name, text):
    Path(name).write_text(text, encoding="utf-8")


def contents(folder):
    return {p.relative_to(folder): p.read_bytes() for p in Path(folder).rglob("*") if p.is_file()}


def drop_from_manifest(key):
    record = json.loads(Path("first/manifest.json").read_bytes())
    del record[key]
    write("first/manifest.json", json.dumps(record))


@pytest.fixture
def no_figures(monkeypatch):
    monkeypatch.setattr("matplotlib.figure.Figure.savefig", lambda _, path: path.touch())


@pytest.fixture
def first(command):
    write("plan.toml", PLAN)
    write("ties.csv", "a,b\nb,c\nc,a\n")
    write("a.py", PLUGIN.format("random"))
    write("b.py", PLUGIN.format("uniform"))
    assert command(*FIRST).returncode == 0
    return contents("first")


def test_a_manifest_with_its_plugins_repeats_without_a_note(first, command):
    done = command(*AGAIN, *COPIES)
    assert (contents("again"), "Note" in done.stderr) == (first, False)


@pytest.mark.parametrize("plugins", [(), COPIES[:2], (*COPIES[2:], *COPIES[:2])])
def test_a_manifest_needs_its_plugins_in_their_order(first, command, plugins):
    done = command(*AGAIN, *plugins)
    assert (done.returncode, Path("again").exists()) == (2, False)
    assert " ".join(COPIES) in done.stderr


@pytest.mark.parametrize("name", ["ties.csv", "b.py"])
def test_a_manifest_refuses_an_edited_input(first, command, name):
    with Path("first/inputs", name).open("a", encoding="utf-8") as file:
        file.write("a,d\n" if name == "ties.csv" else "del SCHEMES['fitted']\n")
    done = command(*AGAIN, *COPIES)
    assert (done.returncode, f"{name} has changed" in done.stderr) == (2, True)


def test_a_manifest_refuses_a_plugin_that_it_was_not_made_with(command):
    write("a.py", PLUGIN.format("random"))
    stored = ROOT / "tests/stored/sweep-format-1/manifest.json"
    assert "leave out --plugin" in command("sweep", stored, "--plugin", "a.py").stderr


@pytest.mark.parametrize(
    "name", ["summary.csv", "panels.csv", "steps.csv", "lines.png", "inputs/ties.csv"]
)
def test_a_lost_file_is_made_again(first, command, name):
    Path("first", name).unlink()
    assert command(*FIRST).returncode == 0
    assert contents("first") == first


def test_a_repair_spares_the_users_edits(first, command):
    write("first/summary.csv", "my notes")
    Path("first/lines.png").unlink()
    command(*FIRST)
    assert Path("first/summary.csv").read_bytes() == b"my notes"


def test_a_manifest_without_versions_gets_a_note(first, command):
    drop_from_manifest("versions")
    for arguments in (FIRST, (*AGAIN, *COPIES)):
        done = command(*arguments)
        assert (done.returncode, "elicit-weigh of unknown version" in done.stderr) == (0, True)


@pytest.mark.parametrize("key", ["status", "seed", "swept", "inputs", "configuration"])
def test_a_damaged_manifest_gets_one_line(first, command, key):
    drop_from_manifest(key)
    done = command(*FIRST)
    assert (done.returncode, f"damaged (it lacks {key})" in done.stderr) == (2, True)


@pytest.mark.parametrize("error", [NotImplementedError("no flock"), OSError(errno.ENOLCK, "no")])
def test_a_drive_that_cannot_lock(command, monkeypatch, error):
    def refuse(lock):
        raise error

    monkeypatch.setattr(filelock.FileLock, "acquire", refuse)
    done = command("sweep", "bins")
    assert (done.returncode, "this computer's own disk" in done.stderr) == (2, True)


def test_a_network_file_is_not_checked_for_every_setting(tmp_path, monkeypatch):
    counted, count = [], nx.Graph.number_of_edges
    monkeypatch.setattr(nx.Graph, "number_of_edges", lambda g: counted.append(g) or count(g))
    write(tmp_path / "ties.csv", "a,b\nb,c\nc,a\n")
    write(plan := tmp_path / "plan.toml", f"{PLAN}n_bins = {[*range(2, 52)]}")
    settings = Plan(str(plan), [], {}).settings
    assert len(counted) < 10
    assert {(s.n_experts, len(s.network)) for s in settings} == {(3, 3)}
    write(plan, f"{PLAN}competencies = [0.5, 0.6]")
    with pytest.raises(ValueError, match="one value per node: 3, not 2"):
        Plan(str(plan), [], {})


@pytest.fixture
def old(command):
    def copy(name):
        shutil.copytree(ROOT / "tests" / "stored" / f"sweep-format-1-{name}", "first")
        return "--plugin", next(Path("first/inputs").glob("*.py"))

    return copy


@pytest.mark.parametrize("name", ["inputs", "stopped"])
def test_an_old_manifest_runs_with_a_note(old, command, name):
    done = command(*AGAIN, *old(name))
    assert (done.returncode, "made with elicit-weigh 0.1.0" in done.stderr) == (0, True)
    assert load_sweep("again").summary["scheme"].tolist() == ["uniform", "squared"] * 2


def test_an_old_folder_without_a_parameter_is_the_same_experiment(old, command):
    plugin, before = old("inputs"), load_sweep("first")
    del before.manifest["configuration"]["parameters"]["rewiring"]
    write("first/manifest.json", json.dumps(before.manifest))
    Path("first/summary.csv").unlink()
    done = command("sweep", "first/manifest.json", *plugin, "--out", "first")
    assert (done.returncode, "complete already" in done.stdout) == (0, True)
    after = load_sweep("first")
    pd.testing.assert_frame_equal(after.summary[before.summary.columns], before.summary)
    assert after.manifest == before.manifest


def test_an_old_stopped_folder_opens_and_is_not_mixed_with_new_numbers(old, command):
    done = command("sweep", "first/manifest.json", *old("stopped"), "--out", "first")
    assert (done.returncode, "begun with elicit-weigh 0.1.0" in done.stderr) == (2, True)
    with pytest.raises(ValueError, match="unfinished=True"):
        load_sweep("first")
    saved = load_sweep("first", unfinished=True)
    summary, panels, steps = saved.summary, saved.panels, saved.steps
    assert summary["network"].tolist() == ["inputs/ties.csv"] * 2
    last = steps.iloc[-1]
    assert last["mean_kl_squared"] == pytest.approx(panels["mean_kl"].iloc[-1])
    assert (len(steps), steps.columns[-1]) == (8, "neighbour_agreement")
