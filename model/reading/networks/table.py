"""A network's table without its titles and comments, and what its cells hold."""

import re
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from elicit_weigh.agents.arrays import Floats
from elicit_weigh.model.networks.topologies import MAX_EDGES
from elicit_weigh.model.phrases import listed
from elicit_weigh.model.reading.networks.choice import Choice
from elicit_weigh.model.reading.tables import (
    Upload,
    heading_key,
    match_key,
    parse_weights,
    read_table,
)

HEADINGS = {
    "source": "source|src|from|listener|ego|sender|u|node1|nodea|vertex1|id1|fromnodeid|sourceid",
    "target": "target|dst|to|speaker|alter|receiver|v|node2|nodeb|vertex2|id2|tonodeid|targetid",
    "weight": "weights?|attention|strength|value|count|w",
    "type": "type",
    "person": "id|label|key|(your)?name|student|pupil|person|respondent",
}
NUMBER = re.compile(r"[-+]?\d*[.,]?\d+(e[-+]?\d+)? ?%?", re.IGNORECASE)
MARKS = {"yes": "1", "true": "1", "x": "1", "no": "0", "false": "0"}
MISSING = {"", "na", "n/a", "nan", "none", "null", "-", "–", "—", "."}


@dataclass
class Table:
    grid: pd.DataFrame
    left_out: list[str] = field(default_factory=list)

    @cached_property
    def top(self) -> dict[Any, str]:
        """The first row, by column."""
        return dict(self.grid.iloc[0].items())

    @property
    def corner(self) -> str:
        return self.top[min(self.top)]

    @cached_property
    def roles(self) -> dict[str, int]:
        """The known headings in the first row, if they are not people such as u or id1."""
        roles, some = roles_in(self.top), set(self.grid.iloc[1:1000, :2].to_numpy().ravel())
        alike = {stem(cell) or cell for cell in some}
        has_numbers = any(map(NUMBER.fullmatch, self.top.values()))
        for heading in (self.top[column] for column in roles.values()):
            if _could_be_a_name(heading) and (has_numbers or (stem(heading) or heading) in alike):
                return {}
        return roles

    @property
    def names_both_ends(self) -> bool:
        return {"source", "target"} <= set(self.roles)

    def recurs(self, cells: list[str]) -> bool:
        """Whether any of these is a person further down."""
        return bool(self.grid.iloc[1:, :2].isin(set(cells) - {""}).any(axis=None))

    def body(self, header: bool) -> pd.DataFrame:
        return self.grid.iloc[int(header) :]

    def name(self, column: int, header: bool) -> str:
        return self.top[column] if header and self.top[column] else f"column {column + 1}"

    def columns_called(self, name: str, header: bool) -> list[int]:
        """By place (column3), else by heading, else by a numbered heading's stem (Friend)."""
        headings = self.top if header else {}
        for found in (
            [column for column in self.top if f"column{column + 1}" == heading_key(name)],
            [column for column, text in headings.items() if match_key(text) == match_key(name)],
            [column for column, text in headings.items() if stem(text) == heading_key(name) != ""],
        ):
            if found:
                return found
        names = listed([self.name(column, header) for column in self.top], 12)
        raise ValueError(f"there is no column {name!r}: choose from {names}")


def read_network_table(file: Upload, choice: Choice) -> Table:
    grid = read_table(file, MAX_EDGES, 8 * MAX_EDGES, separators="\t;,| ")
    start = _row_of_headings(grid)
    if start is None:
        grid = _without_comments(grid)
        start = 0 if choice.header is False else _rows_of_title(grid)
    else:
        below = _without_comments(grid.iloc[start + 1 :])
        repeats = below[below.iloc[:, 0] == grid.iloc[start, 0]].eq(grid.iloc[start]).all(axis=1)
        grid = pd.concat([grid.iloc[: start + 1], below.drop(repeats.index[repeats])])
    above, grid = grid.iloc[:start], grid.iloc[start:]
    if grid.empty:
        raise ValueError("there are no ties: a row needs at least two cells")
    grid = _with_headings_in_place(_without_empty_columns(grid))
    titles = [f"row {row}" for row in _without_comments(above).index]
    return Table(_with_networkx_weights(grid), [f"{listed(titles)} (a title)"] if titles else [])


def roles_in(headings: dict[Any, str]) -> dict[str, int]:
    """The first column under each of the HEADINGS."""
    keys = {column: heading_key(text) for column, text in reversed(headings.items())}
    return {
        role: column
        for role, pattern in HEADINGS.items()
        for column, key in keys.items()
        if re.fullmatch(pattern, key)
    }


def stem(heading: str) -> str:
    """What "Friend 1" and "2nd friend" share; "" for a heading with no number."""
    rest, numbers = re.subn(r"\d+(st|nd|rd|th)?", "", heading.lower())
    return heading_key(rest) if numbers else ""


def person_key(name: str) -> str:
    """What two spellings of one person share. pandas writes 5 as 5.0 in a column with blanks."""
    key = match_key(name)
    return key[:-2] if key.endswith(".0") and key[:-2].isdigit() else key


def holds_numbers(cells: Any, share: float = 0.5) -> bool:
    """Whether that share of the first filled cells are numbers, or marks such as yes and no."""
    flat = np.ravel(cells)
    filled = [cell.lower() for cell in flat[flat != ""][:1000] if cell.lower() not in MISSING]
    numbers = sum(cell in MARKS or bool(NUMBER.fullmatch(cell)) for cell in filled)
    return bool(filled) and numbers >= share * len(filled)


def weights_in(cells: Any, spellings: dict[str, str]) -> Floats:
    """Each cell's weight, or NaN. `spellings` gives the value of other text, such as a blank."""
    codes, distinct = pd.factorize(np.ravel(cells))
    meanings = MARKS | spellings
    texts = pd.Series([meanings.get(cell.lower(), cell) for cell in distinct], dtype=object)
    return parse_weights(texts).to_numpy(float)[codes].reshape(np.shape(cells))


def _could_be_a_name(heading: str) -> bool:
    return len(heading) == 1 or bool(stem(heading))


def _row_of_headings(grid: pd.DataFrame) -> int | None:
    """The place of the row that says source and target, or the like."""
    for place in range(min(len(grid), 20)):
        cells = dict(grid.iloc[place, :50].items())
        roles = roles_in(cells)
        if {"source", "target"} <= set(roles) and not _could_be_a_name(cells[roles["source"]]):
            return place
    return None


def _rows_of_title(grid: pd.DataFrame) -> int:
    """How many rows at the top hold one piece of text that is nobody's name."""
    for place in range(len(grid)):
        cells = [cell for cell in grid.iloc[place] if cell]
        if len(cells) > 1 or NUMBER.fullmatch(cells[0]) or grid.isin(cells).sum().sum() > 1:
            return place
    return len(grid)


def _without_comments(grid: pd.DataFrame) -> pd.DataFrame:
    """Drop rows that open with "# " or "% ", and lone cells that open with either sign."""
    first = grid.iloc[:, 0].to_numpy()
    marked = grid[np.array([cell.startswith(("#", "%")) for cell in first], bool)]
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
        if list(names) == top[:-1] or (numbered and not any(map(NUMBER.fullmatch, top))):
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
