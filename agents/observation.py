"""Error models: how an expert's luck on a question becomes a private vote.

`luck` has a row per question and a column per expert. At 1 or more the expert is right. Below 1
they are wrong, and since it is then uniform on [0, 1) it also picks the wrong bin: one random
number per vote. `true_bins` is a column.
"""

from collections.abc import Callable

import numpy as np

from elicit_weigh.agents.arrays import Floats, Ints

ErrorModel = Callable[[Floats, Ints, int, float], Ints]


def luck_factors(competencies: Floats) -> Floats:
    """What stretches a uniform draw so that it reaches 1 with probability p."""
    return 1 / np.maximum(1 - competencies, 1e-300)


def uniform(luck: Floats, true_bins: Ints, n_bins: int, scale: float) -> Ints:
    """Every wrong bin is equally likely."""
    luck *= n_bins - 1
    # Walk 1 to m bins up from the truth, round the end: a full lap is the right answer.
    votes = np.minimum(luck, n_bins - 1, out=luck).astype(np.uint16)
    votes += (true_bins + 1).astype(np.uint16)
    # Unsigned subtraction wraps, so this is `votes % n_bins` at a tenth of the cost.
    return np.minimum(votes, votes - n_bins).view(np.int16)


def near(luck: Floats, true_bins: Ints, n_bins: int, scale: float) -> Ints:
    """A wrong bin at distance d has odds exp(−d/scale)."""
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
