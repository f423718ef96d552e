"""The command line. Each command imports its work when it runs, so that --help is quick."""

import sys
from pathlib import Path
from typing import Any

import click

from elicit_weigh.model.checks import check_probabilities, check_whole
from elicit_weigh.model.parameters import Parameters
from elicit_weigh.model.streams import MAX_PANELS, resolve_seed
from elicit_weigh.runs.options import (
    count_option,
    given,
    out_option,
    parameter_options,
    plugin_option,
    questions_option,
    seed_option,
)
from elicit_weigh.runs.output import copy_examples, manifest, new_folder


@click.group(context_settings={"help_option_names": ["-h", "--help"], "show_default": True})
@click.version_option(package_name="elicit-weigh")
def cli() -> None:
    """How should a group pool its uncertain beliefs? Bauer and Karge's "Elicit and Weigh"."""


@cli.command()
@count_option("--panels", 200, "Panels per setting.")
@questions_option
@seed_option
@out_option
def paper(panels: Any, questions: Any, seed: Any, out: Path | None) -> None:
    """Run the talk's experiments, with tables, figures and a verdict."""
    from elicit_weigh.model.simulation import check_questions
    from elicit_weigh.runs.paper import Effort, run_paper

    panels = check_whole("panels", panels, 1, MAX_PANELS)
    effort = Effort(resolve_seed(seed), panels, check_questions(questions, Parameters()))
    with new_folder(out, "paper") as folder:
        run_paper(effort, folder)


@cli.command()
@parameter_options(*Parameters.model_fields)
@count_option("--panels", 20, "Panels, each with its own experts.")
@questions_option
@seed_option
@plugin_option
@out_option
def run(
    panels: Any, questions: Any, seed: Any, plugins: Any, out: Path | None, **flags: Any
) -> None:
    """Run one setting of your choice."""
    parameters, seed = Parameters.check(**given(flags)), resolve_seed(seed)
    panels = check_whole("panels", panels, 1, MAX_PANELS)
    from elicit_weigh.model.simulation import check_questions
    from elicit_weigh.runs.single import run_setting

    questions = check_questions(questions, parameters)
    with new_folder(out, "run") as folder:
        run_setting(parameters, seed, panels, questions, folder)


@cli.command()
@parameter_options("n_experts", "n_bins", "mean_competency", "competencies")
@count_option("--target", 0.85, "The chance of picking the true bin that you want.")
@seed_option
@out_option
def guarantee(target: Any, seed: Any, out: Path | None, **flags: Any) -> None:
    """Say how reliable a plurality vote is, and what panel it takes."""
    parameters, seed = Parameters.check(**given(flags)), resolve_seed(seed)
    target = float(check_probabilities("target", target))
    from elicit_weigh.runs.guarantee import run_guarantee

    with new_folder(out, "guarantee") as folder:
        run_guarantee(parameters, target, seed, folder)


@cli.command()
@click.argument("plan", metavar="FILE|PRESET")
@click.option("--out", type=Path, metavar="FOLDER", help="[default: under results/]")
@count_option("--jobs", 1, "Processes to work at once.")
@click.option("--engine", type=click.Choice(["simulate", "mesa"]), default="simulate")
@click.option("--scheduler", metavar="ADDRESS", help="Work on this Dask cluster.")
@click.option("--steps", is_flag=True, help="Save every step's row too.")
@count_option("--panels", None, "Instead of the file's.")
@count_option("--questions", None, "Instead of the file's.")
@count_option("--seed", None, "Instead of the file's.")
@plugin_option
def sweep(
    plan: str,
    out: Path | None,
    jobs: Any,
    engine: str,
    scheduler: str | None,
    plugins: Any,
    **flags: Any,
) -> None:
    """Run a grid of settings. Run it again to carry on after a stop.

    FILE is a TOML file or an earlier sweep's manifest.json. The presets are panel_size,
    competency_spread, bins, topology_conformity and rules_errors.
    """
    from elicit_weigh.runs.sweep.plan import read_plan
    from elicit_weigh.runs.sweep.runner import run_sweep

    jobs = check_whole("jobs", jobs, 1, 256)
    checked = read_plan(plan, plugins, given(flags | {"steps": flags["steps"] or None}))
    out = out or Path("results") / f"sweep-{Path(plan).stem}"
    if failures := run_sweep(checked, out, engine, jobs, scheduler):
        _fail(f"{failures} of {len(checked.settings)} settings failed; the others are in {out}", 1)


@cli.command()
@click.argument("answers", type=Path)
@click.option("--key", type=Path, metavar="FILE", help="The truth of some questions.")
@parameter_options("rule")
@count_option("--n-bins", 10, "A point answer votes for one of this many bins.")
@click.option(
    "--weights",
    default="auto",
    metavar="auto|SCHEME|FILE",
    help="auto uses the talk's weights only if the key supports them.",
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
    metavar="ROLE=HEADING",
    help="Your heading for expert, question, probability, lower, upper or timestamp.",
)
@click.option("--anonymous", is_flag=True, help="Keep names out of the files too.")
@plugin_option
@out_option
def pool(
    answers: Path, key: Path | None, columns: Any, plugins: Any, out: Path | None, **flags: Any
) -> None:
    """Pool a real class's or panel's answers, from CSV, TSV or XLSX."""
    from elicit_weigh.model import pool_survey
    from elicit_weigh.runs.survey import report_survey

    options = given(flags)
    options["columns"] = dict(entry.partition("=")[::2] for entry in columns)
    with new_folder(out, "pool") as folder:
        report_survey(pool_survey(answers, key, **options), folder)
        (folder / "manifest.json").write_text(manifest("pool", options=options))


@cli.command()
@click.option("--host", default="127.0.0.1", help="0.0.0.0 lets in anyone on your network.")
@click.option("--port", type=click.IntRange(0, 65535), default=8765, help="0 picks a free one.")
@click.option("--open/--no-open", "open_browser", default=True, help="Open a browser window.")
@plugin_option
def app(host: str, port: int, open_browser: bool, plugins: Any) -> None:
    """Open the model, its lessons and your class's answers in a browser."""
    from elicit_weigh.runs.server import serve

    serve(host, port, open_browser)


@cli.command()
@out_option
def examples(out: Path | None) -> None:
    """Copy out a simulated class, a plugin, a notebook, the lessons and the presets."""
    with new_folder(out, "examples") as folder:
        copy_examples(folder)


def main() -> None:
    """Run a command, and turn a user's mistake into one line."""
    sys.stdout.reconfigure(errors="replace")  # type: ignore[union-attr]
    try:
        sys.exit(cli(standalone_mode=False))
    except click.exceptions.NoArgsIsHelpError as error:
        print(error.format_message())
    except click.ClickException as error:
        _fail(error.format_message(), 2)
    except click.Abort:
        _fail("stopped", 130)
    except ValueError as error:
        _fail(str(error), 2)
    except OSError as error:
        _fail(str(error), 1)


def _fail(message: str, code: int) -> None:
    print(f"Error: {message}", file=sys.stderr)
    sys.exit(code)
