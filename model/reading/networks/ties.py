"""From a reading to its ties, and from ties to a graph. Nothing here guesses at a layout."""

import re
from dataclasses import dataclass, field
from typing import Any

import networkx as nx
import numpy as np
import pandas as pd

from elicit_weigh.agents.arrays import Floats, Ints
from elicit_weigh.model.networks.topologies import check_edges
from elicit_weigh.model.phrases import counted, listed
from elicit_weigh.model.reading.networks.choice import Choice
from elicit_weigh.model.reading.networks.reading import Reading
from elicit_weigh.model.reading.networks.table import (
    MISSING,
    holds_numbers,
    person_key,
    roles_in,
    weights_in,
)
from elicit_weigh.model.reading.tables import WEIGHT

TOTALS = re.compile(r"(?i)(grand )?totals?|sum")


@dataclass
class FoundTies:
    people: dict[Any, dict[str, Any]]  # each with their attributes, in the file's order
    ends: Ints  # (ties, 2): the places of who listens, and to whom
    weights: Floats
    how: str  # the reading, in words
    left_out: list[str] = field(default_factory=list)
    two_way: Any = False  # for all ties, or for each


def ties_in(reading: Reading) -> FoundTies:
    if reading.body.empty:
        raise ValueError("there are no ties below the header")
    readers = {"edges": _edges, "matrix": _matrix, "nominations": _nominations}
    return readers[reading.layout](reading)


