"""What each lesson says, written out again from its own runs.

A function gives phrases of the lesson's text. Numbers in them come from the run, the setting or
arithmetic, and `true` ties words with no number to a condition.
"""

import math

import numpy as np

from elicit_weigh.model import ElicitationModel, imprecise_kl, simulate, win_probability
from elicit_weigh.model.phrases import kl_with_share, percent
from elicit_weigh.visualization.course.pages import LEAST_STEPS
from elicit_weigh.visualization.course.run import long_run

CLAIMS = {}


class Setting:
    """A setting's parameters, as attributes, and its run."""

    def __init__(self, lesson, label):
        self.values, self.seed = lesson.setting(label)
        self.parameters, self.questions = lesson.parameters(label), lesson.questions
        self.scores = long_run(lesson.link(label), lesson.questions)
        self.n, self.m, self.p = self.n_experts, self.n_bins, self.mean_competency

    def __getattr__(self, name):
        return getattr(self.parameters, name)

    def score(self, name="hit_rate", scheme="uniform"):
        return self.scores[scheme][name]

    def shown(self, name="hit_rate", scheme="uniform"):
        return percent(self.score(name, scheme))

    def kl(self, scheme="uniform"):
        return kl_with_share(self.score("mean_kl", scheme), self.score("infinite_share", scheme), 3)

    def first(self):
        return ElicitationModel(self.seed, **self.values)

    def rows(self, questions=LEAST_STEPS):
        return simulate(questions, self.seed, **self.values)


def true(words, condition):
    assert condition, words
    return words


def lesson(name):
    return lambda claims: CLAIMS.setdefault(name, claims)


def span(lower, upper):
    return f"{100 * lower:.0f}–{upper:.0%}"


def first_pool(setting):
    row = setting.first().row
    return span(row["lower_uniform"], row["upper_uniform"]), f"{row['kl_uniform']:.3f}"


@lesson("1")
def condorcet(one, few, many, poor):
    p, q = one.p, 1 - one.p
    margin = 2 * math.sqrt(p * q / one.questions)
    return [
        f"at {p:.0%}, a little better",
        f"right {p:.0%} of the time",
        f"jury of {many.n}",
        true("Almost always", many.score() > 0.95),
        f"run {one.questions:,} of them",
        f"was right {many.shown()}",
        f"right {poor.p:.0%} of the time",
        f"just {poor.shown()}",
        f"hit {one.shown()}, when the guarantee is {one.score('guarantee'):.0%}",
        f"{one.questions:,} tries usually land within about {100 * margin:.0f} points",
        f"{p} × {p} × {p} = {p**3:.3f}",
        f"{q} × {p} × {p} = {q * p * p:.3f}",
        f"{p**3:.3f} + 3 × {q * p * p:.3f} = {win_probability([p] * 3, 2):.3f}",
        f"or {win_probability([p] * 3, 2):.1%}",
    ]


@lesson("9")
def misleading(few, many, most):
    mended = win_probability([most.p] * most.n, 2, ties="split", misleading=0.05)
    return [
        f"in {most.misleading:.0%} of trials",
        f"evidence {most.p:.0%} of the time",
        f"jury of {most.n:,}",
        true("Usually, but with a limit that no size can pass", 0.7 < most.score() < 0.85),
        true("until it gets one wrong", not most.rows()["hit_uniform"].all()),
        f"from {few.shown()} to {many.shown()}, and then hardly at all, to {most.shown()}",
        f"levels off at {most.score('guarantee'):.0%}",
        f"stays at {1 - most.misleading:.0%}",
        "only 5% of trials",
        f"limit to {mended:.0%}",
    ]


@lesson("5")
def precision(coarse, fine, large):
    (odds,) = {round(s.p * (s.m - 1) / (1 - s.p), 2) for s in (coarse, fine, large)}
    return [
        "from 0% to 100%",
        f"With {coarse.m} bins, an answer is as rough as “{span(1 / coarse.m, 2 / coarse.m)}”",
        f"With {fine.m}, it is as fine as “{span(12 / fine.m, 13 / fine.m)}”",
        f"{odds:g} times as often",
        f"With {coarse.m} bins, a panel of {coarse.n} almost",
        f"with {fine.m} bins?",
        true("It will miss more often than it hits", 5 / fine.m < fine.score() < 0.5),
        f"from {coarse.shown()} to {fine.shown()}",
        f"would hit {1 / fine.m:.0%}",
        f"With {coarse.m} bins, each expert is right {coarse.p:.0%}",
        f"With {fine.m} bins, the same eye for the truth is right only {fine.p:.1%}",
        f"about {fine.p * fine.n:.0f} votes, and it has {fine.m - 1} rivals",
        true(f"A panel of {large.n:,} hit every time", large.score() == 1),
        "There are 10 bins. Independent experts pick the true bin 19%",
        f"other {100 - 19}% is shared among {10 - 1} wrong bins, which get {81 // 9}% each",
    ]


