"""Scores for a panel, intervals across panels, and which scheme they call best."""

import itertools

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from elicit_weigh.model import RULES, SCHEMES, Parameters, simulate
from elicit_weigh.model.results.summary import PanelScores, score_panel, summarise
from elicit_weigh.model.results.verdicts import Contest


def test_scores_and_intervals_match_a_hand_calculation():
    parameters = Parameters.check(n_experts=3, n_bins=4)
    runs = [simulate(300, rng=seed, **dict(parameters)) for seed in range(5)]
    panels = pd.DataFrame([score for rows in runs for score in score_panel([rows], parameters)])
    result = summarise(panels).set_index("scheme").loc["optimal"]
    finite = [rows.replace(np.inf, np.nan) for rows in runs]
    means = np.array([rows["kl_optimal"].mean() for rows in finite])
    assert result["mean_kl"] == pytest.approx(means.mean())
    margin = 2.776445 * means.std(ddof=1) / 5**0.5
    assert result["mean_kl_high"] == pytest.approx(means.mean() + margin)
    gaps = [(rows["kl_optimal"] - rows["kl_uniform"]).mean() for rows in finite]
    assert result["kl_difference"] == pytest.approx(np.mean(gaps))
    gaps = [(rows["kl_optimal"] - rows["kl_random"]).mean() for rows in finite]
    assert panels.query("scheme == 'optimal'")["kl_minus_random"].tolist() == pytest.approx(gaps)
    rows = pd.concat(runs)
    assert 0 < result["infinite_share"] == pytest.approx(np.isinf(rows["kl_optimal"]).mean())
    distance = (rows["lower_optimal"] - np.floor(rows["truth"] * 4) / 4).abs().mean()
    assert result["mean_distance"] == pytest.approx(distance)


def test_scores_from_parts_equal_those_from_the_whole():
    parameters = Parameters.check(n_experts=3, n_bins=4, network="ring", talk_rounds=1)
    rows, scores = simulate(90, rng=1, **dict(parameters)), PanelScores(parameters)
    for start in range(0, 180, 50):
        scores.add(rows[start : start + 50])
    assert scores.records() == [pytest.approx(record) for record in score_panel([rows], parameters)]


def contest(panels=6, questions=200, **setting):
    parameters = Parameters.check(**setting)
    records = [
        {"panel": panel} | record
        for panel in range(panels)
        for record in score_panel([simulate(questions, panel, **setting)], parameters)
    ]
    return Contest(pd.DataFrame(records)), pd.DataFrame(records)


def made_up(**schemes):
    """Three alike panels, from each scheme's hits, KL, infinite share and distance."""
    names = "hit_rate", "mean_kl", "infinite_share", "mean_distance"
    records = [
        {"panel": panel, "scheme": scheme, "shared_kl": scores[1]}
        | dict(zip(names, scores, strict=True))
        for scheme, scores in schemes.items()
        for panel in range(3)
    ]
    return Contest(pd.DataFrame(records))


@pytest.mark.parametrize(
    ("optimal", "best"),
    [
        ((0.6, 0.2, 0, 0.2), "optimal"),  # better on hits alone
        ((0.5, 0.1, 0, 0.3), "optimal"),  # on KL alone: the distance does not count
        ((0.5, 0.1, 0.01, 0.3), "optimal"),  # a trace of infinities
        ((0.5, 0.1, 0.02, 0.3), "uniform"),  # more than a trace: the distance counts instead
        ((0.4, 0.1, 0, 0.1), None),  # the measures disagree
        ((0.5, 0.2, 0, 0.2), None),
    ],
)
def test_the_best_is_better_on_one_measure_and_worse_on_neither(optimal, best):
    assert made_up(uniform=(0.5, 0.2, 0, 0.2), optimal=optimal).best() == best


def test_kl_is_compared_only_where_every_scheme_is_finite():
    jury = {"n_experts": 5, "n_bins": 4, "rule": "plurality"}
    _, panels = contest(1, **jury)
    kl = simulate(200, 0, **jury).filter(regex="^kl_")
    assert panels["shared_kl"].tolist() == pytest.approx(kl[np.isfinite(kl).all(axis=1)].mean())
    assert not panels["shared_kl"].equals(panels["mean_kl"])


def test_the_order_of_the_schemes_never_matters():
    scores = {"uniform": (0.5, 0.2, 0, 0.2), "optimal": (0.6, 0.1, 0, 0.1)}
    scores["fitted"] = scores["optimal"]
    said = {made_up(**dict(order)).verdict() for order in itertools.permutations(scores.items())}
    assert said == {"No scheme is clearly best: fitted and optimal are too close to call."}


def test_a_trace_of_infinities_does_not_crown_the_scheme_that_zealots_rule():
    found, _ = contest(n_experts=25, zealots=0.3, rule="plurality", schemes="uniform,optimal")
    assert found.means["infinite_share"]["optimal"] > found.means["infinite_share"]["uniform"]
    assert found.best() == "optimal"


def test_the_best_expert_alone_beats_fitted_weights_on_hits_and_distance(tables):
    SCHEMES["top"] = lambda p, setting: p == p.max()
    found, _ = contest(schemes="top,fitted")
    assert (found.error, found.best()) == ("mean_distance", "top")


def test_where_the_measures_disagree_each_leader_is_named():
    verdict = contest(20, 1000, errors="near", schemes="optimal,fitted")[0].verdict()
    assert "Optimal weights led on hits" in verdict
    assert "Fitted weights led on mean KL" in verdict


def test_a_hit_stands_beside_the_width_that_bought_it(tables):
    SCHEMES["top"] = lambda p, setting: p == p.max()
    verdict = contest(rule="hull", schemes="uniform,top")[0].verdict()
    assert "100% (20.0 bins wide)" in verdict
    assert "did best" not in verdict


@given(
    st.fixed_dictionaries(
        {
            "rule": st.sampled_from(list(RULES)),
            "n_experts": st.sampled_from([3, 25]),
            "n_bins": st.sampled_from([2, 20]),
            "zealots": st.sampled_from([0, 0.3]),
            "errors": st.sampled_from(["uniform", "near"]),
            "competency_spread": st.sampled_from([0.3, 0.8]),
            "schemes": st.lists(st.sampled_from(list(SCHEMES)), min_size=2, unique=True),
        }
    )
)
def test_no_scheme_is_called_best_if_another_has_clearly_more_hits(setting):
    found, panels = contest(**setting)
    hits = panels.pivot(index="panel", columns="scheme", values="hit_rate")
    for called in (s for s in hits if f"{s.capitalize()} weights did best" in found.verdict()):
        gaps = hits.sub(hits[called], axis=0)
        assert (gaps.mean() <= stats.t.ppf(0.975, 5) * gaps.sem() + 1e-9).all()
