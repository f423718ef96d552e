"""One moment of one question, as plain data: all that the pictures need."""

from typing import NamedTuple

from elicit_weigh.agents.arrays import Floats, Ints


class Pool(NamedTuple):
    lower: float
    upper: float
    hit: bool


class Scene(NamedTuple):
    """Arrays have a value per expert, in the order of the network's nodes if there is one."""

    n_bins: int
    votes: Ints
    competencies: Floats
    truth: float | None  # None until it is revealed
    true_bin: int | None
    pools: dict[str, Pool]  # by scheme
    zealots: frozenset[int] = frozenset()  # their places in the arrays
    decoy: int | None = None  # the wrong bin that misleading evidence points to
