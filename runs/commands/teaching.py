"""The commands for a class: app, handout, room and examples."""

from pathlib import Path
from typing import Any

import click

from elicit_weigh.runs.commands.options import (
    lessons_option,
    number_option,
    out_option,
    plugin_option,
)
from elicit_weigh.runs.output import copy_examples, new_folder

MOST_FOR_MAIL = 3_000_000


@click.command()
@click.option("--host", default="127.0.0.1", help="0.0.0.0 lets in anyone on your network.")
@click.option("--port", type=click.IntRange(0, 65535), default=8765, help="0 picks a free one.")
@click.option("--open/--no-open", "open_browser", default=True, help="Open a browser window.")
@lessons_option
@plugin_option
def app(host: str, port: int, open_browser: bool, lessons: Path | None, plugins: Any) -> None:
    """Open the model, its lessons and your class's answers in a browser."""
    from elicit_weigh.runs.server import serve

    if lessons:
        _offer(lessons)
    serve(host, port, open_browser)


def _offer(folder: Path) -> None:
    """A faulty lesson stops nothing: the teacher can mend it and reload the page."""
    from elicit_weigh.visualization.course.catalogue import SERVED, read_folder

    entries, mistakes = read_folder(folder)
    SERVED[:] = [folder]
    for entry in entries:
        click.echo(
            f"For “{entry.lesson.title}”, add ?lesson={entry.name} to the address.", err=True
        )
    for mistake in mistakes:
        click.echo(f"Left out until you mend it and reload the page: {mistake}", err=True)


@click.command()
@click.option(
    "--only",
    "chosen",
    multiple=True,
    metavar="1,9,mine",
    help="Just these lessons, by number or by the name of your file. [default: all]",
)
@lessons_option
@plugin_option
@out_option
def handout(chosen: tuple[str, ...], lessons: Path | None, plugins: Any, out: Path | None) -> None:
    """Write the lessons as one web page that needs no installing and no internet."""
    from elicit_weigh.visualization.course.catalogue import name_of, read_folder, with_own
    from elicit_weigh.visualization.course.pages import handout, only

    own, mistakes = read_folder(lessons) if lessons else ([], [])
    if mistakes:
        raise ValueError("\n".join(mistakes))
    weeks = with_own(own)
    if chosen:
        weeks = only([name_of(name) for name in ",".join(chosen).split(",")], weeks)
    with new_folder(out, "handout") as folder:
        size = (folder / "index.html").write_bytes(handout(weeks).encode())
        print(f"The handout is one file of {size // 1000:,} KB. Students open it in any browser.")
        if size > MOST_FOR_MAIL:
            print("That is large for e-mail: --only makes a handout of fewer lessons.")


@click.command()
@click.option("--questions", type=Path, metavar="FILE", help="Your own, from CSV or XLSX.")
@number_option("--simulated", None, "Add simulated students, to rehearse alone.")
@number_option("--n-bins", None, "How many ranges students choose from, 2 to 20. [default: 10]")
@click.option(
    "--out",
    type=Path,
    metavar="FOLDER",
    help="Where the room is saved, and resumed from. [default: results/room]",
)
@click.option("--host", default="0.0.0.0", help="127.0.0.1 keeps your local network out.")
@click.option("--port", type=click.IntRange(0, 65535), default=8766, help="0 picks a free one.")
@click.option("--public-url", metavar="URL", help="The address that students use, behind a proxy.")
@click.option("--open/--no-open", "open_browser", default=True, help="Open the teacher's page.")
def room(out: Path | None, **options: Any) -> None:
    """Let a class vote from their phones, and be the panel."""
    from elicit_weigh.runs.room.server import serve_room

    # A rehearsal has a folder of its own, so that a real class never resumes one.
    serve_room(out or Path("results", "rehearsal" if options["simulated"] else "room"), **options)


@click.command()
@out_option
def examples(out: Path | None) -> None:
    """Copy out a simulated class, a plugin, a notebook, the lessons and the presets."""
    with new_folder(out, "examples") as folder:
        copy_examples(folder)
