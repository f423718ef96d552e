"""Edge lists, matrices and nomination lists as people save them."""

import re

import pytest
from network_samples import CASES, answers, read, ties

from elicit_weigh.model import networks, read_network
from elicit_weigh.model.networks import describe_graph

CLEAN = "source,target,weight\nAnn Lee,Team #1,2.5\nTeam #1,Zoë,\nZoë,Ann Lee,0\n"
EDGES = [("Ann Lee", "Team #1", 2.5), ("Team #1", "Zoë", 1)]
BODY = CLEAN.partition("\n")[2]


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        BODY,
        CLEAN.replace(",", ";").replace(".", ","),
        BODY.replace(",", ";").replace(".", ","),
        CLEAN.replace(",", "\t"),
        CLEAN.replace(",", " , "),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("\n", "\r\n\r\n,,\r\n"),
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
        CLEAN.encode("cp1252"),
        "Who asks whom, spring term\n\n" + CLEAN,
        "Who asks whom,,\n" + BODY,
        "# exported, today\n" + BODY,
        CLEAN.replace("Zoë,Ann", "Zoe\u0308,Ann"),
        "FROM,To,Weight\n" + BODY,
        "advisee,advisor,hours\n" + BODY,
        CLEAN.replace("Zoë,Ann Lee", '"ZOË","ann  lee"'),
        "id,target,source,weight\n1,Team #1,Ann Lee,2.5\n2,Zoë,Team #1,\n3,Ann Lee,Zoë,0\n",
    ],
)
def test_every_spelling_gives_the_same_graph(tmp_path, content):
    graph = read(tmp_path, content)
    assert graph.is_directed()
    assert list(graph.edges(data="weight")) == EDGES


@pytest.mark.parametrize(
    ("content", "edges"),
    [
        ("1 2 {}\n2 3 {'weight': 4}\n", [("1", "2", 1), ("2", "3", 4)]),
        ("# source target\n1 2\n2 3\n", [("1", "2", 1), ("2", "3", 1)]),
        ("#,source,target\n1,a,b\n2,b,c\n", [("a", "b", 1), ("b", "c", 1)]),
        ("layerID,from,to\n2,a,b\n2,b,c\n", [("a", "b", 1), ("b", "c", 1)]),
        ("u,v\nv,u\nu,v\n", [("u", "v", 2), ("v", "u", 1)]),
        ("NA,null\n#1,NA\n", [("NA", "null", 1), ("#1", "NA", 1)]),
    ],
)
def test_unusual_lists(tmp_path, content, edges):
    assert list(read(tmp_path, content).edges(data="weight")) == edges


def test_a_type_column_makes_a_list_undirected(tmp_path):
    assert not read(tmp_path, "Source,Target,Type\na,b,Undirected\n").is_directed()


@pytest.mark.parametrize(
    ("source", "people", "expected"),
    [
        ("matrix_ids.csv", 5, "id1>id2 id1>id3 id2>id1 id2>id5 id3>id4 id4>id2 id4>id5 id5>id1"),
        ("matrix_names.csv", 4, "Ann>Bo Ann>Cy Bo>Ann Cy>Di Di>Bo"),
        ("several_ties.csv#likes", 3, "1>2 2>3"),
        ("several_ties.csv#asks", 3, "2>1 2>3"),
        ("tie_column.csv", 3, "1>2 2>3 3>1"),
        ("two_nominations.csv", 5, "1>2 1>5 2>1 2>3 3>4 4>2 4>5 5>1 5>3"),
        ("three_nominations.csv", 5, "1>2 1>4 1>5 2>1 2>3 3>4 4>2 4>5 5>1 5>3"),
        ("no_header.csv", 4, "1>2 2>3 3>1 Teacher>1"),
        ("r_header.txt", 4, "1>2 2>3 3>4 4>1"),
        ("nan_is_a_name.csv", 5, "Ash>Birch Ash>Nan Birch>Cedar Birch>Na Cedar>Ash"),
        ("spaces_and_commas.txt", 3, "Ash>Birch:2 Birch>Cedar:1.5 Cedar>Ash:0.5"),
        ("notes_sheet_first.xlsx", 3, "Ash>Birch Birch>Cedar Cedar>Ash"),
        ("notes_sheet_first.xlsx#sheet=ties", 3, "Ash>Birch Birch>Cedar Cedar>Ash"),
        ("times_first.csv#from=send_col#to=receive_col", 3, "1>2 1>3 2>3 3>1"),
        ("times_first.csv#from=C#to=D", 3, "1>2 1>3 2>3 3>1"),
        ("gexf13.gexf", 3, "Ash>Birch Birch>Cedar"),
        ("class.net", 3, "Ann>Bo Bo>Cy"),
        ("ring.gml", 5, "Ann-Bo Ann-Ed Bo-Cy Cy-Di Di-Ed"),
        ("ring.gexf", 5, "Ann-Bo Ann-Ed Bo-Cy Cy-Di Di-Ed"),
        ("mixed.graphml", 3, "Ann>Bo Bo>Cy Cy>Bo"),
        ("default_weight.graphml", 3, "a>b:5 a>c"),
    ],
)
def test_the_cases(source, people, expected):
    graph = read_network(CASES / source)
    assert (len(graph), ties(graph)) == (people, expected)
    assert describe_graph(graph).startswith(f"{people} people and {len(expected.split())} ")


