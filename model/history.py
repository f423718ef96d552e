"""The model's rows: each step's scores, and their running means."""

import itertools
import threading
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from elicit_weigh.agents.arrays import Bools, Floats, Ints, slices
from elicit_weigh.model.aggregation.bins import Bins
from elicit_weigh.model.aggregation.margins import Margins, misses
from elicit_weigh.model.aggregation.scoring import score
from elicit_weigh.model.parameters import Parameters
from elicit_weigh.model.results.opinion import OPINION

Columns = dict[str, NDArray[Any]]

STEPS_AT_ONCE = 2**11  # small enough to stay in the processor's cache

# Reading changes a history, and Mesa's pages read from several threads. A lock of each history's
# own would stop models from being copied.
READING = threading.RLock()


def column_names(schemes: Sequence[str], widened: bool, talks: bool) -> list[str]:
    measures = ["lower", "upper", "kl", "hit", "mean_kl", "infinite_share", "hit_rate"]
    measures += ["margin", "covered"] if widened else []
    by_scheme = [f"{measure}_{scheme}" for measure in measures for scheme in schemes]
    return ["question", "round", "truth", *by_scheme, *(OPINION if talks else ())]


class History:
    """Notes every step, and scores the notes when they are read.

    Scoring one step alone would cost more than the votes of 2,000 experts.
    """

    def __init__(self, parameters: Parameters, margins: Margins) -> None:
        self.steps = 0  # noted so far
        self.forgotten = 0  # the step of the first row
        self._scoreboard = Scoreboard(parameters, margins)
        self.names = self._scoreboard.names
        self._columns: dict[str, list[Any]] = {name: [] for name in self.names}
        self._notes: list[Any] = []

    def note(self, pools: Floats, facts: Columns) -> None:
        self.steps += 1
        self._notes.append((pools, facts))
        if len(self._notes) == STEPS_AT_ONCE:
            self.columns()

    def columns(self) -> dict[str, list[Any]]:
        """Every column, with a value per step."""
        with READING:
            if self._notes:
                self._score_notes()
            return self._columns

    def last_row(self) -> dict[str, Any]:
        with READING:
            return {name: values[-1] for name, values in self.columns().items() if values}

    def forget(self, steps: int) -> None:
        """Drop the oldest rows. The running means still count them."""
        with READING:
            for values in self.columns().values():
                del values[:steps]
            self.forgotten += steps

    def _score_notes(self) -> None:
        pools, facts = zip(*self._notes.copy(), strict=True)
        del self._notes[: len(pools)]  # another thread may be adding more
        joined = {name: np.concatenate([step[name] for step in facts]) for name in facts[0]}
        new = self._scoreboard.score(np.concatenate(pools, axis=1).swapaxes(1, 2), joined)
        for name, values in new.items():
            self._columns[name].extend(values.tolist())


class Scoreboard:
    """Scores consecutive steps, any number at a time, and keeps the running totals."""

    def __init__(self, parameters: Parameters, margins: Margins) -> None:
        self.bins, self.rounds = Bins(parameters.n_bins), parameters.rounds
        self.names = column_names(parameters.schemes, bool(parameters.coverage), parameters.talks)
        self._margins = margins
        self._steps = 0
        # Over finished questions: the finite KL, how many were infinite, and how many hit.
        self._totals = np.zeros((3, len(parameters.schemes)))

    def score(self, pools: Floats, facts: Columns) -> Columns:
        """The next steps' columns, from their (end, scheme, step) pools and the engine's facts."""
        truths = facts["truth"]
        steps = np.arange(self._steps, self._steps + len(truths))
        self._steps += len(truths)
        question, round_ = np.divmod(steps, self.rounds)
        kl, hit = np.empty(pools[0].shape), np.empty(pools[0].shape, bool)
        means = np.empty((3, *kl.shape))
        for part in slices(len(truths), STEPS_AT_ONCE):
            kl[:, part], hit[:, part] = score(pools[..., part], truths[part], self.bins)
            self._run_on(steps[part], kl[:, part], hit[:, part], means[..., part])

        columns = [question, round_, truths, *itertools.chain(*pools, kl, hit, *means)]
        if self._margins.coverage:
            margin = self._margins.next(pools, facts["told"])
            columns += [*margin, *(misses(pools[0], pools[1], truths) <= margin)]
        columns += [facts[name] for name in OPINION if name in facts]
        return dict(zip(self.names, columns, strict=True))

    def _run_on(self, steps: Ints, kl: Floats, hit: Bools, means: Floats) -> None:
        """Fill in the mean finite KL, the infinite share and the hit rate up to each step."""
        finished, later_rounds = np.divmod(steps + 1, self.rounds)
        infinite = kl == np.inf
        totals = np.array([np.where(infinite, 0, kl), infinite, hit])
        if self.rounds > 1:
            totals *= later_rounds == 0  # only a question's last round counts
        totals[..., 0] += self._totals
        self._totals = totals.cumsum(axis=-1, out=totals)[..., -1]
        with np.errstate(invalid="ignore"):  # 0/0 until a question has finished
            np.divide(totals[0], finished - totals[1], out=means[0])
            np.divide(totals[1:], finished, out=means[1:])
