"""A correction works alike in Python, on the command line and in a sweep."""

import json
import shutil

import pandas as pd
from click.testing import CliRunner
from network_samples import CASES, ties

from elicit_weigh.model import Parameters
from elicit_weigh.runs.cli import cli


def test_a_file_whose_name_holds_a_hash_still_opens(tmp_path):
    shutil.copy(CASES / "tie_column.csv", tmp_path / "class #2")
    shutil.copy(CASES / "several_ties.csv", tmp_path / "class ")
    assert ties(Parameters.check(network=tmp_path / "class #2").network) == "1>2 2>3 3>1"
    setting = Parameters.check(network=f"{tmp_path}/class #2#reversed")
    assert ties(setting.network) == "1>3 2>1 3>2"
    assert setting.plain()["network"] == "class #2#reversed"


def test_a_sweep_compares_readings_and_its_manifest_repeats_them(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copy(CASES / "several_ties.csv", "class.csv")
    networks = 'network = ["class.csv#likes", "class.csv#asks"]'
    plan = f"seed = 1\npanels = 2\nquestions = 9\n[parameters]\n{networks}"
    (tmp_path / "plan.toml").write_text(plan, encoding="utf-8")
    first = CliRunner().invoke(cli, ["sweep", "plan.toml", "--out", "first"])
    assert "class.csv#asks: 3 people and 2 one-way ties" in first.output
    manifest = json.loads((tmp_path / "first/manifest.json").read_bytes())
    kept = manifest["configuration"]["parameters"]["network"]
    assert kept == ["inputs/class.csv#likes", "inputs/class.csv#asks"]

    (tmp_path / "class.csv").unlink()
    CliRunner().invoke(cli, ["sweep", "first/manifest.json", "--out", "again"])
    assert pd.read_csv("again/panels.csv").equals(pd.read_csv("first/panels.csv"))
