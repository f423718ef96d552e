"""One way to read a table: its layout, and the role of each column."""

import re
from dataclasses import dataclass

import pandas as pd

from elicit_weigh.model.phrases import listed
from elicit_weigh.model.reading.networks.choice import LAYOUTS, WORDS
from elicit_weigh.model.reading.networks.table import Table, stem


@dataclass(frozen=True)
class Reading:
    table: Table
    layout: str  # one of LAYOUTS
    header: bool
    listener: int | None  # the column that says who listens, which a matrix can do without
    heard: tuple[int, ...]  # the columns that say to whom
    weight: int | None = None
    direction: int | None = None  # the column that marks some ties as undirected

    @property
    def body(self) -> pd.DataFrame:
        return self.table.body(self.header)

    def name(self, column: int) -> str:
        return self.table.name(column, self.header)

    def __str__(self) -> str:
        layout = LAYOUTS[self.layout] + ("" if self.header else " with no header")
        if self.layout == "matrix" or self.listener is None:
            return f"{layout} in which each row listens to the columns"
        heard = listed([self.name(column) for column in self.heard])
        weight = "" if self.weight is None else f", weighted by {self.name(self.weight)}"
        return f"{layout} in which {self.name(self.listener)} listens to {heard}{weight}"

    def left_out(self) -> list[str]:
        used = {self.listener, *self.heard, self.weight, self.direction}
        spare = [self.name(column) for column in self.table.top if column not in used]
        return self.table.left_out + ([f"{listed(spare)} (not used for ties)"] if spare else [])

    def tie_correction(self) -> str:
        """The correction that picks this reading's tie columns."""
        if self.layout == "nominations":
            return "#" + stem(self.name(self.heard[0]))
        if self.weight is None:
            return "#unweighted"
        name = self.name(self.weight)
        plain = self.header and re.fullmatch(r"[\w .-]+", name) and name.lower() not in WORDS
        if plain and self.table.columns_called(name, self.header) == [self.weight]:
            return f"#{name}"
        return f"#column{self.weight + 1}"
