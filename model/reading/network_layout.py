"""A network table's layout, from the user's corrections or its headings. Otherwise it asks."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import pandas as pd

from elicit_weigh.model.reading.cures import Cure, Doubt, Unclear
from elicit_weigh.model.reading.headings import heading_key
from elicit_weigh.model.reading.network_table import (
    holds_numbers,
    label_key,
    names_both_ends,
    nominees,
    people_in,
    person_key,
    role_of,
    stem,
    with_header,
)
from elicit_weigh.model.reading.sheet import Sheet
from elicit_weigh.model.reading.source import LAYOUTS, NetworkCorrections, cure

FORMS = [
    cure("For a row per tie, with or without #WEIGHT", "from=COLUMN", "to=COLUMN"),
    cure("For a row per person, with whom they name", "nominations", "from=COLUMN", "to=COLUMNS"),
    cure("For a row and a column per person", "matrix"),
    cure("For such a matrix among other columns", "matrix", "from=COLUMN", "to=COLUMNS"),
]
NOT_PLAIN = "does not say by its headings how it is laid out."
NUMBERING = re.compile(r"#|.*[_ .][Ii]d|.*[a-z_ .]I[Dd]")  # headings of numbers that are no weights
SAMPLE = 1000  # rows that are searched for a doubt


@dataclass
class Layout:
    sheet: Sheet
    kind: str  # one of LAYOUTS
    listener: int | None  # the column that says who listens, which a matrix can do without
    heard: list[int]  # the columns that say to whom
    weight: int | None = None
    direction: int | None = None  # the column that marks some ties as undirected

    def __str__(self) -> str:
        headings = self.sheet.headings
        words = LAYOUTS[self.kind] + ("" if any(headings.values()) else " with no header")
        if self.kind == "matrix" or self.listener is None:
            return f"{words} in which each row listens to the columns"
        listener, heard = self.sheet.label(self.listener), self.sheet.labels(self.heard)
        weight = "" if self.weight is None else f", weighted by {self.sheet.label(self.weight)}"
        return f"{words} in which column {listener} listens to {heard}{weight}"


def find_layout(table: Sheet, said: NetworkCorrections) -> Layout:
    is_told = said.layout or said.listener or said.heard or said.columns
    if said.layout == "matrix" or (not is_told and _is_labelled(table.body)):
        return _matrix(table, said)
    header = _has_header(table, said) if said.header is None else said.header
    sheet = with_header(table) if header else table
    if sheet.body.empty:
        raise ValueError(f"{sheet.name} has no ties below its header")

    heard = _find(sheet, said.heard)
    is_list = said.layout == "edges" or (said.listener and len(heard) == 1)
    if said.layout == "nominations" or (heard[1:] and not is_list):
        layout = _nominations(sheet, said)
    elif is_list or _names_ends(sheet):
        layout = _edges(sheet, said)
    elif _series(sheet) or (_headed(sheet, "timestamp") and _headed(sheet, "person")):
        layout = _nominations(sheet, said)
    elif _is_bare_list(sheet, table.body):
        layout = _edges(sheet, said)
    else:
        raise _ask(sheet, NOT_PLAIN)
    if header is None:
        cures = [cure("If it is a header", "header"), cure("If it holds ties", "no-header")]
        cause = f"Row {table.body.index[0]} of {sheet.name} could be a header or hold ties."
        raise Unclear([Doubt(cause, cures)])
    return layout


def _ask(sheet: Sheet, cause: str, *cures: Cure) -> Unclear:
    """While the layout is open, the first row may hold people's names."""
    sheet.private = frozenset(c for c, text in sheet.headings.items() if text and not role_of(text))
    return Unclear([Doubt(f"{sheet.name} {cause}", cures)], sheet.overview(), FORMS)


def _find(sheet: Sheet, names: Sequence[str]) -> list[int]:
    """As `Sheet.find`, or by the stem of numbered headings: Friend for Friend 1 and Friend 2."""
    found = []
    for name in names:
        try:
            found += sheet.find(name)
        except ValueError:
            run = [c for c, text in sheet.headings.items() if stem(text) == heading_key(name) != ""]
            if not run:
                raise _ask(sheet, f"has no column {name!r}: give its heading or letter.") from None
            found += run
    return found


def _headed(sheet: Sheet, role: str) -> list[int]:
    return [column for column, text in sheet.headings.items() if role_of(text) == role]


def _has_header(table: Sheet, said: NetworkCorrections) -> bool | None:
    """None if the first row could be either."""
    sheet = with_header(table)
    top, body = list(sheet.headings.values()), sheet.body
    words = {c: text for c, text in sheet.headings.items() if text and not holds_numbers([text])}
    named = {heading_key(name) for name in said.listener + said.heard + said.columns}
    is_named = any(len(text) > 3 and heading_key(text) in named for text in words.values())
    if not top[0] or is_named or names_both_ends(top):
        return True
    recurs = not people_in(list(words.values())).isdisjoint(people_in(body.iloc[:, :2]))
    has_weight = holds_numbers(top[2:], 1)
    if recurs or has_weight or any(holds_numbers([text]) for text in top[:2]):
        return False
    over_numbers = any(holds_numbers(body[column]) for column in words)
    if over_numbers or any(map(role_of, words.values())) or _series(sheet):
        return True
    return False if body.empty else None


