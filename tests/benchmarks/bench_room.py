"""The live room with 500 phones, all on loopback. Each also waits for news, as the page does."""

import asyncio
import json
import re
import resource
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pandas as pd
from browsing import chromium
from measure import duration, row, target
from rooms import Client, new_room, play, serving_room

from elicit_weigh.agents.arrays import TIE
from elicit_weigh.runs.room.review import Review
from elicit_weigh.runs.room.store import open_room
from elicit_weigh.runs.room.tally import OPTIMAL, UNIFORM

PHONES, EARLIER_QUESTIONS = 500, 10
REHEARSALS = range(5000, 5400)  # their seeds
# Notes when the projector first shows each count.
WATCH = """() => {
  window.shownAt = {};
  const note = () => shownAt[document.querySelector('.count b')?.textContent ?? 0] ??= Date.now();
  new MutationObserver(note).observe(document.querySelector('main'), {childList: true});
}"""


class Connection:
    """Bare HTTP, so that the phones leave the processor to the room."""

    @classmethod
    async def open(cls, port, number):
        self = cls()
        self.reader, self.writer = await asyncio.open_connection("127.0.0.1", port)
        self.headers = f"Host: 127.0.0.1\r\nCookie: elicit-weigh-phone={number}\r\n"
        return self

    async def send(self, path, facts=None):
        method, body = ("POST", json.dumps(facts)) if facts else ("GET", "")
        head = f"{method} /phone/{path} HTTP/1.1\r\n{self.headers}Content-Length: {len(body)}"
        self.writer.write(f"{head}\r\n\r\n{body}".encode())
        reply = await self.reader.readuntil(b"\r\n\r\n")
        assert reply.startswith(b"HTTP/1.1 200"), reply
        length = int(re.search(rb"content-length: (\d+)", reply)[1])
        return json.loads(await self.reader.readexactly(length))


async def phone(served, number, delay, everyone):
    """Join, and vote `delay` seconds after all have. Gives the tap's time and its receipt's."""
    port = int(served.address.rstrip("/").rpartition(":")[2])
    voting, listening = [await Connection.open(port, number) for _ in range(2)]
    view = await voting.send("view") or await voting.send("join", {"code": served.code})

    async def listen():
        for _ in range(10):
            await listening.send(f"view?step={view['step']}")

    listener = asyncio.create_task(listen())
    await everyone.wait()
    tapped = time.time() + delay
    await asyncio.sleep(delay)
    facts = {"question": view["question"], "round": 1, "bin": number % 10, "tap": view["tap"] + 1}
    assert (await voting.send("vote", facts))["vote"] == number % 10
    saved = time.time()
    await everyone.wait()
    listener.cancel()
    voting.writer.close()
    listening.writer.close()
    return tapped, saved


async def whole_class(served, seconds):
    everyone, delays = asyncio.Barrier(PHONES), np.random.default_rng(1).random(PHONES) * seconds
    phones = (phone(served, number, delay, everyone) for number, delay in enumerate(delays))
    return np.transpose(await asyncio.wait_for(asyncio.gather(*phones), 60))


def one_question(served, seconds):
    teacher = Client(served, served.secret)
    teacher.act("ask", "unequal")
    with ThreadPoolExecutor(1) as thread:  # Playwright has this thread's event loop
        return thread.submit(asyncio.run, whole_class(served, seconds)).result()


def slowest_step(served, *names):
    teacher, times = Client(served, served.secret), []
    for name in names:
        start = time.perf_counter()
        teacher.act(name)
        times.append(time.perf_counter() - start)
    return max(times)


def rehearse(sources, network=None):
    """The review of each of many classes of 25 simulated students."""
    for seed in REHEARSALS:
        room = new_room(simulated=25, rng=seed)
        for source in sources:
            play(room, second=[] if network else None, source=source, network=network)
        yield Review(room)


def rehearsals():
    """What the manual's four scripts tell a teacher to expect."""
    scripts = {
        "4 equal urns": (["equal"] * 4, None),
        "4 shared urns": (["shared"] * 4, None),
        "8 alike informants": (["alike"] * 8, None),
        "8 informants": (["informants"] * 8, None),
        "8 unequal urns": (["unequal"] * 8, None),
        "5 equal urns, with a leader": (["equal"] * 5, "leader"),
    }
    helped = {}
    for name, script in scripts.items():
        means = pd.DataFrame(map(figures, rehearse(*script))).mean().dropna()
        helped[name] = means["weighting helped"]
        row(f"Room, {len(REHEARSALS)} rehearsals of {name}", means.round(3).to_dict(), "", "")
    unlike, alike = helped["8 informants"], helped["8 alike informants"]
    target("Room: weighting clearly helps with informants", f"{unlike:.1%}", "75%", unlike >= 0.75)
    target("The same, if they are alike", f"{alike:.1%}", "5%", alike <= 0.05)


def figures(review):
    own = np.mean([list(outcome.own.values()) for outcome in review.outcomes], axis=0)
    beaten = own > review.distances[UNIFORM] + TIE
    found = {
        "one vote": review.single,
        "average": review.distances[UNIFORM],
        "optimal": review.distances[OPTIMAL],
        "popular": review.popular,
        "students beaten": beaten.sum(),
        "most beaten": beaten.mean() > 0.5,
        "erred inward": np.mean([outcome.inward for outcome in review.outcomes]),
        "popular won": review.popularity.sign == 1,
        "weighting helped": review.weighting.sign == 1,
        "weight of the reliable": review.reliable_weight or np.nan,
    }
    if review.talks:
        found["agreed before"], found["agreed after"] = review.talk.agreement
        found["average before"] = review.talk.distance[0]
        found["talk helped"] = review.conferring.sign == 1
    return found


def room_targets():
    rehearsals()
    _, most_files = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (min(4096, most_files), most_files))
    case, reveal = f"Room, {PHONES} phones", ["advance"] * 4
    with tempfile.TemporaryDirectory() as folder:
        with serving_room("--out", folder) as served, chromium() as browser:
            for _ in range(EARLIER_QUESTIONS):
                tapped, saved = one_question(served, 0)
                slowest_step(served, *reveal)
            whole = saved.max() - tapped.min()
            target(f"{case} tap in one instant: all saved", duration(whole), "5 s", whole < 5)
            slowest = slowest_step(served, "finish")
            target(
                f"{case}: results of {EARLIER_QUESTIONS} questions",
                duration(slowest),
                "1 s",
                slowest < 1,
            )

            projector = browser.new_page()
            projector.goto(f"{served.address}teacher#{served.secret}")
            projector.wait_for_selector(".summary")
            projector.evaluate(WATCH)
            tapped, saved = one_question(served, 4.5)
            projector.wait_for_function(f"() => shownAt[{PHONES}]")
            shown = {int(n): at / 1000 for n, at in projector.evaluate("shownAt").items()}

        whole, wait = saved.max() - tapped.min(), np.quantile(saved - tapped, 0.95)
        target(f"{case} tap within 4.5 s: all saved", duration(whole), "5 s", whole < 5)
        target("The same: 95% acknowledged within", duration(wait), "250 ms", wait < 0.25)
        lag = max(
            min(at for count, at in shown.items() if count > place) - moment
            for place, moment in enumerate(np.sort(saved))
        )
        target("The same: the projector's longest lag", duration(lag), "1 s", lag < 1)
        with open_room(Path(folder)) as room:  # its server was killed
            votes = room.question.private
            kept = sorted(votes.values()) == sorted(number % 10 for number in range(PHONES))
        target("The same: votes on disk after a kill", len(votes), PHONES, kept)
