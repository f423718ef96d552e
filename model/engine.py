"""One panel answering questions: the engine under both the Mesa model and `simulate`.

There are n experts and m bins. The engine holds a block of questions at once: one for the Mesa
model, thousands for `simulate`. Truths are (question,), votes (question, expert) and pools
(end, question, scheme). The size of the block makes no difference to any answer.
"""

import numpy as np

from elicit_weigh.agents.arrays import Ints
from elicit_weigh.model.aggregation.aggregator import Aggregator
from elicit_weigh.model.aggregation.bins import Bins
from elicit_weigh.model.aggregation.weights import Setting
from elicit_weigh.model.casting import build_panel, draw_own_experts
from elicit_weigh.model.networks.seating import build_graph, seat_experts
from elicit_weigh.model.parameters import Parameters
from elicit_weigh.model.streams import Streams


class Engine:
    def __init__(self, parameters: Parameters, seed: int) -> None:
        self.parameters, self.streams = parameters, Streams(seed)
        self.bins = Bins(parameters.n_bins)
        self.panel = build_panel(parameters, self.bins, seed)
        self.own_experts = draw_own_experts(parameters, self.panel.zealots, seed)
        self.graph = None
        self.seats: Ints = np.arange(parameters.n_experts)  # the expert on each node
        if parameters.talks:
            self.graph = build_graph(
                parameters.network,
                parameters.n_experts,
                parameters.degree,
                parameters.rewiring,
                seed,
            )
            self.seats, self.panel.network = seat_experts(
                self.graph, self.panel, self.own_experts, parameters.placement, seed
            )
        setting = Setting(
            parameters.n_bins,
            parameters.rule,
            parameters.bipartite_sigma,
            seed,
            ties=self.panel.network,
            extra=parameters.extra,
        )
        self.aggregator = Aggregator(
            self.panel, self.bins, parameters.schemes, parameters.knowledge, setting
        )

    def ask(self, questions: int = 1) -> None:
        """Round 0: draw new truths, and let everyone vote in private."""
        if self.parameters.truth is None:
            self.truths = self.streams["truths"].random(questions)
        else:
            self.truths = np.full(questions, self.parameters.truth)
        self.true_bins = self.bins.locate(self.truths)
        self.panel.observe(self.true_bins, self.streams)
        self.lots = self.streams["lots"].random(questions)  # for votes that end in a tie
        self.aggregator.begin(self.true_bins, self.lots)

    def talk(self) -> None:
        """One more round on the same questions."""
        self.panel.talk(self.streams)
