"""Reading a sweep's folder: to load its results, or to repeat it."""

import io
import json
import shlex
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd
from matplotlib.figure import Figure

from elicit_weigh.model.aggregation.weights import SCHEMES
from elicit_weigh.model.checks import as_text, check_whole, respelt
from elicit_weigh.model.results.summary import summarise
from elicit_weigh.runs.output import FORMAT_VERSION, checksum, other_versions
from elicit_weigh.runs.sweep import store
from elicit_weigh.runs.sweep.analysis import Study

FIELDS = {
    "format_version": int,
    "status": str,
    "seed": int,
    "configuration": dict,
    "swept": list,
    "inputs": dict,
}


@dataclass
class Sweep:
    folder: Path
    manifest: dict[str, Any]
    summary: pd.DataFrame
    panels: pd.DataFrame
    steps: pd.DataFrame | None
    contrasts: pd.DataFrame | None = None

    def figure(
        self, score: str | None = None, schemes: Sequence[str] = (), number: int = 1
    ) -> Figure:
        """The sweep's Matplotlib figure, to restyle. `number` picks one of several slices."""
        plan = self.manifest["configuration"], self.manifest["swept"]
        figures = Study(self.folder, *plan, self.summary, self.contrasts).figures(score, schemes)
        drawn = [figure for _, figure in figures]
        return drawn[check_whole("number", number, 1, len(drawn)) - 1]


def load_sweep(folder: str | Path, *, unfinished: bool = False) -> Sweep:
    """Everything that `elicit-weigh sweep` wrote to a folder.

    A stopped sweep lacks some settings or panels, so it loads only with `unfinished=True`.
    """
    folder = Path(folder)
    manifest = read_folder(folder)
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


def read_folder(folder: Path) -> dict[str, Any]:
    if not (folder / "manifest.json").is_file():
        raise ValueError(f"{folder} is not the folder of a sweep: choose another")
    return read_manifest(folder / "manifest.json")


def read_manifest(path: Path) -> dict[str, Any]:
    try:
        record = dict(json.loads(path.read_bytes()))
    except (ValueError, TypeError):
        record = {}
    if record.get("command") != "sweep":
        raise ValueError(f"{path} is not the manifest of a sweep: choose another file or folder")
    if isinstance(record.get("format_version"), int) and record["format_version"] > FORMAT_VERSION:
        raise ValueError(f"{path} was written by a newer elicit-weigh: upgrade to read it")
    lost = [name for name, kind in FIELDS.items() if not isinstance(record.get(name), kind)]
    if not lost and not isinstance(record["configuration"].get("parameters"), dict):
        lost = ["parameters"]
    if lost:
        cure = "restore it, or run the sweep's TOML file with a new --out"
        raise ValueError(f"{path} is damaged (it lacks {', '.join(lost)}): {cure}")
    if not isinstance(record.get("versions"), dict):
        record["versions"] = {}
    return record


def configuration_to_repeat(path: Path, plugins: Sequence[Path]) -> dict[str, Any]:
    """A manifest's configuration, provided that its network files and plugins are as they were."""
    record = read_manifest(path)
    configuration: dict[str, Any] = record["configuration"]
    networks = configuration["parameters"].get("network")
    networks = networks if isinstance(networks, list) else [networks]
    recorded_plugins = {}
    for name, recorded in record["inputs"].items():
        copy = path.parent / name
        if not any(f"{network}#".startswith(f"{name}#") for network in networks):
            recorded_plugins[copy] = recorded
        elif not copy.is_file():
            raise ValueError(f"{path} needs the network file {copy}: put it back")
        elif checksum(copy.read_bytes()) != recorded:
            raise ValueError(_changed(copy))
    _check_plugins(path, recorded_plugins, plugins)
    note_versions(record, path)
    return configuration


def note_versions(record: dict[str, Any], place: Path) -> None:
    if others := other_versions(record["versions"]):
        note = f"Note: {place} was made with {others}, so a new run's numbers may differ."
        print(note, file=sys.stderr)


def _check_plugins(path: Path, recorded: dict[Path, str], plugins: Sequence[Path]) -> None:
    """A plugin is code, so a manifest never runs one by itself: the user must name it."""
    given = [checksum(plugin.read_bytes()) for plugin in plugins]
    if list(dict.fromkeys(given)) == list(dict.fromkeys(recorded.values())):
        return
    if not recorded:
        raise ValueError(f"{path} was made with no plugin: leave out --plugin")
    for plugin, content in zip(plugins, given, strict=True):
        if content not in recorded.values() and plugin.name in [copy.name for copy in recorded]:
            raise ValueError(_changed(plugin))
    flags = " ".join(f"--plugin {shlex.quote(copy.as_posix())}" for copy in recorded)
    raise ValueError(f"{path} needs just the plugins that made it: if you trust them, give {flags}")


def _changed(file: Path) -> str:
    return (
        f"{file} has changed since the sweep, so the numbers would differ: "
        "use the original, or run a TOML file to start a new experiment"
    )
