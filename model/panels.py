"""Drawing a panel from a setting: its competencies, who plays which part, and who sits where."""

import networkx as nx
import numpy as np
from scipy import sparse

from elicit_weigh.agents.arrays import Floats, Ints
from elicit_weigh.agents.competency import draw_competencies
from elicit_weigh.agents.panel import Panel
from elicit_weigh.agents.ties import Ties
from elicit_weigh.model.aggregation.bins import Bins
from elicit_weigh.model.parameters import Parameters
from elicit_weigh.model.streams import stream


def panel_competencies(parameters: Parameters, seed: int) -> Floats:
    if parameters.competencies is not None:
        return np.array(parameters.competencies)
    return draw_competencies(
        stream(seed, "competencies"),
        parameters.n_experts,
        parameters.n_bins,
        parameters.mean_competency,
        parameters.competency_spread,
    )


def build_panel(parameters: Parameters, bins: Bins, seed: int) -> Panel:
    competencies, zealots = panel_competencies(parameters, seed), np.empty(0, int)
    if parameters.n_zealots:
        zealots = stream(seed, "zealots").permutation(len(competencies))[: parameters.n_zealots]
        competencies[zealots] = 1 / parameters.n_bins  # a stopped clock is right that often
    return Panel(
        competencies=competencies,
        n_bins=parameters.n_bins,
        errors=parameters.errors,
        error_scale=parameters.error_scale,
        influence=parameters.influence,
        conformity=parameters.conformity,
        open_mindedness=parameters.open_mindedness,
        misleading=parameters.misleading,
        sources=min(parameters.sources, parameters.n_experts),
        conviction=parameters.conviction,
        zealots=zealots,
        zealot_vote=int(bins.locate(np.array(parameters.zealot_belief))),
        reputed_as=_misjudge(parameters, seed) if parameters.knowledge == "reputation" else None,
        extra=parameters.extra,
    )


def draw_own_experts(parameters: Parameters, zealots: Ints, seed: int) -> Ints:
    """Who belongs to the user's own kinds, in their order. Zealots do only if they must."""
    if not parameters.experts:
        return np.empty(0, int)
    by_lot = stream(seed, "kinds").permutation(parameters.n_experts)
    zealots_last = by_lot[np.argsort(np.isin(by_lot, zealots), kind="stable")]
    return zealots_last[: sum(parameters.experts.values())]


def _misjudge(parameters: Parameters, seed: int) -> Ints:
    """Those who are not judged rightly have their reputations shuffled among them."""
    rng, n = stream(seed, "reputations"), parameters.n_experts
    misjudged = rng.permutation(n)[round(parameters.judgement * n) :]
    reputed_as = np.arange(n)
    reputed_as[misjudged] = rng.permutation(misjudged)
    return reputed_as


def seat_experts(
    graph: nx.Graph, panel: Panel, own_experts: Ints, placement: str, seed: int
) -> tuple[Ints, Ties]:
    """Which expert sits on each node, and the ties that this gives them.

    Placement moves experts, not competencies, so it leaves the private votes as they were.
    """
    attention = nx.to_scipy_sparse_array(graph, dtype=float, format="csr")
    attention.eliminate_zeros()
    if not ((attention.data > 0) & (attention.data < np.inf)).all():
        raise ValueError("the weight of every edge must be a finite number, 0 or more")
    n_experts = len(graph)
    seats = np.arange(n_experts)
    if placement != "random":
        rng = stream(seed, "placement")
        audience = np.bincount(attention.indices, minlength=n_experts) - (attention.diagonal() > 0)
        # Equally central nodes are drawn by lot, or a ring would seat the best side by side.
        least_heard_first = np.lexsort((rng.random(n_experts), audience))
        seats[least_heard_first] = _most_central_last(panel, own_experts, placement, rng)
        nodes = np.argsort(seats)
        attention = sparse.csr_array(attention[nodes][:, nodes])
    attention.sort_indices()
    return seats, Ties(attention)


def _most_central_last(
    panel: Panel, own_experts: Ints, placement: str, rng: np.random.Generator
) -> Ints:
    if placement in ("best_central", "worst_central"):
        best_last = np.argsort(panel.competencies, kind="stable")
        return best_last if placement == "best_central" else best_last[::-1]
    central = panel.zealots if placement == "zealots_central" else own_experts
    others = np.delete(np.arange(len(panel.competencies)), central)
    return np.concatenate([rng.permutation(others), central[::-1]])
