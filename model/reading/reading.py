"""How a table of answers is read: one explicit thing, which is shown and can be corrected."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from elicit_weigh.model.checks import check_choice
from elicit_weigh.model.phrases import listed
from elicit_weigh.model.reading.cures import Doubt
from elicit_weigh.model.reading.headings import match_key, split_part
from elicit_weigh.model.reading.sheet import Sheet, letter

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
NO_ANSWERS, NO_HEADING = "as mostly not probabilities", "for lack of a heading"


@dataclass(frozen=True)
class Corrections:
    """What the user says about their files. Columns are named as `Sheet.find` takes them."""

    scale: str = "auto"
    columns: Mapping[str, Names] = field(default_factory=dict)  # by role
    ignore: Names = ()
    keep: Names = ()  # if any, no other column holds answers
    only: Mapping[str, Names] = field(default_factory=dict)  # rows to keep, by a column's value
    ignore_rows: Sequence[int] = ()
    sheet: str | None = None
    header_row: int | None = None
    skip_bad_cells: bool = False
    key_columns: Mapping[str, Names] = field(default_factory=dict)
    key_sheet: str | None = None
    key_scale: str = "auto"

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
    chosen: dict[int, str]  # the roles that the user gave
    kept: list[int]
    roles: dict[int, str] = field(default_factory=dict)
    reasons: dict[int, str] = field(default_factory=dict)  # why each ignored column is left out
    scale: str = "auto"  # still "auto" only if the user must say
    doubts: list[Doubt] = field(default_factory=list)  # with any, it gives no answers

    def columns(self, *roles: str) -> list[int]:
        return sorted(column for column, role in self.roles.items() if role in roles)

    def give(self, role: str, columns: Sequence[int], reason: str = "") -> None:
        self.roles |= dict.fromkeys(columns, role)
        self.reasons |= dict.fromkeys(columns, reason)

    def unconfirmed(self, *roles: str) -> list[int]:
        """The columns in these roles that the user has said nothing about."""
        return sorted(set(self.columns(*roles)) - {*self.chosen, *self.kept})

    @property
    def row_is(self) -> str:
        """Which way round the table is, as follows from the roles."""
        if not self.columns("question"):
            return "person"
        one_answer = all(len(self.columns(role)) <= 1 for role in VALUES)
        return "answer" if self.columns("expert", "id") or one_answer else "question"

    def fields(self) -> list[Field]:
        """Each column of answers, with a lowest and a highest joined to their best guess."""
        headings = self.sheet.headings
        lowers, points, uppers = (self.columns(role) for role in VALUES)
        stated = [c for c in points if c in self.chosen or self.row_is == "answer"]
        highest, best = self._partners(lowers, uppers), self._partners(lowers, points)
        if len(highest) < len(lowers):  # their headings do not pair them, so their order does
            highest = dict(zip(lowers, uppers, strict=True))
        if not best and len(stated) == len(lowers):
            best = dict(zip(lowers, stated, strict=True))

        fields = [Field(headings[c], {"probability": c}) for c in {*points} - {*best.values()}]
        for lower in lowers:
            columns = {"lower": lower, "upper": highest[lower]}
            columns |= {"probability": best[lower]} if lower in best else {}
            name = split_part(headings[best.get(lower, lower)])[1]
            fields.append(Field(name or "Question", columns))
        fields.sort(key=lambda joint: min(joint.columns.values()))

        counts = Counter(match_key(joint.name) for joint in fields)
        for place, (name, columns) in enumerate(fields):
            if not name or counts[match_key(name)] > 1:
                where = f"column {letter(min(columns.values()))}"
                fields[place] = Field(f"{name} ({where})" if name else where, columns)
        return fields

    def _partners(self, lowers: list[int], others: list[int]) -> dict[int, int]:
        """For each lowest estimate, the other column whose heading differs only in its suffix."""
        stems = {c: match_key(split_part(self.sheet.headings[c])[1]) for c in lowers + others}
        by_stem = {stems[column]: column for column in others}
        if len({stems[lower] for lower in lowers}) < len(lowers):
            return {}
        return {lower: by_stem[stems[lower]] for lower in lowers if stems[lower] in by_stem}

    def layout(self) -> str:
        words = f"a row per {self.row_is}"
        if self.row_is == "question":
            return f"{words} and a column per person"
        return words if self.columns("expert", "id") else f"{words}, with no names"

    def used(self) -> str:
        """The columns in each role."""
        roles = [role for role in ROLES if role != "ignore" and self.columns(role)]
        return " ".join(f"{ROLES[role]}: {self._in_brief(self.columns(role))}." for role in roles)

    def left_out(self) -> list[str]:
        """A line for each reason to leave columns out. What may be a lost question is spelt out."""
        by_reason: dict[str, list[int]] = {}
        for column in self.columns("ignore"):
            by_reason.setdefault(self.reasons[column], []).append(column)
        names = {why: self._in_brief(columns) for why, columns in by_reason.items()}
        if NO_ANSWERS in by_reason:
            names[NO_ANSWERS] = self.sheet.labels(by_reason[NO_ANSWERS], 20)
        return [f"Left out, {why}: {columns}." for why, columns in names.items()]

    def _in_brief(self, columns: list[int]) -> str:
        if len(columns) <= 3:
            return self.sheet.labels(columns)
        return f"columns {listed(self.sheet.options(columns), 20)}"

    def record(self) -> dict[str, object]:
        """For a manifest: the columns by letter, since headings may be names."""
        columns = {role: list(map(letter, self.columns(role))) for role in ROLES}
        used = {role: letters for role, letters in columns.items() if letters}
        return {"row_is": self.row_is, "scale": self.scale, "columns": used}


def as_list(names: Any) -> list[str]:
    return [str(name) for name in np.atleast_1d(np.array(names, dtype=object))]


def find_all(sheet: Sheet, names: Names) -> list[int]:
    return [column for name in as_list(names) for column in sheet.find(name)]
