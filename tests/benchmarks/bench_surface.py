"""Every option through every interface, at sizes from tiny to large."""

import itertools
import tempfile
from contextlib import redirect_stderr, redirect_stdout
from functools import partial
from io import StringIO
from pathlib import Path

import numpy as np
import pandas as pd
from measure import duration, header, row, seconds

from elicit_weigh.agents import ERRORS, INFLUENCES
from elicit_weigh.model import RULES, SCHEMES, ElicitationModel, Parameters, pool_survey, simulate
from elicit_weigh.runs import batch
from elicit_weigh.runs.cli import cli

SIZES = list(itertools.product((7, 200, 20_000), (2, 20, 1000)))
OPTIONS = [
    *({"rule": rule} for rule in RULES),
    *({"schemes": scheme} for scheme in SCHEMES),
    {"schemes": "fitted", "rule": "median"},
    *({"errors": errors} for errors in ERRORS if errors != "uniform"),
    *({"knowledge": knowledge} for knowledge in ("reputation", "learned", "agreement")),
    {"schemes": "fitted", "rule": "median", "knowledge": "learned"},
    {"misleading": 0.2},
    {"misleading": 0.2, "sources": 5},
    {"coverage": 0.9},
    {"zealots": 0.2},
    {"network": "small_world", "influence": "average", "conviction": 0.5},
    {"network": "small_world", "influence": "average", "open_mindedness": 0.2},
    {"network": "small_world", "influence": "copy", "schemes": "fitted"},
    *({"network": "small_world", "influence": influence} for influence in INFLUENCES),
]


def sweep(text, *options):
    with (
        tempfile.TemporaryDirectory() as folder,
        redirect_stdout(StringIO()),
        redirect_stderr(StringIO()),
    ):
        Path(folder, "plan.toml").write_text(text)
        cli(
            ["sweep", f"{folder}/plan.toml", "--out", f"{folder}/out", *options],
            standalone_mode=False,
        )


def steps(model, count):
    for _ in range(count):
        model.step()
    return model.datacollector.model_vars  # our model scores its steps when they are read


def simulated_survey(experts, questions):
    rng = np.random.default_rng(1)
    truths = rng.random(questions).round(3)
    right = rng.random((experts, questions)) < rng.random((experts, 1))
    answers = pd.DataFrame(np.where(right, truths, rng.random(right.shape).round(3)))
    answers = (
        answers.add_prefix("q")
        .rename(index="e{}".format)
        .rename_axis(index="expert", columns="question")
    )
    key = pd.DataFrame({"question": answers.columns, "probability": truths})
    return answers.stack().rename("probability").reset_index(), key


def name(option):
    return ", ".join(f"{key} {value}" for key, value in option.items() if key != "network")


def surface():
    header(
        "Per step",
        *(f"`simulate` {n:,} × {m:,}" for n, m in SIZES),
        "`step()`",
        "`batch`",
        "`sweep`",
    )
    for option in OPTIONS:
        rounds, cells = Parameters.check(**option).rounds, []
        for n, m in SIZES:
            questions = 3_000_000 // (n + 100) // rounds
            job = partial(
                simulate, questions, 1, n_experts=n, n_bins=m, mean_competency=0.6, **option
            )
            cells.append(seconds(job, repeats=2)[0] / questions / rounds)
        plan = f"panels = 20\nquestions = {6000 // rounds}\n[parameters]\n"
        plan += "".join(f'{key} = "{value}"\n' for key, value in option.items())
        times = seconds(
            partial(steps, ElicitationModel(1, **option), 600),
            partial(batch, option, replications=3, questions=600 // rounds, progress=False),
            partial(sweep, plan),
            repeats=1,
        )
        row(name(option), *map(duration, [*cells, *np.divide(times, (600, 1800, 120_000))]))

    header("Default options", *(f"{n:,} × {m:,}" for n, m in SIZES))
    jobs = {
        "`step()`, per step": lambda n, m: (
            partial(steps, ElicitationModel(1, n_experts=n, n_bins=m), 300),
            300,
        ),
        "`batch`, per run of 100 steps": lambda n, m: (
            partial(batch, {"n_experts": n, "n_bins": m}, replications=3, progress=False),
            3,
        ),
        "`sweep` of 10 panels × 1,000 questions": lambda n, m: (
            partial(sweep, f"panels = 10\n[parameters]\nn_experts = {n}\nn_bins = {m}"),
            1,
        ),
        "`pool_survey` of 12 questions, all rules": lambda n, m: (
            partial(pool_survey, *simulated_survey(n, 12), m),
            1,
        ),
    }
    for label, make in jobs.items():
        made = [make(n, m) for n, m in SIZES]
        row(label, *(duration(seconds(job, repeats=1)[0] / count) for job, count in made))
