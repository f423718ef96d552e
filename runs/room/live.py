"""What every request shares: the running room, limits on size and rate, and safe headers."""

import asyncio
import contextlib
import time
from collections import Counter
from collections.abc import Callable, Hashable

from starlette.exceptions import HTTPException
from starlette.requests import Request

from elicit_weigh.runs.room.room import Room
from elicit_weigh.runs.room.state import Ballot

HEARTBEAT = 8  # seconds; a phone that hears nothing for much longer knows that it is cut off
HEADERS = [
    ("Content-Security-Policy", "default-src 'self'; img-src data:; frame-ancestors 'none'"),
    ("X-Content-Type-Options", "nosniff"),
    ("Referrer-Policy", "no-referrer"),
    ("Cache-Control", "no-store"),
]
WINDOW = 10  # seconds


class Live:
    """Only the event loop touches the room, so each request sees and leaves it whole."""

    def __init__(self, room: Room, addresses: Callable[[], list[str]]) -> None:
        self.room, self._addresses = room, addresses
        self._news = asyncio.Event()
        self._ballots: list[Ballot] = []

    def addresses(self) -> list[str]:
        """Where students can find the room. The teacher's choice is first, while it is there."""
        return sorted(self._addresses(), key=lambda address: address != self.room.address)

    async def vote(self, ballot: Ballot) -> None:
        """Votes that arrive together share one write, so a slow disk makes no long queue."""
        if not self._ballots:
            self._saving = asyncio.create_task(self._save_votes())
        self._ballots.append(ballot)
        if refusal := (await self._saving).get(ballot):
            raise ValueError(refusal)

    async def _save_votes(self) -> dict[Ballot, str]:
        ballots, self._ballots = self._ballots, []
        return self.room.vote(ballots)

    def announce(self) -> None:
        """Tell every waiting phone that the class has moved on."""
        self._news.set()
        self._news = asyncio.Event()

    async def news(self) -> None:
        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout(HEARTBEAT):
                await self._news.wait()


class RateLimit:
    """So many requests from each sender in each window."""

    def __init__(self, most: int) -> None:
        self._most, self._window, self._counts = most, 0.0, Counter[Hashable]()

    def check(self, sender: Hashable) -> None:
        if (window := time.monotonic() // WINDOW) != self._window:
            self._window, self._counts = window, Counter()
        self._counts[sender] += 1
        if self._counts[sender] > self._most:
            raise HTTPException(429, "Too many requests at once. Wait a few seconds.")


async def read_body(request: Request, most_bytes: int = 1000) -> bytes:
    body = b""
    async for part in request.stream():
        body += part
        if len(body) > most_bytes:
            raise HTTPException(413, f"That is larger than the limit of {most_bytes // 1000:,} KB.")
    return body


def address_of(request: Request) -> str:
    return request.client.host if request.client else ""
