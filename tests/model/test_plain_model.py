"""The manual's forty-line model against ours."""

import numpy as np
import pytest
from manual import example
from scipy import stats

from elicit_weigh.model import simulate


@pytest.mark.parametrize(("conformity", "other"), [(0, 0.9), (0.9, 0)])
def test_the_plain_model_agrees_in_distribution(conformity, other):
    names = {}
    exec(example("extending.md", "plain_model.py"), names)
    competencies = [0.3, 0.45, 0.5, 0.7, 0.9]
    plain = names["PlainModel"](competencies, 10, conformity, rng=1)
    theirs = np.round([(plain.step(), plain.kl)[1] for _ in range(6000)], 9)

    def agreement(conformity):
        talk = {"network": "complete", "talk_rounds": 1, "conformity": conformity}
        rows = simulate(30_000, 1, competencies=competencies, n_bins=10, **talk)
        return stats.ks_2samp(theirs, rows["kl_optimal"][1::2].round(9)).pvalue

    assert agreement(conformity) > 0.01 > agreement(other)
