"""One panel answering questions, and the aggregator who pools its votes.

This runs under both the Mesa model and `simulate`. It holds a block of questions at once: one for
the Mesa model, thousands for `simulate`. Truths are (question,), votes (question, expert) and
pools (end, question, scheme). The size of the block makes no difference to any answer.
"""

from collections import defaultdict
from dataclasses import replace

import numpy as np

from elicit_weigh.agents.arrays import Floats, Ints, slices
from elicit_weigh.agents.competency import Record
from elicit_weigh.agents.panel import Panel
from elicit_weigh.model.aggregation.bins import Bins
from elicit_weigh.model.aggregation.extremising import Extremiser
from elicit_weigh.model.aggregation.knowledge import KNOWLEDGE, the_truth
from elicit_weigh.model.aggregation.margins import Margins
from elicit_weigh.model.aggregation.pooling import RULES, apply_rule, extremised, linear
from elicit_weigh.model.aggregation.weights import Setting, weighed
from elicit_weigh.model.networks import build_graph
from elicit_weigh.model.panels import build_panel, draw_own_experts, seat_experts
from elicit_weigh.model.parameters import Parameters
from elicit_weigh.model.results.opinion import measure_opinion
from elicit_weigh.model.streams import Streams

STEPS_PER_PART = 100_000  # held at once, so that memory stays flat


