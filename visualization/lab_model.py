"""The model as one visitor's page needs it."""

import threading
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from elicit_weigh.agents.arrays import Floats, Ints
from elicit_weigh.model.aggregation.pooling import pool
from elicit_weigh.model.aggregation.voting import plurality_winners
from elicit_weigh.model.elicitation import ElicitationModel
from elicit_weigh.model.results.cautions import guarantee_in_words
from elicit_weigh.model.results.summary import PanelScores
from elicit_weigh.visualization.pictures.charts import beliefs_picture, weight_bars
from elicit_weigh.visualization.pictures.network import network_picture
from elicit_weigh.visualization.pictures.stage import stage
from elicit_weigh.visualization.pictures.svg import Pool, Scene

KEPT_STEPS = 6000


class LabModel(ElicitationModel):
    """A download's thread can read it while it plays. It forgets old rows, but not their score."""

    def __init__(self, rng: Any = None, **parameters: Any) -> None:
        self.lock = threading.RLock()
        self._positions: list[Floats | Ints] = []  # in each round of the current question
        super().__init__(rng, **parameters)
        self._scores, self._scored = PanelScores(self.parameters), 0  # steps

    def step(self) -> None:
        with self.lock:
            super().step()

    def restarted(self) -> "LabModel":
        return type(self)(self.seed, **dict(self.parameters))

    def record(self, pools: Floats) -> None:
        """Only the history grows: Mesa's collector would keep a list that nothing can shorten."""
        self.history.note(pools, self.engine.facts())
        self._positions[self.round :] = [self.panel.beliefs[0, self.engine.seats]]
        if self.steps_taken - self.history.forgotten >= KEPT_STEPS + 500:
            self.scores()
            self.history.forget(500)

    @property
    def steps_taken(self) -> int:
        return self.question * self.parameters.rounds + self.round

    def scores(self) -> pd.DataFrame:
        """Each scheme's, over all finished questions."""
        steps = (self.question + self.finished) * self.parameters.rounds
        first = self.history.forgotten
        new = slice(self._scored - first, steps - first)
        self._scores.add({name: values[new] for name, values in self.history.columns().items()})
        self._scored = steps
        return pd.DataFrame(self._scores.records()).set_index("scheme")

    def rows(self) -> pd.DataFrame:
        """The steps still remembered, indexed by step."""
        with self.lock:
            rows: pd.DataFrame = self.datacollector.get_model_vars_dataframe()
            return rows.set_axis(rows.index + self.history.forgotten).rename_axis("step")

    def scene(self) -> Scene:
        seats = self.engine.seats
        pools = {name: self._pool(name, own) for name, own in self.aggregator.weights.items()}
        votes, competencies = self.panel.votes[0, seats], self.panel.competencies[seats]
        return Scene(
            len(self.bins),
            votes,
            competencies,
            self.truth,
            self.true_bin,
            pools,
            zealots=frozenset(np.flatnonzero(np.isin(seats, self.panel.zealots)).tolist()),
            decoys=tuple(k for k in self.panel.evidence[0].tolist() if k != self.true_bin),
            leaders_bin=int(votes[0]) if self.parameters.network == "leader" else None,
        )

    def _pool(self, scheme: str, weights: Floats) -> Pool:
        row, recorded = self.row, ("lower", "upper", "hit", "margin")
        drawn = Pool(*(row.get(f"{name}_{scheme}", 0) for name in recorded))
        votes, rule = self.panel.votes[0], self.parameters.rule
        if rule == "extremised":
            return drawn._replace(unpushed=pool(np.transpose(self.bins.span(votes)), weights))
        winners = plurality_winners(votes, len(self.bins), weights) if rule == "plurality" else []
        return drawn._replace(tied=tuple(winners)) if len(winners) > 1 else drawn

    def picture(self, name: str, scene: Scene) -> str:
        """The SVG of the votes, the weights, the network, or this question's beliefs so far."""
        if name == "votes":
            return stage(scene)
        if name == "weights":
            weights, seats = self.aggregator.weights, self.engine.seats
            return weight_bars(scene, {scheme: own[seats] for scheme, own in weights.items()})
        if name == "network":
            return network_picture(scene, self.graph)
        beliefs = (np.array(self._positions, dtype=float) + 0.5) / len(self.bins)
        return beliefs_picture(scene, beliefs, self.parameters.talk_rounds)

    @cached_property
    def guarantee(self) -> str:
        return guarantee_in_words(self.parameters, [self.panel.competencies])
