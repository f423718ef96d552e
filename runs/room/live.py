"""A running room: what the phones' and the teacher's requests share."""

import asyncio
import contextlib
from collections.abc import Callable

from elicit_weigh.runs.room.room import Room
from elicit_weigh.runs.room.state import Ballot
from elicit_weigh.runs.room.tally import Standing, standings

HEARTBEAT = 8  # seconds; a phone that hears nothing for much longer knows that it is cut off


class Live:
    """Only the event loop touches the room, so each request sees and leaves it whole."""

    def __init__(self, room: Room, students_address: Callable[[], str]) -> None:
        self.room, self.students_address = room, students_address
        self._news = asyncio.Event()
        self._standings: dict[int, Standing] = {}
        self._ballots: list[Ballot] = []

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
        self._standings = {}
        self._news.set()
        self._news = asyncio.Event()

    async def news(self) -> None:
        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout(HEARTBEAT):
                await self._news.wait()

    def standing(self, number: int) -> Standing | None:
        """Worked out once for the whole class. Someone who has joined since has no record."""
        self._standings = self._standings or standings(self.room)
        return self._standings.get(number)
