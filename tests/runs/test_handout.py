"""`elicit-weigh handout`. The browser tests open what it writes."""

import re
import shutil
from pathlib import Path

from conftest import ROOT


def test_it_holds_the_chosen_lessons_and_repeats_exactly(command):
    Path("mine").mkdir()
    shutil.copy(ROOT / "tests/stored/lessons-0.1.0/2-intervals.toml", "mine/Rain.toml")
    for out in ("a", "b"):
        result = command("handout", "--lessons", "mine", "--only", "2, Rain.toml", "--out", out)
        assert result.returncode == 0
    page = Path("a/index.html").read_text(encoding="utf-8")
    assert re.findall('data-lesson="(.*?)"', page) == ["rain", "2"]
    assert f"one file of {len(page.encode()) // 1000} KB" in result.stdout
    assert page == Path("b/index.html").read_text(encoding="utf-8")
    assert "already holds something" in command("handout", "--out", "a").stderr


def test_a_mistake_writes_nothing(command):
    Path("mine").mkdir()
    Path("mine/bad.toml").write_text("title = Rain", encoding="utf-8")
    mistakes = {"bad.toml, line 1": ("--lessons", "mine"), "one of 1, 9, 18, 5": ("--only", "99")}
    for message, options in mistakes.items():
        result = command("handout", *options, "--out", "out")
        assert (result.returncode, message in result.stderr) == (2, True)
    assert not Path("out").exists()
