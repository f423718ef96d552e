"""Networks from files: the ties in each layout and format, and the graph that they make."""

import os
import re
import warnings
from dataclasses import dataclass
from functools import partial
from numbers import Real
from pathlib import Path
from typing import Any

import networkx as nx
import numpy as np
import pandas as pd

from elicit_weigh.agents.arrays import Floats, Ints
from elicit_weigh.model.networks import check_edges
from elicit_weigh.model.phrases import counted, listed
from elicit_weigh.model.reading.cures import Doubt, Unclear
from elicit_weigh.model.reading.files import Upload, load
from elicit_weigh.model.reading.graph_formats import format_of, read_format
from elicit_weigh.model.reading.headings import heading_key
from elicit_weigh.model.reading.network_layout import FORMS, Layout, find_layout
from elicit_weigh.model.reading.network_table import (
    MARKS,
    holds_numbers,
    label_key,
    nominees,
    people_in,
    person_key,
    read_network_table,
    role_of,
)
from elicit_weigh.model.reading.numbers import MISSING, WEIGHT, read_number, read_weights
from elicit_weigh.model.reading.sheet import SKIP, letter, rows_named, skip_or_refuse
from elicit_weigh.model.reading.source import (
    WORDS,
    NetworkCorrections,
    NetworkFile,
    cure,
    find_source,
    with_corrections,
)

BOOKKEEPING = ("id", "key", "label", "name", "directed")
TOTALS = re.compile(r"(?i)(grand )?totals?|sum")
People = dict[Any, dict[str, Any]]  # each with their attributes, in the file's order


@dataclass
class TieList:
    people: People
    ends: Ints  # (ties, 2): the places of who listens, and to whom
    weights: Floats
    how: str  # the reading, in words
    notes: list[str]  # on what was left out
    two_way: Any = False  # for all ties, or for each


def read_network(source: str | os.PathLike[str], folder: Path = Path()) -> nx.Graph:
    """Read an edge list, matrix or nomination list, or GraphML, GEXF, GML or Pajek.

    `source` is a path from `folder`, and may end in corrections, as "class.csv#likes" does.
    The graph's attribute "reading" says how the file was understood.
    """
    path, corrections = find_source(source, folder) or NetworkFile(folder / source)
    file, said = load(path), NetworkCorrections(corrections)
    try:
        with warnings.catch_warnings(action="ignore"):
            if name := format_of(file):
                ties = _ties_in_format(file, name, said)
            else:
                ties = _ties_in(find_layout(read_network_table(file, said), said), said)
    except Unclear as error:
        raise ValueError(error.worded(partial(with_corrections, os.fspath(source)))) from None
    graph = _graph_of(ties, said)
    graph.name = file.name + corrections
    return graph


def _graph_of(ties: TieList, said: NetworkCorrections) -> nx.Graph:
    """Repeated ties add up, and a weight of 0 is no tie."""
    ends = ties.ends[:, ::-1] if "reversed" in said.words else ties.ends
    two_way, weights = np.asarray(ties.two_way | ("undirected" in said.words)), ties.weights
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
    turned = ", with every tie then reversed" if "reversed" in said.words else ""
    graph.graph["reading"] = " ".join([f"{ties.how}{turned}.", *ties.notes]).removesuffix(".")
    return graph


def _ties_in(layout: Layout, said: NetworkCorrections) -> TieList:
    sheet = layout.sheet
    used = {layout.listener, *layout.heard, layout.weight, layout.direction}
    spare = [column for column in sheet.headings if column not in used]
    # Once the user names the columns, notes past the header do not block them. Numbers may be cut.
    remarks = [c for c in spare if said.heard and not holds_numbers(sheet.body[c])]
    sheet.drop(sheet.flag_long_rows([*used, *remarks]))
    if layout.kind == "matrix":
        ties = _matrix(layout, said)
    else:
        ties = (_edges if layout.kind == "edges" else _nominations)(layout)
    if spare:
        ties.notes.append(f"Left out, as not used for ties: {sheet.labels(spare)}.")
    skip_or_refuse([sheet], "skip-bad-cells" in said.words)
    return ties


