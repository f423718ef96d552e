"""A network's table without its titles and comments, and what its headings and names mean."""

import re
from typing import Any

import numpy as np
import pandas as pd

from elicit_weigh.model.networks import MAX_EDGES
from elicit_weigh.model.reading.files import Upload
from elicit_weigh.model.reading.headings import PEOPLE, heading_key, known_as, match_key
from elicit_weigh.model.reading.numbers import MISSING, OUTCOMES, read_cells
from elicit_weigh.model.reading.sheet import Sheet, rows_named
from elicit_weigh.model.reading.source import NetworkCorrections
from elicit_weigh.model.reading.tables import SEPARATORS, open_grid

OF_NODE = "(node)?(id|name)?"
HEADINGS = {
    "source": f"(source|src|from|listener|ego|sender){OF_NODE}|u|nodea|(node|vertex|id)1",
    "target": f"(target|dst|to|speaker|alter|receiver){OF_NODE}|v|nodeb|(node|vertex|id)2",
    "weight": "weights?|attention|strength|value|count|w",
    "type": "type",
    "person": "id|label|key|pupil|actor|member|node",
}
MARKS = OUTCOMES | {"x": "1"}


def read_network_table(file: Upload, said: NetworkCorrections) -> Sheet:
    """It has no headings yet, since its first row may or may not be a header."""
    separators = " " if "spaces" in said.words else SEPARATORS
    limits = MAX_EDGES, 8 * MAX_EDGES
    grid, notes = open_grid(file, limits, names_both_ends, said.sheet, separators=separators)
    tops = [list(row) for row in grid.iloc[:20, :50].to_numpy()]
    start = next((place for place, row in enumerate(tops) if names_both_ends(row)), None)
    if start is None:
        grid = _without_comments(grid)
        start = 0 if said.header is False else _rows_of_title(grid)
    else:  # files that were joined repeat their header
        below = _without_comments(grid.iloc[start + 1 :])
        repeats = below[below.iloc[:, 0] == grid.iloc[start, 0]].eq(grid.iloc[start]).all(axis=1)
        grid = pd.concat([grid.iloc[: start + 1], below.drop(repeats.index[repeats])])
    if len(titles := _without_comments(grid.iloc[:start]).index):
        notes.append(f"Left out, as a title: {rows_named(titles)}.")
    if grid.iloc[start:].empty:
        raise ValueError(f"{file.name} has no ties: a row needs at least two cells")
    grid = _with_headings_in_place(_without_empty_columns(grid.iloc[start:]))
    grid = _with_networkx_weights(grid)
    return Sheet(file.name, dict.fromkeys(map(int, grid.columns), ""), grid, notes)


def with_header(table: Sheet) -> Sheet:
    headings = dict(zip(table.headings, table.body.iloc[0], strict=True))
    return Sheet(table.name, headings, table.body.iloc[1:], table.notes)


def role_of(heading: str) -> str:
    """The first of the HEADINGS that fits, or what the heading means in a survey."""
    key = heading_key(heading)
    role = next((role for role, pattern in HEADINGS.items() if re.fullmatch(pattern, key)), "")
    return role or ("person" if known_as(heading)[0] in PEOPLE else known_as(heading)[0])


def names_both_ends(row: list[str]) -> bool:
    """Whether a row is surely a header: u, v, id1 and id2 may also be people."""
    words = [cell for cell in row if len(cell) > 1 and not stem(cell)]
    return {"source", "target"} <= set(map(role_of, words))


def stem(heading: str) -> str:
    """What "Friend 1" and "2nd friend" share; "" for a heading with no number."""
    rest, numbers = re.subn(r"\d+(st|nd|rd|th)?", "", heading.lower())
    return heading_key(rest) if numbers else ""


def person_key(name: str) -> str:
    """What two spellings of one person share. pandas writes 5 as 5.0 in a column with blanks."""
    key = match_key(name)
    return key[:-2] if key.endswith(".0") and key[:-2].isdigit() else key


