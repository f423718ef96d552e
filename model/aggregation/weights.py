"""Weighting schemes: how much each expert counts.

There are n experts and m bins, and pᵢ is expert i's competency. A scheme takes the competencies
and a `Setting`, and returns a weight for each expert. The weights need not sum to 1.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from elicit_weigh.agents.arrays import Floats, extremes
from elicit_weigh.agents.competency import Record, log_odds
from elicit_weigh.agents.entries import many_at_once, takes_many
from elicit_weigh.model import checks
from elicit_weigh.model.aggregation.bins import Bins
from elicit_weigh.model.aggregation.fitting import least_squares_weights, median_cut, median_weights
from elicit_weigh.model.aggregation.pooling import RULES
from elicit_weigh.model.aggregation.profile import VoteProfile
from elicit_weigh.model.extra import extra_defaults
from elicit_weigh.model.streams import resolve_seed, stream

if TYPE_CHECKING:
    from elicit_weigh.agents.ties import Ties


@dataclass(frozen=True)
class Setting:
    """What a scheme may know besides the competencies."""

    n_bins: int
    rule: str
    bipartite_sigma: float
    seed: int
    ties: Ties | None = None  # where there is a network
    record: Record | None = None  # where the aggregator learns
    extra: Mapping[str, float] = field(default_factory=extra_defaults)  # users' parameters
    memory: dict[str, Any] = field(default_factory=dict)  # kept from question to question


@many_at_once
def uniform(competencies: Floats, setting: Setting) -> Floats:
    """Everyone counts the same.

    >>> weigh("uniform", [0.9, 0.6], 2).tolist()
    [0.5, 0.5]
    """
    return np.ones(competencies.shape)


@many_at_once
def bipartite(competencies: Floats, setting: Setting) -> Floats:
    """The better half counts more.

    It counts 1 + σ², and the worse half 1 − σ².

    >>> weigh("bipartite", [0.9, 0.6], 2, bipartite_sigma=0.5).tolist()
    [0.625, 0.375]
    """
    ranked, n = np.sort(competencies, axis=-1), competencies.shape[-1]
    median = (ranked[..., (n - 1) // 2, None] + ranked[..., n // 2, None]) / 2
    weights: Floats = 1 + setting.bipartite_sigma**2 * np.sign(competencies - median)
    return weights


@many_at_once
def random(competencies: Floats, setting: Setting) -> Floats:
    """Weights are drawn by lot, once for each panel.

    >>> weigh("random", [0.9, 0.6], 2, rng=1).round(2).tolist()
    [0.38, 0.62]
    """
    if "lots" not in setting.memory:
        setting.memory["lots"] = stream(setting.seed, "weights").random(competencies.shape[-1])
    lots: Floats = setting.memory["lots"] + np.zeros(competencies.shape)
    return lots


@many_at_once
def optimal(competencies: Floats, setting: Setting) -> Floats:
    """Bauer and Karge's weights, which rise with competency.

    They are the log-odds ln((m − 1)pᵢ/(1 − pᵢ)), and are optimal for plurality voting.

    >>> weigh("optimal", [0.9, 0.6, 0.5], 2).round(3).tolist()
    [0.844, 0.156, 0.0]
    """
    return log_odds(competencies, setting.n_bins)


def fitted(competencies: Floats, setting: Setting) -> Floats:
    """A formula that suits the pooling rule, if experts vote alone and err evenly.

    >>> weigh("fitted", [0.9, 0.6, 0.4, 0.3], 4, rule="linear").round(3).tolist()
    [0.801, 0.137, 0.047, 0.015]
    """
    if setting.rule in ("linear", "geometric", "extremised"):
        return least_squares_weights(competencies, setting.n_bins)
    if setting.rule == "median":
        return median_weights(competencies, setting.n_bins, _median_cut(competencies, setting))
    return optimal(competencies, setting)


SCHEMES: dict[str, Callable[[Floats, Setting], Floats]] = {
    "uniform": uniform,
    "bipartite": bipartite,
    "random": random,
    "optimal": optimal,
    "fitted": fitted,
}


def weigh(
    scheme: str,
    competencies: ArrayLike,
    n_bins: int,
    *,
    rule: str = "linear",
    bipartite_sigma: float = 0.5,
    rng: Any = None,
) -> Floats:
    """A scheme's weights for one panel, which sum to 1."""
    setting = Setting(
        checks.check_bins(n_bins),
        checks.check_name("rule", rule, RULES),
        float(checks.check_probabilities("bipartite_sigma", bipartite_sigma)),
        resolve_seed(rng),
    )
    scheme = checks.check_name("scheme", scheme, SCHEMES)
    return shares(scheme, checks.check_competencies(competencies), setting)


def shares(name: str, competencies: Floats, setting: Setting) -> Floats:
    """A scheme's weights, summing to 1, for competencies by expert or by (question, expert)."""
    if competencies.ndim == 2 and not takes_many(SCHEMES[name]):
        rows, record = [], setting.record
        for row, own in enumerate(competencies):
            so_far = record and Record(record.hits[row], record.attempts[row, 0])
            rows.append(shares(name, own, replace(setting, record=so_far)))
        return np.array(rows)
    weights = np.asarray(SCHEMES[name](competencies.copy(), setting))
    numbers = weights.dtype.kind in "biuf" and weights.shape == competencies.shape
    if not numbers or not extremes(weights)[0] >= 0:
        raise ValueError(f"the scheme {name} must return one weight per expert, each 0 or more")
    return normalise(weights)


def weighed(names: Sequence[str], competencies: Floats, setting: Setting) -> VoteProfile:
    """A profile with each scheme's weights for (question, expert) competencies, ready for votes."""
    weights = np.array([shares(name, competencies, setting) for name in names]).swapaxes(0, 1)
    profile = VoteProfile(Bins(setting.n_bins), weights, competencies)
    profile.extra = setting.extra
    return profile


def normalise(weights: Floats) -> Floats:
    """Scale to sum to 1. Infinite weights share everything; with no weight, everyone does."""
    total = weights.sum(axis=-1, keepdims=True)
    least, most = extremes(total)
    if least == 0 or most == np.inf:
        weights = np.where(np.isinf(total), np.isinf(weights), weights + (total == 0))
        total = weights.sum(axis=-1, keepdims=True)
    scaled: Floats = weights / total
    return scaled


def _median_cut(competencies: Floats, setting: Setting) -> float:
    """The search is slow, so while learning it is repeated only when the record has doubled."""
    earlier = 0 if setting.record is None else int(setting.record.attempts)
    if earlier.bit_count() <= 1 or "cut" not in setting.memory:
        setting.memory["cut"] = median_cut(competencies, setting.n_bins)
    return float(setting.memory["cut"])
