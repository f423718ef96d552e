"""From rows to results: a score for each panel, then means with intervals across panels."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import stdtrit

from elicit_weigh.model.aggregation.bins import Bins
from elicit_weigh.model.aggregation.margins import widened
from elicit_weigh.model.aggregation.scoring import distance
from elicit_weigh.model.parameters import Parameters
from elicit_weigh.model.results.opinion import OPINION

SCORES = ("mean_kl", "infinite_share", "hit_rate", "mean_distance", "pool_width", "kl_difference")
WIDENED = ("covered_rate", "mean_width")  # with `coverage`


def score_panel(
    parts: Iterable[Mapping[str, Any] | pd.DataFrame], parameters: Parameters
) -> list[dict[str, Any]]:
    """One record per scheme, from the model's rows, in any parts, at each question's last round."""
    scores = PanelScores(parameters)
    for rows in parts:
        scores.add(rows)
    return scores.records()


def score_names(schemes: Iterable[str], widened: bool, talks: bool) -> list[str]:
    """`kl_minus_S` is KL less scheme S's, over the questions where both are finite."""
    names = [*SCORES, "shared_kl", *(f"kl_minus_{scheme}" for scheme in schemes)]
    return [*names, *(WIDENED if widened else ()), *(OPINION if talks else ())]


class PanelScores:
    """One panel's scores at one round, by default the last. Its rows may come in parts."""

    def __init__(self, parameters: Parameters, round_: int | None = None) -> None:
        self.schemes, self.bins = parameters.schemes, Bins(parameters.n_bins)
        self._widened = bool(parameters.coverage)
        first = parameters.rounds - 1 if round_ is None else round_
        self._chosen = slice(first, None, parameters.rounds)
        self._sums: dict[str, Any] = defaultdict(float)
        self._counts: dict[str, Any] = defaultdict(int)

    def add(self, rows: Mapping[str, Any] | pd.DataFrame) -> None:
        """Take the rows of some whole questions."""

        def column(name: str) -> Any:
            return np.asarray(rows[name])[self._chosen]

        def by_scheme(measure: str) -> Any:
            return np.array([column(f"{measure}_{scheme}") for scheme in self.schemes])

        kl, pools = by_scheme("kl"), np.array([by_scheme("lower"), by_scheme("upper")])
        self._add_finite("mean_kl", kl)
        self._add_finite("infinite_share", np.isinf(kl))
        self._add_finite("hit_rate", by_scheme("hit"))
        self._add_finite("mean_distance", distance(pools, column("truth"), self.bins))
        self._add_finite("pool_width", (pools[1] - pools[0]) * len(self.bins))
        self._add_finite("shared_kl", np.where(np.isinf(kl).any(axis=0), np.nan, kl))
        with np.errstate(invalid="ignore"):  # ∞ − ∞
            self._add_finite("kl_minus", kl - kl[:, None])
        if self._widened:
            lower, upper = widened(pools[0], pools[1], by_scheme("margin"))
            self._add_finite("covered_rate", by_scheme("covered"))
            self._add_finite("mean_width", upper - lower)
        for name in OPINION:
            if name in rows:
                self._add_finite(name, column(name))

    def records(self) -> list[dict[str, Any]]:
        with np.errstate(invalid="ignore"):  # 0/0 where nothing was finite
            means = {name: (self._sums[name] / n).tolist() for name, n in self._counts.items()}
        opinion = {name: means.pop(name) for name in OPINION if name in means}
        gaps = dict(zip(self.schemes, means.pop("kl_minus"), strict=True))
        means["kl_difference"] = gaps.get("uniform", [np.nan] * len(gaps))
        means |= {f"kl_minus_{scheme}": gap for scheme, gap in gaps.items()}
        return [
            {"scheme": scheme} | {name: values[place] for name, values in means.items()} | opinion
            for place, scheme in enumerate(self.schemes)
        ]

    def _add_finite(self, name: str, values: Any) -> None:
        finite = np.isfinite(values)
        self._sums[name] += np.where(finite, values, 0).sum(axis=-1)
        self._counts[name] += finite.sum(axis=-1)


def summarise(
    panels: pd.DataFrame | Iterable[pd.DataFrame], by: Sequence[str] = ()
) -> pd.DataFrame:
    """Average `score_panel`'s records over panels, for each setting in `by` and each scheme.

    Questions on one panel share its competencies, so the 95% intervals (`_low`, `_high`) are
    Student's t across panels. They are empty for a single panel. A long table may come in parts.
    """
    keys, parts = [*by, "scheme"], []
    for part in [panels] if isinstance(panels, pd.DataFrame) else panels:
        names = [name for name in (*SCORES, *WIDENED, *OPINION) if name in part]
        groups = part.assign(panels=1).groupby(keys, sort=False, dropna=False)[[*names, "panels"]]
        parts.append((groups.count(), groups.mean(), groups.var(ddof=0)))
    counts, means, variances = (pd.concat(moment) for moment in zip(*parts, strict=True))

    def across_parts(table: pd.DataFrame) -> Any:
        return table.groupby(level=keys, sort=False, dropna=False)

    weights = counts / across_parts(counts).transform("sum")
    centres = across_parts(weights * means).transform("sum")
    count, mean = across_parts(counts).sum(), across_parts(weights * means).sum(min_count=1)
    variance = across_parts(weights * (variances + (means - centres) ** 2)).sum()
    margin = margin_of_mean(variance, count)
    columns = {"panels": count["panels"]}
    for name in names:
        columns[name] = mean[name]
        columns[f"{name}_low"] = mean[name] - margin[name]
        columns[f"{name}_high"] = mean[name] + margin[name]
    return pd.DataFrame(columns).reset_index()


def margin_of_mean(variance: Any, count: Any) -> Any:
    """Half the 95% interval of a mean of `count` values with that (population) variance."""
    return (variance / np.maximum(count - 1, 1)) ** 0.5 * stdtrit(count - 1, 0.975)
