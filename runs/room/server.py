"""Starting a room, or resuming it, and serving it until Ctrl-C."""

import contextlib
import socket
import sys
import threading
import webbrowser
from pathlib import Path

from pydantic import ValidationError
from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Mount
from starlette.staticfiles import StaticFiles

from elicit_weigh.model.phrases import listed
from elicit_weigh.model.reading.files import load
from elicit_weigh.model.reading.lookups import read_questions
from elicit_weigh.runs.room.addresses import (
    EVERYWHERE,
    LOOPBACK,
    check_public,
    reachable_hosts,
    who_can_reach,
)
from elicit_weigh.runs.room.live import HEADERS, Live
from elicit_weigh.runs.room.phones import STATIC, Phones
from elicit_weigh.runs.room.room import MOST_STUDENTS, Room
from elicit_weigh.runs.room.state import Deck
from elicit_weigh.runs.room.store import open_room
from elicit_weigh.runs.room.teacher import Teacher
from elicit_weigh.runs.server import Server, listen, web_address

DEFAULT_BINS = 10


def _prepare(room: Room, folder: Path, n_bins: int | None, simulated: int | None) -> str:
    """Begin a new room, or check that a saved one is what was asked for. Says which it was."""
    if not room.events:
        room.begin(DEFAULT_BINS if n_bins is None else n_bins, simulated or 0)
        return f"This is a new room, saved in {folder}. The same command resumes it."
    saved = {"--n-bins": room.n_bins, "--simulated": len(room.simulated)}
    for (flag, had), asked in zip(saved.items(), (n_bins, simulated), strict=True):
        if asked not in (None, had):
            raise ValueError(
                f"the room in {folder} has {flag} {had}: keep that to resume it, or give --out "
                "another folder"
            )
    buttons = "Finish and then New room" if room.question else "New room"
    return (
        f"Resumed the room of {room.date} from {folder} (students: {len(room.present)}, "
        f"questions: {len(room.questions)}). For a new class, choose {buttons}."
    )


def _offer(room: Room, name: str, deck: Deck) -> str:
    """The same command resumes a room, so an unchanged file does not undo a later upload."""
    if deck != [tuple(entry) for entry in room.started_with]:
        return room.load(name, deck, started_with=deck)
    return f"{name} is unchanged, so the room keeps the questions that were loaded last."


def serve_room(
    folder: Path,
    host: str,
    port: int,
    open_browser: bool,
    public_url: str | None,
    questions: Path | None,
    n_bins: int | None,
    simulated: int | None,
) -> None:
    audience, public = who_can_reach(host), public_url and check_public(public_url)
    deck = read_questions(load(questions)) if questions else []
    with open_room(folder) as room, _listen(host, port, room.port) as listener:
        opening = _prepare(room, folder, n_bins, simulated)
        port = listener.getsockname()[1]
        room.set(port=port)
        if questions:
            opening += " " + _offer(room, questions.name, deck)

        def addresses() -> list[str]:  # asked afresh, since laptops change network
            return [public] if public else [web_address(h, port) for h in reachable_hosts(host)]

        live = Live(room, addresses)
        first, *others = (address + room.code for address in live.addresses())
        here = web_address(LOOPBACK if host == EVERYWHERE else host, port)
        teachers = f"{here}teacher#{room.secret}"
        print(f"Students: {first}\nTeacher:  {teachers} (keep this link to yourself)")
        if others:
            print(
                f"If phones cannot reach it, choose another address on your page: {listed(others)}"
            )
        print(f"{audience}\n{opening} Ctrl-C stops it.", flush=True)
        if open_browser:
            threading.Thread(target=webbrowser.open, args=(teachers,), daemon=True).start()
        _allow_many_connections()
        with contextlib.suppress(KeyboardInterrupt):
            _Server(live, listener).run([listener])
    print(f"Stopped. The room is saved in {folder}.")


class _Server(Server):
    def __init__(self, live: Live, listener: socket.socket) -> None:
        routes = [
            Mount("/static", StaticFiles(directory=STATIC)),
            *Teacher(live).routes,
            *Phones(live).routes,
        ]
        handlers = dict.fromkeys((HTTPException, ValueError, OSError, ClientDisconnect), _refuse)
        super().__init__(
            Starlette(routes=routes, exception_handlers=handlers),
            listener,
            log_level="error",
            headers=HEADERS,
            ws="none",
            timeout_keep_alive=60,
            timeout_graceful_shutdown=3,
        )
        self._live = live

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        self._live.announce()  # waiting phones would hold it up
        await super().shutdown(sockets)


async def _refuse(request: Request, error: Exception) -> Response:
    if isinstance(error, HTTPException):
        return JSONResponse({"error": error.detail}, error.status_code)
    if isinstance(error, ValidationError):
        return JSONResponse({"error": "That request made no sense. Reload the page."}, 400)
    return JSONResponse({"error": str(error)}, 503 if isinstance(error, OSError) else 400)


def _listen(host: str, port: int, last_port: int) -> socket.socket:
    """Where any port will do, take the last one again, so that phones find the room."""
    with contextlib.suppress(ValueError):
        return listen(host, port or last_port)
    return listen(host, port)


def _allow_many_connections() -> None:
    """A phone holds two or more, and macOS starts a program with a limit of 256."""
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        wanted = max(soft, 8 * MOST_STUDENTS)
        allowed = wanted if hard == resource.RLIM_INFINITY else min(wanted, hard)
        resource.setrlimit(resource.RLIMIT_NOFILE, (allowed, hard))
