"""Numbers and lists as they stand in a sentence or a table."""

import math
import re
from collections.abc import Iterable, Sequence

TRACE = 0.01  # with more infinite values than this share, a mean of the finite ones misleads
LARGE_NUMBERS = {2: "million", 3: "billion", 4: "trillion"}  # by their groups of three zeros


def counted(count: int, one: str, many: str = "") -> str:
    """
    >>> counted(1, "tie"), counted(1200, "person", "people")
    ('1 tie', '1,200 people')
    """
    return f"{count:,} {one if count == 1 else many or one + 's'}"


def listed(names: Sequence[str], most: int = 5) -> str:
    """
    >>> listed(["a"]), listed(["a", "b", "c"]), listed(["a", "b", "c"], most=2)
    ('a', 'a, b and c', 'a and 2 more')
    """
    if len(names) > most:
        names = [*names[: most - 1], f"{len(names) - most + 1:,} more"]
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))


def natural_order(name: str) -> tuple[str, str]:
    """A key to sort by, which puts Q2 before Q10."""
    return re.sub(r"\d+", lambda digits: digits[0].zfill(12), name), name


def chance(miss: float) -> str:
    """A chance of winning, from the chance of a miss. It is never rounded up.

    >>> chance(0.093649), chance(1e-5)
    ('90.63%', '99.99…% (at most 1 miss in 100,000)')
    >>> chance(2.3e-8)
    '99.99…% (at most 1 miss in 43 million)'
    >>> chance(3.21e-18)
    '99.99…% (far less than 1 miss in a trillion)'
    """
    if miss >= 1e-4:
        return f"{math.floor(round((1 - miss) * 10_000, 6)) / 100:.2f}%"
    if miss == 0:
        return "100%"
    if miss < 2e-15:
        return "99.99…% (far less than 1 miss in a trillion)"
    return f"99.99…% (at most 1 miss in {_tries(1 / miss)})"


def _tries(count: float) -> str:
    """A large number in words, rounded down to two digits."""
    digits = str(int(round(count, 3)))
    rounded, groups = int(digits[:2].ljust(len(digits), "0")), (len(digits) - 1) // 3
    if groups < min(LARGE_NUMBERS):
        return f"{rounded:,}"
    return f"{rounded / 1000**groups:g} {LARGE_NUMBERS[groups]}"


def percent(share: float) -> str:
    """A share that reads 0% or 100% only if it is.

    >>> percent(0), percent(0.0001), percent(0.073), percent(0.9999), percent(float("nan"))
    ('0%', '<0.1%', '7.3%', '>99.9%', '–')
    """
    if math.isnan(share):
        return "–"
    if share in (0, 1):
        return f"{share:.0%}"
    return "<0.1%" if share < 0.001 else ">99.9%" if share > 0.999 else f"{share:.1%}"


def decimals_apart(values: Iterable[float], least: int, most: int = 6) -> int:
    """The fewest decimals, from `least` on, at which values that differ look different.

    >>> decimals_apart([0.0951, 0.0954, 0.2], 3), decimals_apart([0.1, 0.1], 3)
    (4, 3)
    """
    distinct = {round(value, most) for value in values if math.isfinite(value)}
    for decimals in range(least, most):
        if len({round(value, decimals) for value in distinct}) == len(distinct):
            return decimals
    return most


def probability(value: float) -> str:
    """A percentage with two digits or more of its distance from 0 or 1.

    >>> [probability(p) for p in (0.5, 0.002, 0.000031, 0.99987, 1e-9, 0, float("nan"))]
    ['50.0%', '0.20%', '0.0031%', '99.987%', '<0.00001%', '0%', '–']
    """
    if math.isnan(value):
        return "–"
    distance = min(value, 1 - value)
    if distance == 0:
        return f"{value:.0%}"
    if distance < 1e-7:
        return "<0.00001%" if value < 0.5 else ">99.99999%"
    return f"{value:.{max(1, -1 - math.floor(math.log10(distance) + 1e-9))}%}"


def within_its_bin(truth: float, n_bins: int, decimals: int = 1) -> str:
    """A truth with at least so many decimals, and never rounded up into the next bin.

    >>> within_its_bin(0.4996, 10), within_its_bin(0.4896, 10)
    ('49.96%', '49.0%')
    """
    next_edge = math.ceil(truth * n_bins) / n_bins
    decimals = decimals_apart([100 * truth, 100 * next_edge], max(decimals, 1))
    return probability(truth) if decimals == 1 else f"{truth:.{decimals}%}"


def bin_name(index: int, n_bins: int) -> str:
    """
    >>> bin_name(1, 3)
    '33.3–66.7%'
    """
    return f"{100 * index / n_bins:.3g}–{100 * (index + 1) / n_bins:.3g}%"


def points(gap: float) -> str:
    """A gap between two probabilities, in percentage points.

    >>> points(0.171), points(0), points(0.00031)
    ('17.1 points', '0.0 points', '0.031 points')
    """
    if math.isnan(gap):
        return "–"
    return f"{100 * gap:.2g} points" if 1e-6 < gap < 0.001 else f"{100 * gap:.1f} points"


def kl_with_share(mean: float, infinite_share: float, decimals: int = 3) -> str:
    """A mean of finite KL values, with any share that it leaves out. Past a trace it would flatter.

    >>> kl_with_share(0.0961, 0), kl_with_share(0.0182, 0.005), kl_with_share(0, 0.98)
    ('0.096', '0.018 (0.5% ∞)', '∞ on 98.0%')
    """
    if infinite_share > TRACE:
        return f"∞ on {percent(infinite_share)}"
    if math.isnan(mean):
        return "–"
    return f"{mean:.{decimals}f}" + (f" ({percent(infinite_share)} ∞)" if infinite_share else "")
