"""`elicit-weigh pool`."""

import re
from pathlib import Path
from typing import Any

import click

from elicit_weigh.model.reading.cures import Options, Unclear, quoted
from elicit_weigh.runs.commands.options import Decorator, number_option, out_option, plugin_option
from elicit_weigh.runs.output import new_folder

ROLES_HELP = (
    "Give a column a role: expert, id, timestamp, round, question, probability, lower, upper, part "
    "or truth. A HEADING may also be a letter, letters such as E:K, or hold a *."
)


def _by_name(context: click.Context, option: click.Parameter, entries: Any) -> dict[str, list[str]]:
    pairs: dict[str, list[str]] = {}
    for entry in entries:
        name, equals, value = entry.partition("=")
        if not equals:
            raise click.BadParameter(f"write it as {option.metavar}")
        pairs.setdefault(name, []).append(value)
    return pairs


def _auto(flag: str, values: str, help: str) -> Decorator:
    return click.option(flag, default="auto", metavar=f"auto|{values}", help=help)


def _pairs(flag: str, name: str, form: str, help: str) -> Decorator:
    return click.option(flag, name, multiple=True, callback=_by_name, metavar=form, help=help)


@click.command()
@click.argument("answers", type=Path)
@click.option("--key", type=Path, metavar="FILE", help="The truth of some questions.")
@_auto("--rule", "RULE", "auto learns from the key how to pool. With --weights, it is linear.")
@number_option("--n-bins", 10, "Bins for the rules that vote and for optimal weights.")
@_auto("--weights", "SCHEME|FILE", "auto learns from the key who deserves weight.")
@number_option(
    "--coverage", 0.9, "How often a margin is to hold the truth, as a share; 0 for none."
)
@_auto("--scale", "percent|fraction|mixed", "For numbers with no % sign; mixed takes 0.6 and 60.")
@_pairs("--column", "columns", "ROLE=HEADING", ROLES_HELP)
@click.option("--ignore", multiple=True, metavar="HEADING", help="Leave a column out.")
@click.option("--keep", multiple=True, metavar="HEADING", help="Only these columns hold answers.")
@_pairs("--only", "only", "HEADING=VALUE", "Keep only the rows with this value, such as round=1.")
@click.option(
    "--ignore-row", "ignore_rows", multiple=True, type=int, metavar="ROW", help="Leave a row out."
)
@click.option("--skip-bad-cells", is_flag=True, help="Go on without them, and say which they were.")
@click.option("--sheet", metavar="NAME", help="The workbook's sheet that holds the answers.")
@click.option("--header-row", type=int, metavar="ROW", help="The row of headings, or 0 for none.")
@_pairs("--key-column", "key_columns", "ROLE=HEADING", "Name the key's question or truth column.")
@click.option("--key-sheet", metavar="NAME", help="As --sheet, for the key.")
@_auto("--key-scale", "SCALE", "As --scale, for the key.")
@click.option("--anonymous", is_flag=True, help="Keep names out of the files too.")
@plugin_option
@out_option
def pool(answers: Path, key: Path | None, plugins: Any, out: Path | None, **options: Any) -> None:
    """Pool a real class's or panel's answers, from CSV, TSV or XLSX."""
    from elicit_weigh.runs.reports.pool import run_pool

    with new_folder(out, "pool") as folder:
        try:
            run_pool(answers, key, plugins, options, folder)
        except Unclear as error:
            raise ValueError(error.worded(as_flags)) from None


def as_flags(options: Options) -> str:
    """`pool_survey`'s keywords as this command takes them.

    >>> as_flags({"columns": {"question": ["A", "C"]}, "sheet": "Week 2", "skip_bad_cells": True})
    '--column question=A --column question=C --sheet "Week 2" --skip-bad-cells'
    """
    flags = {parameter.name: parameter.opts[0] for parameter in pool.params}
    words = []
    for name, value in options.items():
        if value is True:
            words.append(flags[name])
            continue
        for text in _values(value):
            words += [flags[name], text if re.fullmatch(r"[\w:=.]+", text) else quoted(text)]
    return " ".join(words)


def _values(value: Any) -> list[str]:
    if isinstance(value, dict):
        return [f"{name}={text}" for name, texts in value.items() for text in _values(texts)]
    return value if isinstance(value, list) else [str(value)]
