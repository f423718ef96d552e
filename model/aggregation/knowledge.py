"""Kinds of knowledge: what the aggregator takes the competencies to be."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from elicit_weigh.agents.arrays import Floats, Ints
from elicit_weigh.agents.competency import Record
from elicit_weigh.agents.panel import Panel
from elicit_weigh.model.aggregation.voting import tally, winner_by_lot


class Knowledge(NamedTuple):
    """`estimate` gives competencies by (question, expert), or by expert if nothing is learned.

    `feedback` takes the panel, the true bins and a lot per question. It gives the bins that count
    as right in the record. That has a row for each question in hand, of the private votes on those
    before it; without feedback it is None.
    """

    estimate: Callable[[Panel, Record | None], Floats]
    feedback: Callable[[Panel, Ints, Floats], Ints] | None = None


def as_they_are(panel: Panel, record: Record | None) -> Floats:
    return panel.competencies


def by_reputation(panel: Panel, record: Record | None) -> Floats:
    return panel.reputations


def from_the_record(panel: Panel, record: Record | None) -> Floats:
    assert record is not None
    return record.competencies


def the_truth(panel: Panel, true_bins: Ints, lots: Floats) -> Ints:
    return true_bins


def the_plurality(panel: Panel, true_bins: Ints, lots: Floats) -> Ints:
    """A novice never learns the truth, and takes the most common private vote for it."""
    return winner_by_lot(*tally(panel.votes, np.ones((1, 1)), panel.n_bins), lots)[:, 0]


KNOWLEDGE = {
    "known": Knowledge(as_they_are),
    "reputation": Knowledge(by_reputation),
    "learned": Knowledge(from_the_record, feedback=the_truth),
    "agreement": Knowledge(from_the_record, feedback=the_plurality),
}
