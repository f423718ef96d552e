"""Ways to pool real answers, and pooling by any of them with only what one key teaches."""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from elicit_weigh.agents.arrays import Floats
from elicit_weigh.agents.competency import log_odds
from elicit_weigh.model.aggregation.answers import Answers
from elicit_weigh.model.aggregation.bins import Bins
from elicit_weigh.model.aggregation.pooling import RULES, apply_rule
from elicit_weigh.model.aggregation.profile import Profile
from elicit_weigh.model.aggregation.weights import SCHEMES, Setting, normalise, shares
from elicit_weigh.model.checks import check_name
from elicit_weigh.model.parameters import Parameters
from elicit_weigh.model.survey import auto
from elicit_weigh.model.survey.assumptions import KeyVotes
from elicit_weigh.model.survey.key import Key

# These rules can pool the best guesses too. Any other's estimate is the middle of its pool.
AVERAGING_RULES = ("linear", "median", "geometric", "extremised")
SIGMA = Parameters.model_fields["bipartite_sigma"].default


def rule_names() -> dict[str, str]:
    """Each value of `rule`, with its name in menus. A plugin may add some at any time."""
    return {"auto": "auto"} | {rule: rule for rule in RULES}


def weight_names() -> dict[str, str]:
    """Each value of `weights`, with its name in menus, tables and verdicts."""
    return {"auto": "learned weights"} | {scheme: f"{scheme} weights" for scheme in SCHEMES}


class Choice(NamedTuple):
    """A way to pool."""

    rule: str
    weights: str  # "file" for the user's own numbers

    @property
    def weights_name(self) -> str:
        return weight_names().get(self.weights, "your weights")

    @property
    def name(self) -> str:
        if self == AVERAGE:
            return "the plain average"
        if self == AUTO:
            return "auto"
        if self.rule == "linear":
            return self.weights_name
        return f"{self.rule} with {self.weights_name}"


AVERAGE = Choice("linear", "uniform")
OPTIMAL = Choice("linear", "optimal")
AUTO = Choice("auto", "auto")


def choose(rule: str, weights: str | Floats, has_key: bool) -> Choice:
    """Check what was asked for, and settle what `auto` means beside it."""
    rule = check_name("rule", rule, rule_names())
    scheme = check_name("weights", weights, weight_names()) if isinstance(weights, str) else "file"
    if not has_key:
        if rule == "posterior" or scheme not in ("auto", "uniform", "random", "file"):
            needy = "the rule posterior" if rule == "posterior" else f"the scheme {scheme}"
            raise ValueError(f"{needy} needs competencies, so it needs a key: give one with --key")
        scheme = "uniform" if scheme == "auto" else scheme
    return Choice("linear" if rule == "auto" and scheme != "auto" else rule, scheme)


class Learner:
    def __init__(self, key: Key, bins: Bins, own_weights: Floats | None = None) -> None:
        self.key, self.bins, self.own_weights = key, bins, own_weights
        self.votes = KeyVotes(key, bins)
        self.competencies = self.votes.record.competencies

    @cached_property
    def method(self) -> auto.Method:
        return auto.Method(self.key)

    def weights(self, answers: Answers, choice: Choice) -> Floats:
        """Each answer's share of its question's weight."""
        if choice.weights == "auto":
            return self.method.weights(answers)
        if choice.weights == "file" and self.own_weights is not None:
            weights = normalise(self.own_weights)
        else:
            setting = Setting(len(self.votes.bins), choice.rule, SIGMA, seed=0)
            weights = shares(choice.weights, self.competencies, setting)
        return answers.shares(weights[answers.expert])

    def factor(self, choice: Choice) -> float:
        """How far the rule `extremised` stretches the linear pool with these weights."""
        answers = self.key.answers
        learned = choice.weights == "auto"
        weights = self.method.key_weights if learned else self.weights(answers, choice)
        return auto.learn_factor(answers.total(weights * answers.best).clip(0, 1), self.key)

    def pool(self, answers: Answers, choice: Choice) -> Floats:
        """Each question's lower end, estimate and upper end."""
        if choice == AUTO:
            return self.method.pool(answers)
        weights = self.weights(answers, choice)
        factor = self.factor(choice) if choice.rule == "extremised" else 1.0
        reach = auto.reach_of(self.key)
        odds = log_odds(self.competencies[answers.expert], len(self.votes.bins))

        def pooled(lower: Floats, upper: Floats) -> Floats:
            if choice.rule == "geometric":  # one "0%" or "100%" would outweigh all the rest
                certain = (upper == 0) | (lower == 1)
                lower, upper = np.where(certain, auto.softened(answers, lower), [lower, upper])
            middles = answers.total(weights * (lower + upper) / 2).clip(0, 1)
            factors = auto.within_reach(factor, middles, reach)[:, None]
            ends = np.empty((2, len(answers.questions)))
            for questions, own in answers.batches():
                evidence = odds[own].sum(axis=-1, keepdims=True)
                profile = Profile(lower[own], upper[own], weights[own], self.bins, evidence)
                profile.factor = factors[questions]
                ends[:, questions] = apply_rule(choice.rule, profile)[..., 0]
            return ends

        lower, upper = pooled(*answers.ends)
        estimate = (lower + upper) / 2
        if choice.rule in AVERAGING_RULES and answers.widths.any():
            estimate = pooled(answers.best, answers.best)[0].clip(lower, upper)
        return np.array([lower, estimate, upper])
