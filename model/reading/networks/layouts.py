"""How a table would be read in each layout. A layout that the user chose need not look likely."""

import re
from collections import Counter, defaultdict
from dataclasses import replace

import pandas as pd

from elicit_weigh.model.reading.networks.choice import Choice
from elicit_weigh.model.reading.networks.reading import Reading
from elicit_weigh.model.reading.networks.table import (
    NUMBER,
    Table,
    holds_numbers,
    person_key,
    roles_in,
    stem,
)
from elicit_weigh.model.reading.networks.ties import label_key, nominees

WIDEST_UNNAMED_LIST = 12  # columns


def matrices(table: Table, choice: Choice) -> list[Reading]:
    """The shape tells whether there are names along the top, down the side, both or neither."""
    (rows, width), (first, *others) = table.grid.shape, table.top
    bare = Reading(table, "matrix", False, None, (first, *others))
    sided = Reading(table, "matrix", False, first, tuple(others))
    shapes = {0: [replace(sided, header=True), bare], 1: [replace(bare, header=True)], -1: [sided]}
    fitting = shapes[0] if is_labelled_matrix(table) else shapes.get(rows - width, [])
    fitting = [reading for reading in fitting if choice.header in (None, reading.header)]
    likely = [reading for reading in fitting if _looks_like_matrix(reading)]
    if choice.layout != "matrix":
        return likely
    if choice.names_columns:
        raise ValueError("a matrix has no columns to choose from: keep only #matrix")
    if not fitting:
        shape = f"{rows:,} rows and {width:,} columns"
        raise ValueError(f"a matrix needs a row and a column for each person, but it has {shape}")
    return likely or fitting[:1]


def is_labelled_matrix(table: Table) -> bool:
    """Whether most names down the side also stand along the top, past a corner that is none."""
    corner, *top = table.top.values()
    if len(table.grid) > 2 * len(top) or NUMBER.fullmatch(corner) or (corner and len(top) < 3):
        return False
    side = [label_key(name) for name in table.grid.iloc[1:, 0]]
    names_along_one_edge = len(side) == len(table.top) or len(set(top)) < len(top)
    if corner and names_along_one_edge and holds_numbers(side, 1):
        return False  # the corner is the first person
    shared = set(side) & set(map(label_key, top))
    return 2 * len(shared) > len(side) and not table.recurs([corner])


def _looks_like_matrix(reading: Reading) -> bool:
    table, cells = reading.table, reading.body[list(reading.heard)].to_numpy()
    if is_labelled_matrix(table):
        return reading.header and (holds_numbers(cells) or not cells.any())
    top = [table.top[column] for column in reading.heard] if reading.header else []
    side = [] if reading.listener is None else list(reading.body[reading.listener])
    if len(cells) < 2 or not all(top + side) or any(len(set(n)) < len(n) for n in (top, side)):
        return False
    if top and side and NUMBER.fullmatch(table.corner) and set(top) != set(side):
        return False
    if not top and not side and not cells[0, 0]:  # a blank corner, unless the diagonal is blank
        blank = cells == ""
        return blank.diagonal().all() and blank.sum() == len(cells) and holds_numbers(cells, 0.9)
    return holds_numbers(cells, 0.9)


def edge_lists(table: Table, header: bool, choice: Choice) -> list[Reading]:
    """One reading for each column that could hold the weights."""
    body, roles = table.body(header), table.roles if header else {}
    row_names = [min(table.top)] if header and not table.corner else []
    weight = _column(table, header, choice.columns, roles.get("weight"))
    if header and (pair := numbered_ends(table)):
        roles = dict(zip(("source", "target"), pair, strict=True)) | roles
    listener = _column(table, header, [choice.listener or ""], roles.get("source"))
    heard = _column(table, header, choice.heard, roles.get("target"))
    if listener == heard is not None:  # a correction took the other end's column
        others = {roles.get("source"), roles.get("target")} - {listener, None}
        other = others.pop() if others else None
        listener, heard = (listener, other) if choice.listener else (other, heard)
    named_ends = None not in (listener, heard)
    free = [c for c in table.top if c not in (listener, heard, weight, *row_names)]
    if len(free) < [listener, heard].count(None):
        raise ValueError("an edge list needs both a source and a target column")
    listener = free.pop(0) if listener is None else listener
    heard = free.pop(0) if heard is None else heard

    if weight is not None and weight in (listener, heard):
        raise ValueError(f"{table.name(weight, header)} cannot have two roles: name another column")

    insisted = named_ends or choice.layout
    if not insisted and not _looks_like_edges(body[listener], body[heard], body[free], header):
        return []
    direction = roles.get("type")
    if direction is not None and not body[direction].str.fullmatch("(?i)(un)?directed").any():
        direction = None
    reading = Reading(table, "edges", header, listener, (heard,), None, direction)
    if choice.unweighted or weight is not None:
        return [replace(reading, weight=None if choice.unweighted else weight)]
    numbers = [column for column in free if _could_be_weights(reading, column)]
    weighted = [replace(reading, weight=column) for column in numbers]
    if len(numbers) == 1 and ((not named_ends and free == numbers) or _marks_ties(weighted[0])):
        return weighted
    return [*weighted, reading]


