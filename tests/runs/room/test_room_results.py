import io
import re
from math import log

import numpy as np
import pandas as pd
import pytest
from rooms import cast, new_room, play

from elicit_weigh.model import pool_survey
from elicit_weigh.model.reading.files import Upload
from elicit_weigh.runs.room.export import downloads, file_content
from elicit_weigh.runs.room.likeness import panel_like
from elicit_weigh.runs.room.review import Review, conferring, judge, truth_in_words
from elicit_weigh.runs.room.tally import OPTIMAL, UNIFORM, Outcome, standings
from elicit_weigh.runs.room.teacher import Projector


def review(votes, second=None, questions=7, truth=0.55):
    """After some questions that all went alike."""
    room = new_room(len(votes), truths=[truth] * questions)
    for _ in range(questions):
        play(room, votes, second)
    return Review(room)


def answer_to(topic, found):
    """What the summary answers under the heading that has this word."""
    found.state.set(finished=True)
    screen = Projector(found.state).view([""])["parts"]["screen"]
    return re.search(rf"{topic}[^<]*</h3><h2>\s*([^<]*)", screen)[1]


def numbers(words):
    return [float(number) for number in re.findall(r"\d+(?:\.\d+)?", words)]


def test_weights_come_from_earlier_private_votes_only():
    room = new_room(3, truths=[0.62, None, 0.17])
    play(room, [6, 3, None], second=[3, 6, 6])
    play(room, [1, 1, 1])
    play(room, [8, 1, 4])
    first, _, last = (Outcome(room, question) for question in room.questions)
    assert first.weights[OPTIMAL] == pytest.approx([1 / 3] * 3)
    # The class was right half of the time, so the competencies are 2/3, 1/3 and 1/2.
    weights = [log(18), log(4.5), log(9)]
    lower = np.average([0.8, 0.1, 0.4], weights=weights)
    assert last.pools[:, OPTIMAL] == pytest.approx([lower, lower + 0.1])
    assert [record[:2] for record in standings(room).values()] == [(1, 2), (1, 2), (0, 1)]


def test_one_vote_is_every_pool_and_no_vote_is_not_scored():
    room = new_room(2, truths=[0.62, 0.3])
    play(room, [None, 2])
    play(room, [])
    assert Outcome(room, room.questions[0]).pools.tolist() == [[0.2] * 4, [0.3] * 4]
    assert len(Review(room).questions) == 1


def test_a_few_questions_are_called_too_few_and_the_rest_are_asked_for():
    early = review([5, 5, 0], [5, 5, 5], questions=3)
    assert {early.popularity, early.weighting, early.conferring} == {(None, 2)}
    assert review([5, 5, 0], questions=5).weighting.sign is not None


def test_the_questions_that_are_asked_for_do_settle_it():
    gains = np.array([10, 10, 10, 0, -10])
    # Their mean is 4 and their variance 64, so t passes 2.10 on the 19th.
    assert judge(gains) == (0, 19 - 5)
    assert [judge(np.tile(gains, repeats)).sign for repeats in (3, 4)] == [0, 1]
    assert judge(0 * gains) == (0, None)


def test_the_average_is_compared_with_each_student_on_their_own_questions():
    room = new_room(4, truths=[0.55, 0.55])
    play(room, [5, 2, 8, 9])  # the average is 10 points away, and they are 0, 30, 30 and 40
    play(room, [7, 7, 7, None])  # all are 20 points away
    found = Review(room)
    assert numbers(found.beaten) == [3, 4]
    assert [found.distances[UNIFORM], found.single] == pytest.approx([0.15, 0.225])
    assert numbers(review([3, 3]).beaten) == [0, 2, 2]  # both tie


