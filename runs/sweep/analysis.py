"""A sweep's results: loading them, and its paired contrasts, idle values and figures."""

import io
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from elicit_weigh.model.aggregation.weights import SCHEMES
from elicit_weigh.model.checks import as_text, check_name, check_whole, respelt
from elicit_weigh.model.phrases import listed
from elicit_weigh.model.results.summary import summarise
from elicit_weigh.model.results.verdicts import HEADINGS, OF_EXPERTS, error_measure
from elicit_weigh.runs.sweep import store
from elicit_weigh.visualization.figures.canvas import shorten
from elicit_weigh.visualization.figures.sweep import describe, of_uniform, sweep_figures

PANEL = ["setting", "panel"]
ROWS_AT_ONCE = 20_000


@dataclass
class Sweep:
    """Its methods read panels.csv in parts, so that memory stays flat while a sweep is written."""

    folder: Path
    manifest: dict[str, Any]
    summary: pd.DataFrame
    panels: pd.DataFrame = field(default_factory=pd.DataFrame)
    steps: pd.DataFrame | None = None
    contrasts: pd.DataFrame | None = None

    def __post_init__(self) -> None:
        self.configuration, self.swept = self.manifest["configuration"], self.manifest["swept"]
        self._values = {name: self.configuration["parameters"][name] for name in self.swept}
        self._shape = [len(values) for values in self._values.values()] or [1]
        self.baseline = self.configuration.get("baseline", {})

    def figure(
        self, score: str | None = None, schemes: Sequence[str] = (), number: int = 1
    ) -> Figure:
        """The sweep's Matplotlib figure, to restyle. `number` picks one of several slices."""
        drawn = [figure for _, figure in self.figures(score, schemes)]
        return drawn[check_whole("number", number, 1, len(drawn)) - 1]

    def leading_score(self, chosen: str | None) -> str:
        """The one asked for, or else the file's, or else mean KL if that is fair."""
        usual = "mean_kl" if error_measure(self.summary) == "mean_kl" else "hit_rate"
        known = [score for score in HEADINGS | OF_EXPERTS if score in self.summary]
        return check_name("score", chosen or self.configuration.get("score") or usual, known)

    def contrast(self) -> pd.DataFrame:
        """Each score less that of the baseline's setting, panel by panel."""
        places = list(np.indices(self._shape).reshape(len(self._shape), -1))
        for name, value in self.baseline.items():
            places[self.swept.index(name)][:] = self._values[name].index(value)
        baseline_of, keys = np.ravel_multi_index(places, self._shape), [*PANEL, "scheme"]
        baselines = pd.concat(p[p["setting"].isin(baseline_of)] for p in read_panels(self.folder))
        scores = baselines.set_index(keys).drop(columns=["seed", *self.swept])

        def differences(part: pd.DataFrame) -> pd.DataFrame:
            part = part[~part["setting"].isin(baseline_of)]
            partners = part[keys].assign(setting=baseline_of[part["setting"]])
            theirs = scores.reindex(pd.MultiIndex.from_frame(partners)).to_numpy()
            return part[keys].join(part[scores.columns] - theirs)

        gaps = summarise(map(differences, read_panels(self.folder)), ["setting"])
        labels = self.summary[["setting", *self.swept]].drop_duplicates()
        labels["baseline_setting"] = baseline_of[labels["setting"]]
        return labels.merge(gaps, on="setting")

    def with_contrast(self, score: str) -> pd.DataFrame:
        """The summary, with one score's contrast and its interval beside it."""
        if self.contrasts is None:
            return self.summary
        names = {score + end: f"{score}_contrast{end}" for end in ("", "_low", "_high")}
        own = self.contrasts[["setting", "scheme", *names]].rename(columns=names)
        return self.summary.merge(own, how="left")

    def figures(self, score: str | None, schemes: Iterable[str]) -> Iterator[tuple[str, Figure]]:
        """`schemes` may be empty, for all."""
        leading = self.leading_score(score)
        rows = self.with_contrast(leading).merge(self._hit_differences())
        rows["larger_infinite_share"] = np.maximum(
            rows["infinite_share"], of_uniform(rows, "infinite_share", ["setting"])
        )
        rows = rows[rows["scheme"].isin(schemes or rows["scheme"])]
        return sweep_figures(rows, self.swept, leading, describe(self.baseline))

    def idle_values(self) -> Iterator[str]:
        """Sentences on values of a parameter that gave the very same scores."""
        # Sums made in another order differ in their last digit.
        scores = self.summary.drop(columns=["setting", *self.swept]).round(10)
        digests = np.zeros(self._shape, np.uint64)
        np.add.at(
            digests.ravel(), self.summary["setting"], pd.util.hash_pandas_object(scores, False)
        )
        for axis, (name, values) in enumerate(self._values.items()):
            alike: dict[bytes, list[str]] = {}
            for value, own in zip(values, np.moveaxis(digests, axis, 0), strict=True):
                alike.setdefault(own.tobytes(), []).append(shorten(as_text(value)))
            for group in (group for group in alike.values() if len(group) > 1):
                yield f"The values {listed(group)} of {name} gave the very same scores."

    def _hit_differences(self) -> pd.DataFrame:
        """Each scheme's hit rate less uniform's on the same panels, with its interval."""
        parts = (
            part[[*PANEL, "scheme"]].assign(
                hit_rate=part["hit_rate"] - of_uniform(part, "hit_rate", PANEL)
            )
            for part in read_panels(self.folder)
        )
        differences = summarise(parts, ["setting"])
        return differences.rename(columns=lambda name: name.replace("hit_rate", "hit_difference"))


