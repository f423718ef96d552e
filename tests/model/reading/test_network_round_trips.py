"""A small graph in any layout reads back the same, or is asked about; never differently."""

import random

import networkx as nx
import pytest
from network_samples import answers, ties

from elicit_weigh.model import read_network

GRAPHS = 40
NAMINGS = [
    ["Ann Lee", "Bo", "Zoë", "Di", "Ed", "Sum", "Gus"],
    list("1234567"),
    list("0123456"),
    [f"id{number}" for number in range(1, 8)],
    ["Teacher", *"123456"],
]


def draw(rng, weighted, fewest=2):
    people = rng.choice(NAMINGS)[: rng.randint(fewest, 7)]
    graph, density = nx.DiGraph(), rng.random()
    graph.add_nodes_from(rng.sample(people, len(people)) if rng.random() < 0.3 else people)
    weights = rng.choice([[1], [1, 2, 3], [0.5, 1, 2.5]]) if weighted else [1]
    for pair in ((u, v) for u in graph for v in graph):
        if pair == tuple(people[:2]) or rng.random() < (0.05 if pair[0] == pair[1] else density):
            graph.add_edge(*pair, weight=rng.choice(weights))
    return graph


def save(rows, path, rng):
    separator = rng.choice(",;\t")
    path.write_text("\n".join(separator.join(map(str, row)) for row in rows), encoding="utf-8")


def edge_list(path, rng):
    width = rng.choice([2, 3])
    graph = draw(rng, weighted=width == 3)
    graph.remove_nodes_from(list(nx.isolates(graph)))
    header = rng.choice([[], [["source", "target", "weight"]], [["giver", "taker", "hours"]]])
    rows = rng.sample(list(graph.edges(data="weight")), graph.size())
    save([row[:width] for row in header + rows], path, rng)
    return graph


def all_pairs(path, rng):
    graph = draw(rng, weighted=True)
    none, width = rng.choice([0, ""]), rng.choice([3, 4])
    weights = nx.get_edge_attributes(graph, "weight")
    rows = [[u, v, weights.get((u, v), none), rng.randint(0, 1)] for u in graph for v in graph]
    save([row[:width] for row in [["ego", "alter", "likes", "asks"], *rows]], path, rng)
    return graph


def matrix(path, rng):
    graph = draw(rng, weighted=True, fewest=3)  # two columns of numbers are an edge list
    top, side = rng.choice([(True, True), (True, True), (True, False), (False, True), (0, 0)])
    if not top and not side:
        graph = nx.relabel_nodes(graph, {name: str(k) for k, name in enumerate(graph, 1)})
    none = rng.choice([0, ""]) if top and side else 0
    weights = nx.get_edge_attributes(graph, "weight")
    rows = [[u] * side + [weights.get((u, v), none) for v in graph] for u in graph]
    save([[rng.choice(["", "name"])] * side + list(graph)] * top + rows, path, rng)
    return graph


def nominations(path, rng):
    graph = draw(rng, weighted=False)
    rows = [[person, *graph[person]] for person in graph]
    numbered = ["id", *(f"Friend{number}" for number in range(1, 8))]
    worded = ["who", "best", "next", "also", "too", "more", "further", "last"]
    width = max(map(len, rows))
    save(rng.choice([[], [numbered[:width]], [worded[:width]]]) + rows, path, rng)
    return graph


def graph_format(path, rng):
    graph = draw(rng, weighted=True)
    graph = graph if rng.random() < 0.5 else graph.to_undirected()
    rng.choice([nx.write_graphml, nx.write_gexf, nx.write_gml, nx.write_pajek])(graph, path)
    return graph


def outcomes(source, layout):
    """What a source gives or, if it is asked about, what the answers and the true layout do."""
    try:
        graph = read_network(source)
    except ValueError as error:
        tries = answers(error) + ([f"{source}{layout}"] if layout not in str(source) else [])
        return [None] + [outcome for answer in tries for outcome in outcomes(answer, layout)]
    return [(set(graph), ties(graph))]


@pytest.mark.parametrize(
    ("write", "layout", "most_asked"),
    [
        (edge_list, "#edges", 0.5),
        (all_pairs, "#likes", 1),
        (matrix, "#matrix", 0.8),
        (nominations, "#nominations", 0.9),
        (graph_format, "", 0),
    ],
)
def test_a_graph_reads_back_the_same_or_is_asked_about(tmp_path, write, layout, most_asked):
    path, asked = tmp_path / "network.txt", 0
    for seed in range(GRAPHS):
        graph = write(path, random.Random(seed))
        found = outcomes(path, layout)
        assert (set(graph), ties(graph)) in found, path.read_text(encoding="utf-8")
        asked += None in found
    assert asked <= most_asked * GRAPHS