@pytest.mark.parametrize(
    ("votes", "truth", "distance", "sign", "inward"),
    [
        ([9, 9, 0, 6], 0.95, 0, 1, True),
        ([9, 9, 6], 0.75, 0.2, -1, False),
        ([2, 2, 5, 5], 0.55, 0.15, 0, True),
    ],
)
def test_the_most_popular_bin_against_the_average(votes, truth, distance, sign, inward):
    found = review(votes, truth=truth)
    assert found.popular == pytest.approx(distance)
    assert (found.popularity.sign, found.outcomes[0].inward) == (sign, inward)


def test_weighting_is_said_to_help_only_where_it_did():
    assert review([5, 5, 0]).weighting.sign == 1
    assert review([4, 5, 6]).weighting.sign == 0
    assert review([5, 5, 5], [0, 9, 6]).weighting.sign == 0
    assert review([5, 0, 0], [3, 6, 6]).weighting.sign == -1


def test_weights_find_the_reliable_informants_and_point_nobody_out():
    rooms = new_room(simulated=24), new_room(simulated=6)
    for room in rooms * 8:
        play(room, source="informants")
    best = sorted(standing.weight for standing in standings(rooms[0]).values())[-8:]
    shares = [Review(room).reliable_weight for room in rooms]
    assert shares == [pytest.approx(sum(best) / 24), None]


@pytest.mark.parametrize(
    ("second", "answer"),
    [
        (None, "Not tried"),
        ([1, 2, 3], "Not clearly"),
        ([2, 2, 2], "More agreed"),
        ([5, 4, 3], "Yes"),
        ([0, 0, 0], "No,"),
        ([0, 1, 5], "More were right"),
    ],
)
def test_conferring_is_told_apart_from_mere_agreement(second, answer):
    assert answer_to("conferring", review([1, 2, 3], second)).startswith(answer)


def test_a_vote_cast_only_while_conferring_gives_one_distance_and_no_effect():
    room = new_room(3, truths=[0.75])
    play(room, [1, 2, None], second=[None, None, 7])
    shown = Outcome(room, room.question).average
    assert [*conferring(room, room.question).distance, shown] == pytest.approx([1.1 / 3] * 3)


def test_a_yes_or_no_goes_by_the_side_of_50_as_in_pool():
    room = new_room(4, truths=[1] * 6 + [0])
    for _ in range(6):
        play(room, [7, 7, 9, 4])
    assert [standing.hits for standing in standings(room).values()] == [6, 6, 6, 0]
    assert [own.weight for own in standings(room).values()] == pytest.approx([4 / 3] * 3 + [0])
    play(room, [4, 5, 9, 0], second=[4, 4, 4, 0])
    assert conferring(room, room.question).right.tolist() == [0.5, 1]
    assert all(outcome.hits[UNIFORM] for outcome in Review(room).outcomes)
    assert panel_like(Review(room))["n_bins"] == 2
    private, key = (Upload(name, file_content(room, name)) for name in ("answers.csv", "key.csv"))
    theirs = pool_survey(private, key).experts.sort_values("expert")["competency"]
    assert [own.competency for own in standings(room).values()] == pytest.approx(theirs.tolist())


def test_another_kind_of_question_leaves_a_yes_right():
    room = new_room(2, n_bins=5, truths=[1, 0.7])
    play(room, [3, 2])
    play(room, [4, 3])
    assert [standing.hits for standing in standings(room).values()] == [1, 1.5]


@pytest.mark.parametrize(
    ("truth", "said"), [(0.4996, [49.96, 40, 50]), (0.5, [50, 50, 60]), (0.0002, [0.02, 0, 10])]
)
def test_a_truth_reads_as_inside_its_bin(truth, said):
    assert numbers(truth_in_words(truth, 10)) == said


