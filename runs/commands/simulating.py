"""The commands that simulate: paper, run, guarantee and sweep."""

from pathlib import Path
from typing import Any

import click

from elicit_weigh.model.checks import check_probabilities, check_whole
from elicit_weigh.model.parameters import Parameters
from elicit_weigh.model.reading.source import find_source
from elicit_weigh.model.streams import MAX_PANELS, resolve_seed
from elicit_weigh.runs.commands.options import (
    given,
    number_option,
    out_option,
    parameter_options,
    plugin_option,
    questions_option,
    seed_option,
)
from elicit_weigh.runs.output import PRESETS, new_folder, write_manifest


@click.command()
@number_option("--panels", 200, "Panels per setting.")
@questions_option
@seed_option
@out_option
def paper(panels: Any, questions: Any, seed: Any, out: Path | None) -> None:
    """Run Bauer and Karge's experiments, with tables, figures and a verdict."""
    from elicit_weigh.model.simulation import check_questions
    from elicit_weigh.runs.reports.paper import Effort, run_paper

    panels = check_whole("panels", panels, 1, MAX_PANELS)
    effort = Effort(resolve_seed(seed), panels, check_questions(questions, Parameters()))
    with new_folder(out, "paper") as folder:
        run_paper(effort, folder)


@click.command()
@parameter_options(*Parameters.model_fields)
@click.option(
    "--set", "extra", multiple=True, metavar="NAME=VALUE", help="A parameter that a plugin adds."
)
@number_option("--panels", 20, "Panels, each with its own experts.")
@questions_option
@seed_option
@plugin_option
@out_option
def run(
    panels: Any, questions: Any, seed: Any, plugins: Any, extra: Any, out: Path | None, **flags: Any
) -> None:
    """Run one setting of your choice."""
    flags |= dict(entry.partition("=")[::2] for entry in extra)
    parameters, seed = Parameters.check(**given(flags)), resolve_seed(seed)
    panels = check_whole("panels", panels, 1, MAX_PANELS)
    from elicit_weigh.model.simulation import check_questions
    from elicit_weigh.runs.reports.run import run_setting

    questions = check_questions(questions, parameters)
    source = None if isinstance(parameters.network, str) else find_source(flags["network"])
    sizes = {"seed": seed, "panels": panels, "questions": questions}
    inputs = {"plugins": plugins, "files": [source.path] if source else []}
    with new_folder(out, "run") as folder:
        # Written first, since a plugin may be edited during a long run.
        write_manifest(folder, "run", **sizes, parameters=parameters.plain(), **inputs)
        run_setting(parameters, seed, panels, questions, folder)


@click.command()
@parameter_options("n_experts", "n_bins", "mean_competency", "competencies", "misleading")
@number_option("--target", 0.85, "The chance of picking the true bin that you want.")
@seed_option
@out_option
def guarantee(target: Any, seed: Any, out: Path | None, **flags: Any) -> None:
    """Say how reliable a plurality vote is, and what panel it takes."""
    parameters, seed = Parameters.check(**given(flags)), resolve_seed(seed)
    target = float(check_probabilities("target", target))
    from elicit_weigh.runs.reports.guarantee import run_guarantee

    with new_folder(out, "guarantee") as folder:
        run_guarantee(parameters, target, seed, folder)


@click.command(epilog=f"The presets are {', '.join(PRESETS)}.")
@click.argument("plan", metavar="FILE|PRESET")
@click.option("--out", type=Path, metavar="FOLDER", help="[default: under results/]")
@number_option("--jobs", 1, "Processes to work at once.")
@click.option("--engine", type=click.Choice(["simulate", "mesa"]), default="simulate")
@click.option("--scheduler", metavar="ADDRESS", help="Work on this Dask cluster.")
@click.option("--steps", is_flag=True, help="Save every step's row too.")
@click.option("--score", metavar="COLUMN", help="The score to print and draw, such as hit_rate.")
@click.option("--schemes", metavar="A,B", help="Print and draw only these schemes.")
@click.option(
    "--format", type=click.Choice(["png", "svg", "pdf"]), default="png", help="Of figures."
)
@number_option("--panels", None, "Instead of the file's.")
@number_option("--questions", None, "Instead of the file's.")
@number_option("--seed", None, "Instead of the file's.")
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

    FILE is a TOML file or an earlier sweep's manifest.json. Run it again with another --score,
    --schemes or --format to see the same results in another way.
    """
    from elicit_weigh.runs.sweep.plan import Plan
    from elicit_weigh.runs.sweep.runner import run_sweep

    jobs = check_whole("jobs", jobs, 1, 256)
    shown = [flags.pop(name) for name in ("score", "schemes", "format")]
    checked = Plan(plan, plugins, given(flags | {"steps": flags["steps"] or None}))
    out = out or Path("results") / f"sweep-{Path(plan).stem}"
    if failures := run_sweep(checked, out, checked.view(*shown), engine, jobs, scheduler):
        total = len(checked.settings)
        raise OSError(f"{failures} of {total} settings failed; the others are in {out}")
