"""What has just happened in the model, for the lab and the lessons. It names no cause."""

from collections.abc import Collection, Sequence

from elicit_weigh.agents.arrays import TIE
from elicit_weigh.model.aggregation.extremising import LEARNING_QUESTIONS
from elicit_weigh.model.aggregation.margins import fewest_misses
from elicit_weigh.model.phrases import bin_name, listed, points
from elicit_weigh.visualization.lab_model import LabModel
from elicit_weigh.visualization.pictures.svg import Scene


def step_in_words(
    model: LabModel,
    scene: Scene,
    told: Collection[str] = ("truth", "agree", "camps"),
    voter: str = "expert",
    bin_names: Sequence[str] = (),
) -> str:
    """`told` names what to speak of: the truth, kl, how far neighbours agree, and camps."""
    row, facts = model.row, []
    if "truth" in told:
        facts += [_who_is_right(model, voter), _kl(model) if "kl" in told else _hits(model)]
        if model.parameters.coverage:
            facts.append(_covered(model))
        if scene.decoys:
            facts.append(_misled(model, scene.decoys, bin_names))
        if any(pool.tied for pool in scene.pools.values()):
            facts.append("A tie was drawn by lot")
        if model.parameters.rule == "extremised":
            facts.append(_pushed(model, scene))
    if "agree" in told and row.get("neighbour_agreement", -1) >= 0:
        facts.append(f"{row['neighbour_agreement']:.0%} of neighbours agree")
    if "camps" in told and model.round and model.parameters.open_mindedness < 1:
        facts.append(f"{row['camps']:.0f} {'camp' if row['camps'] == 1 else 'camps'}")
    when = f"Question {model.question + 1:,}"
    if model.parameters.rounds > 1:
        when += f", after round {model.round} of talk" if model.round else ", before any talk"
    return f"{when}: {'. '.join(facts)}." if facts else f"{when}."


def outcome_name(model: LabModel) -> str:
    return "winner" if model.parameters.rule == "plurality" else "pool"


def _who_is_right(model: LabModel, voter: str) -> str:
    right, n = int((model.panel.votes == model.true_bin).sum()), model.parameters.n_experts
    if n == 1:
        return f"the {voter} is {'right' if right else 'wrong'}"
    return f"{right:,} of {n:,} {voter}s {'is' if right == 1 else 'are'} right"


def _hits(model: LabModel) -> str:
    schemes, outcome = model.parameters.schemes, outcome_name(model)
    hits = [scheme for scheme in schemes if model.row[f"hit_{scheme}"]]
    if 0 < len(hits) < len(schemes):
        return f"The {outcome} hits with {listed(hits)} weights only"
    return f"{'The' if len(schemes) == 1 else 'Every'} {outcome} {'hits' if hits else 'misses'}"


def _misled(model: LabModel, decoys: Sequence[int], bin_names: Sequence[str]) -> str:
    if (sources := model.panel.sources) > 1:
        return f"{len(decoys):,} of the {sources:,} sources pointed to a wrong answer, a decoy"
    name = bin_names[decoys[0]] if bin_names else bin_name(decoys[0], len(model.bins))
    return f"The evidence pointed to a wrong answer, the decoy: {name}"


def _pushed(model: LabModel, scene: Scene) -> str:
    far = max(abs(pool.lower - pool.unpushed[0]) for pool in scene.pools.values() if pool.unpushed)
    words = "The average is not pushed"
    if far > TIE:
        words = f"The average (hollow) is pushed {'up to ' * (len(scene.pools) > 1)}{points(far)}"
    learning = model.question + model.parameters.seed_questions < LEARNING_QUESTIONS
    return words + "; the rule is still learning how far" * learning


def _covered(model: LabModel) -> str:
    schemes = model.parameters.schemes
    covered = sum(model.row[f"covered_{scheme}"] for scheme in schemes)
    if model.question + model.parameters.seed_questions < fewest_misses(model.parameters.coverage):
        return "There are too few misses to learn from yet, so the margin spans everything"
    if len(schemes) == 1:
        return f"With its margin, it {'holds' if covered else 'misses'} the truth"
    holding = {0: "none", len(schemes): "all"}.get(covered, f"{covered} of the {len(schemes)}")
    return f"With their margins, {holding} hold{'s' * (covered == 1)} the truth"


def _kl(model: LabModel) -> str:
    row, schemes = model.row, model.parameters.schemes
    kl = [f"{row[f'kl_{scheme}']:.3f}".replace("inf", "∞") for scheme in schemes]
    if len(schemes) == 1:
        return f"{_hits(model)}, with a KL of {kl[0]}"
    return "KL: " + ", ".join(map(" ".join, zip(schemes, kl, strict=True)))
