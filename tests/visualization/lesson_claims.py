"""What each lesson claims, checked on its own runs.

A function asserts what the right choice and the explanation say in words. It returns the scores
that the explanation quotes with decimals, in order.
"""

import numpy as np
import pandas as pd

from elicit_weigh.model import ElicitationModel, simulate
from elicit_weigh.model.results.verdicts import cells
from elicit_weigh.visualization.course.run import long_run

CLAIMS = {}


class Setting:
    """A setting's run."""

    def __init__(self, lesson, label):
        self.values, self.seed = lesson.setting(label)
        self.scores = long_run(lesson.link(label), lesson.questions)

    def score(self, name="hit_rate", scheme="uniform"):
        return self.scores[scheme][name]

    def shown(self, name="hit_rate", scheme="uniform"):
        return cells(pd.DataFrame([self.scores[scheme]]), name).item()

    def kl(self, scheme="uniform"):
        return self.shown("mean_kl", scheme)

    def first(self):
        return ElicitationModel(self.seed, **self.values)

    def rows(self, questions):
        return simulate(questions, self.seed, **self.values)


def lesson(name, right_choice):
    return lambda claims: CLAIMS.setdefault(name, (right_choice, claims))


def near(value, expected, within=0.005):
    return abs(value - expected) <= within


@lesson("1", right_choice=4)
def condorcet(one, few, many, poor):
    assert many.score() > 0.95
    return many.shown(), poor.shown(), one.shown()


@lesson("9", right_choice=2)
def misleading(few, many, most):
    assert near(most.score("guarantee"), 0.8)
    assert not most.rows(20)["hit_uniform"].all()  # so that stepping meets a wrong verdict
    return few.shown(), many.shown(), most.shown()


@lesson("5", right_choice=2)
def precision(coarse, fine, large):
    assert 0.1 < fine.score() < 0.5
    assert large.score() == 1
    return coarse.shown(), fine.shown(), f"{fine.values['mean_competency']:.1%}"


@lesson("2", right_choice=2)
def intervals(three, lone, certain):
    first = [setting.first() for setting in (three, lone, certain)]
    assert [sorted(model.agents.get("vote")) for model in first] == [[1, 2, 2], [2], [0]]
    assert first[0].row["hit_uniform"]
    assert first[2].row["kl_uniform"] == np.inf
    return [f"{model.row['kl_uniform']:.3f}" for model in first[:2]]


@lesson("4", right_choice=3)
def averaging(few, many, median, plurality):
    centres = [round(100 * setting.score("centre")) for setting in (few, many, median)]
    assert centres == [62, 62, 73]
    assert (few.score(), many.score(), plurality.score()) == (0, 0, 1)
    return []


@lesson("10", right_choice=1)
def extremising(linear, bold, close, close_bold):
    assert bold.score("mean_kl") < linear.score("mean_kl") / 2
    assert close_bold.score("mean_kl") > close.score("mean_kl") / 2
    pushed = bold.rows(10)["lower_uniform"] != linear.rows(10)["lower_uniform"]
    assert pushed.iloc[[0, -1]].tolist() == [False, True]
    return linear.kl(), bold.kl(), close.kl(), close_bold.kl(), close.shown(), close_bold.shown()


@lesson("3", right_choice=5)
def weights(equal, some, very):
    tied, kl = ({s: run.score("mean_kl", s) for s in run.scores} for run in (equal, very))
    assert np.ptp(list(tied.values())) < 0.002
    assert min(kl, key=kl.get) == "fitted"
    assert near(kl["random"] / kl["uniform"], 1, 0.05)
    model = very.first()
    assert model.aggregator.weights["fitted"][model.panel.competencies > 0.99].sum() > 0.9
    return [very.kl(scheme) for scheme in ("uniform", "bipartite", "optimal", "fitted")]


@lesson("8", right_choice=3)
def trust(known, learned):
    gains = [run.score("mean_kl") - run.score("mean_kl", "optimal") for run in (known, learned)]
    assert near(gains[1] / gains[0], 0.87)
    return known.kl(), known.kl("optimal"), learned.kl("optimal")


@lesson("11", right_choice=3)
def reputation(*runs):
    (uniform,) = {run.score() for run in runs}
    assert [run.score(scheme="optimal") > uniform for run in runs] == [True, True, False, False]
    return runs[0].shown(), *(run.shown(scheme="optimal") for run in runs)


@lesson("12", right_choice=2)
def agreement(honest, gamed, told):
    gains = [run.score(scheme="optimal") - run.score() for run in (honest, gamed)]
    assert gains[0] > 0 > gains[1]
    both = [run.shown(scheme=s) for run in (honest, gamed) for s in ("uniform", "optimal")]
    return *both, told.shown(scheme="optimal")


@lesson("6", right_choice=2)
def leader(*runs):
    assert runs[0].score() == 1 > runs[1].score() > 0.5 > runs[3].score()
    assert all(near(run.score("share_correct"), 0.35, 0.015) for run in runs)
    return [run.shown() for run in runs[1:]]


@lesson("7", right_choice=3)
def echo_chambers(copying, majority, silent):
    agree, right = "neighbour_agreement", "share_correct"
    assert silent.score() == 1 >= majority.score() > copying.score()
    return [
        *(silent.shown(agree), copying.shown(agree), copying.shown()),
        *(silent.shown(right), copying.shown(right), majority.shown(agree), majority.shown(right)),
    ]


@lesson("13", right_choice=3)
def zealots(by_lot, hubs, silent):
    assert (silent.score(), hubs.score() < 0.1) == (1, True)
    return by_lot.shown(), hubs.shown()


@lesson("14", right_choice=2)
def closed_minds(everyone, *closed):
    assert everyone.score("neighbour_agreement") > 0.95
    assert (closed[0].rows(100).groupby("question")["camps"].last() == 2).mean() > 0.5
    return [run.shown("camps") for run in closed]


@lesson("15", right_choice=2)
def how_sure(*runs):
    assert all(run.score("covered_rate") >= 0.9 for run in runs)
    return [run.shown("mean_width").split()[0] for run in (runs[0], runs[1], runs[3])]


@lesson("16", right_choice=2)
def when_talk_helps(ring, unconvinced, star, silent):
    runs = silent, unconvinced, ring, star
    before, *after = (run.score("mean_distance") for run in runs)
    assert near(after[0], before, 0.001)
    assert after[1] < 0.9 * before < before < after[2]
    return [run.shown("mean_distance").split()[0] for run in runs]


@lesson("17", right_choice=3)
def cascades(many, few, secret):
    assert near(many.score(), 0.69, 0.03)
    assert near(few.score(), many.score(), 0.04)
    own, said = (many.rows(10)["hit_uniform"].to_numpy()[round_::2] for round_ in (0, 1))
    assert (own & ~said).any()
    return secret.shown(), many.shown(), few.shown()


@lesson("18", right_choice=2)
def diversity(able, *weaker):
    assert able.score() < weaker[-1].score()
    assert not able.rows(20)["hit_uniform"].all()
    return [run.shown() for run in (able, *weaker)]
