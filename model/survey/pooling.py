"""Pooling clean answers, and testing on the key how well it works."""

import itertools
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from elicit_weigh.agents.arrays import Floats
from elicit_weigh.model.aggregation.answers import Answers
from elicit_weigh.model.aggregation.bins import Bins
from elicit_weigh.model.aggregation.pooling import RULES
from elicit_weigh.model.parameters import Parameters
from elicit_weigh.model.survey import doubt, explanation
from elicit_weigh.model.survey.assumptions import assumptions_in_words, check_assumptions
from elicit_weigh.model.survey.key import Key, compare, difference, folds, squared_error, whole_key
from elicit_weigh.model.survey.learner import AUTO, AVERAGE, OPTIMAL, Choice, Learner, choose

Pools = dict[Choice, Floats]  # each is (lower end, estimate and upper end; question)
POOLED = (  # the first columns of pooled.csv
    "question lower upper n_answers plain_lower plain_upper weighted_lower weighted_upper truth "
    "estimate plain_estimate weighted_estimate"
)


@dataclass(eq=False)
class Survey:
    """A pooled survey. Only `experts` holds names."""

    pooled: pd.DataFrame
    experts: pd.DataFrame = field(repr=False)
    methods: pd.DataFrame  # how those `side_by_side` did on the key; empty without one
    rules: pd.DataFrame  # how each rule did on the key; empty without one
    rule: str  # the rule behind `pooled`'s estimate, lower and upper
    weights: str  # the weights behind them: "auto", a scheme or "file"
    compared: str  # the scheme behind `pooled`'s weighted_ columns
    verdict: str
    findings: list[str]  # what was learned, in plain sentences
    assumptions: dict[str, float]
    notes: list[str]
    outcomes: bool  # whether the key holds outcomes, and not probabilities
    side_by_side: Pools = field(repr=False)  # the plain average, the talk's, auto, the one in use
    answers: pd.DataFrame = field(repr=False)  # the question's row in `pooled`, and the numbers

    def files(self) -> dict[str, bytes]:
        """The verdict, and the tables as CSV that a spreadsheet opens with their text intact."""
        tables = {name: getattr(self, name) for name in ("pooled", "experts", "methods", "rules")}
        files = {f"{name}.csv": _csv(table) for name, table in tables.items() if len(table)}
        words = [self.verdict, *self.findings, assumptions_in_words(self.assumptions), *self.notes]
        return files | {"verdict.txt": "".join(f"{line}\n" for line in words if line).encode()}


def pool_answers(
    given: Answers,
    truths: Floats | None = None,
    n_bins: int = 10,
    rule: str = "auto",
    weights: str | Floats = "auto",
    *,
    anonymous: bool = False,
    coverage: float = 0.9,
) -> Survey:
    """Pool clean answers. `truths` has a value or NaN per question, and `weights` is a name or
    a number per expert.
    """
    bins, coverage = Bins(n_bins), Parameters.check(coverage=coverage).coverage
    truths = np.full(len(given.questions), np.nan) if truths is None else np.asarray(truths, float)
    known = ~np.isnan(truths)
    has_key = bool(known.any())
    used = choose(rule, weights, has_key)
    own_weights = None if isinstance(weights, str) else weights

    # Each rule is tried with equal weights and with one other scheme: the talk's, if none is named.
    compared = "optimal" if isinstance(weights, str) and weights == "auto" else used.weights
    base_rule = "linear" if used == AUTO else used.rule
    plain = Choice(base_rule, "uniform")
    weighted = Choice(base_rule, compared) if has_key or compared != "optimal" else None
    shown = [AVERAGE, OPTIMAL, AUTO, used] if has_key else [AVERAGE, used]
    tried = [Choice(rule, scheme) for rule in RULES for scheme in ("uniform", compared)]
    wanted = [*shown, plain, *(tried if has_key else [])]

    pools = {choice: np.empty((3, len(truths))) for choice in wanted}
    the_open_ones = whole_key(given, truths), np.flatnonzero(~known)
    for key, questions in itertools.chain(folds(given, truths), [the_open_ones]):
        learner, answers = Learner(key, bins, own_weights), given.about(questions)
        for choice, pool in pools.items():
            pool[:, questions] = learner.pool(answers, choice)
    # The last key is the whole key, so its learner is the one to describe.

    on_key = {choice: pool[:, known] for choice, pool in pools.items()}
    scores = {choice: _scores(on_key, choice, key) for choice in shown if has_key}
    experts = _experts_table(given, learner, used, weighted)
    findings = explanation.findings(given, pools[used][1], learner, used)

    def estimate(key: Key, answers: Answers) -> Floats:
        pools: Floats = Learner(key, bins, own_weights).pool(answers, used)[1]
        return pools

    margin, split = np.full(len(truths), np.nan), doubt.is_split(given)
    if coverage:
        margin, sentence = doubt.margins_of(given, truths, pools[used][1], coverage, estimate)
        findings.append(sentence)
    findings += [doubt.split_in_words(split)] if split.any() else []

    pooled = _pooled_table(given, truths, pools, {"": used, "plain_": plain, "weighted_": weighted})
    lower, upper = given.ends
    return Survey(
        pooled=pooled.assign(margin=margin, split=split),
        experts=_without_names(experts) if anonymous else experts,
        methods=pd.DataFrame([choice._asdict() | score for choice, score in scores.items()]),
        rules=_rules_table(on_key, compared, key, bins) if has_key else pd.DataFrame(),
        rule=used.rule,
        weights=used.weights,
        compared=compared,
        verdict=explanation.verdict(scores, used, key),
        findings=findings,
        assumptions=check_assumptions(key, learner.votes),
        notes=given.notes,
        outcomes=key.outcomes,
        side_by_side={choice: pools[choice] for choice in shown},
        answers=pd.DataFrame(
            {"question": given.question, "lower": lower, "upper": upper, "best": given.best}
        ),
    )


