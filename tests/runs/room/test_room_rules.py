from collections import Counter
from itertools import combinations, product

import numpy as np
import pytest
from rooms import cast, new_room, play, vote

from elicit_weigh.runs.room import room as rules
from elicit_weigh.runs.room.draws import GAMES, fill_urn, is_reliable, sources
from elicit_weigh.runs.room.state import Ballot
from elicit_weigh.runs.room.tally import standings


def test_a_vote_can_change_until_it_closes_and_counts_once():
    room = new_room(1)
    me = room.students[1]
    room.ask("equal")
    vote(room, me, 1, 1, 3, tap=1)
    vote(room, me, 1, 1, 7, tap=3)
    vote(room, me, 1, 1, 5, tap=2)  # held up on the way
    room.join("phone 0")
    room.advance()
    vote(room, me, 1, 1, 7, tap=3)  # sent again, since its receipt was lost
    with pytest.raises(ValueError, match="Too late"):
        vote(room, me, 1, 1, 2, tap=4)
    assert (room.question.private, len(room.students)) == ({1: 7}, 1)
    room.reopen()
    vote(room, me, 1, 1, 2, tap=4)
    assert room.question.private == {1: 2}


def test_a_late_vote_never_lands_in_another_round_or_question():
    room = new_room(2)
    room.ask("equal")
    cast(room, [1, 2])
    room.advance()
    room.confer("ring")
    for moves_on in (lambda: None, lambda: room.ask("equal")):
        moves_on()
        with pytest.raises(ValueError, match="Too late"):
            vote(room, room.students[1], 1, 1, 5, tap=9)


def test_votes_that_arrive_together_are_judged_one_by_one():
    room = new_room(2)
    room.ask("equal")
    good = [Ballot("phone 0", 1, 1, 7, tap=2), Ballot("phone 0", 1, 1, 3, tap=1)]
    bad = [Ballot("phone 1", 1, 1, 10, tap=1), Ballot("stranger", 1, 1, 3, tap=1)]
    assert set(room.vote(bad + good)) == set(bad)
    assert room.question.private == {1: 7}


def test_nothing_takes_effect_that_was_not_saved():
    def full_disk(events):
        raise OSError

    room = new_room(1)
    room.ask("equal")
    room._save = full_disk
    with pytest.raises(OSError):  # noqa: PT011
        cast(room, [4])
    assert room.question.private == {}


def test_a_locked_room_lets_in_only_those_with_a_seat():
    room = new_room(1)
    room.set(locked=True)
    with pytest.raises(ValueError, match="locked"):
        room.join("stranger")
    room.take_seat("new phone", " ".join(room.students[1].key.lower()))
    assert room.phones == {"phone 0": 1, "new phone": 1}


def test_a_seat_that_is_left_for_another_goes_only_if_it_never_voted():
    room = new_room(3)
    room.ask("equal")
    cast(room, [None, None, 4])
    for phone in ("phone 0", "phone 1", "phone 2"):
        room.take_seat(phone, room.students[1].key)
    assert [student.number for student in room.present] == [1, 3]


def test_nobody_can_take_a_simulated_students_seat():
    with pytest.raises(ValueError, match="No seat"):
        new_room(simulated=2).take_seat("phone", "-")


def test_joining_has_limits(monkeypatch):
    monkeypatch.setattr(rules, "MOST_STUDENTS", 2)
    room = new_room(1)
    with pytest.raises(ValueError, match="at most 24"):
        room.join("a", "x" * 25)
    room.join("a", " Zoë\n\u202eB ")
    assert room.students[2].name == "Student 2 (Zoë B)"
    with pytest.raises(ValueError, match="full"):
        room.join("b")


def test_a_removed_student_counts_nowhere_until_put_back():
    room = new_room(3, truths=[0.62])
    play(room, [6, 6, 0])
    before = standings(room)
    room.remove(3)
    assert [standing.weight for standing in standings(room).values()] == [1, 1]
    room.ask("equal")
    with pytest.raises(ValueError, match="no longer"):
        cast(room, [None, None, 1])
    room.remove(3, removed=False)
    assert standings(room) == before


@pytest.mark.parametrize(
    ("source", "sizes"), [("unequal", {9: 20, 99: 10}), ("equal", {9: 30}), ("shared", {9: 30})]
)
def test_urn_samples_reach_latecomers_too(source, sizes):
    room = new_room(20)
    room.ask(source)
    for late in range(10):
        room.join(f"late {late}")
    samples = room.question.samples.values()
    assert Counter(size for _, size in samples) == sizes
    assert (len(set(samples)) == 1) == (source == "shared")


@pytest.mark.parametrize("source", ["shared", "informants"])
def test_a_question_can_be_asked_before_anyone_joins(source):
    room = new_room()
    room.ask(source)
    for late in range(9):
        room.join(f"late {late}")
    assert len(room.question.samples | room.question.tips) == 9
    assert len(set(room.question.samples.values())) == (source == "shared")


