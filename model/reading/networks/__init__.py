"""Networks from files. Each is read in one stated way; where several fit, the user is asked."""

import os
import warnings
from pathlib import Path

import networkx as nx

from elicit_weigh.model.reading.networks.choice import Choice
from elicit_weigh.model.reading.networks.formats import format_of, read_format
from elicit_weigh.model.reading.networks.proposal import propose
from elicit_weigh.model.reading.networks.table import read_network_table
from elicit_weigh.model.reading.networks.ties import graph_of, ties_in
from elicit_weigh.model.reading.source import Source, find_source
from elicit_weigh.model.reading.tables import load


def read_network(source: str | os.PathLike[str], folder: Path = Path()) -> nx.Graph:
    """Read an edge list, matrix or nomination list, or GraphML, GEXF, GML or Pajek.

    `source` is a path from `folder`, and may end in corrections, as "class.csv#likes" does.
    The graph's attribute "reading" says how the file was understood.
    """
    path, corrections = find_source(source, folder) or Source(folder / source)
    file, choice = load(path), Choice.parse(os.fspath(source), corrections)
    try:
        with warnings.catch_warnings(action="ignore"):
            if name := format_of(file):
                ties = read_format(file, name, choice)
            else:
                ties = ties_in(propose(read_network_table(file, choice), choice))
        graph = graph_of(ties, choice)
    except ValueError as error:
        place = "" if str(error).startswith(file.name) else f"{file.name}: "
        raise ValueError(f"{place}{error}") from None
    graph.name = file.name + corrections
    return graph