@lesson("2")
def intervals(three, lone, certain):
    votes = sorted(three.first().panel.votes[0], reverse=True)
    a, b, c = (25 * int(vote) for vote in votes)
    (pool, kl), row = first_pool(three), three.first().row
    return [
        "for the bin 50–75%",
        "a penalty: 0 if",
        f"chance of rain is {three.truth:.0%}",
        true(f"Two experts say {a}–{a + 25}%, and one says {c}–{c + 25}%", a == b),
        true("A hit, with a small penalty", row["hit_uniform"] and 0 < row["kl_uniform"] < 0.05),
        f"{a}, {b} and {c}, average to {100 * row['lower_uniform']:.0f}",
        f"{a + 25}, {b + 25} and {c + 25}, average to {100 * row['upper_uniform']:.0f}",
        f"pool {pool} contains",
        f"its KL is {kl}",
        "first answer, {}, is much further off, and scores {}".format(*first_pool(lone)),
        true(f"begins with {first_pool(certain)[0]}", first_pool(certain)[1] == "inf"),
        true("reaches up to 100%", imprecise_kl((0.6, 0.7), (0.9, 1)) == math.inf),
        f"The truth is {three.truth:.0%}. One expert says 0–25%, and another 75–100%",
        f"The pool is {(0 + 75) / 2}–{(25 + 100) / 2}%",
        true("its KL is finite", imprecise_kl((0.5, 0.75), (0.375, 0.625)) < math.inf),
    ]


@lesson("4")
def averaging(few, many, median, plurality):
    mirrored = simulate(1000, 1, **few.values | {"truth": 0.13})
    centre = (mirrored["lower_uniform"] + mirrored["upper_uniform"]).mean() / 2
    alike = abs(few.score("centre") - many.score("centre")) < 0.005 and many.score() == 0
    return [
        f"panel of {few.n} experts votes among {few.m} bins. Each picks the true bin {few.p:.0%}",
        f"The truth is {few.truth:.0%}",
        true("Too low, however many we ask", many.score("centre") < few.truth - 0.2),
        f"average of {few.n} votes landed near {few.score('centre'):.0%}",
        true("never hit", few.score() == 0),
        true(f"The average of {many.n:,} did the same", alike),
        "their own average is about 50%",
        f"dragged less, to {median.score('centre'):.0%}",
        true("it hit every time", plurality.score() == 1),
        "truth is 13%",
        f"Near {centre:.0%}",
        "truth is near 50%",
    ]


@lesson("10")
def extremising(linear, bold, near, near_bold):
    cut = bold.score("mean_kl") / linear.score("mean_kl")
    near_cut = near_bold.score("mean_kl") / near.score("mean_kl")
    pushed = bold.rows(10)["lower_uniform"] != linear.rows(10)["lower_uniform"]
    return [
        "towards 50%",
        "away from 50%",
        true("Those whose errors scatter", cut < 0.5 < near_cut),
        true("the first 10 questions", pushed.iloc[-1] and not pushed.iloc[0]),
        f"from {linear.kl()} to {bold.kl()}",
        f"already scores {near.kl()}",
        f"gives {near_bold.kl()}",
        f"fall from {near.shown()} to {near_bold.shown()}",
        "and says 70%",
        "The average is 70%",
    ]


@lesson("3")
def weights(equal, some, very):
    tied, kl = ({s: run.score("mean_kl", s) for s in run.schemes} for run in (equal, very))
    model = very.first()
    superb = model.panel.competencies > 0.99
    lower, upper = 0.75 * 60 + 0.25 * 20, 0.75 * 70 + 0.25 * 30
    return [
        "is 0 for a blind guesser",
        true("fitted", min(kl, key=kl.get) == "fitted"),
        true("all but tie", np.ptp(list(tied.values())) < 0.002),
        f"uniform weights scored {very.kl()}",
        true("did much the same", abs(kl["random"] / kl["uniform"] - 1) < 0.05),
        f"Bipartite weights scored {very.kl('bipartite')}",
        f"and optimal weights {very.kl('optimal')}",
        f"did best, at {very.kl('fitted')}",
        true("nearly all the say", model.aggregator.weights["fitted"][superb].sum() > 0.9),
        "weight of 75%, and says 60–70%. Ben has a weight of 25%, and says 20–30%",
        f"0.75 × 60 + 0.25 × 20 = {lower:g}",
        f"the upper end is 0.75 × 70 + 0.25 × 30 = {upper:g}",
        f"is {lower:g}–{upper:g}%, where uniform weights would give {80 // 2}–{100 // 2}%",
    ]


@lesson("8")
def trust(known, learned):
    gains = [run.score("mean_kl") - run.score("mean_kl", "optimal") for run in (known, learned)]
    return [
        f"face {known.n} very",
        f"Over {known.questions:,} questions",
        true("Most of it", 0.7 < gains[1] / gains[0] < 1),
        f"Uniform weights scored {known.kl()}",
        f"scored {known.kl('optimal')}, and with track records alone, {learned.kl('optimal')}",
        f"won {gains[1] / gains[0]:.0%} of",
        "1 question out of 1. Ben has been right on 80 out of 100",
        f"with {known.m} bins even a blind guesser starts that well {1 / known.m:.0%}",
    ]


