"""How accurate `auto` is beside the published recipes: the tables of docs/accuracy.md.

    python tests/benchmarks/accuracy.py [FOLDER ...]

Each folder holds a real panel's answers.csv and truth.csv. With none, it simulates panels.
"""

import sys
from pathlib import Path

sys.path.append(str(Path(__file__).parent.parent))

import numpy as np
import pandas as pd
from panels import (
    KINDS,
    MISLED,
    UNLIKE,
    as_answers,
    auto,
    error_ratio,
    simulated_panel,
    simulated_trials,
    unlike_trials,
)
from recipes import RECIPES, best_five, folds

from elicit_weigh.model import Bins
from elicit_weigh.model.aggregation.margins import widened
from elicit_weigh.model.survey.key import Key
from elicit_weigh.model.survey.learner import OPTIMAL, Learner
from elicit_weigh.model.survey.pooling import pool_answers

TRUTHS = {"outcomes": True, "probabilities": False}
SIZES = ((25, 12), (200, 50))  # people and key questions


def talk(key, truths, table):
    return Learner(Key(as_answers(key), truths), Bins(10)).pool(as_answers(table), OPTIMAL)[1]


def real_panel(folder):
    """The table and the truths. A range counts as its midpoint, as the recipes need."""
    answers = pd.read_csv(folder / "answers.csv")
    truths = pd.read_csv(folder / "truth.csv", index_col="question")["probability"]
    if "lower" in answers:
        answers["probability"] = (answers["lower"] + answers["upper"]) / 2
    table = answers.pivot(index="question", columns="expert", values="probability")
    return table.loc[truths.index].to_numpy(), truths.to_numpy(float)


def ten_folds(table, truths):
    for key, held_out in folds(len(truths)):
        yield table[key], truths[key], table[held_out], truths[held_out]


def classes(table, truths, count=200):
    """Up to 30 people who share a question, and up to 12 key questions that a third answered."""
    rng = np.random.default_rng(7)
    while count:
        present = np.flatnonzero(~np.isnan(table[rng.integers(len(table))]))
        sample = table[:, rng.permutation(present)[:30]]
        asked = rng.permutation(np.flatnonzero((~np.isnan(sample)).mean(axis=1) >= 1 / 3))
        if len(asked) >= 5:
            key, held_out = np.split(asked, [min(12, len(asked) - 2)])
            yield sample[key], truths[key], sample[held_out], truths[held_out]
            count -= 1


def real_table(panels, trials):
    rows = {
        recipe.__name__: {name: error_ratio(recipe, trials(*own)) for name, own in panels.items()}
        for recipe in (*RECIPES[1:], talk, auto)
    }
    ratios = pd.DataFrame(rows).T
    return ratios.assign(geometric_mean=np.exp(np.log(ratios).mean(axis=1)))


def margins_hold(table, truths, key_size, count=200):
    """With a key drawn by lot: the share of the other questions covered, and the mean width."""
    rng, answers, results = np.random.default_rng(7), as_answers(table), []
    for _ in range(count):
        key = np.where(rng.permutation(len(truths)) < key_size, truths, np.nan)
        estimate, margin = pool_answers(answers, key).pooled[["estimate", "margin"]].to_numpy().T
        lower, upper = widened(estimate, estimate, margin)
        found = np.array([(lower <= truths) & (truths <= upper), upper - lower])
        results.append(found[:, np.isnan(key)].mean(axis=1))
    return np.mean(results, axis=0)


def margin_table(panels):
    rows = {
        (name, key_size): margins_hold(*panel, key_size)
        for name, panel in panels.items()
        for key_size in (12, 19)
        if not np.isin(panel[1], (0, 1)).all()
    }
    return pd.DataFrame(rows, index=["covered", "width"]).T


def simulated_table():
    rows = [(auto, kind) for kind in KINDS] + [(best_five, "a few outstanding")]
    columns = {
        (truths, size): {
            (recipe.__name__, kind): error_ratio(
                recipe, simulated_trials(kind, *size, outcomes, 100)
            )
            for recipe, kind in rows
        }
        for truths, outcomes in TRUTHS.items()
        for size in SIZES
    }
    return pd.DataFrame(columns)


def unlike_table():
    columns = {
        size: {
            kind: error_ratio(auto, unlike_trials(kind, *size, 100)) for kind in (*UNLIKE, MISLED)
        }
        for size in SIZES
    }
    return pd.DataFrame(columns)


def false_claims(outcomes, key_size, count=200):
    """The share of simulated classes with nothing to gain whose verdict claims a gain."""
    rng, claims = np.random.default_rng(7), 0
    for _ in range(count):
        table, truths = simulated_panel("nothing to gain", 25, key_size, outcomes, rng)
        claims += pool_answers(as_answers(table), truths).verdict.startswith("Auto beat")
    return claims / count


def show(title, table):
    print(f"{title}\n{table.round(3).to_string()}\n", flush=True)


if __name__ == "__main__":
    if panels := {folder.name: real_panel(folder) for folder in map(Path, sys.argv[1:])}:
        show("Whole panels, in ten folds", real_table(panels, ten_folds))
        show("Class-sized samples", real_table(panels, classes))
        show("Margins, by the key's size", margin_table(panels))
    else:
        show("Simulated panels of (people, key questions)", simulated_table())
        show("Open questions unlike the key", unlike_table())
        claims = {
            truths: {size: false_claims(outcomes, size) for size in (4, 12, 30)}
            for truths, outcomes in TRUTHS.items()
        }
        show("Gains claimed where there is none, by the key's size", pd.DataFrame(claims))