@pytest.mark.parametrize(
    "content",
    [
        "name,a,b,c,d\na,0,1,1,0\nb,0,0,1,0\nc,1,0,0,0\nd,0,0,0,0\n",
        "Who asks whom\n,a,b,c,d\na,-,x,x,\nb,,-,x,\nc,x,,-,\nd,,,,-\n",
        ",d,c,b,a\na,0,1,1,NA\nb,0,1,NA,0\nc,0,NA,0,1\nd,NA,0,0,0\n",
        ",a,b,c,d,Total\na,0,1,1,0,2\nb,0,0,1,0,1\nc,1,0,0,0,1\nd,0,0,0,0,0\nTotal,1,1,2,0,\n",
        '"a" "b" "c" "d"\n"a" 0 1 1 0\n"b" 0 0 1 0\n"c" 1 0 0 0\n"d" 0 0 0 0\n',
        "Name,Friend 1,Friend 2\na,b,c\nb,c\nc,a\nd\n-----\n",
        "Friend 2,Friend 1,Name\nc,b,a\n,c,b\n,a,c\n,,d\n",
        "Name,Sex,1st choice,2nd choice\na,f,b,c\nb,m,C,NA\nc,f,a,a\nd,m,,\n",
        'Timestamp,Name,Whom do you ask?\n9:00,a,"b, c"\n9:01,b,c\n9:02,c,a\n9:03,d,\n',
        "ego,alter,tie\na,b,yes\na,c,Yes\nb,c,TRUE\nc,a,x\nd,a,no\nd,b,\n",
        '"from" "to" "weight"\n"1" "a" "b" 1\n"2" "a" "c" 1\n"3" "b" "c" 1\n'
        '"4" "c" "a" 1\n"5" "d" "a" 0\n',
        "source,target,weight\na,b,1\na,c,1\nsource,target,weight\nb,c,1\nc,a,1\nd,a,0\n",
    ],
)
def test_every_layout_gives_the_same_graph(tmp_path, content):
    graph = read(tmp_path, content)
    assert (sorted(graph), ties(graph)) == (list("abcd"), "a>b a>c b>c c>a")


@pytest.mark.parametrize(
    ("content", "corrections"),
    [
        (",V1,V2,V3,V4\na,0,1,1,0\nb,0,0,1,0\nc,1,0,0,0\nd,0,0,0,0\n", "#matrix"),
        ("a,b,c,d\n0,1,1,0\n0,0,1,0\n1,0,0,0\n0,0,0,0\n", "#matrix"),
        (",a,b,c,d\na,0,1,1,0\nb,0,0,1,0\nc,1,0,0,0\n", "#matrix"),
        ("a,b,c\nb,c\nc,a\nd\n", "#nominations"),
        ("Name,Whom do you ask?\na,b;c;\nb,c;\nc,a;\nd,\n", "#nominations"),
        ("source,target,weight\na,b,1\na,c,1\nb,c,1\nc,a,1\nd,,1\nb,a,-1\n", "#skip-bad-cells"),
        (
            ",a,b,c,d,Age\na,0,1,1,0,9\nb,0,0,1,?,8\nc,1,0,0,0,9\nd,0,0,0,0,8\n",
            "#matrix#from=A:A#to=B:E#skip-bad-cells",
        ),
        ("from,to\na,b,twice\na,c\nb,c\nc,a\nd,\n", "#from=A#to=B#skip-bad-cells"),
        ("name,ask1,ask2\na,d,\nb,c,\nc,a,\nd,,\na,b,c\n", "#skip-bad-cells"),
    ],
)
def test_what_is_not_plain_is_read_at_the_second_try(tmp_path, content, corrections):
    with pytest.raises(ValueError, match=re.escape("edges.csv#")):
        read(tmp_path, content)
    graph = read(tmp_path, content, corrections=corrections)
    assert (sorted(graph), ties(graph)) == (list("abcd"), "a>b a>c b>c c>a")


