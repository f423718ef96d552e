"""The rules of a room: what students and the teacher may do, and when."""

import datetime
import secrets
from collections.abc import Callable, Iterable
from typing import Any

import numpy as np

from elicit_weigh.model.checks import check_choice, check_whole
from elicit_weigh.model.networks import FIXED_SIZE, TOPOLOGIES
from elicit_weigh.model.phrases import counted, listed
from elicit_weigh.model.streams import resolve_seed
from elicit_weigh.runs.room import draws
from elicit_weigh.runs.room.draws import sources
from elicit_weigh.runs.room.state import Ballot, Deck, Event, Question, State, voted

MOST_STUDENTS, MOST_BINS, MOST_NICKNAME = 1000, 20, 24
LETTERS = "BCDFGHJKMNPQRSTVWXZ"  # they spell no words, and none looks like a digit
NETWORKS = [name for name in TOPOLOGIES if name not in FIXED_SIZE]
TOO_LATE = "Too late: the vote on question {} had closed. Your last tap did not count."
NEXT_STAGE = {
    "voting": "closed",
    "conferring": "closed",
    "closed": "votes",
    "votes": "pools",
    "pools": "truth",
}


class Room(State):
    """Every action is saved before it takes effect. A refused one raises ValueError."""

    def __init__(
        self, history: Iterable[Event], save: Callable[[list[Event]], None], rng: Any = None
    ) -> None:
        super().__init__()
        self._save, self._rng = save, np.random.default_rng(rng)
        for event in history:
            self.apply(*event)

    def begin(self, n_bins: int, simulated: int) -> None:
        """Start with no students and no votes. What is the teacher's own carries over."""
        settings = {
            "code": _letters(6),
            "secret": self.secret or secrets.token_urlsafe(16),
            "seed": resolve_seed(self._rng),
            "n_bins": check_whole("--n-bins", n_bins, 2, MOST_BINS),
            "date": datetime.date.today().isoformat(),
            "port": self.port,
            "address": self.address,
            "own_questions": self.own_questions,
            "started_with": self.started_with,
        }
        numbers = range(1, check_whole("--simulated", simulated, 0, MOST_STUDENTS // 2) + 1)
        self._record(("began", settings), *(_joined(number, simulated=True) for number in numbers))

    def set(self, **values: Any) -> None:
        self._record(("set", values))

    # What a student does

    def join(self, phone: str, nickname: str = "") -> None:
        if phone in self.phones:
            return
        if self.locked:
            raise ValueError("The room is locked. Ask your teacher to unlock it.")
        if len(self.present) >= MOST_STUDENTS:
            raise ValueError(f"The room is full: it takes {MOST_STUDENTS:,} students.")
        nickname = "".join(filter(str.isprintable, " ".join(nickname.split())))
        if len(nickname) > MOST_NICKNAME:
            raise ValueError(f"A nickname can have at most {MOST_NICKNAME} letters.")
        number = len(self.students) + 1
        seated = "moved", {"phone": phone, "student": number}
        self._record(_joined(number, nickname), seated, *draws.late_clue(self, number, self._rng))

    def take_seat(self, phone: str, key: str) -> None:
        """Carry on from another phone or address, even while the room is locked."""
        typed = "".join(filter(str.isalpha, key.upper()))
        owners = [s.number for s in self.students.values() if typed and s.key == typed]
        if not owners:
            raise ValueError("No seat has that key. It has eight letters.")
        events: list[Event] = [("moved", {"phone": phone, "student": owners[0]})]
        left = self.phones.get(phone, owners[0])
        if left != owners[0] and not self.students[left].last_tap:  # taken by mistake, and unused
            events.append(("removed", {"student": left, "removed": True}))
        self._record(*events)

    def vote(self, ballots: Iterable[Ballot]) -> dict[Ballot, str]:
        """Save several votes with one wait for the disk. Gives the reason for each refused one."""
        refusals, events = {}, []
        for ballot in sorted(ballots, key=lambda ballot: ballot.tap):
            student, question = self.students.get(self.phones.get(ballot.phone, 0)), self.question
            open_vote = question and question.is_open and (question.number, question.round)
            if student is None or student.removed:
                refusals[ballot] = "You are no longer in this room."
            elif ballot.tap <= student.last_tap:
                continue  # sent again, or overtaken by a later tap
            elif open_vote != (ballot.question, ballot.round):
                refusals[ballot] = TOO_LATE.format(ballot.question)
            elif not 0 <= ballot.bin < self.n_bins:
                refusals[ballot] = "There is no such bin. Reload the page."
            else:
                events.append(voted(student.number, ballot.bin, ballot.tap))
        if events:
            self._record(*events)
        return refusals

    # What the teacher does

    def load(self, name: str, deck: Deck, **also: Any) -> str:
        """Replace the own questions, and mend the truths of those asked. Says what changed."""
        mended = {
            question.number: truth
            for (_, truth), question in zip(deck, draws.as_asked(self, "own", deck), strict=True)
            if question and question.truth != truth
        }
        mends = [("mended", {"question": n, "truth": truth}) for n, truth in mended.items()]
        self._record(("set", {"own_questions": deck, **also}), *mends)
        if left := len(draws.unasked(self, "own")):
            words = f"Loaded {name}: {counted(left, 'question')} to ask."
        else:
            words = f"Every question in {name} has been asked in this room already."
        if mended:
            words += f" It changed the truth of {listed([f'question {n}' for n in mended])}."
        return words

    def ask(self, source: str) -> None:
        source = check_choice("the question", source, sources(self))
        self._record(*draws.next_question(self, source, self._rng))

    def advance(self) -> None:
        """Close the vote, or reveal the next thing."""
        self._record(("staged", {"stage": NEXT_STAGE[self._at(*NEXT_STAGE).stage]}))

    def reopen(self) -> None:
        stage = "conferring" if self._at("closed").network else "voting"
        self._record(("staged", {"stage": stage}))

    def confer(self, network: str) -> None:
        """Open a second vote, in which students see their neighbours' first."""
        question = self._at("closed")
        votes = self.counted(question.private)
        if question.network or len(votes) < 2:
            raise ValueError("Conferring needs two votes or more, and happens once a question.")
        seated = draws.seating(
            self, votes, check_choice("the network", network, NETWORKS), self._rng
        )
        self._record(*seated, ("staged", {"stage": "conferring"}))

    def remove(self, number: int, removed: bool = True) -> None:
        """Their votes stay on file and count nowhere, so that a slip can be undone."""
        number = check_whole("the student", number, 1, len(self.students))
        self._record(("removed", {"student": number, "removed": removed}))

    def _at(self, *stages: str) -> Question:
        if self.question is None or self.question.stage not in stages:
            raise ValueError("That cannot be done at this point.")
        return self.question

    def _record(self, *events: Event) -> None:
        self._save(list(events))
        for event in events:
            self.apply(*event)


def _joined(number: int, nickname: str = "", simulated: bool = False) -> Event:
    key = "" if simulated else _letters(8)
    return "joined", {"number": number, "nickname": nickname, "key": key, "simulated": simulated}


def _letters(count: int) -> str:
    return "".join(secrets.choice(LETTERS) for _ in range(count))
