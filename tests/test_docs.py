"""Every example in the manual runs, and its links and tables match the product."""

import contextlib
import os
import re
import shutil
import signal
import subprocess
import sys
import urllib.request
from pathlib import Path

import nbclient
import nbformat
import pytest
from browsing import serving
from conftest import ROOT
from manual import BLOCK
from rooms import Client, serving_room

from elicit_weigh.model import Parameters
from elicit_weigh.model.declarations import CHOICES
from elicit_weigh.model.reading.files import load
from elicit_weigh.visualization.course.lesson import read_lesson

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
PATH = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"


def text(page):
    return page.read_text(encoding="utf-8")


def run_shell(lines, background):
    for line in lines.splitlines():
        line = line.removeprefix(".venv/bin/")
        if line.startswith(("python3 -m venv", "source .venv")):
            continue  # .ci/run types the set-up commands itself
        if line.startswith("elicit-weigh app"):
            with serving(None, *line.split()[2:]) as (address, _):
                direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
                assert b"Elicit and Weigh" in direct.open(address).read()
        elif line.startswith("elicit-weigh room"):
            with serving_room(*line.split()[2:]) as served:  # on loopback, whatever the line says
                assert Client(served).join()[0] == 200
        elif line.endswith("&"):
            process = subprocess.Popen(line[:-1].split(), start_new_session=True)
            background.enter_context(process)
            background.callback(os.killpg, process.pid, signal.SIGKILL)
        else:
            subprocess.run(line, shell=True, check=True, timeout=240)


@pytest.mark.skipif(sys.platform == "win32", reason="the examples are for a POSIX shell")
@pytest.mark.parametrize("page", [p for p in PAGES if BLOCK.search(text(p))], ids=lambda p: p.stem)
def test_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", PATH)
    shutil.copytree(ROOT / "tests", "tests")
    with contextlib.ExitStack() as background:
        for language, name, code in BLOCK.findall(text(page)):
            if name:
                Path(name).write_text(code, encoding="utf-8")
            elif language == "python":
                subprocess.run([sys.executable, "-c", code], check=True)
            elif language != "powershell":
                assert language == "sh"
                run_shell(code, background)
            if name == "lesson.toml":
                assert read_lesson(load(name)).settings


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_links_and_named_tests_exist(page):
    for target, anchor in re.findall(r"\]\(([^)#]+)#?([^)]*)\)", text(page)):
        assert (page.parent / target).exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", text(page.parent / target), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h.lower()).replace(" ", "-") for h in headings]
    tests = "".join(map(text, (ROOT / "tests").rglob("*.py")))
    assert [n for n in re.findall(r"`(test_\w+)`", text(page)) if f"def {n}(" not in tests] == []


def test_the_reference_lists_every_parameter_and_choice():
    names = [*Parameters.model_fields, *(name for table in CHOICES.values() for name in table)]
    reference = text(ROOT / "docs/reference.md") + text(ROOT / "docs/networks.md")
    assert [name for name in names if f"`{name}`" not in reference] == []


def test_the_notebook_runs(monkeypatch):
    monkeypatch.setenv("PATH", PATH)
    notebook = nbclient.execute(nbformat.read(ROOT / "runs/examples/first_model.ipynb", 4))
    outputs = [out.get("data", {}) for cell in notebook.cells for out in cell.get("outputs", [])]
    assert any("image/png" in output for output in outputs)
    assert "Zealot=12" in outputs[-1]["text/plain"]
