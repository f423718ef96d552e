"""Where questions come from: the urn game, games of chance, and the teacher's own."""

from math import comb, perm

from elicit_weigh.model.reading.tables import match_key
from elicit_weigh.runs.room.state import State

# With ten bins, neither size can give a share that lies between two bins.
SMALL_SAMPLE, LARGE_SAMPLE = 9, 99
URNS = {
    "unequal": f"Urn: a third see {LARGE_SAMPLE} balls, the rest {SMALL_SAMPLE}",
    "equal": f"Urn: each sees their own {SMALL_SAMPLE} balls",
    "shared": f"Urn: all see the same {SMALL_SAMPLE} balls",
}
URN_QUESTION = "A new urn holds red and blue balls. What share of them is red?"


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


def unasked(state: State, source: str) -> list[tuple[str, float | None]]:
    """What is left of the `games` or the teacher's `own`, with each truth."""
    asked = {match_key(question.text) for question in state.questions}
    deck = state.own_questions if source == "own" else GAMES.items()
    return [(text, truth) for text, truth in deck if match_key(text) not in asked]


def sources(state: State) -> dict[str, str]:
    """The kinds of question that can come next, with their names."""
    decks = {"own": "Your own questions", "games": "Dice, cards and birthdays"}
    left = {source: len(unasked(state, source)) for source in decks}
    return URNS | {s: f"{name} ({left[s]} left)" for s, name in decks.items() if left[s]}
