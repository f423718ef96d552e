"""Rooms for the tests and the benchmark: in memory, or served on loopback only."""

import json
import re
import subprocess
import threading
import urllib.error
import urllib.request
from contextlib import contextmanager
from typing import NamedTuple

from browsing import COMMAND

from elicit_weigh.runs.room.live import Live
from elicit_weigh.runs.room.room import Room
from elicit_weigh.runs.room.server import _Server
from elicit_weigh.runs.room.state import Ballot
from elicit_weigh.runs.server import listen, web_address


def new_room(students=0, simulated=0, n_bins=10, truths=(), rng=1):
    """A room that saves nothing. Its own questions have these truths."""
    room = Room([], lambda events: None, rng)
    room.begin(n_bins, simulated)
    room.set(own_questions=[(f"Own {place}?", truth) for place, truth in enumerate(truths)])
    for number in range(students):
        room.join(f"phone {number}")
    return room


def vote(room, student, question, round_, bin_, tap):
    phone = next(phone for phone, number in room.phones.items() if number == student.number)
    for refusal in room.vote([Ballot(phone, question, round_, bin_, tap)]).values():
        raise ValueError(refusal)


def cast(room, votes):
    """A bin or None for each student, in order of joining."""
    for student, bin_ in zip(room.students.values(), votes, strict=False):
        if bin_ is not None:
            question = room.question
            vote(room, student, question.number, question.round, bin_, student.last_tap + 1)


def play(room, votes=(), second=None, source="own", network="complete"):
    """One question, up to its truth."""
    room.ask(source)
    cast(room, votes)
    room.advance()
    if second is not None:
        room.confer(network)
        cast(room, second)
        room.advance()
    for _ in ("votes", "pools", "truth"):
        room.advance()


class Served(NamedTuple):
    address: str
    code: str
    secret: str
    process: subprocess.Popen | _Server
    printed: str


@contextmanager
def serving_room(*options):
    """The last --host wins, so no option can open the room to the network."""
    safe = ["--host", "127.0.0.1", "--port", "0", "--no-open"]
    arguments = [COMMAND, "room", *map(str, options), *safe]
    with subprocess.Popen(arguments, stdout=subprocess.PIPE, text=True) as process:
        try:
            printed = "".join(process.stdout.readline() for _ in range(4))
            code = re.match(r"Students: \S+/(\w+)\n", printed)[1]
            address, secret = re.search(r"Teacher: +(\S+)teacher#(\S+)", printed).groups()
            yield Served(address, code, secret, process, printed)
        finally:
            process.kill()


@contextmanager
def serving_here(room, other_addresses=()):
    """Serve a room from this process, where a test can imitate another system."""
    listener = listen("127.0.0.1", 0)
    address = web_address(*listener.getsockname())
    server = _Server(Live(room, lambda: [address, *other_addresses]), listener)
    thread = threading.Thread(target=server.run, args=([listener],))
    thread.start()
    try:
        yield Served(address, room.code, room.secret, server, "")
    finally:
        server.should_exit = True
        thread.join()


class Client:
    """A phone, or the teacher if it has the secret."""

    def __init__(self, served, secret=None):
        self.served, self.taps = served, 0
        self.headers = {} if secret is None else {"Room-Secret": secret}
        self.opener = urllib.request.build_opener(
            urllib.request.ProxyHandler({}), urllib.request.HTTPCookieProcessor()
        )

    def send(self, path, body=None):
        """The status, and the reply as JSON or bytes."""
        data = json.dumps(body).encode() if isinstance(body, dict) else body
        request = urllib.request.Request(self.served.address + path, data, self.headers)
        try:
            reply = self.opener.open(request, timeout=60)
        except urllib.error.HTTPError as refusal:
            reply = refusal
        with reply:
            is_json = reply.headers.get_content_type() == "application/json"
            return reply.status, json.load(reply) if is_json else reply.read()

    def join(self, **facts):
        self.send("")
        return self.send("phone/join", {"code": self.served.code} | facts)

    def vote(self, bin_, question=1, round_=1):
        self.taps += 1
        facts = {"question": question, "round": round_, "bin": bin_, "tap": self.taps}
        return self.send("phone/vote", facts)

    def view(self):
        return self.send("teacher/view" if self.headers else "phone/view")[1]

    def act(self, name, value=""):
        action = {"name": name, "value": str(value), "step": self.view()["step"]}
        status, reply = self.send("teacher/act", action)
        assert status == 200, reply
        return reply
