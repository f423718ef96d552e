"""`elicit-weigh guarantee`: how reliable a plurality vote is, in plain words."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from elicit_weigh.agents.arrays import Floats
from elicit_weigh.model.aggregation.weights import weigh
from elicit_weigh.model.parameters import Parameters
from elicit_weigh.model.phrases import chance
from elicit_weigh.model.results.cautions import guaranteed_miss
from elicit_weigh.model.simulation import simulate
from elicit_weigh.model.theory.exact import MAX_EXACT
from elicit_weigh.model.theory.guarantees import (
    METHODS,
    UnreachableError,
    finest_bins,
    methods_for,
    panel_size,
)
from elicit_weigh.runs.output import write_manifest
from elicit_weigh.runs.reports import terminal
from elicit_weigh.visualization.figures.paper import guarantee_by_size

NAMES = {"exact": "exactly", "chernoff": "by Chernoff's bound", "hoeffding": "by Hoeffding's bound"}
EMPTY_BOUND = 0.9999  # a bound that allows a likelier miss reads "at least 0%", so is left out


def run_guarantee(parameters: Parameters, target: float, seed: int, out: Path) -> None:
    n, m, goal = parameters.n_experts, parameters.n_bins, f"{target * 100:.10g}%"
    competencies = np.array(parameters.competencies or [parameters.mean_competency] * n)
    p = float(np.mean(parameters.competencies or parameters.mean_competency))
    misleading = parameters.misleading
    options: dict[str, Any] = {"ties": "split", "misleading": misleading}

    terminal.heading(f"Will {n:,} experts of mean competency {p:g} pick the true one of {m} bins?")
    _chances(parameters, competencies, None)
    if np.ptp(competencies) > 0:
        terminal.heading("And with optimal weights?")
        _chances(parameters, competencies, weigh("optimal", competencies, m))

    terminal.heading(f"How many experts of competency {p:g} does a chance of {goal} take?")
    sizes = _answers(partial(panel_size, target, p, m, **options), "experts", METHODS)
    terminal.heading(f"How fine can the bins be, for {n:,} such experts and {goal}?")
    terminal.say("Finer bins are taken to be harder to hit, so that each vote keeps its log-odds.")
    finest = partial(finest_bins, target, p, n, measured_at=m, **options)
    _answers(finest, "bins", methods_for(n))
    terminal.say("The search stops at 1,000 bins, the most that the model takes.")
    print()
    terminal.say(
        "All of this is about a plurality vote with ties drawn by lot. It assumes that experts "
        "vote independently and that every wrong bin is equally likely. Weights are equal unless "
        "it says otherwise."
    )
    if misleading:
        terminal.say(
            f"On {misleading * 100:.10g}% of questions, the evidence leads everyone to the same "
            f"wrong bin. So as a panel that is better than guessing grows, its chance levels off "
            f"at {100 - misleading * 100:.10g}%."
        )

    largest = max(sizes, default=n)
    if misleading:  # far enough to see the chance level off
        with suppress(UnreachableError):
            largest = max(largest, panel_size(0.99, p, m, ties="split"))
    curves = _curves(parameters, p, min(2 * largest + 8, MAX_EXACT), seed)
    curves.to_csv(out / "guarantee.csv", index=False)
    title = f"Plurality with equal weights, at competency {p:g} on {m} bins"
    if misleading:
        title += f", misled on {misleading * 100:.10g}%"
    guarantee_by_size(curves, target, title).savefig(out / "guarantee.png")
    write_manifest(out, "guarantee", seed=seed, target=target, parameters=parameters.plain())
    terminal.say(f"The figure's simulation has seed {seed}.")


def _chances(parameters: Parameters, competencies: Floats, weights: Floats | None) -> None:
    for method, name in NAMES.items():
        try:
            miss = guaranteed_miss(parameters, competencies, method, weights)
        except ValueError:
            print(f"  {name:<23}the panel is too large: simulate it with `run`")
            continue
        answer = chance(miss)
        if 1e-300 < miss < 1e-12:  # words cannot tell such chances apart
            answer += f"; a miss has chance {miss:.1e}"
        if method == "exact":
            print(f"  {name:<23}{answer}")
        elif miss <= EMPTY_BOUND:
            print(f"  {name:<23}at least {answer}")


def _answers(ask: Callable[[str], int], unit: str, methods: tuple[str, ...]) -> list[int]:
    answers = []
    for method in methods:
        try:
            answers.append(ask(method))
            print(f"  {NAMES[method]:<23}{answers[-1]:,} {unit}")
        except UnreachableError as error:
            terminal.say(str(error), bullet=f"  {NAMES[method]:<23}")
            break  # the methods that follow are only more cautious
    return answers


def _curves(parameters: Parameters, competency: float, largest: int, seed: int) -> pd.DataFrame:
    sizes = np.unique((1 + (largest - 1) * np.linspace(0, 1, 40) ** 2).astype(int)).tolist()
    questions = int(np.clip(4_000_000 // largest, 200, 5000))
    vote: dict[str, Any] = dict(parameters) | {"rule": "plurality", "schemes": "uniform"}
    points = []
    for n in terminal.progress(sizes, "Figure"):
        panel = np.full(n, competency)
        point = {f"miss_{how}": guaranteed_miss(parameters, panel, how) for how in METHODS}
        vote["competencies"] = panel
        hits = simulate(questions, seed, **vote)["hit_uniform"]
        points.append(point | {"questions": questions, "simulated_win_rate": hits.mean()})
    return pd.DataFrame(points).assign(n_experts=sizes)