class Engine:
    def __init__(self, parameters: Parameters, seed: int) -> None:
        self.parameters, self.streams = parameters, Streams(seed)
        self.bins = Bins(parameters.n_bins)
        self.panel = build_panel(parameters, self.bins, seed)
        self.own_experts = draw_own_experts(parameters, self.panel.zealots, seed)
        self.graph = None
        self.seats: Ints = np.arange(parameters.n_experts)  # the expert on each node
        if parameters.talks:
            shape = parameters.n_experts, parameters.degree, parameters.rewiring
            self.graph = build_graph(parameters.network, *shape, seed)
            self.seats, self.panel.network = seat_experts(
                self.graph, self.panel, self.own_experts, parameters.placement, seed
            )
        self.aggregator = Aggregator(self.panel, parameters, seed)

    def ask(self, questions: int = 1) -> None:
        """Round 0: draw new truths, and let everyone vote in private."""
        if self.parameters.truth is None:
            self.truths = self.streams["truths"].random(questions)
        else:
            self.truths = np.full(questions, self.parameters.truth)
        self.true_bins = self.bins.locate(self.truths)
        self.panel.observe(self.true_bins, self.streams)
        lots = self.streams["lots"].random(questions)  # for votes that end in a tie
        self.aggregator.begin(self.true_bins, lots)

    def talk(self) -> None:
        """One more round on the same questions."""
        self.panel.talk(self.streams)

    def facts(self) -> dict[str, Floats]:
        """What to note beside the pools, for each question in hand."""
        facts = {"truth": self.truths} | measure_opinion(self.panel, self.true_bins)
        if self.parameters.coverage:
            facts["told"] = self.aggregator.told(self.truths)
        return facts

    def answer(self, questions: int, block_size: int | None) -> tuple[Floats, dict[str, Floats]]:
        """Take questions through all their rounds: (end, scheme, step) pools, and facts by step."""
        rounds, n_schemes = self.parameters.rounds, len(self.parameters.schemes)
        pools = np.empty((2, n_schemes, questions, rounds))
        facts: dict[str, Floats] = defaultdict(lambda: np.empty((questions, rounds)))
        for block in self.panel.blocks(questions, block_size):
            self.ask(block.stop - block.start)
            for round_ in range(rounds):
                if round_ > 0:
                    self.talk()
                pools[..., block, round_] = self.aggregator.pool().swapaxes(1, 2)
                for name, values in self.facts().items():
                    facts[name][block, round_] = values
        return pools.reshape(2, n_schemes, -1), {name: v.ravel() for name, v in facts.items()}

    def ask_seed_questions(self) -> Margins:
        """They draw from streams of their own, so the questions that count stay as they were."""
        parameters, streams = self.parameters, self.streams
        margins = Margins(parameters.coverage, parameters.rounds)
        if parameters.seed_questions:
            self.streams = Streams(int(streams["seed questions"].integers(2**62)))
        for part in slices(parameters.seed_questions, STEPS_PER_PART // parameters.rounds):
            pools, facts = self.answer(part.stop - part.start, None)
            if parameters.coverage:
                margins.next(pools, facts["told"])
        self.streams = streams
        return margins


class Aggregator:
    """Weighs the experts under every scheme, and pools the same votes with each."""

    def __init__(self, panel: Panel, parameters: Parameters, seed: int) -> None:
        self.panel, self.parameters = panel, parameters
        self.setting = Setting(
            parameters.n_bins,
            parameters.rule,
            parameters.bipartite_sigma,
            seed,
            ties=panel.network,
            extra=parameters.extra,
        )
        self._knowledge = KNOWLEDGE[parameters.knowledge]
        self._record = Record(np.zeros(parameters.n_experts), 0)
        self._changes_seen = -1
        self._extremisers: dict[int, Extremiser] = {}  # by round, since talk changes the pull

    def begin(self, true_bins: Ints, lots: Floats) -> None:
        """Take new questions. One who learns weighs each by the private votes on those before."""
        self._lots, self._right_bins = lots, true_bins
        self._factors: dict[int, Floats] = {}
        if self._knowledge.feedback:
            self._right_bins = self._knowledge.feedback(self.panel, true_bins, lots)
            right = self.panel.votes == self._right_bins[:, None]
            earlier = np.arange(len(right))[:, None]
            self._weigh(self._record.plus(right.cumsum(axis=0) - right, earlier))
            self._record = self._record.plus(right.sum(axis=0), len(right))

    def pool(self) -> Floats:
        """Each scheme's pool of the votes as they stand."""
        self._follow_competencies()
        profile, rule = self._profile, self.parameters.rule
        profile.votes, profile.lots = self.panel.votes, self._lots
        if RULES[rule] is extremised:
            profile.factor = self._factor()
        return apply_rule(rule, profile)

    def told(self, truths: Floats) -> Floats:
        """The truths as the aggregator learns them. Of a stand-in bin, that is a point by lot."""
        if self._knowledge.feedback in (None, the_truth):
            return truths
        points: Floats = (self._right_bins + self._lots) / self.parameters.n_bins
        return points

    @property
    def weights(self) -> dict[str, Floats]:
        """Each scheme's weights on the current question."""
        self.panel.notice_changes()
        self._follow_competencies()
        return dict(zip(self.parameters.schemes, self._profile.shares[-1], strict=True))

    def _follow_competencies(self) -> None:
        """Weigh again if they have changed, unless the weights go by the record."""
        if self._changes_seen != self.panel.changes and not self._knowledge.feedback:
            self._changes_seen = self.panel.changes
            self._weigh(None)
            for extremiser in self._extremisers.values():
                extremiser.keep_learning()

    def _weigh(self, record: Record | None) -> None:
        competencies = np.array(self._knowledge.estimate(self.panel, record), float, ndmin=2)
        shape = (1, self.parameters.n_experts) if record is None else record.hits.shape
        if competencies.shape != shape or not 0 <= competencies.min() <= competencies.max() <= 1:
            raise ValueError(
                f"the knowledge {self.parameters.knowledge} must estimate a competency from 0 to 1 "
                f"for each {'expert' if record is None else 'question and expert'}"
            )
        setting = replace(self.setting, record=record)
        self._profile = weighed(self.parameters.schemes, competencies, setting)

    def _factor(self) -> Floats:
        """How far to extremise. Asked twice in a round, it must not learn from its own answer."""
        round_, profile = self.panel.round, self._profile
        if round_ not in self._factors:
            extremiser = self._extremisers.setdefault(round_, Extremiser(profile.bins))
            self._factors[round_] = extremiser.factors(np.array(linear(profile)), self._right_bins)
        return self._factors[round_]
