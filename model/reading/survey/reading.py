"""How a table is read: one explicit thing, which is shown and can be corrected."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from elicit_weigh.model.checks import check_choice
from elicit_weigh.model.reading.survey.headings import split_part
from elicit_weigh.model.reading.survey.problems import listing
from elicit_weigh.model.reading.survey.sheet import Sheet, letter
from elicit_weigh.model.reading.tables import match_key

Names = str | Sequence[str]

ROLES = {
    "probability": "Answers",
    "lower": "Lowest estimate",
    "upper": "Highest estimate",
    "expert": "Name",
    "id": "Address or number",
    "timestamp": "Time",
    "round": "Round",
    "question": "Question",
    "part": "Lowest, best or highest",
    "truth": "Key",
    "ignore": "Left out",
}
VALUES = ("lower", "probability", "upper")  # the roles of columns that hold answers


@dataclass(frozen=True)
class Corrections:
    """What the user says about a file. Columns are named as `Sheet.find` takes them."""

    scale: str = "auto"
    columns: Mapping[str, Names] = field(default_factory=dict)  # by role
    ignore: Names = ()
    keep: Names = ()  # if any, no other column holds answers
    only: Mapping[str, Names] = field(default_factory=dict)  # rows to keep, by a column's value

    def roles(self, sheet: Sheet) -> dict[int, str]:
        return {
            column: check_choice("a column's role", role, ROLES)
            for role, names in [*self.columns.items(), ("ignore", self.ignore)]
            for column in find_all(sheet, names)
        }


class Field(NamedTuple):
    """The columns that make one answer in each row."""

    name: str
    columns: dict[str, int]  # by role


@dataclass(eq=False)
class Reading:
    sheet: Sheet  # without the rows that are left out
    corrections: Corrections
    roles: dict[int, str] = field(default_factory=dict)
    reasons: dict[int, str] = field(default_factory=dict)  # why each ignored column is left out
    scale: str = "auto"  # still "auto" only if the user must say
    notes: list[str] = field(default_factory=list)  # on the rows that are left out
    conflicts: list[int] = field(default_factory=list)  # rows that repeat with no clear latest
    doubt: str = ""  # what the user must settle about the columns

    def columns(self, *roles: str) -> list[int]:
        return sorted(column for column, role in self.roles.items() if role in roles)

    @property
    def row_is(self) -> str:
        """Which way round the table is, as follows from the roles."""
        if not self.columns("question"):
            return "person"
        return "answer" if self.columns("expert", "id") else "question"

    def fields(self) -> list[Field]:
        """Each column of answers, with a lowest and a highest joined to their best guess."""
        headings = self.sheet.headings
        lowers, points, uppers = (self.columns(role) for role in VALUES)
        stems = {c: split_part(headings[c])[1] for c in self.columns(*VALUES) if lowers}
        keys = {column: match_key(stem) for column, stem in stems.items()}
        if sorted(keys[c] for c in lowers) == sorted(keys[c] for c in uppers):
            lowers, uppers = (sorted(ends, key=lambda c: keys[c]) for ends in (lowers, uppers))

        fields = []
        for lower, upper in zip(lowers, uppers, strict=True):
            alone = len(lowers) == len(points) == 1 and not (
                stems[lower] and self.row_is == "person"
            )
            best = [c for c in points if keys[c] == keys[lower] or alone][:1]
            columns = dict(
                zip(("lower", "upper", "probability"), [lower, upper, *best], strict=False)
            )
            fields.append(Field(stems[lower] or "Question", columns))
        joined = {joint.columns.get("probability") for joint in fields}
        fields += [
            Field(headings[c] or f"column {c + 1}", {"probability": c})
            for c in points
            if c not in joined
        ]
        return sorted(fields, key=lambda joint: min(joint.columns.values()))

    def summary(self) -> str:
        tool = f"an export from {self.sheet.tool.name}, with " if self.sheet.tool else ""
        words = f"{self.sheet.name} is read as {tool}a row per {self.row_is}"
        if self.row_is == "question":
            return f"{words} and a column per person."
        nameless = "" if self.columns("expert", "id") else " No column says who answered."
        return f"{words}.{nameless}"

    def used(self) -> list[str]:
        """A line for each role in use."""
        return [
            f"{words}: {listing(map(self.sheet.label, self.columns(role)), 6)}"
            for role, words in ROLES.items()
            if role != "ignore" and self.columns(role)
        ]

    def left_out(self) -> list[str]:
        """A line for each reason to leave columns out."""
        by_reason: dict[str, list[str]] = {}
        for column in self.columns("ignore"):
            by_reason.setdefault(self.reasons[column], []).append(self.sheet.label(column))
        return [f"Columns left out, {why}: {listing(at, 50)}." for why, at in by_reason.items()]

    def record(self) -> dict[str, object]:
        """For a manifest: the columns by letter, since headings may be names."""
        columns = {role: list(map(letter, self.columns(role))) for role in ROLES}
        used = {role: letters for role, letters in columns.items() if letters}
        return {"row_is": self.row_is, "scale": self.scale, "columns": used}


def as_list(names: Names) -> list[str]:
    return [str(name) for name in np.atleast_1d(np.array(names, dtype=object))]


def find_all(sheet: Sheet, names: Names) -> list[int]:
    return [column for name in as_list(names) for column in sheet.find(name)]
