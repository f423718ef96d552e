"""All that a room leaves to chance: urns, samples, seats, and simulated students' votes."""

import math

import numpy as np

from elicit_weigh.model.aggregation.bins import Bins
from elicit_weigh.model.networks.seating import build_graph
from elicit_weigh.model.streams import stream
from elicit_weigh.runs.room.questions import (
    LARGE_SAMPLE,
    SMALL_SAMPLE,
    URN_QUESTION,
    URNS,
    unasked,
)
from elicit_weigh.runs.room.state import Event, Sample, State, Votes, voted

DEGREE, REWIRING = 4, 0.1
COPYING = 0.5  # the chance that a simulated student takes a neighbour's vote


def next_question(state: State, source: str, rng: np.random.Generator) -> list[Event]:
    is_urn, bins = source in URNS, Bins(state.n_bins)
    text, truth = (URN_QUESTION, fill_urn(rng)) if is_urn else unasked(state, source)[0]
    # Simulated students treat any question as an urn, and vote for their sample's share.
    share = rng.random() if truth is None else truth
    samples = {number: _sample(source, share, number, rng) for number in state.students}
    if source == "shared":
        samples = dict.fromkeys(samples, samples[1])
    return [
        ("asked", {"source": source, "text": text, "truth": truth}),
        *(_drew(number, sample) for number, sample in samples.items() if is_urn),
        *(voted(n, bins.index(samples[n].red / samples[n].size)) for n in state.simulated),
    ]


def late_sample(state: State, number: int, rng: np.random.Generator) -> list[Event]:
    """For someone who joins after an urn was filled."""
    question = state.questions[-1] if state.questions else None
    if question is None or question.truth is None or question.source not in URNS:
        return []
    if question.source == "shared" and question.samples:
        return [_drew(number, question.samples[1])]
    return [_drew(number, _sample(question.source, question.truth, number, rng))]


def seating(state: State, votes: Votes, network: str, rng: np.random.Generator) -> list[Event]:
    """Seat those who voted on a network, where the simulated ones vote again at once."""
    # A student's lot never changes, so neither do the seats while the same people vote.
    lots = stream(state.seed, "placement").random(len(state.students) + 1)
    seats = sorted(votes, key=lambda number: lots[number])
    graph = build_graph(network, len(seats), DEGREE, REWIRING, state.seed)
    neighbours = {seats[node]: [seats[other] for other in graph[node]] for node in graph}
    events: list[Event] = [("conferred", {"network": network, "neighbours": [*neighbours.items()]})]
    for number in sorted(votes.keys() & state.simulated):
        copies = neighbours[number] and rng.random() < COPYING
        events.append(voted(number, votes[rng.choice(neighbours[number]) if copies else number]))
    return events


def fill_urn(rng: np.random.Generator) -> float:
    """The share of red in 1,000 balls. It is never round, as the ends of bins and pools are."""
    return int(rng.choice([red for red in range(1000) if math.gcd(red, 1000) == 1])) / 1000


def _sample(source: str, share: float, number: int, rng: np.random.Generator) -> Sample:
    """Each ball is put back. The same students always get the large samples."""
    favoured = source not in ("equal", "shared") and number % 3 == 0
    size = LARGE_SAMPLE if favoured else SMALL_SAMPLE
    return Sample(int(rng.binomial(size, share)), size)


def _drew(student: int, sample: Sample) -> Event:
    return "drew", {"student": student, "red": sample.red, "size": sample.size}
