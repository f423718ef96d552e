"""A question to the user, with the options that would settle it.

The options are data, so the command can spell them as flags, and the page can offer buttons.
"""

import re
import shlex
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

Options = dict[str, Any]
MOST_COLUMNS = 40  # in one message


class Cure(NamedTuple):
    when: str
    options: Options


class Doubt(NamedTuple):
    cause: str
    cures: Sequence[Cure] = ()


class Column(NamedTuple):
    letter: str
    heading: str
    holds: str
    different: int


class Unclear(ValueError):
    """`forms` are like cures, but have placeholders for the user to fill in from `columns`."""

    def __init__(
        self, doubts: Sequence[Doubt], columns: Sequence[Column] = (), forms: Sequence[Cure] = ()
    ) -> None:
        super().__init__(doubts, columns, forms)
        self.doubts, self.columns, self.forms = doubts, columns, forms

    def __str__(self) -> str:
        return self.worded(as_keywords)

    def worded(self, spell: Callable[[Options], str]) -> str:
        lines = []
        for cause, cures in self.doubts:
            lines += [cause, *(f"  {when}: {spell(options)}" for when, options in cures)]
        if self.columns:
            lines += ["", *_table(self.columns), ""]
        lines += [f"{when}: {spell(options)}" for when, options in self.forms]
        return "\n".join(lines).strip()


def as_keywords(options: Options) -> str:
    return ", ".join(f"{name}={value!r}" for name, value in options.items())


def quoted(text: str) -> str:
    """Double quotes work in every shell, but leave some signs their power."""
    return shlex.quote(text) if re.search(r'["$`!]', text) else f'"{text}"'


def _table(columns: Sequence[Column]) -> list[str]:
    """Of a very wide table, the first columns and the last few."""
    rows = [[*column[:3], f"{column.different:,}"] for column in columns]
    if len(rows) > MOST_COLUMNS:
        rows[MOST_COLUMNS - 6 : -5] = [["…", "", "", ""]]
    rows.insert(0, ["Column", "Heading", "Holds", "Different values"])
    widths = [max(map(len, cells)) for cells in zip(*rows, strict=True)]
    return ["  " + "  ".join(map(str.ljust, row, widths)).rstrip() for row in rows]
