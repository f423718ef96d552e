import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("quick", max_examples=25, derandomize=True, deadline=None, database=None)
settings.load_profile("quick")

ROOT = Path(__file__).parent.parent


@pytest.fixture
def shared():
    """Other people's data, which is not part of the repository."""
    folder = ROOT.parent / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("the real panels and networks are not in ../shared/data")
    return folder


@pytest.fixture
def command(tmp_path, monkeypatch, capsys):
    """Run elicit-weigh in this process, in an empty folder."""
    from elicit_weigh.runs.cli import main

    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["elicit-weigh", *map(str, arguments)])
        with pytest.raises(SystemExit) as stop:
            main()
        return subprocess.CompletedProcess(arguments, stop.value.code or 0, *capsys.readouterr())

    return run


@pytest.fixture
def tables():
    """Undo what a test adds to the tables of schemes, rules and kinds of expert."""
    from elicit_weigh.agents import EXPERT_KINDS
    from elicit_weigh.model import RULES, SCHEMES

    before = [(table, dict(table)) for table in (SCHEMES, RULES, EXPERT_KINDS)]
    yield
    for table, entries in before:
        table.clear()
        table.update(entries)
