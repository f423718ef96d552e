"""All that a room knows. It changes only by events, and a saved room is the list of them.

So an event holds outcomes, such as the sample that was drawn, and never a way to draw them again.
"""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

Event = tuple[str, dict[str, Any]]  # its kind and its facts
Deck = list[tuple[str, float | None]]  # questions, each with its truth if it has one
Votes = dict[int, int]  # a bin for each student's number


def voted(student: int, bin_: int, tap: int = 0) -> Event:
    return "voted", {"student": student, "bin": bin_, "tap": tap}


class Sample(NamedTuple):
    red: int
    size: int


class Ballot(NamedTuple):
    """A tap on a bin, as a phone sends it."""

    phone: str
    question: int
    round: int
    bin: int
    tap: int


@dataclass
class Student:
    number: int
    nickname: str
    key: str  # takes this seat from another phone
    simulated: bool
    removed: bool = False
    last_tap: int = 0  # taps are numbered, so that a delayed one cannot undo a later one

    @property
    def name(self) -> str:
        name = f"{'Simulated' if self.simulated else 'Student'} {self.number}"
        return f"{name} ({self.nickname})" if self.nickname else name


@dataclass
class Question:
    """Its stages: voting, closed, perhaps conferring and closed again, votes, pools and truth."""

    number: int
    source: str
    text: str
    truth: float | None  # None for an open question
    stage: str = "voting"
    samples: dict[int, Sample] = field(default_factory=dict)
    tips: Votes = field(default_factory=dict)  # the bin that each student's informant named
    private: Votes = field(default_factory=dict)
    second: Votes = field(default_factory=dict)
    network: str = ""
    neighbours: dict[int, list[int]] = field(default_factory=dict)  # whom each student hears

    @property
    def round(self) -> int:
        return 2 if self.network else 1

    @property
    def latest(self) -> Votes:
        """The votes of the latest round."""
        return self.second if self.network else self.private

    @property
    def final(self) -> Votes:
        """A private vote stands unless its student voted again."""
        return self.private | self.second

    @property
    def is_open(self) -> bool:
        return self.stage in ("voting", "conferring")

    @property
    def shown_truth(self) -> float | None:
        return self.truth if self.stage == "truth" else None

    @property
    def is_yes_or_no(self) -> bool:
        return self.truth in (0, 1)


@dataclass
class State:
    code: str = ""
    secret: str = ""
    seed: int = 0
    n_bins: int = 0
    date: str = ""
    port: int = 0
    address: str = ""  # the one that the teacher chose for students, of several
    locked: bool = False
    finished: bool = False
    own_questions: Deck = field(default_factory=list)
    started_with: Deck = field(default_factory=list)  # what --questions last gave
    students: dict[int, Student] = field(default_factory=dict)
    phones: dict[str, int] = field(default_factory=dict)
    questions: list[Question] = field(default_factory=list)
    events: int = 0
    step: int = 0  # counts the events that move the whole class on

    @property
    def question(self) -> Question | None:
        """The one in hand."""
        return self.questions[-1] if self.questions and not self.finished else None

    @property
    def present(self) -> list[Student]:
        return [student for student in self.students.values() if not student.removed]

    @property
    def simulated(self) -> list[int]:
        return [student.number for student in self.students.values() if student.simulated]

    @property
    def voted_on(self) -> list[Question]:
        """The questions that have a private vote that counts."""
        present = {student.number for student in self.present}
        return [q for q in self.questions if not present.isdisjoint(q.private)]

    def counted(self, votes: Votes) -> Votes:
        """In order of joining, and without removed students."""
        return {who: votes[who] for who in sorted(votes) if not self.students[who].removed}

    def apply(self, kind: str, facts: dict[str, Any]) -> None:
        match kind:
            case "began":
                vars(self).update(vars(State(**facts)))
            case "set":
                vars(self).update(facts)
                if facts.keys() == {"port", "own_questions"}:  # how format 1 recorded a start
                    self.started_with = self.own_questions
            case "joined":
                self.students[facts["number"]] = Student(**facts)
            case "moved":
                self.phones[facts["phone"]] = facts["student"]
            case "removed":
                self.students[facts["student"]].removed = facts["removed"]
            case "asked":
                self.questions.append(Question(len(self.questions) + 1, **facts))
                self.finished = False
            case "drew":
                self.questions[-1].samples[facts["student"]] = Sample(facts["red"], facts["size"])
            case "told":
                self.questions[-1].tips[facts["student"]] = facts["bin"]
            case "voted":
                self.questions[-1].latest[facts["student"]] = facts["bin"]
                self.students[facts["student"]].last_tap = facts["tap"]
            case "conferred":
                self.questions[-1].network = facts["network"]
                self.questions[-1].neighbours = dict(facts["neighbours"])
            case "mended":
                self.questions[facts["question"] - 1].truth = facts["truth"]
            case "staged":
                self.questions[-1].stage = facts["stage"]
            case _:
                raise KeyError(kind)
        self.events += 1
        self.step += kind not in ("joined", "moved", "drew", "told", "voted")