@pytest.mark.parametrize(
    ("source", "rates"), [("informants", [0.95, 0.15]), ("alike", [0.42, 0.42])]
)
def test_informants_are_as_good_as_the_manual_says(source, rates):
    room = new_room(simulated=90)
    for _ in range(40):
        room.ask(source)
    assert all(question.private == question.tips for question in room.questions)
    offsets = np.array(
        [[tip - int(10 * q.truth) for tip in q.tips.values()] for q in room.questions]
    )
    reliable = np.array([is_reliable(room, number) for number in room.students])
    observed = [(offsets[:, group] == 0).mean() for group in (reliable, ~reliable)]
    assert observed == pytest.approx(rates, abs=0.04)
    wrong = np.bincount(offsets.ravel() % 10)[1:]
    assert wrong / wrong.sum() == pytest.approx([1 / 9] * 9, abs=0.025)
    # One in each three, and not always the same one.
    assert (reliable.reshape(-1, 3).sum(axis=1) == 1).all()
    assert reliable.reshape(-1, 3).any(axis=0).all()


def test_larger_samples_make_students_really_more_competent():
    room = new_room(simulated=30)
    for _ in range(60):
        play(room, source="unequal")
    rates = {number: record.hits / 60 for number, record in standings(room).items()}
    large, small = ([r for n, r in rates.items() if (n % 3 == 0) == side] for side in (True, False))
    assert min(large) > max(small)


def test_no_truth_lies_on_the_edge_of_a_bin():
    rng = np.random.default_rng(1)
    for n_bins in range(2, 21):
        assert all(round(fill_urn(rng) * n_bins, 9) % 1 for _ in range(50))
    assert all(round(truth * 10, 9) % 1 for truth in GAMES.values())


def test_the_games_answers_agree_with_playing_them():
    rng, n = np.random.default_rng(1), 40_000
    dice, days = rng.integers(1, 7, (n, 10)), rng.integers(365, size=(n, 50))
    hands = rng.random((n, 52)).argsort()[:, :5]
    suits, aces = hands % 4, hands < 4

    def kinds(rows):
        return 1 + (np.diff(np.sort(rows)) > 0).sum(axis=1)

    played = [
        [a + b == 7 for a, b in product(range(1, 7), repeat=2)],
        kinds(days[:, :25]) < 25,
        aces.any(axis=1),
        (dice[:, :6] == 6).any(axis=1),
        [a % 4 == b % 4 for a, b in combinations(range(52), 2)],
        (days[:, :30] == 0).any(axis=1),
        kinds(dice[:, :3]) == 3,
        (suits == 0).any(axis=1),
        kinds(days) < 50,
        dice[:, 0] > dice[:, 1],
        kinds(suits) == 4,
        kinds(rng.integers(7, size=(n, 6))) < 6,
        kinds(dice[:, :6]) == 6,
        kinds(suits[:, :3] % 2) == 2,
        (dice == 6).any(axis=1),
    ]
    assert list(GAMES.values()) == pytest.approx([np.mean(won) for won in played], abs=0.007)


def test_a_deck_runs_out_and_the_urn_does_not():
    room = new_room(truths=[0.3])
    for source in ["own", *["games"] * len(GAMES)]:
        room.ask(source)
    assert len({question.text for question in room.questions}) == len(GAMES) + 1
    assert list(sources(room)) == ["informants", "alike", "unequal", "equal", "shared"]


@pytest.mark.parametrize("network", rules.NETWORKS)
@pytest.mark.parametrize("voters", [2, 3, 12])
def test_every_network_seats_just_those_who_voted(network, voters):
    room = new_room(voters + 1, truths=[0.5])
    play(room, [4] * voters, second=[], network=network)
    neighbours = room.question.neighbours
    assert set(neighbours) == set(range(1, voters + 1)) >= set().union(*neighbours.values())
    if network == "leader":
        assert sorted(map(len, neighbours.values())) == [0] + [1] * (voters - 1)


def test_one_voter_cannot_confer():
    with pytest.raises(ValueError, match="two votes"):
        play(new_room(2, truths=[0.5]), [4], second=[])


def test_repeated_questions_and_those_of_emoji_are_all_asked():
    room, game = new_room(), next(iter(GAMES))
    deck = [("Heads?", 1), ("🎲🎲?", 0.2), ("Heads?", 0), ("🌧?", None), (game, 0.5)]
    room.ask("games")
    room.load("mine.csv", deck)
    while "own" in sources(room):
        room.ask("own")
    assert [(question.text, question.truth) for question in room.questions[1:]] == deck


def test_loading_a_mended_file_mends_the_truth_and_says_so():
    room = new_room(2)
    room.load("mine.csv", [("Again?", 0.1), ("Again?", 0.26)])
    play(room, [1, 1])
    play(room, [6, 2])
    said = room.load("mine.csv", [("Again?", 0.1), ("Again?", 0.62)])
    assert [standing.hits for standing in standings(room).values()] == [2, 1]
    assert ("Loaded" in said, "question 1" in said, "question 2" in said) == (False, False, True)
    assert "1 question to ask" in room.load("mine.csv", [("Again?", 0.1), ("New?", None)])
