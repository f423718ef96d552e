"""What talk does to the experts themselves."""

import numpy as np

from elicit_weigh.agents.arrays import Floats, Ints
from elicit_weigh.agents.panel import Panel
from elicit_weigh.model.aggregation.voting import tally

SHARES = ("share_correct", "agreement", "neighbour_agreement")
OPINION = (*SHARES, "camps", "own_distance", "belief_spread")


def measure_opinion(panel: Panel, true_bins: Ints) -> dict[str, Floats]:
    """With a network: how right the experts are on each question, and how far they agree."""
    if panel.network is None:
        return {}
    votes = panel.votes
    n_questions, n_experts = votes.shape
    listed, counts = tally(votes, np.ones((1, 1)), panel.n_bins)
    right = (counts * (listed == true_bins[:, None, None])).sum(axis=(1, 2))
    one, other = panel.network.pairs
    alike = (votes.take(one, axis=1) == votes.take(other, axis=1)).sum(axis=1)
    return {
        "share_correct": right / n_experts,
        "agreement": counts.max(axis=(1, 2)) / n_experts,
        "neighbour_agreement": alike / len(one) if len(one) else np.full(n_questions, np.nan),
        "camps": _camps(panel),
        "own_distance": np.abs(panel.beliefs - true_bins[:, None]).mean(axis=1) / panel.n_bins,
        "belief_spread": panel.beliefs.std(axis=1) / panel.n_bins,
    }


def _camps(panel: Panel) -> Floats:
    """Groups of beliefs, with gaps between them that are too wide to hear across."""
    if panel.open_mindedness == 1:
        return np.ones(len(panel.votes))
    gaps = np.diff(np.sort(panel.beliefs, axis=1), axis=1)
    camps: Floats = 1.0 + (gaps > panel.earshot).sum(axis=1)
    return camps
