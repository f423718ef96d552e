"""The yardsticks and the product do the same job."""

import networkx as nx
import numpy as np
import pytest
from baselines import SCHEMES, PlainMesaModel, numpy_script

from elicit_weigh.model import simulate

COLUMNS = [f"kl_{scheme}" for scheme in SCHEMES]


def assert_agree(theirs, ours):
    """Panel means, as (panel, scheme), within four standard errors."""
    noise = np.sqrt((np.var(theirs, axis=0) + np.var(ours, axis=0)) / len(ours))
    assert (noise < 0.003).all()
    assert (np.abs(np.mean(theirs, axis=0) - np.mean(ours, axis=0)) < 4 * noise).all()


def test_mean_kl_agrees_with_the_numpy_script():
    theirs = [numpy_script(1000, seed=seed).mean(axis=0) for seed in range(60)]
    assert_agree(theirs, [simulate(1000, seed)[COLUMNS].mean() for seed in range(60)])


@pytest.mark.parametrize("talk_rounds", [0, 1])
def test_mean_kl_agrees_with_the_plain_mesa_model(talk_rounds):
    graph, theirs, ours = nx.watts_strogatz_graph(200, 6, 0.1, seed=1), [], []
    for seed in range(30):
        model = PlainMesaModel(graph=graph, talk_rounds=talk_rounds, rng=seed)
        for _ in range(200 * (talk_rounds + 1)):
            model.step()
        theirs.append(model.datacollector.get_model_vars_dataframe().mean())
        ours.append(simulate(200, seed, network=graph, talk_rounds=talk_rounds)[COLUMNS].mean())
    assert_agree(theirs, ours)
