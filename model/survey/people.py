"""The table of experts: each one's record, weight and ranges."""

import numpy as np
import pandas as pd

from elicit_weigh.agents.arrays import Floats
from elicit_weigh.model.aggregation.answers import Answers
from elicit_weigh.model.survey.key import Key
from elicit_weigh.model.survey.learner import Choice, Learner


def experts_table(
    given: Answers, learner: Learner, used: Choice, compared: Choice | None
) -> pd.DataFrame:
    """The weights are those on an open question that everybody answers."""
    n = len(given.experts)
    everybody = Answers(
        given.experts, [""], np.arange(n), np.zeros(n, int), np.zeros((2, n)), np.zeros(n), []
    )
    people = pd.DataFrame({"expert": given.experts, "n_answers": given.by_expert().astype(int)})
    return people.join(learner.votes.table()).assign(
        weight=learner.weights(everybody, used),
        weight_if_weighted=learner.weights(everybody, compared) if compared else np.nan,
        mean_width=_mean_over_ranges(given, given.widths),
        coverage=_mean_over_ranges(learner.key.answers, covers_truth(learner.key)),
    )


def without_names(experts: pd.DataFrame) -> pd.DataFrame:
    """Sorted anew, since the alphabet would give names away."""
    experts = experts.sort_values(list(experts.columns[1:]), ignore_index=True)
    return experts.assign(expert=[f"Expert {number + 1}" for number in range(len(experts))])


def covers_truth(key: Key) -> Floats:
    """1 for each key answer that holds the truth. An outcome cannot say whether a range did."""
    (lower, upper), truths = key.answers.ends, key.truths[key.answers.question]
    return np.where(key.outcomes, np.nan, (lower <= truths) & (truths <= upper))


def _mean_over_ranges(answers: Answers, values: Floats) -> "pd.Series[float]":
    ranges = answers.widths > 0
    return pd.Series(values[ranges]).groupby(answers.expert[ranges]).mean()
