"""What a phone can ask for, and all that it is ever sent. A cookie is its identity."""

import hashlib
import secrets
from collections import Counter, defaultdict
from functools import lru_cache
from pathlib import Path
from typing import Any

from pydantic import BaseModel, Field
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import HTMLResponse, JSONResponse, Response
from starlette.routing import Route

from elicit_weigh.model.phrases import bin_name, points
from elicit_weigh.runs.room.live import Live, RateLimit, address_of, read_body
from elicit_weigh.runs.room.review import average_in_words, truth_in_words
from elicit_weigh.runs.room.room import MOST_STUDENTS
from elicit_weigh.runs.room.state import Ballot, Question, State, Student
from elicit_weigh.runs.room.tally import Outcome, record_on, standings

COOKIE, HALF_A_YEAR = "elicit-weigh-phone", 183 * 24 * 3600
STATIC = Path(__file__).with_name("static")
PAGE = (STATIC / "phone.html").read_text(encoding="utf-8")


class Joining(BaseModel):
    code: str
    nickname: str = ""
    key: str = ""


class Vote(BaseModel, strict=True):
    question: int
    round: int
    bin: int
    tap: int = Field(lt=2**31)


class Phones:
    def __init__(self, live: Live) -> None:
        self.live, self.room = live, live.room
        # Worked out once for the whole class. Someone who has joined since has no results.
        self._results_at = lru_cache(maxsize=1)(lambda code, step: own_results(live.room))
        self._per_student = RateLimit(100)
        self._joins_per_address = RateLimit(2 * MOST_STUDENTS)  # a class may share an address
        self.routes = [
            Route("/phone/join", self.join, methods=["POST"]),
            Route("/phone/vote", self.vote, methods=["POST"]),
            Route("/phone/view", self.view),
            Route("/", self.page),
            Route("/{code}", self.page),
        ]

    async def page(self, request: Request) -> Response:
        """The cookie comes before joining, so a join that is sent twice takes one seat."""
        response = HTMLResponse(PAGE)
        if COOKIE not in request.cookies:
            response.set_cookie(COOKIE, secrets.token_urlsafe(16), HALF_A_YEAR, httponly=True)
        return response

    async def join(self, request: Request) -> Response:
        self._joins_per_address.check(address_of(request))
        asked = Joining.model_validate_json(await read_body(request))
        if COOKIE not in request.cookies:
            raise HTTPException(
                400, "Allow cookies for this page and reload it: one keeps your seat."
            )
        if "".join(asked.code.upper().split()) != self.room.code:
            raise HTTPException(403, "That is not this room's code. It is on the projector.")
        if asked.key.strip():
            self.room.take_seat(_phone(request), asked.key)
            self.live.announce()  # a seat may have gone
        else:
            self.room.join(_phone(request), asked.nickname)
        return self._view(self._student(request))

    async def vote(self, request: Request) -> Response:
        student = self._student(request)
        vote = Vote.model_validate_json(await read_body(request))
        await self.live.vote(Ballot(_phone(request), **dict(vote)))
        return self._view(student)

    async def view(self, request: Request) -> Response:
        """A phone that is up to date waits here for news."""
        phone = _phone(request)
        if phone in self.room.phones and request.query_params.get("step") == str(self.room.step):
            await self.live.news()
        if phone not in self.room.phones:
            return JSONResponse(None)
        return self._view(self._student(request))

    def _student(self, request: Request) -> Student:
        number = self.room.phones.get(_phone(request))
        if number is None:
            raise HTTPException(401, "Join the room first.")
        self._per_student.check((self.room.code, number))
        return self.room.students[number]

    def _view(self, student: Student) -> Response:
        results = self._results_at(self.room.code, self.room.step)[student.number]
        return JSONResponse(phone_view(self.room, student, results))


def _phone(request: Request) -> str:
    return hashlib.sha256(request.cookies.get(COOKIE, "").encode()).hexdigest()[:32]


def own_results(state: State) -> dict[int, dict[str, Any]]:
    """By student: their standing, and how they did on a truth that is being shown."""
    results: dict[int, dict[str, Any]] = defaultdict(dict)
    for number, standing in standings(state).items():
        if standing.attempts:
            results[number]["standing"] = standing._asdict()
    question = state.question
    if question and question.shown_truth is not None and state.counted(question.final):
        outcome = Outcome(state, question)
        hits, average = record_on(state, question, question.final).hits, average_in_words(outcome)
        for number, own in outcome.own.items():
            results[number] |= {"right": hits[number], "distance": points(own), "average": average}
    return results


def phone_view(state: State, student: Student, results: dict[str, Any]) -> dict[str, Any]:
    """Whatever is not put in here cannot leak to a student."""
    view: dict[str, Any] = {
        "code": state.code,
        "version": state.events,
        "step": state.step,
        "name": student.name,
        "key": student.key,
        "tap": student.last_tap,
        "simulated": len(state.simulated),
    }
    if student.removed:
        return view | {"stage": "removed"}
    view |= results
    if state.question is None:
        return view | {"stage": "finished" if state.finished else "lobby"}
    return view | _question(state, state.question, student.number)


def _question(state: State, question: Question, me: int) -> dict[str, Any]:
    view: dict[str, Any] = {
        "stage": question.stage,
        "question": question.number,
        "round": question.round,
        "text": question.text,
        "bins": [bin_name(k, state.n_bins) for k in range(state.n_bins)],
        "sample": question.samples.get(me),
        "tip": question.tips.get(me),
        "private": question.private.get(me),
        "vote": question.latest.get(me),
    }
    if question.stage == "conferring":
        heard = (n for n in question.neighbours.get(me, []) if not state.students[n].removed)
        view["heard"] = Counter(question.private[neighbour] for neighbour in heard)
    if question.shown_truth is not None:
        view["truth"] = truth_in_words(question.shown_truth, state.n_bins)
    return view