def label_key(label: str) -> str:
    """What a matrix's row and column share. R heads Ann Lee's column Ann.Lee, and 7's X7."""
    return person_key(re.sub(r"^x(?=\d+$)", "", person_key(label)).replace(".", " "))


def people_in(cells: Any) -> set[str]:
    return {person_key(cell) for cell in pd.unique(np.ravel(cells)) if cell}


def nominees(cell: str, people: set[str]) -> list[str]:
    """Whom a cell names. A form's tick boxes put several people in one."""
    if cell and person_key(cell) in people:
        return [cell]
    parts = [part.strip() for part in re.split(r"[,;]|(?<=\d) (?=\d)", cell) if part.strip()]
    if not people.isdisjoint(map(person_key, parts)):
        return parts
    is_nobody = cell.lower() in MISSING and cell not in ("Na", "Nan")  # which are names
    return [] if is_nobody or person_key(cell) == "0" else [cell]


def holds_numbers(cells: Any, share: float = 0.5) -> bool:
    """Whether that share of the first filled cells are numbers, or marks such as yes and no."""
    flat = np.asarray(cells, object).ravel()
    typed = read_cells([MARKS.get(cell.lower(), cell) for cell in flat[flat != ""][:1000]])
    return bool(typed.filled.any() and typed.is_number.sum() >= share * typed.filled.sum())


def _rows_of_title(grid: pd.DataFrame) -> int:
    """How many rows at the top hold one piece of text that is nobody's name."""
    for place in range(min(len(grid), 50)):
        cells = [cell for cell in grid.iloc[place] if cell]
        if len(cells) > 1 or holds_numbers(cells) or grid.isin(cells).sum().sum() > 1:
            return place
    return len(grid)


def _without_comments(grid: pd.DataFrame) -> pd.DataFrame:
    """Drop rows that open with "# " or "% ", and lone cells that are comments or rules."""
    first = grid.iloc[:, 0].to_numpy()
    marked = grid[np.array([cell.startswith(("#", "%", "```", "---")) for cell in first], bool)]
    spaced = marked.iloc[:, 0].str.match(r"[#%]+(\s|$)").astype(bool)
    return grid.drop(index=marked.index[spaced | (marked.iloc[:, 1:] == "").all(axis=1)])


def _without_empty_columns(grid: pd.DataFrame) -> pd.DataFrame:
    return grid.drop(columns=grid.columns[~grid.to_numpy().any(axis=0).astype(bool)])


def _with_headings_in_place(grid: pd.DataFrame) -> pd.DataFrame:
    """Mend a header that stands one place to the side of its columns."""
    top, names = list(grid.iloc[0]), grid.iloc[1:, 0]
    if top[0] in ("#", "%") and not any(grid.iloc[1:, -1]):  # "# source target", split at spaces
        top = [*top[1:], ""]
    elif all(top[:-1]) and not top[-1] and len(names) and all(grid.iloc[1:, -1]):
        # R's write.table puts no heading over its row names.
        numbered = list(names) == [str(row + 1) for row in range(len(names))]
        if list(names) == top[:-1] or (numbered and not holds_numbers(top)):
            top = ["", *top[:-1]]
    if top == list(grid.iloc[0]):
        return grid
    mended = pd.DataFrame([top], grid.index[:1], grid.columns, dtype=object)
    return _without_empty_columns(pd.concat([mended, grid.iloc[1:]]))


def _with_networkx_weights(grid: pd.DataFrame) -> pd.DataFrame:
    """networkx ends each row of a list with its attributes, as in {'weight': 4}."""
    if grid.shape[1] < 3 or not all(cell.startswith("{") for cell in grid.iloc[:, 2]):
        return grid
    weights = grid.iloc[:, 2:].sum(axis=1).str.extract(r"'weight': ?(?:np\.\w+\()?([^,'})]+)")
    mended = pd.concat([grid.iloc[:, :2], weights.fillna("")], axis=1, ignore_index=True)
    header = pd.DataFrame([["source", "target", "weight"]], [0], dtype=object)
    return pd.concat([header, mended]).astype(object)
