"""Users' entries on workers, and the bugs in them."""

import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from elicit_weigh.model import SCHEMES, weigh
from elicit_weigh.model.parameters import Parameters
from elicit_weigh.model.plugins import copy_tables, load_plugin, using_tables
from elicit_weigh.runs.sweep.work import Piece, Work
from elicit_weigh.runs.workers import run_tasks

BUGGY = """from elicit_weigh.model import SCHEMES

def mine(competencies, setting):
    {}

SCHEMES["mine"] = mine
"""
RUN = ("run", "--plugin", "ideas.py", "--schemes", "mine", "--panels", 1, "--questions", 2)


def test_workers_get_aliases_replacements_and_deletions(tables):
    SCHEMES["mine"] = SCHEMES["optimal"]
    SCHEMES["optimal"] = SCHEMES["uniform"]
    del SCHEMES["random"]

    def work(scheme):
        from elicit_weigh.model import SCHEMES

        return scheme, scheme in SCHEMES and weigh(scheme, [0.9, 0.5], 2).tolist()

    found = dict(run_tasks(work, ["mine", "optimal", "random"], jobs=2))
    assert found == {"mine": [1, 0], "optimal": [0.5, 0.5], "random": False}


def test_threads_with_different_tables_do_not_cross():
    plain = copy_tables()  # not the `tables` fixture, whose turn the threads would wait for
    with using_tables(plain):
        SCHEMES["optimal"] = SCHEMES["uniform"]
        changed = copy_tables()

    def best_weight(tables):
        with using_tables(tables):
            time.sleep(0.01)
            return weigh("optimal", [0.9, 0.5], 2)[0]

    with ThreadPoolExecutor(2) as threads:
        assert list(threads.map(best_weight, [changed, plain] * 3)) == [0.5, 1] * 3
    assert copy_tables() == plain


@pytest.mark.parametrize(
    ("line", "code", "words"),
    [
        ("raise ValueError('oops')", 1, "ideas.py, line 4: ValueError: oops"),
        ("return competencies + [1, 2]", 1, "ideas.py, line 4: ValueError: operands"),
        ("return open('absent')", 1, "ideas.py, line 4: FileNotFoundError"),
        ("return competences", 1, "ideas.py, line 4: NameError"),
        ("return 1\nint('x')", 2, "ideas.py, line 5: ValueError"),
        ("return 1 +", 2, "ideas.py: SyntaxError: invalid syntax (ideas.py, line 4)"),
    ],
)
def test_a_plugins_bug_keeps_its_file_and_line(command, tables, line, code, words):
    Path("ideas.py").write_text(BUGGY.format(line), encoding="utf-8")
    done = command(*RUN)
    assert (done.returncode, done.stderr.count("\n")) == (code, 1)
    assert f"the plugin failed at {words}" in done.stderr


def test_our_refusal_of_a_plugins_result_is_no_bug_in_it(command, tables):
    Path("ideas.py").write_text(BUGGY.format("return -competencies"), encoding="utf-8")
    done = command(*RUN)
    assert done.returncode == 2
    assert "mine" in done.stderr
    assert "plugin failed" not in done.stderr


def test_a_bug_on_a_worker_keeps_its_file_and_line(tmp_path, tables):
    (tmp_path / "ideas.py").write_text(BUGGY.format("raise ValueError('oops')"), encoding="utf-8")
    load_plugin(tmp_path / "ideas.py")
    piece = Piece({"setting": 0}, Parameters.check(schemes="mine"), range(1))
    [outcome] = run_tasks(Work(1, 2, "simulate", {"panels": []}), [piece], jobs=2)
    assert outcome.error.endswith("ideas.py, line 4: ValueError: oops")
