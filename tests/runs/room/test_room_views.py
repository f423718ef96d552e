import html
import re

import pytest
from rooms import cast, new_room, play

from elicit_weigh.runs.room.likeness import lab_query
from elicit_weigh.runs.room.phones import own_results, phone_view
from elicit_weigh.runs.room.state import Sample
from elicit_weigh.runs.room.teacher import Projector
from elicit_weigh.visualization.setting import from_link

STAGES = ["voting", "closed", "conferring", "closed", "votes", "pools", "truth"]


def phone(room, number=1):
    return phone_view(room, room.students[number], own_results(room)[number])


def projector(room):
    return "".join(Projector(room).view(["http://127.0.0.1/"])["parts"].values())


def stages_that_show(change, look, source="unequal"):
    """The stages at which a change to the room makes any difference to a view."""
    room, showing = new_room(12), []
    play(room, [3] * 12, source=source)
    room.ask(source)
    cast(room, [3] * 12)
    steps = [room.advance, lambda: room.confer("ring"), *[room.advance] * 4, lambda: None]
    for stage, step in zip(STAGES, steps, strict=True):
        question = room.question
        assert question.stage == stage
        before, kept = look(room), dict(vars(question))
        vars(question).update(change(question))
        showing += [stage] * (look(room) != before)
        vars(question).update(kept)
        step()
    return showing


def other_truth(question):
    return {"truth": 0.35 if question.truth > 0.5 else 0.85}


def other_samples(question):
    return {"samples": dict.fromkeys(question.samples, Sample(0, 1)) | {1: question.samples[1]}}


def other_votes(question, spared=()):
    return {"private": {who: 3 if who in (1, *spared) else 9 for who in question.private}}


def test_a_phone_learns_nothing_before_its_time():
    assert stages_that_show(other_truth, phone) == ["truth"]
    assert stages_that_show(other_samples, phone) == []
    # At the truth, the class's hit rate may move a weight.
    assert set(stages_that_show(other_votes, phone)) - {"truth"} == {"conferring"}
    strangers = stages_that_show(lambda q: other_votes(q, q.neighbours.get(1, ())), phone)
    assert set(strangers) <= {"truth"}


def test_an_informant_is_private_and_its_worth_is_secret():
    def other_tips(question):
        return {"tips": dict.fromkeys(question.tips, 0) | {1: question.tips[1]}}

    assert stages_that_show(other_tips, phone, "informants") == []
    assert stages_that_show(other_tips, projector, "informants") == []
    room = new_room(3)
    room.ask("informants")
    seen = phone(room)
    assert seen["tip"] == room.question.tips[1]
    for room.seed in range(9):  # the seed decides whose is reliable
        assert phone(room) == seen


def test_the_projector_reveals_one_thing_at_a_time():
    assert stages_that_show(other_truth, projector) == ["truth"]
    assert stages_that_show(other_samples, projector) == []
    assert stages_that_show(other_votes, projector) == ["votes", "pools", "truth"]


def test_no_view_holds_the_secret_or_anothers_key():
    room = new_room(2)
    play(room, [1, 2], source="equal")
    seen = projector(room) + str(phone(room))
    assert room.secret not in seen
    assert room.students[2].key not in seen


@pytest.mark.parametrize("votes", [[], [4], [0, 0], [0, 9]])
@pytest.mark.parametrize("truth", [None, 0, 0.62, 1])
@pytest.mark.parametrize("n_bins", [10, 20])
def test_every_screen_copes_with_few_votes_and_odd_truths(votes, truth, n_bins):
    room = new_room(2, n_bins=n_bins, truths=[truth])
    room.ask("own")
    cast(room, votes)
    for step in [*[room.advance] * 4, lambda: room.set(finished=True)]:
        step()
        assert not re.search(r"\b(nan|inf|None)\b", projector(room))
    if votes and truth is not None:
        assert from_link(lab_query(room))[0]["n_experts"] == len(votes)
    else:
        assert "Nothing to score" in projector(room)


def test_removing_every_voter_leaves_a_screen():
    room = new_room(3, truths=[0.62])
    play(room, [1, 2], second=[1, 1, 5])
    for number in (1, 2, 3):
        room.remove(number)
        assert ("Nobody voted" in projector(room)) == (number == 3)


def test_each_phone_has_its_own_distance_beside_the_averages():
    room = new_room(5, truths=[0.55])
    play(room, [5, 2, 8, 9])
    own = [phone(room, number).get("distance") for number in room.students]
    assert own == ["0.0 points", "30.0 points", "30.0 points", "40.0 points", None]
    assert [phone(room, number)["right"] for number in (1, 2)] == [1, 0]
    average = phone(room)["average"]
    assert re.findall(r"\d[\d.]*", average) == ["10.0", "3", "4"]
    assert average in html.unescape(projector(room))


@pytest.mark.parametrize(("truth", "marked"), [(1, False), (0.95, True)])
def test_no_picture_calls_a_right_yes_wrong(truth, marked):
    room = new_room(3, truths=[truth])
    play(room, [7, 7, 7], second=[])
    assert ("wrong" in projector(room)) == marked


def test_the_picture_keeps_a_truth_inside_its_bin_too():
    room = new_room(1, truths=[0.4996])
    play(room, [1])
    assert set(re.findall(r"truth (?:is )?([\d.]+)%", projector(room))) == {"49.96"}


def test_the_summary_gives_points_and_counts():
    room = new_room(2, truths=[0.62, 0.62])
    play(room, [6, 6])
    play(room, [0, 0])
    assert projector(room).count("<td>∞</td>") == 4
    room.set(finished=True)
    assert "<th>uniform</th><td>30.0 points</td><td>1 of 2</td>" in projector(room)


def test_the_lab_takes_a_class_too_large_for_its_complete_network():
    room = new_room(simulated=330)
    play(room, second=[], source="equal")
    assert from_link(lab_query(room))[0]["network"] == "random"
