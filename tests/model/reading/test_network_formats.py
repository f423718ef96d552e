"""GraphML, GEXF, GML and Pajek, with what networkx alone would refuse or misread."""

import networkx as nx
import pytest
from network_samples import CASES, answers, read, ties

from elicit_weigh.model import ElicitationModel, read_network
from elicit_weigh.model.networks import describe_graph

VERTICES = '*Vertices 3\n1 "a"\n2 "b"\n3 "c"\n'
GML_NODES = 'node [ id 1 label "a" ] node [ id 2 label "é" ]'


def graphml(body, keys=""):
    head = '<graphml xmlns="http://graphml.graphdrawing.org/xmlns">'
    return f'{head}{keys}<graph edgedefault="directed">{body}</graph></graphml>'


def gexf(edges):
    nodes = '<node id="1" label="a"/><node id="2" label="b"/><node id="3" label="c"/>'
    graph = f"<graph><nodes>{nodes}</nodes><edges>{edges}</edges></graph>"
    return f'<gexf xmlns="http://gexf.net/1.3" version="1.3">{graph}</gexf>'


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        (VERTICES + "*Arcs\n1 2 2\n*Edges\n2 3\n", "a>b:2 b>c c>b"),
        (VERTICES + "*Arcs\n*Edges\n% a remark\n2 3\n", "b-c"),
        (VERTICES + "*Arcslist\n1 2 3\n", "a>b a>c"),
        (VERTICES + "*Matrix\n0 0.5 0\n0 0 1\n0 0 0\n", "a>b:0.5 b>c"),
        ("*Network x\r\n*vertices 3\r\n*arcs\r\n1 3\r\n", "1>3"),
        ('*Vertices 2\n1 "Ann"\n2 "Ann"\n*Arcs\n1 2\n', "1>2"),
        (f"graph [ {GML_NODES} edge [ source 1 target 2 value 3 ] ]", "a-é:3"),
        (f"graph [ directed 1 {GML_NODES} {'edge [ source 1 target 2 ] ' * 2}]", "a>é:2"),
        (
            gexf('<edge source="1" target="2" type="directed"/><edge source="2" target="3"/>'),
            "a>b b>c c>b",
        ),
        (gexf('<edge source="1" target="2" weight="0"/><edge source="2" target="3"/>'), "b-c"),
        (
            graphml(
                '<edge source="a" target="b"/>',
                '<key id="w" attr.name="WEIGHT"><default>4</default></key>',
            ),
            "a>b:4",
        ),
    ],
)
@pytest.mark.filterwarnings("error")
def test_a_format_is_known_by_its_content(tmp_path, content, expected):
    assert ties(read(tmp_path, content, "network.txt")) == expected


def test_graphml_keeps_weights_direction_and_isolated_nodes(tmp_path):
    graph = nx.Graph([("a", "b", {"Weight": "3"}), ("b", "c")])
    graph.add_node("d")
    nx.write_graphml(graph, tmp_path / "g.graphml")
    model = ElicitationModel(network=tmp_path / "g.graphml")
    assert (len(model.agents), ties(model.graph)) == (4, "a-b:3 b-c")


@pytest.mark.parametrize("kind", ["group", "folder"])
def test_a_yed_group_is_not_a_person(tmp_path, kind):
    inside = '<graph><node id="a"/><node id="b"/><edge source="a" target="b"/></graph>'
    group = f'<node id="team" yfiles.foldertype="{kind}">{inside}</node>'
    graph = read(tmp_path, graphml(group + '<node id="c"/><edge source="c" target="team"/>'))
    assert (list(graph), ties(graph)) == (["a", "b", "c"], "a>b")
    assert describe_graph(graph).endswith("1 group, with 1 tie")


def test_several_kinds_of_tie_are_asked_about(tmp_path):
    with pytest.raises(ValueError, match="which attribute") as question:
        read(tmp_path, VERTICES + '*Arcs :1 "likes"\n1 2\n*Arcs :2 "asks"\n2 3 4\n')
    meanings = [ties(read_network(value)) for value in answers(question.value)]
    assert meanings == ["b>c:4", "a>b", "a>b b>c"]


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (VERTICES + "*Arcs\n1 4\n", "not among the vertices"),
        (VERTICES + "*Arcs\n1 2 -1\n", "1 tie whose weight"),
        ("*Vertices 5 2\n*Edges\n1 3\n", "one number"),
        (graphml('<edge source="a"/>'), "lacks its source or its target"),
        (f"graph [ {GML_NODES} edge [ source 1 target 2 directed 1 ] ]", "directed 1"),
    ],
)
def test_what_is_wrong_is_named(tmp_path, content, words):
    with pytest.raises(ValueError, match=words):
        read(tmp_path, content)


@pytest.mark.parametrize("name", ["ring.gml", "ring.gexf", "mixed.graphml"])
def test_a_file_that_was_cut_short_is_refused(tmp_path, name):
    with pytest.raises(ValueError, match=f"{name} is not valid"):
        read(tmp_path, (CASES / name).read_bytes()[:-30], name)
