"""`elicit-weigh run`."""

from pathlib import Path
from typing import Any

import click

from elicit_weigh.model.checks import check_whole
from elicit_weigh.model.parameters import Parameters
from elicit_weigh.model.reading.source import find_source
from elicit_weigh.model.streams import MAX_PANELS, resolve_seed
from elicit_weigh.runs.commands.options import (
    count_option,
    given,
    out_option,
    parameter_options,
    plugin_option,
    questions_option,
    seed_option,
)
from elicit_weigh.runs.output import manifest, new_folder


@click.command()
@parameter_options(*Parameters.model_fields)
@click.option(
    "--set", "extra", multiple=True, metavar="NAME=VALUE", help="A parameter that a plugin adds."
)
@count_option("--panels", 20, "Panels, each with its own experts.")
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
    # Recorded first, since a plugin may be edited during a long run.
    record = manifest(
        "run",
        plugins=plugins,
        files=[source.path] if source else [],
        seed=seed,
        panels=panels,
        questions=questions,
        parameters=parameters.plain(),
    )
    with new_folder(out, "run") as folder:
        (folder / "manifest.json").write_text(record, encoding="utf-8")
        run_setting(parameters, seed, panels, questions, folder)
