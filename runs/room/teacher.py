"""What only the holder of the secret link can see and do."""

import secrets
from collections.abc import Awaitable, Callable

from pydantic import BaseModel
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import HTMLResponse, JSONResponse, Response
from starlette.routing import Route

from elicit_weigh.model.checks import as_number, check_choice
from elicit_weigh.model.reading.files import Upload
from elicit_weigh.model.reading.lookups import MOST_BYTES, read_questions
from elicit_weigh.runs.room.addresses import THIS_COMPUTER
from elicit_weigh.runs.room.export import file_content
from elicit_weigh.runs.room.lab import Lab, lab_query
from elicit_weigh.runs.room.live import Live, address_of, read_body
from elicit_weigh.runs.room.projector import PAGE, Projector
from elicit_weigh.runs.room.room import Room
from elicit_weigh.visualization.pictures.svg import CSS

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