def test_a_stem_names_a_run_of_numbered_columns(tmp_path):
    content = "name,likes1,likes2,asks1,asks2\na,b,c,c,\nb,a,,c,a\nc,,,,\n"
    assert ties(read(tmp_path, content, corrections="#asks")) == "a>c b>a b>c"


def test_tick_boxes_in_two_columns_are_asked_about_without_names():
    for corrections in ("", "#from=Name#to=Friends"):
        with pytest.raises(ValueError, match="several people") as question:
            read_network(CASES / f"tickbox_two_columns.csv{corrections}")
        assert "Birch" not in str(question.value)
        graph = read_network(answers(question.value)[0])
        assert (len(graph), graph.size()) == (4, 9)


def test_numbers_that_pandas_gave_a_decimal_point_are_the_same_people(tmp_path):
    graph = read(tmp_path, "id,friend1,friend2\n1,2,3.0\n2,3,0\n3,1,\n4,1,2.0\n")
    assert ties(graph) == "1>2 1>3 2>3 3>1 4>1 4>2"


@pytest.mark.parametrize(
    ("content", "meanings"),
    [
        ("giver,taker\na,b\nb,a\n", {"#header": "a>b b>a", "#no-header": "a>b b>a giver>taker"}),
        ("from,to,hours\na,b,2\n", {"#C": "a>b:2", "#unweighted": "a>b"}),
        (
            "from,to,matrix,$(x) #1\na,b,2,3\nb,a,,4\n",
            {"#C": "a>b:2", "#D": "a>b:3 b>a:4", "#unweighted": "a>b b>a"},
        ),
        (
            "name,likes1,likes2,asks1,asks2\na,b,c,c,\nb,a,,c,a\nc,,,,\n",
            {"#B:C": "a>b a>c b>a", "#D:E": "a>c b>a b>c"},
        ),
    ],
)
def test_each_answer_to_a_question_settles_it(tmp_path, content, meanings):
    with pytest.raises(ValueError, match=re.escape("edges.csv#")) as question:
        read(tmp_path, content)
    offered = {value[value.index("#") :]: value for value in answers(question.value)}
    assert {word: ties(read_network(value)) for word, value in offered.items()} == meanings


@pytest.mark.parametrize(
    ("corrections", "expected"),
    [
        ("#from=taker#to=giver#unweighted", "b>a c>b"),
        ("#from=Giver#to=column3#HOURS", "a>b:2 b>c:3"),
        ("#from=giver#to=taker#hours#reversed", "b>a:2 c>b:3"),
        ("#from=giver#to=taker#hours#undirected", "a-b:2 b-c:3"),
        ("#nominations#from=giver#taker", "a>b b>c"),
    ],
)
def test_corrections_set_each_role(tmp_path, corrections, expected):
    content = "day,giver,taker,hours\nMon,a,b,2\nTue,b,c,3\n"
    assert ties(read(tmp_path, content, corrections=corrections)) == expected


@pytest.mark.parametrize(
    ("corrections", "words"),
    [
        ("#like", "no column 'like'"),
        ("#likes#asks", "one column"),
        ("#likes#unweighted", "contradict"),
        ("#edges#matrix", "contradict"),
        ("#matrix", "10 rows and 4 columns"),
        ("#ego", "one column"),
    ],
)
def test_a_wrong_correction_is_named(corrections, words):
    with pytest.raises(ValueError, match=words):
        read_network(CASES / f"several_ties.csv{corrections}")


