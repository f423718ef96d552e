"""Simulated panels of many kinds, for the tests and the accuracy benchmark.

A panel is a table with a row per question and a column per person, with NaN for no answer.
"""

import numpy as np
from scipy.special import expit

from elicit_weigh.model.aggregation.answers import Answers
from elicit_weigh.model.survey.auto import Method
from elicit_weigh.model.survey.key import Key

KINDS = (
    "nothing to gain",
    "a few outstanding",
    "varied skill",
    "sparse",
    "too cautious",
    "too bold",
    "rare events",
    "right or guessing",
)


def simulated_panel(kind, people, questions, outcomes, rng):
    """The table and the truths. All are misled alike by `shared`, and each alone by `own`."""
    true = rng.normal(-3 if kind == "rare events" else 0, 1.5, (questions, 1))  # log-odds
    shared, own = rng.normal(size=(questions, 1)), rng.normal(size=(questions, people))
    skill = rng.random(people)
    varied = skill * true + (1 - skill) * (shared + own) + 0.5 * own
    said = {
        "nothing to gain": true + 0.7 * own,
        "a few outstanding": np.where(
            np.arange(people) < 4, true + 0.3 * own, 0.3 * true + 0.6 * shared + own
        ),
        "varied skill": varied,
        "sparse": varied,
        "too cautious": 0.45 * (true + 0.3 * shared + own),
        "too bold": 1.3 * (true + shared + own),
        "rare events": true + 0.4 * shared + (0.5 + skill) * own,
        "right or guessing": np.where(rng.random(own.shape) < skill, true + 0.1 * own, 1.8 * own),
    }
    table, chances = expit(said[kind]).round(2), expit(true[:, 0])
    if kind == "nothing to gain":  # the plain average is the best possible estimate
        average = table.mean(axis=1)
        chances = rng.beta(50 * average + 1e-9, 50 * (1 - average) + 1e-9)
    if kind == "sparse":
        answered = rng.random(own.shape) < rng.beta(1, 3, people)
        answered[np.arange(questions), rng.integers(people, size=questions)] = True
        table = np.where(answered, table, np.nan)
    return table, (rng.random(questions) < chances).astype(float) if outcomes else chances


def as_answers(lower, upper=None, best=None):
    """Clean answers from a table of points, or from tables of ends."""
    question, expert = np.nonzero(~np.isnan(lower))
    ends = np.array([lower, lower if upper is None else upper], float)[:, question, expert]
    best = ends.mean(axis=0) if best is None else np.array(best)[question, expert]
    questions, people = np.shape(lower)
    names = [f"e{n}" for n in range(people)], [f"q{n}" for n in range(questions)]
    return Answers(*names, expert, question, ends, best, [])


def auto(key, truths, table):
    """The rule `auto`, in the form of the benchmark's recipes."""
    return Method(Key(as_answers(key), truths)).pool(as_answers(table))[1]


def error_ratio(recipe, trials):
    """Over (key, its truths, other questions, theirs): squared error, over the plain average's."""
    errors = [
        (recipe(key, truths, table) - hidden, np.nanmean(table, axis=1) - hidden)
        for key, truths, table, hidden in trials
    ]
    own, plain = (np.concatenate(errors, axis=1) ** 2).sum(axis=1)
    return own / plain


def simulated_trials(kind, people, key_size, outcomes, count):
    rng = np.random.default_rng(7)
    for _ in range(count):
        table, truths = simulated_panel(kind, people, key_size + 100, outcomes, rng)
        yield table[:key_size], truths[:key_size], table[key_size:], truths[key_size:]


UNLIKE = (
    "one works out the key",
    "three work out the key",
    "the key has only unlikely events",
    "the open questions are rare risks",
)
MISLED = "too cautious on the key alone"  # within the key's reach, so nothing can tell


def unlike_trials(kind, people, key_size, count):
    """Classes whose key misleads. On the open questions all are equally good, and unbiased."""
    rng = np.random.default_rng(7)
    for _ in range(count):
        true, open_true = rng.normal(0, 1.5, (key_size, 1)), rng.normal(0, 1, (100, 1))
        key = true + rng.normal(0, 0.8, (key_size, people))
        if "out the key" in kind:
            key[:, : 1 if kind.startswith("one") else 3] = true
        elif "unlikely" in kind:  # which everyone overestimates; the open ones are likely
            true, open_true = -3 - np.abs(true) / 3, np.abs(open_true)
            key = true / 2 + rng.normal(0, 0.8, key.shape)
        elif kind == MISLED:
            key = key / 2
        else:  # on the key, everyone is too bold
            key, open_true = 1.5 * key, open_true - 11
        table = open_true + rng.normal(0, 0.8, (100, people))
        yield expit(key), expit(true[:, 0]), expit(table), expit(open_true[:, 0])
