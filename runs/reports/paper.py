"""`elicit-weigh paper`: Bauer and Karge's experiments, and those that go beyond them.

Each experiment saves its tables and figures, and returns its finding.
"""

import itertools
import math
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from elicit_weigh.agents.competency import skill
from elicit_weigh.model import (
    RULES,
    SCHEMES,
    imprecise_kl,
    imprecise_kl_parts,
    kl,
    weigh,
    win_bound,
)
from elicit_weigh.model.engine import Engine
from elicit_weigh.model.parameters import Parameters
from elicit_weigh.model.phrases import counted, percent
from elicit_weigh.model.results.summary import score_panel, summarise
from elicit_weigh.model.results.verdicts import Contest, meanings, score_table
from elicit_weigh.model.simulation import simulate_parts
from elicit_weigh.model.streams import panel_seed
from elicit_weigh.runs.output import write_manifest
from elicit_weigh.runs.reports import terminal
from elicit_weigh.visualization.figures import paper as figures
from elicit_weigh.visualization.figures.scores import score_grid, titled

SETTINGS = [
    {"n_experts": 200, "mean_competency": 0.35, "n_bins": 20},
    {"n_experts": 2000, "mean_competency": 0.11, "n_bins": 30},
    {"n_experts": 40, "mean_competency": 0.53, "n_bins": 10},
]
KEYS = ["setting", *SETTINGS[0]]
SPREADS = (0.0, 0.15, 0.3, 0.45, 0.6, 0.75, 0.9)
PULL_SIZES = (5, 10, 20, 50, 100, 200, 500, 1000, 2000, 5000)
PULL_TRUTH = 0.87
PROMISE = {"coverage": 0.9, "seed_questions": 100, "schemes": "uniform,optimal,fitted"}
NARROWEST = (
    "Widened to hold the truth 90% of the time, pools were this many points wide, with the weights "
    "that made them narrowest:"
)


@dataclass(frozen=True)
class Effort:
    seed: int
    panels: int
    questions: int

    def summary(self, table: Path, settings: list[dict[str, Any]], *by: str) -> pd.DataFrame:
        """Run an experiment, and save its means."""
        summary = summarise(self.score(settings, table.name), by)
        summary.to_csv(table, index=False)
        return summary

    def score(self, settings: list[dict[str, Any]], doing: str) -> pd.DataFrame:
        """Each panel's scores in each setting, on the same seeds."""
        records = []
        runs = list(itertools.product(settings, range(self.panels)))
        for given, panel in terminal.progress(runs, doing):
            parameters = Parameters.check(**given)
            parts = simulate_parts(parameters, panel_seed(self.seed, panel), self.questions)
            name = "n = {n_experts}, p̄ = {mean_competency}, m = {n_bins}".format(**dict(parameters))
            labels = {"setting": name, **given, "panel": panel}
            records += [labels | score for score in score_panel(parts, parameters)]
        return pd.DataFrame(records).drop(columns="schemes", errors="ignore")