def graph_of(found: FoundTies, choice: Choice) -> nx.Graph:
    """Repeated ties add up, and a weight of 0 is no tie."""
    ends, weights = found.ends[:, ::-1] if choice.reversed else found.ends, found.weights
    two_way = np.asarray(found.two_way | choice.undirected)
    graph = nx.Graph() if two_way.all() else nx.DiGraph()
    if graph.is_directed():
        back = two_way & (ends[:, 0] != ends[:, 1])
        ends, weights = np.vstack([ends, ends[back, ::-1]]), np.append(weights, weights[back])
    else:
        ends = np.sort(ends)
    ends, weights, size = ends[weights > 0], weights[weights > 0], len(found.people)
    tie_of_row, pairs = pd.factorize(ends[:, 0] * size + ends[:, 1])
    check_edges(len(pairs))
    names = np.fromiter(found.people, object)
    totals = np.bincount(tie_of_row, weights).tolist()
    graph.add_nodes_from(found.people.items())
    graph.add_weighted_edges_from(
        zip(names[pairs // size], names[pairs % size], totals, strict=True)
    )

    turned = ", with every tie then reversed" if choice.reversed else ""
    left_out = f". Left out: {'; '.join(found.left_out)}" if found.left_out else ""
    graph.graph["reading"] = found.how + turned + left_out
    return graph


def nominees(cell: str, people: set[str]) -> list[str]:
    """Whom a cell names. A form's tick boxes put several people in one."""
    if cell and person_key(cell) in people:
        return [cell]
    parts = [part.strip() for part in re.split(r"[,;]|(?<=\d) (?=\d)", cell) if part.strip()]
    if not people.isdisjoint(map(person_key, parts)):
        return parts
    return [] if cell.lower() in MISSING or person_key(cell) == "0" else [cell]


def label_key(label: str) -> str:
    """What a matrix's row and column share. R heads the column of Ann Lee with Ann.Lee."""
    return person_key(person_key(label).replace(".", " "))


def _edges(reading: Reading) -> FoundTies:
    body, how, left_out = reading.body, str(reading), reading.left_out()
    names = body[[reading.listener, *reading.heard]].to_numpy()
    gaps = ["", "NA", "NaN"] if holds_numbers(names[:500], 1) else [""]  # NA may be initials
    lacking = pd.DataFrame(names, dtype=object).isin(gaps).any(axis=1).to_numpy()
    _refuse_rows(body, lacking, "needs both a source and a target")
    weights = np.ones(len(body))
    if reading.weight is not None:
        weights = weights_in(body[reading.weight], {"": "0"})
        _refuse_rows(body, np.isnan(weights), f"needs a weight that is {WEIGHT}")
        blank = body[reading.weight].to_numpy() == ""
        if blank.any() and _blank_is_a_tie(reading, weights):
            weights, how = weights + blank, f"{how} (1 where it is blank)"
    if unweighted := int((weights == 0).sum()):
        left_out.append(f"{counted(unweighted, 'row')} with no weight above 0")
    found = FoundTies(*_numbered(names), weights, how, left_out)
    if reading.direction is not None:
        found.two_way = (body[reading.direction].str.lower() == "undirected").to_numpy()
    return found


def _blank_is_a_tie(reading: Reading, weights: Floats) -> bool:
    """A weight is optional. But in a column such as "likes", a blank means "no"."""
    called_weight = "weight" in roles_in({0: reading.name(reading.weight or 0)})
    only_by_place = len(reading.table.top) == 3 and not reading.table.names_both_ends
    ticks = np.isin(weights, (0, 1)).all()
    return called_weight or not reading.header or (only_by_place and not ticks)


def _nominations(reading: Reading) -> FoundTies:
    body, how, left_out = reading.body, str(reading), reading.left_out()
    cells = body[[reading.listener, *reading.heard]].to_numpy()
    if _is_totals(cells[-1], cells[:-1]):
        body, left_out = body[:-1], [*left_out, f"the row {cells[-1, 0]} (totals)"]
    listeners = body[reading.listener]
    _refuse_rows(body, listeners == "", "does not say whose it is")
    repeats = listeners.map(person_key).duplicated()
    _refuse_rows(body, repeats, "is that person's second: keep one, or rename a namesake")
    people = set(map(person_key, listeners))
    pairs = [
        (listener, name)
        for listener, cells in zip(listeners, body[list(reading.heard)].to_numpy(), strict=True)
        for name in {person_key(n): n for cell in cells for n in nominees(cell, people)}.values()
    ]
    everyone, places = _numbered(
        np.array([*zip(listeners, listeners, strict=True), *pairs], object)
    )
    if without_row := list(everyone)[len(body) :]:
        how += f" (named, but with no row: {listed(without_row)})"
    return FoundTies(everyone, places[len(body) :], np.ones(len(pairs)), how, left_out)


def _is_totals(row: Any, above: Any) -> bool:
    """Called Total, named by nobody, and with numbers for nominations."""
    return bool(TOTALS.fullmatch(row[0])) and row[0] not in above and holds_numbers(row[1:])


def _matrix(reading: Reading) -> FoundTies:
    body, how, left_out = reading.body, str(reading), reading.left_out()
    cells = body[list(reading.heard)].to_numpy()
    weights = weights_in(cells, dict.fromkeys(MISSING, "0"))
    for row, column in np.argwhere(np.isnan(weights))[:1]:
        place = f"row {body.index[row]}, column {reading.heard[column] + 1}"
        raise ValueError(f"{place} ({cells[row, column]}) must be {WEIGHT}")
    unknown = ~np.eye(*cells.shape, dtype=bool) & (cells == "NA")
    if unknown.any():
        left_out.append(f"{counted(int(unknown.sum()), 'cell')} marked NA")
    top = [reading.table.top[column] for column in reading.heard] if reading.header else []
    side = [] if reading.listener is None else list(body[reading.listener])
    if _ends_in_totals(side, weights):
        weights, left_out = weights[:-1], [*left_out, f"the row {side.pop()} (totals)"]
    if _ends_in_totals(top, weights.T):
        weights, left_out = weights[:, :-1], [*left_out, f"the column {top.pop()} (totals)"]
    names = side or top or [str(number + 1) for number in range(len(weights))]
    if len(set(map(label_key, names))) < len(names):
        keys = pd.Series(names).map(label_key)
        raise ValueError(f"two people are called {names[keys.duplicated().argmax()]}: rename one")
    if top and side and set(map(label_key, top)) & set(map(label_key, side)):
        weights = weights[:, _columns_in_order_of(side, top)]
    elif weights.shape[0] != weights.shape[1]:
        raise ValueError("a matrix needs a row and a column for each person")
    elif top and side:
        how += ", taken to be the same people in the same order"
    ends = np.argwhere(weights)
    return FoundTies({name: {} for name in names}, ends, weights[weights > 0], how, left_out)


def _ends_in_totals(names: list[str], weights: Floats) -> bool:
    if not names or not TOTALS.fullmatch(names[-1]):
        return False
    inner = weights[:, :-1]  # the corner where two lines of totals meet is often blank
    return bool(np.allclose(inner[-1], inner[:-1].sum(axis=0)))


def _columns_in_order_of(side: list[str], top: list[str]) -> list[int]:
    columns = {label_key(name): place for place, name in enumerate(top)}
    rows = set(map(label_key, side))
    lacking = [f"{name!r} has no column" for name in side if label_key(name) not in columns]
    lacking += [f"{name!r} has no row" for name in top if label_key(name) not in rows]
    if lacking or len(top) != len(side):
        problem = listed(lacking) or "a name heads two columns"
        raise ValueError(
            f"{problem}: give each person one of each, spelt alike, and delete the rest"
        )
    return [columns[label_key(name)] for name in side]


def _numbered(names: Any) -> tuple[dict[Any, dict[str, Any]], Ints]:
    """The people in order of appearance, as first spelt, and each name's place among them."""
    codes, spellings = pd.factorize(names.ravel())
    places, _ = pd.factorize(np.array([person_key(name) for name in spellings], object))
    firsts = spellings[np.unique(places, return_index=True)[1]]
    return {name: {} for name in firsts}, places[codes].reshape(names.shape)


def _refuse_rows(body: pd.DataFrame, bad: Any, problem: str) -> None:
    if bad.any():
        row = body.index[bad][0]
        raise ValueError(f"row {row} ({', '.join(body.loc[row].iloc[:6])}) {problem}")
