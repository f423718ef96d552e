"""What can be promised of a setting, and what a reader must know before trusting its numbers."""

from collections.abc import Iterable

import numpy as np

from elicit_weigh.agents.arrays import Floats
from elicit_weigh.agents.entries import EXPERT_KINDS, kept_by
from elicit_weigh.agents.influence import INFLUENCES
from elicit_weigh.agents.observation import ERRORS
from elicit_weigh.model.aggregation.bins import Bins
from elicit_weigh.model.aggregation.knowledge import KNOWLEDGE
from elicit_weigh.model.parameters import Parameters
from elicit_weigh.model.phrases import bin_name, chance
from elicit_weigh.model.theory.exact import MAX_EXACT
from elicit_weigh.model.theory.guarantees import miss_probability


def guaranteed_miss(
    parameters: Parameters,
    competencies: Floats,
    method: str = "exact",
    weights: Floats | None = None,
) -> float:
    """The chance that plurality misses, with ties drawn by lot. It is 0 only if nobody can err."""
    m, misleading = parameters.n_bins, parameters.misleading
    miss = miss_probability(competencies, m, method, weights, "split", misleading)
    voting = competencies if weights is None else competencies[weights > 0]
    return max(miss, 1e-300) if (voting < 1).any() else miss


def guarantee_in_words(parameters: Parameters, panels: Iterable[Floats]) -> str:
    """On average over some panels' competencies."""
    if broken := broken_assumptions(parameters):
        return f"No guarantee that the most popular bin is the true one: {'; '.join(broken)}."
    if parameters.n_experts > MAX_EXACT:
        return (
            f"Past {MAX_EXACT:,} experts, the guarantee is a bound: see `elicit-weigh guarantee`."
        )
    miss = float(np.mean([guaranteed_miss(parameters, panel) for panel in panels]))
    return (
        "Guarantee: if the bin with the most votes simply won, with ties drawn by lot, it would be "
        f"the true bin with a chance of {chance(miss)}."
    )


def broken_assumptions(parameters: Parameters) -> list[str]:
    """Why the plurality guarantees do not cover this setting; empty if they do."""
    reasons = []
    influence = INFLUENCES[parameters.influence]
    silent = parameters.conformity == 0 and "conformity" in kept_by(influence)
    if parameters.rounds > 1 and not silent:
        reasons.append("experts talk, so their votes are not independent")
    kept = kept_by(ERRORS[parameters.errors])
    if "independence" not in kept:
        reasons.append(f"the error model {parameters.errors} is not declared to be independent")
    elif "uniform_errors" not in kept and parameters.n_bins > 2:  # two bins have one wrong bin
        reasons.append("errors are not uniform")
    if parameters.misleading and min(parameters.sources, parameters.n_experts) > 1:
        reasons.append("groups of experts are misled together, each by its own source")
    if parameters.n_zealots:
        reasons.append("zealots ignore the evidence")
    if any({"independence", "uniform_errors"} - set(kept_by(kind)) for kind in _kinds(parameters)):
        reasons.append("some experts follow rules of their own")
    return reasons


def cautions(parameters: Parameters) -> list[str]:
    """Sentences to show beside a setting's results."""
    sentences, bins, truth = [], Bins(parameters.n_bins), parameters.truth
    if truth is not None and truth in (ends := bins.interval(bins.index(truth))):
        side = "at it, or starts just above it," if truth < 1 else "even slightly below it"
        sentences.append(
            f"The truth, {truth * 100:.4g}%, is on the edge of its bin, "
            f"{bin_name(bins.index(truth), len(bins))}. A pool that ends {side} is a miss, so a "
            "nearly perfect pool may seldom hit. KL is not affected. A truth of "
            f"{np.mean(ends):.4g} avoids this."
        )
    unknown = [
        kind.__name__
        for kind in _kinds(parameters)
        if _votes_its_own_way(kind) and "independence" not in kept_by(kind)
    ]
    if unknown and KNOWLEDGE[parameters.knowledge].feedback is None:
        sentences.append(
            f"The weights take {' and '.join(unknown)} experts to be as competent as ordinary "
            "ones, though they vote in their own way. With learned knowledge, weights follow how "
            "often each is really right."
        )
    return sentences


def _kinds(parameters: Parameters) -> list[type]:
    return [EXPERT_KINDS.get(kind, kind) for kind, count in parameters.experts.items() if count]


def _votes_its_own_way(kind: type) -> bool:
    from elicit_weigh.agents.expert import own_ways  # Mesa is slow to load

    return bool({"observe", "step"} & set(own_ways(kind)))
