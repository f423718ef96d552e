"""A pooled survey's tables as text, for the terminal and the page."""

import pandas as pd

from elicit_weigh.model.phrases import percent, probability
from elicit_weigh.model.survey.explanation import typical_miss
from elicit_weigh.model.survey.learner import Choice
from elicit_weigh.model.survey.pooling import Survey

GLOSSARY = (
    "In the plain average, everyone counts the same. Optimal weights are Bauer and Karge's method, "
    "which favours those who were often right. Auto learns from the key who deserves weight, which "
    "kind of average suits, and how bold to be. The typical miss is the root of the mean squared "
    "gap between estimate and truth. A result is clear if luck is an unlikely reason for it."
)
LOOK_ALIKES = (
    "The estimate is the group's one number. The margin says how far from it the truth may lie, "
    "going by its misses on the key. The pooled range only shows how wide people's own ranges "
    "were: it is no margin of error."
)
METHODS_CAPTION = "Typical miss on the key, in percentage points (lower is better)"
SPLIT = {True: " (split)", False: ""}


def pooled_table(survey: Survey, most: int) -> pd.DataFrame:
    """The pool in use, then the others that it is compared with. Numbers match the figure's."""
    pooled = survey.pooled.head(most)
    used, table = Choice(survey.rule, survey.weights), pooled[["question"]].copy()
    table["estimate"] = pooled["estimate"].map(probability) + pooled["split"].map(SPLIT)
    if pooled["margin"].notna().any():
        table["margin"] = (100 * pooled["margin"]).map("±{:.1f}".format)
    if (pooled["lower"] < pooled["upper"]).any():
        table["pooled range"] = (
            pooled["lower"].map(probability) + " to " + pooled["upper"].map(probability)
        )
    for choice, (_, estimates, _) in survey.side_by_side.items():
        if choice != used:
            table[choice.name] = [probability(estimate) for estimate in estimates[:most]]
    if survey.pooled["truth"].notna().any():
        table["truth"] = pooled["truth"].map(probability)
    return table.assign(answers=pooled["n_answers"])


def methods_table(survey: Survey) -> pd.DataFrame:
    table = {
        "method": [choice.name for choice in survey.side_by_side],
        "typical miss": survey.methods["score"].map(typical_miss),
        "against the plain average": ["–", *_clearly(survey.methods)[1:]],
    }
    return pd.DataFrame(table)


def rules_table(survey: Survey) -> pd.DataFrame:
    rules = survey.rules
    table = rules[["rule"]].copy()
    table["uniform weights"] = rules["plain_score"].map(typical_miss)
    if survey.compared != "uniform":
        name = Choice("linear", survey.compared).weights_name
        table[name] = rules["weighted_score"].map(typical_miss)
        table["against uniform weights"] = _clearly(rules)
    return table


def people_table(survey: Survey, most: int) -> pd.DataFrame:
    """The only table with names. Those with the most weight come first."""
    people = survey.experts.sort_values("weight", ascending=False, kind="stable").head(most)
    headings = {
        "weight": "weight",
        "competency": "votes for the true bin (competency)",
        "coverage": "ranges that held the truth",
        "mean_width": "mean width of ranges",
    }
    table = people[["expert"]].copy()
    for column, heading in headings.items():
        if people[column].notna().any():
            table[heading] = people[column].map(percent)
    return table


def _clearly(table: pd.DataFrame) -> list[str]:
    return [
        "clearly better" if high < 0 else "clearly worse" if low > 0 else "no clear difference"
        for low, high in table[["difference_low", "difference_high"]].to_numpy()
    ]
