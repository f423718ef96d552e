"""GraphML, GEXF, GML and Pajek, through networkx's readers.

Those refuse or misread some valid files, so each file is first put in a form that they read right.
A graph's attribute "groups" lists the nodes that only hold other nodes.
"""

import io
import re
from xml.etree import ElementTree

import networkx as nx

from elicit_weigh.model.checks import MAX_EXPERTS, check_whole
from elicit_weigh.model.networks import check_edges
from elicit_weigh.model.reading.files import Upload, decode

SIGNS = {
    "GraphML": r"<graphml\b",
    "GEXF": r"<gexf\b",
    "Pajek": r"^[ \t]*\*vertices\b",
    "GML": r"\bgraph\s*\[\s",
}
SUFFIXES = {"graphml": "GraphML", "xml": "GraphML", "gexf": "GEXF", "gml": "GML"}


def format_of(file: Upload) -> str | None:
    """The name of the file's format, or None for a table."""
    start = file.content[:20_000].decode("ascii", "ignore").replace("\0", "").replace("\r", "\n")
    found = (name for name, sign in SIGNS.items() if re.search(f"(?im){sign}", start))
    return next(found, SUFFIXES.get(file.name.lower().rpartition(".")[2]))


def read_format(file: Upload, name: str) -> nx.Graph:
    readers = {"GraphML": _graphml, "GEXF": _gexf, "GML": _gml, "Pajek": _pajek}
    check_edges(file.content.count(b"<edge "))
    try:
        return readers[name](file)
    except Exception as error:  # on a damaged file, networkx raises errors of every kind
        raise ValueError(f"{file.name} is not valid {name} ({error}): export it again") from None


def _graphml(file: Upload) -> nx.Graph:
    root = ElementTree.fromstring(file.content)
    if len(root.findall("{*}graph")) > 1:
        raise ValueError("it holds several networks, and only one can be used")
    groups = root.findall(".//{*}node/{*}graph/..")
    for group in groups:
        group.set("yfiles.foldertype", "group")  # or networkx skips the people inside
    shared = [key for key in root.findall("{*}key") if key.get("for", "all") == "all"]
    for key in shared:
        key.set("for", "edge")  # or networkx skips its default
    mixed = _unmix(root, "edgedefault", "directed", "true")
    content = ElementTree.tostring(root) if groups or shared or mixed else file.content
    graph = nx.read_graphml(io.BytesIO(content), force_multigraph=True)
    graph.graph["groups"] = [group.get("id") for group in groups]
    return graph


def _gexf(file: Upload) -> nx.Graph:
    root = ElementTree.fromstring(file.content)
    groups = [group.get("id") for group in root.findall(".//{*}node/{*}nodes/..")]
    _unmix(root, "defaultedgetype", "type", "directed")
    for element in root.iter():  # programs spell the namespace in many ways, and networkx knows few
        element.tag = "{http://gexf.net/1.3}" + element.tag.rpartition("}")[2]
    graph = nx.read_gexf(io.BytesIO(ElementTree.tostring(root)), version="1.3")
    graph.graph["groups"] = groups
    return graph if groups else _by_label(graph)


def _unmix(root: ElementTree.Element, default: str, own: str, one_way: str) -> bool:
    """If some edges depart from the graph's direction, make all one-way. Say whether they did."""
    graph, edges = root.find("{*}graph"), root.findall(".//{*}edge")
    if not all(edge.get("source") and edge.get("target") for edge in edges):
        raise ValueError("an edge lacks its source or its target")
    directed = graph is not None and graph.get(default) == "directed"
    arrows = [edge.get(own) == one_way if edge.get(own) else directed for edge in edges]
    if graph is None or all(arrow == directed for arrow in arrows):
        return False
    graph.set(default, "directed")
    holder = next(iter(graph.findall("{*}edges")), graph)
    for edge, arrow in zip(edges, arrows, strict=True):
        edge.set(own, one_way)
        edge.attrib.pop("id", None)
        source, target = edge.attrib["source"], edge.attrib["target"]
        if not arrow and source != target:
            back = edge.attrib | {"source": target, "target": source}
            ElementTree.SubElement(holder, edge.tag, back).extend(edge)
    return True


def _gml(file: Upload) -> nx.Graph:
    text = re.sub(r"\bgraph\s*\[", "graph [ multigraph 1 ", decode(file), count=1)  # allow repeats
    graph = nx.parse_gml(text, label="id")
    if not graph.is_directed() and any(arrow for *_, arrow in graph.edges(data="directed")):
        raise ValueError('some edges are directed, but the graph lacks the line "directed 1"')
    graph.graph["groups"] = [node for node, group in graph.nodes(data="isGroup") if group]
    return graph if graph.graph["groups"] else _by_label(graph)


def _pajek(file: Upload) -> nx.Graph:
    """networkx reads one section at a time right, if it has one tie to a line."""
    sections: list[tuple[str, list[str]]] = []
    for line in map(str.strip, decode(file).splitlines()):
        if line.startswith("*"):
            sections.append((line, []))
        elif sections and line and not line.startswith("%"):
            sections[-1][1].append(line)
    (vertices, lines), *sections = [s for s in sections if not s[0].lower().startswith("*network")]
    if len(vertices.split()) != 2:
        raise ValueError("it must begin with *Vertices and one number")
    size = check_whole("*Vertices", int(vertices.split()[1]), 1, MAX_EXPERTS)
    labelled = [line for line in lines if len(line.split()) > 1]
    named = nx.parse_pajek([f"*vertices {len(labelled)}", *labelled])
    labels = {number: label for label, number in named.nodes(data="id")}

    # A section such as *Arcs :2 "asks" holds one of several kinds of tie.
    kinds = {heading: heading.partition(":")[2].split('"')[:2][-1] for heading, _ in sections}
    parts = [(kinds[heading], _pajek_section(heading, lines)) for heading, lines in sections]
    parts = [(kind, part) for kind, part in parts if part.number_of_edges()]
    directed = any(part.is_directed() for _, part in parts)
    several = len({kind for kind, _ in parts}) > 1
    graph = nx.MultiDiGraph() if directed else nx.MultiGraph()
    graph.add_nodes_from((n, {"label": labels.get(n)}) for n in map(str, range(1, size + 1)))
    for kind, part in parts:
        ties = (part.to_directed() if directed else part).edges(data="weight", default=1.0)
        graph.add_weighted_edges_from(ties, weight=f"{kind or 'other'}" if several else "weight")
    if len(graph) > size:
        raise ValueError("a tie names a number that is not among the vertices")
    return _by_label(graph)


def _pajek_section(heading: str, lines: list[str]) -> nx.Graph:
    kind, rows = heading.lower().split()[0], (line.split() for line in lines)
    if kind in ("*arcslist", "*edgeslist"):
        lines = [f"{row[0]} {other}" for row in rows for other in row[1:]]
    elif kind == "*matrix":
        cells = ((u, v, w) for u, row in enumerate(rows, 1) for v, w in enumerate(row, 1))
        kind, lines = "*arcs", [f"{u} {v} {weight}" for u, v, weight in cells if float(weight)]
    elif kind not in ("*arcs", "*edges"):
        raise ValueError(f"one network's file has no place for the section {heading}")
    return nx.parse_pajek(["*vertices 0", kind, *lines])


def _by_label(graph: nx.Graph) -> nx.Graph:
    """Call people by their labels, if all have one of their own."""
    labels = {node: str(label) for node, label in graph.nodes(data="label") if label is not None}
    return nx.relabel_nodes(graph, labels) if len(set(labels.values())) == len(graph) else graph
