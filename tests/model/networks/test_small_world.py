"""A crowded small world is drawn another way, by the same rules."""

import networkx as nx
import numpy as np
import pytest

from elicit_weigh.model.networks import small_world


@pytest.mark.parametrize(("n", "degree"), [(200, 6), (120, 108), (100, 96)])
def test_other_settings_give_the_graph_of_networkx(n, degree):
    expected = nx.watts_strogatz_graph(n, degree, 0.1, seed=3)
    assert list(small_world(n, degree, 0.1, 3).edges) == list(expected.edges)


def test_a_crowded_one_is_distributed_like_that_of_networkx():
    def traits(graph):
        assert (graph.size(), nx.number_of_selfloops(graph)) == (104 * 48, 0)
        gaps = [min(abs(u - v), 104 - abs(u - v)) for u, v in nx.non_edges(graph)]
        return np.mean(gaps), np.std([degree for _, degree in graph.degree])

    ours = np.array([traits(small_world(104, 96, 0.1, seed)) for seed in range(30)])
    theirs = np.array([traits(nx.watts_strogatz_graph(104, 96, 0.1, seed)) for seed in range(30)])
    error = np.sqrt((ours.var(axis=0) + theirs.var(axis=0)) / 30)
    assert (abs(ours.mean(axis=0) - theirs.mean(axis=0)) < 4 * error).all()