def read_panels(out: Path) -> Iterator[pd.DataFrame]:
    """panels.csv in parts, none of which splits a panel's schemes."""
    held = None
    with pd.read_csv(out / "panels.csv", chunksize=ROWS_AT_ONCE) as parts:
        for part in parts:
            rows = pd.concat([held, part])
            last = (rows[PANEL] == rows[PANEL].iloc[-1]).all(axis="columns")
            held = rows[last]
            if not last.all():
                yield rows[~last]
    if held is not None:
        yield held


def load_sweep(folder: str | Path, *, unfinished: bool = False) -> Sweep:
    """Everything that `elicit-weigh sweep` wrote to a folder.

    A stopped sweep lacks some settings or panels, so it loads only with `unfinished=True`.
    """
    folder = Path(folder)
    manifest = store.read_folder(folder)
    if manifest["status"] == "running":
        if not unfinished:
            cure = "run its command again, or load what is saved with unfinished=True"
            raise ValueError(f"the sweep in {folder} is not finished: {cure}")
        return _saved_so_far(folder, manifest)
    made = {"steps": "steps", "contrasts": "baseline"}  # only if the configuration asks
    optional = [
        _table(folder / f"{name}.csv") if manifest["configuration"].get(key) else None
        for name, key in made.items()
    ]
    summary, panels = _table(folder / "summary.csv"), _table(folder / "panels.csv")
    return Sweep(folder, manifest, summary, panels, *optional)


def _table(path: Path) -> pd.DataFrame:
    if not path.exists():
        raise ValueError(f"{path} is missing: run the sweep's command again to make it")
    return pd.read_csv(path)


def _saved_so_far(folder: Path, manifest: dict[str, Any]) -> Sweep:
    tables = {}
    with store.open_progress(folder) as progress:
        for name, columns in (manifest.get("columns") or _first_columns(manifest)).items():
            if text := "".join(progress.rows(name)):
                table = pd.read_csv(io.StringIO(text), header=None)
                tables[name] = table.set_axis(columns[: table.shape[1]], axis="columns")
    if not tables:
        raise ValueError(f"the sweep in {folder} has saved nothing yet: run its command again")
    summary = summarise(tables["panels"], ["setting", *manifest["swept"]])
    return Sweep(folder, manifest, summary, tables["panels"], tables.get("steps"))


def _first_columns(manifest: dict[str, Any]) -> dict[str, list[str]]:
    """The columns of version 0.1.0, whose manifests do not list them."""
    scores = ["mean_kl", "infinite_share", "hit_rate", "mean_distance", "kl_difference"]
    measures = ["lower", "upper", "kl", "hit", "mean_kl", "infinite_share"]
    opinion = ["share_correct", "agreement", "neighbour_agreement"]  # only with a network
    given = manifest["configuration"]["parameters"]["schemes"]
    typed = given if isinstance(given, str) else ",".join(map(as_text, given))
    schemes = dict.fromkeys(respelt(name, SCHEMES) for name in typed.replace(",", " ").split())
    by_scheme = [f"{measure}_{scheme}" for measure in measures for scheme in schemes]
    return {
        "panels": ["setting", *manifest["swept"], "panel", "seed", "scheme", *scores, *opinion],
        "steps": ["setting", "panel", "step", "question", "round", "truth", *by_scheme, *opinion],
    }
