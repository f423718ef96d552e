"""Networks from files."""

import os
import warnings
from functools import partial
from numbers import Real
from pathlib import Path
from typing import Any

import networkx as nx
import numpy as np
import pandas as pd

from elicit_weigh.model.networks import check_edges
from elicit_weigh.model.phrases import counted, listed
from elicit_weigh.model.reading.cures import Doubt, Unclear
from elicit_weigh.model.reading.files import Upload, load
from elicit_weigh.model.reading.graph_formats import format_of, read_format
from elicit_weigh.model.reading.headings import heading_key
from elicit_weigh.model.reading.network_layout import find_layout
from elicit_weigh.model.reading.network_table import read_network_table
from elicit_weigh.model.reading.network_ties import TieList, ties_in
from elicit_weigh.model.reading.numbers import read_number
from elicit_weigh.model.reading.sheet import SKIP
from elicit_weigh.model.reading.source import (
    WORDS,
    Choice,
    Source,
    cure,
    find_source,
    with_corrections,
)

BOOKKEEPING = ("id", "key", "label", "name", "directed")


def read_network(source: str | os.PathLike[str], folder: Path = Path()) -> nx.Graph:
    """Read an edge list, matrix or nomination list, or GraphML, GEXF, GML or Pajek.

    `source` is a path from `folder`, and may end in corrections, as "class.csv#likes" does.
    The graph's attribute "reading" says how the file was understood.
    """
    path, corrections = find_source(source, folder) or Source(folder / source)
    file, choice = load(path), Choice.parse(corrections)
    try:
        with warnings.catch_warnings(action="ignore"):
            if name := format_of(file):
                ties = _ties_in_format(file, name, choice)
            else:
                ties = ties_in(find_layout(read_network_table(file, choice), choice), choice)
    except Unclear as error:
        raise ValueError(error.worded(partial(with_corrections, os.fspath(source)))) from None
    graph = _graph_of(ties, choice)
    graph.name = file.name + corrections
    return graph


def _graph_of(ties: TieList, choice: Choice) -> nx.Graph:
    """Repeated ties add up, and a weight of 0 is no tie."""
    ends = ties.ends[:, ::-1] if "reversed" in choice.words else ties.ends
    two_way, weights = np.asarray(ties.two_way | ("undirected" in choice.words)), ties.weights
    graph = nx.Graph() if two_way.all() else nx.DiGraph()
    if graph.is_directed():
        back = two_way & (ends[:, 0] != ends[:, 1])
        ends, weights = np.vstack([ends, ends[back, ::-1]]), np.append(weights, weights[back])
    else:
        ends = np.sort(ends)
    table = pd.DataFrame(ends, columns=["source", "target"]).assign(weight=weights)[weights > 0]
    table = table.groupby(["source", "target"], sort=False, as_index=False).sum()
    check_edges(len(table))
    names = np.fromiter(ties.people, object)
    graph.add_nodes_from(ties.people.items())
    graph.add_weighted_edges_from(
        zip(names[table["source"]], names[table["target"]], table["weight"].tolist(), strict=True)
    )
    turned = ", with every tie then reversed" if "reversed" in choice.words else ""
    graph.graph["reading"] = " ".join([f"{ties.how}{turned}.", *ties.notes]).removesuffix(".")
    return graph


def _ties_in_format(file: Upload, name: str, choice: Choice) -> TieList:
    if choice.layout or choice.header is not None or choice.listener or choice.heard:
        raise ValueError(f"{file.name} states its own layout: leave that correction out")
    graph, notes = read_format(file, name), []
    if groups := [node for node in graph.graph.get("groups", []) if node in graph]:
        before = graph.number_of_edges()
        graph.remove_nodes_from(groups)
        lost = counted(before - graph.number_of_edges(), "tie")
        notes.append(f"Left out, as not people: {counted(len(groups), 'group')}, with {lost}.")

    edges = list(graph.edges(data=True))
    defaults = graph.graph.get("edge_default", {})
    attributes = [_by_key(defaults) | _by_key(edge) for *_, edge in edges]
    numeric = {key for edge in attributes for key, value in edge.items() if isinstance(value, Real)}
    spare = sorted(numeric - {*BOOKKEEPING})
    usual = ["weight", "value"] if name == "GML" else ["weight"]
    key = _attribute_of_ties(file, attributes, usual, spare, choice)
    blank = float(not key or key in usual)
    weights = np.array([_number(edge.get(key or "#", blank)) for edge in attributes])
    if (bad := ~((weights >= 0) & (weights < np.inf))).any():
        count = f"{counted(int(bad.sum()), 'tie')} whose weight is no number of 0 or more"
        if "skip-bad-cells" not in choice.words:
            cures = [SKIP, cure("To count every tie as 1", "unweighted")]
            raise Unclear([Doubt(f"{file.name} has {count}.", cures[: 1 if choice.columns else 2])])
        weights[bad] = 0
        notes.append(f"Skipped {count}.")
    if unused := [other for other in spare if other != key]:
        notes.append(f"Left out, as not used for ties: {listed(unused)}.")

    places = {node: place for place, node in enumerate(graph)}
    ends = np.array([(places[u], places[v]) for u, v, _ in edges], np.int64).reshape(-1, 2)
    how = f"a {name} file"
    how += " in which each arrow's source listens to its target" if graph.is_directed() else ""
    how += f", weighted by {key}" if key else ""
    return TieList(dict(graph.nodes(data=True)), ends, weights, how, notes, not graph.is_directed())


def _attribute_of_ties(
    file: Upload, edges: list[dict[str, Any]], usual: list[str], spare: list[str], choice: Choice
) -> str | None:
    keys = {key for edge in edges for key in edge}
    if "unweighted" in choice.words:
        return None
    if choice.columns:
        if (chosen := heading_key(" ".join(choice.columns))) not in keys:
            advice = f"choose from {listed(spare)}" if spare else "leave it out"
            raise ValueError(f"{file.name} has no attribute {choice.columns[0]!r}: {advice}")
        return chosen
    key = next((key for key in usual if key in keys), None)
    # A 0 or a gap may mean "no tie", which would be lost if the attribute were left out.
    if not key and (marks := [name for name in spare if not all(e.get(name) for e in edges)]):
        # A final dot keeps an attribute's name from being taken for another correction.
        cures = [cure(f"If {name} does", name + "." * (name in WORDS)) for name in marks]
        cures.append(cure("If every listed pair is tied", "unweighted"))
        raise Unclear([Doubt(f"{file.name} does not say which attribute holds the ties.", cures)])
    return key


def _by_key(attributes: dict[str, Any]) -> dict[str, Any]:
    return {heading_key(name): value for name, value in attributes.items() if value != ""}


def _number(value: Any) -> float:
    return float(value) if isinstance(value, Real) else read_number(str(value).strip())
