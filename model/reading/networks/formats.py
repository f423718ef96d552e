"""Files in a graph format: which format it is, and which attribute holds the ties."""

import math
import re
from numbers import Real
from typing import Any

import numpy as np

from elicit_weigh.model.checks import refusal
from elicit_weigh.model.networks.topologies import check_edges
from elicit_weigh.model.phrases import counted, listed
from elicit_weigh.model.reading.networks.choice import WORDS, Choice
from elicit_weigh.model.reading.networks.readers import READERS
from elicit_weigh.model.reading.networks.ties import FoundTies
from elicit_weigh.model.reading.tables import Upload, heading_key

SIGNS = {
    "GraphML": r"<graphml\b",
    "GEXF": r"<gexf\b",
    "Pajek": r"^[ \t]*\*vertices\b",
    "GML": r"\bgraph\s*\[\s",
}
SUFFIXES = {"graphml": "GraphML", "xml": "GraphML", "gexf": "GEXF", "gml": "GML"}
BOOKKEEPING = ("id", "key", "label", "name", "directed")


def format_of(file: Upload) -> str | None:
    """The name of the file's format, or None for a table."""
    start = file.content[:20_000].decode("ascii", "ignore").replace("\0", "").replace("\r", "\n")
    found = (name for name, sign in SIGNS.items() if re.search(f"(?im){sign}", start))
    return next(found, SUFFIXES.get(file.name.lower().rpartition(".")[2]))


def read_format(file: Upload, name: str, choice: Choice) -> FoundTies:
    if choice.layout or choice.header is not None or choice.listener or choice.heard:
        raise ValueError(f"a {name} file states its own layout: leave that correction out")
    check_edges(file.content.count(b"<edge "))
    try:
        graph = READERS[name](file)
    except Exception as error:  # on a damaged file, networkx raises errors of every kind
        raise ValueError(f"{file.name} is not valid {name} ({error}): export it again") from None
    groups = [node for node in graph.graph.get("groups", []) if node in graph]
    ties_of_groups = graph.number_of_edges() if groups else 0
    graph.remove_nodes_from(groups)
    left_out = [f"{counted(len(groups), 'group')} (not people)"] if groups else []
    if groups and (ties_of_groups := ties_of_groups - graph.number_of_edges()):
        left_out.append(f"{counted(ties_of_groups, 'tie')} of a whole group")

    edges = list(graph.edges(data=True))
    defaults = graph.graph.get("edge_default", {})
    attributes = [defaults | edge for *_, edge in edges]
    weights, how, spare = _weights(attributes, "value" if name == "GML" else "weight", choice)
    for (source, target, _), weight in zip(edges, weights, strict=True):
        if not isinstance(weight, float) or not 0 <= weight < math.inf:
            edge = f"the weight of the tie from {source!r} to {target!r}"
            raise ValueError(refusal(edge, "a finite number, 0 or more", weight))
    left_out += [f"{listed(spare)} (not used for ties)"] if spare else []
    places = {node: place for place, node in enumerate(graph)}
    ends = np.array([(places[u], places[v]) for u, v, _ in edges], np.int64).reshape(-1, 2)
    people = dict(graph.nodes(data=True))
    arrows = " in which each arrow's source listens to its target" * graph.is_directed()
    how = f"a {name} file{arrows}{how}"
    return FoundTies(people, ends, np.array(weights), how, left_out, not graph.is_directed())


def _weights(
    edges: list[dict[str, Any]], usual: str, choice: Choice
) -> tuple[list[Any], str, list[str]]:
    """Each edge's weight, words for where it came from, and the other attributes with numbers."""
    names = {heading_key(key): key for edge in edges for key in edge}
    numeric = {key for edge in edges for key, value in edge.items() if isinstance(value, Real)}
    spare = [name for key, name in names.items() if name in numeric and key not in BOOKKEEPING]
    key = next((key for key in ("weight", usual) if key in names), None)
    blank = 1.0
    if choice.columns:
        chosen = heading_key(" ".join(choice.columns))
        if chosen not in names:
            cure = f"choose from {listed(spare)}" if spare else "leave it out"
            raise ValueError(f"its ties have no attribute {choice.columns[0]!r}: {cure}")
        key, blank = chosen, float(chosen == key)
    elif not key and not choice.unweighted:
        # A 0 or a gap may mean "no tie", which would be lost if the attribute were left out.
        marks = [name for name in spare if not all(edge.get(name) for edge in edges)]
        if marks:
            # A final dot keeps an attribute's name from being taken for one of the WORDS.
            words = {name: heading_key(name) + "." * (heading_key(name) in WORDS) for name in marks}
            answers = {f"#{word}": f"weighted by {name}" for name, word in words.items()}
            answers["#unweighted"] = "every pair that it lists is tied"
            raise choice.question("it is not clear which attribute holds the ties", answers)
    if choice.unweighted or not key:
        return [1.0] * len(edges), "", spare
    spellings = [
        name for name in {name for edge in edges for name in edge} if heading_key(name) == key
    ]
    given = (next((edge[n] for n in spellings if edge.get(n, "") != ""), blank) for edge in edges)
    spare = [name for name in spare if heading_key(name) != key]
    return [_number(value) for value in given], f", weighted by {names[key]}", spare


def _number(value: Any) -> Any:
    try:
        return float(value)
    except (TypeError, ValueError):
        return value
