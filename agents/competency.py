"""Competency: an expert's chance of voting for the true bin."""

from numbers import Real
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from elicit_weigh.agents.arrays import Floats


def draw_competencies(
    rng: np.random.Generator, n_experts: int, n_bins: int, mean: float, spread: float
) -> Floats:
    """Draw from a Beta distribution stretched over the side of chance on which `mean` lies.

    `spread` is the standard deviation as a share of the largest possible.
    """
    chance = 1 / n_bins
    low, high = (chance, 1.0) if mean >= chance else (0.0, chance)
    share = (mean - low) / (high - low)
    if spread**2 < np.finfo(float).tiny or not 0 < share < 1:
        return np.full(n_experts, float(mean))
    size = 1 / spread**2 - 1
    return low + (high - low) * rng.beta(share * size, (1 - share) * size, n_experts)


def check_competency(competency: Any) -> float:
    if not isinstance(competency, Real) or not 0 <= float(competency) <= 1:
        raise ValueError(f"competency must be a number from 0 to 1, not {competency!r}")
    return float(competency)


def skill(competencies: Floats, n_bins: int) -> Floats:
    """Rescale competency so that guessing is 0 and perfection is 1: (mp − 1)/(m − 1)."""
    return (n_bins * competencies - 1) / (n_bins - 1)


def log_odds(competencies: Floats, n_bins: int) -> Floats:
    """The evidence in one vote: ln((m − 1)p/(1 − p)), 0 at or below chance, infinite at p = 1.

    >>> log_odds(np.array([0.1, 0.25, 0.5, 1.0]), 4).round(3).tolist()
    [0.0, 0.0, 1.099, inf]
    """
    above_chance = np.maximum(competencies - 1 / n_bins, 0)  # exactly 0 at p = 1/m
    with np.errstate(divide="ignore"):
        evidence: Floats = np.log(1 + n_bins * above_chance / (1 - competencies))
    return evidence


def estimate_competency(hits: ArrayLike, attempts: ArrayLike) -> Floats:
    """Estimate (k + 2p̄)/(t + 2) from k hits in t attempts, with experts on the last axis.

    p̄ is the panel's own hit rate, kept half a hit away from 0 and 1.

    >>> estimate_competency([0, 2, 4], 4).round(3).tolist()
    [0.167, 0.5, 0.833]
    """
    hits, attempts = np.asarray(hits), np.asarray(attempts)
    total = np.maximum((attempts + np.zeros(hits.shape)).sum(axis=-1, keepdims=True), 1)
    panel_rate = np.minimum(np.maximum(hits.sum(axis=-1, keepdims=True), 0.5), total - 0.5) / total
    estimates: Floats = (hits + 2 * panel_rate) / (attempts + 2)
    return estimates


class Record(NamedTuple):
    """A track record: each expert's hits, in so many attempts. Experts are on the last axis."""

    hits: Any
    attempts: Any

    @property
    def competencies(self) -> Floats:
        return estimate_competency(self.hits, self.attempts)

    def plus(self, hits: Any, attempts: Any) -> "Record":
        return Record(self.hits + hits, self.attempts + attempts)
