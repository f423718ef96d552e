"""Which readings a table allows. If it is one, that is taken; if not, the user is asked."""

import re

import numpy as np

from elicit_weigh.model.reading.networks.choice import Choice
from elicit_weigh.model.reading.networks.layouts import (
    edge_lists,
    is_labelled_matrix,
    matrices,
    nomination_lists,
    numbered_ends,
    series_in,
)
from elicit_weigh.model.reading.networks.reading import Reading
from elicit_weigh.model.reading.networks.table import NUMBER, Table, holds_numbers, stem


def propose(table: Table, choice: Choice) -> Reading:
    readings = _readings(table, choice)
    if table.left_out and any(one.layout == "nominations" and not one.header for one in readings):
        cause = "the first row has one cell. If it is a title, delete it"
        raise choice.question(cause, {"#no-header": "it is a person who names nobody"})
    if len(readings) == 1:
        return readings[0]
    if not readings and len(table.grid) == 1:
        raise ValueError("there are no ties below the header")
    if not readings:
        shapes = {
            "#edges": "a row for each tie, from column 1 to 2 unless you add #from= and #to=",
            "#matrix": "a row and a column for each person",
            "#nominations": "a row for each person, followed by those they listen to",
        }
        raise choice.question("it does not look like a network in any known layout", shapes)
    if len({reading.layout for reading in readings}) > 1:
        cause = "it fits more than one layout"
    elif len({reading.header for reading in readings}) > 1:
        cause = f"row {table.grid.index[0]} could be a header or hold ties"
    else:
        cause = "it is not clear which column holds the ties"
    raise choice.question(cause, {_correction(one, readings): str(one) for one in readings})


def _correction(reading: Reading, readings: list[Reading]) -> str:
    """The fewest words that set one reading apart from the others."""
    same_layout = [other for other in readings if other.layout == reading.layout]
    same_header = [other for other in same_layout if other.header == reading.header]
    words = [
        f"#{reading.layout}" if len(same_layout) < len(readings) else "",
        ("#header" if reading.header else "#no-header") * (len(same_header) < len(same_layout)),
        reading.tie_correction() if len(same_header) > 1 else "",
    ]
    return "".join(words)


def _readings(table: Table, choice: Choice) -> list[Reading]:
    if choice.layout == "matrix":
        return matrices(table, choice)
    squares = [] if choice.layout or choice.names_columns else matrices(table, choice)
    if squares and is_labelled_matrix(table):
        return squares
    if table.names_both_ends and choice.header is not False and choice.layout != "nominations":
        # id1, id2, id3 may also be the people of a matrix.
        one_series = len({stem(text) or text for text in table.top.values() if text}) == 1
        return _likely(squares * one_series, edge_lists(table, True, choice))

    lists: list[Reading] = []
    for header in _headers(table) if choice.header is None else [choice.header]:
        named = [] if choice.layout == "edges" else nomination_lists(table, header, choice)
        picked = named and len(named[0].heard) > 1 and (choice.columns or choice.heard)
        if choice.layout == "nominations" or picked:
            lists += named
            continue
        edges = edge_lists(table, header, choice)
        lists += named + [edge for edge in edges if not named or _rivals(edge, named[0])]
    return _likely(squares, lists)


def _headers(table: Table) -> list[bool]:
    """Whether a list's first row is a header: yes, no, or either."""
    top, body = list(table.top.values()), table.body(True)
    words = {column: text for column, text in table.top.items() if not NUMBER.fullmatch(text)}
    if not table.corner:
        return [True]
    if body.empty or any(map(NUMBER.fullmatch, top[:2])) or table.recurs(list(words.values())):
        return [False]
    over_numbers = any(text and holds_numbers(body[column]) for column, text in words.items())
    if over_numbers or series_in(table) or set(table.roles) & {"person", "weight"}:
        return [True]
    return [False] if len(words) < len(top) else [True, False]


def _rivals(edges: Reading, nominations: Reading) -> bool:
    """Whether what passes for nominations could as well be an edge list."""
    if edges.header and [edges.listener, *edges.heard] == numbered_ends(edges.table):
        return True
    body = edges.body
    complete = (body[[edges.listener, *edges.heard]] != "").all(axis=None)
    numbered = nominations.header and series_in(nominations.table)
    last = body[nominations.heard[-1]]
    unknown_names = not edges.header and not last.isin(body[edges.listener]).any()
    could_be_other = len(nominations.heard) > 1 and (holds_numbers(last) or unknown_names)
    return bool(complete and could_be_other and not numbered)


def _likely(squares: list[Reading], lists: list[Reading]) -> list[Reading]:
    """A square of numbers four or more wide is a matrix, unless it also makes a tidy list."""
    if not squares or len(squares[0].table.top) < 4:
        return squares + lists
    return squares + [reading for reading in lists if _tidy(reading, squares[0])]


def _tidy(reading: Reading, square: Reading) -> bool:
    """Whether a list names no tie twice, and lacks a matrix's diagonal of zeros."""
    if reading.layout == "nominations":
        rows = reading.body[list(reading.heard)].to_numpy()
        named = ([cell for cell in row if re.search("[1-9]", cell)] for row in rows)
        return all(len(set(cells)) == len(cells) for cells in named)
    diagonal = np.diagonal(square.body[list(square.heard)].to_numpy())
    repeats = reading.body.duplicated([reading.listener, *reading.heard]).any()
    return not repeats and any(re.search("[1-9]", cell) for cell in diagonal)
