"""Every parameter, declared once. The model, flags, sweep files and page controls read this."""

from collections.abc import Callable, Collection
from typing import Annotated, Any, NamedTuple

from pydantic import BaseModel, ConfigDict, Field
from pydantic.fields import FieldInfo

from elicit_weigh.agents.entries import EXPERT_KINDS
from elicit_weigh.agents.influence import INFLUENCES
from elicit_weigh.agents.observation import ERRORS
from elicit_weigh.model import networks
from elicit_weigh.model.aggregation.knowledge import KNOWLEDGE
from elicit_weigh.model.aggregation.pooling import RULES
from elicit_weigh.model.aggregation.weights import SCHEMES
from elicit_weigh.model.checks import MAX_BINS, MAX_EXPERTS
from elicit_weigh.model.extra import PARAMETERS

Share = Annotated[float, Field(ge=0, le=1)]

CHOICES: dict[str, Collection[str]] = {
    "schemes": SCHEMES,
    "rule": RULES,
    "errors": ERRORS,
    "knowledge": KNOWLEDGE,
    "network": networks.TOPOLOGIES,
    "placement": ("random", "best_central", "worst_central", "own_central", "zealots_central"),
    "influence": INFLUENCES,
}


class When(NamedTuple):
    """Marks a parameter that matters only in some settings."""

    test: Callable[["Declared"], Any]


DRAWN = When(lambda p: p.competencies is None)
BIPARTITE = When(lambda p: "bipartite" in p.schemes)
UNEVEN_ERRORS = When(lambda p: p.errors != "uniform")
LEARNING = When(lambda p: p.coverage or p.rule == "extremised" or KNOWLEDGE[p.knowledge].feedback)
TALKING = When(lambda p: p.talks)
ANY_SIZE = When(lambda p: p.network not in networks.FIXED_SIZE)
ANY_DEGREE = When(lambda p: p.network not in networks.IGNORE_DEGREE)
REWIRED = When(lambda p: p.network not in networks.IGNORE_REWIRING)


def _field(default: Any, title: str, *when: When, **options: Any) -> Any:
    field = Field(default, title=title, **options)
    field.metadata += when
    return field


