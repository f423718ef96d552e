"""Tables and paragraphs for the terminal."""

import textwrap
from collections.abc import Iterable
from typing import TypeVar

import pandas as pd
from tqdm import tqdm

from elicit_weigh.model.results.verdicts import Contest, meanings, score_table

T = TypeVar("T")


def progress(items: Iterable[T], doing: str) -> Iterable[T]:
    return tqdm(items, desc=doing, leave=False, delay=0.3, mininterval=0.5)


def heading(text: str) -> None:
    print(f"\n{text}\n{'─' * len(text)}")


def say(text: str, bullet: str = "") -> None:
    print(textwrap.fill(text, 96, initial_indent=bullet, subsequent_indent=" " * len(bullet)))


def show(table: pd.DataFrame) -> None:
    """The first column is set to the left, and the others to the right."""
    columns = [[str(name), *map(str, column)] for name, column in table.items()]
    widths = [max(map(len, column)) for column in columns]
    print()
    for first, *rest in zip(*columns, strict=True):
        print(first.ljust(widths[0]), *map(str.rjust, rest, widths[1:]), sep="   ")
    print()


def show_scores(panels: pd.DataFrame) -> None:
    """One setting's verdict, and a row of scores for each scheme."""
    contest = Contest(panels)
    say(contest.verdict())
    show(score_table(contest.means).loc[panels["scheme"].unique()].reset_index(names="Weights"))
    say(meanings(panels))
