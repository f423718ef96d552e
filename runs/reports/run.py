"""`elicit-weigh run`: one setting, over several panels."""

from pathlib import Path

import pandas as pd

from elicit_weigh.model.history import Columns
from elicit_weigh.model.networks import describe_graph
from elicit_weigh.model.panels import panel_competencies
from elicit_weigh.model.parameters import Parameters
from elicit_weigh.model.phrases import counted
from elicit_weigh.model.results.cautions import cautions, guarantee_in_words
from elicit_weigh.model.results.summary import PanelScores, summarise
from elicit_weigh.model.results.verdicts import OF_EXPERTS, cells
from elicit_weigh.model.simulation import simulate_parts
from elicit_weigh.model.streams import panel_seed
from elicit_weigh.runs.output import steps_csv
from elicit_weigh.runs.reports import terminal
from elicit_weigh.visualization.run_figures import kl_by_round, kl_by_step

MOST_SAVED_STEPS = 1_000_000  # about as many rows as a spreadsheet opens


def run_setting(parameters: Parameters, seed: int, panels: int, questions: int, out: Path) -> None:
    records, saved = [], list[Columns]()
    for panel in terminal.progress(range(panels), "Panels"):
        rounds = [PanelScores(parameters, round_) for round_ in range(parameters.rounds)]
        for rows in simulate_parts(parameters, panel_seed(seed, panel), questions):
            if panel == 0 and sum(len(part["truth"]) for part in saved) < MOST_SAVED_STEPS:
                saved.append(rows)
            for scores in rounds:
                scores.add(rows)
        for round_, scores in enumerate(rounds):
            records += [{"panel": panel, "round": round_} | record for record in scores.records()]
    by_round = pd.DataFrame(records)
    final = by_round[by_round["round"] == parameters.rounds - 1].drop(columns="round")

    terminal.show_scores(final)
    terminal.say(
        f"That is the {parameters.rule} pool of {counted(parameters.n_experts, 'expert')} on "
        f"{parameters.n_bins} bins, over {counted(panels, 'panel')} of "
        f"{counted(questions, 'question')}, with seed {seed}."
    )
    if not isinstance(parameters.network, str):
        terminal.say(f"Read {parameters.network.name}: {describe_graph(parameters.network)}.")
    if parameters.talks:
        _report_talk(summarise(by_round, ["round"]), out)
    if parameters.beliefs_drift:
        (out / "beliefs.svg").write_text(_first_question(parameters, seed), encoding="utf-8")
    drawn = (panel_competencies(parameters, panel_seed(seed, panel)) for panel in range(panels))
    for sentence in (guarantee_in_words(parameters, drawn), *cautions(parameters)):
        terminal.say(sentence)

    summarise(final).to_csv(out / "summary.csv", index=False)
    final.to_csv(out / "panels.csv", index=False)
    steps = pd.concat(map(pd.DataFrame, saved), ignore_index=True).head(MOST_SAVED_STEPS)
    if len(steps) < questions * parameters.rounds:
        terminal.say(f"steps.csv and kl.png stop at {len(steps):,} steps; the scores cover all.")
    steps_csv(steps, out / "steps.csv", index_label="step")
    kl_by_step(steps, parameters.n_bins).savefig(out / "kl.png")


def _first_question(parameters: Parameters, seed: int) -> str:
    """Each expert's belief across the rounds, as the page draws it."""
    from elicit_weigh.visualization.lab_model import LabModel  # Mesa is slow to load

    model = LabModel(seed, **dict(parameters))
    model.finish_questions(1)
    return model.picture("beliefs", model.scene())


def _report_talk(rounds: pd.DataFrame, out: Path) -> None:
    ends = rounds.iloc[[0, -1]]
    told = [score for score in OF_EXPERTS if score != "camps" or ends["camps"].max() > 1]
    changes = [f"{OF_EXPERTS[score].lower()} {' → '.join(cells(ends, score))}" for score in told]
    terminal.say(f"Before and after talk: {'; '.join(changes)}.")
    rounds.to_csv(out / "rounds.csv", index=False)
    kl_by_round(rounds).savefig(out / "kl_by_round.png")