def _is_labelled(grid: pd.DataFrame) -> bool:
    """Whether most names down the side also stand along the top, past a corner that is none."""
    corner, *top = grid.iloc[0]
    if len(grid) > 2 * len(top) + 1 or holds_numbers([corner]) or (corner and len(top) < 3):
        return False
    side = [label_key(name) for name in grid.iloc[1:, 0]]
    one_edge_only = len(set(top)) < len(top) or len(side) > len(top)
    if corner and (label_key(corner) in side or (one_edge_only and holds_numbers(side, 1))):
        return False  # the corner is the first person
    shared, cells = set(side) & set(map(label_key, top)), grid.iloc[1:, 1:].to_numpy()
    return 2 * len(shared) > len(side) and (holds_numbers(cells) or not cells.any())


def _matrix(table: Sheet, said: NetworkCorrections) -> Layout:
    """The shape tells whether there are names along the top, down the side, both or neither."""
    grid, columns, (rows, width) = table.body, list(table.headings), table.body.shape
    if said.listener and said.heard:  # its names and its ties, among other columns
        top, side = said.header is not False, True
    elif said.listener or said.heard or said.columns:
        raise ValueError(f"{table.name}: to choose a matrix's columns, give both #from= and #to=")
    elif _is_labelled(grid) and said.header is not False:
        top = side = True
    elif rows == width:
        edges = [*grid.iloc[0], *grid.iloc[:, 0]]
        top = side = not holds_numbers(edges, 1) if said.header is None else said.header
    elif abs(rows - width) == 1:
        top, side = rows > width, rows < width
    else:
        shape = f"{rows:,} rows and {width:,} columns"
        raise ValueError(f"{table.name} has {shape}, but a matrix needs one of each per person")
    sheet = with_header(table) if top else table
    sheet.private = frozenset(columns)
    columns = _find(sheet, said.listener + said.heard) or columns
    return Layout(sheet, "matrix", columns[0] if side else None, columns[int(side) :])


def _names_ends(sheet: Sheet) -> bool:
    """Source and target, unless they are the first of a series such as id1, id2, id3."""
    ends = _headed(sheet, "source")[:1] + _headed(sheet, "target")[:1]
    return len(ends) == 2 and not any(ends[0] in run for run in _series(sheet) if run[2:])


def _is_bare_list(sheet: Sheet, grid: pd.DataFrame) -> bool:
    """Two columns of people and perhaps one of weights, with nothing to suggest anything else."""
    columns = _without_row_names(sheet)
    if len(columns) not in (2, 3):
        return False
    one, other, *rest = (sheet.body[column] for column in columns)
    _check_one_name_a_cell(sheet, one, other)
    listeners, heard = people_in(one), people_in(other)
    shared = listeners & heard
    is_square = grid.shape in [(2, 3), (3, 3), (4, 3)]
    if is_square and holds_numbers(grid.iloc[1:, 1:], 1):
        return False
    if not shared and (any(sheet.headings.values()) or holds_numbers(one) != holds_numbers(other)):
        return False
    if holds_numbers(other, 1) and any("." in name for name in heard):
        return False
    if not rest:
        return True
    third = people_in(rest[0])
    are_nominees = one.is_unique and third <= listeners and set(rest[0]) != {"1"}
    is_an_end = len(third & heard) > max(len(shared), len(heard) / 2)
    return holds_numbers(rest[0]) and not are_nominees and not is_an_end


def _without_row_names(sheet: Sheet) -> list[int]:
    first, *others = sheet.headings
    return (
        others if any(sheet.headings.values()) and not sheet.headings[first] else [first, *others]
    )


def _edges(sheet: Sheet, said: NetworkCorrections) -> Layout:
    """Each role goes to the column that the user names, or is so headed, or comes next."""
    source, target, weight = (_find(sheet, c) for c in (said.listener, said.heard, said.columns))
    named = source + target + weight
    if source[1:] or target[1:] or weight[1:] or len({*named}) < len(named):
        raise ValueError(f"{sheet.name}: each role takes one column, and no more")
    free = [column for column in _without_row_names(sheet) if column not in named]

    def first_free(columns: list[int]) -> list[int]:
        return next(([free.pop(free.index(column))] for column in columns if column in free), [])

    source = source or first_free(_headed(sheet, "source"))
    target = target or first_free(_headed(sheet, "target"))
    weight = weight or first_free(_headed(sheet, "weight"))
    by_place = not (source and target)
    rest = (
        _headed(sheet, "source") + _headed(sheet, "target") + ([] if _names_ends(sheet) else free)
    )
    source, target = source or first_free(rest), target or first_free(rest)
    if not (source and target):
        raise ValueError(f"{sheet.name} needs one column for the source and one for the target")
    if not said.layout:
        _check_one_name_a_cell(sheet, sheet.body[source[0]], sheet.body[target[0]])

    layout = Layout(sheet, "edges", source[0], target)
    types = _headed(sheet, "type")[:1]
    if types and sheet.body[types[0]].str.fullmatch("(?i)(un)?directed").any():
        layout.direction = types[0]
    if "unweighted" not in said.words:
        layout.weight = weight[0] if weight else _weight(layout, free, by_place, said)
    return layout


