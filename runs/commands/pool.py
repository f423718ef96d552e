"""`elicit-weigh pool`."""

import re
from pathlib import Path
from typing import Any

import click

from elicit_weigh.model.reading.cures import Options, Unclear, quoted
from elicit_weigh.runs.commands.options import count_option, out_option, plugin_option
from elicit_weigh.runs.output import manifest, new_folder


def _pairs(context: click.Context, option: click.Parameter, entries: Any) -> dict[str, list[str]]:
    pairs: dict[str, list[str]] = {}
    for entry in entries:
        name, equals, value = entry.partition("=")
        if not equals:
            raise click.BadParameter(f"write it as {option.metavar}")
        pairs.setdefault(name, []).append(value)
    return pairs


@click.command()
@click.argument("answers", type=Path)
@click.option("--key", type=Path, metavar="FILE", help="The truth of some questions.")
@click.option(
    "--rule",
    default="auto",
    metavar="auto|RULE",
    help="auto learns from the key how to pool; with --weights named, it is linear.",
)
@count_option("--n-bins", 10, "Bins for the rules that vote and for optimal weights.")
@click.option(
    "--weights",
    default="auto",
    metavar="auto|SCHEME|FILE",
    help="auto learns from the key who deserves weight.",
)
@click.option(
    "--coverage",
    default=0.9,
    metavar="SHARE",
    help="How often an estimate's margin is to hold the truth; 0 for no margin.",
)
@click.option(
    "--scale",
    default="auto",
    metavar="auto|percent|fraction|mixed",
    help="What a number with no % sign means; mixed reads both 0.6 and 60 as 60%.",
)
@click.option(
    "--column",
    "columns",
    multiple=True,
    callback=_pairs,
    metavar="ROLE=HEADING",
    help="Give a column a role: expert, id, timestamp, round, question, probability, lower, "
    "upper, part or truth. A HEADING may also be a letter, letters such as E:K, or hold a *.",
)
@click.option("--ignore", multiple=True, metavar="HEADING", help="Leave a column out.")
@click.option("--keep", multiple=True, metavar="HEADING", help="Only these columns hold answers.")
@click.option(
    "--only",
    multiple=True,
    callback=_pairs,
    metavar="HEADING=VALUE",
    help="Keep only the rows with this value, such as round=1.",
)
@click.option(
    "--ignore-row", "ignore_rows", multiple=True, type=int, metavar="ROW", help="Leave a row out."
)
@click.option("--skip-bad-cells", is_flag=True, help="Go on without them, and say which they were.")
@click.option("--sheet", metavar="NAME", help="The workbook's sheet that holds the answers.")
@click.option("--header-row", type=int, metavar="ROW", help="The row of headings, or 0 for none.")
@click.option(
    "--key-column",
    "key_columns",
    multiple=True,
    callback=_pairs,
    metavar="ROLE=HEADING",
    help="Give a column of the key a role: question or truth.",
)
@click.option("--key-sheet", metavar="NAME", help="As --sheet, for the key.")
@click.option("--key-scale", default="auto", metavar="SCALE", help="As --scale, for the key.")
@click.option("--anonymous", is_flag=True, help="Keep names out of the files too.")
@plugin_option
@out_option
def pool(answers: Path, key: Path | None, plugins: Any, out: Path | None, **options: Any) -> None:
    """Pool a real class's or panel's answers, from CSV, TSV or XLSX."""
    from elicit_weigh.model.reading.header import read_sheet
    from elicit_weigh.model.reading.reading import Corrections
    from elicit_weigh.model.reading.roles import propose
    from elicit_weigh.model.survey.from_files import pool_reading, what_was_read
    from elicit_weigh.runs.reports import terminal
    from elicit_weigh.runs.reports.pool import report_survey

    of_pooling = "n_bins", "rule", "weights", "anonymous", "coverage"
    pooling = {name: options.pop(name) for name in of_pooling}
    with new_folder(out, "pool") as folder:
        try:
            sheet = read_sheet(answers, sheet=options["sheet"], header_row=options["header_row"])
            reading = propose(sheet, Corrections(**options))
            survey = pool_reading(reading, key, **pooling)
        except Unclear as error:
            raise ValueError(error.worded(as_flags)) from None
        report_survey(survey, folder)
        print()
        terminal.say(what_was_read(reading, survey))
        terminal.say(" ".join([reading.used(), *survey.notes]))

        weights = Path(pooling["weights"]) if survey.weights == "file" else None
        files = [path for path in (answers, key, weights) if path]
        record = manifest(
            "pool",
            plugins=plugins,
            files=files,
            options=pooling | options,
            reading=reading.record(),
        )
        (folder / "manifest.json").write_text(record, encoding="utf-8")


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