def test_the_pools_and_weights_that_were_shown_can_be_downloaded():
    room = new_room(2, truths=[0.62, 0.17, 0.5, 0.5])
    play(room, [6, 3])
    play(room, [1, 4])
    for steps in (3, 2):  # as far as the pools, and then only as far as the votes
        room.ask("own")
        cast(room, [0, 0])
        for _ in range(steps):
            room.advance()
    pools, weights = (
        pd.read_csv(io.BytesIO(file_content(room, name))) for name in ("pools.csv", "weights.csv")
    )
    share = log(18) / (log(18) + log(4.5))  # the competencies are 2/3 and 1/3
    assert weights["optimal"][:4].tolist() == pytest.approx([0.5, 0.5, share, 1 - share])
    optimal, gap = pools.query("scheme == 'optimal'"), 0.3 * (1 - share)
    assert optimal["lower"].tolist() == pytest.approx([0.45, 0.1 + gap, 0])
    assert optimal["distance"].tolist() == pytest.approx([0.15, gap, np.nan], nan_ok=True)
    assert optimal["truth"].tolist() == pytest.approx([0.62, 0.17, np.nan], nan_ok=True)


def test_broken_assumptions_are_named():
    near = review([4, 5, 6])
    assert (near.wrong, near.near, near.near_if_even) == pytest.approx((14, 14, 14 * 2 / 9))
    assert "near the truth" in answer_to("assumptions", near)
    assert "cannot confirm" in answer_to("assumptions", review([0, 5, 9]))
    room = new_room(simulated=5)
    play(room, source="shared")
    assert "the same balls" in answer_to("assumptions", Review(room))


def test_even_errors_are_seldom_called_near():
    rng, claims = np.random.default_rng(1), 0
    for _ in range(100):
        room = new_room(6, truths=[0.55] * 5)
        for _ in range(5):
            play(
                room, np.where(rng.random(6) < 0.5, 5, (6 + rng.integers(9, size=6)) % 10).tolist()
            )
        claims += Review(room).errors_are_near
    assert claims <= 3


def test_the_simulated_panel_recovers_what_a_class_was_like():
    rng = np.random.default_rng(1)
    room, competencies = new_room(200, truths=[0.55] * 20), np.repeat([0.2, 0.6], 100)
    for _ in range(20):
        wrong = (6 + rng.integers(9, size=200)) % 10
        votes = np.where(rng.random(200) < competencies, 5, wrong)
        second = np.where(rng.random(200) < 0.3, rng.choice(votes, 200), votes)
        play(room, votes.tolist(), second.tolist(), network="ring")
    setting = panel_like(Review(room))
    assert (setting["n_experts"], setting["errors"], setting["network"]) == (200, "uniform", "ring")
    estimates = [setting[name] for name in ("mean_competency", "competency_spread", "conformity")]
    assert estimates == pytest.approx([0.4, 0.2 / (0.3 * 0.6) ** 0.5, 0.3], abs=0.04)


def test_a_shared_sample_becomes_misleading_evidence():
    room = new_room(simulated=6)
    for _ in range(10):
        play(room, source="shared")
    setting = panel_like(Review(room))
    assert setting["misleading"] == (10 - standings(room)[1].hits) / 10 > 0
    assert setting["mean_competency"] == 1


@pytest.mark.parametrize("n_bins", [2, 3, 7, 10, 20])
def test_pool_reads_the_downloads_and_agrees_with_the_room(n_bins):
    room = new_room(simulated=4, n_bins=n_bins)
    room.set(own_questions=[('=1+1, "Zoë"; or not?', None)])
    for phone in ("a", "b"):
        room.join(phone, "=Sum(A1)")
    for source in ("unequal", "unequal", "games", "own"):
        play(room, [None] * 4 + [0, 1], second=[], source=source)
    private, final, key, *_ = (
        Upload(name, file_content(room, name)) for name in list(downloads(room))
    )
    survey = pool_survey(private, key, n_bins)
    hits = {room.students[number].name: record.hits for number, record in standings(room).items()}
    assert survey.experts.set_index("expert")["hits"].to_dict() == pytest.approx(hits)
    ours = [Outcome(room, question).pools[:, UNIFORM] for question in room.questions]
    theirs = pool_survey(final, key, n_bins, "linear", "uniform").pooled[["lower", "upper"]]
    assert theirs.to_numpy() == pytest.approx(np.array(ours))
    assert b'"=' not in private.content
    assert b",=" not in private.content