class Declared(BaseModel):
    """The parameters, and what follows from them. `Parameters` adds the checks.

    The sentence below each is its help, on the page and in the terminal.
    """

    model_config = ConfigDict(
        frozen=True, extra="allow", allow_inf_nan=False, use_attribute_docstrings=True
    )

    n_experts: int = _field(200, "Experts", DRAWN, ANY_SIZE, ge=1, le=MAX_EXPERTS)
    """How many experts vote."""
    n_bins: int = _field(20, "Bins", ge=2, le=MAX_BINS)
    """How many parts the probability axis is cut into."""
    mean_competency: Share = _field(0.35, "Mean competency", DRAWN)
    """The average chance of voting for the true bin."""
    competency_spread: float = _field(0.3, "Competency spread", DRAWN, ge=0, lt=1)
    """How much experts differ; 0 makes them equal."""
    competencies: tuple[float, ...] | None = _field(None, "Competencies")
    """Each expert's competency; sets the number of experts."""
    truth: float | None = _field(None, "True probability", ge=0, le=1)
    """The same for every question; otherwise drawn afresh."""

    schemes: tuple[str, ...] = _field(("uniform", "bipartite", "random", "optimal"), "Weights")
    """Which schemes to compare."""
    bipartite_sigma: Share = _field(0.5, "Bipartite gap σ", BIPARTITE)
    """The better half counts 1 + σ², the worse half 1 − σ²."""
    rule: str = _field("linear", "Pooling rule")
    """How the weighted votes become one interval."""

    errors: str = _field("uniform", "Errors")
    """Wrong votes fall anywhere, or near the truth."""
    error_scale: float = _field(1.0, "Size of near misses", UNEVEN_ERRORS, gt=0)
    """About how many bins a near miss strays."""
    misleading: Share = _field(0.0, "Misleading evidence")
    """How often the evidence points all who see it to one wrong bin."""
    sources: int = _field(1, "Sources", When(lambda p: p.misleading), ge=1, le=MAX_EXPERTS)
    """How many groups have evidence of their own, which misleads them apart from the others."""
    zealots: Share = _field(0.0, "Zealots")
    """The share of experts who always give one answer, whatever they hear."""
    zealot_belief: Share = _field(0.9, "Zealots' belief", When(lambda p: p.n_zealots))
    """The probability that they insist on."""

    knowledge: str = _field("known", "Knowledge")
    """What the weights go by: true competencies, or signs of them."""
    judgement: Share = _field(0.5, "Judgement", When(lambda p: p.knowledge == "reputation"))
    """The share of experts who have the reputation that they deserve."""
    coverage: float = _field(0.0, "Coverage", ge=0, lt=1)
    """Widen each pool by a margin, to hold the truth on this share of questions. 0 is none."""
    seed_questions: int = _field(0, "Seed questions", LEARNING, ge=0, le=1_000_000)
    """Questions asked beforehand. They are learned from, and are not scored."""

    network: Any = _field("none", "Network")
    """Who listens to whom before the final vote."""
    degree: int = _field(6, "Neighbours", TALKING, ANY_DEGREE, ge=1, le=MAX_EXPERTS)
    """About how many others each expert listens to."""
    rewiring: Share = _field(0.1, "Distant ties", TALKING, REWIRED)
    """The share of ties moved to someone far away."""
    placement: str = _field("random", "Placement", TALKING)
    """Who gets the seats with most listeners."""
    influence: str = _field("copy", "Influence", TALKING)
    """What an expert does with what they hear."""
    conformity: Share = _field(0.5, "Conformity", TALKING)
    """How readily an expert gives way in each round."""
    conviction: Share = _field(0.0, "Conviction", TALKING)
    """How much less readily those who were right in private give way."""
    open_mindedness: Share = _field(1.0, "Open-mindedness", TALKING)
    """Experts ignore any belief further than this from their own."""
    talk_rounds: int = _field(5, "Rounds of talk", TALKING, ge=0, le=10_000)
    """How many rounds follow the private vote."""

    experts: dict[Any, int] = _field({}, "Your own experts", When(lambda p: EXPERT_KINDS))
    """How many experts are of each kind that you have added."""

    @property
    def talks(self) -> bool:
        return not (isinstance(self.network, str) and self.network == "none")

    @property
    def rounds(self) -> int:
        """Steps per question: the private vote, and any rounds of talk."""
        return 1 + self.talk_rounds if self.talks else 1

    @property
    def beliefs_drift(self) -> bool:
        """Whether the paths of beliefs are worth drawing."""
        return self.rounds > 1 and (self.influence == "average" or self.open_mindedness < 1)

    @property
    def n_zealots(self) -> int:
        return round(self.zealots * self.n_experts)

    @property
    def extra(self) -> dict[str, float]:
        """The values of the parameters that users added."""
        return self.model_extra or {}

    def applies(self, name: str) -> bool:
        """Whether a parameter makes any difference in this setting."""
        return all(mark.test(self) for mark in fields()[name].metadata if isinstance(mark, When))


def fields() -> dict[str, FieldInfo]:
    """Every parameter's declaration, with those that users added."""
    declared = dict(Declared.model_fields)
    for name, (default, low, high, description) in PARAMETERS.items():
        title = name.replace("_", " ").capitalize()
        declared[name] = _field(default, title, description=description, ge=low, le=high)
        declared[name].annotation = int if PARAMETERS[name].whole else float
    return declared


def limits(name: str) -> dict[str, float]:
    """A number's range, under the keys ge, gt, le and lt."""
    marks = fields()[name].metadata
    return {k: getattr(m, k) for m in marks for k in ("ge", "gt", "le", "lt") if hasattr(m, k)}


def allowed(name: str) -> str:
    """What a parameter may be, in words."""
    names = ", ".join(CHOICES.get(name, ()))
    special = {
        "competencies": "a list of numbers from 0 to 1",
        "schemes": f"some of {names}",
        "network": f"a networkx graph, an existing file or one of none, {names}",
        "experts": "a count for each kind of Expert, as in stubborn=10",
    }
    if name in special or names:
        return special.get(name, f"one of {names}")
    words = {"ge": "from", "gt": "above", "le": "to", "lt": "to below"}
    kind = "a whole number" if fields()[name].annotation is int else "a number"
    return " ".join([kind, *(f"{words[key]} {limit:,}" for key, limit in limits(name).items())])
