"""Error models: how an expert's luck on a question becomes a private vote.

`luck` has a row per question and a column per expert. With m bins, an expert whose luck is m − 1
or more is right. Below that they are wrong, and since their luck is then uniform it also picks
the wrong bin: one random number per vote. `true_bins` is a column.
"""

from collections.abc import Callable

import numpy as np

from elicit_weigh.agents.arrays import Floats, Ints

ErrorModel = Callable[[Floats, Ints, int, float], Ints]


def luck_factors(competencies: Floats, n_bins: int) -> Floats:
    """What stretches a 32-bit random number so that it reaches m − 1 with probability p."""
    return (n_bins - 1) / 2**32 / np.maximum(1 - competencies, 1e-100)


def draw_luck(rng: np.random.Generator, questions: int, factors: Floats) -> Floats:
    """Random numbers are the main cost of a vote, so each 64 bits serve two experts."""
    bits = rng.bit_generator.random_raw((questions, (len(factors) + 1) // 2)).view(np.uint32)
    bits |= 1  # never 0, which would make a perfect expert wrong
    luck = bits[:, : len(factors)].astype(float)
    luck *= factors
    return luck


def uniform(luck: Floats, true_bins: Ints, n_bins: int, scale: float) -> Ints:
    """Every wrong bin is equally likely."""
    # Walk 1 to m bins up from the truth, round the end: a full lap is the right answer.
    votes = np.minimum(luck, n_bins - 1, out=luck).astype(np.uint16)
    votes += (true_bins + 1).astype(np.uint16)
    # Unsigned subtraction wraps, so this is `votes % n_bins` at a tenth of the cost.
    return np.minimum(votes, votes - n_bins).view(np.int16)


def near(luck: Floats, true_bins: Ints, n_bins: int, scale: float) -> Ints:
    """A wrong bin at distance d has odds exp(−d/scale)."""
    luck /= n_bins - 1
    with np.errstate(divide="ignore", over="ignore"):
        below = -np.expm1(-true_bins / scale)
        above = -np.expm1((true_bins + 1 - n_bins) / scale)
        # Invert the geometric distribution on the side of the truth where the luck falls.
        place = np.minimum(luck, 1) * (below + above) - below
        distance = np.minimum(1 - scale * np.log1p(-np.minimum(np.abs(place), 1)), n_bins)
    offsets = np.copysign(distance, place).astype(np.int16) * (luck < 1)
    votes: Ints = np.clip(true_bins.astype(np.int16) + offsets, 0, n_bins - 1)
    return votes


ERRORS: dict[str, ErrorModel] = {"uniform": uniform, "near": near}
