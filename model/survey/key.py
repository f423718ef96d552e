"""The key, and the folds that keep a question's truth away from its own pool."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from elicit_weigh.agents.arrays import Floats, Ints
from elicit_weigh.model.aggregation.answers import Answers

FEWEST_FOLDS, MOST_FOLDS = 5, 20
AFFORDABLE_ANSWERS = 2_000_000  # to learn from, over all folds


@dataclass
class Key:
    """Questions whose truth is known, with the answers to them. It may be empty."""

    answers: Answers
    truths: Floats

    @property
    def outcomes(self) -> bool:
        """Whether the truths say what happened, 0 or 1, and not how likely it was."""
        return len(self.truths) > 0 and bool(np.isin(self.truths, (0, 1)).all())


def folds(answers: Answers, truths: Floats) -> Iterator[tuple[Key, Ints]]:
    """Pairs of a key to learn from and the questions to pool with it.

    Key questions are dealt into folds, and each fold learns from the others. The last pair is the
    whole key, for the open questions.
    """
    known = np.flatnonzero(~np.isnan(truths))
    affordable = np.clip(AFFORDABLE_ANSWERS // len(answers.best), FEWEST_FOLDS, MOST_FOLDS)
    count = min(len(known), affordable)
    dealt = sorted(known, key=answers.questions.__getitem__)  # so that row order plays no part
    for fold in range(count):
        held_out = np.sort(dealt[fold::count])
        others = np.setdiff1d(known, held_out)
        yield Key(answers.about(others), truths[others]), held_out
    yield Key(answers.about(known), truths[known]), np.flatnonzero(np.isnan(truths))
