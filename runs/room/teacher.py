"""The teacher's page and its actions, which only the holder of the secret link can reach.

It is also what the class sees, so it shows nothing before its stage.
"""

import secrets
from collections.abc import Awaitable, Callable
from functools import lru_cache
from pathlib import Path
from typing import Any

import jinja2
import networkx as nx
import segno
from pydantic import BaseModel
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import HTMLResponse, JSONResponse, Response
from starlette.routing import Route

from elicit_weigh.model.aggregation.bins import Bins
from elicit_weigh.model.checks import as_number, check_choice
from elicit_weigh.model.networks import TOPOLOGIES
from elicit_weigh.model.phrases import counted, decimals_apart, points
from elicit_weigh.model.reading.files import Upload
from elicit_weigh.model.reading.lookups import MOST_BYTES, read_questions
from elicit_weigh.runs.room import review
from elicit_weigh.runs.room.addresses import THIS_COMPUTER
from elicit_weigh.runs.room.draws import sources
from elicit_weigh.runs.room.export import downloads, file_content
from elicit_weigh.runs.room.lab import Lab
from elicit_weigh.runs.room.likeness import lab_query
from elicit_weigh.runs.room.live import Live, address_of, read_body
from elicit_weigh.runs.room.phones import STATIC
from elicit_weigh.runs.room.room import NETWORKS, Room
from elicit_weigh.runs.room.state import Question, State
from elicit_weigh.runs.room.tally import DEFAULTS, OPTIMAL, UNIFORM, Outcome, scored
from elicit_weigh.visualization.pictures.network import network_picture
from elicit_weigh.visualization.pictures.stage import responsive_stage
from elicit_weigh.visualization.pictures.svg import CSS, Pool, Scene

Endpoint = Callable[[Request], Awaitable[Response]]

ACTIONS: dict[str, Callable[[Room, str], None]] = {
    "ask": Room.ask,
    "confer": Room.confer,
    "advance": lambda room, _: room.advance(),
    "reopen": lambda room, _: room.reopen(),
    "finish": lambda room, _: room.set(finished=True),
    "resume": lambda room, _: room.set(finished=False),
    "begin": lambda room, _: room.begin(room.n_bins, len(room.simulated)),
    "address": lambda room, address: room.set(address=address),
    "lock": lambda room, _: room.set(locked=True),
    "unlock": lambda room, _: room.set(locked=False),
    "remove": lambda room, student: room.remove(as_number(student)),
    "restore": lambda room, student: room.remove(as_number(student), removed=False),
}
PAGE = (STATIC / "teacher.html").read_text(encoding="utf-8")
TEMPLATES = jinja2.Environment(
    loader=jinja2.FileSystemLoader(Path(__file__).with_name("templates")),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
)
TEMPLATES.globals |= {"counted": counted, "points": points, "decimals_apart": decimals_apart}
TEMPLATES.globals |= {"schemes": DEFAULTS.schemes, "UNIFORM": UNIFORM, "OPTIMAL": OPTIMAL}
TEMPLATES.globals |= {"FEWEST": review.FEWEST, "MOST_MORE": review.MOST_MORE}
MOST_DRAWN = 150  # students; a larger network is a blur from the back of a hall


class Action(BaseModel):
    name: str
    value: str = ""
    step: int  # what the teacher was looking at


