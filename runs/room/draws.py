"""Where questions come from, and all that a room leaves to chance."""

from collections import defaultdict
from math import comb, gcd, perm

import numpy as np

from elicit_weigh.model.aggregation.bins import Bins
from elicit_weigh.model.networks import build_graph
from elicit_weigh.model.streams import stream
from elicit_weigh.runs.room.state import Deck, Event, Question, Sample, State, Votes, voted

INFORMANTS = {"informants": "Informants: a third are reliable", "alike": "Informants: all alike"}
RELIABLE, ABOVE_CHANCE = 0.95, 0.05  # how often informants are right: a third, and the rest
# With ten bins, neither size can give a share that lies between two bins.
SMALL_SAMPLE, LARGE_SAMPLE = 9, 99
URNS = {
    "unequal": f"Urn: a third see {LARGE_SAMPLE} balls, the rest {SMALL_SAMPLE}",
    "equal": f"Urn: each sees their own {SMALL_SAMPLE} balls",
    "shared": f"Urn: all see the same {SMALL_SAMPLE} balls",
}
ENDLESS = INFORMANTS | URNS
URN_QUESTION = "A new urn holds red and blue balls. What share of them is red?"
DEGREE, REWIRING = 4, 0.1
COPYING = 0.5  # the chance that a simulated student takes a neighbour's vote


def _shared_birthday(people: int) -> float:
    return 1 - perm(365, people) / 365**people  # type: ignore[no-any-return]


GAMES = {
    "Roll two dice. How likely is a sum of 7?": 6 / 36,
    "How likely is it that some two of 25 people share a birthday?": _shared_birthday(25),
    "Deal five cards from a pack of 52. How likely is at least one ace?": (
        1 - comb(48, 5) / comb(52, 5)
    ),
    "Roll a die six times. How likely is at least one six?": 1 - (5 / 6) ** 6,
    "Deal two cards from a pack of 52. How likely are they to share a suit?": 12 / 51,
    "How likely is it that one or more of 30 people have their birthday today?": (
        1 - (364 / 365) ** 30
    ),
    "Roll three dice. How likely are three different numbers?": perm(6, 3) / 6**3,
    "Deal five cards from a pack of 52. How likely is at least one heart?": (
        1 - comb(39, 5) / comb(52, 5)
    ),
    "How likely is it that some two of 50 people share a birthday?": _shared_birthday(50),
    "Roll two dice. How likely is the first to beat the second?": 15 / 36,
    "Deal five cards from a pack of 52. How likely is it that all four suits appear?": (
        4 * comb(13, 2) * 13**3 / comb(52, 5)
    ),
    "How likely is it that some two of 6 people were born on the same weekday?": (
        1 - perm(7, 6) / 7**6
    ),
    "Roll six dice. How likely is each number to appear once?": perm(6, 6) / 6**6,
    "Deal three cards from a pack of 52. How likely is it that both colours appear?": (
        1 - 2 * comb(26, 3) / comb(52, 3)
    ),
    "Roll a die ten times. How likely is at least one six?": 1 - (5 / 6) ** 10,
}


def as_asked(state: State, source: str, deck: Deck) -> list[Question | None]:
    """For each entry of a deck, the question that it became. A text may come several times."""
    asked = defaultdict(list)
    for question in state.questions:
        asked[question.source, question.text].append(question)
    return [asked[source, text].pop(0) if asked[source, text] else None for text, _ in deck]


def unasked(state: State, source: str) -> Deck:
    """What is left of the `games` or the teacher's `own`, with each truth."""
    deck: Deck = state.own_questions if source == "own" else list(GAMES.items())
    entries = zip(deck, as_asked(state, source, deck), strict=True)
    return [entry for entry, question in entries if question is None]


def sources(state: State) -> dict[str, str]:
    """The kinds of question that can come next, with their names."""
    decks = {"own": "Your own questions", "games": "Dice, cards and birthdays"}
    left = {source: len(unasked(state, source)) for source in decks}
    return ENDLESS | {s: f"{name} ({left[s]} left)" for s, name in decks.items() if left[s]}


def next_question(state: State, source: str, rng: np.random.Generator) -> list[Event]:
    text, truth = (URN_QUESTION, fill_urn(rng)) if source in ENDLESS else unasked(state, source)[0]
    events: list[Event] = [("asked", {"source": source, "text": text, "truth": truth})]
    # Simulated students go by their clue. Where a question gives none, they treat it as an urn.
    share = rng.random() if truth is None else truth
    common = _sample(share, SMALL_SAMPLE, rng) if source == "shared" else None
    for number, student in state.students.items():
        clue, suggested = _clue(state, source, share, number, common, rng)
        if source in ENDLESS:
            events.append(clue)
        if student.simulated:
            events.append(voted(number, suggested))
    return events


def late_clue(state: State, number: int, rng: np.random.Generator) -> list[Event]:
    """For someone who joins after an urn was filled."""
    question = state.questions[-1] if state.questions else None
    if question is None or question.truth is None or question.source not in ENDLESS:
        return []
    common = next(iter(question.samples.values()), None) if question.source == "shared" else None
    return [_clue(state, question.source, question.truth, number, common, rng)[0]]


def is_reliable(state: State, number: int) -> bool:
    """One in each three to join, by lot, so that a student's number gives nothing away."""
    three, place = divmod(number - 1, 3)
    return place == int(3 * stream(state.seed, "informants", three).random())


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
    return int(rng.choice([red for red in range(1000) if gcd(red, 1000) == 1])) / 1000


def _clue(
    state: State,
    source: str,
    share: float,
    number: int,
    common: Sample | None,
    rng: np.random.Generator,
) -> tuple[Event, int]:
    """What one student gets to see, and the bin that it suggests."""
    bins = Bins(state.n_bins)
    if source in INFORMANTS:
        named = bins.index(share)
        if rng.random() >= _competency(state, source, number):  # any wrong bin is as likely
            named = (named + int(rng.integers(1, len(bins)))) % len(bins)
        return ("told", {"student": number, "bin": named}), named
    favoured = source not in ("equal", "shared") and number % 3 == 0
    red, size = common or _sample(share, LARGE_SAMPLE if favoured else SMALL_SAMPLE, rng)
    return ("drew", {"student": number, "red": red, "size": size}), bins.index(red / size)


def _competency(state: State, source: str, number: int) -> float:
    """Informants who are alike are as good as the others on average."""
    poor = 1 / state.n_bins + ABOVE_CHANCE
    if source == "alike":
        return (RELIABLE + 2 * poor) / 3
    return RELIABLE if is_reliable(state, number) else poor


def _sample(share: float, size: int, rng: np.random.Generator) -> Sample:
    """Each ball is put back."""
    return Sample(int(rng.binomial(size, share)), size)