def _scores(pools: Pools, choice: Choice, key: Key) -> dict[str, float]:
    score = squared_error(pools[choice], key)
    return {"score": score} | difference(pools[choice], pools[AVERAGE], key)


def _pooled_table(
    given: Answers, truths: Floats, pools: Pools, by_prefix: dict[str, Choice | None]
) -> pd.DataFrame:
    table = pd.DataFrame({"question": given.questions, "n_answers": given.counts, "truth": truths})
    for prefix, choice in by_prefix.items():
        names = [prefix + name for name in ("lower", "estimate", "upper")]
        table[names] = pools[choice].T if choice else np.nan
    return table[POOLED.split()]


def _rules_table(pools: Pools, compared: str, key: Key, bins: Bins) -> pd.DataFrame:
    rows = []
    for rule in RULES:
        plain, weighted = pools[Choice(rule, "uniform")], pools[Choice(rule, compared)]
        rows.append({"rule": rule} | compare(plain, weighted, key, bins))
    return pd.DataFrame(rows)


def _experts_table(
    given: Answers, learner: Learner, used: Choice, compared: Choice | None
) -> pd.DataFrame:
    """The weights are those on an open question that everybody answers."""
    n = len(given.experts)
    everybody = Answers(
        given.experts, [""], np.arange(n), np.zeros(n, int), np.zeros((2, n)), np.zeros(n), []
    )
    people = pd.DataFrame({"expert": given.experts, "n_answers": given.by_expert().astype(int)})
    return people.join(learner.votes.table()).assign(
        weight=learner.weights(everybody, used),
        weight_if_weighted=learner.weights(everybody, compared) if compared else np.nan,
        mean_width=_mean_over_ranges(given, given.widths),
        coverage=_mean_over_ranges(learner.key.answers, learner.key.covered),
    )


def _without_names(experts: pd.DataFrame) -> pd.DataFrame:
    """Sorted anew, since the alphabet would give names away."""
    experts = experts.sort_values(list(experts.columns[1:]), ignore_index=True)
    return experts.assign(expert=[f"Expert {number + 1}" for number in range(len(experts))])


def _mean_over_ranges(answers: Answers, values: Floats) -> "pd.Series[float]":
    ranges = answers.widths > 0
    return pd.Series(values[ranges]).groupby(answers.expert[ranges]).mean()


def _csv(table: pd.DataFrame) -> bytes:
    """A leading apostrophe keeps a spreadsheet from running a name or question as a formula."""
    first = table.columns[0]
    safe = table.assign(**{first: table[first].str.replace(r"^(?=[-=+@])", "'", regex=True)})
    text = safe.to_csv(index=False, float_format="%.12g")
    return text.encode("utf-8" if text.isascii() else "utf-8-sig")  # Excel needs the mark