def _check_one_name_a_cell(sheet: Sheet, listeners: pd.Series, heard: pd.Series) -> None:
    people = people_in(listeners.head(SAMPLE))
    if any(len(nominees(cell, people)) > 1 for cell in heard.head(SAMPLE)):
        cures = cure("If so", "nominations"), cure("If each cell is one person", "edges")
        raise _ask(sheet, "seems to name several people in one cell.", *cures)


def _weight(
    layout: Layout, spare: list[int], by_place: bool, said: NetworkCorrections
) -> int | None:
    """The column that holds the ties, where none is headed "weight"."""
    sheet, ends = layout.sheet, [layout.listener, *layout.heard]
    numbers = [c for c in spare if holds_numbers(sheet.body[c])]
    numbers = [c for c in numbers if not NUMBERING.fullmatch(sheet.headings[c])]
    numbers = [c for c in numbers if role_of(sheet.headings[c]) not in ("person", "timestamp")]
    is_tie = [c for c in numbers if re.fullmatch(r"(?i)(.*[_ .])?ties?", sheet.headings[c])]
    if len(numbers) == 1 and (is_tie or (by_place and len(spare) == 1)):
        return numbers[0]
    if said.listener and said.heard and numbers:  # the rest matters only if all would be tied
        size = len(people_in(sheet.body[ends]))
        numbers = numbers if len(sheet.body.drop_duplicates(ends)) >= size * (size - 1) else []
    if not numbers:
        return None
    cures = [cure(f"If {sheet.label(c)} does", *sheet.options([c])) for c in numbers[:10]]
    cures.append(cure("If every listed pair is tied", "unweighted"))
    raise Unclear([Doubt(f"{sheet.name} does not say which column holds the ties.", cures)])


def _series(sheet: Sheet) -> list[list[int]]:
    """Runs of numbered headings, such as Friend 1 and Friend 2, beside a column for people."""
    runs = defaultdict(list)
    for column, heading in sheet.headings.items():
        runs[stem(heading)].append(column)
    first = [column for column, heading in sheet.headings.items() if heading][:1]
    people = {*(_headed(sheet, "person") or first)}
    return [run for name, run in runs.items() if name and run[1:] and not people <= {*run}]


def _nominations(sheet: Sheet, said: NetworkCorrections) -> Layout:
    chosen, series = _find(sheet, said.heard + said.columns), _series(sheet)
    numbered = chosen or [column for run in series for column in run]
    others = _find(sheet, said.listener)
    others = others or [column for column in _without_row_names(sheet) if column not in numbered]
    listeners = [column for column in others if column in _headed(sheet, "person")] or others[:1]
    if not listeners:
        raise _ask(sheet, "needs a column that says whose each row is.")
    candidates = numbered or [c for c, text in sheet.headings.items() if not role_of(text)]
    naming = {column: _naming(sheet, column, candidates) for column in listeners}
    listener = max(naming, key=lambda column: len(naming[column]))  # of a number and a name
    if chosen or not any(sheet.headings.values()):
        rest = [column for column in sheet.headings if column != listener]
        return Layout(sheet, "nominations", listener, chosen or rest)

    found = naming[listener]
    groups = [run for run in series if said.layout or set(run) & set(found)]
    if not series:
        groups = [found] if said.layout else [[column] for column in found]
    if groups[1:]:
        cures = [cure(f"For {sheet.labels(group, 2)}", *sheet.options(group)) for group in groups]
        raise Unclear([Doubt(f"{sheet.name} holds several kinds of tie.", cures)])
    if not any(groups) or not (said.layout or _are_nominations(sheet, listener, groups[0])):
        raise _ask(sheet, NOT_PLAIN)
    return Layout(sheet, "nominations", listener, groups[0])


def _naming(sheet: Sheet, listener: int, columns: list[int]) -> list[int]:
    """The columns in which someone who has a row is named."""
    people, body = people_in(sheet.body[listener]), sheet.body.head(SAMPLE)

    def names_one(cell: str) -> bool:
        return not people.isdisjoint(map(person_key, nominees(cell, people)))

    return [c for c in columns if c != listener and any(map(names_one, body[c].unique()))]


def _are_nominations(sheet: Sheet, listener: int, run: list[int]) -> bool:
    """Not ratings, which repeat within a row, nor two ends of a tie beside its number."""
    rows = sheet.body[run].head(SAMPLE).to_numpy()
    named = [[cell for cell in row if nominees(cell, set())] for row in rows]
    repeating = sum(len(set(cells)) < len(cells) for cells in named)
    is_neutral = role_of(stem(sheet.headings[run[0]])) == "person"  # unlike "friend"
    could_be_ends = len(run) == 2 and is_neutral and holds_numbers(sheet.body[listener])
    return 4 * repeating <= len(rows) and not could_be_ends
