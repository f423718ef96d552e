"""How the lab's controls are grouped, and what its terms mean to someone new to them."""

from typing import NamedTuple


class Group(NamedTuple):
    title: str
    about: str
    names: tuple[str, ...]  # of parameters


GROUPS = (
    Group(
        "The vote",
        "Each question asks how likely something is. The range from 0 to 100% is cut into equal "
        "parts, called bins, and each expert votes for one. The true bin holds the true answer.",
        ("n_experts", "n_bins", "mean_competency", "competency_spread"),
    ),
    Group(
        "Pooling the votes",
        "A pool is the group's answer: one range of probabilities, made from all the votes. An "
        "expert's weight is how much their vote counts.",
        ("rule", "schemes", "knowledge", "judgement", "coverage", "seed_questions"),
    ),
    Group(
        "What can go wrong",
        "",
        ("errors", "error_scale", "misleading", "sources", "zealots", "zealot_belief"),
    ),
    Group(
        "Talking it over",
        "In a network, experts first vote alone. Then they listen to their neighbours, those whom "
        "they are tied to, and vote again.",
        (
            "network",
            "degree",
            "influence",
            "conformity",
            "conviction",
            "open_mindedness",
            "talk_rounds",
        ),
    ),
)
ADVANCED = Group(
    "Advanced settings", "", ("truth", "competencies", "bipartite_sigma", "rewiring", "placement")
)

MEANINGS = {
    "schemes": {
        "uniform": "everyone counts the same",
        "bipartite": "the better half counts more",
        "random": "weights are drawn by lot",
        "optimal": "Bauer and Karge's weights, which rise with competency",
        "fitted": "a formula that suits the pooling rule, if experts vote alone",
    },
    "rule": {
        "linear": "the weighted average of the votes",
        "plurality": "the bin with the most weight wins",
        "median": "the middle vote, with half the weight on each side",
        "geometric": "an average of the odds, in which extreme votes pull harder",
        "hull": "the whole range from the lowest vote to the highest",
        "posterior": "an average that favours the bins that the votes make most likely",
        "extremised": "the average, pushed away from 50%",
    },
    "knowledge": {
        "known": "each expert's true competency is known",
        "reputation": "weights follow reputations, which may be undeserved",
        "learned": "weights follow how often each was right before",
        "agreement": "weights follow how often each sided with the most popular vote",
    },
    "errors": {
        "uniform": "every wrong bin is as likely as any other",
        "near": "wrong bins close to the truth are likelier",
    },
    "network": {
        "none": "nobody talks",
        "complete": "everyone hears everyone",
        "ring": "a circle, in which each hears those nearest",
        "star": "one expert hears everyone, and is the only one whom they hear",
        "leader": "everyone hears one expert, who hears nobody",
        "random": "ties are drawn by lot",
        "small_world": "a circle with a few distant ties",
        "scale_free": "a few experts have very many ties",
        "communities": "close groups with few ties between them",
        "karate": "the 34 members of a real club",
    },
    "influence": {
        "copy": "take one neighbour's vote",
        "majority": "take the most common vote nearby",
        "trust": "take the most common vote nearby, counting reputable neighbours more",
        "average": "move towards the neighbours' average belief",
        "in_turn": "speak one by one, and take the most common vote heard so far",
    },
    "placement": {
        "random": "seats are drawn by lot",
        "best_central": "the most competent are heard most",
        "worst_central": "the least competent are heard most",
        "own_central": "your own kinds of expert are heard most",
        "zealots_central": "zealots are heard most",
    },
}