def run_paper(effort: Effort, out: Path) -> None:
    # The side experiments have many more settings.
    panels = max(effort.panels // 8, min(effort.panels, 2))
    light = Effort(effort.seed, panels, math.ceil(effort.questions / 4))
    verdict, table = _four_schemes(effort, out)
    findings = [
        _spread(light, out),
        _plurality(light, out),
        _extremising(replace(effort, panels=panels), out),
        _rules(light, out),
    ]
    widths = _widths(light, out)
    _pull(light, out)
    _worked_examples().to_csv(out / "worked_examples.csv", index=False)

    terminal.say(verdict)
    terminal.show(table)
    terminal.say(
        f"Each cell has the hits and the mean KL, over {counted(effort.panels, 'panel')} of "
        f"{counted(effort.questions, 'question')}, with seed {effort.seed}. There are n experts of "
        f"mean competency p̄, and m bins. {meanings(['hit_rate', 'mean_kl'])}"
    )
    for finding in findings:
        terminal.say(finding, bullet="• ")
    terminal.say(NARROWEST, bullet="• ")
    terminal.show(widths)
    settings = [Parameters.check(**setting).plain() for setting in SETTINGS]
    side = asdict(light) | {"spreads": SPREADS}
    write_manifest(out, "paper", **asdict(effort), settings=settings, side_experiments=side)


def _four_schemes(effort: Effort, out: Path) -> tuple[str, pd.DataFrame]:
    panels = effort.score(SETTINGS, "Bauer and Karge's settings")
    summary = summarise(panels.drop(columns="pool_width"), KEYS)  # each is one bin wide
    panels.to_csv(out / "panels.csv", index=False)
    summary.to_csv(out / "summary.csv", index=False)
    figures.schemes_compared(summary).savefig(out / "schemes.png")

    scores = score_table(summary)
    summary["cell"] = scores["Hits"] + ", " + scores["Mean KL"]
    table = summary.pivot_table("cell", "setting", "scheme", "first", sort=False).reset_index()
    winners = [Contest(rows).best() for _, rows in panels.groupby("setting")]
    cuts = _cut(summary, "scheme", "optimal", "uniform")
    verdict = (
        f"Optimal weights did best in {winners.count('optimal')} of Bauer and Karge's 3 settings. "
        f"They cut the linear pool's mean KL by {_span(cuts)}, against uniform weights. It held "
        f"the truth on {_span(summary['hit_rate'])} of questions."
    )
    return verdict, table


def _spread(effort: Effort, out: Path) -> str:
    settings = [given | {"competency_spread": s} for given in SETTINGS for s in SPREADS]
    summary = effort.summary(out / "spread.csv", settings, *KEYS, "competency_spread")
    title = "Weights as experts grow more unequal"
    score_grid(summary, "competency_spread", "setting", title).savefig(out / "spread.png")
    widest = summary[summary["competency_spread"] == SPREADS[-1]]
    cuts = _cut(widest, "scheme", "optimal", "uniform")
    return f"Among very unequal experts, optimal weights cut mean KL by {_span(cuts)}."


def _plurality(effort: Effort, out: Path) -> str:
    settings = [given | {"rule": "plurality", "schemes": "uniform"} for given in SETTINGS]
    summary = effort.summary(out / "plurality.csv", settings, *KEYS)
    return (
        f"The most popular bin was the true one on {percent(summary['hit_rate'].min())} of "
        "questions in its worst setting. The linear pool misses because wrong votes here fall "
        "anywhere, and drag an average towards 50%."
    )


def _extremising(effort: Effort, out: Path) -> str:
    rules = ("linear", "extremised")
    settings = [given | {"rule": r, "schemes": "optimal"} for given in SETTINGS for r in rules]
    summary = effort.summary(out / "extremised.csv", settings, "setting", "rule")
    return (
        "Pushing the pool away from 50%, by an amount learned from earlier questions, cut mean KL "
        f"by {_span(_cut(summary, 'rule', 'extremised', 'linear'))}."
    )


def _rules(effort: Effort, out: Path) -> str:
    kinds = itertools.product(("uniform", "near"), RULES)
    settings = [{"errors": errors, "rule": rule, "schemes": [*SCHEMES]} for errors, rule in kinds]
    summary = effort.summary(out / "rules.csv", settings, "errors", "rule")
    # The hull's KL is nearly always infinite, so it has no mean to draw.
    drawn = summary[summary["rule"] != "hull"].assign(errors=summary["errors"] + " errors")
    title = "Pooling rules and weights on the same votes"
    score_grid(drawn, "rule", "errors", title).savefig(out / "rules.png")
    near = summary.query("errors == 'near' and scheme == 'optimal'").set_index("rule")
    return (
        "Much depends on how experts err. With wrong votes near the truth, in the first setting, "
        f"the linear pool held the truth on {near['hit_rate']['linear']:.0%} of questions, and the "
        f"pushed one on {near['hit_rate']['extremised']:.0%}."
    )


def _widths(effort: Effort, out: Path) -> pd.DataFrame:
    """The well-posed form of Bauer and Karge's question."""
    rules = ("linear", "median", "extremised", "plurality")
    settings = [given | PROMISE | {"rule": rule} for given in SETTINGS for rule in rules]
    summary = effort.summary(out / "widths.csv", settings, "setting", "rule")
    title = "How wide must a pool be, to hold the truth 90% of the time?"
    scores = titled(["mean_width", "covered_rate"])
    score_grid(summary, "rule", "setting", title, scores).savefig(out / "widths.png")

    def narrowest(rows: pd.DataFrame) -> str:
        widths = (100 * rows.set_index("scheme")["mean_width"]).round()
        best = widths.index[widths == widths.min()]
        return f"{widths.min():.0f}, {'any' if len(best) == len(widths) else '/'.join(best)}"

    cells = summary.groupby(["setting", "rule"], sort=False)[["scheme", "mean_width"]]
    return cells.apply(narrowest).unstack(sort=False).reset_index()


def _cut(summary: pd.DataFrame, by: str, better: str, than: str) -> "pd.Series[float]":
    """For each setting, the share of mean KL that one value of a column saves over another."""
    means = summary.pivot(index="setting", columns=by, values="mean_kl")
    return 1 - means[better] / means[than]


def _span(shares: "pd.Series[float]") -> str:
    return f"{shares.min():.0%} to {shares.max():.0%}"


def _pull(effort: Effort, out: Path) -> None:
    pools = pd.concat(_pull_at(n, effort) for n in terminal.progress(PULL_SIZES, "Pull towards ½"))
    pools.to_csv(out / "pull.csv", index=False)
    figures.pull_to_half(pools).savefig(out / "pull.png")


def _pull_at(n_experts: int, effort: Effort) -> pd.DataFrame:
    """The linear pool's midpoint for one truth, beside ½ + (λ·c)(true midpoint − ½)."""
    schemes = ("uniform", "optimal", "fitted")
    parameters = Parameters.check(n_experts=n_experts, truth=PULL_TRUTH, schemes=schemes)
    midpoints, pulls = [], []
    for panel in range(effort.panels):
        engine = Engine(parameters, panel_seed(effort.seed, panel))
        for block in engine.panel.blocks(effort.questions):
            engine.ask(block.stop - block.start)
            midpoints.append(np.mean(engine.aggregator.pool(), axis=0))
        skills = skill(engine.panel.competencies, parameters.n_bins)
        pulls.append([weights @ skills for weights in engine.aggregator.weights.values()])
    landed = np.concatenate(midpoints)
    truth = np.mean(engine.bins.span(engine.true_bins[0]))
    table = {
        "n_experts": n_experts,
        "scheme": schemes,
        "true_midpoint": truth,
        "predicted": 0.5 + np.mean(pulls, axis=0) * (truth - 0.5),
        "midpoint": landed.mean(axis=0),
        "low": np.quantile(landed, 0.1, axis=0),
        "high": np.quantile(landed, 0.9, axis=0),
    }
    return pd.DataFrame(table)


def _worked_examples() -> pd.DataFrame:
    lower, upper = imprecise_kl_parts((0.6, 0.7), (0.2, 0.3))
    bipartite = weigh("bipartite", np.linspace(0.1, 0.9, 200), 20)
    examples = [
        ("KL of 20-30% from 60-70%: lower part", 0.404, lower),
        ("The same: upper part", 0.316, upper),
        ("The same: their mean", 0.36, imprecise_kl((0.6, 0.7), (0.2, 0.3))),
        ("KL of a fair coin from a 30% coin", 0.087, kl([0.3, 0.7], [0.5, 0.5])),
        ("The reverse, which is what the slides print", 0.087, kl([0.5, 0.5], [0.3, 0.7])),
        ("Bipartite weight of the worse half of 200", 0.00375, bipartite.min()),
        ("The same: the better half", 0.00625, bipartite.max()),
        ("Bound on a win in the first setting (Hoeffding's)", 0.85, win_bound([0.35] * 200, 20)),
    ]
    return pd.DataFrame(examples, columns=["example", "slides", "ours"]).round(5)