def _looks_like_edges(one: pd.Series, other: pd.Series, rest: pd.DataFrame, header: bool) -> bool:
    """The two ends share some people or, with at most a weight beside them, are of one kind."""
    narrow = rest.shape[1] == 0 or (rest.shape[1] == 1 and holds_numbers(rest))
    if narrow and (not header or holds_numbers(one) == holds_numbers(other)):
        return True
    return rest.shape[1] + 2 <= WIDEST_UNNAMED_LIST and bool(one.isin(other).any())


def _could_be_weights(reading: Reading, column: int) -> bool:
    cells = reading.body[column]
    counts_rows = column < reading.heard[0] and cells.is_unique
    is_label = "person" in roles_in({column: reading.name(column)})
    return holds_numbers(cells) and not counts_rows and not is_label


def _marks_ties(reading: Reading) -> bool:
    """Whether the weight's heading says "tie", or the list would tie everyone without it."""
    pairs = reading.body[[reading.listener, *reading.heard]].drop_duplicates()
    people = len(pd.unique(pairs.to_numpy().ravel()))
    says_tie = re.search(r"(?i)(?<![a-z])ties?(?![a-z])", reading.name(reading.weight or 0))
    has_gaps = reading.body[reading.weight].str.fullmatch("(?i)0|no|false|").any()
    return bool(says_tie or (has_gaps and len(pairs) >= people * (people - 1)))


def nomination_lists(table: Table, header: bool, choice: Choice) -> list[Reading]:
    """One reading for each run of numbered columns, or one for all columns that name people."""
    body, series = table.body(header), series_in(table) if header else []
    insisted = choice.layout == "nominations"
    if not (insisted or series or 2 * body.iloc[:, 0].nunique() > len(body) > 1):
        return []
    listener = _column(table, header, [choice.listener or ""], None)
    if listener is None:
        listener = _column_of_people(table, series) if header else min(table.top)
    people = set(map(person_key, body[listener].unique()))
    others = [column for column in table.top if column != listener]
    naming = [
        column
        for column in others
        if any(not people.isdisjoint(map(person_key, nominees(c, people))) for c in body[column])
    ]
    chosen = [
        c for name in choice.heard + choice.columns for c in table.columns_called(name, header)
    ]
    runs = [run for run in series if insisted or set(run) & set(naming)]
    groups = [chosen] if chosen else runs or [naming if header and naming else others]
    readings = [Reading(table, "nominations", header, listener, tuple(g)) for g in groups if g]
    if insisted or (runs and set(chosen) <= {column for run in runs for column in run}):
        return readings
    if choice.unweighted or choice.columns:
        return []
    return [reading for reading in readings if _looks_like_nominations(reading, naming, people)]


def _looks_like_nominations(reading: Reading, naming: list[int], people: set[str]) -> bool:
    body, last = reading.body, reading.body[reading.heard[-1]]
    row_each = len(people) == len(body)
    if len(set(naming) & set(reading.heard)) > 1:
        return row_each or not holds_numbers(last)
    if len(reading.heard) > 1:
        return row_each and not reading.header and not holds_numbers(last)
    return row_each and any(not cell or len(nominees(cell, people)) > 1 for cell in last)


def series_in(table: Table) -> list[list[int]]:
    """Runs of numbered headings, such as Friend1 and Friend2, beside a column of people."""
    runs = defaultdict(list)
    for column, heading in table.top.items():
        runs[stem(heading)].append(column)
    first = next(column for column, heading in table.top.items() if heading)
    people = table.roles.get("person", first)
    return [run for name, run in runs.items() if name and len(run) > 1 and people not in run]


def numbered_ends(table: Table) -> list[int]:
    """Two full columns such as person1 and person2, beside numbers that may only count rows."""
    series, body = series_in(table), table.body(True)
    if [len(run) for run in series] != [2] or not holds_numbers(body.iloc[:, 0]):
        return []
    return series[0] if (body[series[0]] != "").all(axis=None) else []


def _column_of_people(table: Table, series: list[list[int]]) -> int:
    """The column, with a row for each person, that holds most of those named in the others."""
    body = table.body(True)
    names = {
        column: {
            person_key(n) for cell in body[column] for n in [cell, *re.split("[,;]", cell)] if n
        }
        for column in table.top
    }
    columns_with = Counter(name for column in names.values() for name in column)

    def fit(column: int) -> tuple[bool, int, bool]:
        shared = sum(columns_with[name] > 1 for name in names[column])
        row_each = body[column].is_unique and all(body[column])
        return row_each and shared > 0, shared, column == table.roles.get("person")

    numbered = {column for run in series for column in run}
    candidates: list[int] = [c for c in table.top if c not in (numbered or {max(table.top)})]
    return max(candidates or [min(table.top)], key=fit)


def _column(table: Table, header: bool, names: list[str], default: int | None) -> int | None:
    """The one column that the user named, if any."""
    columns = [column for name in names if name for column in table.columns_called(name, header)]
    if len(columns) > 1:
        places = " or ".join(f"column{column + 1}" for column in columns)
        raise ValueError(f"only one column can have that role: name either {places}")
    return columns[0] if columns else default
