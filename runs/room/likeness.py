"""The lab's link for a simulated panel like a class."""

from typing import Any

import numpy as np

from elicit_weigh.model.aggregation.bins import Bins
from elicit_weigh.runs.room.draws import DEGREE, REWIRING
from elicit_weigh.runs.room.review import Review
from elicit_weigh.runs.room.state import Question, State
from elicit_weigh.runs.room.tally import choices, record_of, scored
from elicit_weigh.visualization.setting import MOST_TIES, to_link


def lab_query(state: State) -> str:
    if not scored(state):
        raise ValueError("Reveal the truth of a question first.")
    setting = panel_like(Review(state))
    if setting.get("network") == "complete" and setting["n_experts"] ** 2 > 2 * MOST_TIES:
        setting["network"] = "random"  # to copy one of all is much like copying one of a few
    return to_link(setting, 1)


def panel_like(review: Review) -> dict[str, Any]:
    state, questions = review.state, review.questions
    sound = [q for q in questions if not _misled(q, Bins(state.n_bins))] or questions
    record = record_of(state, sound)
    voted, n_bins = record.attempts > 0, choices(state, questions)
    mean = record.hits.sum() / record.attempts.sum()
    setting = {
        "n_experts": int(np.count_nonzero(record_of(state, questions).attempts)),
        "n_bins": n_bins,
        "mean_competency": round(float(mean), 2),
        "competency_spread": round(_spread(record.hits[voted], record.attempts[voted], n_bins), 2),
        "misleading": round(1 - len(sound) / len(questions), 2),
        "errors": "near" if review.errors_are_near else "uniform",
        "knowledge": "learned",
    }
    if review.talks:
        setting |= {
            "network": [question.network for question in questions if question.network][-1],
            "degree": DEGREE,
            "rewiring": REWIRING,
            "talk_rounds": 1,
            "conformity": round(_conformity(review), 2),
        }
    return setting


def _misled(question: Question, bins: Bins) -> bool:
    """Whether everyone saw one sample, and it pointed to a wrong bin."""
    if question.source != "shared" or question.truth is None:
        return False
    red, size = next(iter(question.samples.values()))
    return bool(bins.index(red / size) != bins.index(question.truth))


def _spread(hits: Any, attempts: Any, n_bins: int) -> float:
    """As `draw_competencies` means it. Hit rates also differ by luck, which is taken out."""
    mean, pairs = hits.sum() / attempts.sum(), (attempts * (attempts - 1)).sum()
    low, high = (1 / n_bins, 1) if mean >= 1 / n_bins else (0, 1 / n_bins)
    most = (mean - low) * (high - mean)
    if not pairs or not most:
        return 0.0
    # Two of a student's votes are both right with the chance p², whatever the luck.
    variance = (hits * (hits - 1)).sum() / pairs - mean**2
    return float(np.clip(variance / most, 0, 0.9) ** 0.5)


def _conformity(review: Review) -> float:
    """To copy a neighbour changes a vote only where that neighbour disagrees."""
    changed = could_change = 0.0
    for question in review.questions:
        before, after = review.state.counted(question.private), question.final
        for who in before.keys() & question.neighbours.keys():
            if heard := [before[other] for other in question.neighbours[who] if other in before]:
                changed += after[who] != before[who]
                could_change += 1 - heard.count(before[who]) / len(heard)
    return min(changed / could_change, 1) if could_change else 0.0
