"""The Mesa agent."""

from __future__ import annotations

from collections.abc import Hashable
from typing import Any

import mesa

from elicit_weigh.agents.panel import Panel


class Expert(mesa.Agent):  # type: ignore[misc]
    """One member of the panel. Subclass it and override `observe` or `revise`.

    Bins are counted from 0. The question's true bin is `self.model.true_bin`.

    >>> class Stubborn(Expert):
    ...     def revise(self):
    ...         return self.vote
    """

    def __init__(self, model: Any, index: int, node: Hashable = None) -> None:
        super().__init__(model)
        self.panel: Panel = model.panel
        self.index = index  # the expert's column in the panel's arrays
        self.node = node  # their place in `model.graph`, if there is one
        self.panel.experts[index] = self
        for behaviour, experts in self.panel.overriding.items():
            if getattr(type(self), behaviour) is not getattr(Expert, behaviour):
                experts.append(self)

    def observe(self) -> int:
        """Return a private vote on a new question: the true bin, with chance `competency`."""
        return int(self.panel.proposed[0, self.index])

    def revise(self) -> float:
        """Return the vote after a round of talk. Everyone's `vote` is still the one before it.

        Under the influence rule `average` this may be a fraction: a belief between two bins.
        """
        position: float = self.panel.proposed[0, self.index].item()
        return position

    @property
    def competency(self) -> float:
        """The chance of voting for the true bin. Setting it changes later votes and weights."""
        return float(self.panel.competencies[self.index])

    @competency.setter
    def competency(self, competency: float) -> None:
        self.panel.set_competency(self.index, competency)

    @property
    def vote(self) -> int:
        return int(self.panel.votes[0, self.index])

    @vote.setter
    def vote(self, vote: int) -> None:
        self.panel.check_vote(vote, "vote")
        self.panel.votes[0, self.index] = self.panel.beliefs[0, self.index] = vote

    @property
    def belief(self) -> float:
        """The probability behind the vote: its bin's midpoint, until `average` moves it."""
        return (float(self.panel.beliefs[0, self.index]) + 0.5) / self.n_bins

    @property
    def n_bins(self) -> int:
        return self.panel.n_bins

    @property
    def neighbours(self) -> list[Expert]:
        """The experts that this one listens to."""
        if self.model.graph is None:
            return []
        return [self.panel.experts[i] for i in self.panel.ties.neighbours(self.index).tolist()]