def test_the_reading_says_what_was_left_out(tmp_path):
    graph = read(tmp_path, "Term 1\nego,alter,note,tie\na,b,hm,1\nb,a,,0\nb,b,,1\n")
    pattern = r"2 people and 2 one-way ties \(1 to oneself.*title: row 1.*: 1 row.*C \(note\)"
    assert re.match(pattern, describe_graph(graph))


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ("", "is empty"),
        ("source,target\n", "no ties"),
        ("Name,Friend 1,Friend 2\n", "no ties"),
        ("ego,alter\n1,2\n2,NA\n", "column B .*row 3"),
        (CLEAN + "Ann Lee,,1\n", "column B .*row 5"),
        (CLEAN + "a,b,-1\n", "column C .*row 5"),
        (CLEAN + "a,b,1,5\n", "row 5.* more cells than the header"),
        (CLEAN + 'a,b,"1,500"\n', "thousands"),
        ("a;b;0,5\nb;c;1.200\n", "thousands"),
        (CLEAN + '"a,b,1\nc,d,1\n', "line 5: quotation"),
        (",Ann,b,c\nAnn,0,1,1\nb,?,0,1\nc,0,0,0\n", "column B.*row 3"),
        (",a,b,Ann\na,0,1,1\nb,1,0,1\nAnne,0,0,0\n", "row 4 and column D"),
        ("name,ask1,ask2\nAnn,b,c\nb,Ann,\nc,b,\nann,b,\n", "row 2"),
        ("name,rain,snow\nAnn,0.7,0.2\nBo,0.6,0.1\nCy,0.5,0.2\nDi,0.5,0.1\n", "#matrix"),
        ("Ann,b,c\n0,1,1\n1,0,2\n1,0,0\n", "#matrix"),
        ("0,1,1\n1,0,2\n1,0,0\n", "#matrix"),
        ("id,best,next\n1,2,3\n2,3,4\n3,4,2\n4,1,3\n5,1,2\n", "#nominations"),
        ("id,Q1,Q2,Q3\n1,2,2,3\n2,1,1,1\n3,3,2,3\n", "#nominations"),
        ("20,1,2\n40,2,3\n60,3,1\n80,1,3\n100,2,1\n", "#from="),
        ((CASES / "times_first.csv").read_bytes(), "#from="),
        (b"\x89PNG\0\0\0\1", "not a text file"),
    ],
)
def test_what_is_wrong_or_ambiguous_is_named_without_names(tmp_path, content, words):
    with pytest.raises(ValueError, match=words) as error:
        read(tmp_path, content)
    assert "Ann" not in str(error.value)


def test_too_many_edges_are_refused(tmp_path, monkeypatch):
    with pytest.raises(ValueError, match="limit of 5,000,000 rows"):
        read(tmp_path, "1,2\n" * 5_001_000)
    monkeypatch.setattr(networks, "MAX_EDGES", 1)
    with pytest.raises(ValueError, match="at most 1 edges"):
        read(tmp_path, CLEAN)


@pytest.mark.parametrize(
    ("name", "nodes", "isolated", "edges"),
    [("ht_advice", 21, 0, 190), ("law_advice", 71, 0, 892), ("coleman", 73, 3, 243)],
)
def test_real_networks(shared, name, nodes, isolated, edges):
    whole, listed = (read_network(shared / "networks" / f"{name}.{e}") for e in ("graphml", "csv"))
    assert (len(whole), len(listed), len(whole.edges)) == (nodes, nodes - isolated, edges)
    assert set(whole.edges) == set(listed.edges)


def test_numbered_rows_beside_two_numbered_columns_are_asked_about(tmp_path):
    content = "id,person1,person2\n1,1,2\n2,2,3\n3,1,3\n4,3,4\n"
    with pytest.raises(ValueError, match="#nominations"):
        read(tmp_path, content)
    assert ties(read(tmp_path, content, corrections="#from=B#to=C")) == "1>2 1>3 2>3 3>4"


def test_a_row_of_totals_is_no_nominator_but_someone_called_sum_is(tmp_path):
    content = "Name,Friend 1,Friend 2\nAnn,Bo,Cy\nBo,Cy,\nCy,Ann,\n"
    assert ties(read(tmp_path, content + "Total,3,1\n")) == ties(read(tmp_path, content))
    assert "Sum>Ann" in ties(read(tmp_path, content.replace("Cy", "Sum")))
