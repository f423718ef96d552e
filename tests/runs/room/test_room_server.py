"""The room over HTTP, on loopback."""

import mimetypes
import re
import signal
import socket
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from http.client import HTTPException
from types import SimpleNamespace

import psutil
import pytest
from rooms import Client, new_room, serving_here, serving_room

from elicit_weigh.runs import server
from elicit_weigh.runs.room import live
from elicit_weigh.runs.room.addresses import reachable_hosts, who_can_reach
from elicit_weigh.runs.room.live import Live
from elicit_weigh.runs.room.phones import STATIC
from elicit_weigh.runs.room.teacher import ACTIONS, Teacher


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    folder = tmp_path_factory.mktemp("room")
    with serving_room("--out", folder, "--public-url", "https://vote.example.edu/a") as served:
        yield served


@pytest.fixture
def teacher(served):
    teacher = Client(served, served.secret)
    teacher.act("begin")
    return teacher


@pytest.fixture
def student(teacher):
    student = Client(teacher.served._replace(code=teacher.view()["code"]))
    assert student.join()[0] == 200
    return student


def test_it_prints_the_students_address_and_then_the_teachers(served, teacher):
    assert served.printed.startswith(
        f"Students: https://vote.example.edu/a/{served.code}\nTeacher:"
    )
    assert "https://vote.example.edu/a/" in teacher.view()["parts"]["screen"]


def test_a_student_can_do_nothing_that_a_teacher_can(teacher, student):
    teacher.act("ask", "equal")
    student.vote(3)
    before = teacher.view()
    requests = [("act", {"name": name, "value": "1", "step": before["step"]}) for name in ACTIONS]
    requests += [("view", None), ("files/key.csv", None), ("files/answers.csv", None)]
    requests += [("questions", b"question\nRain?"), ("lab?from=127.0.0.1", b"")]
    routes = {route.path.split("/")[2] for route in Teacher(Live(new_room(), str)).routes[2:]}
    assert {re.match(r"\w+", path)[0] for path, _ in requests} == routes
    for guess in (None, "", before["code"], student.view()["key"], "é"):
        student.headers = {} if guess is None else {"Room-Secret": guess}
        assert {student.send(f"teacher/{path}", body)[0] for path, body in requests} == {403}
    assert teacher.view() == before
    assert teacher.served.secret.encode() not in student.send("teacher")[1]


def test_joining_needs_the_code_and_a_stranger_sees_nothing(teacher, student):
    teacher.act("ask", "games")
    stranger = Client(student.served)
    assert stranger.send("phone/join", {"code": student.served.code})[0] == 400  # no cookie yet
    assert stranger.join(code="AAAAAA")[0] == 403
    assert (stranger.vote(1)[0], stranger.view()) == (401, None)
    assert student.served.code.encode() not in stranger.send("")[1]
    assert stranger.join(code=student.served.code.lower())[1]["name"] == "Student 2"


def test_a_repeated_click_moves_the_room_on_once(teacher):
    action = {"name": "advance", "step": teacher.act("ask", "equal")["step"]}
    assert [teacher.send("teacher/act", action)[0] for _ in range(2)] == [200, 409]


def test_bad_requests_are_refused_in_words(teacher, student):
    teacher.act("ask", "equal")
    replies = [student.vote(bin_) for bin_ in (-1, 10, 1.5, "3", None, True)]
    replies += [student.send("phone/vote", body) for body in (b"", b"\xff", b"[]")]
    for name, value in [("ask", "x"), ("confer", "ring"), ("remove", "9"), ("x", "")]:
        action = {"name": name, "value": value, "step": teacher.view()["step"]}
        replies.append(teacher.send("teacher/act", action))
    replies += [teacher.send("teacher/files/room.sqlite"), teacher.send("teacher/lab", b"")]
    assert {(status, *reply) for status, reply in replies} == {(400, "error")}
    assert student.send("phone/vote", b" " * 1001)[0] == 413
    assert student.view()["vote"] is None


def test_a_class_behind_one_address_gets_in_and_one_busy_phone_is_slowed(teacher, student):
    teacher.act("ask", "equal")
    assert any(student.vote(1)[0] == 429 for _ in range(201))
    others = [Client(student.served) for _ in range(120)]
    assert {(other.join()[0], other.vote(2)[0]) for other in others} == {(200, 200)}


def test_a_rate_limit_lifts_again(monkeypatch):
    limit, clock = live.RateLimit(1), iter([0, 1, 11])
    monkeypatch.setattr(live, "time", SimpleNamespace(monotonic=lambda: next(clock)))
    limit.check("phone")
    with pytest.raises(live.HTTPException):
        limit.check("phone")
    limit.check("phone")


