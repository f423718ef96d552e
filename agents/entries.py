"""What entries of the tables may declare, and must return. Ours and users' are treated alike."""

from collections.abc import Callable
from typing import Any, TypeVar

import numpy as np

from elicit_weigh.agents.arrays import Ints, extremes

Entry = TypeVar("Entry")

# Subclasses of `Expert`, by name. The table is here so that reading it does not load Mesa.
EXPERT_KINDS: dict[str, type] = {}

ASSUMPTIONS = (
    "independence",  # given the truth, each expert is right by their own competency alone
    "uniform_errors",  # every wrong bin is equally likely
    "conformity",  # of an influence rule: at conformity 0, nobody changes their vote
    "locality",  # of an influence rule: each goes only by themselves and their neighbours
)


def keeps(*assumptions: str) -> Callable[[Entry], Entry]:
    """Declare what an error model, an influence rule or a kind of expert keeps.

    >>> @keeps("independence")
    ... def errors(panel, true_bins, rng): ...
    >>> kept_by(errors)
    ('independence',)
    """
    for name in assumptions:
        if name not in ASSUMPTIONS:
            raise ValueError(f"keeps takes some of {', '.join(ASSUMPTIONS)}, not {name!r}")

    def declare(entry: Any) -> Any:
        entry.assumptions_kept = assumptions
        return entry

    return declare


def kept_by(entry: Any) -> tuple[str, ...]:
    """A subclass does not inherit its parent's declaration."""
    return tuple(getattr(entry, "__dict__", {}).get("assumptions_kept", ()))


def many_at_once(entry: Entry) -> Entry:
    """Declare that a scheme or an error model takes a row for each of many questions.

    That is quicker. Any other is asked one question at a time, and so cannot mix them up.
    """
    vars(entry)["many_at_once"] = True
    return entry


def takes_many(entry: Any) -> bool:
    return hasattr(entry, "many_at_once")


def check_positions(returned: Any, shape: tuple[int, ...], n_bins: int, source: str) -> Any:
    """A position for every expert on every question."""
    try:
        positions = np.array(returned, ndmin=2, copy=None)
    except ValueError:  # rows of unequal lengths
        positions = np.empty(0)
    if positions.shape != shape or positions.dtype.kind not in "biuf":
        raise ValueError(f"{source} must return a bin for each question and expert")
    for extreme in extremes(positions):
        if not -0.5 <= extreme <= n_bins - 0.5:
            raise ValueError(f"{source} must return bins from 0 to {n_bins - 1}, not {extreme:g}")
    return positions


def check_votes(returned: Any, shape: tuple[int, ...], n_bins: int, source: str) -> Ints:
    """The same, in whole bins."""
    votes = check_positions(returned, shape, n_bins, source)
    if votes.dtype.kind == "f" and (votes % 1).any():
        raise ValueError(f"{source} must return whole bins, not {votes[votes % 1 > 0][0]:g}")
    return np.asarray(votes, np.int16)
