"""`elicit-weigh paper`."""

from pathlib import Path
from typing import Any

import click

from elicit_weigh.model.checks import check_whole
from elicit_weigh.model.parameters import Parameters
from elicit_weigh.model.streams import MAX_PANELS, resolve_seed
from elicit_weigh.runs.commands.options import (
    count_option,
    out_option,
    questions_option,
    seed_option,
)
from elicit_weigh.runs.output import new_folder


@click.command()
@count_option("--panels", 200, "Panels per setting.")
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
