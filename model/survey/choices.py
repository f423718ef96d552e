"""The rules and weights that real answers can be pooled with, and what people see them called.

The tables are built on each call, since a plugin may add to the model's own.
"""

from typing import NamedTuple

from elicit_weigh.agents.arrays import Floats
from elicit_weigh.model.aggregation.pooling import RULES
from elicit_weigh.model.aggregation.weights import SCHEMES
from elicit_weigh.model.checks import check_name


def rule_names() -> dict[str, str]:
    """Each value of `rule`, with its name in menus, tables and verdicts."""
    return {"auto": "auto"} | {rule: rule for rule in RULES}


def weight_names() -> dict[str, str]:
    """Each value of `weights`, with its name in menus, tables and verdicts."""
    return {"auto": "learned weights"} | {scheme: f"{scheme} weights" for scheme in SCHEMES}


class Choice(NamedTuple):
    """A way to pool."""

    rule: str
    weights: str  # "file" for the user's own numbers

    @property
    def weights_name(self) -> str:
        return weight_names().get(self.weights, "your weights")

    @property
    def name(self) -> str:
        if self == AVERAGE:
            return "the plain average"
        if self == AUTO:
            return "auto"
        if self.rule == "linear":
            return self.weights_name
        return f"{self.rule} with {self.weights_name}"


AVERAGE, OPTIMAL, AUTO = (
    Choice("linear", "uniform"),
    Choice("linear", "optimal"),
    Choice("auto", "auto"),
)


def choose(rule: str, weights: str | Floats, has_key: bool) -> Choice:
    """Check what was asked for, and settle what `auto` means beside it."""
    rule = check_name("rule", rule, rule_names())
    scheme = check_name("weights", weights, weight_names()) if isinstance(weights, str) else "file"
    if not has_key:
        if rule == "posterior" or scheme not in ("auto", "uniform", "random", "file"):
            needy = "the rule posterior" if rule == "posterior" else f"the scheme {scheme}"
            raise ValueError(f"{needy} needs competencies, so it needs a key: give one with --key")
        scheme = "uniform" if scheme == "auto" else scheme
    return Choice("linear" if rule == "auto" and scheme != "auto" else rule, scheme)
