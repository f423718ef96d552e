"""The Mesa agent."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from functools import wraps
from typing import Any, TypeVar

import mesa

from elicit_weigh.agents.competency import check_competency
from elicit_weigh.agents.panel import Belief, Panel, position_of

Answer = TypeVar("Answer")


def _casting(method: Callable[[Any], Answer], behaviour: str = "") -> Callable[[Any], Answer]:
    """Let a method that returns a vote also cast it, when the model is not the one who asks."""
    behaviour = behaviour or method.__name__

    @wraps(method)
    def cast(expert: Expert) -> Answer:
        panel = expert.panel
        if panel.proposed:  # the model is asking, or this is a call of super()
            return method(expert)
        # One draw serves each expert once, so that `agents.do` costs no more than a round.
        if behaviour not in panel.spare or expert.index in panel.spare[behaviour][1]:
            panel.spare = {behaviour: (panel.propose(behaviour, expert.rng)[0].tolist(), set())}
        panel.proposed, served = panel.spare[behaviour]
        served.add(expert.index)
        try:
            answer = method(expert)
        finally:
            panel.proposed = []
        if not expert.is_zealot:
            panel.move(expert.index, position_of(answer, expert, behaviour))
        return answer

    return cast


class Expert(mesa.Agent):  # type: ignore[misc]
    """One member of the panel. Their state is one column of its arrays.

    Subclass it and override `observe`, `revise` or `step`. Bins are counted from 0, and the
    question's true bin is `self.model.true_bin`. You can call these yourself too:
    `model.agents.do("observe")` has everyone look again, and vote afresh.

    >>> class Stubborn(Expert):
    ...     def revise(self):
    ...         return self.vote
    """

    def __init__(self, model: Any, index: int, node: Hashable = None) -> None:
        self.panel: Panel = model.panel
        if len(self.panel.experts) == len(self.panel.competencies):
            raise ValueError("experts cannot join a panel: build a model with more of them")
        super().__init__(model)
        self.index = index  # the expert's column in the panel's arrays
        self.node = node  # their place in `model.graph`, if there is one
        self.panel.experts[index] = self
        for behaviour in own_ways(type(self)):
            self.panel.overriding[behaviour].append(self)

    def __init_subclass__(cls, **options: Any) -> None:
        super().__init_subclass__(**options)
        for behaviour in {"observe", "revise"} & vars(cls).keys():
            setattr(cls, behaviour, _casting(vars(cls)[behaviour], behaviour))

    @_casting
    def observe(self) -> int:
        """Return a private vote: for the true bin, with chance `competency`."""
        return int(self.panel.proposed[self.index])

    @_casting
    def revise(self) -> int | Belief:
        """Return a vote, or a `Belief`, after a round of talk: what the influence rule gives.

        In the model's own rounds, everyone's `vote` and `belief` are still those from before.
        """
        position = self.panel.proposed[self.index]
        return self._as_belief(position) if position % 1 else int(position)

    def step(self) -> None:
        """Called in every round, after everyone has voted and before the votes are pooled."""

    def remove(self) -> None:
        self.panel.experts.pop(self.index, None)
        super().remove()

    @property
    def competency(self) -> float:
        """The chance of voting for the true bin. Setting it changes later votes and weights."""
        return float(self.panel.competencies[self.index])

    @competency.setter
    def competency(self, competency: float) -> None:
        self.panel.competencies[self.index] = check_competency(competency)
        self.panel.spare = {}

    @property
    def vote(self) -> int:
        return int(self.panel.votes[0, self.index])

    @vote.setter
    def vote(self, vote: int) -> None:
        self.panel.move(self.index, position_of(vote, self, "vote"))

    @property
    def belief(self) -> Belief:
        """The probability behind the vote: its bin's midpoint, until something moves it."""
        return self._as_belief(float(self.panel.beliefs[0, self.index]))

    @belief.setter
    def belief(self, probability: float) -> None:
        self.panel.move(self.index, position_of(Belief(probability), self, "belief"))

    @property
    def is_zealot(self) -> bool:
        return bool(self.panel.is_zealot[self.index])

    @property
    def n_bins(self) -> int:
        return self.panel.n_bins

    @property
    def neighbours(self) -> list[Expert]:
        """The experts that this one listens to."""
        if self.panel.network is None:
            return []
        return [self.panel.experts[i] for i in self.panel.ties.neighbours(self.index).tolist()]

    def _as_belief(self, position: float) -> Belief:
        return Belief((position + 0.5) / self.n_bins)


def own_ways(kind: type) -> list[str]:
    """The methods that a kind of expert overrides."""
    names = () if kind is Expert else ("observe", "revise", "step")
    return [name for name in names if getattr(kind, name) is not getattr(Expert, name)]
