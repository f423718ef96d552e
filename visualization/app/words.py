"""How the lab's controls are grouped, and what its terms mean to someone new to them."""

import inspect
from typing import NamedTuple

from elicit_weigh.model.declarations import CHOICES


class Group(NamedTuple):
    title: str
    about: str
    names: str  # of parameters, apart by spaces


GROUPS = (
    Group(
        "The vote",
        "Each question asks how likely something is. The range from 0 to 100% is cut into equal "
        "parts, called bins, and each expert votes for one. The true bin holds the true answer.",
        "n_experts n_bins mean_competency competency_spread",
    ),
    Group(
        "Pooling the votes",
        "A pool is the group's answer: one range of probabilities, made from all the votes. An "
        "expert's weight is how much their vote counts.",
        "rule schemes knowledge judgement coverage seed_questions",
    ),
    Group("What can go wrong", "", "errors error_scale misleading sources zealots zealot_belief"),
    Group(
        "Talking it over",
        "In a network, experts first vote alone. Then they listen to their neighbours, those whom "
        "they are tied to, and vote again.",
        "network degree influence conformity conviction open_mindedness talk_rounds",
    ),
)
ADVANCED = Group("Advanced settings", "", "truth competencies bipartite_sigma rewiring placement")

MEANINGS = {  # of the choices that are no functions, and so have no docstring
    "none": "Nobody talks.",
    "known": "Each expert's true competency is known.",
    "reputation": "Weights follow reputations, which may be undeserved.",
    "learned": "Weights follow how often each was right before.",
    "agreement": "Weights follow how often each sided with the most popular vote.",
    "random": "Seats are drawn by lot.",
    "best_central": "The most competent are heard most.",
    "worst_central": "The least competent are heard most.",
    "own_central": "Your own kinds of expert are heard most.",
    "zealots_central": "Zealots are heard most.",
}


def meaning(parameter: str, choice: str) -> str:
    """An entry explains itself in the first line of its docstring, and so does a user's."""
    table = CHOICES[parameter]
    if isinstance(table, dict) and inspect.isfunction(entry := table.get(choice)):
        return (inspect.getdoc(entry) or "").partition("\n")[0]
    return MEANINGS.get(choice, "")
