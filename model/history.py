"""The model's rows: each step's scores, their running means, and what talk did to the experts."""

import itertools
import threading
from typing import Any

import numpy as np
from numpy.typing import NDArray

from elicit_weigh.agents.arrays import Bools, Floats, Ints, slices
from elicit_weigh.agents.panel import Panel
from elicit_weigh.model.aggregation.bins import Bins
from elicit_weigh.model.aggregation.scoring import score
from elicit_weigh.model.aggregation.voting import tally
from elicit_weigh.model.parameters import Parameters
from elicit_weigh.model.results.summary import OPINION

Columns = dict[str, NDArray[Any]]

MEASURES = ("lower", "upper", "kl", "hit", "mean_kl", "infinite_share", "hit_rate")
STEPS_AT_ONCE = 2**11  # small enough to stay in the processor's cache

# Reading changes a history, and Mesa's pages read from several threads. A lock of each history's
# own would stop models from being copied.
READING = threading.RLock()


class History:
    """Notes every step, and scores the notes when they are read.

    Scoring one step alone would cost more than the votes of 2,000 experts.
    """

    def __init__(self, parameters: Parameters) -> None:
        self.steps = 0  # noted so far
        self.forgotten = 0  # the step of the first row
        self._scoreboard = Scoreboard(parameters)
        self.names = self._scoreboard.names + list(OPINION) * parameters.talks
        self._columns: dict[str, list[Any]] = {name: [] for name in self.names}
        self._notes: list[Any] = []

    def note(self, truth: Floats, pools: Floats, opinion: dict[str, Floats]) -> None:
        self.steps += 1
        self._notes.append((truth, pools, opinion))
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
        truths, pools, opinions = zip(*self._notes.copy(), strict=True)
        del self._notes[: len(truths)]  # another thread may be adding more
        by_end_scheme_step = np.concatenate(pools, axis=1).swapaxes(1, 2)
        new = self._scoreboard.score(np.concatenate(truths), by_end_scheme_step)
        for name in opinions[0]:
            new[name] = np.concatenate([opinion[name] for opinion in opinions])
        for name, values in new.items():
            self._columns[name].extend(values.tolist())


class Scoreboard:
    """Scores consecutive steps, any number at a time, and keeps the running totals."""

    def __init__(self, parameters: Parameters) -> None:
        self.bins, self.rounds = Bins(parameters.n_bins), parameters.rounds
        self.names = ["question", "round", "truth"]
        self.names += [f"{name}_{scheme}" for name in MEASURES for scheme in parameters.schemes]
        self._steps = 0
        # Over finished questions: the finite KL, how many were infinite, and how many hit.
        self._totals = np.zeros((3, len(parameters.schemes)))

    def score(self, truths: Floats, pools: Floats) -> Columns:
        """The next steps' columns, from their truths and their (end, scheme, step) pools."""
        steps = np.arange(self._steps, self._steps + len(truths))
        self._steps += len(truths)
        question, round_ = np.divmod(steps, self.rounds)
        kl, hit = np.empty(pools[0].shape), np.empty(pools[0].shape, bool)
        means = np.empty((3, *kl.shape))
        for part in slices(len(truths), STEPS_AT_ONCE):
            kl[:, part], hit[:, part] = score(pools[..., part], truths[part], self.bins)
            self._run_on(steps[part], kl[:, part], hit[:, part], means[..., part])

        columns = itertools.chain([question, round_, truths], *pools, kl, hit, *means)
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


def measure_opinion(panel: Panel, true_bins: Ints) -> dict[str, Floats]:
    """With a network: how right the experts are on each question, and how far they agree."""
    if panel.network is None:
        return {}
    votes = panel.votes
    n_questions, n_experts = votes.shape
    listed, counts = tally(votes, np.ones((1, 1)), panel.n_bins)
    right = (counts * (listed == true_bins[:, None, None])).sum(axis=(1, 2))
    one, other = panel.network.pairs
    alike = (votes.take(one, axis=1) == votes.take(other, axis=1)).sum(axis=1)
    return {
        "share_correct": right / n_experts,
        "agreement": counts.max(axis=(1, 2)) / n_experts,
        "neighbour_agreement": alike / len(one) if len(one) else np.full(n_questions, np.nan),
        "camps": _camps(panel),
    }


def _camps(panel: Panel) -> Floats:
    """Groups of beliefs, with gaps between them that are too wide to hear across."""
    if panel.open_mindedness == 1:
        return np.ones(len(panel.votes))
    gaps = np.diff(np.sort(panel.beliefs, axis=1), axis=1)
    camps: Floats = 1.0 + (gaps > panel.earshot).sum(axis=1)
    return camps