@lesson("11")
def reputation(full, half, quarter, none):
    (uniform,) = {run.score() for run in (full, half, quarter, none)}

    def hits(run):
        return run.shown(scheme="optimal")

    return [
        f"panel of {full.n}",
        true("Worse", none.score(scheme="optimal") < uniform - 0.1),
        f"Uniform weights hit {percent(uniform)} in every setting",
        f"optimal weights hit {hits(full)}",
        f"With {half.judgement:.0%} deserved they still led, at {hits(half)}",
        f"With {quarter.judgement:.0%} they had fallen behind, at {hits(quarter)}",
        true("still led", half.score(scheme="optimal") > uniform > quarter.score(scheme="optimal")),
        f"only {hits(none)}",
    ]


@lesson("12")
def agreement(honest, gamed, told):
    gains = [run.score(scheme="optimal") - run.score() for run in (honest, gamed)]
    return [
        f"before {honest.n} unequal",
        f"where {gamed.zealots:.0%} are",
        true("Only on the honest panel", gains[0] > 0 > gains[1]),
        f"from {honest.shown()} to {honest.shown(scheme='optimal')}",
        f"down to {gamed.shown()}",
        f"fall to {gamed.shown(scheme='optimal')}",
        true("happens to be true", abs(gamed.score(scheme="optimal") - 1 / gamed.m) < 0.02),
        f"recover to {told.shown(scheme='optimal')}",
    ]


@lesson("6")
def leader(a, b, c, d):
    copiers = round(100 * c.conformity)
    right, stray = (round((100 - copiers) * share) for share in (a.p, (1 - a.p) / (a.m - 1)))
    steady = all(abs(run.score("share_correct") - a.p) < 0.015 for run in (a, b, c, d))
    return [
        f"panel of {a.n} chooses among {a.m} bins by plurality. Each expert is right {a.p:.0%}",
        true("Between a fifth and a third", b.score() > 0.5 > d.score() and b.conformity == 1 / 5),
        true(f"With {a.conformity:.0%} copying, the panel still hit every time", a.score() == 1),
        f"At {b.conformity:.0%} it hit {b.shown()}, at {c.conformity:.0%} only {c.shown()}",
        f"at {d.conformity:.0%} just {d.shown()}",
        true(f"stayed near {a.p:.0%}", steady),
        f"Take 100 experts, of whom {copiers} copy a wrong leader. Of the other {100 - copiers}",
        f"about {right} find the true bin, and about {stray} land",
        f"makes {copiers + stray} against {right}",
        "Of 100 experts, 20 copy a wrong leader. Of the rest, 25% find the true bin, and 5% land",
        f"The rest are {100 - 20} experts. The true bin gets {80 * 0.25:g} votes",
        f"20 + {80 * 0.05:g} = {20 + 80 * 0.05:g}",
    ]


@lesson("7")
def echo_chambers(silent, copying, majority):
    agree, right = "neighbour_agreement", "share_correct"
    return [
        f"{silent.n} experts sit in {silent.n // (silent.degree + 1)} close groups",
        f"right {silent.p:.0%} of the time in private. Then come {silent.talk_rounds} rounds",
        true("They fall", copying.score() < silent.score() - 0.2),
        f"from {silent.shown(agree)} to {copying.shown(agree)}",
        f"hits fell from {silent.shown()} to {copying.shown()}",
        f"{silent.shown(right)} without talk, and {copying.shown(right)} with it",
        f"rose to {majority.shown(agree)}",
        f"with it, to {majority.shown(right)}",
        true("gained nothing", majority.score() <= silent.score()),
    ]


@lesson("13")
def zealots(silent, by_lot, hubs):
    return [
        f"truth is {hubs.truth:.0%}. Of {hubs.n} experts, {hubs.n_zealots} are zealots",
        f"insist on {hubs.zealot_belief:.0%}",
        f"right {hubs.p:.0%} of the time in private. In each of {hubs.talk_rounds} rounds",
        true("Hardly ever", hubs.score() < 0.1),
        true("the panel hit every time", silent.score() == 1),
        f"by lot, it hit {by_lot.shown()}",
        f"hubs, it hit {hubs.shown()}",
    ]


@lesson("14")
def closed_minds(everyone, *closed):
    points = [round(100 * run.open_mindedness) for run in closed]
    camps = [f"{run.score('camps'):.1f}" for run in closed]
    at_the_end = closed[0].rows(closed[0].questions).groupby("question")["camps"].last()
    return [
        f"start {everyone.n} experts with beliefs scattered from 0% to 100%",
        true("moves halfway", everyone.conformity == 0.5),
        f"At {points[0]} points, someone who believes 50% listens to those from "
        f"{50 - points[0]}% to {50 + points[0]}%",
        f"open-mindedness is {points[0]} points",
        true("In two camps", (at_the_end == 2).mean() > 0.5),
        true("always end in one camp", everyone.score("neighbour_agreement") > 0.95),
        f"At {points[0]} points there were {camps[0]} camps on average",
        f"at {points[1]} points {camps[1]}, and at {points[2]} points {camps[2]}",
        "settled at 35% and 65%",
        f"are {65 - 35} points apart",
        f"moderate at 50% would be {50 - 35} points",
    ]
