"""The command line."""

import atexit
import codecs
import gc
import sys
from typing import NoReturn

import click

from elicit_weigh.model.plugins import plugin_bug
from elicit_weigh.runs.commands.pool import pool
from elicit_weigh.runs.commands.simulating import guarantee, paper, run, sweep
from elicit_weigh.runs.commands.teaching import app, examples, handout, room

SPELT = {
    "−": "-",
    "–": "-",
    "─": "-",
    "→": "->",
    "∞": "inf",
    "≤": "<=",
    "≥": ">=",
    "‖": "||",
    "×": "x",
    "±": "+/-",
    "•": "*",
    "½": "1/2",
    "σ": "sigma",
    "²": "^2",
    "…": "...",
    "“": '"',
    "”": '"',
    "\N{COMBINING MACRON}": "-bar",
}


@click.group(
    commands=[paper, run, guarantee, sweep, pool, app, handout, room, examples],
    context_settings={"help_option_names": ["-h", "--help"], "show_default": True},
)
@click.version_option(package_name="elicit-weigh")
def cli() -> None:
    """How should a group pool its uncertain beliefs? Bauer and Karge's "Elicit and Weigh"."""


def main() -> None:
    """Run a command, and turn a user's mistake into one line."""
    atexit.register(gc.freeze)  # or Python spends half a second taking the libraries apart
    codecs.register_error("spell_out", _spell)
    for output in (sys.stdout, sys.stderr):
        output.reconfigure(errors="spell_out")  # type: ignore[union-attr]
    try:
        sys.exit(cli(standalone_mode=False))
    except click.exceptions.NoArgsIsHelpError as error:
        print(error.format_message())
    except click.ClickException as error:
        _fail(error.format_message(), 2)
    except click.Abort:
        _fail("stopped", 130)
    except Exception as error:
        if bug := plugin_bug(error):
            _fail(bug, 1)
        if isinstance(error, MemoryError):
            _fail("there is not enough memory: ask for fewer experts, questions or jobs", 1)
        if isinstance(error, ValueError | OSError):
            _fail(str(error), 2 if isinstance(error, ValueError) else 1)
        raise


def _fail(message: str, code: int) -> NoReturn:
    print(f"Error: {message}", file=sys.stderr)
    sys.exit(code)


def _spell(error: UnicodeError) -> tuple[str, int]:
    """Keep output readable in a narrow encoding, such as a redirection's on Windows."""
    assert isinstance(error, UnicodeEncodeError)
    characters = error.object[error.start : error.end]
    return "".join(SPELT.get(character, "?") for character in characters), error.end
