"""Pooling by any rule and weights, with only what one key teaches."""

from functools import cached_property

import numpy as np

from elicit_weigh.agents.arrays import Floats
from elicit_weigh.agents.competency import log_odds
from elicit_weigh.model.aggregation.answers import Answers
from elicit_weigh.model.aggregation.bins import Bins
from elicit_weigh.model.aggregation.pooling import apply_rule
from elicit_weigh.model.aggregation.profile import Profile
from elicit_weigh.model.aggregation.weights import Setting, normalise, shares
from elicit_weigh.model.parameters import Parameters
from elicit_weigh.model.survey import auto
from elicit_weigh.model.survey.assumptions import KeyVotes
from elicit_weigh.model.survey.choices import AUTO, Choice
from elicit_weigh.model.survey.key import Key

# These rules can pool the best guesses too. Any other's estimate is the middle of its pool.
AVERAGING_RULES = ("linear", "median", "geometric", "extremised")
SIGMA = Parameters.model_fields["bipartite_sigma"].default


class Learner:
    def __init__(self, key: Key, bins: Bins, own_weights: Floats | None = None) -> None:
        self.key, self.bins, self.own_weights = key, bins, own_weights
        self.votes = KeyVotes(key, bins)
        self.competencies = self.votes.record.competencies

    @cached_property
    def method(self) -> auto.Method:
        return auto.learn(self.key)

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
