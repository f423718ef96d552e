"""Weighting schemes: how much each expert counts.

There are n experts and m bins, and pᵢ is expert i's competency. A scheme takes the competencies
and a `Setting`, and returns a weight for each expert. The weights need not sum to 1.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from elicit_weigh.agents.arrays import Floats
from elicit_weigh.agents.competency import log_odds
from elicit_weigh.model.aggregation.fitting import least_squares_weights, median_cut, median_weights
from elicit_weigh.model.aggregation.knowledge import Record
from elicit_weigh.model.aggregation.pooling import RULES
from elicit_weigh.model.checks import (
    check_bins,
    check_competencies,
    check_name,
    check_probabilities,
)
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
    memory: dict[str, float] = field(default_factory=dict)  # kept from question to question


def uniform(competencies: Floats, setting: Setting) -> Floats:
    """Everyone counts the same.

    >>> weigh("uniform", [0.9, 0.6], 2).tolist()
    [0.5, 0.5]
    """
    return np.ones(competencies.shape)


def bipartite(competencies: Floats, setting: Setting) -> Floats:
    """The better half counts 1 + σ², the worse half 1 − σ².

    >>> weigh("bipartite", [0.9, 0.6], 2, bipartite_sigma=0.5).tolist()
    [0.625, 0.375]
    """
    ranked, n = np.sort(competencies, axis=-1), competencies.shape[-1]
    median = (ranked[..., (n - 1) // 2, None] + ranked[..., n // 2, None]) / 2
    weights: Floats = 1 + setting.bipartite_sigma**2 * np.sign(competencies - median)
    return weights


def random(competencies: Floats, setting: Setting) -> Floats:
    """Weights by lot, drawn once per panel.

    >>> weigh("random", [0.9, 0.6], 2, rng=1).round(2).tolist()
    [0.38, 0.62]
    """
    return np.zeros(competencies.shape) + _lots(setting.seed, competencies.shape[-1])


def optimal(competencies: Floats, setting: Setting) -> Floats:
    """The talk's log-odds, ln((m − 1)pᵢ/(1 − pᵢ)), which are optimal for plurality voting.

    >>> weigh("optimal", [0.9, 0.6, 0.5], 2).round(3).tolist()
    [0.844, 0.156, 0.0]
    """
    return log_odds(competencies, setting.n_bins)


def fitted(competencies: Floats, setting: Setting) -> Floats:
    """The weights that suit the pooling rule, if votes are independent and errors uniform.

    >>> weigh("fitted", [0.9, 0.6, 0.4, 0.3], 4, rule="linear").round(3).tolist()
    [0.801, 0.137, 0.047, 0.015]
    """
    if setting.rule in ("linear", "geometric", "extremised"):
        return least_squares_weights(competencies, setting.n_bins)
    if setting.rule == "median":
        return _for_the_median(competencies, setting)
    return optimal(competencies, setting)


SCHEMES: dict[str, Callable[[Floats, Setting], Floats]] = {
    "uniform": uniform,
    "bipartite": bipartite,
    "random": random,
    "optimal": optimal,
    "fitted": fitted,
}
# These take a row of competencies per question at once. Any other scheme gets one row at a time.
_VECTORISED = tuple(SCHEMES.values())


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
        check_bins(n_bins),
        check_name("rule", rule, RULES),
        float(check_probabilities("bipartite_sigma", bipartite_sigma)),
        resolve_seed(rng),
    )
    scheme = check_name("scheme", scheme, SCHEMES)
    return apply_scheme(scheme, check_competencies(competencies), setting)


def apply_scheme(name: str, competencies: Floats, setting: Setting) -> Floats:
    """A scheme's normalised weights, with experts on the last axis."""
    rows = competencies.reshape(-1, competencies.shape[-1])
    return apply_schemes([name], rows, setting).reshape(competencies.shape)


def apply_schemes(
    names: Sequence[str], competencies: Floats, setting: Setting, record: Record | None = None
) -> Floats:
    """Normalised (question, scheme, expert) weights from (question, expert) competencies."""
    weights = np.empty((len(competencies), len(names), competencies.shape[1]))
    for place, name in enumerate(names):
        scheme = SCHEMES[name]
        if scheme is fitted:
            weights[:, place] = fitted(competencies, replace(setting, record=record))
        elif scheme in _VECTORISED:
            weights[:, place] = scheme(competencies, setting)
        else:
            for row, own in enumerate(competencies):
                so_far = record and Record(record.hits[row], record.attempts[row, 0])
                weights[row, place] = _checked(name, own, replace(setting, record=so_far))
    return normalise(weights)


def normalise(weights: Floats) -> Floats:
    """Scale to sum to 1. Infinite weights share everything; with no weight, everyone does."""
    total = weights.sum(axis=-1, keepdims=True)
    if not ((total > 0) & (total < np.inf)).all():
        weights = np.where(np.isinf(total), np.isinf(weights), weights + (total == 0))
        total = weights.sum(axis=-1, keepdims=True)
    shares: Floats = weights / total
    return shares


def _for_the_median(competencies: Floats, setting: Setting) -> Floats:
    """The search is slow, so while learning it is repeated only when the record has doubled."""
    attempts = (
        np.zeros(len(competencies), int) if setting.record is None else setting.record.attempts
    )
    rows = []
    for row, earlier in zip(competencies, attempts.ravel().tolist(), strict=True):
        if earlier.bit_count() <= 1 or "cut" not in setting.memory:
            setting.memory["cut"] = median_cut(row, setting.n_bins)
        rows.append(median_weights(row, setting.n_bins, setting.memory["cut"]))
    return np.array(rows)


def _checked(name: str, competencies: Floats, setting: Setting) -> Floats:
    weights: Floats = np.asarray(SCHEMES[name](competencies.copy(), setting))
    numbers = weights.dtype.kind in "biuf" and weights.shape == competencies.shape
    if not numbers or not (weights >= 0).all():
        raise ValueError(f"the scheme {name} must return one weight per expert, each 0 or more")
    return weights


@lru_cache(maxsize=1)  # learning asks again on every question
def _lots(seed: int, n_experts: int) -> Floats:
    return stream(seed, "weights").random(n_experts)