def _edges(layout: Layout) -> TieList:
    sheet, body = layout.sheet, layout.sheet.body
    ends = [layout.listener or 0, *layout.heard]
    names = body[ends].to_numpy()
    gaps = ["", "NA", "NaN", "nan"] if holds_numbers(names[:500], 1) else [""]  # NA may be initials
    lacking = pd.DataFrame(names, dtype=object).isin(gaps).to_numpy()
    bad = sheet.flag(ends, lacking, "a tie needs both a source and a target").any(axis=1)
    weights, how = np.ones(len(body)), str(layout)
    if layout.weight is not None:
        cells = body[layout.weight].to_numpy()
        weights = read_weights(cells, MARKS | {"": "0"})
        bad |= sheet.flag([layout.weight], np.isnan(weights), f"a weight must be {WEIGHT}")
        if (cells == "").any() and _blank_is_a_tie(layout, weights):
            weights, how = weights + (cells == ""), f"{how} (1 where it is blank)"
    if unweighted := int((weights == 0).sum()):
        sheet.notes.append(f"Left out, with no weight above 0: {counted(unweighted, 'row')}.")
    kept = np.flatnonzero(~lacking.all(axis=1))  # someone in a skipped row is still a person
    people, places = _numbered(np.where(lacking, names[:, ::-1], names)[kept])
    ties = TieList(people, places, np.where(bad, 0, weights)[kept], how, sheet.notes)
    if layout.direction is not None:
        ties.two_way = (body[layout.direction].str.lower() == "undirected").to_numpy()[kept]
    return ties


def _blank_is_a_tie(layout: Layout, weights: Floats) -> bool:
    """A weight is optional. But in a column such as "likes", a blank means "no"."""
    roles = {column: role_of(heading) for column, heading in layout.sheet.headings.items()}
    if not any(layout.sheet.headings.values()) or roles.get(layout.weight or 0) == "weight":
        return True
    is_third = len(roles) == 3 and "source" not in roles.values()
    return is_third and not np.isin(weights, (0, 1)).all()


def _nominations(layout: Layout) -> TieList:
    sheet, listener = layout.sheet, layout.listener or 0
    cells = sheet.body[[listener, *layout.heard]].to_numpy()
    for name, *counts in cells[-1:]:
        if TOTALS.fullmatch(name) and name not in cells[:-1] and holds_numbers(counts):
            sheet.drop(sheet.body.index == sheet.body.index[-1], "as totals")
    rows = sheet.body[layout.heard].assign(who=sheet.body[listener].map(person_key))
    sheet.drop(rows.duplicated().to_numpy(), "as the same row again")
    keys = sheet.body[listener].map(person_key)
    bad = sheet.flag([listener], keys == "", "does not say whose the row is")
    twice = keys.duplicated(keep="last").to_numpy() & ~bad
    bad = bad | sheet.flag([listener], twice, "this person, or a namesake, has a later row too")
    body = sheet.body[~bad]

    people, pairs, strangers = people_in(sheet.body[listener]), [], []
    for row, who, *row_cells in body[[listener, *layout.heard]].itertuples():
        named = {person_key(name): name for cell in row_cells for name in nominees(cell, people)}
        pairs += [(who, name) for name in named.values()]
        strangers += [row] if set(named) - people else []
    if strangers:
        sheet.notes.append(f"People who have no row are named in {rows_named(strangers)}.")
    everyone, places = _numbered(np.array([(who, who) for who in body[listener]] + pairs, object))
    return TieList(everyone, places[len(body) :], np.ones(len(pairs)), str(layout), sheet.notes)