def test_the_lab_is_not_offered_as_a_dead_link_on_another_device(teacher, student):
    teacher.act("ask", "games")
    student.vote(1)
    for _ in range(4):
        teacher.act("advance")
    status, reply = teacher.send("teacher/lab?from=vote.example.edu", b"")
    assert status == 400
    assert "elicit-weigh app and add this to its address: ?n_experts=1" in reply["error"]


def test_the_students_page_is_small():
    files = ["phone.html", "phone.js", "shared.js", "too-old.js", "phone.css", "room.css"]
    assert sum((STATIC / name).stat().st_size for name in files) < 25_000


def test_a_kill_during_a_vote_loses_nothing_that_was_acknowledged(tmp_path):
    with serving_room("--out", tmp_path) as served:
        teacher, phones = Client(served, served.secret), [Client(served) for _ in range(12)]
        names = [phone.join()[1]["name"] for phone in phones]
        teacher.act("ask", "unequal")
        saved, under_way = {}, threading.Event()

        def keep_voting(phone):
            with suppress(OSError, HTTPException, ValueError):
                for tap in range(1, 91):
                    status, saved[phone] = phone.vote(tap % 10)
                    assert status == 200
                    if tap == 10 and len(saved) == len(phones):
                        under_way.set()

        with ThreadPoolExecutor(len(phones)) as threads:
            voting = threads.map(keep_voting, phones)
            assert under_way.wait(60)
            served.process.kill()
            list(voting)
    assert max(view["tap"] for view in saved.values()) < 90  # it did die in the middle

    with serving_room("--out", tmp_path) as again:
        assert again[:3] == served[:3]
        assert "Resumed" in again.printed
        for phone, name in zip(phones, names, strict=True):
            view = phone.view()
            assert view["tap"] - saved[phone]["tap"] in (0, 1)  # one may have been on its way
            assert (view["name"], view["vote"]) == (name, view["tap"] % 10)
            assert view["sample"] == saved[phone]["sample"]
        assert "<b>12</b> of 12 voted" in teacher.view()["parts"]["screen"]
        assert phones[0].vote(4)[1]["vote"] == 4
        if sys.platform != "win32":
            again.process.send_signal(signal.SIGINT)
            assert again.process.wait(30) == 0
            assert [file.name for file in tmp_path.iterdir()] == ["room.sqlite"]


def test_the_address_shown_is_the_real_networks(monkeypatch):
    interfaces = {
        "lo": "127.0.0.1",
        "docker0": "172.17.0.1",
        "eth0": "192.0.2.9",
        "eth1": "169.254.3.4",
        "wlan0": "192.168.1.20",
    }
    entries = {
        n: [SimpleNamespace(family=socket.AF_INET, address=a)] for n, a in interfaces.items()
    }
    states = {name: SimpleNamespace(isup=name != "eth0") for name in interfaces}
    monkeypatch.setattr(psutil, "net_if_addrs", lambda: entries)
    monkeypatch.setattr(psutil, "net_if_stats", lambda: states)
    assert reachable_hosts("0.0.0.0") == ["192.168.1.20", "172.17.0.1"]
    assert "listens on your local network: anyone there" in who_can_reach("0.0.0.0")
    entries.clear()
    assert "join the Wi-Fi" in who_can_reach("0.0.0.0")
    assert reachable_hosts("0.0.0.0") == ["127.0.0.1"]


@pytest.mark.parametrize(
    ("name", "kind"), [("teacher.js", "text/javascript"), ("room.css", "text/css")]
)
def test_files_have_their_type_whatever_the_system_says(name, kind):
    mimetypes.add_type("text/plain", (STATIC / name).suffix)  # as Windows' registry may
    with serving_here(new_room()) as served:
        reply = Client(served).opener.open(f"{served.address}static/{name}")
    assert reply.headers.get_content_type() == kind


def test_the_room_listens_again_after_a_failed_accept(monkeypatch):
    listen, listening = server.listen, threading.Event()

    def listen_and_tell(*place):
        listener = listen(*place)
        listening.set()
        return listener

    with serving_here(new_room()) as served:
        assert Client(served).join()[0] == 200
        monkeypatch.setattr(server, "listen", listen_and_tell)
        (accepting,) = served.process.servers
        accepting.get_loop().call_soon_threadsafe(accepting.close)  # as asyncio does on Windows
        assert listening.wait(60)
        assert Client(served).join()[1]["name"] == "Student 2"
