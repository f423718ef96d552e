"""The Mesa model."""

import math
from collections.abc import Mapping
from functools import cached_property
from typing import Any

import mesa
import networkx as nx
import pandas as pd
from mesa.discrete_space import Network, OrthogonalMooreGrid

from elicit_weigh.agents.arrays import Floats
from elicit_weigh.agents.entries import EXPERT_KINDS
from elicit_weigh.agents.expert import Expert
from elicit_weigh.model.checks import refusal
from elicit_weigh.model.engine import Engine
from elicit_weigh.model.history import READING, History
from elicit_weigh.model.parameters import Parameters
from elicit_weigh.model.streams import Streams, resolve_seed


class ElicitationModel(mesa.Model):  # type: ignore[misc]
    """Experts observe, talk and vote; the aggregator pools their votes under every scheme.

    One step is one round. Building the model performs the first, so row k of the DataCollector
    is step k. `Parameters` lists the keywords; the reporters are added to the DataCollector.

    >>> model = ElicitationModel(rng=1, n_experts=40, n_bins=10)
    >>> model.step()
    >>> model.datacollector.get_model_vars_dataframe()["question"].tolist()
    [0, 1]
    """

    _agents_added = 0

    def __init__(
        self,
        rng: Any = None,
        model_reporters: Mapping[str, Any] | None = None,
        agent_reporters: Mapping[str, Any] | None = None,
        **kwargs: Any,  # the parameters; SolaraViz accepts them under this name alone
    ) -> None:
        kwargs.pop("scenario", None)  # SolaraViz passes it to any constructor with **kwargs
        self.parameters = Parameters.check(**kwargs)
        self.seed = resolve_seed(rng)
        super().__init__(rng=self.seed)
        self.engine = Engine(self.parameters, self.seed)
        self.panel, self.aggregator = self.engine.panel, self.engine.aggregator
        self.bins, self.graph = self.engine.bins, self.engine.graph
        self._add_experts()
        self.question, self._last_round = 0, self.parameters.rounds - 1
        self.history = History(self.parameters, self.engine.ask_seed_questions())
        self.datacollector = Collector(self.history, model_reporters, agent_reporters)
        self.engine.ask()
        self.record(self.aggregator.pool())

    def step(self) -> None:
        """Ask a new question or talk for one more round, then pool the votes and record them."""
        if len(self.panel.experts) < self.parameters.n_experts:
            raise ValueError("experts cannot leave a panel: build a model with fewer of them")
        if self.finished:
            self.question += 1
            self.engine.ask()
        else:
            self.engine.talk()
        self.record(self.aggregator.pool())

    def record(self, pools: Floats) -> None:
        """Add a row: the pools, scored against the truth, and any reporters of your own."""
        self.history.note(pools, self.engine.facts())
        self.datacollector.collect(self)

    def finish_questions(self, questions: int) -> None:
        """Step until that many questions are finished, or the model stops itself."""
        while self.running and self.question + self.finished < questions:
            self.step()

    @property
    def round(self) -> int:
        return self.panel.round

    @property
    def finished(self) -> bool:
        """Whether this is the question's last round."""
        return self.panel.round == self._last_round

    @property
    def truth(self) -> float:
        return float(self.engine.truths[0])

    @property
    def true_bin(self) -> int:
        return int(self.engine.true_bins[0])

    @property
    def row(self) -> dict[str, Any]:
        """The DataCollector's latest row."""
        return self.history.last_row()

    @cached_property
    def grid(self) -> Any:
        """A space for Mesa's own views, which draw only undirected networks that have ties."""
        if self.graph is not None and self.graph.number_of_edges():
            graph = nx.convert_node_labels_to_integers(nx.Graph(self.graph))
            space = Network(graph, random=self.random)
        else:
            side = math.ceil(math.sqrt(self.parameters.n_experts))
            space = OrthogonalMooreGrid((side, side), random=self.random)
        for expert, cell in zip(self.panel.experts.values(), space.all_cells, strict=False):
            expert.cell = cell
            cell.add_agent(expert)
        return space

    def reset_rng(self, rng: Any = None) -> None:
        """Keep the panel, and draw all that happens from here on from another seed."""
        seed = resolve_seed(rng)
        super().reset_rng(seed)
        self.random.seed(seed)
        self.engine.streams = Streams(seed)

    def register_agent(self, agent: mesa.Agent) -> None:
        # Mesa 3.3 numbers agents in a table that keeps every model alive, and forgets copies.
        getattr(mesa.Agent, "_ids", {}).pop(self, None)
        agent.unique_id = self._agents_added = self._agents_added + 1
        super().register_agent(agent)

    def _add_experts(self) -> None:
        """One agent per node, in the graph's order."""
        kinds: list[type] = []
        for name, count in self.parameters.experts.items():
            kind = EXPERT_KINDS.get(name, name)
            if not issubclass(kind, Expert):
                raise TypeError(refusal("experts", "subclasses of Expert", kind))
            kinds += [kind] * count
        kind_of = dict(zip(self.engine.own_experts.tolist(), kinds, strict=True))
        nodes = self.graph or [None] * self.parameters.n_experts
        for index, node in zip(self.engine.seats.tolist(), nodes, strict=True):
            kind_of.get(index, Expert)(self, index, node)


class Collector(mesa.DataCollector):  # type: ignore[misc]
    """A DataCollector whose model variables are the history, and any reporters of your own."""

    def __init__(
        self,
        history: History,
        model_reporters: Mapping[str, Any] | None,
        agent_reporters: Mapping[str, Any] | None,
    ) -> None:
        self._history, self._last_step = history, 0
        if taken := set(model_reporters or ()) & set(history.names):
            raise ValueError(f"model_reporters need new names: the model records {min(taken)}")
        super().__init__(model_reporters, agent_reporters)

    @property
    def model_vars(self) -> dict[str, list[Any]]:
        return self._history.columns()

    @model_vars.setter
    def model_vars(self, variables: dict[str, list[Any]]) -> None:
        self._history.columns().update(variables)

    def collect(self, model: Any) -> None:
        """Run the reporters, once per step even if a subclass's `step` collects again."""
        if self._last_step != self._history.steps:
            self._last_step = self._history.steps
            super().collect(model)

    def get_model_vars_dataframe(self) -> pd.DataFrame:
        with READING:
            return pd.DataFrame(self.model_vars)