def _matrix(layout: Layout, said: NetworkCorrections) -> TieList:
    sheet, heard, how = layout.sheet, list(layout.heard), str(layout)
    cells = sheet.body[heard].to_numpy()
    weights = read_weights(cells, MARKS | dict.fromkeys(MISSING - {"?"}, "0"))
    if unknown := int((~np.eye(*cells.shape, dtype=bool) & (cells == "NA")).sum()):
        sheet.notes.append(f"No tie, as marked NA: {counted(unknown, 'cell')}.")
    top = [sheet.headings[column] for column in heard] if any(sheet.headings.values()) else []
    side = [] if layout.listener is None else list(sheet.body[layout.listener])
    if _ends_in_totals(side, weights):
        sheet.drop(sheet.body.index == sheet.body.index[-1], "as totals")
        weights, side = weights[:-1], side[:-1]
    if _ends_in_totals(top, weights.T):
        sheet.notes.append(f"Left out, as totals: column {sheet.label(heard.pop())}.")
        weights, top = weights[:, :-1], top[:-1]

    down, across = (pd.Index([label_key(name) for name in names]) for names in (side, top))
    if down.has_duplicates or across.has_duplicates:
        where = rows_named(sheet.body.index[down.duplicated(keep=False)])
        where = where if down.has_duplicates else "its header"
        raise ValueError(f"{sheet.name} has two people of one name, in {where}: rename one")
    names = side or top or [str(number + 1) for number in range(len(weights))]
    columns = np.arange(len(heard))
    if down.isin(across).any():
        lone_rows, lone_columns = ~down.isin(across), ~across.isin(down)
        names = [*side, *np.compress(lone_columns, top).tolist()]
        columns = down.append(across[lone_columns]).get_indexer(across)
        places = [f"row {row}" for row in sheet.body.index[lone_rows]]
        places += [f"column {letter(column)}" for column in np.compress(lone_columns, heard)]
        if places:
            words = f"{sheet.name} has names with only a row or only a column: {listed(places)}."
            if not said.layout:  # they may be misspelt, or be no people at all
                raise Unclear([Doubt(words, [cure("If all are people", "matrix")])], (), FORMS[-1:])
            sheet.notes.append(words)
    elif len(weights) != len(heard):
        raise ValueError(f"{sheet.name} needs a row and a column for each person")
    elif top and side:
        how += ", taken to be the same people in the same order"
    sheet.flag(heard, np.isnan(weights), f"must be {WEIGHT}")
    ordered = np.zeros((len(weights), len(names)))
    ordered[:, columns] = np.nan_to_num(weights)
    people: People = {name: {} for name in names}
    return TieList(people, np.argwhere(ordered), ordered[ordered > 0], how, sheet.notes)


def _ends_in_totals(names: list[str], weights: Floats) -> bool:
    if not names or not TOTALS.fullmatch(names[-1]):
        return False
    inner = weights[:, :-1]  # the corner where two lines of totals meet is often blank
    return bool(np.allclose(inner[-1], inner[:-1].sum(axis=0)))


def _numbered(names: Any) -> tuple[People, Ints]:
    """The people in order of appearance, as first spelt, and each name's place among them."""
    codes, spellings = pd.factorize(names.ravel())
    places, _ = pd.factorize(np.array([person_key(name) for name in spellings], object))
    firsts = spellings[np.unique(places, return_index=True)[1]]
    return {name: {} for name in firsts}, places[codes].reshape(-1, 2)


def _ties_in_format(file: Upload, name: str, said: NetworkCorrections) -> TieList:
    if said.layout or said.header is not None or said.listener or said.heard:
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
    key = _attribute_of_ties(file, attributes, usual, spare, said)
    blank = float(not key or key in usual)
    weights = np.array([_number(edge.get(key or "#", blank)) for edge in attributes])
    if (bad := ~((weights >= 0) & (weights < np.inf))).any():
        count = f"{counted(int(bad.sum()), 'tie')} whose weight is no number of 0 or more"
        if "skip-bad-cells" not in said.words:
            cures = [SKIP, cure("To count every tie as 1", "unweighted")]
            raise Unclear([Doubt(f"{file.name} has {count}.", cures[: 1 if said.columns else 2])])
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
    file: Upload,
    edges: list[dict[str, Any]],
    usual: list[str],
    spare: list[str],
    said: NetworkCorrections,
) -> str | None:
    keys = {key for edge in edges for key in edge}
    if "unweighted" in said.words:
        return None
    if said.columns:
        if (chosen := heading_key(" ".join(said.columns))) not in keys:
            advice = f"choose from {listed(spare)}" if spare else "leave it out"
            raise ValueError(f"{file.name} has no attribute {said.columns[0]!r}: {advice}")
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
