"""How likely plurality is to pick the true bin, and what panel it takes to reach a target.

All of it assumes that experts vote independently and that every wrong bin is equally likely. With
chance `misleading`, a question's evidence points to a decoy, which everyone takes for the truth.
"""

from bisect import bisect_left
from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from elicit_weigh.agents.arrays import TIE, Floats
from elicit_weigh.agents.competency import skill
from elicit_weigh.model import checks
from elicit_weigh.model.checks import MAX_BINS, MAX_EXPERTS
from elicit_weigh.model.theory.exact import MAX_EXACT, equal_weights_miss, weighted_miss

BOUNDS = ("chernoff", "hoeffding")
METHODS = ("exact", *BOUNDS)
SCANNED = 128  # among small panels, ties can make one more expert a loss


def win_probability(
    competencies: ArrayLike,
    n_bins: int,
    weights: ArrayLike | None = None,
    ties: str = "lose",
    misleading: float = 0,
) -> float:
    """The exact chance that plurality picks the true bin. A tie is lost, or `split` by lot.

    >>> round(win_probability([0.6] * 9, 2), 6)
    0.733432
    """
    return 1 - miss_probability(competencies, n_bins, "exact", weights, ties, misleading)


def win_bound(
    competencies: ArrayLike,
    n_bins: int,
    method: str = "hoeffding",
    weights: ArrayLike | None = None,
    misleading: float = 0,
) -> float:
    """A lower bound on the chance that the true bin beats every other.

    >>> round(win_bound([0.35] * 200, 20), 5)
    0.99911
    """
    checks.check_choice("method", method, BOUNDS)
    return 1 - miss_probability(competencies, n_bins, method, weights, misleading=misleading)


def miss_probability(
    competencies: ArrayLike,
    n_bins: int,
    method: str = "exact",
    weights: ArrayLike | None = None,
    ties: str = "lose",
    misleading: float = 0,
) -> float:
    """One minus `win_probability` or `win_bound`, accurate even when it is tiny."""
    p, n_bins = checks.check_competencies(competencies), checks.check_bins(n_bins)
    voices = checks.check_weights(weights, len(p))
    p, voices = p[voices > 0], voices[voices > 0] / voices.max()
    split = _check_options(method, ties, misleading)
    if method in BOUNDS:
        miss = _miss_bound(method, p, voices, n_bins)
    elif (voices == 1).all():
        miss = equal_weights_miss(p, n_bins, split)
    else:
        miss = weighted_miss(p, voices, n_bins, split)
    return _with_decoys(min(miss, 1.0), misleading, n_bins, method)


def _check_options(method: str, ties: str, misleading: float) -> bool:
    """Return whether ties are split."""
    checks.check_choice("method", method, METHODS)
    checks.check_choice("ties", ties, ("lose", "split"))
    if checks.check_probabilities("misleading", misleading) and (method, ties) == ("exact", "lose"):
        raise ValueError('with misleading evidence, the exact chance needs ties="split"')
    return ties == "split"


def _with_decoys(miss: float, misleading: float, n_bins: int, method: str) -> float:
    """A misled panel is right only by missing the decoy, and then once in m − 1 times."""
    right_by_luck = miss / (n_bins - 1) if method == "exact" else 0  # a bound cannot count on it
    return (1 - misleading) * miss + misleading * (1 - right_by_luck)


def methods_for(n_experts: int) -> tuple[str, ...]:
    """The methods that can take an equally weighted panel of this size."""
    return METHODS if n_experts <= MAX_EXACT else BOUNDS


def _miss_bound(method: str, p: Floats, weights: Floats, n_bins: int, copies: int = 1) -> float:
    """Bound the chance that one rival bin draws level, and add it up over the rivals."""
    lead = float(weights @ skill(p, n_bins))  # the true bin's expected lead over a rival
    if lead <= 0:
        return 1.0
    if method == "hoeffding":
        exponent = -(lead**2) / float(2 * weights @ weights)
    else:
        exponent = _chernoff_exponent(p, weights, n_bins)
    return float(min((n_bins - 1) * np.exp(copies * exponent), 1))


