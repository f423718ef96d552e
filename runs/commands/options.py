"""Options that several commands share."""

import atexit
import gc
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from elicit_weigh.model.checks import as_number
from elicit_weigh.model.declarations import allowed
from elicit_weigh.model.parameters import Parameters
from elicit_weigh.model.plugins import load_plugin

Decorator = Callable[[Callable[..., None]], Callable[..., None]]


def number_option(name: str, default: Any, help: str) -> Decorator:
    return click.option(name, type=as_number, default=default, metavar="N", help=help)


def parameter_options(*names: str) -> Decorator:
    """A flag for each named parameter, from its declaration."""

    def decorate(command: Callable[..., None]) -> Callable[..., None]:
        for name in reversed(names):
            field = Parameters.model_fields[name]
            default = ",".join(field.default) if name == "schemes" else field.default
            values = allowed(name).replace("a networkx graph, ", "")
            text = f"{field.description} {values[0].upper()}{values[1:]}."
            text += f" [default: {default}]" if default else ""
            kind = str if name in ("competencies", "network") else as_number
            flag = "--" + name.replace("_", "-")
            command = click.option(flag, type=kind, metavar="VALUE", help=text)(command)
        return command

    return decorate


def given(flags: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in flags.items() if value is not None}


def load_plugins(context: click.Context, option: click.Parameter, paths: Any) -> Any:
    for path in paths:
        atexit.unregister(gc.freeze)  # only a full clean-up saves a file that a plugin left open
        load_plugin(path)
    return paths


seed_option = number_option(
    "--seed", None, "Makes the run repeatable. Drawn and reported if left out."
)
questions_option = number_option("--questions", 1000, "Questions per panel.")
out_option = click.option(
    "--out",
    type=Path,
    metavar="FOLDER",
    help="A new folder for the files. [default: under results/]",
)
plugin_option = click.option(
    "--plugin",
    "plugins",
    type=Path,
    multiple=True,
    callback=load_plugins,
    metavar="FILE.py",
    help="Your own schemes, rules or kinds of expert.",
)
lessons_option = click.option(
    "--lessons", type=Path, metavar="FOLDER", help="Add your own lessons: its .toml files."
)
