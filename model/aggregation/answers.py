"""Clean answers: what reading a file gives, and what pooling takes."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from elicit_weigh.agents.arrays import Floats, Ints, slices

# A rule takes memory by the answer, and a ballot by the question and bin.
BATCH_ANSWERS, BATCH_QUESTIONS = 50_000, 1000


@dataclass
class Answers:
    """One entry per answer, sorted by question and expert. A point has equal ends."""

    experts: list[str]
    questions: list[str]  # each has at least one answer
    expert: Ints
    question: Ints
    ends: Floats  # (lower and upper, answer)
    best: Floats  # each answer's single number: a stated best guess, or else the midpoint
    notes: list[str]

    def __post_init__(self) -> None:
        lower, upper = self.ends
        self.widths: Floats = upper - lower
        # How many answered each question, and where its answers begin.
        self.counts = np.bincount(self.question, minlength=len(self.questions))
        self.starts = self.question.searchsorted(np.arange(len(self.questions)))
        if not ((lower <= self.best) & (self.best <= upper)).all():
            raise ValueError("each answer's best guess must lie between its lower and upper end")
        if (np.diff(self.question) < 0).any() or not self.counts.all():
            raise ValueError("answers must be sorted by question, and each question needs one")

    def total(self, values: Floats) -> Floats:
        """Each question's sum of a value per answer."""
        return np.add.reduceat(values, self.starts)

    def mean(self, values: Floats) -> Floats:
        """Each question's mean of a value per answer."""
        return self.total(values) / self.counts

    def shares(self, weights: Floats) -> Floats:
        """Weights that sum to 1 on each question. Where nobody has any, all count equally."""
        weights = weights + (self.total(weights) == 0)[self.question]
        shares: Floats = weights / self.total(weights)[self.question]
        return shares

    def by_expert(self, values: Floats | None = None) -> Floats:
        """Each expert's sum of a value per answer, or their number of answers."""
        return np.bincount(self.expert, values, len(self.experts)).astype(float)

    def batches(self) -> Iterator[tuple[Ints, Ints]]:
        """Questions with equally many answers, and those answers' places in a `Profile`'s shape."""
        for count in np.unique(self.counts):
            alike = np.flatnonzero(self.counts == count)
            size = np.clip(BATCH_ANSWERS // count, 1, BATCH_QUESTIONS)
            for part in slices(len(alike), size):
                questions = alike[part]
                yield questions, self.starts[questions, None, None] + np.arange(count)

    def about(self, questions: Ints) -> "Answers":
        """The answers to some of the questions, which are listed in rising order."""
        kept = np.isin(self.question, questions)
        return Answers(
            self.experts,
            [self.questions[question] for question in questions],
            self.expert[kept],
            np.repeat(np.arange(len(questions)), self.counts[questions]),
            self.ends[:, kept],
            self.best[kept],
            self.notes,
        )