def _chernoff_exponent(p: Floats, weights: Floats, n_bins: int) -> float:
    """The least over t ≥ 0 of Σ ln E exp(t × the rival's gain on the true bin from one vote)."""
    from scipy.optimize import minimize_scalar  # slow to load

    with np.errstate(divide="ignore"):
        right, rival, other = np.log([p, (1 - p) / (n_bins - 1), (1 - p) * (1 - 1 / (n_bins - 1))])

    def exponent(log_t: float) -> float:
        step = np.exp(log_t) * weights
        return float(np.logaddexp(np.logaddexp(right - step, rival + step), other).sum())

    return float(minimize_scalar(exponent, bounds=(-12, 12), method="bounded").fun)


class UnreachableError(ValueError):
    """No panel reaches the target."""


def panel_size(
    target: float,
    competency: float,
    n_bins: int,
    method: str = "exact",
    ties: str = "lose",
    misleading: float = 0,
) -> int:
    """The smallest panel of equal experts that wins with at least the target chance.

    >>> panel_size(0.85, 0.35, 20), panel_size(0.85, 0.35, 20, "hoeffding")
    (14, 98)
    """
    reaches, n_bins = _test(target, competency, method, ties, misleading), checks.check_bins(n_bins)
    for n in range(1, SCANNED + 1):
        if reaches(n, competency, n_bins):
            return n
    # A vast panel above chance always finds what the evidence points to; one below it, never.
    limit = 1 - _with_decoys(float(competency < 1 / n_bins), misleading, n_bins, method)
    if competency == 1 / n_bins or (competency < 1 / n_bins and limit <= target):
        raise UnreachableError(
            f"no panel reaches {target}: competency {competency:g} is no better than "
            f"guessing among {n_bins} bins, so more experts do not help"
        )
    if limit <= target + TIE and misleading:
        raise UnreachableError(
            f"no panel reaches {target}: misleading evidence fools everyone at once, so the "
            f"chance levels off at {limit:.6g}"
        )

    def enough(n: int) -> bool:  # on two bins, an even panel does worse than the odd one before it
        return reaches(n, competency, n_bins) or reaches(n - 1, competency, n_bins)

    low, most = SCANNED, MAX_EXACT if method == "exact" else MAX_EXPERTS
    while not enough(high := min(2 * low, most)):
        if high == most:
            raise UnreachableError(f"no panel of up to {most:,} experts reaches {target}")
        low = high
    return bisect_left(range(high + 1), True, lo=low, key=enough)


def finest_bins(
    target: float,
    competency: float,
    n_experts: int,
    method: str = "exact",
    measured_at: int | None = None,
    ties: str = "lose",
    misleading: float = 0,
) -> int:
    """The most bins, up to 1,000, at which a panel of equal experts reaches the target.

    With competency held fixed, finer bins only scatter the wrong votes. If it was `measured_at`
    some number of bins, each vote keeps its log-odds, so competency falls as bins get finer.
    """
    reaches = _test(target, competency, method, ties, misleading)
    n = checks.check_whole("n_experts", n_experts, 1, MAX_EXPERTS)

    def fails(n_bins: int) -> bool:
        if measured_at is None:
            return not reaches(n, competency, n_bins)
        right = competency * (checks.check_bins(measured_at) - 1)
        return not reaches(n, right / (right + (1 - competency) * (n_bins - 1)), n_bins)

    if method in BOUNDS:
        finest = next((m for m in range(MAX_BINS, 1, -1) if not fails(m)), 1)
    elif measured_at is None:
        finest = 1 if fails(MAX_BINS) else MAX_BINS
    else:
        finest = bisect_left(range(MAX_BINS + 1), True, lo=2, key=fails) - 1
    if finest < 2:
        raise UnreachableError(f"{n:,} such experts reach {target} at no number of bins")
    return finest


def _test(
    target: float, competency: float, method: str, ties: str, misleading: float
) -> Callable[[int, float, int], bool]:
    """A function that says whether n experts of competency p reach the target on m bins."""
    checks.check_probabilities("target", target)
    checks.check_probabilities("competency", competency)
    split = _check_options(method, ties, misleading)
    if target == 1 and competency < 1:
        raise UnreachableError("no panel of fallible experts is certain: choose a target below 1")

    def reaches(n: int, p: float, m: int) -> bool:
        if method in BOUNDS:
            miss = _miss_bound(method, np.array([p]), np.ones(1), m, copies=n)
        else:
            miss = equal_weights_miss(np.full(n, p), m, split)
        miss = _with_decoys(miss, misleading, m, method)
        return miss <= (1 - target) * (1 + 1e-12) and (target < 1 or method != "hoeffding")

    return reaches
