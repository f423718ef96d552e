import shutil
import sqlite3
from contextlib import closing, contextmanager

import pytest
from conftest import ROOT
from rooms import play, vote

from elicit_weigh.runs.room import server
from elicit_weigh.runs.room.export import downloads, file_content
from elicit_weigh.runs.room.store import open_room
from elicit_weigh.runs.room.tally import standings
from elicit_weigh.runs.room.teacher import Projector

STORED = ROOT / "tests" / "stored"


@pytest.fixture
def start(command, monkeypatch):
    """Run the command on loopback, and stop it at once."""
    monkeypatch.setattr(server._Server, "run", lambda self, sockets: None)
    return lambda *options: command(
        "room", *options, "--host", "127.0.0.1", "--port", 0, "--no-open"
    )


def test_a_room_of_format_1_opens_whole(tmp_path):
    shutil.copy(STORED / "room-format-1" / "room.sqlite", tmp_path)
    with open_room(tmp_path) as room:
        assert {name: file_content(room, name) for name in list(downloads(room))[:3]} == {
            file.name: file.read_bytes() for file in STORED.glob("room-format-1/*.csv")
        }
        assert room.locked
        assert room.phones == {"phone a": 5, "phone b": 6, "phone c": 7, "second phone a": 5}
        assert [student.number for student in room.present] == [1, 2, 3, 4, 5, 6]
        assert room.questions[0].samples[6].size == 99
        assert sorted(map(len, room.questions[1].neighbours.values())) == [1] * 6 + [6]
        assert standings(room)[5].attempts == 2
        assert room.question.stage == "voting"
        vote(room, room.students[5], 4, 1, 3, tap=99)
        room.set(finished=True)
        assert "on 2 questions" in Projector(room).view([""])["parts"]["screen"]


def test_a_room_of_format_2_opens_whole(tmp_path):
    shutil.copy(STORED / "room-format-2" / "room.sqlite", tmp_path)
    with open_room(tmp_path) as room:
        for file in STORED.glob("room-format-2/*.csv"):
            assert file_content(room, file.name) == file.read_bytes()
        assert room.questions[0].tips == room.questions[0].private
        assert [question.truth for question in room.questions[1:]] == [0.62, 1]
        assert room.started_with == [["Again?", 0.26], ["Again?", 1]]
        assert room.address == "http://127.0.0.2:8766/"


def test_a_new_room_keeps_the_last_one(tmp_path):
    with open_room(tmp_path) as room:
        room.begin(10, 3)
        room.join("phone", "Zed")
        play(room, source="equal")
        code, secret, answers = room.code, room.secret, file_content(room, "answers.csv")
        room.begin(10, 0)
    assert b"Zed" not in (tmp_path / "room.sqlite").read_bytes()
    with open_room(tmp_path) as room, open_room(tmp_path / "earlier-1") as earlier:
        assert (room.students, room.questions, room.secret) == ({}, [], secret)
        assert room.code != earlier.code == code
        assert file_content(earlier, "answers.csv") == answers


def test_a_real_class_never_resumes_a_rehearsal(start):
    assert "new room" in start("--simulated", 3).stdout
    assert "new room" in start().stdout
    assert "students: 3" in start("--simulated", 3).stdout
    assert "students: 0" in start().stdout


def test_mistakes_are_refused_and_harm_nothing(start, tmp_path):
    def refusal(*options):
        result = start(*options)
        assert (result.returncode, result.stdout) == (2, "")
        return result.stderr

    assert "from 2 to 20" in refusal("--n-bins", 21)
    assert "from 0 to 500" in refusal("--simulated", "many")
    assert "must be like https://" in refusal("--public-url", "vote.example.edu")
    assert "no file" in refusal("--questions", "lost.csv")
    (tmp_path / "notes.txt").touch()
    assert "no room" in refusal("--out", tmp_path)
    start("--out", "a")
    assert "has --n-bins 10" in refusal("--out", "a", "--n-bins", 5)
    assert "has --simulated 0" in refusal("--out", "a", "--simulated", 5)
    with open_room(tmp_path / "a"):
        assert "already running" in refusal("--out", "a")
    file = tmp_path / "a" / "room.sqlite"
    with closing(sqlite3.connect(file)) as database:
        database.execute("PRAGMA user_version = 3")
    assert "later release" in refusal("--out", "a")
    file.write_bytes(b"not a database" * 100)
    assert "cannot read" in refusal("--out", "a")
    assert file.read_bytes() == b"not a database" * 100


@contextmanager
def full_disk():
    """An imitation: no file can grow."""
    resource = pytest.importorskip("resource")
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (0, limits[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)


def test_a_full_disk_is_named_and_leaves_nothing_behind(start, tmp_path):
    with full_disk():
        refusal = start().stderr
    assert "disk is full" in refusal
    assert start("--n-bins", 21).returncode == 2
    assert list(tmp_path.iterdir()) == []

    with open_room(tmp_path) as room:
        room.begin(10, 3)
        with pytest.raises(OSError, match="disk full"), full_disk():
            room.begin(10, 0)
    with full_disk():
        refusal = start("--out", tmp_path).stderr
    assert "disk is full" in refusal
    with open_room(tmp_path) as room:
        assert len(room.students) == 3
    assert [file.name for file in tmp_path.iterdir()] == ["room.sqlite"]


@pytest.mark.parametrize("format_1", [False, True])
def test_the_same_command_keeps_questions_that_were_loaded_since(start, tmp_path, format_1):
    def restart(truth):
        (tmp_path / "mine.csv").write_text(f"question,probability\nRain?,{truth}\n", "utf-8")
        start("--out", "a", "--questions", "mine.csv")
        with open_room(tmp_path / "a") as room:
            return room.own_questions

    if not format_1:
        restart(0.26)
    with open_room(tmp_path / "a") as room:
        if format_1:
            room.begin(10, 0)
            room.set(port=0, own_questions=[("Rain?", 0.26)])
        room.load("mended.csv", [("Rain?", 0.62)])
    assert restart(0.26) == [["Rain?", 0.62]]
    assert restart(0.7) == [["Rain?", 0.7]]
    assert restart(0.26) == [["Rain?", 0.26]]


def test_a_resumed_room_names_only_buttons_that_it_has(start, tmp_path):
    start("--out", "a")
    for first in ("New room", "Finish"):
        assert f"choose {first}" in start("--out", "a").stdout
        with open_room(tmp_path / "a") as room:
            assert f">{first}</button>" in Projector(room).view([""])["parts"]["controls"]
            room.ask("equal")