class Teacher:
    def __init__(self, live: Live) -> None:
        self.live, self.room = live, live.room
        self._projector, self._lab = Projector(live.room), Lab()
        guarded = [
            ("GET", "view", self.view),
            ("GET", "files/{name}", self.download),
            ("POST", "act", self.act),
            ("POST", "questions", self.upload),
            ("POST", "lab", self.lab),
        ]
        self.routes = [
            Route("/teacher", lambda _: HTMLResponse(PAGE)),
            Route("/pictures.css", lambda _: Response(CSS, media_type="text/css")),
        ] + [
            Route(f"/teacher/{path}", self._guard(endpoint), methods=[method])
            for method, path, endpoint in guarded
        ]

    def _guard(self, endpoint: Endpoint) -> Endpoint:
        async def guarded(request: Request) -> Response:
            shown = request.headers.get("Room-Secret", "")
            if not secrets.compare_digest(shown.encode(), self.room.secret.encode()):
                raise HTTPException(403, "Open the teacher's link that the terminal shows.")
            return await endpoint(request)

        return guarded

    async def view(self, request: Request) -> Response:
        return JSONResponse(self._projector.view(self.live.addresses()))

    async def act(self, request: Request) -> Response:
        action = Action.model_validate_json(await read_body(request))
        if action.step != self.room.step:  # or a repeated click would reveal too much
            raise HTTPException(409, "The room had already moved on, so nothing was done.")
        ACTIONS[check_choice("the action", action.name, ACTIONS)](self.room, action.value)
        self.live.announce()
        return await self.view(request)

    async def upload(self, request: Request) -> Response:
        name = request.query_params.get("name", "the file")
        file = Upload(name, await read_body(request, MOST_BYTES))
        outcome = self.room.load(name, await run_in_threadpool(read_questions, file))
        self.live.announce()
        return JSONResponse(outcome)

    async def download(self, request: Request) -> Response:
        return Response(file_content(self.room, request.path_params["name"]), media_type="text/csv")

    async def lab(self, request: Request) -> Response:
        query = lab_query(self.room)
        page_host = request.query_params.get("from", "").strip("[]")
        if page_host not in (*THIS_COMPUTER, address_of(request)):
            raise ValueError(
                "The lab opens only on the computer that runs the room. On any other, "
                f"run elicit-weigh app and add this to its address: ?{query}"
            )
        return JSONResponse(f"{await run_in_threadpool(self._lab.address)}?{query}")


class Projector:
    def __init__(self, state: State) -> None:
        self.state = state
        self._results_at = lru_cache(maxsize=1)(self._results)

    def view(self, addresses: list[str]) -> dict[str, Any]:
        """The page's parts as HTML, by the id of the element that each one fills."""
        state, question = self.state, self.state.question
        address, *others = addresses
        facts = self._results_at(state.code, state.step) | {
            "room": state,
            "question": question,
            "address": address.removeprefix("http://") + state.code,
            "others": others,
            "qr": _qr_code(address + state.code),
            "joined": len(state.present),
            "voted": len(state.counted(question.latest)) if question else 0,
            "votes": len(state.counted(question.final)) if question else 0,
            "sources": sources(state),
            "networks": {name: TOPOLOGIES[name].__doc__ for name in NETWORKS},
            "files": downloads(state),
        }
        names = ("top", "screen", "controls", "people", "files")
        parts = {name: TEMPLATES.get_template(f"{name}.html").render(facts) for name in names}
        return {"code": state.code, "version": state.events, "step": state.step, "parts": parts}

    def _results(self, code: str, step: int) -> dict[str, Any]:
        """These change only with the step, since votes are closed by the time that they show."""
        state, question = self.state, self.state.question
        if state.finished and scored(state):
            return {"review": review.Review(state)}
        if question and question.stage in ("votes", "pools", "truth"):
            return {"reveal": _reveal(state, question)}
        return {}


@lru_cache(maxsize=1)
def _qr_code(address: str) -> str:
    return segno.make_qr(address).svg_inline(omitsize=True, light="white", title="QR code to join")


def _reveal(state: State, question: Question) -> dict[str, Any]:
    truth, n_bins = question.shown_truth, state.n_bins
    words = "" if truth is None else review.truth_in_words(truth, n_bins)
    reveal: dict[str, Any] = {"pictures": [], "scored": None, "truth": words}
    if not state.counted(question.final):
        return reveal

    outcome = Outcome(state, question)
    if truth is not None:
        talk = question.network and review.conferring(state, question)
        reveal |= {"scored": outcome, "average": review.average_in_words(outcome), "talk": talk}
    drawn = map(Pool, *outcome.pools.tolist(), outcome.hits.tolist())
    pools = dict(zip(DEFAULTS.schemes, drawn, strict=True))
    shown = {} if question.stage == "votes" else pools
    # A yes or no has several right bins, so the pictures single out none.
    true_bin = None if truth is None or question.is_yes_or_no else Bins(n_bins).index(truth)
    scene = Scene(n_bins, outcome.votes, outcome.competencies, truth, true_bin, shown)
    networked = bool(question.network) and len(outcome.votes) <= MOST_DRAWN
    reveal["pictures"] = [responsive_stage(scene, beside_network=networked)]
    if networked:
        reveal["pictures"].append(network_picture(scene, _graph(question, outcome)))
    return reveal | {"learned_from": sum(q.number < question.number for q in scored(state))}


def _graph(question: Question, outcome: Outcome) -> nx.Graph:
    graph = nx.empty_graph(outcome.voters.tolist())
    ties = ((who, other) for who in graph for other in question.neighbours.get(who, []))
    graph.add_edges_from([(who, other) for who, other in ties if other in graph])
    return graph
