from math import log

import numpy as np
import pytest
from rooms import new_room, play

from elicit_weigh.model import pool_survey
from elicit_weigh.model.reading.tables import Upload
from elicit_weigh.runs.room.export import file_content, file_names
from elicit_weigh.runs.room.likeness import panel_like
from elicit_weigh.runs.room.review import TOO_FEW, Review
from elicit_weigh.runs.room.tally import OPTIMAL, UNIFORM, pool_question, standings


def answers(votes, second=None, questions=7):
    """The three answers after some questions whose truth is in bin 5."""
    room = new_room(len(votes), truths=[0.55] * questions)
    for _ in range(questions):
        play(room, votes, second)
    return [finding.answer for finding in Review(room).findings()]


def test_weights_come_from_earlier_private_votes_only():
    room = new_room(3, truths=[0.62, None, 0.17])
    play(room, [6, 3, None], second=[3, 6, 6])
    play(room, [1, 1, 1])
    play(room, [8, 1, 4])
    first, _, last = (pool_question(room, question) for question in room.questions)
    assert first.weights[OPTIMAL] == pytest.approx([1 / 3] * 3)
    # The class was right half of the time, so the competencies are 2/3, 1/3 and 1/2.
    weights = [log(18), log(4.5), log(9)]
    lower = np.average([0.8, 0.1, 0.4], weights=weights)
    assert last.pools[:, OPTIMAL, 0] == pytest.approx([lower, lower + 0.1])
    assert [record[:2] for record in standings(room).values()] == [(1, 2), (1, 2), (0, 1)]


def test_one_vote_is_every_pool_and_no_vote_is_not_scored():
    room = new_room(2, truths=[0.62, 0.3])
    play(room, [None, 2])
    play(room, [])
    assert pool_question(room, room.questions[0]).pools[..., 0].tolist() == [[0.2] * 4, [0.3] * 4]
    assert len(Review(room).scores) == 4


def test_a_few_questions_are_called_too_few_however_they_went():
    assert answers([5, 5, 0], [5, 5, 5], questions=4) == [TOO_FEW] * 3


def test_weighting_is_said_to_help_only_where_it_did():
    assert answers([5, 5, 0])[0].startswith("Yes")
    assert answers([4, 5, 6])[0].startswith("Not clearly")
    assert answers([5, 5, 5], [0, 9, 6])[0].startswith("Not clearly")
    assert answers([5, 0, 0], [3, 6, 6])[0].startswith("No,")


@pytest.mark.parametrize(
    ("second", "answer"),
    [
        (None, "Not tried"),
        ([1, 2, 3], "Not clearly"),
        ([2, 2, 2], "It raised agreement"),
        ([5, 4, 3], "Yes"),
        ([0, 0, 0], "No,"),
        ([0, 1, 5], "More people were right"),
    ],
)
def test_conferring_is_told_apart_from_mere_agreement(second, answer):
    assert answers([1, 2, 3], second)[1].startswith(answer)


def test_broken_assumptions_are_named():
    assert "near the truth" in answers([4, 5, 6])[2]
    assert "cannot confirm" in answers([0, 5, 9])[2]
    room = new_room(simulated=5)
    play(room, source="shared")
    assert "the same balls" in Review(room).findings()[2].answer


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
    private, final, key = (Upload(name, file_content(room, name)) for name in file_names(room))
    survey = pool_survey(private, key, n_bins)
    hits = {room.students[number].name: record.hits for number, record in standings(room).items()}
    assert survey.experts.set_index("expert")["hits"].to_dict() == pytest.approx(hits)
    ours = [pool_question(room, question).pools[:, UNIFORM, 0] for question in room.questions]
    theirs = pool_survey(final, key, n_bins, "linear", "uniform").pooled[["lower", "upper"]]
    assert theirs.to_numpy() == pytest.approx(np.array(ours))
    assert b'"=' not in private.content
    assert b",=" not in private.content
