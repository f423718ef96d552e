"""All that one phone is ever sent. Whatever is not put in here cannot leak to a student."""

from collections import Counter
from pathlib import Path
from typing import Any

from elicit_weigh.model.aggregation.bins import Bins
from elicit_weigh.model.phrases import bin_name, probability
from elicit_weigh.runs.room.state import Question, State, Student
from elicit_weigh.runs.room.tally import Standing

STATIC = Path(__file__).with_name("static")
PAGE = (STATIC / "phone.html").read_text(encoding="utf-8")


def phone_view(state: State, student: Student, standing: Standing | None) -> dict[str, Any]:
    view: dict[str, Any] = {
        "code": state.code,
        "version": state.events,
        "step": state.step,
        "name": student.name,
        "key": student.key,
        "tap": student.last_tap,
        "simulated": len(state.simulated),
    }
    if student.removed:
        return view | {"stage": "removed"}
    if standing and standing.attempts:
        view["standing"] = standing._asdict()
    if state.question is None:
        return view | {"stage": "finished" if state.finished else "lobby"}
    return view | _question(state, state.question, student.number)


def _question(state: State, question: Question, me: int) -> dict[str, Any]:
    view: dict[str, Any] = {
        "stage": question.stage,
        "question": question.number,
        "round": question.round,
        "text": question.text,
        "bins": [bin_name(k, state.n_bins) for k in range(state.n_bins)],
        "sample": question.samples.get(me),
        "private": question.private.get(me),
        "vote": question.latest.get(me),
    }
    if question.stage == "conferring":
        heard = (n for n in question.neighbours.get(me, []) if not state.students[n].removed)
        view["heard"] = Counter(question.private[neighbour] for neighbour in heard)
    if question.stage == "truth" and question.truth is not None:
        view["truth"] = probability(question.truth)
        view["true_bin"] = Bins(state.n_bins).index(question.truth)
    return view
