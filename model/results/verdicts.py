"""Which weights did best.

Schemes are compared on two measures, the hits and the error. One beats another if it is clearly
better on one and not clearly worse on the other. "Clearly" means that the 95% interval of their
paired differences leaves out 0.
"""

import itertools
from typing import Any

import numpy as np
import pandas as pd

from elicit_weigh.agents.arrays import TIE
from elicit_weigh.model.phrases import listed
from elicit_weigh.model.results.summary import margin_of_mean
from elicit_weigh.model.results.tables import NAMES, cells, error_measure


def clear_sign(gaps: Any) -> int:
    """−1 or 1 if the mean of paired differences is clearly below or above 0, and otherwise 0."""
    gaps = np.asarray(gaps, float)
    gaps = gaps[np.isfinite(gaps)]
    if len(gaps) < 2 or abs(gaps.mean()) <= margin_of_mean(gaps.var(), len(gaps)) + TIE:
        return 0
    return 1 if gaps.mean() > 0 else -1


class Contest:
    """Schemes on the same trials, from a row of scores for each `panel` and `scheme`."""

    def __init__(self, panels: pd.DataFrame) -> None:
        self.means = panels.groupby("scheme").mean(numeric_only=True)
        self.schemes, self.error = list(self.means.index), error_measure(self.means)
        compared = {"mean_kl": "shared_kl"}.get(self.error, self.error)
        self._hits = panels.pivot(index="panel", columns="scheme", values="hit_rate")
        self._errors = panels.pivot(index="panel", columns="scheme", values=compared)

    def leads(self, scheme: str, other: str) -> tuple[int, int]:
        """On hits and on error: 1 if the scheme is clearly better, −1 if worse, and otherwise 0."""
        return (
            clear_sign(self._hits[scheme] - self._hits[other]),
            clear_sign(self._errors[other] - self._errors[scheme]),
        )

    def beats(self, scheme: str, other: str) -> bool:
        return sum(self.leads(scheme, other)) > 0

    def best(self) -> str | None:
        """The scheme that beats all the rest, if there is one."""
        for scheme in self.schemes:
            if all(self.beats(scheme, other) for other in self.schemes if other != scheme):
                return str(scheme)
        return None

    def verdict(self) -> str:
        hits, errors = cells(self.means, "hit_rate"), cells(self.means, self.error)
        error = NAMES[self.error]
        if len(self.schemes) == 1:
            (only,) = self.schemes
            return f"With {only} weights, hits were {hits[only]} and the {error} {errors[only]}."
        if len(self._hits) == 1:
            return "One panel is too few to call any scheme best: run more panels."

        if best := self.best():
            others = self.means[self.error].drop(best)
            rival = "uniform" if "uniform" in others else str(others.idxmin())
            return (
                f"{best.capitalize()} weights did best: {hits[best]} hits, against {hits[rival]} "
                f"with {rival} weights, and a {error} of {errors[best]}, against {errors[rival]}."
            )
        leaders = self._leaders()
        for one, other in itertools.permutations(leaders, 2):
            if self.leads(one, other) == (1, -1):
                return (
                    f"No scheme is best, since the measures disagree. {one.capitalize()} weights "
                    f"led on hits, with {hits[one]} against {hits[other]}. {other.capitalize()} "
                    f"weights led on {error}, with {errors[other]} against {errors[one]}."
                )
        return f"No scheme is clearly best: {listed(sorted(leaders))} are too close to call."

    def _leaders(self) -> list[str]:
        """Those that no scheme beats, and those that they do not beat, with the most hits first."""
        everyone = self.means.sort_values("hit_rate", ascending=False, kind="stable").index.tolist()
        unbeaten = [s for s in everyone if not any(self.beats(other, s) for other in everyone)]
        return [s for s in everyone if not any(self.beats(other, s) for other in unbeaten)]
